"""Finds the wall-clock times that match a calendar, forward or backward, ignoring DST.

All these datetimes share one tzinfo, so Python compares them by what the clock shows. A month's
matches are the product of its days, hours, minutes and seconds, which `itertools` makes without a
Python loop.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import chain, islice, product, starmap

from explainer.engine.days import list_days, shapes_by_month
from explainer.engine.timing import FIRST_YEAR, LAST_YEAR, Calendar

FORWARD, BACKWARD = 1, -1


def wall_times(
    calendar: Calendar, edge: datetime, way: int, count: int, final_year: int
) -> list[datetime]:
    """Return the first `count` times that match the calendar, searching from `edge`.

    `way` is FORWARD or BACKWARD, and `edge` itself is left out. The times have `edge`'s zone.
    There are fewer if the search reaches the end of `final_year`.
    """
    matches = chain.from_iterable(_walk_calendar(calendar, edge, way, final_year))
    return list(islice(starmap(datetime, matches), count))


def _walk_calendar(
    calendar: Calendar, edge: datetime, way: int, final_year: int
) -> Iterator[Iterator[tuple[object, ...]]]:
    """Yield the times that match a schedule, searching from the datetime `edge`, in groups.

    The groups are the rest of that minute, of that hour, of that day and of that month, and then
    one for each further month. Each time is the tuple of arguments that `datetime` takes. `way` is
    FORWARD or BACKWARD, and the search ends with `final_year`.
    """
    hours, minutes, seconds = calendar.hours, calendar.minutes, calendar.seconds
    if way == BACKWARD:
        hours, minutes, seconds = hours[::-1], minutes[::-1], seconds[::-1]
    year, month, day, zone = edge.year, edge.month, edge.day, (edge.tzinfo,)
    dates = calendar.dates_in(year, month)
    if dates >> day & 1:
        if (hour := edge.hour) in hours:
            # Going backward from 09:00:00.5, the run at 09:00:00 still counts.
            minute, second = edge.minute, edge.second + (way == BACKWARD and edge.microsecond > 0)
            if minute in minutes and (rest := _values_past(calendar.seconds, second, way)):
                yield product((year,), (month,), (day,), (hour,), (minute,), rest, (0,), zone)
            if rest := _values_past(calendar.minutes, minute, way):
                yield product((year,), (month,), (day,), (hour,), rest, seconds, (0,), zone)
        if rest := _values_past(calendar.hours, hour, way):
            yield product((year,), (month,), (day,), rest, minutes, seconds, (0,), zone)
    days = (
        list_days(dates & -2 << day) if way == FORWARD else list_days(dates & (1 << day) - 1)[::-1]
    )
    yield product((year,), (month,), days, hours, minutes, seconds, (0,), zone)

    match_dates = calendar.days.matching
    if len(calendar.days.date_forms + calendar.days.weekday_forms) > 2:
        match_dates = cache(match_dates)  # a long list such as `1W,2W,...` is slow to match
    for year in _years_from(calendar, edge.year, way):
        if (year - final_year) * way > 0:
            return
        shapes, months = shapes_by_month(year % 400), calendar.months
        for month in _values_past(months, edge.month, way) if year == edge.year else months[::way]:
            first_weekday, length = shapes[month]
            if dates := match_dates(first_weekday, length):
                days = list_days(calendar.dates_in(year, month) if calendar.rhythm else dates)[
                    ::way
                ]
                yield product((year,), (month,), days, hours, minutes, seconds, (0,), zone)


def _years_from(calendar: Calendar, year: int, way: int) -> Sequence[int]:
    """Return the years in which a schedule may run, from `year` on, going FORWARD or BACKWARD."""
    if calendar.years is not None:
        return _values_past(calendar.years, year - way, way)
    return range(year, LAST_YEAR + 1 if way == FORWARD else FIRST_YEAR - 1, way)


def _values_past(values: Sequence[int], edge: int, way: int) -> Sequence[int]:
    """Return the sorted `values` above `edge` or, going BACKWARD, those below it, nearest first."""
    if way == FORWARD:
        return values[bisect_right(values, edge) :]
    return values[: bisect_left(values, edge)][::-1]


def wall_times_between(
    calendar: Calendar, edge: datetime, limit: datetime, way: int = FORWARD
) -> Iterator[datetime]:
    """Yield the matching wall-clock times strictly between `edge` and `limit`, nearest first.

    If `limit` is the earlier of the two, `way` must be BACKWARD.
    """
    count = 1
    while True:
        found = wall_times(calendar, edge, way, count, limit.year)
        for edge in found:
            if edge >= limit if way == FORWARD else edge <= limit:
                return
            yield edge
        if len(found) < count:
            return
        count *= 4
