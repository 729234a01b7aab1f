"""`cron-explainer why`."""

from datetime import datetime
from typing import Any

import click

from explainer.cli.commands.explain import reading_options, run_text, wording_options
from explainer.cli.streams import call_or_exit, read_argument
from explainer.usecases.arguments import requested_translator
from explainer.usecases.why import why


@click.command("why", context_settings={"ignore_unknown_options": True})
@click.argument("expression")
@click.option(
    "--at",
    required=True,
    help='A moment, such as "2030-01-31 09:00" or "Sunday 02:30", on the scheduler\'s clock.',
)
@reading_options
@wording_options
def command(expression: str, as_json: bool, **options: Any) -> None:
    """Say whether a schedule runs at a moment, and if not, why not.

    EXPRESSION is whatever you would paste, in quotes; - reads it from standard input.
    """
    verdict = call_or_exit(lambda: why(read_argument(expression), **options), as_json)
    words = requested_translator(options["locale"], options["clock"])
    click.secho(verdict.description, bold=True)
    for reason in verdict.reasons:
        click.echo(f"* {reason.message}")

    def shown(run: datetime) -> str:
        # The answer names only the scheduler's zone, so a run in the viewer's UTC needs a label.
        is_unlabelled = str(run.tzinfo) == "UTC" != verdict.timezone
        return run_text(run, words) + " UTC" * is_unlabelled

    if run := verdict.previous_run:
        click.echo(words.say("question", "Previous run: {moment}", moment=shown(run)))
    if run := verdict.next_run:
        click.echo(words.say("question", "Next run: {moment}", moment=shown(run)))
