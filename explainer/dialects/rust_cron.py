"""Rust's `cron` crate."""

import re
from collections.abc import Iterator, Sequence

from explainer.dialects.defects import ClockDefect, Crossing
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.fields import NAMED_FIELDS
from explainer.syntax.grammar import Refusal, Rewrite, Syntax
from explainer.syntax.line import parse_line
from explainer.syntax.parts import Field
from explainer.syntax.writer import named_jobs

_LONG_NAME = rf"\b(?:{'|'.join(fields.FULL_NAMES)}|tues|thurs)\b"


def _read(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    """Parse an expression as Rust's `cron` crate does, which allows spaces around commas."""
    return parse_line(re.sub(r"(?<=\S)\s*+,\s*+", ",", text), dialect)


def _from_str(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    constant = (zone or "").replace("/", "::").replace("+", "Plus")
    constant = re.sub(r"-(?=\d)", "Minus", constant).replace("-", "")
    in_zone = "Local" if not zone else "Utc" if zone == "UTC" else f"chrono_tz::{constant}"
    yield "use cron::Schedule;\n"
    for name, line in named_jobs(lines, "_"):
        yield f'let {name} = Schedule::from_str("{line}")?;'
        yield f"let next = {name}.upcoming({in_zone}).next();"


def _starts_in_the_overlap(crossing: Crossing) -> bool:
    change = crossing.change
    return change.begun <= crossing.after < change.settled and crossing.is_touched()


def _runs_often_in_the_overlap(crossing: Crossing) -> bool:
    """Return whether the job runs more than once in an hour that DST repeats.

    Rust's `cron` crate then lists the runs out of order: 02:00 twice, and then 02:30 twice.
    """
    calendar = crossing.calendar
    return len(calendar.minutes) * len(calendar.seconds) > 1 and crossing.is_touched()


DIALECT = Dialect(
    name="rust-cron",
    title="cron (Rust)",
    basis="measured",
    engine="the cron crate 0.17.0",
    fields=(
        fields.SECOND,
        *fields.BEFORE_WEEKDAY,
        fields.WEEKDAY_1_TO_7,
        fields.define(Field("year", 1970, 2100)),
    ),
    optional=("year",),
    syntax=Syntax(
        refusals=(
            Refusal(
                r"\?", "misplaced-question-mark", ("second", "minute", "hour", "month", "year")
            ),
            Refusal(r"(?i)\b(?:[a-z]{3,}-\d+|\d+-[a-z]{3,})", "mixed-range", NAMED_FIELDS),
            Refusal(r"(?i)(?<![^,])[a-z]{3,}/\d+", "step-needs-range", NAMED_FIELDS),
        ),
        rewrites=(Rewrite(_LONG_NAME, lambda name: name[0][:3], NAMED_FIELDS),),
        step_cap="top",
        caps_range_steps=True,
        question_mark="anywhere",
    ),
    aliases=fields.with_second_zero(fields.FIVE_ALIASES | {"@weekly": "0 0 * * 1"}),
    grammar=_read,
    zone_setting="upcoming",
    defects={
        "cron 0.17.0": (
            ClockDefect("start-at-change", "overlap", _starts_in_the_overlap, reach=0),
            ClockDefect("runs-near-change", "overlap", _runs_often_in_the_overlap, reach=0),
        )
    },
    snippet=_from_str,
)
