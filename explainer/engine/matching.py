"""Tests whether a schedule runs at a given moment, and iterates over its runs without limit."""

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
    """Return whether a schedule has a run in the same second as the aware datetime `moment`.

    An interval and `@reboot` have no fixed times, and always give False.
    """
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
    """Return the UTC instants that a datetime can stand for in `zone`.

    There is usually one. A naive time that DST skips has none, and one that it repeats has two.
    """
    if moment.tzinfo:
        return [moment.astimezone(UTC)]
    if not (change := change_around(zone, moment)):
        return [moment.replace(tzinfo=zone).astimezone(UTC)]
    offsets = () if change.is_gap else (change.before, change.after)
    return [(moment - offset).replace(tzinfo=UTC) for offset in offsets]


def affected_seconds(change: ClockChange) -> int:
    """Return for how many elapsed seconds a DST change can affect the runs.

    That is one hour where an hour is skipped, and two where an hour is repeated.
    """
    return change.seconds * (1 if change.is_gap else 2)


@lru_cache(maxsize=64)
def mask_runs_at_change(calendar: Calendar, zone: ZoneInfo, change: ClockChange) -> int:
    """Return the runs during a DST change as a bit mask.

    Bit n is set if there is a run n seconds after `change.begun`.
    """
    # For speed, search only the first two values of the seconds field. The rest behave like the
    # last of those two.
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
    """List the cron fields that do not match the local time `reading`, the largest unit first."""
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
    """Yield every run strictly after `start`, which is in UTC, as a datetime in `zone`."""
    count = 4
    while len(runs := find_runs(timing, zone, start, count)) == count:
        yield from runs
        start, count = runs[-1].astimezone(UTC), min(count * 4, _LARGEST_BATCH)
    yield from runs
