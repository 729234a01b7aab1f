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


class MoveTarget(Struct, frozen=True):
    dialect: str
    write: Callable[[Sequence[TimedJob]], Files]
    runs_at_boot: bool = False
    takes_user: Callable[[str], bool] = lambda user: False
    takes_variable: Callable[[str], bool] = lambda name: True
    is_elsewhere: bool = True  # the command no longer has the machine's files and programs


def as_yaml(*documents: object) -> str:
    return yaml.safe_dump_all(documents, sort_keys=False, allow_unicode=True, width=sys.maxsize)
