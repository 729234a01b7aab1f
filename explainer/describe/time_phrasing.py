"""Chooses the clearest phrase for a schedule's times of day."""

from collections.abc import Sequence

from explainer.describe.phrases import (
    AllDay,
    Grid,
    Hourly,
    Listed,
    Numbers,
    Progression,
    RoundTheClock,
    TimePhrase,
    Times,
    Windows,
)
from explainer.engine.spacing import Stretch, find_step, stretches
from explainer.engine.timing import DAY, HOUR, MINUTE, Calendar

_ALWAYS_LISTED_TIMES = 4
_MAX_LISTED_TIMES = 6
_MAX_WINDOWS = 3
# `*/7` is listed in full, since "every 7 minutes" would hide the short gap at the hour.
_MAX_LISTED_MARKS = 12
_MAX_MERGED_RUNS = DAY // 10


def listed(values: Sequence[int]) -> Listed:
    """Group sorted values into a `Listed` phrase, where three or more in a row become a range."""
    items: list[Stretch] = []
    for value in values:
        if items and items[-1][0] < items[-1][1] == value - 1:
            items[-1] = items[-1][0], value
        elif len(items) > 1 and items[-2][1] == value - 2:
            items[-2:] = [(value - 2, value)]
        else:
            items.append((value, value))
    return Listed(tuple(items))


def marks_phrase(values: tuple[int, ...]) -> Numbers:
    """Choose how to word a set of seconds or minutes: as a step ("every 15"), or as a list.

    A few evenly spaced values, such as 5 and 20, stay a list.
    """
    if len(values) == 1:  # the most common case, so it is quick
        return Listed(((values[0], values[0]),))
    if step := find_step(values):
        even = Progression(step, values[0], values[-1])
        if even.goes_round or len(values) > (2 if step == 1 else _MAX_LISTED_MARKS):
            return even
    return listed(values)


def hours_phrase(values: tuple[int, ...]) -> Numbers:
    step = find_step(values)
    if step and step > 1 and len(values) > _ALWAYS_LISTED_TIMES:
        return Progression(step, values[0], values[-1])
    return listed(values)


def time_phrase(calendar: Calendar) -> TimePhrase:
    seconds, minutes, hours = calendar.seconds, calendar.minutes, calendar.hours
    first = minutes[0] * MINUTE + seconds[0]
    runs_an_hour = len(minutes) * len(seconds)
    if runs_an_hour == 1:
        return _once_an_hour(hours, first)
    count = runs_an_hour * len(hours)
    if count <= _ALWAYS_LISTED_TIMES:
        return Times(tuple(calendar.times_of_day()))
    step, steady = _step_within_hour(seconds, minutes)
    if len(hours) == 24:
        is_rhythm = step and steady and first == 0
        return (
            AllDay(step) if is_rhythm else Grid(marks_phrase(seconds), marks_phrase(minutes), None)
        )
    spans = stretches(hours) if steady else [(hour, hour) for hour in hours]
    if step and len(spans) <= (_MAX_WINDOWS if count > _MAX_LISTED_TIMES else 1):
        last = minutes[-1] * MINUTE + seconds[-1]
        return Windows(step, tuple([(a * HOUR + first, b * HOUR + last) for a, b in spans]))
    if count <= _MAX_LISTED_TIMES:
        return Times(tuple(calendar.times_of_day()))
    return Grid(marks_phrase(seconds), marks_phrase(minutes), hours_phrase(hours))


def _once_an_hour(hours: tuple[int, ...], past: int) -> TimePhrase:
    """Return the phrase for one run in each of `hours`, at `past` seconds past the hour."""
    if len(hours) == 1:
        return Times((hours[0] * HOUR + past,))
    if len(hours) == 24:
        minute, second = divmod(past, MINUTE)
        if second:
            return Grid(marks_phrase((second,)), marks_phrase((minute,)), None)
        return Hourly(minute) if minute else AllDay(HOUR)
    times = tuple([hour * HOUR + past for hour in hours])
    if rhythm := _rhythm(times):
        return rhythm
    spans = stretches(hours) if len(hours) > _MAX_LISTED_TIMES else []
    if 0 < len(spans) <= _MAX_WINDOWS and all(a < b for a, b in spans):
        return Windows(HOUR, tuple((a * HOUR + past, b * HOUR + past) for a, b in spans))
    return Times(times)


def _rhythm(times: tuple[int, ...]) -> RoundTheClock | Windows | None:
    """Return an "every N" phrase for evenly spaced times, or None if a plain list reads better.

    `times` are sorted, in seconds since midnight.
    """
    if len(times) < _ALWAYS_LISTED_TIMES or not (step := find_step(times)):
        return None
    if step * len(times) == DAY:
        return RoundTheClock(step, times[0])
    if len(times) > (_MAX_LISTED_TIMES if DAY % step else _ALWAYS_LISTED_TIMES):
        return Windows(step, ((times[0], times[-1]),))
    return None


def _step_within_hour(seconds: tuple[int, ...], minutes: tuple[int, ...]) -> tuple[int, bool]:
    """Return the seconds between an hour's runs, and whether that step holds into the next hour.

    `seconds` and `minutes` are the values of those fields. The step is 0 if the runs are uneven, or
    too few to be described by a step.
    """
    values, unit = (minutes, MINUTE) if len(seconds) == 1 else (seconds, 1)
    step = find_step(values) or 0
    goes_round = step * len(values) == 60
    if len(seconds) == 1:
        return step * unit if goes_round or len(values) > 2 else 0, goes_round
    if len(minutes) == 1:
        return step if len(values) > 2 else 0, False
    return step if goes_round and find_step(minutes) == 1 else 0, len(minutes) == 60


def merged_time_phrases(lines: list[Calendar]) -> list[TimePhrase]:
    """Return one phrase for the times of day of all the calendars, or one for each if none fits.

    For example, lines at 9:00 and at 17:30 share "at 9:00 AM and 5:30 PM".
    """
    if len(lines) > 1 and sum(line.runs_a_day for line in lines) <= _MAX_MERGED_RUNS:
        times = tuple(sorted({time for line in lines for time in line.times_of_day()}))
        seconds = tuple(sorted({second for line in lines for second in line.seconds}))
        minutes = tuple(sorted({minute for line in lines for minute in line.minutes}))
        hours = tuple(sorted({hour for line in lines for hour in line.hours}))
        if (whole := Calendar(seconds, minutes, hours)).runs_a_day == len(times):
            return [time_phrase(whole)]
        if rhythm := _rhythm(times):
            return [rhythm]
        if len(times) <= max(_MAX_LISTED_TIMES, len(lines)):
            return [Times(times)]
    return list(dict.fromkeys(map(time_phrase, lines)))
