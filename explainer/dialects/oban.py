"""The cron plugin of Oban, Elixir's job queue."""

import re
from collections.abc import Iterator, Sequence

from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.fields import NAMED_FIELDS, WEEKDAYS
from explainer.syntax.grammar import Refusal, Rewrite, Syntax
from explainer.syntax.line import parse_line
from explainer.syntax.parser import read_reboot

_NAME = "|".join((*fields.MONTH_NAMES, *fields.WEEKDAY_NAMES))


def _read(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    """Parse an Oban expression. Its last field may have spaces around commas, as in `1, 3`."""
    if text == "@reboot":
        return read_reboot(text, dialect, seed)
    if found := re.fullmatch(r"((?:\s*+\S++){4}\s++)(\S.*)", text):
        text = found[1] + re.sub(r"\s*+,\s*+", ",", found[2])
    return parse_line(text, dialect)


def _end_at_saturday(found: re.Match[str]) -> str:
    """Rewrite weekdays `2-7/2` to `2-6/2`. Oban refuses 7, but only if the step lands on it."""
    first, step = int(found[1]), int(found[2])
    return f"{first}-6/{step}" if (7 - first) % step else found[0]


def _plugin(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield "config :my_app, Oban,\n  plugins: [\n    {Oban.Plugins.Cron,"
    if zone:
        yield f'     timezone: "{zone}",'
    yield "     crontab: ["
    yield ",\n".join(f'       {{"{line}", MyApp.MyWorker}}' for line in lines)
    yield "     ]}\n  ]"


DIALECT = Dialect(
    name="oban",
    title="Oban",
    basis="measured",
    engine="Oban 2.23.1",
    fields=(*fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_6),
    syntax=Syntax(
        refusals=(
            Refusal(rf"\b(?![A-Z]{{3}})(?i:{_NAME})\b", "lower-case-form", NAMED_FIELDS),
            Refusal(r"(?<=/)(?:0\d+|\d{3,})", "bad-step"),
        ),
        rewrites=(Rewrite(r"^([0-6])-7/([1-9])$", _end_at_saturday, WEEKDAYS),),
        refused_blank=r"\A\s(?=\s*+@)|\s\Z",
    ),
    aliases=fields.USUAL_ALIASES,
    keywords={"@reboot": read_reboot},
    grammar=_read,
    refuses_impossible="date",
    zone_setting="timezone",
    utc_by_default=True,
    snippet=_plugin,
)
