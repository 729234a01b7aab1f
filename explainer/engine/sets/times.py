"""Sets of times of day, as integers with a bit for each second since midnight."""

from collections.abc import Iterable

from explainer.engine.days import mask_of
from explainer.engine.timing import HOUR, MINUTE

# Seconds, minutes and hours: the times that one line can hold are their product.
TimeGrid = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]


def times_in(seconds: Iterable[int], minutes: Iterable[int], hours: Iterable[int]) -> int:
    within_minute = mask_of(seconds)
    within_hour = sum(within_minute << minute * MINUTE for minute in minutes)
    return sum(within_hour << hour * HOUR for hour in hours)


def every(step: int, first: int, last: int) -> int:
    """The times from `first` up to and including `last`, this many seconds apart."""
    times, span = 1, step
    while span <= last - first:
        times |= times << span
        span *= 2
    return times << first & (2 << last) - 1


def grids_of(times: int) -> list[TimeGrid]:
    """A few grids that hold each of the times once, the earliest first."""
    minutes_by_hour: dict[int, dict[int, list[int]]] = {}
    for within_hour, hours in _pieces(times, HOUR).items():
        for seconds, minutes in _pieces(within_hour, MINUTE).items():
            minutes_by_hour.setdefault(seconds, {}).update(dict.fromkeys(hours, minutes))
    grids = []
    for seconds, minutes_of in minutes_by_hour.items():
        hours_of: dict[int, list[int]] = {}
        for hour in sorted(minutes_of):
            for minute in minutes_of[hour]:
                hours_of.setdefault(minute, []).append(hour)
        by_hour = _grouped(minutes_of)
        by_minute = [(minutes, hours) for hours, minutes in _grouped(hours_of)]
        each_second = tuple(second for second in range(60) if seconds >> second & 1)
        grids += [(each_second, *pair) for pair in min(by_hour, by_minute, key=len)]
    return sorted(grids, key=lambda grid: grid[2][0] * HOUR + grid[1][0] * MINUTE + grid[0][0])


def _pieces(times: int, size: int) -> dict[int, list[int]]:
    """Cuts the mask into pieces of this size: each distinct piece, and where it occurs."""
    places: dict[int, list[int]] = {}
    whole = (1 << size) - 1
    for place in range(times.bit_length() // size + 1):
        if piece := times >> place * size & whole:
            places.setdefault(piece, []).append(place)
    return places


def _grouped(values_of: dict[int, list[int]]) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    keys_of: dict[tuple[int, ...], tuple[int, ...]] = {}
    for key in sorted(values_of):
        values = tuple(values_of[key])
        keys_of[values] = (*keys_of.get(values, ()), key)
    return list(keys_of.items())
