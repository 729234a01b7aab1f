"""Repeating days that no cron field can express, such as "every 3 days" or "every other week".

A job gets these from a shell test on `date` in its command. We call such a pattern a rhythm.
"""

from datetime import date
from typing import Literal

from msgspec import Struct

from explainer.engine.days import mask_of, month_shape

WEEK = 7
LONGEST_CYCLE = 53 * WEEK  # in days

# The formats of `date` that count within a year: ISO weeks, weeks from the first Monday, weeks
# from the first Sunday, and days.
Numbering = Literal["V", "W", "U", "j"]


class DayCycle(Struct, frozen=True):
    """A day that repeats every `length` days or, if `length` is 14, 21..., one whole week in each.

    `first` fixes the phase. It is `date.toordinal() % length` for that day, or for the first day of
    that week.
    """

    length: int
    first: int

    @property
    def weeks(self) -> int:
        """The cycle's length in weeks, or 0 if it is not a whole number of weeks."""
        return 0 if self.length % WEEK else self.length // WEEK

    def includes(self, day: int) -> bool:
        return (day - self.first) % self.length < (1 if self.length % WEEK else WEEK)


class YearCount(Struct, frozen=True):
    """The days whose week number, or day of the year, satisfies `number % step == remainder`.

    Even ISO weeks are `YearCount("V", 2, 0)`, after `date +%V`.
    """

    numbering: Numbering
    step: int
    remainder: int

    def includes(self, day: int) -> bool:
        return number_in_year(date.fromordinal(day), self.numbering) % self.step == self.remainder


Rhythm = DayCycle | YearCount


def number_in_year(day: date, numbering: Numbering) -> int:
    """Return what `date +%V`, `%W`, `%U` or `%j` prints on this day."""
    if numbering == "V":
        return day.isocalendar().week
    passed = day.toordinal() - date(day.year, 1, 1).toordinal()
    if numbering == "j":
        return passed + 1
    return (passed + WEEK - (day.weekday() + (numbering == "U")) % WEEK) // WEEK


def dates_in_rhythm(rhythm: Rhythm, year: int, month: int) -> int:
    """Return the dates of a month that a pattern such as "every 3 days" includes, as a bit mask."""
    before = date(year, month, 1).toordinal() - 1
    dates = range(1, month_shape(year, month)[1] + 1)
    return mask_of(day for day in dates if rhythm.includes(before + day))
