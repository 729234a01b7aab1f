"""Applies a scheduler's DST rule to the times that a clock change skips or repeats."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from heapq import merge
from itertools import islice

from msgspec.structs import replace

from explainer.engine.timing import FOLLOW_THE_CLOCK, Calendar, ClockRule
from explainer.engine.wall_times import FORWARD, wall_times, wall_times_between
from explainer.engine.zones import SECOND, ClockChange

_FOLDS = {"first": (0,), "second": (1,), "both": (0, 1)}


def shares_hours(change: ClockChange, calendar: Calendar) -> bool:
    """Return whether the schedule has one of the hours that a clock change skips or repeats.

    This is only a quick filter: it ignores the date and the minutes.
    """
    return not change.hours.isdisjoint(calendar.hours)


def matches_during(
    calendar: Calendar, change: ClockChange, way: int = FORWARD
) -> Iterator[datetime]:
    """Iterate over the schedule's wall-clock times that a DST change skips or repeats.

    They come latest first if `way` is BACKWARD.
    """
    if not shares_hours(change, calendar):
        return iter(())
    edge, limit = (change.start - SECOND, change.end)[::way]
    return wall_times_between(calendar, edge, limit, way)


def resolve_rule(calendar: Calendar, change: ClockChange) -> ClockRule:
    """Return the DST rule that applies to this schedule at this particular clock change.

    Some rules have a condition, such as "run in both passes of a repeated hour, unless the job runs
    only once in it". The rule that is returned has such conditions decided.
    """
    rule = calendar.clock_rule
    if rule.correction and change.seconds >= rule.correction:
        return FOLLOW_THE_CLOCK
    if rule.gap != "shift" and rule.overlap in _FOLDS:
        return rule
    times = list(islice(matches_during(calendar, change), 2))
    is_followed = bool(times) and calendar.has_time(times[0] + timedelta(0, change.seconds))
    twice = {"unless-lone": len(times) > 1, "if-followed": is_followed}.get(rule.overlap)
    return replace(
        rule,
        gap="skip" if rule.gap == "shift" and is_followed else rule.gap,
        overlap=rule.overlap if twice is None else "both" if twice else "first",
    )


def moved_time(rule: ClockRule, change: ClockChange, first: datetime) -> datetime:
    """Return the time at which a scheduler makes up for a run that DST skipped.

    `first` is the skipped time. If the clock jumps from 02:00 to 03:00, a job at 02:30 runs at
    03:30 under the rule `shift`, and at 03:00 under `move`.
    """
    if rule.gap == "shift":
        return first + change.after - change.before
    return change.end.replace(second=first.second) if rule.keeps_second else change.end


def find_effect_end(calendar: Calendar, change: ClockChange) -> tuple[datetime, datetime]:
    """Return when a DST change stops affecting the runs, both as a wall time and in UTC.

    That is usually the end of the skipped or repeated hour. It is an hour later for a scheduler
    that makes up a skipped 02:30 at 03:30.
    """
    if change.is_gap and calendar.clock_rule.outlasts_gap:
        jump = change.after - change.before
        return change.end + jump, change.at + jump
    return change.end, change.settled


def runs_during(
    calendar: Calendar, change: ClockChange, start: datetime, way: int
) -> Iterator[datetime]:
    """Iterate over the runs past the UTC instant `start` that depend on the scheduler's DST rule.

    These are the runs in the repeated time or, for skipped time, those that are moved out of it.
    `way` is FORWARD for the runs after `start`, or BACKWARD for those before it.
    """
    find = _runs_for_gap if change.is_gap else _runs_in_overlap
    return find(calendar, change, resolve_rule(calendar, change), start, way)


def _runs_in_overlap(
    calendar: Calendar, change: ClockChange, rule: ClockRule, start: datetime, way: int
) -> Iterator[datetime]:
    """Yield the runs past `start` in an hour that DST repeats, in the passes that `rule` allows.

    `start` is in UTC, and `way` says whether to search FORWARD or BACKWARD from it.
    """
    for fold, offset in _choose_passes(rule, change, start, way)[::way]:
        edge = change.start + (start - change.at + offset - change.after)  # `start` in this pass
        for match in _matches_in_window(calendar, change.start, change.end, edge, way):
            yield match.replace(fold=1) if fold else match


def _runs_for_gap(
    calendar: Calendar, change: ClockChange, rule: ClockRule, start: datetime, way: int
) -> Iterator[datetime]:
    """Iterate over the runs past `start` that make up for the times that DST skips.

    `start` is in UTC, and `way` says whether to search FORWARD or BACKWARD from it. If a run can be
    moved to well after the jump, the ordinary runs of that period are included.
    """
    edge = change.end + (start - change.at)  # `start` on the clock as it is after the change
    moved = iter(()) if rule.gap == "skip" else _moved_runs(calendar, change, rule, edge, way)
    if not calendar.clock_rule.outlasts_gap:
        return moved
    # The moved runs fall among those that follow the gap anyway.
    usual = _matches_in_window(
        calendar, change.end, find_effect_end(calendar, change)[0], edge, way
    )
    return merge(moved, usual, reverse=way != FORWARD)


def _moved_runs(
    calendar: Calendar, change: ClockChange, rule: ClockRule, edge: datetime, way: int
) -> Iterator[datetime]:
    """Yield the times past `edge` at which the scheduler makes up for runs in a skipped hour.

    `edge` is the local time from which to search, FORWARD or BACKWARD as `way` says.
    """
    if rule.shifts_all:
        skipped: Iterable[datetime] = matches_during(calendar, change, way)
    else:
        skipped = wall_times(calendar, change.start - SECOND, FORWARD, 1, change.end.year)
    for match in skipped:
        time = moved_time(rule, change, match)
        is_ahead = time > edge if way == FORWARD else time < edge
        # If the moved run lands on a time that matches anyway, it runs only once.
        if match < change.end and is_ahead and not calendar.has_time(time):
            yield time


def _matches_in_window(
    calendar: Calendar, first: datetime, end: datetime, edge: datetime, way: int
) -> Iterator[datetime]:
    """Iterate over the schedule's local times for which `first <= time < end`.

    Only those after `edge` count or, if `way` is BACKWARD, those before it, nearest first.
    """
    if way == FORWARD:
        return wall_times_between(calendar, max(edge, first - SECOND), end)
    return wall_times_between(calendar, min(edge, end), first - SECOND, way)


def _choose_passes(
    rule: ClockRule, change: ClockChange, start: datetime, way: int
) -> list[tuple[int, timedelta]]:
    """Choose whether a job runs in the first pass of a repeated DST hour, the second, or both.

    For each chosen pass, returns its `datetime.fold` and the UTC offset with which to turn `start`
    into a wall time.
    """
    if rule.from_wall_clock and way == FORWARD:
        if start >= change.at:
            # A search that starts in the second pass runs the rest of that pass.
            return [(1, change.after)]
        if rule.overlap == "second" and start + SECOND < change.at:
            # A search that starts in the first pass has lost the earlier wall times.
            return [(1, change.before)]
    return [(fold, change.after if fold else change.before) for fold in _FOLDS[rule.overlap]]
