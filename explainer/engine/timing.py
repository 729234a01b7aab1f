"""The frozen values that every dialect is read into."""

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
# Longer than any scheduler's range of years, and than the 40 between leap days on one weekday.
SEARCH_YEARS = 250
YEAR = timedelta(days=366)
START_OF_TIME = datetime(FIRST_YEAR, 1, 1, tzinfo=UTC)
END_OF_TIME = datetime(LAST_YEAR, 12, 30, tzinfo=UTC)

FieldName = Literal["second", "minute", "hour", "day-of-month", "month", "day-of-week", "year"]


class ClockRule(Struct, frozen=True):
    """What a scheduler does with a wall time that a clock change removes or repeats."""

    # `move` gives one run at the gap's end. `shift` gives the earliest, later by the gap's length.
    gap: Literal["skip", "move", "shift"]
    # `unless-lone` is both passes, but the first alone for a single time. `if-followed` is the
    # first pass, and the second too if the job also runs in the hour after.
    overlap: Literal["first", "second", "both", "unless-lone", "if-followed"]
    # Quartz and systemd search on from the wall clock's reading, whichever pass it is in.
    from_wall_clock: bool = False
    # Unix cron takes a jump of this many seconds for a correction, and just follows the clock.
    correction: int | None = None
    # With `move`, croniter keeps the job's second: 02:30:15 becomes 03:00:15, not 03:00:00.
    keeps_second: bool = False
    # With `shift`, node-schedule shifts every time in the gap, not only the earliest.
    shifts_all: bool = False

    @property
    def outlasts_gap(self) -> bool:
        """Whether a moved run can come later than the gap's end."""
        return self.gap == "shift" or self.keeps_second


FOLLOW_THE_CLOCK = ClockRule("skip", "both")


class Calendar(Struct, frozen=True):
    """Every wall time whose parts are all among these ascending values."""

    seconds: tuple[int, ...] = (0,)
    minutes: tuple[int, ...] = (0,)
    hours: tuple[int, ...] = (0,)
    days: Days = Days()
    months: tuple[int, ...] = ALL_MONTHS
    years: tuple[int, ...] | None = None  # None is every year
    clock_rule: ClockRule = FOLLOW_THE_CLOCK
    # The search gives up this many years past the last run or, with `years`, past its start.
    search_years: int = SEARCH_YEARS
    zone: str | None = None  # named by the expression itself; overrides the scheduler's
    rhythm: Rhythm | None = None  # a further limit on the days, which only a date test can set

    @property
    def runs_a_day(self) -> int:
        return len(self.hours) * len(self.minutes) * len(self.seconds)

    def times_of_day(self) -> list[int]:
        """Seconds since midnight; up to 86,400 of them."""
        return [
            hour * HOUR + minute * MINUTE + second
            for hour in self.hours
            for minute in self.minutes
            for second in self.seconds
        ]

    def dates_in(self, year: int, month: int) -> int:
        """The mask of the month's dates that match."""
        in_years = FIRST_YEAR <= year <= LAST_YEAR if self.years is None else year in self.years
        if not in_years or month not in self.months:
            return 0
        first_weekday, length = shapes_by_month(year % 400)[month]
        dates = self.days.matching(first_weekday, length)
        return dates & dates_in_rhythm(self.rhythm, year, month) if self.rhythm and dates else dates

    def runs_on(self, day: date) -> bool:
        return bool(self.dates_in(day.year, day.month) >> day.day & 1)

    def has_time(self, wall: datetime) -> bool:
        """Whether this reading of the clock matches, whatever a clock change makes of it."""
        on_time = wall.second in self.seconds and wall.minute in self.minutes
        return on_time and wall.hour in self.hours and self.runs_on(wall)

    def ever_runs(self) -> bool:
        return bool(self.runs_a_day) and self.has_dates()

    def has_dates(self) -> bool:
        """False for 30 February, or for 29 February in years that lack it."""
        if not any(map(self.days.occur_in, self.months)):
            return False
        return self.years is None or any(map(self.has_dates_in, self.years))

    def has_dates_in(self, year: int) -> bool:
        return any(self.days.matching(*month_shape(year, month)) for month in self.months)


class Union(Struct, frozen=True):
    """Runs whenever any of its calendars does: the lines of a Jenkins trigger."""

    calendars: tuple[Calendar, ...]


class Interval(Struct, frozen=True):
    """Runs after each stretch of elapsed time, whatever the clock says."""

    seconds: int


class Reboot(Struct, frozen=True):
    """Runs when the scheduler starts, so it has no place on a calendar."""


Timing = Calendar | Union | Interval | Reboot


def calendars_of(timing: Timing) -> tuple[Calendar, ...]:
    if isinstance(timing, Calendar):
        return (timing,)
    return timing.calendars if isinstance(timing, Union) else ()


def combine_calendars(calendars: Sequence[Calendar]) -> Calendar | Union:
    """The reverse of `calendars_of`."""
    return calendars[0] if len(calendars) == 1 else Union(tuple(calendars))


def same_wall_times(one: Timing, other: Timing) -> bool:
    """Whether both mean the same times, however spelled and whatever their clock-change rules."""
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
