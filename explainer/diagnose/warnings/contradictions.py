"""Detects a comment that contradicts the schedule beside it, allowing for time zones."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from explainer.diagnose.warnings.case import Case
from explainer.engine.search import find_runs
from explainer.engine.timing import Calendar, calendars_of
from explainer.engine.zones import offsets_in_year, zone_named
from explainer.from_english.comments import Statement, find_statements
from explainer.inputs import zone_from

_DAY = 24 * 60
# Every offset that is in use, in minutes.
_OFFSETS = {*range(-12 * 60, 14 * 60 + 1, 60), -570, -210, -150, 210, 270, 330, 345, 390, 525}
_OFFSETS |= {570, 630, 765, 825}
# These name the summer time of zones that are at UTC in winter.
_NEVER_UTC = re.compile(r"\b(?:BST|IST|WEST)\b")
_ONCE = re.compile(r"\b(?:once|daily|nightly|weekly|monthly|yearly)\b")


def find_contradiction(comment: str, case: Case) -> str | None:
    """Return the words of a job's comment that contradict its schedule, or None if none do."""
    return next((said.words for said in find_statements(comment) if _disagrees(said, case)), None)


def _disagrees(said: Statement, case: Case) -> bool:
    meant, actual = calendars_of(said.timing), calendars_of(case.reading.parsed.timing)
    # "At 7:15 and 19:30" takes two calendars, which differ only in their times.
    has_one_set_of_days = len({(each.days, each.months) for each in meant}) == 1
    if not (case.runs and has_one_set_of_days and len(actual) == 1):
        return False
    stated_offsets = {
        offset for name in said.timezones for offset in _offsets(zone_from(name), case)
    } or _OFFSETS
    if _NEVER_UTC.search(said.words):
        stated_offsets = stated_offsets - {0}
    reading = case.reading
    is_zone_known = reading.timezone or (
        reading.parsed.dialect.utc_by_default and not reading.guessed
    )
    own_offsets = _offsets(case.zone, case) if is_zone_known else _OFFSETS
    shifts = {own - stated for own in own_offsets for stated in stated_offsets}
    day_shifts = _day_shifts(said, meant, actual[0], shifts)
    return not (day_shifts and _days_agree(said, meant[0], actual[0], day_shifts, case))


def _offsets(zone: ZoneInfo, case: Case) -> set[int]:
    return {offset // timedelta(minutes=1) for offset in offsets_in_year(zone, case.after)}


def _day_shifts(
    said: Statement, meant: Sequence[Calendar], actual: Calendar, shifts: set[int]
) -> set[int]:
    """Compare the times of day that a comment states with those of the schedule, `actual`.

    `said` is the comment's statement, and `meant` is that statement as calendars. The comment may
    be in another time zone, so each offset in `shifts` (minutes) is tried. For the offsets that
    fit, return by how many days they move the runs, such as `{0}` or `{-1}`. An empty set means
    that the times disagree.
    """
    stated, times = set().union(*map(_times, meant)), _times(actual)
    if not said.has_phase:
        if said.has_times:
            agrees = len(meant) > 1 or _spacing(meant[0]) == _spacing(actual)
        else:
            agrees = len(times) < 12 or not _ONCE.search(said.words)
        return {-1, 0, 1} if agrees else set()
    day_shifts = set()
    for shift in shifts:
        moved = {(time + shift) % _DAY for time in stated}
        # One comment may speak for several lines, or name one of a line's few times. If it lists
        # several, it means them all.
        is_part = (times < moved and len(stated) < 5) or (
            moved < times and len(stated) == 1 and len(times) < 5
        )
        if moved == times or is_part:
            day_shifts |= {(time + shift) // _DAY for time in stated}
    return day_shifts


def _days_agree(
    said: Statement, meant: Calendar, actual: Calendar, day_shifts: set[int], case: Case
) -> bool:
    if not said.has_days:
        return True
    stated, days = _days(meant, case), _days(actual, case)
    if not said.has_dates:
        return 0.7 * len(stated) <= len(days) <= 1.3 * len(stated)
    if len(stated) > 360:
        return len(days) > 250  # "daily" is often said of working days
    if len(day_shifts) > 1 and said.has_phase and len(_times(actual)) + len(_times(meant)) > 2:
        return True  # the runs of one day fall on two
    # The first days and the last are left out, since a shift moves them past the edge.
    first = case.after.toordinal()
    inner = range(first + 3, first + 372)
    return any(
        all((day - shift in stated) == (day in days) for day in inner) for shift in day_shifts
    )


def _times(calendar: Calendar) -> set[int]:
    return {hour * 60 + minute for hour in calendar.hours for minute in calendar.minutes}


def _spacing(calendar: Calendar) -> int:
    """Return the typical gap between a calendar's runs, in seconds: 900 for `*/15 * * * *`.

    With several runs a minute, it is the gap between the first two. Otherwise it is the most common
    gap within a day, or a whole day if there is one run a day.
    """
    if len(calendar.seconds) > 1:
        return calendar.seconds[1] - calendar.seconds[0]
    gaps = [later - earlier for earlier, later in pairwise(sorted(_times(calendar)))] or [_DAY]
    return 60 * Counter(gaps).most_common(1)[0][0]


def _days(calendar: Calendar, case: Case) -> set[int]:
    """Return the days on which a calendar runs, as `date` ordinals.

    The search covers the 376 days from `case.after`.
    """
    at_noon = replace(calendar, seconds=(0,), minutes=(0,), hours=(12,), zone=None)
    runs = find_runs(at_noon, zone_named("UTC"), case.after, 376)
    return {run.toordinal() for run in runs if (run - case.after).days < 376}
