"""pg_cron, the PostgreSQL extension. Its parser is Vixie cron's."""

import re
from collections.abc import Iterator, Sequence
from math import ceil

from msgspec.structs import replace

from explainer.dialects import unix
from explainer.dialects.defects import ClockDefect, Crossing
from explainer.engine.timing import HOUR, Interval, Reboot
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.fields import DATES
from explainer.syntax.grammar import Refusal, Rewrite, Style
from explainer.syntax.line import parse_line
from explainer.syntax.parser import refusal
from explainer.syntax.writer import named_jobs


def _read(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    bare = " ".join(text.split())
    if found := re.fullmatch(r"(\d+) ?seconds?", bare, re.IGNORECASE):
        if not 1 <= int(found[1]) <= 59:
            error = refusal("bad-duration", text)
            error.values["example"] = "30 seconds"
            raise error
        return Parsed(dialect, bare, Interval(int(found[1])))
    if bare in ("@reboot", "@restart"):
        return Parsed(dialect, bare, Reboot())
    return parse_line(text, dialect)


def _schedule_call(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    if zone:
        yield f"-- In postgresql.conf: cron.timezone = '{zone}'"
    for name, line in named_jobs(lines):
        yield f"SELECT cron.schedule('{name}', '{line}', 'CALL my_job()');"


def _misjudges_the_last_day(crossing: Crossing) -> bool:
    """It asks whether the 1st is 24 hours ahead, which across a change can be a day out."""
    calendar, length = crossing.calendar, ceil(crossing.change.seconds / HOUR)
    eve, day, after = map(crossing.day, (-1, 0, 1))
    due, hours = (eve, range(24 - length, 24)) if crossing.change.is_gap else (day, range(length))
    is_due = due.month in calendar.months and any(hour in hours for hour in calendar.hours)
    return bool(calendar.days.date_forms) and is_due and 1 in (day.day, after.day)


DIALECT = Dialect(
    name="pg-cron",
    title="pg_cron",
    nicknames=("postgres", "postgresql", "supabase"),
    basis="documented",
    engine="pg_cron's documentation and source",
    fields=unix.DIALECT.fields,
    syntax=replace(
        unix.DIALECT.syntax,
        refusals=(
            Refusal(r"(?i)(?<![^,])L(?![^,])", "unsupported-form", DATES),
            fields.alone(r"\$", DATES),
        ),
        rewrites=(Rewrite(r"^\$$", "L", DATES),),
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
        )
    },
    undocumented=frozenset({"skipped", "twice", "step-out-of-range"}),
    assumed_like=unix.DIALECT,
    snippet=_schedule_call,
)
