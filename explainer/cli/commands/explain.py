"""`cron-explainer explain`."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

import click

from explainer.cli.streams import print_json, read_argument, refuse
from explainer.describe import Translator
from explainer.describe.clock_changes import mark_label
from explainer.describe.fields import field_label
from explainer.diagnose.warnings.registry import doubt_label
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.usecases.explain import DEFAULT_COUNT, Answer, Question, answer

Callback = Callable[..., None]


def reading_options(command: Callback) -> Callback:
    """Add the options `--dialect`, `--timezone` and `--view-timezone` to a click command.

    They are added in reverse, because click lists the last one first.
    """
    click.option("--view-timezone", help="Your own zone, to show the runs in.")(command)
    zone_help = "The scheduler's zone.  [default: the paste's, else UTC]"
    click.option("--timezone", help=zone_help)(command)
    dialect_help = f"One of {', '.join(DIALECTS)}.  [default: detected]"
    return click.option("--dialect", help=dialect_help)(command)


def wording_options(command: Callback) -> Callback:
    """Add the options `--seed`, `--locale`, `--clock` and `--json` to a click command."""
    click.option("--json", "as_json", is_flag=True, help="Print the API's JSON.")(command)
    click.option("--clock", help="12 or 24.  [default: the language's habit]")(command)
    click.option("--locale", help="A language tag, such as nl or pt-BR.  [default: en]")(command)
    return click.option("--seed", help="A Jenkins job's name, which resolves H.")(command)


# An expression may start with a dash, as a line of YAML does.
@click.command("explain", context_settings={"ignore_unknown_options": True})
@click.argument("expression")
@reading_options
@click.option("--after", help="List the runs after this date or moment.  [default: now]")
@click.option("--count", default=DEFAULT_COUNT, show_default=True, help="How many runs to list.")
@wording_options
def command(expression: str, as_json: bool, **options: Any) -> None:
    """Say what a schedule does, and list its next runs.

    EXPRESSION is whatever you would paste, in quotes; - reads it from standard input.
    """
    try:
        result = answer(Question(read_argument(expression), **options))
    except ScheduleError as error:
        refuse(error, as_json)
    if as_json:
        print_json(result.explanation)
    else:
        click.echo("\n\n".join(filter(None, _paragraphs(result))))


def _paragraphs(result: Answer) -> Iterator[str]:
    explanation, words = result.explanation, result.words
    written = explanation.expression
    if explanation.stands_for:
        written += f" = {explanation.stands_for}"
    title = explanation.scheduler or words.say("check", "scheduler unknown")
    heading = f"{written}  ({title})  {explanation.name or ''}".rstrip()
    yield "\n".join([click.style(explanation.description, bold=True), heading, *result.notes])
    yield _table(
        [
            (field_label(f.name, words.for_descriptions), f.text, f.description)
            for f in explanation.fields
        ]
    )
    yield click.style(f"  {explanation.aside}", dim=True) if explanation.aside else ""
    yield _runs(result)
    yield "\n".join(
        click.style(f"! [{warning.code}] {warning.message}", fg="yellow")
        + ("\n  → " + warning.fix.replace("\n", "\n    ") if warning.fix else "")
        for warning in explanation.warnings
    )
    warned = {warning.message for warning in explanation.warnings}
    notes = [note.message for note in explanation.clock_changes]
    yield "\n".join(f"* {note}" for note in notes if not any(note in text for text in warned))
    yield "\n".join(
        f"≠ {DIALECTS[other.dialect].title}: {other.description}"
        for other in explanation.other_readings
    )


def _runs(result: Answer) -> str:
    explanation, words = result.explanation, result.words
    zones = list(dict.fromkeys((explanation.timezone, explanation.view_timezone)))
    rows: list[Sequence[str]] = [(*zones, "")]
    for run in explanation.runs:
        moments = (run.local, run.view)[: len(zones)]
        cells = [run_text(moment, words) for moment in moments]
        labels = (run.dst and mark_label(run.dst, words), run.doubtful and doubt_label(words))
        rows.append((*cells, "; ".join(label for label in labels if label)))
    return _table(rows) if explanation.runs else ""


def run_text(run: datetime, words: Translator) -> str:
    return f"{words.moment(run)} {words.offset_label(run)}".rstrip()


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths)) for row in rows)
    return "\n".join(f"  {line}".rstrip() for line in lines)
