"""The phrase tree: the structure of a schedule's description, independent of any language.

Times of day are seconds since midnight. Weekdays count from Monday as 0.
"""

from typing import Literal

from msgspec import Struct

from explainer.engine.days import DayForm
from explainer.engine.rhythms import Rhythm
from explainer.engine.spacing import Stretch


class Progression(Struct, frozen=True):
    """Evenly spaced values: `first`, `first + step` and so on, through `last`."""

    step: int
    first: int
    last: int

    @property
    def goes_round(self) -> bool:
        """Whether these seconds or minutes start at 0 and keep their step when they wrap past 59.

        True for `*/15`, but not for `*/7`, where 56 is followed by 0.
        """
        return self.first == 0 and self.last + self.step == 60


class Listed(Struct, frozen=True):
    """A list of values, held as inclusive ranges: 1, 5, 6, 7 is `((1, 1), (5, 7))`."""

    stretches: tuple[Stretch, ...]


Numbers = Progression | Listed


class Times(Struct, frozen=True):
    """A phrase that lists times of day, such as "at 8:00 AM and 8:30 PM".

    `times` are in seconds since midnight.
    """

    times: tuple[int, ...]


class AllDay(Struct, frozen=True):
    """A phrase such as "every 15 minutes", all day from midnight.

    `step` is in seconds, and divides an hour.
    """

    step: int


class RoundTheClock(Struct, frozen=True):
    """A phrase such as "every 4 hours, starting at midnight".

    `step` is in seconds and divides a day. `first` is the first run, in seconds since midnight.
    """

    step: int
    first: int


class Hourly(Struct, frozen=True):
    """A phrase for one run an hour, such as "at 30 minutes past every hour"."""

    minute: int


class Windows(Struct, frozen=True):
    """A phrase such as "every 15 minutes from 9:00 AM to 5:45 PM".

    `step` is in seconds. Each window holds its first and last run, in seconds since midnight.
    """

    step: int
    windows: tuple[Stretch, ...]


class Grid(Struct, frozen=True):
    """A phrase that gives the seconds, minutes and hours separately, for irregular times.

    `hours` is None for every hour.
    """

    seconds: Numbers
    minutes: Numbers
    hours: Numbers | None


TimePhrase = Times | AllDay | RoundTheClock | Hourly | Windows | Grid


class Cycle(Struct, frozen=True):
    """A range of weekdays or months, which may wrap around, such as "November through February"."""

    first: int
    last: int


Named = Cycle | tuple[int, ...]


class MonthDays(Struct, frozen=True):
    """A phrase for days by their place in the month: dates, the last day, the third Friday."""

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
    """The whole description of a recurring schedule. A part that is None sets no limit."""

    time: TimePhrase
    days: DayPhrase | None
    months: Named | None
    years: Numbers | None
    zone: str | None
    rhythm: Rhythm | None = None
