"""Parses a crontab into jobs, each with the command, user and variables that cron would give it."""

import re
import shlex
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from explainer.extract.crontabs.lines import crontab_entries
from explainer.extract.crontabs.percent import before_percent, unescape_percents
from explainer.extract.crontabs.programs import main_program_name
from explainer.extract.line_shapes import SYSTEM_PATH, split_line

_SERVICE_USERS = {"root", "www-data", "nobody", "apache"}
_NO_TITLE = re.compile(r"[\d*][\d*,/-]*+\s++[\d*]|@[a-z]|m +h +dom|\w++=|[|.=-]|cron-explainer:")
_LONGEST_TITLE = 200
_NAMING_LENGTH = 1000  # how much of a command is searched for its program


class CrontabJob(Struct, frozen=True):
    line: int
    name: str  # unique in the crontab; only lower-case letters, digits and dashes
    schedule: str
    command: str
    standard_input: str | None
    user: str | None
    variables: dict[str, str]
    comments: list[str]  # the comment lines since the job before, each with its `#`
    title: str  # what the comment just above the job says, if there is one

    @property
    def shell(self) -> str:
        return self.variables.get("SHELL") or "/bin/sh"

    @property
    def environment(self) -> dict[str, str]:
        """The crontab's variables for the command, without cron's own settings such as `MAILTO`."""
        own = ("CRON_TZ", "MAILTO", "MAILFROM", "RANDOM_DELAY")
        return {name: value for name, value in self.variables.items() if name not in own}

    @property
    def script(self) -> str:
        """The command with any standard input piped in, for platforms with no input setting."""
        if self.standard_input is None:
            return self.command
        command = shlex.join([self.shell, "-c", self.command])
        return f"printf %s {shlex.quote(self.standard_input)} | {command}"


def has_user_column(path: str, text: str) -> bool:
    commands = (split_line(line.strip()).command for line in text.splitlines() if line.strip())
    users = {command.split()[0] for command in commands if command}
    return bool(SYSTEM_PATH.search(path) or users & _SERVICE_USERS)


def parse_crontab_jobs(
    text: str, has_users: bool, user: str | None, cuts_at_percent: bool
) -> Iterator[CrontabJob]:
    """Yield a job for each crontab line that is not blank, a comment or a variable.

    A malformed line yields a job whose `command` is empty. With `has_users`, each line names its
    user, as in `/etc/crontab`; otherwise all jobs belong to `user`. With `cuts_at_percent`, the
    text after a `%` is the command's standard input.
    """
    variables: dict[str, str] = {}
    names: dict[str, int] = {}
    lines = [line.strip(" \t") for line in re.split(r"\r\n?|\n", text)]
    entries = list(crontab_entries(enumerate(lines, 1)))
    last = max((number for number, *_, variable in entries if not variable), default=0)
    start = _end_of_stock_header(lines)
    for number, line, _, variable in entries:
        if variable:
            variables.update([variable])
            continue
        # The last job also takes the comments below it.
        comments = [
            each for each in lines[start : None if number == last else number] if each[:1] == "#"
        ]
        title, start = _title(lines[start : number - 1]), number
        # cronie's leading dash only keeps a job out of the log.
        words = re.split(r"[ \t]+", line.removeprefix("-"), maxsplit=1 if "@" in line[:2] else 5)
        *fields, command = words if len(words) in (2, 6) else [*words, ""]
        owner = user
        if has_users:
            owner, command, *_ = *re.split(r"[ \t]+", command, maxsplit=1), ""
        standard_input = None
        if cuts_at_percent:
            command, standard_input = _split_at_percent(command)
        yield CrontabJob(
            line=number,
            name=_new_name(command, names),
            schedule=" ".join(fields),
            command=command,
            standard_input=standard_input,
            user=owner,
            variables=dict(variables),
            comments=comments,
            title=title,
        )


def _end_of_stock_header(lines: list[str]) -> int:
    """Count the lines of instructions that Debian's `crontab -e` puts into a new crontab."""
    if lines[0].startswith("# Edit this file to introduce tasks"):
        for number, line in enumerate(takewhile(lambda line: line[:1] == "#", lines), 1):
            if re.match(r"# m +h +dom", line):
                return number
    return 0


def _title(above: list[str]) -> str:
    """Make a job's title from the comment lines directly above it.

    Commented-out jobs and column headings such as `m h dom mon dow` are left out.
    """
    block = takewhile(lambda line: line[:1] == "#", reversed(above))
    texts = takewhile(
        lambda text: not _NO_TITLE.match(text), (each.strip("# \t") for each in block)
    )
    return " ".join(filter(None, reversed(list(texts))))[:_LONGEST_TITLE]


def _split_at_percent(text: str) -> tuple[str, str | None]:
    """Split a crontab command into the command proper and its standard input, as cron does.

    The first unescaped `%` starts the input, and each later one becomes a newline.
    """
    command = before_percent(text)
    given = text[len(command) + 1 :]
    # In the command, one backslash can escape another. In the input, it escapes only a `%`.
    given = re.sub(r"\\?%", lambda found: "\n" if found[0] == "%" else "%", given)
    return unescape_percents(command), given.removesuffix("\n") + "\n" if given else None


def _new_name(command: str, taken: dict[str, int]) -> str:
    """Make a unique name such as `cron-backup` from a command's program, and add it to `taken`.

    The arguments are never used, since they may hold secrets.
    """
    name = main_program_name(command[:_NAMING_LENGTH]) or ""
    name = re.sub(r"[^a-z0-9]+", "-", name.lower().partition(".")[0])[:36].strip("-") or "job"
    # With the prefix, a unit cannot shadow one of the system's, such as logrotate.timer.
    unique = plain = f"cron-{name}"
    while unique in taken:
        taken[plain] += 1  # the last number that this name was given
        unique = f"{plain}-{taken[plain]}"
    taken[unique] = 1
    return unique
