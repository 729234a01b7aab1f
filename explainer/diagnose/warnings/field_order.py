"""Warnings for fields that the scheduler reads in a different order than the author expects."""

import re

from explainer.diagnose.warnings.case import CaseLine
from explainer.diagnose.warnings.entries import RuleResult, warning
from explainer.dialects import detect
from explainer.errors import ScheduleError
from explainer.extract.job import Trait
from explainer.syntax.corrections import as_fix
from explainer.syntax.parts import CRONTAB_ORDER

# Five fields that are valid, but that hardly anyone wants.
_UNLIKELY = re.compile(
    r"\S+ \* (?![*?] \* ).*"  # hourly, on chosen dates or in chosen months
    r"|\S+ [*0]/(?:5|10|15|20|30) .*"  # a step of minutes in the hour field
    r"|0 0 (?!15? )\d+ \* [*?]"  # an hour in the date's field
)


def is_unlikely(five_fields: list[str]) -> bool:
    """Return whether five valid fields give a schedule so odd that they are probably shifted."""
    return bool(_UNLIKELY.fullmatch(" ".join(five_fields)))


def as_five_fields(words: list[str]) -> list[str]:
    """Return the five-field expressions that six fields may have been meant as.

    Either the first field is second 0, or the last is one star too many.
    """
    second, minute, hour, date, month, last = words
    is_zero = second in ("0", "00")
    # Read with seconds, `0 9 * * 1-5 *` would be hourly until May, and `30 9 * * * *` hourly too.
    is_hourly_by_mistake = (hour, date, last) == ("*", "*", "*") and (
        month != "*" or not (is_zero or "*" in minute)
    )
    with_seconds = not is_hourly_by_mistake and _is_valid(words[1:])
    with_star = (
        last == "*" and _is_valid(words[:-1]) and not (with_seconds and is_unlikely(words[:-1]))
    )
    # Seconds other than 0 cannot be dropped without changing the schedule.
    if with_seconds and not is_zero:
        return []
    readings = [words[1:]] * with_seconds + [words[:-1]] * with_star
    return list(dict.fromkeys(" ".join(five) for five in readings))


def _is_valid(five: list[str]) -> bool:
    try:
        return bool(detect(" ".join(five)).fields)
    except ScheduleError:
        return False


def meanings_with_seconds_first(line: CaseLine) -> list[str]:
    """Return what a line probably meant if it starts with seconds but the dialect has them last.

    The list holds five-field expressions, and is empty if the line does not look like that. For
    example, `0 30 9 * * *` gives `30 9 * * *`.
    """
    if tuple(line.fields) != (*CRONTAB_ORDER, "second") or not line.dialect.is_cron:
        return []
    words = [field.text for field in line.fields.values()]
    return as_five_fields(words) if words[0] in ("0", "00") and words[-1].strip("0") else []


@warning(
    "line",
    "seconds-last",
    only=lambda dialect: dialect.field("second") not in (None, dialect.fields[0]),
)
def seconds_last(line: CaseLine) -> RuleResult:
    if not (readings := meanings_with_seconds_first(line)):
        return None
    is_plain = len(readings) == 1 and not line.parsed.lines
    return line.sentence(
        "In {dialect}, the first field is the minute, and a sixth field is the seconds."
    ), as_fix(readings[0], line.dialect) if is_plain else None


@warning("line", "seconds-come-first", only=lambda dialect: "day-of-week" in dialect.optional)
def seconds_come_first(line: CaseLine) -> RuleResult:
    """Warn that the first of five fields is the second here: `*/5 * * * *` is every five seconds.

    Return the message and a fix, or None unless the line has five fields. The caller must check
    that the dialect starts with seconds.
    """
    written = line.parsed.expression
    if len(written.split()) != len(CRONTAB_ORDER):
        return None
    return line.sentence(
        "The first field is the second here, even when there are only five fields."
    ), as_fix(f"0 {written}", line.dialect)


@warning("line", "argument-order", trait=Trait.POSITIONAL_DAYS)
def argument_order(line: CaseLine) -> RuleResult:
    return line.sentence(
        "{dialect} takes these arguments in another order than a crontab: minute, hour, day of "
        "week, day of month, month. Pass them by name."
    )
