"""Works out how DST affects a schedule's runs, also as seen from another time zone."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.engine.clock_rules import find_effect_end, matches_during, moved_time, resolve_rule
from explainer.engine.search import effective_zone, find_runs
from explainer.engine.timing import DAY, HOUR, Calendar, ClockRule, Interval, Timing, calendars_of
from explainer.engine.wall_times import BACKWARD
from explainer.engine.zones import SECOND, ClockChange, changes_between, offset_at

Mark = Literal["moved", "first-pass", "second-pass"]
_LONGEST_GAP = timedelta(days=1)


class Hit(Struct, frozen=True):
    """A DST change that skips or repeats local times at which a schedule should run."""

    change: ClockChange
    zone: ZoneInfo
    calendar: Calendar
    rule: ClockRule
    first: datetime  # the first and the last of those wall times, naive
    last: datetime

    @property
    def effect(self) -> Literal["skipped", "moved", "once", "twice"]:
        if self.change.is_gap:
            return "skipped" if self.rule.gap == "skip" else "moved"
        return "twice" if self.rule.overlap == "both" else "once"

    @property
    def moved_to(self) -> datetime:
        return moved_time(self.rule, self.change, self.first).replace(tzinfo=None)

    @property
    def last_moved_to(self) -> datetime:
        return self.moved_to + (self.last - self.first) * self.rule.shifts_all

    @property
    def keeps_rhythm(self) -> bool:
        """True if DST leaves the time between runs unchanged, as for `*/5 * * * *`."""
        shift = self.change.seconds
        return self.effect in ("skipped", "twice") and _repeats_after(self.calendar, shift)

    @property
    def is_harmless(self) -> bool:
        """True if this DST change is not worth a warning.

        That is so if the time between runs stays the same, or if a daily job runs just once in the
        repeated hour. An hourly job that runs only once in it pauses, which is not harmless.
        """
        if self.effect != "once":
            return self.keeps_rhythm
        beyond_pause = self.last.hour + 1 if self.rule.overlap == "first" else self.first.hour - 1
        return beyond_pause % 24 not in self.calendar.hours


class Drift(Struct, frozen=True):
    """A DST change after which a viewer in another time zone sees the runs at a different hour.

    For example, a job at 09:00 UTC moves from 10:00 to 11:00 for a viewer in Berlin.
    """

    change: ClockChange
    zone: ZoneInfo
    later_by: timedelta  # negative for earlier


def find_hits(timing: Timing, zone: ZoneInfo, start: datetime, end: datetime) -> list[Hit]:
    """List the DST changes from `start` to `end` (in UTC) that skip or repeat a run's time."""
    found = []
    for calendar in calendars_of(timing):
        own_zone = effective_zone(calendar, zone)
        # A shifted run can still be ahead just after its gap.
        since = start - _LONGEST_GAP if calendar.clock_rule.outlasts_gap else start
        for change in changes_between(own_zone, since, end):
            if find_effect_end(calendar, change)[1] <= start:
                continue
            if times := list(islice(matches_during(calendar, change), 2)):
                if times[1:]:
                    times.append(next(matches_during(calendar, change, BACKWARD)))
                ends = times[0].replace(tzinfo=None), times[-1].replace(tzinfo=None)
                rule = resolve_rule(calendar, change)
                found.append(Hit(change, own_zone, calendar, rule, *ends))
    return sorted(found, key=lambda hit: hit.change.at)


def find_dst_mark(run: datetime, touching: list[Hit]) -> Mark | None:
    """Label a run as "moved" by DST, or as in the "first-pass" or "second-pass" of an hour.

    `run` is in UTC, and `touching` are the clock changes to consider. A run that was not moved and
    is not in a repeated hour gives None.
    """
    for hit in touching:
        change = hit.change
        if change.begun <= run < change.settled:
            return "first-pass" if run < change.at else "second-pass"
        wall = (run + change.after).replace(tzinfo=None)
        if hit.effect == "moved" and hit.moved_to <= wall <= hit.last_moved_to:
            return "moved"
    return None


def find_drifts(
    timing: Timing, zone: ZoneInfo, view: ZoneInfo, start: datetime, end: datetime
) -> Iterator[Drift]:
    """Yield the DST changes that shift the runs on the clock of a viewer in the zone `view`.

    The scheduler runs in `zone`. `start` and `end` are in UTC.
    """
    # An interval counts elapsed time, so only the viewer's own clock can shift it.
    on_the_clock = not isinstance(timing, Interval)
    if on_the_clock and zone is view:
        return

    def lead(moment: datetime) -> timedelta:
        return offset_at(view, moment) - (offset_at(zone, moment) if on_the_clock else timedelta())

    for changing in (zone, view) if on_the_clock else (view,):
        for change in changes_between(changing, start, end):
            later_by = lead(change.at) - lead(change.at - SECOND)
            if later_by and _shows_shift(timing, zone, change, int(later_by.total_seconds())):
                yield Drift(change, changing, later_by)


def _shows_shift(timing: Timing, zone: ZoneInfo, change: ClockChange, shift: int) -> bool:
    """Return whether a viewer would notice that the runs move by `shift` seconds at a DST change.

    An hourly job looks the same after a shift of one hour.
    """
    if isinstance(timing, Interval):
        return timing.seconds % HOUR == 0 and shift % timing.seconds != 0
    if all(_repeats_after(calendar, abs(shift)) for calendar in calendars_of(timing)):
        return False
    # A yearly run keeps its hour: the clocks have changed back by the time it comes round.
    around = [
        *find_runs(timing, zone, change.at, 1, BACKWARD),
        *find_runs(timing, zone, change.at - SECOND, 1),
    ]
    return len(around) == 2 and around[1].timestamp() - around[0].timestamp() < 360 * DAY


def _repeats_after(calendar: Calendar, seconds: int) -> bool:
    """Return whether shifting the schedule's times of day by `seconds` gives the same times.

    For `0 * * * *` that is true of an hour, but not of half an hour.
    """
    hours, rest = divmod(seconds, HOUR)
    if rest:
        minutes = {(minute + rest / 60) % 60 for minute in calendar.minutes}
        return len(calendar.hours) == 24 and minutes == set(calendar.minutes)
    return {(hour + hours) % 24 for hour in calendar.hours} == set(calendar.hours)
