"""The `cron-explainer` command."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

COMMANDS = "explainer.cli.commands"


class LazyCommands(click.Group):
    """Imports only the command that runs, so `explain` never loads the web or runner stacks."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        _shorten_start_up()
        _prepare_streams()
        try:
            return super().main(*arguments, **options)
        except OSError as error:  # such as a full disk
            sys.exit(f"Error: {error}")

    def list_commands(self, ctx: click.Context) -> list[str]:
        from pkgutil import iter_modules

        modules = iter_modules(import_module(COMMANDS).__path__)
        return sorted(module.name for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not cmd_name.isalpha() or find_spec(f"{COMMANDS}.{cmd_name}") is None:
            return None
        command: click.Command = import_module(f"{COMMANDS}.{cmd_name}").command
        return command


def _shorten_start_up() -> None:
    """Turn off two things that took a quarter of a short command's time.

    They are pytz's check that its own files exist, and garbage collection over modules and locale
    data, mostly at exit.
    """
    os.environ.setdefault("PYTZ_SKIPEXISTSCHECK", "1")
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _prepare_streams() -> None:
    """Make the standard streams safe to use.

    A closed stream is replaced by the null device, and a character that stdout cannot encode is
    printed as a backslash escape. click itself handles a broken pipe.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@click.group(cls=LazyCommands)
@click.version_option(package_name="cron-explainer")
def main() -> None:
    """Explain, check, convert and run cron schedules."""
