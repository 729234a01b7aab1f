"""The result types of a check, which are also the JSON of `/api/check` and `check --json`."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from explainer.diagnose.warnings.job_facts import SWITCHED_OFF
from explainer.diagnose.warnings.registry import Advice

# Errors that make a schedule `unchecked`: it may be fine, but its runs cannot be worked out.
UNCHECKED = {
    "may-be-changed",
    "placeholder",
    "zone-placeholder",
    "own-syntax",
    "not-supported",
    "random-value",
    "relative-timer",
}


class Fault(Struct, frozen=True):
    """The reason why a schedule is invalid, or could not be checked."""

    code: str
    message: str
    fix: str | None = None


class Finding(Struct, frozen=True, gc=False):
    """The result of checking one schedule, or text that should have been a schedule."""

    file: str | None
    line: int
    status: Literal["ok", "error", "unchecked"]
    expression: str | None = None  # never holds a command
    dialect: str | None = None
    timezone: str | None = None
    description: str | None = None
    next_run: datetime | None = None  # in the viewer's zone if one was given, else in `timezone`
    is_example: bool = False  # the next run uses a made-up Jenkins job name
    error: Fault | None = None  # set unless the status is `ok`
    warnings: list[Advice] = []
    guessed: bool = False  # nothing names the scheduler, so `dialect` is only one that accepts it
    disabled: bool = False  # the job is switched off, and has no next run
    scheduler: str | None = None  # the display name; a product may use another's `dialect`
    assumed: list[str] = []  # a sentence for each default that a deployment can override
    name: str | None = None  # the job's name

    @property
    def concerns(self) -> list[Advice]:
        """The warnings that call for action: all except the one that a job is switched off."""
        return [each for each in self.warnings if each.code != SWITCHED_OFF]

    @property
    def off_reason(self) -> str | None:
        """The sentence that says why the job is off, if it is."""
        return next((each.message for each in self.warnings if each.code == SWITCHED_OFF), None)


class Skipped(Struct, frozen=True):
    """A file that may hold schedules, and was not read."""

    file: str | None
    line: int  # where reading stopped, if that is known, or else 1
    code: str
    reason: str


class Change(Struct, frozen=True):
    """A schedule that was added, removed or changed since an earlier commit."""

    change: Literal["added", "removed", "changed"]
    before: Finding | None
    after: Finding | None

    @property
    def latest(self) -> Finding:
        finding = self.after or self.before
        assert finding
        return finding


class Hour(Struct, frozen=True):
    start: datetime
    runs: int
    jobs: int  # how many schedules those runs belong to


class Row(Struct, frozen=True):
    schedule: int  # an index into `Report.schedules`
    runs: list[int]  # one count for each of `Timeline.hours`


class Together(Struct, frozen=True):
    """Schedules that start in the same minute."""

    schedules: list[int]  # indexes into `Report.schedules`
    first: datetime
    times: int  # in how many minutes of the week they all start


class Peak(Struct, frozen=True):
    """An hour of the day in which many jobs start."""

    hour: int  # from 0 to 23
    jobs: list[int]  # how many start in it on each day of the week, from Monday


class Timeline(Struct, frozen=True):
    """How many runs each hour of the coming week has, in the viewer's time zone."""

    timezone: str
    hours: list[Hour]  # 168, from the current one; runs that are already past do not count
    rows: list[Row]  # one for each `ok` schedule
    busiest: list[int]  # for each of `peaks`, the index into `hours` of its busiest day
    together: list[Together]  # the largest groups first
    peaks: list[Peak]  # the most jobs first
    frequent: list[int]  # schedules that run every few minutes; they join no peak and no group


class Report(Struct, frozen=True):
    schedules: list[Finding]
    timeline: Timeline
    skipped: list[Skipped] = []
