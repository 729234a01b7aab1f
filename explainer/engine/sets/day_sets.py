"""Holds the days on which a schedule runs as one integer, for comparing and shifting.

There are only fourteen kinds of year (seven first weekdays, leap or not), so a few sample years
stand for all time. The integer has a bit for each day of each sample year. It also has bits for the
December before and the January after, since a shift can bring days in from those.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from itertools import compress

from explainer.engine.days import (
    ALL_DATES,
    Days,
    LastDay,
    Shape,
    mask_of,
    month_shape,
    shapes_by_month,
    union,
)
from explainer.engine.rhythms import Rhythm
from explainer.engine.timing import ALL_MONTHS

_BYTES = 54  # enough bits for December, a leap year and January
_FEBRUARY = 2

# Days as a calendar holds them: the two day fields, and the months.
Dates = tuple[Days, tuple[int, ...]]


def year_kind(year: int) -> Shape:
    """Return which of the 14 possible calendars a year has.

    It is given as February's first weekday and length, which fix those of every other month.
    """
    return shapes_by_month(year % 400)[_FEBRUARY]


_SAMPLES = {year_kind(year): year for year in range(2001, 2029)}


@cache
def _layout(kind: Shape) -> list[tuple[int, Shape, int]]:
    """List the 14 months from the December before a year to the January after it.

    `kind` gives the year's calendar, as its February's first weekday and length. Each item is
    (month number, (first weekday, length), index of its first day in a bit mask of days).
    """
    months, bit = [], 0
    for step, month in ((-1, 12), *((0, month) for month in ALL_MONTHS), (1, 1)):
        shape = month_shape(_SAMPLES[kind] + step, month)
        months.append((month, shape, bit))
        bit += shape[1]
    return months


@cache
def _parts(kind: Shape, december: bool, year: bool, january: bool) -> int:
    """Return a bit mask of days, in which bit 0 is the 1 December before some year.

    The three flags say whether to set the days of that December, of the year itself, and of the
    January after it. `kind` gives the year's calendar, as its February's first weekday and length.
    """
    chosen = (december, *[year] * 12, january)
    months = compress(_layout(kind), chosen)
    return sum((1 << length) - 1 << bit for _, (_, length), bit in months)


class SampleYears:
    """A few example years, with a bit for each day, so that sets of days are plain integers.

    Years with the same calendar match the same cron fields, so one example stands for them all.
    Each is stored with the December before it and the January after it.
    """

    def __init__(self, years: Sequence[int]) -> None:
        self.years = years
        self._kinds = [year_kind(year) for year in years]
        self.own_days = self._joined(_parts(kind, False, True, False) for kind in self._kinds)

    def new_year(self, index: int) -> int:
        """Return the position of 1 January of sample year `index` in a bit mask of days."""
        return index * _BYTES * 8 + 31

    def date_of(self, bit: int) -> tuple[int, int]:
        """Turn a position in a bit mask of days into a year and the days since its 1 January."""
        index, day = divmod(bit, _BYTES * 8)
        return self.years[index], day - 31

    def days_of(self, days: Days, months: tuple[int, ...] = ALL_MONTHS) -> int:
        """Return a bit mask of the days in the sample years that match these cron fields."""
        dates = cache(days.matching)
        by_kind = dict.fromkeys(self._kinds, 0)
        for kind in by_kind:
            for month, shape, bit in _layout(kind):
                if month in months:
                    by_kind[kind] |= dates(*shape) >> 1 << bit
        return self._joined(by_kind[kind] for kind in self._kinds)

    def within(self, years: Iterable[int] | None) -> int:
        """Return a bit mask of the sample days that lie in one of `years`; None means all."""
        if years is None:
            return -1
        listed = set(years)
        return self._joined(
            _parts(kind, year - 1 in listed, year in listed, year + 1 in listed)
            for year, kind in zip(self.years, self._kinds, strict=True)
        )

    def in_rhythm(self, rhythm: Rhythm | None) -> int:
        """Return a bit mask of the sample days that fit a pattern such as "every 3 days".

        Without a pattern, every day is set.
        """
        if rhythm is None:
            return -1
        firsts = (date(year - 1, 12, 1).toordinal() for year in self.years)
        return self._joined(
            mask_of(bit for bit in range(_BYTES * 8) if rhythm.includes(first + bit))
            for first in firsts
        )

    def _joined(self, slots: Iterable[int]) -> int:
        return int.from_bytes(b"".join([s.to_bytes(_BYTES, "little") for s in slots]), "little")


def shift_days(days: int, by: int) -> int:
    return days << by if by >= 0 else days >> -by


@cache
def sample_years(februaries: frozenset[int] = frozenset({28, 29})) -> SampleYears:
    """Pick one example year for each possible calendar whose February has one of these lengths."""
    return SampleYears([year for kind, year in _SAMPLES.items() if kind[1] in februaries])


@cache
def days_in_samples(samples: SampleYears, days: Days, months: tuple[int, ...] = ALL_MONTHS) -> int:
    return samples.days_of(days, months) & samples.own_days


def to_day_fields(wanted: int, samples: SampleYears) -> list[Dates] | None:
    """Turn a bit mask of days back into cron's day fields and months, with one entry a cron line.

    No day is in two lines. Returns None if cron cannot express the days, as for "1 March, but only
    in leap years".
    """
    whole = {month: days_in_samples(samples, Days(), (month,)) for month in ALL_MONTHS}
    months = tuple(month for month in ALL_MONTHS if wanted & whole[month])
    together = _fit_day_fields(wanted, union(whole[month] for month in months), samples)
    if together is not None and _cost(together)[0] <= 1:
        return [(days, months) for days in together]
    months_of: dict[Days, tuple[int, ...]] = {}
    for month in months:
        if (found := _fit_day_fields(wanted & whole[month], whole[month], samples)) is None:
            return None
        for days in found:
            months_of[days] = (*months_of.get(days, ()), month)
    if together is not None and _cost(together) <= _cost(list(months_of)):
        return [(days, months) for days in together]
    return list(months_of.items())


def _fit_day_fields(wanted: int, scope: int, samples: SampleYears) -> list[Days] | None:
    """Find day fields that select exactly the `wanted` days among those in `scope`, or None.

    Both are bit masks of days. It finds the dates that each weekday needs, and weekdays that need
    the same dates share one entry.
    """
    dates = [Days(1 << date) for date in range(1, 32)]
    ends = [Days(0, date_forms=(LastDay(before),)) for before in range(31)]
    ways = []
    for order in (dates + ends, ends + dates):
        items = [(item, days_in_samples(samples, item)) for item in order]
        weekdays_of: dict[Days | None, int] = {}
        for weekday in range(7):
            within = scope & days_in_samples(samples, Days(weekdays=1 << weekday))
            if wanted & within:
                found = _fit_dates(wanted & within, within, items)
                weekdays_of[found] = weekdays_of.get(found, 0) | 1 << weekday
        if None not in weekdays_of:
            ways.append([Days(d.dates, mask, d.date_forms) for d, mask in weekdays_of.items() if d])
    return min(ways, key=_cost, default=None)


def _fit_dates(wanted: int, within: int, items: list[tuple[Days, int]]) -> Days | None:
    if wanted == within:
        return Days(ALL_DATES)
    taken, left, unwanted = [], wanted, within & ~wanted
    for item, days in items:
        if days & left and not days & unwanted:
            taken.append(item)
            left &= ~days
    forms = tuple(form for item in taken for form in item.date_forms)
    return None if left else Days(union(item.dates for item in taken), date_forms=forms)


def _cost(lines: list[Days]) -> tuple[float, int]:
    """Score how hard these day fields are to read; lower is better.

    The number of cron lines counts first, and then the number of dates. Four extra items such as
    `L-2` count as much as one more line.
    """
    length = sum(1 + max(len(days.date_forms) - 1, 0) / 4 for days in lines)
    return length, sum(days.dates.bit_count() + 2 * len(days.date_forms) for days in lines)
