"""Splits calendars into ones that a dialect can write as one line each, without overlap."""

from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from explainer.conversion.day_lines import day_lines, fits_one_line, sample_days_mask
from explainer.engine.days import Days
from explainer.engine.sets.day_sets import Dates
from explainer.engine.sets.times import mask_times, split_into_grids
from explainer.engine.timing import Calendar
from explainer.errors import ScheduleError
from explainer.syntax import Dialect

MAX_LINES = 24


def split_into_lines(calendars: Sequence[Calendar], to: Dialect) -> list[Calendar]:
    if len(calendars) != 1:
        calendars = [calendar for calendar in calendars if calendar.ever_runs()]
    if not calendars or not (calendars[0].runs_a_day and calendars[0].months):
        raise ScheduleError("never-runs")
    if len({calendar.zone for calendar in calendars}) > 1:
        raise ScheduleError("cannot-mix-zones")
    if in_rhythm := next((calendar for calendar in calendars if calendar.rhythm), None):
        raise ScheduleError("cannot-say-days", calendar=in_rhythm)
    if to.field("second") is None and any(calendar.seconds != (0,) for calendar in calendars):
        raise ScheduleError("cannot-say-seconds")
    spec = to.field("year")
    for years in (calendar.years for calendar in calendars if calendar.years is not None):
        if not years:
            raise ScheduleError("never-runs")
        if not spec or (spec.checked and not spec.low <= years[0] <= years[-1] <= spec.high):
            raise ScheduleError("cannot-say-years")
    ways = []
    if len(calendars) == 1 or not _overlap(calendars):
        ways.append(_split_each)
    if len(calendars) > 1 and len({calendar.years for calendar in calendars}) == 1:
        ways.append(_regroup_by_times)
    found, errors = [], []
    for way in ways:
        try:
            found.append(way(calendars, to))
        except ScheduleError as error:
            errors.append(error)
    if not found:
        raise errors[0] if errors else ScheduleError("cannot-say-years")
    return min(found, key=len)


def too_many_lines() -> ScheduleError:
    return ScheduleError("needs-too-many-lines", limit=MAX_LINES)


def _split_each(calendars: Sequence[Calendar], to: Dialect) -> list[Calendar]:
    lines: list[Calendar] = []
    for calendar in calendars:
        lines += _split_one(calendar, to)
        if len(lines) > MAX_LINES:
            raise too_many_lines()
    return lines


def _split_one(calendar: Calendar, to: Dialect) -> list[Calendar]:
    days = calendar.days.plain()
    as_it_is = [replace(calendar, days=days)] if fits_one_line(days, to) else []
    # Dates combined with a weekday often have a clearer form: `MON#1` for Monday the 1st to 7th.
    if as_it_is and (days.either or not days.sets_both_fields or not calendar.has_dates()):
        return as_it_is
    if not calendar.has_dates():
        raise ScheduleError("never-runs")
    try:
        found = _day_lines(sample_days_mask(days, calendar.months), [calendar], to, days.either)
    except ScheduleError:
        if as_it_is:
            return as_it_is
        if calendar.years:
            return _year_by_year(calendar)
        raise
    lines = [replace(calendar, days=days, months=months) for days, months in found]
    return as_it_is if as_it_is and len(lines) > 1 else lines


def _year_by_year(calendar: Calendar) -> list[Calendar]:
    """Rewrite a calendar that is limited to certain years as plain dates for each of those years.

    For example, "the last Friday" is a known date once the year and month are known.
    """
    years_of: dict[tuple[int, tuple[int, ...]], tuple[int, ...]] = {}
    for year in calendar.years or ():
        dates = {month: calendar.dates_in(year, month) for month in calendar.months}
        for mask in sorted(set(dates.values()) - {0}):
            key = mask, tuple(month for month in dates if dates[month] == mask)
            years_of[key] = (*years_of.get(key, ()), year)
    return [
        replace(calendar, days=Days(mask), months=months, years=years)
        for (mask, months), years in years_of.items()
    ]


def _day_lines(
    wanted: int, sources: Sequence[Calendar], to: Dialect, is_either: bool
) -> list[Dates]:
    hints = tuple(dict.fromkeys(form for source in sources for form in source.days.date_forms))
    months = tuple(sorted({month for source in sources for month in source.months}))
    found = day_lines(wanted, months, to, hints)
    if found and len(found) <= MAX_LINES:
        return found
    hard = [source for source in sources if not fits_one_line(source.days.plain(), to)]
    if is_either or not hard:
        raise ScheduleError("would-fire-twice")
    raise too_many_lines() if found else ScheduleError("cannot-say-days", calendar=hard[0])


def _times_mask(calendar: Calendar) -> int:
    return mask_times(calendar.seconds, calendar.minutes, calendar.hours)


def _overlap(calendars: Sequence[Calendar]) -> bool:
    sets = [
        (_times_mask(each), sample_days_mask(each.days, each.months), each.years)
        for each in calendars
    ]
    return any(
        times & other_times
        and days & other_days
        and not (years and other_years and set(years).isdisjoint(other_years))
        for (times, days, years), (other_times, other_days, other_years) in combinations(sets, 2)
    )


def _regroup_by_times(calendars: Sequence[Calendar], to: Dialect) -> list[Calendar]:
    """Rewrite several calendars as lines that do not overlap.

    Times of day that run on the same days are grouped, and each group gets its own lines.
    """
    # Each group: its days, its times, and the calendars behind them.
    groups: dict[int, tuple[int, list[Calendar]]] = {0: (-1, [])}
    for calendar in calendars:
        own_times, own_days = (
            _times_mask(calendar),
            sample_days_mask(calendar.days, calendar.months),
        )
        earlier, groups = groups, {}
        for days, (times, sources) in earlier.items():
            for key, part, behind in (
                (days, times & ~own_times, sources),
                (days | own_days, times & own_times, [*sources, calendar]),
            ):
                if part:
                    known, known_sources = groups.get(key, (0, behind))
                    groups[key] = known | part, known_sources
        if len(groups) > 2 * MAX_LINES:
            raise too_many_lines()

    lines = []
    for days, (times, sources) in groups.items():
        if sources:
            is_either = any(source.days.either for source in sources) or (
                len(sources) > 1 and not any(source.days.sets_both_fields for source in sources)
            )
            found = _day_lines(days, sources, to, is_either)
            lines += [
                replace(sources[0], seconds=s, minutes=m, hours=h, days=each, months=months)
                for s, m, h in split_into_grids(times)
                for each, months in found
            ]
            if len(lines) > MAX_LINES:
                raise too_many_lines()
    return lines
