"""Writes a schedule as expressions in any dialect, with exactly the same times or else an error."""

from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from explainer.conversion.splitting import MAX_LINES, split_into_lines, too_many_lines
from explainer.engine.days import ALL_WEEKDAYS, Days, list_days
from explainer.engine.sets.times import mask_every, split_into_grids
from explainer.engine.timing import (
    DAY,
    FOLLOW_THE_CLOCK,
    Calendar,
    Interval,
    Reboot,
    Timing,
    calendars_of,
    same_wall_times,
)
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed, parse_as
from explainer.syntax.parser import MAX_EXPRESSION
from explainer.syntax.writer import calendar_text, format_interval


def write_expressions(parsed: Parsed, to: Dialect) -> list[str]:
    """Return expressions in dialect `to` that together run at the same local times as `parsed`.

    No run is in two of them. Raise `ScheduleError` if the dialect cannot express the schedule.
    """
    keeps_clock_rule = parsed.dialect.follows_clock in ("leading-star", "every-hour")
    return write(parsed.timing, to, keeps_clock_rule)


def write(timing: Timing, to: Dialect, keeps_clock_rule: bool = False) -> list[str]:
    """Write a timing as expressions in dialect `to`, or raise `ScheduleError` if it cannot be done.

    At clock changes, Unix cron treats a job whose minute or hour starts with `*` differently from a
    fixed-time job. With `keeps_clock_rule`, the expressions keep the job's kind.
    """
    try:
        if isinstance(timing, Interval):
            if not (text := format_interval(to, timing.seconds)):
                raise ScheduleError("cannot-say-interval", seconds=timing.seconds)
            return [text]
        if isinstance(timing, Reboot):
            if "@reboot" not in to.keywords:
                raise ScheduleError("cannot-say-reboot")
            return ["@reboot"]
        if "at(" in to.keywords and (moment := _only_moment(timing)) and moment.second:
            return [f"at({moment.isoformat()})"]
        return _write_calendars(calendars_of(timing), to, keeps_clock_rule)
    except ScheduleError as error:
        error.dialect = to.name
        if error.code == "would-fire-twice":
            error.fix = _overlapping_lines(calendars_of(timing), to)
            error.values["calendars"] = calendars_of(timing)
        elif isinstance(timing, Interval):
            error.fix = _interval_as_cron(timing.seconds, to)
        raise


def _overlapping_lines(calendars: tuple[Calendar, ...], to: Dialect) -> str | None:
    """Write separate lines for the dates and the weekdays, to suggest when no exact lines exist.

    A day that matches both lines runs twice. Return None if even these cannot be written.
    """
    parts = []
    for calendar in calendars:
        days = calendar.days
        by_date = Days(days.dates, date_forms=days.date_forms)
        by_weekday = Days(weekdays=days.weekdays, weekday_forms=days.weekday_forms)
        split = (by_date, by_weekday) if days.either else (days,)
        parts += [replace(calendar, days=each) for each in split]
    with suppress(ScheduleError):
        lines = [line for part in parts for line in _write_calendars((part,), to, False)]
        return "\n".join(lines) if len(lines) <= MAX_LINES else None
    return None


def _interval_as_cron(seconds: int, to: Dialect) -> str | None:
    """Write an interval as an expression counted from midnight, such as `*/15 * * * *`.

    Return None if the interval does not divide a day, or if it needs several lines.
    """
    if DAY % seconds:
        return None
    grid, *others = split_into_grids(mask_every(seconds, 0, DAY - 1))
    with suppress(ScheduleError):
        return None if others else write(Calendar(*grid), to)[0]
    return None


def _write_calendars(
    calendars: tuple[Calendar, ...], to: Dialect, keeps_clock_rule: bool
) -> list[str]:
    keeps = keeps_clock_rule and to.follows_clock == "leading-star"
    lines = split_into_lines(calendars, to)
    texts = [
        _write_and_verify(line, to, line.clock_rule == FOLLOW_THE_CLOCK if keeps else None)
        for line in lines
    ]
    if max(map(len, texts)) > to.style.longest_expression:
        has_years = any(calendar.years for calendar in calendars)
        raise ScheduleError("cannot-say-years") if has_years else too_many_lines()
    if lines[0].zone and to.zone_place == "first-line":
        texts = ["\n".join([f"TZ={lines[0].zone}", *texts])]
        if len(texts[0]) > MAX_EXPRESSION:
            raise too_many_lines()
    return texts


def _write_and_verify(line: Calendar, to: Dialect, wildcard: bool | None) -> str:
    text = calendar_text(line, to, wildcard)
    # Some limits and defects are known only to the parser, so read the line back.
    try:
        (read,) = calendars_of(parse_as(text, to).timing)
    except ScheduleError as error:
        code = "cannot-say-years" if error.field in (None, "year") else "cannot-say-days"
        raise ScheduleError(code if line.ever_runs() else "never-runs", calendar=line) from None
    if not same_wall_times(replace(read, zone=line.zone), line):
        raise ScheduleError("cannot-say-days", calendar=line)
    return text


def _only_moment(timing: Timing) -> datetime | None:
    if not isinstance(timing, Calendar) or timing.runs_a_day != 1 or not timing.years:
        return None
    days = timing.days
    date = timing.years, timing.months, list_days(days.dates)
    is_plain = days.weekdays == ALL_WEEKDAYS and not days.date_forms and not days.either
    if not is_plain or any(len(part) != 1 for part in date) or not timing.has_dates():
        return None
    (year,), (month,), (day,) = date
    return datetime(year, month, day, timing.hours[0], timing.minutes[0], timing.seconds[0])
