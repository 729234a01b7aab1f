"""Defines `Job`, a scheduled job found in a text, and `Product`, which finds such jobs."""

from collections.abc import Callable, Iterable
from datetime import datetime
from enum import Enum, auto
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError, Span
from explainer.extract.file import File
from explainer.syntax import Dialect

# The variables that change what a date test in a command does.
COMMAND_SETTINGS = ("SHELL", "TZ", "LANG", "LC_ALL", "LC_TIME")


class Remark(Struct, frozen=True):
    """A note for the user about the settings or code around a schedule, such as an ignored zone."""

    code: str  # a key of `diagnose.warnings.job_facts.MESSAGES`
    values: dict[str, str] = {}  # for its message
    fix: str | None = None
    is_daemon_specific: bool = False  # dropped if the user picks another scheduler


def disabled_by(setting: str) -> Remark:
    """Build the note that says a job is disabled by a setting, such as `suspend: true`."""
    return Remark("setting", {"setting": setting})


class Zone(Struct, frozen=True):
    """A job's time zone as it is written in the text, before the name is validated."""

    name: str | None  # None if a zone is set, but to a value that is not known
    at: int | None = None  # the offset of the name in the text
    variable: str | None = None  # `CRON_TZ` or `TZ`, if a crontab's line sets it
    is_typed: bool = False  # typed by a person, so an offset or a city is accepted
    is_exact: bool = False  # the scheduler refuses a name in the wrong letter case
    assumed: tuple[Remark, ...] = ()  # the variable defaults that were used to get `name`
    needs: str | None = None  # the variable that an unknown zone depends on


class Trait(Enum):
    """A fact about how a schedule is written in code, which may deserve a warning."""

    OMITTED_MINUTE = auto()  # `crontab(hour=3)`, which runs sixty times
    POSITIONAL_DAYS = auto()  # the day fields are given without their keywords
    TRIGGER_IGNORES_ZONE = auto()  # the scheduler has a zone, which this trigger does not get


class Job(Struct, frozen=True):
    """One scheduled job found in a file or a paste, with all the text says about when it runs."""

    line: int = 1
    text: str | None = None  # the schedule as its scheduler gets it; None if it is not known
    # The scheduler that the text names: a dialect's name, or a product's variant of one.
    dialect: str | Dialect | None = None
    zone: Zone | None = None  # None leaves it to the scheduler: UTC, or the machine's
    name: str | None = None

    # Where the job is written.
    file: File | None = None  # the file of `line`, if that is not the file being read
    span: Span | None = None  # the offsets of `text`, or of the code it was derived from
    is_verbatim: bool = True  # false if `text` was derived from code like `crontab(hour=3)`
    # For such code, converts a cron expression back to code, so that a fix can be written in.
    respell: Callable[[str], str] | None = None
    is_line: bool = False  # `text` is a whole line, so a command may follow the schedule
    command: str = ""  # a crontab's command; it may hold a password, so it is never shown
    script: str = ""  # the shell command of a job outside a crontab, if it may test the date
    environment: tuple[tuple[str, str], ...] = ()  # those of `COMMAND_SETTINGS` that the job sets
    comment: str | None = None  # None takes the comment on the job's line, or just above it

    # Used only if the text names no scheduler.
    is_bare: bool = False  # the text is just an expression or a crontab line, not a guess
    likely_dialect: Dialect | None = None  # tried first, as the key's name suggests it

    # Settings that cancel or move runs.
    disabled: bool = False  # suspended, paused or commented out
    off_reason: Remark | None = None  # why, if it is `disabled`; otherwise this is ignored
    starts: datetime | None = None  # there are no runs before this
    ends: datetime | None = None  # nor after this
    skips_first_run: bool = False  # the first match after `starts` is no run, as in Airflow
    days_later: int = 0  # each run is put off by this many days
    random_delay: int = 0  # each run starts at a random time up to this many seconds later
    is_window: bool = False  # the schedule says when the job may run, not when it does
    is_conditional: bool = False  # a condition in the code decides on each run
    assumed: tuple[Remark, ...] = ()  # values taken from defaults that a deployment can override

    # What the product knows beyond the schedule.
    error: ScheduleError | None = None  # what is wrong, or why the runs cannot be told
    needs: str | None = None  # the variable that an unknown `text` depends on
    rendered_by: str | None = None  # a command that prints the job with all its values filled in
    remarks: tuple[Remark, ...] = ()
    traits: frozenset[Trait] = frozenset()
    silenced: tuple[str, ...] = ()  # the codes of warnings to leave out for this job
    joins_neighbours: bool = (
        False  # forms one schedule with its neighbours, like `OnCalendar=` lines
    )
    drop_if_used_elsewhere: bool = False  # drop it if another file turns out to use the same value
    is_input: bool = False  # it only feeds another job, so drop it if that one is listed

    @property
    def scheduler(self) -> Dialect | None:
        return DIALECTS[self.dialect] if isinstance(self.dialect, str) else self.dialect

    @property
    def guessed(self) -> bool:
        """Return True if the job's scheduler has to be guessed, as no text around it names one.

        This is False for a bare expression or crontab line, although that names none either.
        """
        return not (self.dialect or self.is_bare)

    @property
    def zone_is_unknown(self) -> bool:
        """Return True if the job's time zone is set to a value that could not be worked out.

        A crontab's `TZ` line does not count, since it has no effect on when jobs run.
        """
        return bool(self.zone and self.zone.name is None and self.zone.variable != "TZ")

    def unknown_value(self) -> ScheduleError:
        """Build the error for a job whose schedule, or else zone, is an unresolved variable."""
        if self.text is None:
            return ScheduleError("placeholder", variable=self.needs, command=self.rendered_by)
        variable = self.zone and self.zone.needs
        return ScheduleError("zone-placeholder", variable=variable, command=self.rendered_by)


class Product(Struct, frozen=True, eq=False):
    """A tool that schedules jobs, such as Kubernetes or Celery, and how to find them in a file.

    Each module of `extract.products` defines one or more.
    """

    paths: tuple[str, ...]  # globs for the end of a path, in lower case: `*.py`, `cron.d/*`
    words: tuple[str, ...]  # in lower case; a text with none of them is not read. () reads all.
    # Finds the jobs. It raises ScheduleError for an unreadable file, which is listed as skipped.
    read: Callable[[File], Iterable[Job]]
    # A paste has no path to match, so it is read if it passes this test, or if there is none.
    looks_like: Callable[[str], object] | None = None


def mark_unsupported(job: Job) -> Job:
    """Mark a job as unchecked: its scheduler may accept it, but we cannot work out its runs."""
    return replace(job, text=None, is_verbatim=False, error=ScheduleError("own-syntax"))


@cache
def dialect_variant(name: str, title: str, **differences: Any) -> Dialect:
    """Return a copy of the cron dialect `name` for a product that uses the same syntax.

    `title` is the product's name in messages, and `differences` overrides fields of the dialect.
    """
    return DIALECTS[name].variant(title=title, **differences)
