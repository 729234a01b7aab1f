"""Loads time zones, and finds their DST and other clock changes.

The data is pytz's, which is the same on every machine. `zoneinfo` reads it, because pytz's own
tzinfo is wrong after 2037.
"""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from io import BytesIO
from typing import Literal
from zoneinfo import ZoneInfo

import pytz
from msgspec import Struct

from explainer.engine import tzif
from explainer.engine.timing import DAY, FIRST_YEAR, HOUR, LAST_YEAR, MINUTE
from explainer.engine.zone_guesses import zones_meant_by
from explainer.errors import ScheduleError, Span, unknown_name

SECOND, _DAY = timedelta(seconds=1), timedelta(days=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_DAY = _EPOCH.toordinal()


class NamedZone(ZoneInfo):
    """A ZoneInfo that is pickled by its name. A plain one read from a file cannot be pickled."""

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return zone_with_key, (self.key,)

    def __repr__(self) -> str:
        return f"NamedZone({self.key!r})"


@lru_cache(maxsize=1024)
def zone_named(name: str) -> ZoneInfo:
    """Return the zone with this IANA name, in any letter case. Raises ScheduleError."""
    try:
        return zone_with_key(str(pytz.timezone(name)))
    except pytz.UnknownTimeZoneError:
        meant = zones_meant_by(name.rpartition("/")[2])
        raise unknown_name("timezone", name, pytz.all_timezones, *meant) from None


def fixed_zone(minutes: int) -> ZoneInfo:
    """Return a zone that is always `minutes` ahead of UTC, with a key such as `UTC+05:30`."""
    hours, rest = divmod(abs(minutes), 60)
    sign = "-" if minutes < 0 else "+"
    return zone_with_key(f"UTC{sign}{hours:02}:{rest:02}" if minutes else "UTC")


def iana_name(zone: ZoneInfo) -> str | None:
    """Return a zone's IANA name, for writing into a scheduler's settings.

    `UTC+02:00` becomes `Etc/GMT-2`. An offset such as `UTC+05:30` has no name, and gives None.
    """
    if not (seconds := _fixed_offset(zone.key)):
        return zone.key
    hours, rest = divmod(seconds, HOUR)
    return f"Etc/GMT{-hours:+}" if not rest and -12 <= hours <= 14 else None  # sign reversed


@cache
def zone_with_key(key: str) -> ZoneInfo:
    """Return the one shared zone object for an exact IANA name, or a key such as `UTC+05:30`.

    Pickles refer to this function by name, so it must not be renamed.
    """
    return NamedZone.from_file(BytesIO(_file(key)), key=key)


def _fixed_offset(key: str) -> int | None:
    if not key.startswith("UTC"):
        return None
    hours, _, minutes = key[4:].partition(":")
    return (int(hours or 0) * HOUR + int(minutes or 0) * MINUTE) * (-1 if "-" in key else 1)


@cache
def _file(key: str) -> bytes:
    if (seconds := _fixed_offset(key)) is not None:
        return tzif.build_fixed_offset_file(seconds, key)
    with pytz.open_resource(key) as file:  # type: ignore[attr-defined]
        return bytes(file.read())


@cache
def _history(key: str) -> tzif.History:
    return tzif.read_history(_file(key))


def exact_zone_name(name: str, span: Span) -> str:
    """Return `name` if it is an IANA zone in exactly the right letter case.

    Otherwise raises a ScheduleError that points at `span`, the name's place in the expression.
    """
    try:
        if zone_named(name).key != name:
            raise unknown_name("timezone", name, [zone_named(name).key])
    except ScheduleError as error:
        error.span = span
        raise
    return name


def offset_at(zone: ZoneInfo, moment: datetime) -> timedelta:
    return moment.astimezone(zone).utcoffset() or timedelta()


def offsets_in_year(zone: ZoneInfo, start: datetime) -> set[timedelta]:
    """Return the zone's UTC offsets at `start` and at three, six and nine months later."""
    return {offset_at(zone, start + timedelta(days)) for days in (0, 91, 182, 273)}


class ClockChange(Struct, frozen=True):
    """A change of a zone's UTC offset, usually for DST, at the UTC instant `at`.

    The offset goes from `before` to `after`, which skips or repeats the wall times from `start` to
    `end`.
    """

    at: datetime
    before: timedelta
    after: timedelta
    start: datetime  # has the zone's tzinfo, so it compares with other local times by the clock
    end: datetime  # exclusive
    hours: frozenset[int]  # the hours of the day that those wall times fall in
    begun: datetime  # in UTC, when the repeated hour first starts; for a gap, `at` itself
    settled: datetime  # in UTC, when the repeated hour ends for good; for a gap, `at` itself

    @property
    def is_gap(self) -> bool:
        return self.after > self.before

    @property
    def kind(self) -> Literal["gap", "overlap"]:
        return "gap" if self.is_gap else "overlap"

    @property
    def seconds(self) -> int:
        return int(abs(self.after - self.before).total_seconds())


@lru_cache(maxsize=1 << 13)
def changes_in_month(zone: ZoneInfo, year: int, month: int) -> tuple[ClockChange, ...]:
    """Return the zone's DST changes that skip or repeat a local time in this month, in order."""
    # Seconds since 1970, with a margin for the zone's offset.
    first = (date(year, month, 1).toordinal() - _EPOCH_DAY - 1) * DAY
    end = first + 33 * DAY
    listed, has_yearly_rule = _history(zone.key)
    found = listed[bisect_left(listed, first) : bisect_left(listed, end)]
    if has_yearly_rule and end > listed[-1]:
        found += _by_yearly_rule(zone, range(max(first, listed[-1]), end + 1, 15 * MINUTE))
    if not found:
        return ()
    changes = filter(None, [_change_at(zone, second) for second in found])
    return tuple([each for each in changes if month in (each.start.month, each.end.month)])


def _by_yearly_rule(zone: ZoneInfo, seconds: range) -> tuple[int, ...]:
    """Find the DST change, if there is one, within a range of Unix timestamps, by binary search.

    This is for years past the zone file's list of changes, where `zoneinfo` applies a yearly rule
    but does not expose it. Such changes are months apart, and fall on a quarter of an hour.
    """

    def offset(second: int) -> timedelta:
        return offset_at(zone, _EPOCH + timedelta(0, second))

    final = offset(seconds[-1])
    if offset(seconds[0]) == final:
        return ()
    return (seconds[bisect_left(seconds, True, key=lambda second: offset(second) == final)],)


def irregular_years(zone: ZoneInfo) -> range:
    """Return the years for which the zone's file lists its clock changes one by one.

    Before these years the clock never changes, and after them only by a fixed yearly rule.
    """
    listed = _history(zone.key).transitions
    if not listed:
        return range(0)
    first, last = ((_EPOCH + timedelta(0, second)).year for second in (listed[0], listed[-1]))
    return range(first - 1, last + 2)


def _change_at(zone: ZoneInfo, second: int) -> ClockChange | None:
    at = _EPOCH + timedelta(0, second)
    before, after = offset_at(zone, at - SECOND), offset_at(zone, at)
    if before == after:
        return None  # only the zone's abbreviation changed
    low, high = (before, after) if before < after else (after, before)
    start, end = (at + low).replace(tzinfo=zone), (at + high).replace(tzinfo=zone)
    reach = start.minute * MINUTE + start.second + (high - low) // SECOND
    hours = frozenset([(start.hour + passed // HOUR) % 24 for passed in range(0, reach, HOUR)])
    repeated = high - after
    return ClockChange(at, before, after, start, end, hours, at - repeated, at + repeated)


def changes_between(zone: ZoneInfo, start: datetime, end: datetime) -> Iterator[ClockChange]:
    """Yield the zone's DST changes from `start` to `end`, in order.

    A change just before `start` counts if its repeated hour is not over yet.
    """
    seen = start
    for year in range(max((start - _DAY).year, FIRST_YEAR), min((end + _DAY).year, LAST_YEAR) + 1):
        for change in changes_in_year(zone, year):
            if seen < change.settled and change.at <= end:
                seen = change.settled
                yield change


@lru_cache(maxsize=1 << 10)
def changes_in_year(zone: ZoneInfo, year: int) -> tuple[ClockChange, ...]:
    """Return the zone's DST changes in a year. One that spans two months is listed twice."""
    return sum([changes_in_month(zone, year, month) for month in range(1, 13)], ())


def change_around(zone: ZoneInfo, reading: datetime) -> ClockChange | None:
    """Return the DST change that skips or repeats the local time `reading`, or None."""
    wall = reading.replace(tzinfo=zone)
    changes = changes_in_month(zone, wall.year, wall.month)
    return next((change for change in changes if change.start <= wall < change.end), None)
