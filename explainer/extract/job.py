"""The records for a kind of file, and for what its reader finds."""

from collections.abc import Callable, Iterable
from datetime import datetime

from msgspec import Struct

from explainer.errors import ScheduleError
from explainer.extract.clues import Clue
from explainer.extract.file import File
from explainer.syntax import Dialect


class Remark(Struct, frozen=True):
    """A warning that only the file around a schedule can give."""

    code: str  # a key of `warnings.in_files.MESSAGES`
    values: dict[str, str] = {}  # for its message
    fix: str | None = None
    is_of_daemon: bool = False  # it does not hold if `--dialect` names another scheduler


class Found(Struct, frozen=True):
    """One schedule in a file."""

    line: int
    text: str | None  # as the scheduler gets it; None where the value is not known
    # A name, or the record of a product that borrows a grammar. None where nothing names one.
    dialect: str | Dialect | None = None
    zone: str | None = None  # None leaves it to the scheduler: UTC, or the machine's
    zone_unknown: bool = False  # a zone is set, to a value that is not known
    zone_is_exact: bool = False  # letter case is known to matter to the scheduler
    disabled: bool = False
    comment: str | None = None  # None takes the comment on its line, or just above
    name: str | None = None  # what the file calls the job
    error: ScheduleError | None = None  # what the reader knows to be wrong, or cannot check
    remarks: tuple[Remark, ...] = ()
    silenced: tuple[str, ...] = ()  # the codes of warnings that do not hold here
    is_window: bool = False  # the job may start at any time that matches, and need not
    days_later: int = 0  # each run is put off by so many days
    starts: datetime | None = None  # there are no runs before this
    ends: datetime | None = None  # nor after this
    file: File | None = None  # where `line` is, if not in the file being read
    is_line: bool = False  # as in a crontab, `text` may go on with a command
    command: str = ""  # never shown, but for its program's name on the page
    zone_variable: str | None = None  # `CRON_TZ` or `TZ`, where a crontab sets one
    is_spare: bool = False  # a fallback result, dropped if another file accounts for the value
    pitfalls: frozenset[str] = frozenset()  # as on a Reading
    clue: Clue | None = None  # the scheduler to try first, where none is named


class Kind(Struct, frozen=True, eq=False):
    """A module of `files.kinds` or `files.code` defines one or more, and they are picked up."""

    paths: tuple[str, ...]  # globs for the end of a path, in lower case: `*.py`, `cron.d/*`
    words: tuple[str, ...]  # in lower case; a file with none of them is not read. () reads all.
    # Raises ScheduleError if it cannot read the file, which is then listed as skipped.
    read: Callable[[File], Iterable[Found]]
    looks_like: Callable[[str], object] | None = None  # recognises it where there is no file name
    is_fallback: bool = False  # counts only for values that no other kind accounts for
