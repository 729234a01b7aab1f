"""Repairs for a whole line: the order and number of its fields, or its keyword."""

import re
from collections.abc import Iterator

from explainer.describe.translator import message
from explainer.diagnose.repairs.fault import FieldFault, RefusedLine, Repair
from explainer.diagnose.repairs.overflow import wrap_to_zero
from explainer.diagnose.warnings.field_order import is_unlikely
from explainer.diagnose.warnings.weekday_numbers import (
    as_day_names,
    is_workweek_or_weekend,
    parse_weekdays,
)
from explainer.engine.timing import DAY, HOUR, MINUTE
from explainer.syntax.writer import format_interval

_UNITS = {
    "seconds": 1,
    "secs": 1,
    "minutes": MINUTE,
    "mins": MINUTE,
    "hours": HOUR,
    "hrs": HOUR,
    "days": DAY,
    "weeks": 7 * DAY,
}
_SWAPPED_WITH = {"hour": "minute", "month": "day-of-month"}
_SWAPPED = message("error", "Two fields seem to be swapped. The order is {fields}.")
STARTS_WITH_SECONDS = message(
    "error", "This seems to start with seconds, but the first field in {dialect} is the minute."
)


def swap_fields(fault: FieldFault) -> Iterator[Repair]:
    """Repair swapped fields: `9 30 * * *` for 9:30, or `0 0 12 25 *` for December 25."""
    fields, spec = fault.fields, fault.spec
    other = fault.dialect.field(_SWAPPED_WITH.get(spec.name, "")) if fields else None
    if not (other and fields[spec.name].isdigit() and fields[other.name].isdigit()):
        return
    # `0 25 * * *` is as likely a wrong hour as 0:25.
    if 0 < int(fields[other.name]) <= spec.high < int(fields[spec.name]) <= other.high:
        swapped: dict[str, str] = {spec.name: fields[other.name], other.name: fields[spec.name]}
        yield Repair(fault.with_fields(swapped), _SWAPPED)
        if spec.name == "hour" and fields["hour"] == "24":
            yield from wrap_to_zero(fault)


def drop_seconds(fault: RefusedLine) -> Iterator[Repair]:
    """Drop the seconds from `0 0 0 * *` and EventBridge's `0 40 3 * ? *`, which lack a field."""
    shifted = re.fullmatch(r"0 ((?!24 )\S+ \S+ \S+) (\? \S+)", fault.line)  # 24 is midnight
    if shifted and fault.fields.get("day-of-week") == "?":
        yield Repair(f"{shifted[1]} * {shifted[2]}", STARTS_WITH_SECONDS)
    if found := re.fullmatch(r"0 (0|2[5-9]|[3-5]\d) 0 \* \*", fault.line):
        yield Repair(f"{found[1]} 0 * * *", STARTS_WITH_SECONDS)


def mend_spaces(fault: RefusedLine) -> Iterator[Repair]:
    """Repair a line with a space too many (`0, 30`, `* /5`) or too few (`*/5* * * *`)."""
    text = re.sub(r" ?([,/]) ?", r"\1", fault.line)
    text = re.sub(r"(?<=[\d*?])(?=[*?])", " ", text)
    if len(text.split()) in fault.dialect.layouts:
        yield Repair(text)


def add_field(fault: RefusedLine) -> Iterator[Repair]:
    """Add the missing field to a line that has four fields, or five with a question mark."""
    words, dialect = fault.line.split(), fault.dialect
    if len(words) == 4 and words[-1] == "*" and 5 in dialect.layouts:
        yield Repair(f"{fault.line} *")
        # `9 * * *` may have lost its minute.
        if re.fullmatch(r"(?:[1-9]|1\d|2[0-3]) \* \* \*", fault.line):
            yield Repair(f"0 {fault.line}")
    elif len(words) == 5 and "?" in words and dialect.syntax.question_mark == "one-day":
        if (days := parse_weekdays(words[-1])) and is_workweek_or_weekend(days):
            words[-1] = as_day_names(days, dialect)
        yield from map(Repair, _with_sixth_field(words, has_seconds=bool(dialect.field("second"))))


def _with_sixth_field(words: list[str], has_seconds: bool) -> list[str]:
    text = " ".join(words)
    if not has_seconds:
        return [f"{text} *"]
    # `0 0/5 * * ?` has its seconds, and has lost a star.
    lost_a_star = [text.replace(" ?", " * ?")] * (words[0] == "0" and words[-1] == "?")
    return lost_a_star if lost_a_star and is_unlikely(words) else [f"0 {text}", *lost_a_star]


def rewrite_interval(fault: RefusedLine) -> Iterator[Repair]:
    """Rewrite an interval such as `@every 1d` or `rate(5 mins)` in the dialect's own syntax."""
    found = re.fullmatch(r"(?i)(?:@every|rate) ?\(? ?(\d{1,9}) ?([a-z]+) ?\)?", fault.line)
    # A capital M may be months.
    if found and found[2] != "M":
        size = next((size for unit, size in _UNITS.items() if unit.startswith(found[2].lower())), 0)
        if text := format_interval(fault.dialect, int(found[1]) * size):
            yield Repair(text)


def complete_moment(fault: RefusedLine) -> Iterator[Repair]:
    if found := re.fullmatch(r"at\((\d{4}-\d\d-\d\d)(?: (\d\d:\d\d)(:\d\d)?)?\)", fault.line):
        yield Repair(f"at({found[1]}T{found[2] or '00:00'}{found[3] or ':00'})")


def zone_line_first(text: str) -> list[Repair]:
    """Suggest moving a `TZ=` or `CRON_TZ=` line to the top of the text, as a `TZ=` line of its own.

    The list is empty unless there is just one such line, and it is the first or the last. Between
    schedules, it would apply to only some of them.
    """
    lines = [line for line in text.split("\n") if line and not line.startswith("#")]
    places = [at for at, line in enumerate(lines) if line.startswith(("TZ=", "CRON_TZ="))]
    if places not in ([0], [len(lines) - 1]):
        return []
    zone, _, schedule = lines[places[0]].removeprefix("CRON_").partition(" ")
    if schedule and places != [0]:
        return []
    lines[places[0]] = schedule
    return [Repair("\n".join(filter(None, (zone, *lines))))]
