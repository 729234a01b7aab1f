"""`cron-explainer compare`."""

from typing import Any

import click

from explainer.cli.commands.explain import run_text, wording_options
from explainer.cli.streams import call_or_exit, read_argument
from explainer.dialects import DIALECTS
from explainer.usecases.arguments import requested_translator
from explainer.usecases.compare import compare
from explainer.usecases.explain import DEFAULT_COUNT


@click.command("compare", context_settings={"ignore_unknown_options": True})
@click.argument("first")
@click.argument("second")
@click.option("--first-dialect", help=f"One of {', '.join(DIALECTS)}.  [default: detected]")
@click.option("--second-dialect", help="The same, for the second.")
@click.option("--timezone", help="The scheduler's zone.  [default: the paste's, else UTC]")
@click.option(
    "--second-timezone",
    help="The second's.  [default: its paste's, else UTC for another scheduler whose default that "
    "is, else --timezone]",
)
@click.option("--after", help="Compare from this date or moment on.  [default: now]")
@click.option("--count", default=DEFAULT_COUNT, show_default=True, help="How many runs to list.")
@wording_options
def command(first: str, second: str, as_json: bool, **options: Any) -> None:
    """Say whether two schedules are the same, and list the runs that only one has.

    FIRST and SECOND are whatever you would paste, in quotes; - reads one from standard input.
    """
    comparison = call_or_exit(
        lambda: compare(read_argument(first), read_argument(second), **options), as_json
    )
    words = requested_translator(options["locale"], options["clock"])
    click.secho(comparison.description, bold=True)
    for mark, side, runs in (
        ("<", comparison.first, comparison.only_first),
        (">", comparison.second, comparison.only_second),
    ):
        title = DIALECTS[side.dialect].title
        click.echo(f"\n{side.description}\n{side.expression}  ({title}, {side.timezone})")
        for run in runs:
            click.echo(f"{mark} {run_text(run, words)}")
