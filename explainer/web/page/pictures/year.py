"""The calendar of the coming twelve months, in the scheduler's zone."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from functools import cache, lru_cache
from typing import NamedTuple

from explainer.describe import Translator
from explainer.diagnose.warnings.case import Case
from explainer.engine.days import month_shape
from explainer.engine.search import find_runs
from explainer.engine.spacing import bit_stretches
from explainer.engine.timing import DAY, HOUR, LAST_YEAR, Calendar, Interval, calendars_of
from explainer.engine.zones import SECOND, changes_in_month
from explainer.web.page.formats import weekday_order

CELL = 20  # a month is seven cells wide: a row of weekdays, and six weeks
_SHORTEST_DAY = 22 * HOUR

YearMonth = tuple[int, int]


class Month(NamedTuple):
    name: str
    grid: str  # the id of its day numbers
    dates: str  # the run days, for screen readers
    runs: str  # a path
    changes: str  # a path


def months_ahead(case: Case, words: Translator) -> list[Month]:
    today = case.after.astimezone(case.zone)
    start = today.year * 12 + today.month - 1
    span = [(n // 12, n % 12 + 1) for n in range(start, start + 12) if n // 12 <= LAST_YEAR]
    masks = run_days(case, span)
    rtl = words.direction == "rtl"
    dates = {
        mask: ", ".join([f"{a}–{b}" if a < b else str(a) for a, b in bit_stretches(mask)])
        for mask in {masks[month] for month in span}
    }
    months = []
    for year, month in span:
        name, blanks, grid = _frame(words, year, month)
        changes = 0
        for change in changes_in_month(case.zone, year, month):
            if change.start.month == month and change.settled > case.after:
                changes |= 1 << change.start.day
        mask = masks[year, month]
        runs, changed = _path(mask, blanks, rtl), _path(changes, blanks, rtl)
        months.append(Month(name, grid, dates[mask], runs, changed))
    return months


def run_days(case: Case, span: list[YearMonth]) -> dict[YearMonth, int]:
    """Return, for each month in `span`, a bit mask of the dates that have a run still to come."""
    masks: dict[YearMonth, int] = defaultdict(int)
    if not case.runs or not span:
        return masks
    timing = case.reading.parsed.timing
    first = case.runs[0]
    if not case.job_runs.is_plain:
        runs = case.runs[:1]
        while runs and ((run := runs[0]).year, run.month) <= span[-1]:
            masks[run.year, run.month] |= 1 << run.day
            day_end = run.replace(hour=23, minute=59, second=59, fold=1).astimezone(UTC)
            runs = case.job_runs.find(max(day_end, run.astimezone(UTC)), 1)
        return masks
    if isinstance(timing, Interval) and timing.seconds > _SHORTEST_DAY:
        for run in find_runs(timing, case.zone, case.after, 367 * DAY // timing.seconds + 1):
            masks[run.year, run.month] |= 1 << run.day
        return masks
    # A shorter interval has a run on every day.
    calendars = (Calendar(),) if isinstance(timing, Interval) else calendars_of(timing)
    for year, month in span:
        if (year, month) >= (first.year, first.month):
            for calendar in calendars:
                masks[year, month] |= calendar.dates_in(year, month) if calendar.runs_a_day else 0
    masks[first.year, first.month] &= -1 << first.day
    for day, has_run in _days_of_gaps(case, span[-1]):
        mask = masks[day.year, day.month] & ~(1 << day.day)
        masks[day.year, day.month] = mask | has_run << day.day
    return masks


def _days_of_gaps(case: Case, last: YearMonth) -> Iterator[tuple[date, bool]]:
    """Yield each day on which the clocks jump forward, and whether it really has a run.

    The jump can skip a day's only run or move it past midnight, so the fields alone cannot tell.
    """
    timing = case.reading.parsed.timing
    for gap in {hit.change for hit in case.hits if hit.change.is_gap}:
        if (gap.start.year, gap.start.month) <= last:
            for day in {date(edge.year, edge.month, edge.day) for edge in (gap.start, gap.end)}:
                midnight = datetime.combine(day, time(), case.zone).astimezone(UTC)
                runs = find_runs(timing, case.zone, max(midnight - SECOND, case.after), 1)
                yield day, bool(runs) and runs[0].date() == day


@lru_cache(maxsize=256)
def _frame(words: Translator, year: int, month: int) -> tuple[str, int, str]:
    """Return what is needed to draw a month's calendar.

    That is its name and year, the count of empty cells before its 1st, and the id of the drawing of
    its day numbers.
    """
    first_weekday, length = month_shape(year, month)
    blanks = weekday_order(words).index(first_weekday)
    name = words.capitalized(words.date(date(year, month, 1), "yMMM"))
    return name, blanks, f"month-{blanks}-{length}"


def _path(mask: int, blanks: int, rtl: bool) -> str:
    if not mask:
        return ""
    cells = mask >> 1 << blanks
    return "".join([_week_path(cells >> 7 * week & 127, week, rtl) for week in range(6)])


@cache
def _week_path(days: int, week: int, rtl: bool) -> str:
    """Return the SVG path that marks `days`, a bit mask, in one week's row of a month.

    Each range of days is one stroke, whose round ends make it a dot or a pill. `week` counts from
    0, and `rtl` mirrors the row for a right-to-left language.
    """
    y = row_centre(week + 1)
    return "".join(
        f"M{column_centre(last if rtl else first, rtl)} {y}h{(last - first) * CELL}"
        for first, last in bit_stretches(days)
    )


def column_centre(column: int, rtl: bool) -> int:
    return (6 - column if rtl else column) * CELL + CELL // 2


def row_centre(row: int) -> int:
    return row * CELL + CELL // 2
