"""The record of a scheduler that a crontab can move to, and what its writer is given."""

import sys
from collections.abc import Callable, Iterator, Sequence

import yaml
from msgspec import Struct

from explainer.conversion.crontabs.jobs import CrontabJob

Files = Iterator[tuple[str, str]]  # names and texts


class TimedJob(Struct, frozen=True):
    """A job and its schedule in the target's dialect. An `@reboot` job has no lines."""

    job: CrontabJob
    lines: list[str]
    zone: str | None
    command_zone: str | None = None  # the `TZ` in which the command must see the date

    @property
    def environment(self) -> dict[str, str]:
        """The command's variables. A `TZ` that the crontab sets stays as it is."""
        return ({"TZ": self.command_zone} if self.command_zone else {}) | self.job.environment

    @property
    def comments(self) -> str:
        """The job's comment lines, without anything that could end or continue a line."""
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
    is_elsewhere: bool = True  # the command no longer has the machine's files and programs


class Quoted(str):
    """Text that is always written in quotes.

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
