"""Clock changes, sorted into the kinds that trip up engines."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from explainer.schedule.timing import FIRST_YEAR, HOUR, LAST_YEAR, YEAR
from explainer.schedule.zones import SECOND, ClockChange, changes_between
from explainer.syntax.defects import ChangeKind

# By law these zones keep standard time in summer, and the system's zone data says so.
_WINTER_TIME_ZONES = ("Europe/Dublin", "Eire")
_MOST_YEARS = 40
_DAY = timedelta(days=1)  # a change can still cost a run on the next day

Sorted = Sequence[tuple[ChangeKind, ClockChange]]


def changes_in_reach(zone: ZoneInfo, after: datetime, runs: list[datetime]) -> Sorted:
    """Those among the runs or within the next year, once for each kind that they are of."""
    end = after + YEAR
    if runs and runs[-1].year >= end.year:
        end = max(end, runs[-1] + _DAY)
    return _between(zone, after - _DAY, end)


@lru_cache(maxsize=64)  # the schedules of a check all ask for one span
def _between(zone: ZoneInfo, start: datetime, end: datetime) -> Sorted:
    last = min(end.year, start.year + _MOST_YEARS, LAST_YEAR - 1)
    years = range(max(start.year, FIRST_YEAR), last + 1)
    return [each for year in years for each in _in_year(zone, year) if start <= each[1].at <= end]


@lru_cache(maxsize=4096)
def _in_year(zone: ZoneInfo, year: int) -> Sorted:
    start, end = datetime(year, 1, 1, tzinfo=UTC), datetime(year + 1, 1, 1, tzinfo=UTC)
    changes = changes_between(zone, start, end)
    return tuple((kind, change) for change in changes for kind in _kinds(zone, change))


def _kinds(zone: ZoneInfo, change: ClockChange) -> Iterator[ChangeKind]:
    yield change.kind
    if change.seconds % HOUR:
        yield "half-hour"
    elif change.start.minute:
        yield "off-the-hour"
    elif change.seconds > HOUR:
        yield "several-hours"
    if change.start.hour == change.start.minute == 0:
        yield "midnight-gap" if change.is_gap else "midnight-overlap"
    if change.is_gap and zone.key in _WINTER_TIME_ZONES:
        yield "winter-time-gap"
    before, after = ((change.at - back).astimezone(zone).dst() for back in (SECOND, timedelta()))
    if bool(before) == bool(after):
        yield "new-offset"
