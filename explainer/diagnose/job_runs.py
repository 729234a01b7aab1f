"""Finds a job's real runs: its schedule's matches, limited by its start, end and paused state."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.engine.effects import Hit, find_hits
from explainer.engine.matching import fires_at
from explainer.engine.search import find_runs
from explainer.engine.timing import END_OF_TIME, START_OF_TIME, Interval, Reboot, Timing
from explainer.engine.wall_times import FORWARD
from explainer.engine.zones import SECOND
from explainer.extract import Reading
from explainer.extract.shell import may_test_date


class JobRuns(Struct, frozen=True):
    """Finds a job's runs, allowing for its start, end, delay and paused state.

    Every use case gets runs from here, so that none can overlook one of these facts.
    """

    timing: Timing
    zone: ZoneInfo
    first: datetime | None = None  # in UTC, like `last`; an interval has a run at this moment
    last: datetime | None = None
    days_later: int = 0
    is_off: bool = False
    is_window: bool = False  # the matches are times when it may run, so none is listed as a run

    @property
    def is_plain(self) -> bool:
        """Whether no start, end, delay, pause or window makes the runs differ from `timing`."""
        return not (self.first or self.last or self.days_later or self.is_off or self.is_window)

    @property
    def is_unfixed(self) -> bool:
        """Whether the times depend on when the job is started: at boot, or an undated interval."""
        timing = self.timing
        return isinstance(timing, Reboot) or (isinstance(timing, Interval) and not self.first)

    def is_disabled(self, moment: datetime) -> bool:
        return self.is_off or bool(self.last and self.last < moment)

    def search_start(self, after: datetime) -> datetime:
        """Return `after`, or the last second before the job starts if that is later."""
        return max(after, self.first - SECOND) if self.first else after

    def find(self, start: datetime, count: int, way: int = FORWARD) -> list[datetime]:
        """Return up to `count` runs strictly past `start` (in UTC), nearest first.

        `way` is `FORWARD` for later runs, or `BACKWARD` for earlier ones.
        """
        if self.is_plain:
            return find_runs(self.timing, self.zone, start, count, way)
        if self.is_off or self.is_window:
            return []
        if way == FORWARD:
            start = self.search_start(start)
        elif self.last:
            start = min(start, self.last + SECOND)
        if self.first and isinstance(self.timing, Interval):
            # The search counts from `start`, so move that back onto the interval's own beat.
            lead = (start - self.first) * way % timedelta(seconds=self.timing.seconds)
            start -= way * min(lead, start - START_OF_TIME if way > 0 else END_OF_TIME - start)
        runs = find_runs(self.timing, self.zone, self.match_for(start), count, way)
        if self.days_later:
            delay = timedelta(self.days_later)
            runs = [run + delay for run in runs if END_OF_TIME - run > delay]
        return [run for run in runs if self._is_in_period(run)]

    def includes(self, instant: datetime) -> bool:
        """Return whether the job runs in the same second as `instant`.

        For an interval, `first` must be set.
        """
        if self.is_off or not self._is_in_period(instant):
            return False
        if self.first and isinstance(self.timing, Interval):
            return (instant - self.first) // SECOND % self.timing.seconds == 0
        return fires_at(self.timing, self.zone, self.match_for(instant))

    def match_for(self, run: datetime) -> datetime:
        """Return the scheduled time that leads to `run`, by undoing the `days_later` delay."""
        if not self.days_later:
            return run
        delay = min(timedelta(self.days_later), run - START_OF_TIME)
        return (run.astimezone(self.zone) - delay).astimezone(UTC)

    def hits(self, start: datetime, end: datetime) -> list[Hit]:
        """Return the clock changes from `start` to `end` (in UTC) that affect a run.

        The list is empty if the job is paused, runs days after its scheduled time, or has only a
        window in which it may run.
        """
        if self.is_off or self.is_window or self.days_later:
            return []
        start, end = self.search_start(start), min(end, self.last or end)
        return find_hits(self.timing, self.zone, start, end) if start < end else []

    def _is_in_period(self, run: datetime) -> bool:
        return not ((self.first and run < self.first) or (self.last and run > self.last))


def with_date_test(reading: Reading, zone: ZoneInfo, after: datetime) -> Reading:
    """Narrow the schedule to the days that a shell condition on `date` in its command selects.

    An example is `[ $(date +%u) = 1 ] && backup`. `zone` is the scheduler's, and is needed since a
    test may count seconds or read another zone's clock.
    """
    job = reading.job
    command = (job.command or reading.command) if reading.command else job.script
    if not command or reading.is_tested or not may_test_date(command):
        return reading
    from explainer.diagnose.date_tests import narrow_to_test

    return replace(narrow_to_test(reading, command, zone, after), is_tested=True)


def job_runs(reading: Reading, zone: ZoneInfo) -> JobRuns:
    """Build the `JobRuns` for a job, from its schedule, start, end, delay and paused state."""
    job, timing = reading.job, reading.parsed.timing
    first, last = _in_utc(job.starts, zone), _in_utc(job.ends, zone)
    if job.skips_first_run:
        # Airflow 2's dates bound the starts of intervals, and a run comes when its interval ends.
        matches = JobRuns(timing, zone, first)
        if first and (opening := matches.find(first - SECOND, 2))[1:]:
            first = opening[1].astimezone(UTC)
        if last and (closing := matches.find(last, 1)):
            last = closing[0].astimezone(UTC)
    return JobRuns(timing, zone, first, last, job.days_later, job.disabled, job.is_window)


def _in_utc(moment: datetime | None, zone: ZoneInfo) -> datetime | None:
    if moment is None:
        return None
    aware = moment.replace(microsecond=0, tzinfo=moment.tzinfo or zone)
    return min(max(aware, START_OF_TIME), END_OF_TIME).astimezone(UTC)
