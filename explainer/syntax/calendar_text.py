"""A calendar as one line of a dialect. `conversion` first sees to it that one line can hold it."""

from collections.abc import Sequence

from explainer.engine.days import ALL_WEEKDAYS, SUNDAY, Days, members
from explainer.engine.timing import Calendar
from explainer.syntax.dialect import Dialect
from explainer.syntax.parts import Field
from explainer.syntax.writer import form_text, line_text, values_text


def calendar_text(line: Calendar, to: Dialect, wildcard: bool | None = None) -> str:
    """`wildcard` asks for a star, or for none, at the start of the minute or the hour."""
    fields: dict[str, Field] = {field.name: field for field in to.fields}
    is_short = "second" in to.optional and not to.style.always_seconds and line.seconds == (0,)
    values = {
        "second": None if is_short else line.seconds,
        "minute": line.minutes,
        "hour": line.hours,
        "month": line.months,
        "year": line.years,
    }
    texts = {
        name: values_text(numbers, field, to, wildcard is not False or name == "month")
        for name, field in fields.items()
        if (numbers := values.get(name))
    }
    can_lead_with_star = 0 in (line.minutes[0], line.hours[0])
    if wildcard and can_lead_with_star and "*" not in (texts["minute"][0], texts["hour"][0]):
        name = "minute" if line.minutes[0] == 0 else "hour"
        texts[name] = _led_by_star(values[name] or (), fields[name], to)
    days = _day_fields(line.days, fields["day-of-month"], fields["day-of-week"], to)
    texts["day-of-month"], texts["day-of-week"] = days
    if "year" in fields and "year" not in to.optional:
        texts.setdefault("year", "*")
    return to.wrapped(line_text(texts, to, line.zone))


def _led_by_star(values: Sequence[int], field: Field, to: Dialect) -> str:
    """The values as `*/n` plus a list of the rest. They must include the field's lowest."""
    wanted = set(values)
    spellings = []
    for step in range(field.cycle, 0, -1):
        if wanted.issuperset(range(field.low, field.high + 1, step)):
            rest = tuple(value for value in values if (value - field.low) % step)
            others = [values_text(rest, field, to, star=False)] if rest else []
            spellings.append(",".join([f"*/{step}", *others]))
    return min(spellings, key=len)


def _day_fields(
    days: Days, date_field: Field, weekday_field: Field, to: Dialect
) -> tuple[str, str]:
    dates, weekdays = members(days.dates), members(days.weekdays)
    by_date = [values_text(dates, date_field, to, star=not days.either)] if dates else []
    by_weekday = [values_text(weekdays, weekday_field, to)] if weekdays else []
    date = ",".join(by_date + [form_text(form, to) for form in days.date_forms])
    weekday = ",".join(by_weekday + [form_text(form, to) for form in days.weekday_forms])
    if to.syntax.question_mark == "one-day":
        return (date, "?") if days.weekdays == ALL_WEEKDAYS else ("?", weekday)
    if days.either or not days.sets_both_fields:
        return date, weekday
    if to.day_rule != "leading-star" or date[0] == "*":
        return date, weekday + to.style.both_days_mark
    if weekdays[-1] == SUNDAY:
        others = [values_text(weekdays[:-1], weekday_field, to)] if weekdays[1:] else []
        return date, ",".join(["*/7", *others])
    return _led_by_star(dates, date_field, to), weekday
