"""`cron-explainer convert`."""

import os
import sys
from pathlib import Path
from typing import Any, NoReturn, TextIO

import click

from explainer.cli.streams import call_or_exit, print_json, read_argument, refuse
from explainer.conversion.crontabs.targets import TARGETS
from explainer.dialects import DIALECTS, canonical_name
from explainer.errors import ScheduleError
from explainer.usecases.convert import convert
from explainer.usecases.move_crontab import MoveRemark, move_crontab

_LONGEST_CRONTAB = 1_000_000


# An expression may start with a dash, as a line of YAML does.
@click.command("convert", context_settings={"ignore_unknown_options": True})
@click.argument("expression", required=False)
@click.option("--to", required=True, help=f"One of {', '.join(DIALECTS)}.")
@click.option("--dialect", help="The dialect to read.  [default: detected]")
@click.option("--timezone", help="The zone that the schedule runs in.  [default: the paste's]")
@click.option("--to-timezone", help="Move the times to this zone's clock.")
@click.option("--locale", help="A language tag, such as nl or pt-BR.  [default: en]")
@click.option("--seed", help="A Jenkins job's name, which resolves H.")
@click.option("--snippet", is_flag=True, help="Print the file or command to paste instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the API's JSON.")
@click.option(
    "--file",
    type=click.File(encoding="utf-8-sig"),
    help=f"Move a whole crontab, with its commands, to {', '.join(TARGETS)}.",
)
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="With --file: the folder to write to.  [default: print the files]",
)
@click.option("--user", help="With --file: the user whose crontab it is.")
@click.option("--system", is_flag=True, help="With --file: each line names its user.")
def command(
    expression: str | None,
    file: TextIO | None,
    snippet: bool,
    as_json: bool,
    seed: str | None,
    output: Path | None,
    user: str | None,
    system: bool,
    **options: Any,
) -> None:
    """Write a schedule for another scheduler, or for another time zone.

    EXPRESSION is whatever you would paste, in quotes; - reads it from standard input.
    The lines go to standard output, and notes to standard error.
    """
    if (expression is None) == (file is None) or (not file and (output or user or system)):
        raise click.UsageError("Give either an EXPRESSION, or --file with its options.")
    if file:
        _move(file, output, as_json, user=user, system=system, **options)
    conversion = call_or_exit(
        lambda: convert(read_argument(expression or ""), seed=seed, **options), as_json
    )
    click.echo(conversion.snippet if snippet else "\n".join(conversion.expressions))
    for note in conversion.notes:
        click.echo(f"* {note}", err=True)


def _move(file: TextIO, output: Path | None, as_json: bool, **options: Any) -> NoReturn:
    if canonical_name(options["to"]) not in TARGETS:
        raise click.UsageError(f"With --file, --to is one of {', '.join(TARGETS)}.")
    try:
        text = file.read(_LONGEST_CRONTAB + 1)
    except UnicodeDecodeError:
        raise click.ClickException(f"{file.name} is not UTF-8 text.") from None
    if len(text) > _LONGEST_CRONTAB:
        raise click.ClickException(f"{file.name} is over {_LONGEST_CRONTAB:,} characters.")
    try:
        move = move_crontab(text, Path(file.name).absolute().as_posix(), **options)
    except ScheduleError as error:
        refuse(error, as_json)
    if not (move.files or move.left_behind):
        raise click.ClickException(f"{file.name} holds no job.")
    if output:
        _write(move.files, output)
    if as_json:
        print_json(move)
    else:
        for name, content in move.files.items():
            click.echo(output / name if output else f"# {name}\n{content}")
        _tell("*", move.notes)
        _tell("! Warning,", move.warnings)
        _tell("! Not carried over,", move.left_behind)
    sys.exit(1 if move.left_behind else 0)


def _write(files: dict[str, str], folder: Path) -> None:
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise click.ClickException(f"Nothing was written: {folder} has {', '.join(taken)} already.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            # As private as a crontab, since a command may hold a password.
            (folder / name).touch(0o600, exist_ok=False)
            (folder / name).write_text(content, encoding="utf-8", newline="\n")
    except OSError as error:
        raise click.ClickException(f"Cannot write to {folder}: {error.strerror}") from None


def _tell(mark: str, remarks: list[MoveRemark]) -> None:
    for remark in remarks:
        plural = "s" * (len(remark.lines) > 1)
        where = f" line{plural} {', '.join(map(str, remark.lines))}:" if remark.lines else ""
        code = f" [{remark.code}]" if remark.code else ""
        click.echo(f"{mark}{where}{code} {remark.message}", err=True)
        for line in (remark.fix or "").splitlines():
            click.echo(f"  → {line}", err=True)
