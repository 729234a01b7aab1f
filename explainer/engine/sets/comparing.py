"""Finds the runs that one schedule has and another lacks, however far in the future they are.

Two years have the same runs if they have the same calendar, the year fields treat them alike, and
the zones follow their yearly DST rules in both. So one sample of each such year is compared, in
UTC. Days without a DST change are compared all at once, and the others one by one.
"""

from collections.abc import Hashable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from explainer.engine.days import union
from explainer.engine.matching import fires_at, runs_from
from explainer.engine.rhythms import DayCycle
from explainer.engine.search import effective_zone
from explainer.engine.sets.blocks import Block, SideBySide
from explainer.engine.sets.day_sets import SampleYears, year_kind
from explainer.engine.sets.utc_days import ZonedCalendar, ZoneOffsets, new_year
from explainer.engine.timing import DAY, LAST_YEAR, Calendar, Interval, Timing, calendars_of
from explainer.engine.zones import irregular_years
from explainer.errors import ScheduleError

MOST_SAMPLES, MOST_VARIANTS = 400, 4
# Each of the 14 possible calendars occurs within 40 years, and their order repeats after 400.
_ALL_KINDS, _CYCLE = 40, 400
_YEARS_IN_RHYTHM = 150  # "every 3 days" does not repeat with the calendar, so we stop here
_MORE_RUNS_TRIED = 200

# A schedule, with the time zone that its scheduler runs in.
Placed = tuple[Timing, ZoneInfo]


def find_differences(
    first: Placed, second: Placed, after: datetime, count: int, last_year: int = LAST_YEAR
) -> tuple[list[datetime], list[datetime]]:
    """Return the next `count` runs that only `first` has, and those that only `second` has.

    Each is a schedule with its time zone, and the runs are in UTC. Unless one is an interval, two
    empty lists prove that they agree from `after` to the end of `last_year`.
    """
    if isinstance(first[0], Interval) or isinstance(second[0], Interval):
        return _sample_missing_runs(first, second, after, count), _sample_missing_runs(
            second, first, after, count
        )
    ours, theirs = (
        {
            (replace(c, zone=None), effective_zone(c, zone))
            for c in calendars_of(timing)
            if c.runs_a_day
        }
        for timing, zone in (first, second)
    )
    if ours == theirs:
        return [], []
    # Each further set of seconds or years multiplies the work.
    if len({(calendar.seconds, calendar.years) for calendar, _ in ours | theirs}) > MOST_VARIANTS:
        raise ScheduleError("too-many-years", limit=MOST_VARIANTS)
    comparison = _Comparison(ours, theirs, after, last_year)
    return list(islice(comparison.only(0), count)), list(islice(comparison.only(1), count))


def _sample_missing_runs(one: Placed, other: Placed, after: datetime, count: int) -> list[datetime]:
    """Return up to `count` runs of `one` that `other` lacks, trying only its next few hundred.

    This is for intervals such as `rate(5 minutes)`, which are taken to start at `after`.
    """

    def is_missing(run: datetime) -> bool:
        if isinstance(other[0], Interval):
            return bool((run - after.replace(microsecond=0)).total_seconds() % other[0].seconds)
        return not fires_at(*other, run)

    runs = (run.astimezone(UTC) for run in islice(runs_from(*one, after), count + _MORE_RUNS_TRIED))
    return list(islice(filter(is_missing, runs), count))


class _Comparison:
    """Compares two sets of cron lines, each with its time zone, from the instant `after` on."""

    def __init__(
        self,
        ours: set[tuple[Calendar, ZoneInfo]],
        theirs: set[tuple[Calendar, ZoneInfo]],
        after: datetime,
        last_year: int,
    ) -> None:
        self.after, self.last_year = after, min(last_year, LAST_YEAR)
        zones = {zone for _, zone in ours | theirs}
        self.irregular = [irregular_years(zone) for zone in zones]
        # For each year that a year field lists, a bit mask of the fields that list it.
        self.year_fields: dict[int, int] = {}
        for index, years in enumerate({calendar.years or () for calendar, _ in ours | theirs}):
            self.year_fields |= {year: self.year_fields.get(year, 0) | 1 << index for year in years}
        self.settled = (
            max(after.year, *self.year_fields, *(years.stop for years in self.irregular)) + 2
        )
        self.rhythms = {calendar.rhythm for calendar, _ in ours | theirs if calendar.rhythm}
        self.index_of: dict[Hashable, int] = {}
        sampled: list[int] = []
        for year in self._years(_ALL_KINDS):
            if self.index_of.setdefault(self._likeness(year), len(sampled)) == len(sampled):
                sampled.append(year)
        if len(sampled) > MOST_SAMPLES:
            raise ScheduleError("too-many-years", limit=MOST_SAMPLES)
        self.samples = SampleYears(sampled)
        self.clocks = {zone: ZoneOffsets(zone, self.samples) for zone in zones}
        lines = {
            line: ZonedCalendar(line[0], self.clocks[line[1]], self.samples)
            for line in ours | theirs
        }
        self.sides = [lines[line] for line in ours], [lines[line] for line in theirs]
        self.only_on = cache(self._only_on)
        self.differing = self._differing_days()

    def _years(self, beyond: int) -> range:
        beyond = _YEARS_IN_RHYTHM if self.rhythms else beyond
        return range(self.after.year, min(self.settled + beyond, self.last_year) + 1)

    def _likeness(self, year: int) -> Hashable:
        """Return a key that is equal for years with the same weekdays, DST rules and matching days.

        Only one year with each key needs to be compared.
        """
        named = self.year_fields.get
        eras = [year if year in years else year < years.start for years in self.irregular]
        phases = [
            new_year(year).toordinal() % each.length
            if isinstance(each, DayCycle)
            else year_kind(year - 1)
            for each in self.rhythms
        ]
        return year_kind(year), named(year - 1), named(year), named(year + 1), *eras, *phases

    def _differing_days(self) -> list[int]:
        """Return, for each schedule, a bit mask of the days with a run that the other lacks."""
        differing = SideBySide(*map(_collect_blocks, self.sides)).differing_days()
        for day in {day for clock in self.clocks.values() for day in clock.changes_by_day}:
            for side, runs in enumerate(self.only_on(day)):
                if bool(runs) != differing[side] >> day & 1:
                    differing[side] ^= 1 << day
        return differing

    def _only_on(self, day: int) -> tuple[int, int]:
        """Return, for each schedule, a bit mask of the seconds of a day at which only it runs.

        `day` is the day's position in the bit masks of `self.samples`.
        """
        year, day_of_year = self.samples.date_of(day)
        midnight = new_year(year) + timedelta(day_of_year)
        states = {clock: clock.state_on(day, midnight) for clock in self.clocks.values()}
        ours, theirs = (
            union(filter(None, [line.runs_on(day, midnight, states[line.clock]) for line in side]))
            for side in self.sides
        )
        both = ours & theirs
        return ours ^ both, theirs ^ both

    def only(self, side: int) -> Iterator[datetime]:
        """Yield the runs that only the first schedule (`side` 0) or only the second (1) has."""
        # In the scheduler's zone, the last year can end up to a day earlier than in UTC.
        end = new_year(self.last_year + 1) - timedelta(1)
        for year in self._years(_CYCLE) if self.differing[side] else ():
            first = self.samples.new_year(self.index_of[self._likeness(year)])
            for day in _bits(self.differing[side] >> first & (1 << 366) - 1):
                midnight = new_year(year) + timedelta(day)
                if midnight >= end:
                    return
                passed = max((self.after - midnight) // timedelta(seconds=1) + 1, 0)
                if passed < DAY:
                    for second in _bits(self.only_on(first + day)[side] >> passed):
                        yield midnight + timedelta(0, passed + second)


def _collect_blocks(lines: Sequence[ZonedCalendar]) -> list[Block]:
    return [block for line in lines for block in line.blocks if block[1]]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
