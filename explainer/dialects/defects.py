"""Types with which a dialect lists the known bugs of the real scheduler, so that we can warn.

We list the runs that a scheduler's own rules give. A defect is a case where its code does
otherwise.
"""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.engine.clock_rules import matches_during, resolve_rule
from explainer.engine.timing import Calendar
from explainer.engine.zones import SECOND, ClockChange
from explainer.syntax.dialect import EngineFlaw
from explainer.syntax.grammar import Meaning, Rewrite
from explainer.syntax.parts import FieldName, ParsedField

# The kinds of clock change that trip up engines. One change can be of several.
ChangeKind = Literal[
    "gap",
    "overlap",
    "half-hour",  # Lord Howe
    "off-the-hour",  # Chatham, at a quarter to
    "several-hours",  # Troll
    "midnight-gap",  # Santiago, Havana, Cairo, Beirut
    "midnight-overlap",  # Havana
    "winter-time-gap",  # Dublin
    "new-offset",  # Almaty in 2024
]
FOREVER = float("inf")


class Search(Struct, frozen=True):
    """A cron line, a start time and the runs that we found: the input to a test for a known bug."""

    calendar: Calendar
    fields: Mapping[str, ParsedField]  # only those that were written
    zone: ZoneInfo
    after: datetime
    runs: list[datetime]

    def across(self, change: ClockChange) -> "Crossing":
        return Crossing(self.calendar, self.fields, self.zone, self.after, self.runs, change)


class Crossing(Search, frozen=True):
    """A job's runs together with one DST change: the input to a test for a DST bug."""

    change: ClockChange

    def day(self, later: int = 0) -> datetime:
        """Return the local time at which the DST change starts, moved by `later` days."""
        return self.change.start + timedelta(later)

    def is_due(self, later: int = 0) -> bool:
        """Return whether the job runs on the day of the DST change, or `later` days after it."""
        return self.calendar.runs_on(self.day(later))

    def is_first_day_due(self) -> bool:
        return self.is_due() and not self.is_due(-1)

    def runs_in_hour(self, hour: int) -> bool:
        return hour in self.calendar.hours and self.is_due()

    def runs_within(self, hours: int, minutes: range = range(60)) -> bool:
        """Return whether the job runs at one of `minutes` in the first `hours` of a DST change.

        They are clock hours, counted from the one in which the skipped or repeated time starts.
        """
        first = self.change.start.hour
        is_on_minute = any(minute in minutes for minute in self.calendar.minutes)
        return is_on_minute and any(map(self.runs_in_hour, range(first, first + hours)))

    def runs_in_gap_and_later(self) -> bool:
        hours, hour = self.calendar.hours, self.change.start.hour
        return len(hours) < 24 and self.runs_in_hour(hour) and hours[-1] > hour

    def is_touched(self) -> bool:
        """Return whether the DST change skips or repeats one of the job's times."""
        return any(matches_during(self.calendar, self.change))

    def runs_in_hour_after(self) -> bool:
        end = self.change.end
        return end.hour in self.calendar.hours and self.calendar.runs_on(end)

    def runs_only_in_hour_after(self) -> bool:
        is_ahead = self.after < self.change.settled
        return is_ahead and self.runs_in_hour_after() and not self.is_touched()

    def moves_a_run(self) -> bool:
        """Return whether DST skips or repeats a run's time, and the hour after has no run."""
        return self.is_touched() and not self.runs_in_hour_after()

    def runs_in_both_passes(self) -> bool:
        return resolve_rule(self.calendar, self.change).overlap == "both"

    def runs_in_one_pass(self) -> bool:
        is_ahead = self.after < self.change.settled
        return is_ahead and self.is_touched() and not self.runs_in_both_passes()

    def starts_in_first_pass(self) -> bool:
        return self.change.begun <= self.after < self.change.at


class Defect(EngineFlaw, frozen=True):
    """A known bug of a scheduler that certain expressions trigger, in any time zone."""

    code: str  # the warning's code, without `defect-`
    can_hit: Callable[[Search], bool]
    # Given the listed runs and an index, says whether the bug could affect that run.
    doubts: Callable[[list[datetime], int], bool] = lambda runs, at: True


class ClockDefect(EngineFlaw, frozen=True):
    """A known bug of a scheduler that shows only at a certain kind of DST change."""

    code: str
    kind: ChangeKind
    can_hit: Callable[[Crossing], bool]
    # The bug can affect runs from `lead` hours before the change until `reach` hours after it.
    reach: float = 1
    lead: int = 0


class AcceptedMistakes(EngineFlaw, frozen=True):
    """Malformed fields that we report as errors, but that the real scheduler silently accepts."""

    readings: tuple[Rewrite, ...] = ()  # rewrite such a field to what the engine reads
    dead_ends: tuple[Rewrite, ...] = ()  # fields that never match, rewritten to any valid value


def whole_item(pattern: str, meaning: Meaning, fields: tuple[FieldName, ...] = ()) -> Rewrite:
    """Build a substitution whose regex must match a whole comma-separated item of a field.

    `meaning` is the replacement, as for `re.sub`. No `fields` means all fields.
    """
    return Rewrite(rf"(?<![^,])(?:{pattern})(?![^,])", meaning, fields)


def the_first_run(runs: list[datetime], at: int) -> bool:
    return at == 0


def _starts_before_the_moved_run(crossing: Crossing) -> bool:
    change, runs = crossing.change, crossing.runs
    is_pending = bool(runs) and runs[0] < change.at + timedelta(seconds=change.seconds)
    return change.at - SECOND <= crossing.after and is_pending and crossing.moves_a_run()


def _starts_in_the_unused_second_pass(crossing: Crossing) -> bool:
    return crossing.change.at <= crossing.after and crossing.runs_in_one_pass()


START_LOSES_MOVED_RUN = ClockDefect("start-at-change", "gap", _starts_before_the_moved_run)
START_IN_SECOND_PASS = ClockDefect("start-at-change", "overlap", _starts_in_the_unused_second_pass)
