"""Works out which days of a month match the day-of-month and day-of-week fields.

A set of days is a bit mask, so a whole month is matched at once: bit n stands for date n, or for
weekday n with Monday as 0. The result depends only on the month's "shape", which is the weekday of
its 1st and its number of days.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, reduce
from itertools import pairwise, starmap
from operator import or_

from msgspec import Struct

SATURDAY, SUNDAY = 5, 6
ALL_DATES = (1 << 32) - 2
ALL_WEEKDAYS = (1 << 7) - 1
_SIX_WEEKS = sum(1 << 7 * week for week in range(6))
_LENGTHS = (0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

Shape = tuple[int, int]


def mask_of(values: Iterable[int]) -> int:
    """Return an integer with the given bits set: `[1, 3]` gives `0b1010`."""
    mask = 0
    for value in values:
        mask |= 1 << value
    return mask


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _byte_table(first: int) -> list[tuple[int, ...]]:
    """List the set bits of each byte value from 0 to 255, numbering the bits from `first`."""
    table: list[tuple[int, ...]] = [()]
    for bit in range(first, first + 8):
        table += [(*lower, bit) for lower in table]
    return table


_BYTE_0, _BYTE_1, _BYTE_2, _BYTE_3 = map(_byte_table, (0, 8, 16, 24))


def list_days(mask: int) -> tuple[int, ...]:
    """List the days in a bit mask, in ascending order: `0b1010` gives `(1, 3)`."""
    return (
        _BYTE_0[mask & 255]
        + _BYTE_1[mask >> 8 & 255]
        + _BYTE_2[mask >> 16 & 255]
        + _BYTE_3[mask >> 24]
    )


def month_shape(year: int, month: int) -> Shape:
    """Return the weekday of the month's 1st (Monday is 0), and the month's number of days."""
    return shapes_by_month(year % 400)[month]


@cache
def shapes_by_month(year_of_cycle: int) -> tuple[Shape, ...]:
    """Return the first weekday and the length of each month of a year. January is at index 1.

    Pass `year % 400`, since the Gregorian calendar repeats after 400 years.
    """
    starts = [date(2000 + year_of_cycle + n // 12, n % 12 + 1, 1) for n in range(13)]
    return (0, 0), *((first.weekday(), (end - first).days) for first, end in pairwise(starts))


def possible_shapes(months: Iterable[int]) -> list[Shape]:
    """List each pair of first weekday and length that any of these months has in some year."""
    lengths = {_LENGTHS[month] for month in months}
    if 28 in lengths:
        lengths.add(29)
    return [(first, length) for length in sorted(lengths) for first in range(7)]


_POSSIBLE_SHAPES = {month: possible_shapes((month,)) for month in range(1, 13)}


class LastDay(Struct, frozen=True):
    """Cron's `L`, the last day of the month. `L-3`, three days earlier, has `before=3`."""

    before: int = 0

    def date_in(self, first_weekday: int, length: int) -> int:
        return max(length - self.before, 0)


class NearestWeekday(Struct, frozen=True):
    """Cron's `15W` or `LW`: the Monday to Friday that is closest to a date, in the same month."""

    day: int | LastDay
    # Spring has no run when the day is a Sunday that ends the month; Quartz goes back to Friday.
    drops_final_sunday: bool = False

    @property
    def is_at_edge(self) -> bool:
        """True if the date is so near the month's start or end that `W` could leave the month."""
        return self.day not in range(2, 28)

    def date_in(self, first_weekday: int, length: int) -> int:
        day = self.day if isinstance(self.day, int) else self.day.date_in(first_weekday, length)
        if not 1 <= day <= length:
            return 0
        weekday = (first_weekday + day - 1) % 7
        if weekday == SATURDAY:
            return 3 if day == 1 else day - 1
        if weekday == SUNDAY and day == length:
            return 0 if self.drops_final_sunday else day - 2
        return day + 1 if weekday == SUNDAY else day


class NthWeekday(Struct, frozen=True):
    """Cron's `FRI#3`: the third Friday of the month. `weekday` counts from Monday as 0."""

    weekday: int
    nth: int

    def date_in(self, first_weekday: int, length: int) -> int:
        day = (self.weekday - first_weekday) % 7 + 7 * self.nth - 6
        return day if day <= length else 0


class LastWeekday(Struct, frozen=True):
    """Cron's `FRIL` or `5L`: the last Friday of the month. `weekday` counts from Monday as 0."""

    weekday: int

    def date_in(self, first_weekday: int, length: int) -> int:
        return length - (first_weekday + length - 1 - self.weekday) % 7


# An item with L, W or #. Its `date_in` returns its date in a month, or 0 if the month has none.
DayForm = LastDay | NearestWeekday | NthWeekday | LastWeekday


class Days(Struct, frozen=True):
    """The day-of-month and day-of-week fields of a schedule.

    `dates` and `weekdays` are bit masks, and the `forms` are items with L, W or #. With `either`, a
    day runs if one of the two fields matches; otherwise both must.
    """

    dates: int = ALL_DATES
    weekdays: int = ALL_WEEKDAYS
    date_forms: tuple[DayForm, ...] = ()
    weekday_forms: tuple[DayForm, ...] = ()
    either: bool = False

    @property
    def sets_both_fields(self) -> bool:
        return self.dates != ALL_DATES and self.weekdays != ALL_WEEKDAYS

    @property
    def nearest_weekdays(self) -> list[NearestWeekday]:
        return [form for form in self.date_forms if isinstance(form, NearestWeekday)]

    def plain(self) -> "Days":
        """Return the same days, with a field that has no effect reset to `*`.

        For example, "dates 1-31 or Mondays" is every day.
        """
        any_date, any_weekday = self.dates == ALL_DATES, self.weekdays == ALL_WEEKDAYS
        if (any_date and any_weekday) or (self.either and (any_date or any_weekday)):
            return Days()
        if any_date or (self.either and not (self.dates or self.date_forms)):
            return Days(weekdays=self.weekdays, weekday_forms=self.weekday_forms)
        if any_weekday or (self.either and not (self.weekdays or self.weekday_forms)):
            return Days(self.dates, date_forms=self.date_forms)
        return self

    def matching(self, first_weekday: int, length: int) -> int:
        """Return the matching dates of a month as a bit mask, in which bit n is date n.

        The month starts on `first_weekday` (Monday is 0) and has `length` days.
        """
        by_date = self.dates
        by_weekday = self.weekdays * _SIX_WEEKS >> first_weekday << 1
        for form in self.date_forms:
            by_date |= 1 << form.date_in(first_weekday, length)
        for form in self.weekday_forms:
            by_weekday |= 1 << form.date_in(first_weekday, length)
        matches = by_date | by_weekday if self.either else by_date & by_weekday
        return matches & (2 << length) - 2

    def in_month(self, year: int, month: int) -> tuple[int, ...]:
        return list_days(self.matching(*month_shape(year, month)))

    def occur_in(self, month: int) -> bool:
        """Return whether this month has a matching day in any year: false for 30 February."""
        return any(starmap(self.matching, _POSSIBLE_SHAPES[month]))


def merge_days(parts: Sequence[Days]) -> Days:
    """Join several pairs of day fields into one, by taking the union of each field's values."""
    return Days(
        union(part.dates for part in parts),
        union(part.weekdays for part in parts),
        tuple(dict.fromkeys(form for part in parts for form in part.date_forms)),
        tuple(dict.fromkeys(form for part in parts for form in part.weekday_forms)),
        any(part.either for part in parts),
    )
