"""The record of a job that was found in a text, and of a product that finds such jobs."""

from collections.abc import Callable, Iterable
from datetime import datetime
from enum import Enum, auto

from msgspec import Struct

from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError, Span
from explainer.extract.file import File
from explainer.syntax import Dialect

# The variables that change what a date test in a command does.
COMMAND_SETTINGS = ("SHELL", "TZ", "LANG", "LC_ALL", "LC_TIME")


class Remark(Struct, frozen=True):
    """A warning that only the text around a schedule can give."""

    code: str  # a key of `diagnose.warnings.job_facts.MESSAGES`
    values: dict[str, str] = {}  # for its message
    fix: str | None = None
    is_of_daemon: bool = False  # it does not hold if the user names another scheduler


def off_by(setting: str) -> Remark:
    """Return the reason for a job that a setting such as `suspend: true` switches off."""
    return Remark("setting", {"setting": setting})


class Zone(Struct, frozen=True):
    """A time zone as the text around a schedule writes it."""

    name: str | None  # None if a zone is set, but to a value that is not known
    at: int | None = None  # the offset of the name in the text
    variable: str | None = None  # `CRON_TZ` or `TZ`, if a crontab's line sets it
    is_typed: bool = False  # a person typed it, so an offset or a city will do
    is_exact: bool = False  # the scheduler refuses a name in the wrong letter case
    assumed: tuple[Remark, ...] = ()  # the defaults that `name` rests on
    needs: str | None = None  # the variable that an unknown zone depends on


class Trait(Enum):
    """Something that a call in code shows, and that its cron fields do not."""

    OMITTED_MINUTE = auto()  # `crontab(hour=3)`, which runs sixty times
    POSITIONAL_DAYS = auto()  # the day fields are given without their keywords
    TRIGGER_IGNORES_ZONE = auto()  # the scheduler has a zone, which this trigger does not get


class Job(Struct, frozen=True):
    """One scheduled job, with all that its text says about when it runs."""

    line: int = 1
    text: str | None = None  # the schedule as its scheduler gets it; None if it is not known
    # The scheduler that the text names: a dialect's name, or a product's variant of one.
    dialect: str | Dialect | None = None
    zone: Zone | None = None  # None leaves it to the scheduler: UTC, or the machine's
    name: str | None = None

    # Where it stands.
    file: File | None = None  # the file of `line`, if that is not the file being read
    span: Span | None = None  # the offsets of `text`, or of the code that means it
    is_verbatim: bool = True  # false if `span` is code that only means `text`: `crontab(hour=3)`
    # For such code, gives the code that would mean another expression.
    respell: Callable[[str], str] | None = None
    is_line: bool = False  # `text` is a whole line, so a command may follow the schedule
    command: str = ""  # a crontab's command; it may hold a password, so it is never shown
    script: str = ""  # the shell command of a job outside a crontab, if it may test the date
    environment: tuple[tuple[str, str], ...] = ()  # those of `COMMAND_SETTINGS` that the job sets
    comment: str | None = None  # None takes the comment on the job's line, or just above it

    # If no scheduler is named.
    is_bare: bool = False  # it is only an expression or a crontab line, so detection is no guess
    likely_dialect: Dialect | None = None  # tried first, since its users write such a key

    # Which of the schedule's runs happen, and when.
    disabled: bool = False  # suspended, paused or commented out
    off_reason: Remark | None = None  # why, if it is `disabled`; otherwise this is ignored
    starts: datetime | None = None  # there are no runs before this
    ends: datetime | None = None  # nor after this
    skips_first_run: bool = False  # the first match from `starts` on only opens an interval
    days_later: int = 0  # each run is put off by this many days
    random_delay: int = 0  # each run starts at a random time up to this many seconds later
    is_window: bool = False  # the job may start at any time that matches, and need not
    is_conditional: bool = False  # a condition in the code decides on each run
    assumed: tuple[Remark, ...] = ()  # values taken from defaults that a deployment can override

    # What the product knows beyond the schedule.
    error: ScheduleError | None = None  # what is wrong, or why the runs cannot be told
    needs: str | None = None  # the variable that an unknown `text` depends on
    rendered_by: str | None = None  # a command that prints the job with all its values filled in
    remarks: tuple[Remark, ...] = ()
    traits: frozenset[Trait] = frozenset()
    silenced: tuple[str, ...] = ()  # the codes of warnings that do not hold here
    adds_up: bool = False  # it is one schedule together with its neighbours, as in a timer
    is_spare: bool = False  # drop it if another file turns out to use the same value

    @property
    def scheduler(self) -> Dialect | None:
        return DIALECTS[self.dialect] if isinstance(self.dialect, str) else self.dialect

    @property
    def guessed(self) -> bool:
        """Whether nothing names the scheduler, though there is more than a bare expression."""
        return not (self.dialect or self.is_bare)

    @property
    def zone_is_unknown(self) -> bool:
        """Whether a zone is set to a variable. A crontab's `TZ` moves no job, whatever it is."""
        return bool(self.zone and self.zone.name is None and self.zone.variable != "TZ")

    def unknown_value(self) -> ScheduleError:
        """Return the error for a schedule or, if that is known, a zone that is not."""
        if self.text is None:
            return ScheduleError("placeholder", variable=self.needs, command=self.rendered_by)
        variable = self.zone and self.zone.needs
        return ScheduleError("zone-placeholder", variable=variable, command=self.rendered_by)


class Product(Struct, frozen=True, eq=False):
    """Finds the jobs of one product. Each module of `extract.products` defines one or more."""

    paths: tuple[str, ...]  # globs for the end of a path, in lower case: `*.py`, `cron.d/*`
    words: tuple[str, ...]  # in lower case; a text with none of them is not read. () reads all.
    # Raises ScheduleError if it cannot read the file, which is then listed as skipped.
    read: Callable[[File], Iterable[Job]]
    # Text without a name is offered to every product, unless it fails this test.
    looks_like: Callable[[str], object] | None = None
