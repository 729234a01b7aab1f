"""Builds the phrase tree that describes a schedule.

It looks only at the values that match, so `*/15` and `0,15,30,45` get the same description.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from explainer.describe.phrases import (
    BothDays,
    Cycle,
    DayPhrase,
    EitherDay,
    Listed,
    MonthDays,
    Named,
    Numbers,
    Progression,
    Recurring,
    TimePhrase,
    Weekdays,
)
from explainer.describe.time_phrasing import listed, merged_time_phrases, time_phrase
from explainer.engine.days import (
    ALL_DATES,
    ALL_WEEKDAYS,
    DayForm,
    Days,
    LastDay,
    LastWeekday,
    NearestWeekday,
    NthWeekday,
    list_days,
    mask_of,
    merge_days,
)
from explainer.engine.spacing import find_step, stretches
from explainer.engine.timing import Calendar, Timing, calendars_of

_MAX_LISTED_YEARS = 4
_IN_EVERY_MONTH = mask_of(range(1, 29))
_PARITIES: dict[int, MonthDays] = {
    mask_of(range(1, 32, 2)): MonthDays("odd"),
    mask_of(range(2, 32, 2)): MonthDays("even"),
}
_NTH_WEEKS = {mask_of(range(7 * nth - 6, 7 * nth + 1)) & ALL_DATES: nth for nth in range(1, 6)}
_LAST_WEEK = {LastDay(before) for before in range(7)}
_NO_DATES = Listed(())


def build_phrases(timing: Timing) -> list[Recurring]:
    """Break a schedule down into the phrases that describe it, merging its lines where possible.

    A phrase is data that is not yet in any language. The list is empty for an interval, for
    `@reboot` and for a schedule that never runs.
    """
    if isinstance(timing, Calendar):
        return [_recurring(timing, time_phrase(timing))] if _ever_runs(timing) else []
    # Lines that differ only in their times of day can share a phrase.
    groups: dict[object, list[Calendar]] = {}
    for line in _merge_days(filter(_ever_runs, calendars_of(timing))):
        key = line.days, line.months, line.years, line.zone, line.rhythm
        groups.setdefault(key, []).append(line)
    return [
        _recurring(lines[0], time)
        for lines in groups.values()
        for time in merged_time_phrases(lines)
    ]


def _merge_days(calendars: Iterable[Calendar]) -> Iterable[Calendar]:
    """Merge calendars that differ only in their weekdays, or only in their days of the month."""
    lines: dict[object, Calendar] = {}
    for line in calendars:
        days = line.days.plain()
        field = "weekdays" if days.dates == ALL_DATES else "dates"
        limit = days if days.sets_both_fields else field, line.rhythm
        key = line.seconds, line.minutes, line.hours, line.months, line.years, line.zone, limit
        lines[key] = replace(
            line, days=merge_days([lines[key].days, days]) if key in lines else days
        )
    return lines.values()


def _ever_runs(calendar: Calendar) -> bool:
    """Return whether a calendar has any run, with a fast path for ordinary schedules."""
    days = calendar.days
    is_plain = days.dates & _IN_EVERY_MONTH and days.weekdays and calendar.years is None
    if is_plain and calendar.months and calendar.hours and calendar.minutes and calendar.seconds:
        return True
    return calendar.ever_runs()


def _recurring(calendar: Calendar, time: TimePhrase) -> Recurring:
    years, months = calendar.years, calendar.months
    return Recurring(
        time,
        day_phrase(calendar.days, months),
        # With a year, "November through February" would seem to run into the next one.
        named(months, 12, years is None) if len(months) < 12 else None,
        year_phrase(years) if years else None,
        calendar.zone,
        calendar.rhythm,
    )


def day_phrase(days: Days, months: Sequence[int]) -> DayPhrase | None:
    """Return the phrase for a schedule's days, or None if it runs every day.

    `months` are those in which it runs, which decide whether some month lacks a date.
    """
    days = days.plain() if days.either else days
    if days.dates == ALL_DATES:
        return None if days.weekdays == ALL_WEEKDAYS else _weekday_phrase(days)
    if days.weekdays == ALL_WEEKDAYS:
        dates = _date_phrase(days, months)
        return _split_days_from_end(dates) if dates.forms else dates
    if days.either:
        return EitherDay(_date_phrase(days, months), _weekday_phrase(days))
    return _nth_weekday_idiom(days) or BothDays(_date_phrase(days, months), _weekday_phrase(days))


def _split_days_from_end(phrase: MonthDays) -> DayPhrase:
    """Split plain dates from days counted back from the month's end, into two phrases.

    In one list, "the 3rd and 6 days before the last day" could be read as two distances.
    """
    counts_back = any(isinstance(form, LastDay) and form.before for form in phrase.forms)
    if not counts_back or phrase.dates == _NO_DATES:
        return phrase
    return EitherDay(MonthDays(phrase.dates), MonthDays(_NO_DATES, phrase.forms))


def _nth_weekday_idiom(days: Days) -> MonthDays | None:
    """Return a phrase such as "the first Monday" for dates 1-7 combined with Monday, or else None.

    That is how schedulers without `MON#1` write the nth or the last weekday of a month.
    """
    weekdays = list_days(days.weekdays)
    if days.weekday_forms or len(weekdays) > 2:
        return None
    if not days.date_forms and (nth := _NTH_WEEKS.get(days.dates)):
        return MonthDays(_NO_DATES, tuple(NthWeekday(day, nth) for day in weekdays), nth == 5)
    if not days.dates and set(days.date_forms) == _LAST_WEEK:
        return MonthDays(_NO_DATES, tuple(map(LastWeekday, weekdays)))
    return None


def _date_phrase(days: Days, months: Sequence[int]) -> MonthDays:
    forms = days.date_forms and _drop_impossible(days.date_forms)
    if not forms and days.dates in _PARITIES:
        return _PARITIES[days.dates]
    dates = list_days(days.dates)
    is_late = not days.dates & _IN_EVERY_MONTH and all(_days_needed(form) > 28 for form in forms)
    return MonthDays(listed(dates), forms, is_late and len(months) == 12)


def _weekday_phrase(days: Days) -> DayPhrase:
    weekdays = Weekdays(named(list_days(days.weekdays), 7))
    if not (forms := days.weekday_forms and _drop_impossible(days.weekday_forms)):
        return weekdays
    counted = MonthDays(_NO_DATES, forms, min(map(_days_needed, forms)) > 28)
    return EitherDay(counted, weekdays) if days.weekdays else counted


def _drop_impossible(forms: tuple[DayForm, ...]) -> tuple[DayForm, ...]:
    """Drop day forms that no month has, such as `L-40` and `MON#6`, but some parsers accept."""
    return tuple(form for form in forms if _days_needed(form) <= 31)


def _days_needed(form: DayForm | int) -> int:
    """Return the fewest days that a month needs to contain this day: 29 for a fifth Monday."""
    match form:
        case int():
            return form
        case LastDay():
            return form.before + 1
        case NearestWeekday():
            return _days_needed(form.day)
        case NthWeekday():
            return 7 * form.nth - 6
    return 1


def named(values: tuple[int, ...], size: int, wraps: bool = True) -> Named:
    """Return weekdays or months as a range if three or more are consecutive, or else unchanged.

    `size` is 7 or 12. With `wraps`, a range may pass the end, as in "November through February".
    """
    if len(values) < 3:
        return values
    span = values[-1] - values[0] + 1
    if span == len(values):
        return Cycle(values[0], values[-1])
    if wraps and span == size and len(found := stretches(values)) == 2:
        return Cycle(found[1][0], found[0][1])
    return values


def year_phrase(years: tuple[int, ...]) -> Numbers:
    step = find_step(years)
    if step and len(years) > (2 if step == 1 else _MAX_LISTED_YEARS):
        return Progression(step, years[0], years[-1])
    return listed(years)
