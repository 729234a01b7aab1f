"""`MoveTarget`, a scheduler that a crontab can be converted to, and helpers to write its files."""

import sys
from collections.abc import Callable, Iterator, Sequence

import yaml
from msgspec import Struct

from explainer.conversion.crontabs.jobs import CrontabJob

Files = Iterator[tuple[str, str]]  # each file's name and content


class TimedJob(Struct, frozen=True):
    """A crontab job with its schedule converted to the target's dialect.

    `lines` are the converted expressions. An `@reboot` job has none.
    """

    job: CrontabJob
    lines: list[str]
    zone: str | None
    command_zone: str | None = None  # the `TZ` in which the command must see the date

    @property
    def environment(self) -> dict[str, str]:
        """The command's environment. `TZ` is `command_zone`, unless the crontab sets its own."""
        return ({"TZ": self.command_zone} if self.command_zone else {}) | self.job.environment

    @property
    def comments(self) -> str:
        """The job's comments as text for a generated file, without control characters or final
        backslashes.
        """
        printable = (
            "".join(c if c.isprintable() else " " for c in line) for line in self.job.comments
        )
        return "".join(line.rstrip("\\ ") + "\n" for line in printable)


class MoveTarget(Struct, frozen=True):
    dialect: str
    write: Callable[[Sequence[TimedJob]], Files]
    runs_at_boot: bool = False
    takes_user: Callable[[str], bool] = lambda user: False
    takes_variable: Callable[[str], bool] = lambda name: True
    has_zone_data: bool = True  # a `TZ` is sure to work where the command runs
    # the command will run without the original machine's files and programs
    is_elsewhere: bool = True


class Quoted(str):
    """A string that is always written to YAML in quotes.

    PyYAML leaves `y`, `08` and `1e6` bare, which other parsers read as a boolean and as numbers.
    """


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    Quoted, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), '"')
)


def as_yaml(*documents: object) -> str:
    return yaml.dump_all(
        documents, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
