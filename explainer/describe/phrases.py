"""The phrase tree: what a description says, before it is in any language.

Times of day are seconds since midnight. Weekdays count from Monday as 0.
"""

from typing import Literal

from msgspec import Struct

from explainer.engine.days import DayForm
from explainer.engine.rhythms import Rhythm
from explainer.engine.spacing import Stretch


class Progression(Struct, frozen=True):
    """Each `step`-th value from `first` through `last`."""

    step: int
    first: int
    last: int

    @property
    def goes_round(self) -> bool:
        """For seconds or minutes: whether it starts at 0 and carries on evenly past 59."""
        return self.first == 0 and self.last + self.step == 60


class Listed(Struct, frozen=True):
    """Single values, which are stretches of one, and longer stretches."""

    stretches: tuple[Stretch, ...]


Numbers = Progression | Listed


class Times(Struct, frozen=True):
    """At 8:00 AM and 8:30 PM."""

    times: tuple[int, ...]


class AllDay(Struct, frozen=True):
    """Every 15 minutes, from midnight on; the step divides an hour."""

    step: int


class RoundTheClock(Struct, frozen=True):
    """Every 4 hours, starting at midnight; the step divides a day."""

    step: int
    first: int


class Hourly(Struct, frozen=True):
    """At 30 minutes past every hour."""

    minute: int


class Windows(Struct, frozen=True):
    """Every 15 minutes from 9:00 AM to 5:45 PM. Each window starts and ends on a run."""

    step: int
    windows: tuple[Stretch, ...]


class Grid(Struct, frozen=True):
    """Field by field, for times with no single rhythm. No `hours` is every hour."""

    seconds: Numbers
    minutes: Numbers
    hours: Numbers | None


TimePhrase = Times | AllDay | RoundTheClock | Hourly | Windows | Grid


class Cycle(Struct, frozen=True):
    """Monday through Friday, or November through February."""

    first: int
    last: int


Named = Cycle | tuple[int, ...]


class MonthDays(Struct, frozen=True):
    """Days found by their place in the month: dates, the last day, the third Friday."""

    dates: Listed | Literal["odd", "even"]
    forms: tuple[DayForm, ...] = ()
    some_months_lack_it: bool = False


class Weekdays(Struct, frozen=True):
    weekdays: Named


class EitherDay(Struct, frozen=True):
    one: "DayPhrase"
    other: "DayPhrase"


class BothDays(Struct, frozen=True):
    one: "DayPhrase"
    other: "DayPhrase"


DayPhrase = MonthDays | Weekdays | EitherDay | BothDays


class Recurring(Struct, frozen=True):
    """A part that is None sets no limit."""

    time: TimePhrase
    days: DayPhrase | None
    months: Named | None
    years: Numbers | None
    zone: str | None
    rhythm: Rhythm | None = None
