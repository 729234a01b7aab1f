"""Finds a schedule's next or previous runs. Every list of runs comes from here."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from explainer.engine.clock_rules import find_effect_end, runs_during, shares_hours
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
_LATEST = datetime(LAST_YEAR, 12, 31, 23, 59, 59, tzinfo=UTC)


def find_runs(
    timing: Timing, zone: ZoneInfo, start: datetime, count: int, way: int = FORWARD
) -> list[datetime]:
    """Return up to `count` runs strictly after `start` or, if `way` is BACKWARD, before it.

    `start` is in UTC. The runs are datetimes in `zone`, the scheduler's, with the nearest first.
    """
    if isinstance(timing, Calendar) and (timing.zone is None or timing.zone == zone.key):
        return _calendar_runs(timing, zone, start, count, way)
    if isinstance(timing, Interval):
        instants = _interval_runs(timing, start, count, way)
    else:
        found = {
            run.astimezone(UTC)
            for calendar in calendars_of(timing)
            for run in _calendar_runs(calendar, effective_zone(calendar, zone), start, count, way)
        }
        instants = sorted(found)[::way][:count]
    return [instant.astimezone(zone) for instant in instants]


def effective_zone(calendar: Calendar, schedulers: ZoneInfo) -> ZoneInfo:
    """Return the time zone that the expression itself names, or else the scheduler's."""
    return zone_with_key(calendar.zone) if calendar.zone else schedulers


def _interval_runs(interval: Interval, start: datetime, count: int, way: int) -> list[datetime]:
    start = start.replace(microsecond=0)
    room = _LATEST - start if way == FORWARD else start - START_OF_TIME
    count = min(count, int(room.total_seconds()) // interval.seconds)
    return [start + timedelta(0, interval.seconds * way * n) for n in range(1, count + 1)]


def _calendar_runs(
    calendar: Calendar, zone: ZoneInfo, start: datetime, count: int, way: int
) -> list[datetime]:
    """Return up to `count` runs of one cron line after `start`, or before it if `way` is BACKWARD.

    It takes the next wall-clock times that match. Where a clock change skips or repeats some of
    them, the runs that the scheduler's DST rule gives take their place. If that leaves too few, it
    searches on.
    """
    runs: list[datetime] = []
    edge = start.astimezone(zone)  # the wall time that the search has reached
    settled = start  # the clock changes up to this instant have been dealt with
    patience = way * (calendar.search_years if way == FORWARD else SEARCH_YEARS)
    final_year = edge.year + patience
    while (wanted := count - len(runs)) > 0 and calendar.hours:
        matches = wall_times(calendar, edge, way, wanted, final_year)
        may_have_more = len(matches) == wanted
        changes = _find_changes_nearby(zone, edge, matches, way)
        edge = matches[-1] if matches else edge
        for change in changes:
            if not shares_hours(change, calendar):
                continue
            if not _is_in_reach(change, calendar, settled, edge if may_have_more else None, way):
                continue
            before, after = _locate_in_matches(change, calendar, matches, way)
            # A search that starts inside the change can have runs there, though nothing matched.
            if before < after or not before:
                runs += matches[:before]
                if len(runs) < count:
                    runs += islice(runs_during(calendar, change, start, way), count - len(runs))
                matches = matches[after:]
                edge, settled = _step_past(change, calendar, edge, way)
        if not runs and len(matches) == count:
            return matches  # the usual case: no clock change was in the way
        runs += matches
        if len(runs) >= count:
            return runs[:count]
        if runs and calendar.years is None and runs[-1].year + patience != final_year:
            final_year = runs[-1].year + patience  # the scheduler searches anew after each run
        elif not may_have_more:
            break
        elif not runs and way == FORWARD and calendar.years is None and not calendar.rhythm:
            # Every match so far fell in a gap. Once the zone follows a yearly rule, one year of
            # each kind shows whether that is always so.
            regular_from = max(start.year, irregular_years(zone).stop)
            final_year = min(final_year, regular_from + _YEARS_OF_EVERY_KIND)
    return runs


def _find_changes_nearby(
    zone: ZoneInfo, edge: datetime, matches: list[datetime], way: int
) -> tuple[ClockChange, ...]:
    """Return the zone's DST changes in the month of `edge` and the months of the `matches`.

    They come in the order of the search, so the latest is first if `way` is BACKWARD.
    """
    year, month = edge.year, edge.month
    changes = changes_in_month(zone, year, month)[::way]
    if matches and (matches[-1].month != month or matches[-1].year != year):
        for match in matches:
            if match.month != month or match.year != year:
                year, month = match.year, match.month
                changes += changes_in_month(zone, year, month)[::way]
    return changes


def _is_in_reach(
    change: ClockChange, calendar: Calendar, settled: datetime, limit: datetime | None, way: int
) -> bool:
    """Return whether the search for runs must still deal with this DST change.

    It must if the change lies past `settled`, the instant that the search has already covered, and
    not past `limit`, the last wall time that it needs. Without a `limit`, there is no such end.
    """
    if way == FORWARD:
        return (not limit or change.start <= limit) and find_effect_end(calendar, change)[
            1
        ] > settled
    return change.begun <= settled and (not limit or limit < find_effect_end(calendar, change)[0])


def _locate_in_matches(
    change: ClockChange, calendar: Calendar, matches: list[datetime], way: int
) -> tuple[int, int]:
    """Return the indexes `i` and `j` for which `matches[i:j]` are the times that DST affects.

    `matches` are local times in ascending order, or descending if `way` is BACKWARD.
    """
    first, end = change.start, find_effect_end(calendar, change)[0]
    if way == FORWARD:
        return bisect_left(matches, first), bisect_left(matches, end)
    return bisect_left(matches, True, key=end.__gt__), bisect_left(matches, True, key=first.__gt__)


def _step_past(
    change: ClockChange, calendar: Calendar, edge: datetime, way: int
) -> tuple[datetime, datetime]:
    """Return the wall time and the UTC instant at which the search resumes after a DST change.

    `edge` is the wall time that it has reached so far, which may be further on already.
    """
    if way == FORWARD:
        end, settled = find_effect_end(calendar, change)
        return max(edge, end - SECOND), settled
    return min(edge, change.start), change.begun - SECOND
