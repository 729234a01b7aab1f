"""The immutable values that an expression is parsed into, whatever its scheduler."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from msgspec import Struct

from explainer.engine.days import Days, month_shape, possible_shapes, shapes_by_month
from explainer.engine.rhythms import Rhythm, dates_in_rhythm

MINUTE, HOUR, DAY = 60, 3600, 86400
ALL_MONTHS = tuple(range(1, 13))
# Two years short of datetime's range, so that there is room to look a year ahead or behind.
FIRST_YEAR, LAST_YEAR = 3, 9997
# How far to look for a run. It exceeds any scheduler's range of years, and the 40 years that can
# pass until 29 February falls on the same weekday again.
SEARCH_YEARS = 250
YEAR = timedelta(days=366)
START_OF_TIME = datetime(FIRST_YEAR, 1, 1, tzinfo=UTC)
END_OF_TIME = datetime(LAST_YEAR, 12, 30, tzinfo=UTC)

FieldName = Literal["second", "minute", "hour", "day-of-month", "month", "day-of-week", "year"]


class ClockRule(Struct, frozen=True):
    """Says what a scheduler does with a run whose local time DST skips (`gap`) or repeats."""

    # If the clock jumps from 02:00 to 03:00, a job at 02:30 is skipped, or it runs at 03:00
    # (`move`) or at 03:30 (`shift`). Of several times in the gap, only the first is made up.
    gap: Literal["skip", "move", "shift"]
    # In which passes of a repeated hour the job runs. `unless-lone` is both, but only the first if
    # the job has just one time in that hour. `if-followed` is the first, and also the second if the
    # job runs in the hour after.
    overlap: Literal["first", "second", "both", "unless-lone", "if-followed"]
    # Quartz and systemd search from the local time, without knowing which pass they are in.
    from_wall_clock: bool = False
    # Unix cron treats a jump of at least this many seconds as a reset clock, and applies no rule.
    correction: int | None = None
    # With `move`, croniter keeps the job's second: 02:30:15 becomes 03:00:15, not 03:00:00.
    keeps_second: bool = False
    # With `shift`, node-schedule shifts every time in the gap, not only the earliest.
    shifts_all: bool = False

    @property
    def outlasts_gap(self) -> bool:
        """True if a run that DST skips can be made up later than the moment the clock jumps."""
        return self.gap == "shift" or self.keeps_second


FOLLOW_THE_CLOCK = ClockRule("skip", "both")


class Calendar(Struct, frozen=True):
    """One parsed cron line: it runs at each local time that matches all of these fields.

    The values of each field are sorted.
    """

    seconds: tuple[int, ...] = (0,)
    minutes: tuple[int, ...] = (0,)
    hours: tuple[int, ...] = (0,)
    days: Days = Days()
    months: tuple[int, ...] = ALL_MONTHS
    years: tuple[int, ...] | None = None  # None is every year
    clock_rule: ClockRule = FOLLOW_THE_CLOCK
    # The search gives up this many years past the last run or, with `years`, past its start.
    search_years: int = SEARCH_YEARS
    zone: str | None = None  # a zone in the expression itself, which overrides the scheduler's
    rhythm: Rhythm | None = None  # such as every other week; set by a date test in the command

    @property
    def runs_a_day(self) -> int:
        return len(self.hours) * len(self.minutes) * len(self.seconds)

    def times_of_day(self) -> list[int]:
        """List the times at which it runs on a matching day, in seconds since midnight."""
        return [
            hour * HOUR + minute * MINUTE + second
            for hour in self.hours
            for minute in self.minutes
            for second in self.seconds
        ]

    def dates_in(self, year: int, month: int) -> int:
        """Return the dates of a month on which it runs, as a bit mask in which bit n is date n."""
        in_years = FIRST_YEAR <= year <= LAST_YEAR if self.years is None else year in self.years
        if not in_years or month not in self.months:
            return 0
        first_weekday, length = shapes_by_month(year % 400)[month]
        dates = self.days.matching(first_weekday, length)
        return dates & dates_in_rhythm(self.rhythm, year, month) if self.rhythm and dates else dates

    def runs_on(self, day: date) -> bool:
        return bool(self.dates_in(day.year, day.month) >> day.day & 1)

    def has_time(self, wall: datetime) -> bool:
        """Return whether a local date and time matches all the fields, ignoring DST."""
        on_time = wall.second in self.seconds and wall.minute in self.minutes
        return on_time and wall.hour in self.hours and self.runs_on(wall)

    def ever_runs(self) -> bool:
        return bool(self.runs_a_day) and self.has_dates()

    def has_dates(self) -> bool:
        """Return whether any date ever matches: false for 30 February, or 29 February 2027."""
        if not any(map(self.days.occur_in, self.months)):
            return False
        return self.years is None or any(map(self.has_dates_in, self.years))

    def has_dates_in(self, year: int) -> bool:
        return any(self.days.matching(*month_shape(year, month)) for month in self.months)


class Union(Struct, frozen=True):
    """Several cron lines that form one schedule, which runs whenever any of the lines does."""

    calendars: tuple[Calendar, ...]


class Interval(Struct, frozen=True):
    """A schedule such as `rate(5 minutes)`, which counts elapsed time and ignores the clock."""

    seconds: int


class Reboot(Struct, frozen=True):
    """The schedule `@reboot`, which runs when the scheduler starts and so has no fixed times."""


Timing = Calendar | Union | Interval | Reboot


def calendars_of(timing: Timing) -> tuple[Calendar, ...]:
    """Return the cron lines of a schedule. An interval and `@reboot` have none."""
    if isinstance(timing, Calendar):
        return (timing,)
    return timing.calendars if isinstance(timing, Union) else ()


def combine_calendars(calendars: Sequence[Calendar]) -> Calendar | Union:
    """Make one schedule of some cron lines: the line itself if there is one, else their `Union`."""
    return calendars[0] if len(calendars) == 1 else Union(tuple(calendars))


def same_wall_times(one: Timing, other: Timing) -> bool:
    """Return whether two schedules match the same local times, ignoring their DST rules.

    How they are written does not matter. Schedules of several lines are compared line by line.
    """
    if isinstance(one, Union) and isinstance(other, Union):
        ours, theirs = one.calendars, other.calendars
        return len(ours) == len(theirs) and all(map(same_wall_times, ours, theirs))
    if not isinstance(one, Calendar) or not isinstance(other, Calendar):
        return one == other
    spelled_alike = (one.days, one.months) == (other.days, other.months)
    if _apart_from_dates(one) == _apart_from_dates(other) and (
        spelled_alike or _dates_by_shape(one) == _dates_by_shape(other)
    ):
        return True
    return not (one.ever_runs() or other.ever_runs())


def _apart_from_dates(calendar: Calendar) -> object:
    times = calendar.seconds, calendar.minutes, calendar.hours
    return times, calendar.years, calendar.zone, calendar.rhythm


def _dates_by_shape(calendar: Calendar) -> dict[int, list[int]]:
    dates = {shape: calendar.days.matching(*shape) for shape in possible_shapes(calendar.months)}
    by_month = {
        month: [dates[shape] for shape in possible_shapes((month,))] for month in calendar.months
    }
    return {month: masks for month, masks in by_month.items() if any(masks)}
