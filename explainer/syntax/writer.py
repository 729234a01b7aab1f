"""Writes cron expressions from values, for conversions, suggested fixes and the page's builder."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from explainer.engine.days import (
    ALL_WEEKDAYS,
    SUNDAY,
    DayForm,
    Days,
    LastDay,
    LastWeekday,
    NearestWeekday,
    NthWeekday,
    list_days,
)
from explainer.engine.spacing import find_step, stretches
from explainer.engine.timing import Calendar
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import WEEKDAY_NAMES
from explainer.syntax.parts import Field, FormName

_CLOCK_FIELDS = ("second", "minute", "hour")
_USUAL_FORMS: dict[FormName, str] = {
    "L": "L",
    "L-n": "L-{before}",
    "nW": "{date}W",
    "LW": "LW",
    "L-nW": "L-{before}W",
    "dL": "{weekday}L",
    "d#k": "{weekday}#{nth}",
}


def list_text(
    stretches: Iterable[tuple[int, int]],
    dash: str = "-",
    write: Callable[[int], str] = str,
    pairs_as_range: bool = False,
) -> str:
    """Write (first, last) ranges as a cron field: `[(1, 2), (5, 9)]` gives `1,2,5-9`.

    `write` formats each number. With `pairs_as_range`, two neighbours are written `1-2`.
    """
    items = []
    for first, last in stretches:
        between = dash if pairs_as_range or last > first + 1 else ","
        items.append(write(first) if first == last else f"{write(first)}{between}{write(last)}")
    return ",".join(items)


def values_text(values: Sequence[int], field: Field, to: Dialect, star: bool = True) -> str:
    """Write sorted values as one cron field for the scheduler `to`, such as `*/15` or `MON-FRI`.

    Weekdays count from Monday as 0. `star=False` writes `0-59` in place of `*`.
    """
    if field.name == "day-of-week":
        return _weekdays_text(tuple(values), field, to)
    first, last, style = values[0], values[-1], to.style
    count = 31 if field.name == "day-of-month" else field.cycle
    if star and len(values) == count and field.name != "year":
        return "*"
    write = f"{{:0{style.digits}}}".format
    step = find_step(tuple(values)) or 1
    to_the_top = field.high - step < last <= field.high
    is_rhythm = field.name in _CLOCK_FIELDS and first == 0 and len(values) * step == field.cycle
    # A few values are clearer as a list: `0,45` shows the uneven gaps that `*/45` hides.
    if step > 1 and (len(values) > (4 if field.name == "month" else 3) or (is_rhythm and star)):
        if to_the_top and first == field.low and star and style.steps != "start":
            return f"*/{step}"
        if to_the_top and style.steps != "star-and-range":
            return f"{write(first)}/{step}"
        if style.range_steps:
            return f"{write(first)}{to.dash}{write(last)}/{step}"
    return list_text(stretches(values), to.dash, write)


def _weekdays_text(weekdays: tuple[int, ...], field: Field, to: Dialect) -> str:
    def by_name(days: Sequence[int]) -> str:
        return list_text(stretches(days), to.dash, lambda n: to.style.name_case(WEEKDAY_NAMES[n]))

    if len(weekdays) == 7:
        return "*"
    if not field.names:
        return list_text(stretches(sorted(map(field.weekday_number, weekdays))))
    if weekdays[-1] != SUNDAY or field.weekday(field.low) != SUNDAY:
        return by_name(weekdays)
    # Where the week starts with Sunday, it can start a range but not end one.
    if weekdays[:2] == (0, 1) and to.style.sunday_in_ranges:
        return by_name((-1, *weekdays[:-1]))
    return ",".join(by_name(days) for days in (weekdays[:-1], weekdays[-1:]) if days)


def form_name(form: DayForm) -> FormName:
    match form:
        case LastDay(before):
            return "L-n" if before else "L"
        case NearestWeekday(LastDay(before)):
            return "L-nW" if before else "LW"
        case NearestWeekday():
            return "nW"
    return "dL" if isinstance(form, LastWeekday) else "d#k"


def writes_form(name: FormName, to: Dialect) -> bool:
    return bool(to.style.forms.get(name, name in to.syntax.forms))


def form_text(form: DayForm, to: Dialect | None = None) -> str:
    """Write a special day such as `L`, `15W` or `FRI#3` as the scheduler `to` spells it."""
    name = form_name(form)
    template = (to and to.style.forms.get(name)) or _USUAL_FORMS[name]
    if isinstance(form, LastWeekday | NthWeekday):
        field = to and to.field("day-of-week")
        number = field and field.weekday_number(form.weekday)
        return template.format(
            weekday=number if field and not field.names else WEEKDAY_NAMES[form.weekday],
            number=number,
            nth=isinstance(form, NthWeekday) and form.nth,
        )
    day = form.day if isinstance(form, NearestWeekday) else form
    before = day.before if isinstance(day, LastDay) else 0
    return template.format(date=day, before=before, from_end=before + 1)


def _default_text(name: str) -> str:
    return "0" if name in _CLOCK_FIELDS else "*"


def line_text(texts: Mapping[str, str], dialect: Dialect, zone: str | None = None) -> str:
    """Join field texts, keyed by field name, into one line in the scheduler's order of fields.

    A missing time field is `0`, and any other `*`. `zone` is added if the scheduler takes it there.
    """
    if dialect.style.line:
        names = [field.name for field in dialect.fields]
        line = dialect.style.line({name: _default_text(name) for name in names} | dict(texts))
    else:
        fields = next(
            (fit for fit in dialect.layouts.values() if texts.keys() <= {f.name for f in fit}),
            dialect.fields,
        )
        line = " ".join(texts.get(f.name, _default_text(f.name)) for f in fields)
    return f"{line} {zone}" if zone and dialect.zone_place == "last-word" else line


def format_interval(dialect: Dialect, seconds: int) -> str | None:
    """Write an interval as the scheduler does, such as `@every 5m`, or return None if it cannot."""
    return dialect.style.interval(seconds) if dialect.style.interval and seconds else None


def named_jobs(lines: Sequence[str], joiner: str = "-") -> list[tuple[str, str]]:
    """Pair each cron line with a name for example code: `my-job`, or `my-job-1`, `my-job-2`..."""
    name = f"my{joiner}job"
    if len(lines) == 1:
        return [(name, lines[0])]
    return [(f"{name}{joiner}{number}", line) for number, line in enumerate(lines, 1)]


def calendar_text(line: Calendar, to: Dialect, wildcard: bool | None = None) -> str:
    """Write a schedule as one cron line for the scheduler `to`, which must be able to express it.

    `wildcard=True` makes the minute or hour start with `*` if possible, and False avoids that. Unix
    cron chooses its DST rule by that star.
    """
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
        texts[name] = _format_with_star(values[name] or (), fields[name], to)
    days = _format_day_fields(line.days, fields["day-of-month"], fields["day-of-week"], to)
    texts["day-of-month"], texts["day-of-week"] = days
    if "year" in fields and "year" not in to.optional:
        texts.setdefault("year", "*")
    return to.wrapped(line_text(texts, to, line.zone))


def _format_with_star(values: Sequence[int], field: Field, to: Dialect) -> str:
    """Write a field so that it starts with a star: 0, 20, 25 and 40 give `*/20,25`.

    The values must include the field's lowest.
    """
    wanted = set(values)
    spellings = []
    for step in range(field.cycle, 0, -1):
        if wanted.issuperset(range(field.low, field.high + 1, step)):
            rest = tuple(value for value in values if (value - field.low) % step)
            others = [values_text(rest, field, to, star=False)] if rest else []
            spellings.append(",".join([f"*/{step}", *others]))
    return min(spellings, key=len)


def _format_day_fields(
    days: Days, date_field: Field, weekday_field: Field, to: Dialect
) -> tuple[str, str]:
    dates, weekdays = list_days(days.dates), list_days(days.weekdays)
    by_date = [values_text(dates, date_field, to, star=not days.either)] if dates else []
    by_weekday = [values_text(weekdays, weekday_field, to)] if weekdays else []
    date = ",".join(by_date + [form_text(form, to) for form in days.date_forms])
    weekday = ",".join(by_weekday + [form_text(form, to) for form in days.weekday_forms])
    if to.syntax.question_mark == "one-day":
        return (date, "?") if days.weekdays == ALL_WEEKDAYS else ("?", weekday)
    if days.either or not days.sets_both_fields:
        return date, weekday
    if not to.star_needs_both_days or date[0] == "*":
        return date, (to.style.both_days or "{weekdays}").format(weekdays=weekday)
    if weekdays[-1] == SUNDAY:
        others = [values_text(weekdays[:-1], weekday_field, to)] if weekdays[1:] else []
        return date, ",".join(["*/7", *others])
    return _format_with_star(dates, date_field, to), weekday
