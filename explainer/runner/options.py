"""The command-line options and error handling that the runner's commands share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from explainer.open_files import allow_open_files
from explainer.runner.errors import RunnerError
from explainer.runner.logs import escape_controls

_Command = TypeVar("_Command", bound=Callable[..., Any])


# A URL given for a folder, or the reverse, would put a password in a path or a message.
def _no_url(_context: click.Context, _option: click.Parameter, folder: Path) -> Path:
    if re.match(r"[\w+]{2,}:/", folder.as_posix()):
        raise click.BadParameter("it takes a folder; give a URL with --database")
    return folder


def _only_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if url and not re.match(r"[\w+]+://", url):
        raise click.BadParameter("it takes a URL, such as postgresql://... or redis://...")
    return url


def _raise_open_file_limit(_context: click.Context, _option: click.Parameter, requests: int) -> int:
    allow_open_files(4 * requests + 1024)
    return requests


def threads_option(*other_names: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--threads",
        *other_names,
        type=click.IntRange(1, 10_000),
        callback=_raise_open_file_limit,
        default=256,
        show_default=True,
        help="The most requests that can be under way at once.",
    )


data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_no_url,
    default="data",
    envvar="CRON_EXPLAINER_DATA",
    show_default=True,
    show_envvar=True,
    help="The folder for the SQLite ledger and the token.",
)
verbose_option = click.option("--verbose", "-v", is_flag=True, help="Log each successful run too.")


def url_option(name: str, help: str, required: bool = False) -> Callable[[_Command], _Command]:
    variable = f"CRON_EXPLAINER_{name.upper()}"
    return click.option(
        f"--{name}",
        metavar="URL",
        callback=_only_url,
        envvar=[variable, f"{variable}_URL"],
        required=required,
        help=f"{help}  [env var: {variable}]",
    )


@contextmanager
def report_runner_errors() -> Iterator[None]:
    try:
        yield
    except RunnerError as error:
        raise click.ClickException(escape_controls(str(error))) from None
