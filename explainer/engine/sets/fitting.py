"""Turns a list of dates back into a schedule, such as "the second Sunday" or "every 3 days"."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from msgspec.structs import replace

from explainer.engine.days import (
    ALL_DATES,
    Days,
    LastDay,
    LastWeekday,
    NearestWeekday,
    NthWeekday,
    list_days,
    merge_days,
    union,
)
from explainer.engine.rhythms import (
    LONGEST_CYCLE,
    WEEK,
    DayCycle,
    Numbering,
    Rhythm,
    YearCount,
    number_in_year,
)
from explainer.engine.sets.day_sets import (
    Dates,
    days_in_samples,
    sample_years,
    to_day_fields,
    year_kind,
)
from explainer.engine.timing import ALL_MONTHS, Calendar

# From 1901 to 2099, any 28 years in a row hold every kind of year.
_YEARS = 28
_EARLIEST, _LATEST = date(1971, 1, 1), date(2071, 1, 1)
_MOST_CALENDARS = 4  # more than these make a sentence that nobody can check
_NEAREST = [Days(0, date_forms=(NearestWeekday(day),)) for day in (LastDay(), *range(1, 32))]
_WEEKDAYS = [
    *(Days(weekdays=1 << day) for day in range(WEEK)),
    *(
        Days(weekdays=0, weekday_forms=(NthWeekday(day, nth) if nth else LastWeekday(day),))
        for nth in (1, 2, 3, 4, 0, 5)
        for day in range(WEEK)
    ),
]


def days_to_try(calendar: Calendar, start: date) -> list[int]:
    """List the days on which a schedule runs in the 28 years from `start`, as date ordinals.

    Those years include every possible calendar, so they show the whole pattern.
    """
    start = min(max(start, _EARLIEST), _LATEST)
    days: list[int] = []
    for year in range(start.year, start.year + _YEARS + 1):
        for month in calendar.months:
            before = date(year, month, 1).toordinal() - 1
            days += map(before.__add__, list_days(calendar.dates_in(year, month)))
    return list(filter(start.toordinal().__le__, days))


def fit_calendars(
    calendar: Calendar, tried: Sequence[int], chosen: Sequence[int], numberings: set[Numbering]
) -> list[Calendar] | None:
    """Narrow a schedule so that, of the `tried` days, it runs on exactly the `chosen` ones.

    Days are date ordinals, and `chosen` are those on which a shell test in the command passes.
    `numberings` are the week or day-of-year formats that the test uses, such as `V` for `date +%V`.
    Returns None if no pattern fits.
    """
    if len(chosen) == len(tried):
        return [calendar]
    if not chosen:
        return [replace(calendar, days=Days(0))]
    if not numberings and (found := _fit_day_fields(calendar, tried, chosen)):
        return found
    weekdays = {day % WEEK for day in chosen}
    base = [day for day in tried if day % WEEK in weekdays]
    for rhythm in _likely_rhythms(chosen, numberings):
        if all(map(rhythm.includes, chosen)) and sum(map(rhythm.includes, base)) == len(chosen):
            lines = _fit_day_fields(calendar, tried, base) or []
            is_weekly = isinstance(rhythm, DayCycle) and rhythm.weeks
            if len(lines) == 1 and (not is_weekly or _has_only_weekdays(lines[0].days)):
                return [replace(lines[0], rhythm=rhythm)]
    return _fit_day_fields(calendar, tried, chosen) if numberings else None


def _has_only_weekdays(days: Days) -> bool:
    return days.dates == ALL_DATES and not days.weekday_forms


def _likely_rhythms(chosen: Sequence[int], numberings: set[Numbering]) -> Iterator[Rhythm]:
    """Yield patterns, such as "every 3 days" or "even weeks", that may explain the chosen dates."""
    for numbering in sorted(numberings):
        numbers = sorted({number_in_year(date.fromordinal(day), numbering) for day in chosen})
        if len(numbers) > 2 and (step := min(b - a for a, b in pairwise(numbers))) > 1:
            yield YearCount(numbering, step, numbers[0] % step)
    # A cycle's length is the distance from a day to one of the next few.
    early = chosen[:100]
    distances = Counter(b - a for gap in range(1, WEEK + 1) for a, b in zip(early, early[gap:]))  # noqa: B905
    for length in sorted(each for each in distances if 1 < each <= LONGEST_CYCLE and each != WEEK):
        if length % WEEK:
            yield DayCycle(length, chosen[0] % length)
        else:  # weeks from Monday, whose ordinal is 1, are tried first
            firsts = (chosen[0] - (chosen[0] - weekday) % WEEK for weekday in range(1, WEEK + 1))
            yield from (DayCycle(length, first % length) for first in firsts)


def _fit_day_fields(
    calendar: Calendar, tried: Sequence[int], chosen: Sequence[int]
) -> list[Calendar] | None:
    """Find cron day fields and months that select exactly the `chosen` of the `tried` dates.

    Returns copies of `calendar` with those fields. Returns None if it would take too many, or if
    two years with the same calendar have different dates chosen.
    """
    samples, start = sample_years(), tried[0]
    years = range(date.fromordinal(start).year, date.fromordinal(tried[-1]).year + 1)
    new_years = [date(year, 1, 1).toordinal() for year in (*years, years.stop)]
    marks = bytearray(b"0" * (new_years[-1] - new_years[0]))
    for day in chosen:
        marks[day - new_years[0]] = ord("1")
    by_kind: dict[object, int] = {}
    for year, (first, end) in reversed(list(zip(years, pairwise(new_years), strict=True))):
        days = int(marks[first - new_years[0] : end - new_years[0]][::-1], 2)
        if (by_kind.setdefault(year_kind(year), days) ^ days) >> max(start - first, 0):
            return None
    wanted = union(
        by_kind.get(year_kind(year), 0) << samples.new_year(index)
        for index, year in enumerate(samples.years)
    )
    found = _fit_named_days(wanted) or to_day_fields(wanted, samples)
    if not found or len(found) > _MOST_CALENDARS:
        return None
    return [replace(calendar, days=days, months=months) for days, months in found]


def _fit_named_days(wanted: int) -> list[Dates] | None:
    """Express a set of days as cron days and months, with an item such as `LW` or `MON#1`.

    `wanted` is a bit mask over the days of `sample_years()`. Returns None if no such items fit.
    """
    samples = sample_years()
    whole = {month: days_in_samples(samples, Days(), (month,)) for month in ALL_MONTHS}
    months = tuple(month for month in ALL_MONTHS if wanted & whole[month])
    scope = union(whole[month] for month in months)
    for days in _NEAREST:
        if days_in_samples(samples, days) & scope == wanted:
            return [(days, months)]
    parts, left = [], wanted
    for days in _WEEKDAYS:
        if (cells := days_in_samples(samples, days) & scope) & left and not cells & ~wanted:
            parts.append(days)
            left &= ~cells
    return None if left or len(parts) > WEEK else [(merge_days(parts), months)]
