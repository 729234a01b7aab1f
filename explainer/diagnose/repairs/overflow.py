"""Repairs for a value or a step that overflows into the next minute, hour or day."""

import re
from collections.abc import Iterator
from functools import partial

from explainer.diagnose.repairs.fault import FieldFault, Repair
from explainer.diagnose.repairs.items import ITEM
from explainer.diagnose.warnings.steps import NEXT_UP, steady_lines
from explainer.engine.days import ALL_DATES, ALL_WEEKDAYS
from explainer.engine.timing import ALL_MONTHS, Calendar
from explainer.syntax import Parsed
from explainer.syntax.corrections import format_numbers, replace_fields
from explainer.syntax.fields import DAY_FIELDS


def wrap_to_zero(fault: FieldFault) -> Iterator[Repair]:
    """Repair hour 24 as hour 0 of the next day, and minute or second 60 likewise as 0."""
    item, spec = fault.item.text, fault.spec
    found = ITEM.fullmatch(item)
    if not (found and spec.name in ("second", "minute", "hour") and found[1].isdigit()):
        return
    first, step = int(found[1]), int(found[3] or 1) or 1
    if (found[2] or found[1]) != str(spec.cycle) or first > spec.cycle:
        return
    if first == 0 or (found[2] and (spec.cycle - first) % step):
        dash, rest = fault.dialect.dash, item[found.end(2) :]
        yield fault.item.written(f"{first}{dash}{spec.high}{rest}")
    elif found[2] or not found[3]:
        numbers = [number % spec.cycle for number in range(first, spec.cycle + 1, step)]
        carry = partial(_carry_overflow, spec.name, bool(found[2]))
        yield fault.item.written(format_numbers(numbers, spec, fault.dialect), finish=carry)


def _carry_overflow(name: str, is_range: bool, parsed: Parsed) -> str | None:
    """Finish a repair of hour 24, or minute or second 60, to 0 by adjusting the larger fields.

    Hour 24 on Monday becomes hour 0 on Tuesday. `name` is the repaired field, `is_range` says that
    the 24 or 60 ended a range, and `parsed` already has the 0. Return the final expression, or None
    if it cannot be written or the intent is unclear.
    """
    if not isinstance(calendar := parsed.timing, Calendar):
        return None
    if name != "hour":
        is_open = len(calendar.minutes) == 60 if name == "second" else len(calendar.hours) == 24
        return parsed.as_pasted if is_open else None
    # `*/15 18-24` may or may not go on after midnight.
    if is_range and calendar.minutes != (0,):
        return None
    days = calendar.days
    is_daily = (days.dates, days.weekdays) == (ALL_DATES, ALL_WEEKDAYS)
    if is_daily and calendar.months == ALL_MONTHS:
        return parsed.as_pasted
    return _a_day_later(parsed, calendar) if calendar.hours == (0,) else None


def _a_day_later(parsed: Parsed, calendar: Calendar) -> str | None:
    """Rewrite the expression so that it runs one day later, or return None if that is not simple.

    It is not, for example, if the next day can be in a month that the schedule leaves out.
    """
    days = calendar.days
    if days.date_forms or days.weekday_forms or days.sets_both_fields:
        return None
    name = "day-of-week" if days.dates == ALL_DATES else "day-of-month"
    field = next((each for each in parsed.fields if each.name == name), None)
    if not field or not (spec := parsed.dialect.field(name)):
        return None
    if name == "day-of-week" and calendar.months == ALL_MONTHS:
        later = [spec.weekday_number((day + 1) % 7) for day in field.values]
    elif name == "day-of-month" and field.values[-1:] < (28,):
        later = [day + 1 for day in field.values]
    else:
        return None
    return replace_fields(
        parsed, {name: format_numbers(sorted(later), spec, parsed.dialect, field.text)}
    )


def carry_step(fault: FieldFault) -> Iterator[Repair]:
    """Repair a step that is as long as its field or longer, by carrying it into the next field.

    In the minutes, `0/60` becomes once an hour, `0/120` every two hours, and `0/90` two lines.
    """
    field, spec = fault.field, fault.spec
    found = re.fullmatch(r"(\*?|\d+|H)/(\d{1,9})", field.text)
    if not found or spec.name == "day-of-month" or "," in field.before[-1:] + field.after[:1]:
        return
    first, step = str(spec.low) if found[1] in ("*", "") else found[1], int(found[2])
    # In place of a star, a weekday would change how the two day fields combine.
    if spec.name in DAY_FIELDS and fault.fields.get("day-of-month", "*") not in ("*", "?"):
        return
    if step == spec.cycle:
        yield field.written(first)
    elif spec.name in NEXT_UP and step > spec.cycle:
        yield field.written(first, finish=partial(_as_steady_lines, spec.name, first, step))


def _as_steady_lines(name: str, first: str, step: int, parsed: Parsed) -> str | None:
    above = next((field for field in parsed.fields if field.name == NEXT_UP[name]), None)
    if not above or len(above.values) < 2 or not isinstance(parsed.timing, Calendar):
        return None
    steady = steady_lines(parsed.dialect, name, int(first.replace("H", "0")), step, above.values)
    if first == "H":
        steady = [steady[0] | {name: first}] if len(steady) == 1 else []
    return replace_fields(parsed, *steady) if steady else None
