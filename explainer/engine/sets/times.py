"""Holds sets of times as bit masks, with one bit for each second or each minute."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from explainer.engine.days import mask_of
from explainer.engine.timing import HOUR, MINUTE, Calendar, Interval, Timing, calendars_of

# Seconds, minutes and hours: the times that one line can hold are their product.
TimeGrid = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]
_MINUTES_A_DAY = 24 * 60
_EVERY_HOUR = mask_of(range(0, _MINUTES_A_DAY, 60))


def mask_times(seconds: Iterable[int], minutes: Iterable[int], hours: Iterable[int]) -> int:
    """Return a bit mask of the seconds since midnight at which these three cron fields match."""
    within_minute = mask_of(seconds)
    within_hour = sum(within_minute << minute * MINUTE for minute in minutes)
    return sum(within_hour << hour * HOUR for hour in hours)


def mask_every(step: int, first: int, last: int) -> int:
    """Return a bit mask with every `step`th bit set, from bit `first` through bit `last`."""
    times, span = 1, step
    while span <= last - first:
        times |= times << span
        span *= 2
    return times << first & (2 << last) - 1


def split_into_grids(times: int) -> list[TimeGrid]:
    """Express a bit mask of the seconds of a day as a few (seconds, minutes, hours) cron fields.

    09:00, 09:30 and 10:00 need two: `0,30 9` and `0 10`. No time is in two, and the earliest is
    first.
    """
    minutes_by_hour: dict[int, dict[int, list[int]]] = {}
    for within_hour, hours in _cut_into_pieces(times, HOUR).items():
        for seconds, minutes in _cut_into_pieces(within_hour, MINUTE).items():
            minutes_by_hour.setdefault(seconds, {}).update(dict.fromkeys(hours, minutes))
    grids = []
    for seconds, minutes_of in minutes_by_hour.items():
        hours_of: dict[int, list[int]] = {}
        for hour in sorted(minutes_of):
            for minute in minutes_of[hour]:
                hours_of.setdefault(minute, []).append(hour)
        by_hour = _group_equal_values(minutes_of)
        by_minute = [(minutes, hours) for hours, minutes in _group_equal_values(hours_of)]
        each_second = tuple(second for second in range(60) if seconds >> second & 1)
        grids += [(each_second, *pair) for pair in min(by_hour, by_minute, key=len)]
    return sorted(grids, key=lambda grid: grid[2][0] * HOUR + grid[1][0] * MINUTE + grid[0][0])


def _cut_into_pieces(times: int, size: int) -> dict[int, list[int]]:
    """Cut a bit mask into pieces of `size` bits, and map each non-zero piece to its positions."""
    places: dict[int, list[int]] = {}
    whole = (1 << size) - 1
    for place in range(times.bit_length() // size + 1):
        if piece := times >> place * size & whole:
            places.setdefault(piece, []).append(place)
    return places


def _group_equal_values(
    values_of: dict[int, list[int]],
) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    keys_of: dict[tuple[int, ...], tuple[int, ...]] = {}
    for key in sorted(values_of):
        values = tuple(values_of[key])
        keys_of[values] = (*keys_of.get(values, ()), key)
    return list(keys_of.items())


def _minutes_of_day(calendar: Calendar) -> int:
    each_hour = mask_of(calendar.minutes)
    if len(calendar.hours) == 24:
        return each_hour * _EVERY_HOUR
    return sum([each_hour << 60 * hour for hour in calendar.hours])


def matching_minutes(calendar: Calendar, start: datetime, length: int) -> int:
    """Return a bit mask of the minutes in which a schedule runs, ignoring DST.

    Bit 0 is the minute at the wall time `start`, and there are `length` bits.
    """
    # Old zones have offsets with seconds, which put `start` past its minute's beginning.
    lead = start.hour * 60 + start.minute + bool(start.second)
    each_day, mask = _minutes_of_day(calendar), 0
    for day, offset in enumerate(range(0, lead + length, _MINUTES_A_DAY)):
        if calendar.runs_on(start + timedelta(day)):
            mask |= each_day << offset
    return mask >> lead & (1 << length) - 1


def runs_closer_than(seconds: int, timings: Iterable[Timing]) -> bool:
    """Return whether any two runs of these schedules are less than `seconds` apart.

    It looks only at the hour and minute fields, as if each schedule ran every day. If one of them
    is an interval, only the first interval's length is checked.
    """
    minutes = 0
    for timing in timings:
        if isinstance(timing, Interval):
            return timing.seconds < seconds
        for calendar in calendars_of(timing) if seconds > MINUTE else ():
            minutes |= _minutes_of_day(calendar)
    minutes |= minutes << _MINUTES_A_DAY
    return any(minutes & minutes >> gap for gap in range(1, seconds // MINUTE))
