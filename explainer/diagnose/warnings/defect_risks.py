"""Works out which known bugs of a scheduler can affect a schedule, and which of its runs."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.dialects.defects import ChangeKind, ClockDefect, Crossing, Defect, Search
from explainer.engine.timing import FIRST_YEAR, HOUR, LAST_YEAR, YEAR
from explainer.engine.zones import SECOND, ClockChange, changes_between
from explainer.syntax import Dialect

# By law these zones keep standard time in summer, and the system's zone data says so.
_WINTER_TIME_ZONES = ("Europe/Dublin", "Eire")
_MOST_YEARS = 40
_DAY = timedelta(days=1)  # a change can still cost a run on the next day

ByKind = Sequence[tuple[ChangeKind, ClockChange]]  # a change comes once for each of its kinds


class Risk(Struct, frozen=True):
    code: str
    engine: str
    doubted: list[int]  # indexes of listed runs
    change: ClockChange | None = None


def find_risks(dialect: Dialect, search: Search) -> Iterator[Risk]:
    """Yield each known bug of the dialect's implementations that can affect a schedule.

    `search` holds the schedule, its zone and its listed runs. Clock changes are checked up to the
    last listed run, and for at least a year.
    """
    defects, clock_defects = _split_defects(dialect)
    runs = search.runs
    for engine, defect in defects:
        if defect.can_hit(search):
            doubted = [index for index in range(len(runs)) if defect.doubts(runs, index)]
            yield Risk(defect.code, engine, doubted)
    if not clock_defects or search.zone.key == "UTC":
        return
    end = search.after + YEAR
    if runs and runs[-1].year >= end.year:
        end = max(end, runs[-1] + _DAY)
    for kind, change in _changes(search.zone, search.after - _DAY, end):
        for engine, each in clock_defects:
            if each.kind == kind and each.can_hit(crossing := search.across(change)):
                yield Risk(each.code, engine, _affected_runs(each, crossing), change)


@cache
def _split_defects(
    dialect: Dialect,
) -> tuple[list[tuple[str, Defect]], list[tuple[str, ClockDefect]]]:
    return dialect.find_defects(Defect), dialect.find_defects(ClockDefect)


def _affected_runs(defect: ClockDefect, crossing: Crossing) -> list[int]:
    """Return the indexes of the runs in `crossing.runs` that a scheduler's DST bug may affect.

    `crossing` is a search for runs across one clock change. The result has the first run after the
    bug can begin, and any others up to `defect.reach` hours after the change. It is empty if the
    search starts later than that.
    """
    change, runs = crossing.change, crossing.runs

    def is_near(moment: datetime) -> bool:
        return (moment - change.settled).total_seconds() < defect.reach * HOUR

    start = change.begun - timedelta(hours=defect.lead)
    reached = [index for index, run in enumerate(runs) if run >= start and is_near(crossing.after)]
    return reached[:1] + [index for index in reached[1:] if is_near(runs[index])]


@lru_cache(maxsize=64)  # all schedules in one check ask for the same period
def _changes(zone: ZoneInfo, start: datetime, end: datetime) -> ByKind:
    last = min(end.year, start.year + _MOST_YEARS, LAST_YEAR - 1)
    years = range(max(start.year, FIRST_YEAR), last + 1)
    return [
        each
        for year in years
        for each in _changes_in_year(zone, year)
        if start <= each[1].at <= end
    ]


@lru_cache(maxsize=1024)
def _changes_in_year(zone: ZoneInfo, year: int) -> ByKind:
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
