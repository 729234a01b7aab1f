"""The wall times that match a calendar, forward or backward, knowing nothing of clock changes.

They are datetimes of one zone, which Python compares by their reading alone. A month's matches are
the product of its days, hours, minutes and seconds, so itertools makes them without a Python loop.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import chain, islice, product, starmap

from explainer.engine.days import members, shapes_in
from explainer.engine.timing import FIRST_YEAR, LAST_YEAR, Calendar

FORWARD, BACKWARD = 1, -1

_EVERY_YEAR = range(FIRST_YEAR, LAST_YEAR + 1)


def _above(values: Sequence[int], edge: int) -> Sequence[int]:
    return values[bisect_right(values, edge) :]


def _below(values: Sequence[int], edge: int) -> Sequence[int]:
    return values[: bisect_left(values, edge)][::-1]


def wall_times(
    calendar: Calendar, edge: datetime, way: int, count: int, final_year: int
) -> list[datetime]:
    """Up to `count` matches strictly past `edge`, in its zone, and not past `final_year`."""
    year, month, day, hour = edge.year, edge.month, edge.day, edge.hour
    hours, minutes, seconds = calendar.hours, calendar.minutes, calendar.seconds
    mask = calendar.dates_in(year, month)
    if way == FORWARD:
        past, days = _above, members(mask & -2 << day)
        times = hours, minutes, seconds, (0,), (edge.tzinfo,)
    else:
        past, days = _below, members(mask & (1 << day) - 1)[::-1]
        times = hours[::-1], minutes[::-1], seconds[::-1], (0,), (edge.tzinfo,)

    # The rest of the edge's month, after the rest of its day, its hour and its minute.
    rest: Iterator[tuple[object, ...]] = product((year,), (month,), days, *times)
    if mask >> day & 1:
        date = (year,), (month,), (day,)
        if later := past(hours, hour):
            rest = chain(product(*date, later, *times[1:]), rest)
        if hour in hours:
            if later := past(minutes, edge.minute):
                rest = chain(product(*date, (hour,), later, *times[2:]), rest)
            second = edge.second + (way == BACKWARD and edge.microsecond > 0)
            if edge.minute in minutes and (later := past(seconds, second)):
                rest = chain(product(*date, (hour,), (edge.minute,), later, *times[3:]), rest)
    found = list(islice(starmap(datetime, rest), count))
    if len(found) == count:
        return found

    matching = calendar.days.matching
    if calendar.days.date_forms[1:] or calendar.days.weekday_forms[1:]:
        matching = cache(matching)  # a long list of forms is worked out once for each shape
    years = _EVERY_YEAR if calendar.years is None else calendar.years
    for each in past(years, year - way):
        if (each - final_year) * way > 0:
            break
        shapes = shapes_in(each % 400)
        for later_month in past(calendar.months, month) if each == year else calendar.months[::way]:
            if mask := matching(*shapes[later_month]):
                if calendar.rhythm:
                    mask = calendar.dates_in(each, later_month)
                rest = product((each,), (later_month,), members(mask)[::way], *times)
                found += islice(starmap(datetime, rest), count - len(found))
                if len(found) == count:
                    return found
    return found


def wall_times_between(
    calendar: Calendar, edge: datetime, limit: datetime, way: int = FORWARD
) -> Iterator[datetime]:
    """The matches strictly between two readings, found a few at a time from `edge` on."""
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
