"""Parses English times of day, such as "quarter past 9", and decides between am and pm."""

import re
from collections.abc import Sequence

from msgspec import Struct

from explainer.engine.timing import DAY, HOUR, MINUTE
from explainer.errors import ScheduleError
from explainer.from_english.facts import Fact, ambiguous, misfit
from explainer.from_english.vocabulary import number

_DAYPART_HOURS = {
    "morning": range(12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": (*range(18, 24), *range(6)),
}
_TIME = re.compile(
    r"(?:(?:a )?(?P<by>\w+) (?:minute )?(?P<way>past|after|to|before) )?"
    r"(?:(?:12 )?(?P<named>noon|midnight)"
    r"|(?P<hour>\d\d?)(?:[:. ]?(?P<minute>\d\d))?(?::(?P<second>\d\d))?\b(?: oclock)?"
    r"(?: (?P<half>am|pm))?)"
    r"(?: (?:in the|at) (?P<part>\w+))?"
)


class TimeReading(Struct, frozen=True):
    """The times that some words can mean, in seconds since midnight.

    "9:30" has two `choices`, 9:30 and 21:30. The one on the 24-hour clock comes first.
    """

    choices: tuple[int, ...]
    has_half: bool = False  # says am, pm, noon or the like
    has_seconds: bool = False
    is_bare: bool = False  # just a small number, which need not be an hour
    is_end_of_day: bool = False  # 24:00, which is the next day's 0:00


def parse_times(text: str) -> tuple[TimeReading, ...]:
    """Parse a list of times such as "9 , 12 and 5 pm" into the possible meanings of each."""
    return tuple(_parse_time(part) for part in re.split(r" (?:, and|,|and)(?: at)? ", text))


def _parse_time(text: str) -> TimeReading:
    found = _TIME.fullmatch(text)
    if not found:
        raise ScheduleError("does-not-fit")
    minute, second = int(found["minute"] or 0), int(found["second"] or 0)
    shift = number(found["by"] or "0")
    hours = _hours(found)
    is_valid = max(minute, second, shift) < 60 and not (shift and minute)
    minute += -shift if found["way"] in ("to", "before") else shift
    choices = tuple((hour * HOUR + minute * MINUTE + second) % DAY for hour in hours)
    has_half = bool(found["named"] or found["half"])
    is_bare = text.isdigit() and len(text) < 3
    reading = TimeReading(choices, has_half, found["second"] is not None, is_bare, hours == (24,))
    reading = _limit_to_daypart(reading, found["part"]) if found["part"] else reading
    if not (is_valid and reading.choices):
        raise ScheduleError("does-not-fit")
    return reading


def _hours(found: re.Match[str]) -> tuple[int, ...]:
    if found["named"]:
        return (12 if found["named"] == "noon" else 0,)
    hour = int(found["hour"])
    if found["half"] == "am":
        return (hour % 12,) if hour <= 12 else ()
    if found["half"] == "pm":
        return (hour % 12 + 12,) if 1 <= hour <= 23 else ()
    if hour > 12 or found["hour"][0] == "0":
        is_end_of_day = hour == 24 and found["minute"] in (None, "00") and not found["second"]
        return (hour,) if hour < 24 or is_end_of_day else ()
    return hour, (hour + 12) % 24


def _limit_to_daypart(reading: TimeReading, part: str) -> TimeReading:
    choices = tuple(time for time in reading.choices if time // HOUR in _DAYPART_HOURS[part])
    return TimeReading(choices, True, reading.has_seconds)


def is_guess(readings: Sequence[TimeReading]) -> bool:
    """Return whether all these times could be am or pm, so that the 24-hour clock is assumed."""
    return all(len(reading.choices) > 1 for reading in readings)


def resolve_times(fact: Fact, daypart: Fact | None = None) -> list[int]:
    """Return a fact's times in seconds since midnight, deciding am or pm where it is not said.

    People list times in order, so "9 to 5pm" starts in the morning and "2 to 4pm" does not.
    `daypart` is a fact such as "in the evening".
    """
    readings = [_limit_to_daypart(each, daypart.value) if daypart else each for each in fact.value]
    if not all(reading.choices for reading in readings):
        raise misfit(fact)
    times = [reading.choices[0] for reading in readings]
    if not any(reading.has_half for reading in readings):
        if is_guess(readings) and times != sorted(set(times)):
            raise ambiguous(fact)
        return times
    unsure = [at for at, reading in enumerate(readings) if len(reading.choices) > 1]
    last_sure = max(at for at in range(len(times)) if at not in unsure)
    # Work outwards from the last sure time: each other one is the choice nearest its neighbour.
    for at in sorted(unsure, key=lambda at: abs(at - last_sure)):
        if at < last_sure:
            fitting = sorted((t for t in readings[at].choices if t < times[at + 1]), reverse=True)
        else:
            fitting = sorted(t for t in readings[at].choices if t > times[at - 1])
        if not fitting:
            raise ambiguous(fact)
        times[at] = fitting[0]
    return times
