"""Unix cron, as far as Debian's cron and cronie agree."""

import re
from collections.abc import Iterator, Sequence

from explainer.dialects.defects import (
    FOREVER,
    AcceptedMistakes,
    ClockDefect,
    Defect,
    Search,
    whole_item,
)
from explainer.engine.timing import HOUR, ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Rewrite, Syntax
from explainer.syntax.parser import read_reboot
from explainer.syntax.parts import Field


def _crontab(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    for line in lines:
        yield f"{line} /path/to/command"


def _tested_crontab(lines: Sequence[str], zone: str | None, test: str) -> Iterator[str]:
    escaped = test.replace("%", "\\%")
    return _crontab([f"{line} {escaped} &&" for line in lines], zone)


def _has_range_ending_in_zero(search: Search) -> bool:
    """Return whether a field has a range such as `5-0`, whose 0 a later cron reads as 7."""
    for field in search.fields.values():
        if "-" in field.text and any(term.last == 0 < term.first <= 7 for term in field.terms):
            return True
    return False


def _unreached_end(field: Field) -> Rewrite:
    """Build a rewrite for a range whose end is too high but never reached, such as `0-60/7`.

    cronie accepts it, because it checks only the values that the step lands on.
    """

    def cut_short(found: re.Match[str]) -> str:
        first, last, step = map(int, found.groups())
        reached = range(first, last + 1, step)
        is_taken = reached and reached[-1] <= field.high < last
        return f"{first}-{field.high}/{step}" if is_taken else found[0]

    return whole_item(r"(\d+)-(\d+)/([1-9]\d*)", cut_short, (field.name,))


# Debian's cron reads letters and digits as one word, and ignores any junk after a complete item.
_WORD = "[a-z0-9]++"
_ITEM = rf"(?>(?:\*|{_WORD}-{_WORD})(?:/{_WORD}|(?!/))|{_WORD}(?![-/]))"
IGNORES_REST_OF_FIELD = AcceptedMistakes((Rewrite(rf"^({_ITEM}(?:,{_ITEM})*+)[^,].*", r"\1"),))
_FIELDS = (*fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7)

DIALECT = Dialect(
    name="unix",
    title="Unix cron",
    group="system",
    basis="measured",
    engine="Debian cron 3.0pl1-197 and cronie 1.7.2",
    fields=_FIELDS,
    syntax=Syntax(backwards_range="empty", step_from_value=False),
    aliases=fields.USUAL_ALIASES,
    keywords={"@reboot": read_reboot},
    day_rule="leading-star",
    clock_rule=ClockRule("move", "first", correction=3 * HOUR),
    follows_clock="leading-star",
    zone_place="machine",
    takes_command=True,
    defects={
        "Debian cron 3.0pl1 / cronie 1.7.2": (Defect("range-end", _has_range_ending_in_zero),),
        "Debian cron 3.0pl1": (IGNORES_REST_OF_FIELD,),
        "cronie 1.7.2": (
            ClockDefect("old-offset", "new-offset", lambda _: True, FOREVER),  # any job
            AcceptedMistakes(tuple(map(_unreached_end, _FIELDS))),
        ),
    },
    percent_ends_command=True,
    weekday_numbers_differ_in=("APScheduler", "Cloudflare Workers"),
    cron_tz_honoured_by="cronie",
    cron_tz_ignored_by="Debian's cron",
    tilde_randomized_by="cronie 1.7.2",
    snippet=_crontab,
    tested_snippet=_tested_crontab,
)
