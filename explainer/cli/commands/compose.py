"""`cron-explainer compose`."""

import click

from explainer.cli.streams import call_or_exit, read_argument
from explainer.dialects import DIALECTS
from explainer.usecases.compose import compose


@click.command("compose")
@click.argument("words", nargs=-1, required=True)
@click.option("--dialect", help=f"One of {', '.join(DIALECTS)}.  [default: the first that can]")
@click.option("--locale", help="The language of the answer, such as nl.  [default: en]")
@click.option("--clock", help="12 or 24.  [default: the language's habit]")
@click.option("--json", "as_json", is_flag=True, help="Print the API's JSON.")
def command(words: tuple[str, ...], as_json: bool, **options: str | None) -> None:
    """Turn English WORDS, such as "every weekday at 9:30am", into an expression.

    The lines go to standard output; the sentence to confirm them by, and notes, to standard error.
    """
    composition = call_or_exit(lambda: compose(read_argument(" ".join(words)), **options), as_json)
    click.echo("\n".join(composition.expressions))
    click.echo(f"{composition.description}  ({DIALECTS[composition.dialect].title})", err=True)
    for note in composition.notes:
        click.echo(f"* {note}", err=True)
    if composition.workaround:
        click.echo(f"\n{composition.workaround.snippet}", err=True)
