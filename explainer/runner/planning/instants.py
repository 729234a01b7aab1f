"""The whole seconds at which a job runs, as the engine gives them."""

import time
from datetime import UTC, datetime

from msgspec import Struct

from explainer.dialects import dialect_named
from explainer.engine.search import find_runs
from explainer.engine.timing import Interval, Reboot, Timing
from explainer.engine.wall_times import BACKWARD, FORWARD
from explainer.errors import ScheduleError
from explainer.inputs import zone_from
from explainer.runner.config.definitions import Job
from explainer.syntax import parse_as

MAX_COUNTED = 2000


def rfc3339(instant: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(instant))


class Due(Struct, frozen=True):
    """The instants from `first` up to some moment. Only the latest are listed."""

    first: int
    latest: list[int]
    count: int | None
    """None if there were too many to count quickly."""
    following: int | None


class Timetable(Struct, frozen=True):
    timing: Timing | None
    timezone: str

    @property
    def runs_at_start(self) -> bool:
        return isinstance(self.timing, Reboot)

    def after(self, moment: float) -> int | None:
        return next(iter(self._runs(moment, 1)), None)

    def due(self, first: int, now: float, listed: int) -> Due:
        """What has come due by `now`, starting with the instant `first`."""
        if isinstance(self.timing, Interval):
            instants = range(first, int(now) + 1, self.timing.seconds)
            return Due(first, list(instants[-listed:]), len(instants), self.after(instants[-1]))
        passed = [first]
        while len(passed) <= MAX_COUNTED:
            batch = self._runs(passed[-1], len(passed))
            passed += (instant for instant in batch if instant <= now)
            if not batch or batch[-1] > now:
                following = next((instant for instant in batch if instant > now), None)
                return Due(first, passed[-listed:], len(passed), following)
        return Due(first, self._runs(now + 1, listed, BACKWARD)[::-1], None, self.after(now))

    def _runs(self, moment: float, count: int, way: int = FORWARD) -> list[int]:
        if self.timing is None:
            return []
        start = datetime.fromtimestamp(int(moment), UTC)
        runs = find_runs(self.timing, zone_from(self.timezone), start, count, way)
        return [int(run.timestamp()) for run in runs]


def timetable_of(job: Job) -> Timetable:
    parsed = parse_as(job.config, dialect_named(job.dialect), job.name)
    return Timetable(parsed.timing, job.timezone)


def timetable_if_readable(job: Job) -> Timetable:
    """A schedule that another release stored may be refused by this one. It has no instants."""
    try:
        return timetable_of(job)
    except ScheduleError:
        return Timetable(None, job.timezone)
