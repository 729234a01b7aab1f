"""Whether a schedule runs at a moment, and its runs without end."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from explainer.engine.clock_rules import shares_hours
from explainer.engine.days import ALL_DATES, ALL_WEEKDAYS, mask_of, month_shape
from explainer.engine.search import effective_zone, find_runs
from explainer.engine.timing import Calendar, FieldName, Timing, calendars_of
from explainer.engine.zones import SECOND, ClockChange, change_around, changes_in_month

_LARGEST_BATCH = 1024


def fires_at(timing: Timing, zone: ZoneInfo, moment: datetime) -> bool:
    """Whether a calendar has a run in the second of this aware moment."""
    if not isinstance(timing, Calendar):
        return any(fires_at(calendar, zone, moment) for calendar in calendars_of(timing))
    zone = effective_zone(timing, zone)
    reading = moment.astimezone(zone)
    for change in changes_in_month(zone, reading.year, reading.month):
        if shares_hours(change, timing):
            second = (moment - change.begun) // SECOND
            if 0 <= second < affected_seconds(change):
                return bool(mask_runs_at_change(timing, zone, change) >> second & 1)
    return timing.has_time(reading)


def possible_instants(moment: datetime, zone: ZoneInfo) -> list[datetime]:
    """The UTC instants of a moment: one, or for a naive wall time zero, one or two."""
    if moment.tzinfo:
        return [moment.astimezone(UTC)]
    if not (change := change_around(zone, moment)):
        return [moment.replace(tzinfo=zone).astimezone(UTC)]
    offsets = () if change.is_gap else (change.before, change.after)
    return [(moment - offset).replace(tzinfo=UTC) for offset in offsets]


def affected_seconds(change: ClockChange) -> int:
    """How many seconds after `change.begun` the runs depend on the scheduler's clock rule."""
    return change.seconds * (1 if change.is_gap else 2)


@lru_cache(maxsize=64)
def mask_runs_at_change(calendar: Calendar, zone: ZoneInfo, change: ClockChange) -> int:
    """The runs during `span_of(change)`, as a mask with a bit for each second."""
    # For speed, search only two seconds of each minute: the later ones behave like the second.
    seconds = calendar.seconds[:2]
    sample = replace(calendar, seconds=seconds, zone=None)
    most = len(seconds) * len(calendar.minutes) * (2 * len(change.hours) + 1) + 1
    begun, reach, runs = int(change.begun.timestamp()), affected_seconds(change), 0
    whole_minute = mask_of(calendar.seconds) >> seconds[-1]
    for run in find_runs(sample, zone, change.begun - 2 * SECOND, most):
        if (second := int(run.timestamp()) - begun) >= reach:
            break
        if second >= 0:
            runs |= (whole_minute if run.second == seconds[-1] else 1) << second
    return runs & (1 << reach) - 1


def find_mismatched_fields(calendar: Calendar, reading: datetime) -> list[FieldName]:
    """The fields that rule out this reading of the clock, the largest unit first."""
    days, shape = calendar.days, month_shape(reading.year, reading.month)

    def lack_it(**changes: object) -> bool:
        return not replace(days, **changes).matching(*shape) >> reading.day & 1

    failed: dict[FieldName, bool] = {
        "year": calendar.years is not None and reading.year not in calendar.years,
        "month": reading.month not in calendar.months,
        "day-of-month": lack_it() and lack_it(weekdays=ALL_WEEKDAYS, either=False),
        "day-of-week": lack_it() and lack_it(dates=ALL_DATES, either=False),
        "hour": reading.hour not in calendar.hours,
        "minute": reading.minute not in calendar.minutes,
        "second": reading.second not in calendar.seconds,
    }
    return [field for field, has_failed in failed.items() if has_failed]


def runs_from(timing: Timing, zone: ZoneInfo, start: datetime) -> Iterator[datetime]:
    """Every run strictly after `start` (given in UTC), found in growing batches."""
    count = 4
    while len(runs := find_runs(timing, zone, start, count)) == count:
        yield from runs
        start, count = runs[-1].astimezone(UTC), min(count * 4, _LARGEST_BATCH)
    yield from runs
