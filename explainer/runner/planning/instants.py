"""Asks the engine for a job's instants: its scheduled times, as Unix timestamps in seconds."""

import time
from datetime import UTC, datetime

from msgspec import Struct

from explainer.dialects import dialect_named
from explainer.engine.search import find_runs
from explainer.engine.timing import Interval, Reboot, Timing
from explainer.engine.wall_times import BACKWARD, FORWARD
from explainer.errors import ScheduleError
from explainer.inputs import zone_from
from explainer.runner.config.definitions import ResolvedJob
from explainer.syntax import parse_as

MAX_COUNTED = 2000


def rfc3339(instant: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(instant))


class DueInstants(Struct, frozen=True):
    """The Unix times at which a job was due, from `first` until now.

    `latest` lists only the last ones, and `following` is the next time still to come, if any.
    """

    first: int
    latest: list[int]
    count: int | None
    """None if there were too many to count quickly."""
    following: int | None


class JobTimetable(Struct, frozen=True):
    timing: Timing | None
    timezone: str

    @property
    def runs_at_start(self) -> bool:
        return isinstance(self.timing, Reboot)

    def after(self, moment: float) -> int | None:
        return next(iter(self._runs(moment, 1)), None)

    def due(self, first: int, now: float, listed: int) -> DueInstants:
        """Return the scheduled Unix times from `first` to `now`, listing only the last `listed`."""
        if isinstance(self.timing, Interval):
            instants = range(first, int(now) + 1, self.timing.seconds)
            return DueInstants(
                first, list(instants[-listed:]), len(instants), self.after(instants[-1])
            )
        passed = [first]
        while len(passed) <= MAX_COUNTED:
            batch = self._runs(passed[-1], len(passed))
            passed += (instant for instant in batch if instant <= now)
            if not batch or batch[-1] > now:
                following = next((instant for instant in batch if instant > now), None)
                return DueInstants(first, passed[-listed:], len(passed), following)
        return DueInstants(
            first, self._runs(now + 1, listed, BACKWARD)[::-1], None, self.after(now)
        )

    def _runs(self, moment: float, count: int, way: int = FORWARD) -> list[int]:
        if self.timing is None:
            return []
        start = datetime.fromtimestamp(int(moment), UTC)
        runs = find_runs(self.timing, zone_from(self.timezone), start, count, way)
        return [int(run.timestamp()) for run in runs]


def build_timetable(job: ResolvedJob) -> JobTimetable:
    parsed = parse_as(job.config, dialect_named(job.dialect), job.name)
    return JobTimetable(parsed.timing, job.timezone)


def build_timetable_or_empty(job: ResolvedJob) -> JobTimetable:
    """Parse the job's schedule into an object that gives its run times.

    If this release cannot parse the stored schedule, the result has no runs.
    """
    try:
        return build_timetable(job)
    except ScheduleError:
        return JobTimetable(None, job.timezone)
