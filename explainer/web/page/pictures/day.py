"""The 24-hour strip of the times of day, and the count of a day's runs."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from msgspec import Struct

from explainer.diagnose.warnings.registry import Case
from explainer.engine.days import mask_of
from explainer.engine.spacing import bit_stretches
from explainer.engine.timing import DAY, MINUTE, Calendar, Interval, Timing, calendars_of
from explainer.engine.zones import changes_between, offset_at
from explainer.usecases.explain import Answer
from explainer.web.page.formats import number

_LABELLED_HOURS = (0, 6, 12, 18)
_WHOLE_HOUR = (1 << 60) - 1


class Strip(Struct, frozen=True):
    """The drawing of a day's run times, in units of minutes. Hours that look alike share a path."""

    patterns: list[tuple[str, list[int]]]  # a path, and the hours that it stands in
    labels: list[str]
    view_labels: list[str]  # the same instants on the viewer's clock, if that differs
    runs_a_day: str | None


def draw_day_strip(answer: Answer) -> Strip | None:
    if not answer.explanation.runs:
        return None
    words, first = answer.words, answer.explanation.runs[0]
    timing = answer.case.reading.parsed.timing
    hours_by_minutes = defaultdict(list)
    for hour, minutes in _minutes_by_hour(timing, answer.case).items():
        hours_by_minutes[minutes].append(hour)
    if not hours_by_minutes:
        return None
    lead = first.view.replace(tzinfo=None) - first.local.replace(tzinfo=None)
    seen = [
        divmod((60 * hour + lead // timedelta(minutes=1)) % 1440, 60) for hour in _LABELLED_HOURS
    ]
    count = _runs_a_day(timing)
    return Strip(
        [(bars(minutes), hours) for minutes, hours in hours_by_minutes.items()],
        [words.time(hour, 0) for hour in _LABELLED_HOURS],
        [words.time(*time) for time in seen] if lead else [],
        number(count, words) if count else None,
    )


def _minutes_by_hour(timing: Timing, case: Case) -> dict[int, int]:
    masks: dict[int, int] = defaultdict(int)
    for calendar in calendars_of(timing):
        minutes = mask_of(calendar.minutes)
        for hour in calendar.hours if minutes else ():
            masks[hour] |= minutes
    if isinstance(timing, Interval):
        if timing.seconds <= MINUTE:
            return dict.fromkeys(range(24), _WHOLE_HOUR)
        # Other intervals wander round the clock, and have no times of day.
        if DAY % timing.seconds == 0 or timing.seconds % DAY == 0:
            for second in _seconds_of_day(timing.seconds, case):
                hour, minute = divmod(second // MINUTE, 60)
                masks[hour] |= 1 << minute
    return masks


def _seconds_of_day(step: int, case: Case) -> Iterator[int]:
    """Yield the times of day, in seconds since midnight, of an interval schedule's runs.

    They cover the listed runs, and at least one day. An interval counts elapsed time, so its times
    shift at a clock change.
    """
    first = int(case.runs[0].timestamp())
    end = first + max(len(case.runs) * step, DAY)
    last = max(case.runs[-1], case.runs[0] + timedelta(days=1))
    changes = changes_between(case.zone, case.runs[0].astimezone(UTC), last.astimezone(UTC))
    for start, stop in pairwise([first, *(int(change.at.timestamp()) for change in changes), end]):
        offset = int(offset_at(case.zone, datetime.fromtimestamp(start, UTC)).total_seconds())
        for instant in range(start + (first - start) % step, stop, step)[: DAY // step + 1]:
            yield (instant + offset) % DAY


def _runs_a_day(timing: Timing) -> int | None:
    """Return the number of runs on each day that has any, leaving DST aside.

    Return None unless the schedule is a single line, or an interval that divides a day.
    """
    if isinstance(timing, Interval) and DAY % timing.seconds == 0:
        return DAY // timing.seconds
    return timing.runs_a_day if isinstance(timing, Calendar) else None


def bars(minutes: int) -> str:
    """Return an SVG path with a bar for each range of consecutive bits in the mask `minutes`."""
    return "".join([f"M{first} 0v1H{last + 1}V0z" for first, last in bit_stretches(minutes)])
