"""Lays a schedule's runs out on UTC days, so that schedules in different zones can be compared."""

from collections.abc import Hashable
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from explainer.engine.clock_rules import shares_hours
from explainer.engine.matching import affected_seconds, mask_runs_at_change
from explainer.engine.sets.blocks import Block, shift_blocks
from explainer.engine.sets.day_sets import SampleYears
from explainer.engine.sets.times import mask_times
from explainer.engine.timing import DAY, Calendar
from explainer.engine.zones import ClockChange, changes_between, offset_at

_WHOLE_DAY = (1 << DAY) - 1


def new_year(year: int) -> datetime:
    return datetime(year, 1, 1, tzinfo=UTC)


class ZoneOffsets:
    """Records a time zone's UTC offset and DST changes for each UTC day of some sample years."""

    def __init__(self, zone: ZoneInfo, samples: SampleYears) -> None:
        self.zone = zone
        self.days_by_offset: dict[int, int] = {}
        self._states: dict[Hashable, int] = {}
        self.changes_by_day: dict[int, list[ClockChange]] = {}
        for index, year in enumerate(samples.years):
            start, end = new_year(year), new_year(year + 1)
            first = day = samples.new_year(index)
            last = first + (end - start).days
            offset = offset_at(zone, start)
            for change in changes_between(zone, start - timedelta(1), end + timedelta(1)):
                reached = change.begun + timedelta(0, affected_seconds(change) - 1)
                for each in range((change.begun - start).days, (reached - start).days + 1):
                    if first <= first + each < last:
                        self.changes_by_day.setdefault(first + each, []).append(change)
                if start < change.at < end:
                    next_day = first + (change.at - start).days + 1
                    self._hold(offset, day, next_day)
                    offset, day = change.after, next_day
            self._hold(offset, day, last)

    def _hold(self, offset: timedelta, first: int, end: int) -> None:
        seconds = int(offset.total_seconds())
        days = (1 << end) - (1 << first)
        self.days_by_offset[seconds] = self.days_by_offset.get(seconds, 0) | days

    def state_on(self, day: int, midnight: datetime) -> int:
        """Return a number that is equal for days with the same UTC offset and DST changes."""
        changes = self.changes_by_day.get(day, ())
        moves = [(change.at - midnight, change.before, change.after) for change in changes]
        state = offset_at(self.zone, midnight), *moves
        return self._states.setdefault(state, len(self._states))


class ZonedCalendar:
    """One cron line together with its time zone, which can give its runs on any UTC day."""

    def __init__(self, calendar: Calendar, clock: ZoneOffsets, samples: SampleYears) -> None:
        self.calendar, self.clock = calendar, clock
        self.days = samples.days_of(calendar.days, calendar.months) & samples.within(calendar.years)
        self.days &= samples.in_rhythm(calendar.rhythm)
        self._bytes = self.days.to_bytes(self.days.bit_length() // 8 + 1, "little")
        self.times = mask_times(calendar.seconds, calendar.minutes, calendar.hours)
        self.blocks: list[Block] = [
            (grid, days & holding)
            for offset, holding in clock.days_by_offset.items()
            for grid, days in shift_blocks(calendar, self.days, -offset)
        ]
        self._runs: dict[Hashable, int] = {}
        self._around: dict[Hashable, int] = {}

    def runs_on(self, day: int, midnight: datetime, state: int) -> int:
        """Return a bit mask of the seconds at which the line runs on the UTC day from `midnight`.

        `day` is that day's position in the sample years, and `state` its `ZoneOffsets.state_on`.
        """
        # Read the bits for yesterday, today and tomorrow from bytes, as shifting `days` is slow.
        at, rest = divmod(day - 1, 8)
        active = int.from_bytes(self._bytes[at : at + 2], "little") >> rest & 0b111
        if not active:
            return 0
        if (active, state) not in self._runs:
            runs = self._steady(active, offset_at(self.clock.zone, midnight))
            for change in self.clock.changes_by_day.get(day, ()):
                at = max(int((change.at - midnight).total_seconds()), 0)
                runs = _splice(runs, self._steady(active, change.after) >> at, at, DAY)
                if shares_hours(change, self.calendar):
                    begun = int((change.begun - midnight).total_seconds())
                    runs = _splice(runs, self._runs_around(change), begun, affected_seconds(change))
            self._runs[active, state] = runs & _WHOLE_DAY
        return self._runs[active, state]

    def _steady(self, active: int, offset: timedelta) -> int:
        """Return a bit mask of the seconds of a UTC day with a run, at a constant UTC offset.

        The three bits of `active` say whether the line runs on the local day before, on the same
        date, and on the day after.
        """
        lead = int(offset.total_seconds())
        today = (self.times >> lead if lead >= 0 else self.times << -lead) if active & 0b010 else 0
        if lead > 0 and active & 0b100:
            return today | self.times << DAY - lead
        return today | self.times >> DAY + lead if lead < 0 and active & 0b001 else today

    def _runs_around(self, change: ClockChange) -> int:
        earliest = change.at + min(change.before, change.after)
        latest = earliest + timedelta(0, 2 * change.seconds)
        active = self.calendar.runs_on(earliest), self.calendar.runs_on(latest)
        key = earliest.time(), change.before, change.after, active
        if key not in self._around:
            self._around[key] = mask_runs_at_change(self.calendar, self.clock.zone, change)
        return self._around[key]


def _splice(runs: int, patch: int, start: int, length: int) -> int:
    """Return the bit mask `runs` with `length` bits, from bit `start` on, replaced by `patch`."""
    if start < 0:
        patch, length, start = patch >> -start, length + start, 0
    return runs ^ ((runs >> start ^ patch) & (1 << length) - 1) << start
