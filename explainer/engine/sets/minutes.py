"""A calendar's wall-clock minutes as an integer, with a bit for each minute."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from explainer.engine.days import mask_of
from explainer.engine.timing import MINUTE, Calendar, Interval, Timing, calendars_of

_MINUTES_A_DAY = 24 * 60
_EVERY_HOUR = mask_of(range(0, _MINUTES_A_DAY, 60))


def _minutes_of_day(calendar: Calendar) -> int:
    each_hour = mask_of(calendar.minutes)
    if len(calendar.hours) == 24:
        return each_hour * _EVERY_HOUR
    return sum([each_hour << 60 * hour for hour in calendar.hours])


def matching_minutes(calendar: Calendar, start: datetime, length: int) -> int:
    """The matching minutes among the `length` from `start`, ignoring clock changes."""
    # Old zones have offsets with seconds, which put `start` past its minute's beginning.
    lead = start.hour * 60 + start.minute + bool(start.second)
    each_day, mask = _minutes_of_day(calendar), 0
    for day, offset in enumerate(range(0, lead + length, _MINUTES_A_DAY)):
        if calendar.runs_on(start + timedelta(day)):
            mask |= each_day << offset
    return mask >> lead & (1 << length) - 1


def runs_closer_than(seconds: int, timings: Iterable[Timing]) -> bool:
    """Whether two runs are less than `seconds` apart. Ignores day fields and seconds fields."""
    minutes = 0
    for timing in timings:
        if isinstance(timing, Interval):
            return timing.seconds < seconds
        for calendar in calendars_of(timing) if seconds > MINUTE else ():
            minutes |= _minutes_of_day(calendar)
    minutes |= minutes << _MINUTES_A_DAY
    return any(minutes & minutes >> gap for gap in range(1, seconds // MINUTE))
