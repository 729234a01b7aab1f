"""Input and output that the commands share: reading a schedule, and printing JSON and errors."""

import codecs
import os
import sys
from collections.abc import Callable
from typing import NoReturn, TypeVar

import click
import msgspec

from explainer.errors import ScheduleError, to_problem
from explainer.extract.file import MAX_PASTE

T = TypeVar("T")
_LONGEST_CHARACTER = 4  # bytes


def call_or_exit(ask: Callable[[], T], as_json: bool) -> T:
    """Call a use case and return its result, for the command to print as text.

    If it raises a `ScheduleError`, or if `as_json` is set, print the error or the JSON and exit.
    """
    try:
        answer = ask()
    except ScheduleError as error:
        refuse(error, as_json)
    if as_json:
        print_json(answer)
        sys.exit(0)
    return answer


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def refuse(error: ScheduleError, as_json: bool) -> NoReturn:
    """Print an already translated error, as text or JSON, and exit with status 1."""
    if as_json:
        print_json(to_problem(error))
        sys.exit(1)
    click.secho(str(error), fg="red", err=True)
    # Only `compare` names the argument at fault, and it reads English itself.
    if error.code == "no-schedule" and not error.argument:
        click.echo("To write a schedule from English, use `cron-explainer compose`.", err=True)
    # The bare expression rather than the paste, whose command may hold a password.
    if error.expression and error.expression_span and error.expression.isprintable():
        start, end = error.expression_span
        click.echo(f"\n  {error.expression}\n  {' ' * start}{'^' * (end - start)}", err=True)
    if error.workaround:
        click.echo(f"\n{error.workaround.snippet}", err=True)
    if error.fix:
        click.echo("\n→ " + error.fix.replace("\n", "\n  "), err=True)
    sys.exit(1)


def read_argument(argument: str) -> str:
    """Return a command-line argument's text, or standard input if the argument is `-`.

    Input is read only to just past the length limit, which is enough to reject it.
    """
    if argument != "-":
        return os.fsencode(argument).decode(errors="replace")
    data = sys.stdin.buffer.read(_LONGEST_CHARACTER * (MAX_PASTE + 2))
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell saves
    return data.decode("utf-16" if is_utf16 else "utf-8", errors="replace")
