"""pg_cron, the PostgreSQL extension. Its parser is Vixie cron's."""

import re
from collections.abc import Iterator, Sequence
from math import ceil

from msgspec.structs import replace

from explainer.dialects import unix
from explainer.dialects.defects import ClockDefect, Crossing, Defect, Search
from explainer.engine.timing import HOUR, Calendar, Interval, Reboot
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.fields import DATES
from explainer.syntax.grammar import Refusal, Rewrite, Style
from explainer.syntax.line import parse_line
from explainer.syntax.parser import expression_error
from explainer.syntax.parts import Field, Term
from explainer.syntax.writer import named_jobs


def _read(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    bare = " ".join(text.split())
    if found := re.fullmatch(r"(\d+) ?seconds?", bare, re.IGNORECASE):
        if not 1 <= int(found[1]) <= 59:
            error = expression_error("bad-duration", text)
            error.values["example"] = "30 seconds"
            raise error
        return Parsed(dialect, bare, Interval(int(found[1])))
    if bare in ("@reboot", "@restart"):
        return Parsed(dialect, bare, Reboot())
    parsed = parse_line(text, dialect)
    if bare in ("@yearly", "@annually"):  # they set month 0, which does not exist
        assert isinstance(parsed.timing, Calendar)
        return replace(parsed, timing=replace(parsed.timing, months=()))
    return parsed


def _fill_backwards_range(term: Term, field: Field, in_list: bool) -> list[int] | None:
    """Return the values that pg_cron wrongly matches for a backwards range such as hours `20-6`.

    It stores a field as bits, eight to a byte, and sets those from the start to the top of its
    byte, and from the bottom of the end's byte to the end. So `20-6` is 20-23 and 0-6, but `12-2`
    is only 12-15 and 0-2.

    Returns None, for the usual reading, if both ends are in one byte, the step is not 1, or the
    item is no backwards range. `in_list` is not used.
    """
    first, last = term.first - field.low, term.last - field.low
    if term.kind != "range" or first // 8 <= last // 8 or term.step not in (None, 1):
        return None
    bits = (*range(first, (first | 7) + 1), *range(last & ~7, last + 1))
    return [bit + field.low for bit in bits if bit + field.low <= field.high]


def _has_filled_range(search: Search) -> bool:
    return any(term.meant is not None for field in search.fields.values() for term in field.terms)


def _has_lost_its_month(search: Search) -> bool:
    return search.calendar.months != search.fields["month"].values


def _schedule_call(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    if zone:
        yield f"-- In postgresql.conf: cron.timezone = '{zone}'"
    for name, line in named_jobs(lines):
        yield f"SELECT cron.schedule('{name}', '{line}', 'CALL my_job()');"


def _misjudges_the_last_day(crossing: Crossing) -> bool:
    """Return whether a DST change can make pg_cron mistake the last day of the month.

    It checks whether the 1st is 24 hours ahead, which is wrong when a day has 23 or 25 hours.
    """
    calendar, length = crossing.calendar, ceil(crossing.change.seconds / HOUR)
    eve, day, after = map(crossing.day, (-1, 0, 1))
    due, hours = (eve, range(24 - length, 24)) if crossing.change.is_gap else (day, range(length))
    is_due = due.month in calendar.months and any(hour in hours for hour in calendar.hours)
    return bool(calendar.days.date_forms) and is_due and 1 in (day.day, after.day)


DIALECT = Dialect(
    name="pg-cron",
    title="pg_cron",
    basis="documented",
    engine="pg_cron 1.6.7's documentation and source",
    fields=unix.DIALECT.fields,
    syntax=replace(
        unix.DIALECT.syntax,
        refusals=(
            Refusal(r"(?i)(?<![^,])L(?![^,])", "unsupported-form", DATES),
            fields.refuse_in_list(r"\$", DATES),
        ),
        rewrites=(Rewrite(r"^\$$", "L", DATES),),
        misreads=_fill_backwards_range,
        step_cap="top",
        caps_range_steps=True,
        forms=frozenset({"L"}),
    ),
    aliases=fields.USUAL_ALIASES,
    keywords=unix.DIALECT.keywords,
    grammar=_read,
    day_rule="leading-star",
    runs_overlap=False,
    zone_setting="cron.timezone",
    utc_by_default=True,
    style=Style(
        forms={"L": "$"},
        forms_listed_with="nothing",
        interval=lambda seconds: f"{seconds} seconds" if seconds < 60 else None,
    ),
    defects={
        "pg_cron": (
            unix.IGNORES_REST_OF_FIELD,
            ClockDefect("runs-near-change", "gap", _misjudges_the_last_day, lead=24),
            ClockDefect("runs-near-change", "overlap", _misjudges_the_last_day, lead=24),
        ),
        "pg_cron 1.6": (
            Defect("backwards-range", _has_filled_range),
            Defect("dead-alias", _has_lost_its_month),
        ),
    },
    long_line_cut_by="pg_cron",
    undocumented=frozenset({"skipped", "twice"}),
    assumed_like=unix.DIALECT,
    snippet=_schedule_call,
)
