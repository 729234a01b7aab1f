"""Repairs for day fields that were written in another scheduler's style."""

from collections.abc import Iterator

from explainer.diagnose.repairs.fault import FieldFault, RefusedLine, Repair
from explainer.diagnose.warnings.field_order import is_unlikely
from explainer.diagnose.warnings.weekday_numbers import (
    as_day_names,
    is_workweek_or_weekend,
    parse_weekdays,
    same_days,
)
from explainer.syntax import Dialect
from explainer.syntax.corrections import format_numbers
from explainer.syntax.fields import DAY_FIELDS, WEEKDAY_0_TO_7, WEEKDAY_1_TO_7
from explainer.syntax.parts import Field

_DATE, _WEEKDAY = DAY_FIELDS


def _possible_meanings(text: str, dialect: Dialect, *numberings: Field) -> list[str]:
    """Return what a weekday field may mean under each of `numberings`, written with day names.

    A numbering says, for example, whether 1 is Sunday or Monday. The likeliest meaning comes first.
    If they all agree with the dialect's own, the result is just `[text]`.
    """
    own = parse_weekdays(text, dialect.specs[_WEEKDAY])
    found = [days for spec in numberings if (days := parse_weekdays(text, spec))]
    found = found[:1] if found and is_workweek_or_weekend(found[0]) else found
    if not found or (own and all(same_days(own, days) for days in found)):
        return [text]
    return list(dict.fromkeys(as_day_names(days, dialect) for days in found))


def from_crontab(fault: FieldFault) -> Iterator[Repair]:
    """Repair weekday numbers that are out of range here, by reading them as a crontab would.

    A 0 or 7 that only a crontab accepts suggests that all the numbers are a crontab's.
    """
    text, spec = fault.field.text, fault.spec
    if spec.name != _WEEKDAY or not (days := parse_weekdays(text)):
        return
    if days.forms or spec.weekday(1) != WEEKDAY_0_TO_7.weekday(1):
        yield fault.field.written(as_day_names(days, fault.dialect))
    # Beside a question mark, 7 may be Saturday.
    elif "?" not in fault.line:
        numbers = [spec.weekday_number(day) for day in days.values]
        yield fault.field.written(format_numbers(numbers, spec, fault.dialect, text))


def unmix_range(fault: FieldFault) -> Iterator[Repair]:
    """Repair a range such as `MON-6` or `JAN-6`, where names and numbers must not be mixed."""
    text, spec = fault.field.text, fault.spec
    if spec.name == _WEEKDAY:
        found = [each for way in (spec, WEEKDAY_0_TO_7) if (each := parse_weekdays(text, way))]
        for days in [each for each in found if is_workweek_or_weekend(each)] or found:
            yield fault.field.written(as_day_names(days, fault.dialect))
    elif months := parse_weekdays(text, spec):  # given their field, it reads months too
        yield fault.field.written(format_numbers(months.values, spec, fault.dialect, "JAN"))


def star_for_question_mark(fault: FieldFault) -> Iterator[Repair]:
    """Replace `?` with `*`, for a dialect that has no question mark.

    Most schedulers with `?` count Sunday as 1, so weekday numbers are offered in both numberings.
    """
    fields, spec = fault.fields, fault.spec
    if spec.name not in DAY_FIELDS or fields.get(spec.name) != "?":
        return
    weekdays = fields[_WEEKDAY].replace("?", "*")
    for text in _possible_meanings(weekdays, fault.dialect, WEEKDAY_0_TO_7, WEEKDAY_1_TO_7):
        yield Repair(fault.with_fields({_DATE: fields[_DATE].replace("?", "*"), _WEEKDAY: text}))


def add_question_mark(fault: RefusedLine) -> Iterator[Repair]:
    """Put `?` in the unrestricted day field, for a dialect that requires one.

    The author is probably used to crontabs, so weekday numbers are also offered as a crontab would
    read them.
    """
    fields, dialect = fault.fields, fault.dialect
    five = [fields[name] for name in ("minute", "hour", _DATE, "month", _WEEKDAY)]
    words = list(fields.values())
    if fields[_WEEKDAY] in ("*", "*/1", "1/1"):
        yield Repair(fault.with_fields({_WEEKDAY: "?"}))
        # All the fields may stand one place too early or too late.
        if is_unlikely(five) and "second" not in fields and words[0] == "0":
            yield Repair(" ".join([*words[1:], "*"]).removesuffix(" * *") + " ? *")
        elif is_unlikely(five) and fields.get("hour") == "*" and len(words) == 6:
            yield Repair(" ".join(["0", *words[:-1]]))
    elif fields[_DATE] in ("*", "*/1", "1/1"):
        # No crontab has `6L` or `6#3`, though some lines with seconds do.
        is_own = "second" not in fields and any(mark in fields[_WEEKDAY] for mark in "L#")
        own = dialect.specs[_WEEKDAY]
        for text in _possible_meanings(
            fields[_WEEKDAY], dialect, *[WEEKDAY_0_TO_7] * (not is_own), own
        ):
            yield Repair(fault.with_fields({_DATE: "?", _WEEKDAY: text}))


def drop_question_mark(fault: RefusedLine) -> Iterator[Repair]:
    yield Repair(fault.with_fields({_DATE: "*"}))
