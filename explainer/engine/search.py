"""The one search for runs."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from itertools import islice
from operator import attrgetter
from zoneinfo import ZoneInfo

from explainer.engine.clock_rules import reach_of, runs_during, touches
from explainer.engine.timing import (
    LAST_YEAR,
    SEARCH_YEARS,
    START_OF_TIME,
    Calendar,
    Interval,
    Timing,
    calendars_of,
)
from explainer.engine.wall_times import FORWARD, wall_times
from explainer.engine.zones import (
    SECOND,
    ClockChange,
    changes_in_month,
    irregular_years,
    zone_with_key,
)

_YEARS_OF_EVERY_KIND = 41  # a leap year that starts on a given weekday can be 40 years away
_MONTH_OF = attrgetter("year", "month")
_LATEST = datetime(LAST_YEAR, 12, 31, 23, 59, 59, tzinfo=UTC)


def find_runs(
    timing: Timing, zone: ZoneInfo, start: datetime, count: int, way: int = FORWARD
) -> list[datetime]:
    """Up to `count` runs strictly past `start` (given in UTC), nearest first, in `zone`."""
    if isinstance(timing, Calendar) and (timing.zone is None or timing.zone == zone.key):
        return _calendar_runs(timing, zone, start, count, way)
    if isinstance(timing, Interval):
        instants = _interval_runs(timing, start, count, way)
    else:
        found = {
            run.astimezone(UTC)
            for calendar in calendars_of(timing)
            for run in _calendar_runs(calendar, zone_of(calendar, zone), start, count, way)
        }
        instants = sorted(found)[::way][:count]
    return [instant.astimezone(zone) for instant in instants]


def zone_of(calendar: Calendar, schedulers: ZoneInfo) -> ZoneInfo:
    return zone_with_key(calendar.zone) if calendar.zone else schedulers


def _interval_runs(interval: Interval, start: datetime, count: int, way: int) -> list[datetime]:
    start = start.replace(microsecond=0)
    room = _LATEST - start if way == FORWARD else start - START_OF_TIME
    count = min(count, int(room.total_seconds()) // interval.seconds)
    return [start + timedelta(0, interval.seconds * way * n) for n in range(1, count + 1)]


def _calendar_runs(
    calendar: Calendar, zone: ZoneInfo, start: datetime, count: int, way: int
) -> list[datetime]:
    """The matching wall times, with those in a clock change replaced as the clock rule says."""
    edge = start.astimezone(zone)
    patience = way * (calendar.search_years if way == FORWARD else SEARCH_YEARS)
    final_year = edge.year + patience
    runs: list[datetime] = []
    passed = start
    while (wanted := count - len(runs)) and calendar.hours:
        found = wall_times(calendar, edge, way, wanted, final_year)
        is_full, last = len(found) == wanted, found[-1] if found else edge
        if last.month == edge.month and last.year == edge.year:
            changes = changes_in_month(zone, edge.year, edge.month)
        else:
            changes = _changes_in_months(zone, edge, found, way)
        for change in changes[::way]:
            if is_full and way == FORWARD and last < change.start:
                break
            if not touches(change, calendar):
                continue
            # `found[before:after]` lie in the change. `onward` is the wall time and the instant
            # from which the search resumes after it.
            first, (end, settled) = change.start, reach_of(calendar, change)
            if way == FORWARD and settled > passed:
                before, after = bisect_left(found, first), bisect_left(found, end)
                onward = max(last, end - SECOND), settled
            elif way != FORWARD and change.begun <= passed and not (is_full and last >= end):
                before, after = (bisect_left(found, True, key=wall.__gt__) for wall in (end, first))
                onward = min(last, first), change.begun - SECOND
            else:
                continue
            # If the search starts inside the change, it may have runs though none were found.
            if before < after or not before:
                runs += found[: min(before, count - len(runs))]
                runs += islice(runs_during(calendar, change, start, way), count - len(runs))
                found, (last, passed) = found[after:], onward
                if len(runs) == count:
                    return runs
        if not runs and len(found) == count:
            return found
        runs += found
        if len(runs) >= count:
            return runs[:count]
        edge = last
        if runs and calendar.years is None and runs[-1].year + patience != final_year:
            final_year = runs[-1].year + patience
        elif not is_full:
            break
        elif not runs and way == FORWARD and calendar.years is None and not calendar.rhythm:
            # Every match so far fell in a gap. Once the zone follows a yearly rule, one year of
            # each kind shows whether that is always so.
            regular_from = max(start.year, irregular_years(zone).stop)
            final_year = min(final_year, regular_from + _YEARS_OF_EVERY_KIND)
    return runs


def _changes_in_months(
    zone: ZoneInfo, edge: datetime, found: list[datetime], way: int
) -> tuple[ClockChange, ...]:
    # Matches less than a month apart lie in the months of the two ends.
    ends = (edge, found[-1])
    times = ends if -27 < (ends[1] - edge).days < 27 else (edge, *found)
    months = map(_MONTH_OF, times[::way])
    changes: tuple[ClockChange, ...] = ()
    for year, month in months if times is ends else dict.fromkeys(months):
        changes += changes_in_month(zone, year, month)
    return changes
