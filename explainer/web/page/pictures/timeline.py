"""The coming day and week of several schedules, as heat strips over whole days."""

from collections import defaultdict
from datetime import timedelta

from msgspec import Struct

from explainer.check.report import Report, Timeline
from explainer.check.wording import describe_groups, describe_peak, describe_week
from explainer.describe import Translator
from explainer.engine.days import mask_of
from explainer.engine.spacing import bit_stretches

# More rows than this cannot be taken in; the totals still count every schedule.
MAX_ROWS = 60
_HOURS_A_DAY = 24


class TimelineSpan(Struct, frozen=True):
    """The drawing of several schedules' runs over some days, in units of one hour."""

    days: int
    labels: list[str]
    outside: str  # a path over the hours that are past, or not counted yet
    load: str  # a path: a bar for each hour, whose height is its share of the busiest
    busiest: str  # the same, for the busiest hours alone
    rows: list[tuple[int, str]]  # an index into the report's schedules, and a path
    rows_left_out: int


def draw_timeline(report: Report, words: Translator) -> dict[str, object]:
    """Return what `report.html` needs for the pictures, and for the lists below them."""
    timeline = report.timeline
    return {
        "spans": draw_spans(report, words),
        "groups": describe_groups(timeline, words),
        "peaks": [
            (words.time(each.hour, 0), describe_peak(each, words)) for each in timeline.peaks
        ],
        "week": describe_week(timeline, words),
    }


def draw_spans(report: Report, words: Translator) -> list[TimelineSpan]:
    """Return two drawings of a report's timeline: today and tomorrow, and the whole week."""
    starts = [hour.start for hour in report.timeline.hours]
    if not report.timeline.rows or not starts:
        return []
    today = starts[0].date()
    columns = [(start.date() - today).days * _HOURS_A_DAY + start.hour for start in starts]
    names = words.locale.days["format"]["abbreviated"]
    days = [names[(today + timedelta(n)).weekday()] for n in range(columns[-1] // _HOURS_A_DAY + 1)]
    halves = [label for day in days[:2] for label in (day, words.time(12, 0))]
    in_two_days = [column for column in columns if column < 2 * _HOURS_A_DAY]
    return [_span(report, in_two_days, halves), _span(report, columns, days)]


def _busiest_hours(timeline: Timeline) -> set[int]:
    """Return the indexes of the timeline's hours to highlight as busiest.

    They are the peak hours, on the days that have more than half of that peak's most jobs.
    """
    weeks = {peak.hour: peak.jobs for peak in timeline.peaks}
    return {
        at
        for at, hour in enumerate(timeline.hours)
        if (week := weeks.get(hour.start.hour)) and 2 * week[hour.start.weekday()] > max(week)
    }


def _span(report: Report, columns: list[int], labels: list[str]) -> TimelineSpan:
    """Draw the first hours of a report's timeline, one for each of `columns`.

    `columns` holds each hour's x position. An hour that DST repeats has the same one twice.
    """
    timeline = report.timeline
    runs = [hour.runs for hour in timeline.hours[: len(columns)]]
    most, busiest = max(runs), _busiest_hours(timeline)
    bars = defaultdict(list)
    for at, count in enumerate(runs):
        if count:
            bars[at in busiest].append(f"M{columns[at]} 20v-{max(20 * count // most, 1)}h.9V20z")
    rows = [(row.schedule, _cells(columns, row.runs)) for row in timeline.rows[:MAX_ROWS]]
    days = columns[-1] // _HOURS_A_DAY + 1
    outside = (
        f"M0 0h{columns[0]}v1H0zM{columns[-1] + 1} 0H{days * _HOURS_A_DAY}v1H{columns[-1] + 1}z"
    )
    load = "".join(bars[False]), "".join(bars[True])
    return TimelineSpan(days, labels, outside, *load, rows, len(timeline.rows) - len(rows))


def _cells(columns: list[int], runs: list[int]) -> str:
    mask = mask_of(column for column, count in zip(columns, runs, strict=False) if count)
    return "".join(f"M{first} 0v1H{last}.9V0z" for first, last in bit_stretches(mask))
