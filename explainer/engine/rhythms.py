"""Rhythms of days and weeks that run on past the end of a month, which no cron field can say.

A shell test on `date` selects such days. Like `Days`, a rhythm gives a month's dates as a bit mask.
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
    """One day in every `length` days or, if `length` is whole weeks, one week in every few.

    Days are ordinals, as from `date.toordinal`. `first` is the remainder, after division by
    `length`, of the day or of the week's first day.
    """

    length: int
    first: int

    @property
    def weeks(self) -> int:
        """The length in weeks, or 0 for a cycle of days."""
        return 0 if self.length % WEEK else self.length // WEEK

    def includes(self, day: int) -> bool:
        return (day - self.first) % self.length < (1 if self.length % WEEK else WEEK)


class YearCount(Struct, frozen=True):
    """The days whose number in the year, or whose week's, leaves `remainder` when divided."""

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
    """Return the mask of the month's dates that the rhythm includes."""
    before = date(year, month, 1).toordinal() - 1
    dates = range(1, month_shape(year, month)[1] + 1)
    return mask_of(day for day in dates if rhythm.includes(before + day))
