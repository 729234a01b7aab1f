"""How busy the coming week is, counted without listing the runs.

A schedule's week is one integer, with a bit for each minute in which it starts.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.check.report import Hour, Peak, Row, Timeline, Together
from explainer.diagnose.job_runs import JobRuns
from explainer.engine.days import mask_of, union
from explainer.engine.search import effective_zone, find_runs
from explainer.engine.sets.times import matching_minutes
from explainer.engine.timing import HOUR, LAST_YEAR, Calendar, Interval, calendars_of
from explainer.engine.wall_times import BACKWARD
from explainer.engine.zones import changes_between, offset_at

HOURS = 7 * 24
MAX_GROUPS, MAX_BUSIEST = 10, 5
FREQUENT = 15 * 60  # seconds; a job that runs this often is in every hour, and in most groups
_MINUTES = HOURS * 60
_MINUTE, _SECOND = timedelta(minutes=1), timedelta(seconds=1)
_END_OF_TIME = datetime(LAST_YEAR, 12, 20, tzinfo=UTC)


class TimelineJob(Struct, frozen=True):
    schedule: int
    runs: JobRuns
    is_example: bool


def build_timeline(jobs: list[TimelineJob], after: datetime, view: ZoneInfo) -> Timeline:
    after = min(after, _END_OF_TIME).replace(microsecond=0)
    clock = after.astimezone(view)
    start = after - timedelta(minutes=clock.minute, seconds=after.second)
    rows, frequent, ranked = [], [], []
    starts: dict[int, int] = {}
    for job in jobs:
        if isinstance(timing := job.runs.timing, Interval):
            # An interval's phase depends on when it was set up, so it joins no group.
            counts = per_hour = _interval_counts(timing.seconds, job.runs, start, after)
            minutes, is_frequent = 0, timing.seconds <= FREQUENT
        else:
            minutes, per_hour, counts = _calendar_counts(job.runs, start, after)
            is_frequent = max(per_hour) >= HOUR // FREQUENT
        rows.append(Row(job.schedule, counts))
        if is_frequent:
            frequent.append(job.schedule)
        elif not job.is_example:
            ranked.append(per_hour)
            starts[job.schedule] = minutes

    hours = [
        Hour((start + timedelta(hours=n)).astimezone(view), sum(runs), len(runs) - runs.count(0))
        for n, runs in enumerate(_by_hour([row.runs for row in rows]))
    ]
    peaks = _peaks(hours, [len(each) - each.count(0) for each in _by_hour(ranked)])
    together = [
        Together(members, (start + minute * _MINUTE).astimezone(view), times)
        for members, minute, times in _groups(starts)
    ]
    return Timeline(view.key, hours, rows, [*peaks], together, [*peaks.values()], frequent)


def _by_hour(rows: list[list[int]]) -> Iterable[tuple[int, ...]]:
    return zip(*rows, strict=True) if rows else [()] * HOURS


def _peaks(hours: list[Hour], jobs: list[int]) -> dict[int, Peak]:
    """Return the busiest hours of the day, ranked by how many jobs start in them.

    `jobs` has a count for each of `hours`. Each key is the index of that hour on its busiest day.
    """
    usual = max(min(jobs[1:]), 1)  # hourly jobs make no hour busier than another
    by_weekday: dict[int, list[int]] = defaultdict(lambda: [0] * 7)
    busiest: dict[int, int] = {}
    # The current hour is partly over, so among equals it comes last.
    for index in sorted(range(HOURS), key=lambda index: (-jobs[index], index or HOURS)):
        start = hours[index].start
        week = by_weekday[start.hour]
        week[start.weekday()] = max(week[start.weekday()], jobs[index])
        if jobs[index] > usual:
            busiest.setdefault(start.hour, index)
    order = sorted(busiest, key=lambda hour: (-jobs[busiest[hour]], -sum(by_weekday[hour]), hour))
    return {busiest[hour]: Peak(hour, by_weekday[hour]) for hour in order[:MAX_BUSIEST]}


def _interval_counts(step: int, runs: JobRuns, start: datetime, after: datetime) -> list[int]:
    # In seconds from `start`: a run, the moment after which runs count, and the last that does.
    beat, since = (((runs.first or after) - start) // _SECOND), runs.search_start(after) - start
    low, high = since // _SECOND, (runs.last - start) // _SECOND if runs.last else HOURS * HOUR
    so_far = [(max(min(hour * HOUR - 1, high), low) - beat) // step for hour in range(HOURS + 1)]
    return [later - earlier for earlier, later in pairwise(so_far)]


def _calendar_counts(
    runs: JobRuns, start: datetime, after: datetime
) -> tuple[int, list[int], list[int]]:
    """Count a job's runs in the week from `start`, and return three things.

    They are a bit mask of the minutes after `after` that have a run, the number of minutes with a
    run in each hour, and the number of runs still to come in each hour. `start` is the start of the
    current hour, and `after` is now.
    """
    calendars = calendars_of(runs.timing)
    minutes = union(
        _minutes_mask(each, effective_zone(each, runs.zone), start, runs.days_later)
        for each in calendars
    )
    if runs.first or runs.last:
        end = start + _MINUTES * _MINUTE
        ends = [*runs.find(after, 1), *runs.find(end, 1, BACKWARD)]
        indexes = [(run - start) // _MINUTE for run in ends]
        minutes &= _between(indexes[0], indexes[1] + 1) if indexes[1:] else 0
    # Only Jenkins has several calendars, and it has no seconds.
    seconds = calendars[0].seconds if calendars else (0,)
    now = (after - start) // _MINUTE
    still_due = sum(second > after.second for second in seconds) if minutes >> now & 1 else 0
    bits = f"{minutes:0{_MINUTES}b}"
    per_hour = [bits.count("1", end - 60, end) for end in range(_MINUTES, 0, -60)]
    counts = [count * len(seconds) for count in per_hour]
    counts[0] = (minutes & _between(now + 1, 60)).bit_count() * len(seconds) + still_due
    return minutes & _between(now + (not still_due), _MINUTES), per_hour, counts


def _between(first: int, end: int) -> int:
    first, end = max(first, 0), min(end, _MINUTES)
    return (1 << end) - (1 << first) if first < end else 0


def _minutes_mask(calendar: Calendar, zone: ZoneInfo, start: datetime, days_later: int) -> int:
    """Return a bit mask of the minutes with a run in the week from `start`.

    Matching local times is enough, except around clock changes, where the full search is used. Bit
    0 is the minute at `start`. Each run is delayed by `days_later` days.
    """
    if not calendar.seconds:
        return 0

    def index(moment: datetime) -> int:
        return (moment - start) // _MINUTE

    end = start + _MINUTES * _MINUTE
    changes = list(changes_between(zone, start, end))
    edges = [start, *(max(change.at, start) for change in changes), end]
    minutes = 0
    for first, last in pairwise(edges):
        wall = start + offset_at(zone, first) - timedelta(days_later)
        on_the_wall = matching_minutes(calendar, wall, _MINUTES)
        minutes |= on_the_wall & _between(index(first), index(last))
    once_a_minute = replace(calendar, seconds=(0,), search_years=1)
    for change in () if days_later else changes:
        first_minute, end_minute = index(change.begun), index(change.settled) + 1
        runs = find_runs(once_a_minute, zone, change.begun - _SECOND, end_minute - first_minute)
        found = (index(run.astimezone(UTC)) for run in runs)
        around = _between(first_minute, end_minute)
        minutes = minutes & ~around | mask_of(n for n in found if 0 <= n < _MINUTES) & around
    return minutes


def _groups(starts: dict[int, int]) -> Iterator[tuple[list[int], int, int]]:
    """Yield the groups of schedules that start in the same minute, the largest first.

    `starts` maps each schedule to a bit mask of its minutes. Each result is the group's schedules,
    the first minute that they share, and how many minutes they share.
    """
    # All minutes are counted at once, in binary: digits[n] has the minutes whose count has bit n.
    digits = [0] * len(starts).bit_length()
    for carry in starts.values():
        for place, digit in enumerate(digits):
            if not carry:
                break
            digits[place], carry = digit ^ carry, digit & carry
    remaining = union(digits[1:])
    for _ in range(MAX_GROUPS):
        if not remaining:
            return
        crowded = remaining
        for digit in reversed(digits):
            crowded = crowded & digit or crowded
        earliest = crowded & -crowded
        members = [schedule for schedule, minutes in starts.items() if minutes & earliest]
        shared = _between(0, _MINUTES)
        for schedule in members:
            shared &= starts[schedule]
        remaining &= ~shared
        yield members, (shared & -shared).bit_length() - 1, shared.bit_count()
