"""Splits a set of days into lines that a dialect can write, with each day in exactly one line.

A "cell" is one day of the sample years in `engine.sets.day_sets`, and a set of cells is a bit mask.
A "pool" holds all items of one kind that a day field can name: the weekdays, the dates, the days
counted from the month's end, and so on. The search takes from a pool every item that matches only
wanted days, and repeats with the days that are left.
"""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.days import (
    SUNDAY,
    DayForm,
    Days,
    LastDay,
    LastWeekday,
    NearestWeekday,
    NthWeekday,
    merge_days,
)
from explainer.engine.sets.day_sets import Dates, sample_years
from explainer.engine.timing import ALL_MONTHS
from explainer.syntax import Dialect
from explainer.syntax.writer import form_name, writes_form

DayPool = list[tuple[Days, int]]  # each item with its cells
_MONDAY_THE_FIRST = Days(1 << 1, 1 << 0)  # tells whether a line can ask for both day fields


def fits_one_line(days: Days, to: Dialect) -> bool:
    """Return whether dialect `to` can write these days in a single expression."""
    if not (days.dates or days.date_forms) or not (days.weekdays or days.weekday_forms):
        return False
    forms = days.date_forms + days.weekday_forms
    if forms and not (_may_share_field(days, to) and all(_has_form(to, form) for form in forms)):
        return False
    if not days.sets_both_fields:
        return True
    if to.syntax.question_mark == "one-day" or to.day_rule == "one-field":
        return False
    if any(form_name(form) in to.syntax.forms_need_both for form in forms):
        return not days.either
    if days.either:
        return to.day_rule != "both"
    if to.style.both_days:
        return True
    # Unix cron requires both day fields to match when one starts with a star, as in `*/2`. Such a
    # field always includes its first value: the 1st, or Sunday.
    can_lead_with_star = bool(days.dates & 1 << 1 or days.weekdays & 1 << SUNDAY)
    return to.day_rule == "both" or (to.star_needs_both_days and can_lead_with_star)


def _may_share_field(days: Days, to: Dialect) -> bool:
    company = to.style.forms_listed_with
    if days.date_forms and days.dates and company != "anything":
        return False
    if len(days.date_forms) > 1 and company == "nothing":
        return False
    is_listed = bool(days.weekday_forms) and len(days.weekday_forms) + bool(days.weekdays) > 1
    return not (is_listed and (to.syntax.weekday_forms_alone or to.style.weekday_forms_alone))


def _has_form(to: Dialect, form: DayForm) -> bool:
    if not writes_form(form_name(form), to):
        return False
    match form:
        case LastDay(before) | NearestWeekday(LastDay(before)):
            return before <= to.style.most_days_before_last
        case NearestWeekday():
            return form == to.syntax.nearest_weekday(form.day)
        case NthWeekday():
            return form.nth in to.syntax.nth
    return True


@lru_cache(maxsize=1024)
def sample_days_mask(days: Days, months: tuple[int, ...] = ALL_MONTHS) -> int:
    """Return the days that `days` and `months` match, as a bit mask over some example years.

    Those years cover every possible calendar, so equal masks mean the same days in every year.
    """
    return sample_years().days_of(days, months) & sample_years().own_days


@lru_cache(maxsize=64)
def _build_pools(to: Dialect, hints: tuple[DayForm, ...]) -> dict[str, DayPool]:
    """Return the day-field items that dialect `to` can write, by kind, with the days they match.

    `hints` are the source's special date forms, such as `15W`. Rare items are tried only if they
    are close to one of these.
    """
    before, nearest = set(range(7)), []
    for form in hints:
        if isinstance(form, LastDay):
            before.add(form.before)
        elif isinstance(form, NearestWeekday):
            nearest.append(to.syntax.nearest_weekday(form.day))
            if isinstance(form.day, LastDay):
                before.update(range(max(form.day.before - 2, 0), form.day.before + 3))
    nths = [NthWeekday(day, nth) for day in range(7) for nth in range(1, 6)]
    items = {
        "weekdays": [Days(weekdays=1 << day) for day in range(7)],
        "dates": [Days(1 << date) for date in range(1, 32)],
        "from the end": [Days(0, date_forms=(LastDay(n),)) for n in sorted(before)],
        "nearest": [Days(0, date_forms=(form,)) for form in nearest],
        "last weekdays": [Days(weekdays=0, weekday_forms=(LastWeekday(day),)) for day in range(7)],
        "nth weekdays": [Days(weekdays=0, weekday_forms=(form,)) for form in nths],
    }
    return {
        name: [(item, sample_days_mask(item)) for item in pool if fits_one_line(item, to)]
        for name, pool in items.items()
    }


def day_lines(
    wanted: int, months: tuple[int, ...], to: Dialect, hints: tuple[DayForm, ...]
) -> list[Dates] | None:
    """Return the day fields and months of cron lines that together match just the `wanted` days.

    `wanted` is a bit mask from `sample_days_mask`, and `hints` are items such as `15W` that are
    worth trying. One set of lines for all `months` is tried first, then each month separately.
    Return None if dialect `to` cannot express the days.
    """
    pools = _build_pools(to, hints)
    if found := CoverSearch(to, pools, sample_days_mask(Days(), months)).fewest(wanted):
        return [(days, months) for days in found]
    months_of: dict[Days, tuple[int, ...]] = {}
    for month in months:
        scope = sample_days_mask(Days(), (month,))
        if (found := CoverSearch(to, pools, scope).fewest(wanted & scope)) is None:
            return None
        for days in found:
            months_of[days] = (*months_of.get(days, ()), month)
    return list(months_of.items())


class CoverSearch(Struct, frozen=True):
    """A memoized search for the fewest lines that match exactly a given set of days."""

    to: Dialect
    pools: dict[str, DayPool]
    scope: int  # the days that must be right; a line may match or miss any others
    dates_only: bool = False
    known: dict[int, list[Days] | None] = {}
    by_weekday: dict[int, "CoverSearch"] = {}

    def fewest(self, wanted: int) -> list[Days] | None:
        if not wanted:
            return []
        if wanted not in self.known:
            best = None
            for lines, taken in self._first_moves(wanted):
                if taken and (rest := self.fewest(wanted & ~taken)) is not None:
                    if best is None or _cost(lines + rest) < _cost(best):
                        best = lines + rest
                    if _cost(best) == 1:
                        break
            self.known[wanted] = best
        return self.known[wanted]

    def _first_moves(self, wanted: int) -> Iterator[tuple[list[Days], int]]:
        """Yield each possible first step of the search: some lines, and the days they cover."""
        if not self.dates_only:
            yield (weekdays := self.take("weekdays", wanted))
        yield (dates := self.take("dates", wanted))
        yield self.take("from the end", wanted)
        yield self.take("nearest", wanted)
        if self.dates_only:
            return
        if weekdays[1] and dates[1]:
            either = Days(dates[0][0].dates, weekdays[0][0].weekdays, either=True).plain()
            if fits_one_line(either, self.to):
                yield [either], weekdays[1] | dates[1]
        yield self.take("last weekdays", wanted)
        yield self.take("nth weekdays", wanted)
        if fits_one_line(_MONDAY_THE_FIRST, self.to) and (lines := self._by_both_fields(wanted)):
            yield lines, wanted

    def take(self, pool: str, wanted: int) -> tuple[list[Days], int]:
        """Cover what it can of the `wanted` days with one kind of item, such as "weekdays".

        `pool` names the kind. Items that match an unwanted day are left out. Returns their cron
        lines, merged into one if the dialect allows it, and a bit mask of the days covered.
        """
        items, taken = [], 0
        unwanted = self.scope & ~wanted
        for item, cells in self.pools[pool]:
            if cells & wanted and not cells & unwanted:
                items.append(item)
                taken |= cells & wanted
                unwanted |= taken
        if len(items) > 1 and fits_one_line(joined := merge_days(items), self.to):
            return [joined], taken
        return items, taken

    def _by_both_fields(self, wanted: int) -> list[Days] | None:
        """Cover the `wanted` days with lines in which both the date and the weekday must match.

        The dates are found for each weekday separately. Return None if the dialect cannot write
        them.
        """
        weekdays_of: dict[Days, int] = {}
        for item, cells in self.pools["weekdays"]:
            if item.weekdays not in self.by_weekday:
                search = CoverSearch(self.to, self.pools, self.scope & cells, dates_only=True)
                self.by_weekday[item.weekdays] = search
            if (found := self.by_weekday[item.weekdays].fewest(wanted & cells)) is None:
                return None
            for dates in found:
                weekdays_of[dates] = weekdays_of.get(dates, 0) | item.weekdays
        lines = [replace(dates, weekdays=weekdays) for dates, weekdays in weekdays_of.items()]
        return lines if all(fits_one_line(line, self.to) for line in lines) else None


def _cost(lines: list[Days]) -> int:
    """Score how hard the lines are to read: 1 for each line, and 1 for every three forms like
    `MON#1`.
    """
    return sum(1 + len(line.weekday_forms) // 3 for line in lines)
