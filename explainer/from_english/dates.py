"""Works out the days, months and years that a clause of an English phrase means."""

from collections.abc import Iterator
from math import lcm

from msgspec.structs import replace

from explainer.engine.days import (
    ALL_WEEKDAYS,
    SATURDAY,
    SUNDAY,
    Days,
    LastDay,
    LastWeekday,
    NearestWeekday,
    NthWeekday,
    list_days,
    mask_of,
    merge_days,
    month_shape,
    union,
)
from explainer.engine.timing import ALL_MONTHS, Calendar
from explainer.errors import ScheduleError
from explainer.from_english.day_groups import Group, group_days, is_by_weekday, is_weekly
from explainer.from_english.day_rules import YEARS
from explainer.from_english.facts import (
    WINDOW_KINDS,
    Amount,
    Clause,
    Fact,
    ambiguous,
    misfit,
    uneven,
)

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_MONTHLY_OR_YEARLY = (Amount(1, "month"), Amount(1, "year"))
_LONGEST_RHYTHM = 60  # months


def resolve_dates(clause: Clause) -> list[Calendar]:
    """Return calendars with the clause's days, months and years. Their times are not set yet."""
    groups, months = group_days(clause)
    period = _period(clause, groups, months)
    if not groups:
        groups = [Group(period or clause.facts[0], [_default_days(clause, period)])]
    elif period:
        _check_period_fits(clause, period, groups)
    if months and any(group.months for group in groups):
        raise misfit(months)
    years = clause.one("years")
    step = _MONTHS_IN.get(period.value.unit, 0) * period.value.number if period else 0
    lines = []
    for group in groups:
        named = group.months or (months.value if months else None)
        for days in group.parts:
            if period and step and not (named and period.value in _MONTHLY_OR_YEARLY):
                if named or (years and 12 % step):
                    raise ambiguous(period, group.fact)
                lines += _every_n_months(days, period, clause.one("first-month"), group.fact)
            else:
                clause.forbid("first-month")
                lines.append(Calendar(days=days, months=tuple(sorted(named or ALL_MONTHS))))
            _check_days_exist(lines[-1], group.fact)
    for exception in clause.exceptions:
        if exception.kind in ("days", "months"):
            lines = [rest for line in lines for rest in _apply_exception(line, exception)]
    lines = _fewest_lines([replace(line, years=years.value) if years else line for line in lines])
    _check_count(clause, lines)
    return lines


def _period(clause: Clause, groups: list[Group], months: Fact | None) -> Fact | None:
    """Return the part of a phrase that repeats it daily or less often ("monthly"), or None.

    "Four times a year" counts as every three months, unless the phrase names days (`groups`) or
    `months`.
    """
    found = clause.all("period")
    scopes = clause.all("scope")
    if len({scope.value for scope in scopes}) > 1:
        raise ambiguous(*scopes)
    if scopes and scopes[0].value != "month":
        found.append(Fact("period", Amount(1, scopes[0].value), scopes[0].span))
    for count in clause.all("count"):
        times, unit = count.value.number, count.value.unit
        if unit == "year" and times > 1 and not (groups or months) and 12 % times == 0:
            found.append(Fact("period", Amount(12 // times, "month"), count.span))
        elif unit in ("week", *_MONTHS_IN):
            found.append(Fact("period", Amount(1, unit), count.span))
        elif unit == "fortnight":
            raise uneven(count)
    period = Clause(found).one("period")
    if period and period.value.unit in ("day", "week") and period.value.number > 1:
        raise uneven(period)
    return period


def _default_days(clause: Clause, period: Fact | None) -> Days:
    """Return the days to use when the phrase names none.

    As in cron, "weekly" is Sunday and "monthly" is the 1st. "Business hours" implies weekdays.
    """
    if not period and clause.all("office"):
        return Days(weekdays=mask_of(range(SATURDAY)))
    if not period or period.value.unit == "day":
        return Days()
    if repeated := clause.all("rhythm", "hours", *WINDOW_KINDS):
        raise ambiguous(repeated[0], period)
    return Days(weekdays=1 << SUNDAY) if period.value.unit == "week" else Days(1 << 1)


def _check_period_fits(clause: Clause, period: Fact, groups: list[Group]) -> None:
    unit = period.value.unit
    for group in groups:
        weekly = list(map(is_weekly, group.parts))
        if unit == "week" and not all(weekly):
            raise misfit(group.fact)
        if unit in _MONTHS_IN and any(weekly):
            raise ambiguous(period, group.fact)
    has_month = clause.all("months", "scope") or all(group.months for group in groups)
    if unit == "year" and not has_month:
        raise ambiguous(period, groups[0].fact)
    if unit == "day":
        _check_is_daily(clause, period, groups)


def _check_is_daily(clause: Clause, period: Fact, groups: list[Group]) -> None:
    """Raise an ambiguity error if "daily" conflicts with the days that the phrase also names.

    "Daily on the 1st" is not daily, and "daily at 9 and 5 on weekdays" may be two schedules.
    """
    named = groups[0].fact
    days = {day for group in groups for part in group.parts for day in part.in_month(2001, 1)}
    is_one_weekday = len(days) < 6 and is_weekly(groups[0].parts[0])
    if len(days) < 3 or is_one_weekday:
        raise ambiguous(period, named)
    for clock in clause.all("clock"):
        if len(clock.value) > 1 and (period.span < clock.span) == (clock.span < named.span):
            raise ambiguous(period, named)


def _every_n_months(days: Days, period: Fact, first: Fact | None, named: Fact) -> list[Calendar]:
    """Return calendars for `days` repeated every so many months, quarters or years.

    `first` is the starting month, if one was given. A day of a quarter or year is in its first
    month, or in its last month if counted from the end, as in "the last day of the quarter".
    `period` gives the step, and `named` is the words that named the days, for errors.
    """
    unit = period.value.unit
    step = _MONTHS_IN[unit] * period.value.number
    if step > 12 and (step % 12 == 0 or step > _LONGEST_RHYTHM):
        raise uneven(period)
    if first and step == 1:
        raise misfit(first)
    start = first.value - 1 if first else 0
    if unit != "month":
        if _may_be_in_next_month(days):
            raise ambiguous(period, named)
        start += (_MONTHS_IN[unit] - 1) * _counts_back(days)
    if 12 % step == 0:
        return [Calendar(days=days, months=ALL_MONTHS[start % step :: step])]
    if first:
        raise uneven(period)
    # The year field can carry a rhythm that does not divide twelve.
    cycle = lcm(step, 12) // 12
    return [
        Calendar(days=days, months=months, years=tuple(YEARS[year::cycle]))
        for year in range(cycle)
        if (months := ALL_MONTHS[-12 * year % step :: step])
    ]


def _may_be_in_next_month(days: Days) -> bool:
    """Return whether a day counted within a quarter or year may fall after its first month.

    That is so for the fifth Monday, and for the 29th day or later.
    """
    if is_by_weekday(days):
        return any(isinstance(form, NthWeekday) and form.nth == 5 for form in days.weekday_forms)
    return days.dates >= 1 << 29


def _counts_back(days: Days) -> bool:
    return any(
        isinstance(form.day if isinstance(form, NearestWeekday) else form, LastDay | LastWeekday)
        for form in days.date_forms + days.weekday_forms
    )


def _check_days_exist(line: Calendar, fact: Fact) -> None:
    """Raise a `never-runs` error if the phrase names a date that none of its months has.

    February 30 is an error even in a list of dates, but "the 29th to the end" is not.
    """
    dates = list_days(line.days.dates)
    is_stretch = len(dates) > 2 and dates[-1] == 31
    parts = [line.days] if is_stretch or not dates else [line.days, Days(1 << dates[-1])]
    if not all(any(map(days.occur_in, line.months)) for days in parts):
        raise ScheduleError("never-runs", span=fact.span)


def _apply_exception(line: Calendar, exception: Fact) -> Iterator[Calendar]:
    days, is_months = line.days, exception.kind == "months"
    months = exception.value if is_months else exception.value.months or ALL_MONTHS
    if untouched := tuple(month for month in line.months if month not in months):
        yield replace(line, months=untouched)
    if is_months:
        return
    for part in exception.value.parts:
        if part.date_forms or part.weekday_forms or part.sets_both_fields:
            raise misfit(exception)
        if is_by_weekday(part) and not days.weekday_forms:
            days = replace(days, weekdays=days.weekdays & ~part.weekdays)
        elif not is_by_weekday(part) and not days.date_forms:
            days = replace(days, dates=days.dates & ~part.dates)
        else:
            raise misfit(exception)
    touched = tuple(month for month in line.months if month in months)
    if any(map(days.occur_in, touched)):
        yield replace(line, days=days, months=touched)


def _fewest_lines(lines: list[Calendar]) -> list[Calendar]:
    """Merge calendars that differ only in their days, as far as cron's two day fields allow."""
    alike: dict[Calendar, list[Days]] = {}
    for line in lines:
        days = line.days
        shared = replace(days, dates=0, date_forms=()) if days.sets_both_fields else Days()
        alike.setdefault(replace(line, days=shared), []).append(days)
    if not alike:
        raise ScheduleError("never-runs")
    return [
        replace(line, days=_either(parts) if line.days == Days() else merge_days(parts))
        for line, parts in alike.items()
    ]


def _either(parts: list[Days]) -> Days:
    """Return the union of several sets of days that each limit only dates or only weekdays."""
    by_date = merge_days([days for days in parts if days.weekdays == ALL_WEEKDAYS])
    by_weekday = merge_days([days for days in parts if days.weekdays != ALL_WEEKDAYS])
    forms = by_date.date_forms, by_weekday.weekday_forms
    return Days(by_date.dates, by_weekday.weekdays, *forms, either=True).plain()


def _check_count(clause: Clause, lines: list[Calendar]) -> None:
    count = clause.one("count")
    if not count or count.value.unit not in ("week", *_MONTHS_IN):
        return
    times, unit = count.value.number, count.value.unit
    if unit == "week":
        found = union(line.days.weekdays for line in lines).bit_count()
    else:
        by_month = [_count_days(lines, month) for month in ALL_MONTHS]
        found = max(by_month) if unit == "month" else sum(by_month[: _MONTHS_IN[unit]])
    if found != times:
        raise ambiguous(count)


def _count_days(lines: list[Calendar], month: int) -> int:
    shape = month_shape(2000, month)  # a leap year, which has every date
    return union(line.days.matching(*shape) for line in lines if month in line.months).bit_count()
