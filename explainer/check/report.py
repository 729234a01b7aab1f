"""What a check gives back; also the JSON of `/api/check` and `check --json`."""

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
    """Why a schedule was refused, or left unchecked."""

    code: str
    message: str
    fix: str | None = None


class Finding(Struct, frozen=True, gc=False):
    """One schedule, or one thing that should have been a schedule."""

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
    scheduler: str | None = None  # its name for people: a product may borrow another's `dialect`
    assumed: list[str] = []  # a sentence for each default that a deployment can override
    name: str | None = None  # the job's

    @property
    def concerns(self) -> list[Advice]:
        """The warnings that ask for a change. Switching a job off is deliberate."""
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
    """What became of one schedule since an earlier commit."""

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
    """The coming week, on the viewer's clock. The first 24 hours are the coming day."""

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
