"""`cron-explainer check`."""

import sys
from collections.abc import Iterator
from shutil import get_terminal_size
from time import monotonic
from typing import Any

import click
from msgspec.structs import asdict

from explainer.check import documents
from explainer.check.report import Change, Finding
from explainer.cli import check_ci, check_text
from explainer.cli.streams import print_json
from explainer.errors import ScheduleError
from explainer.extract.file import MAX_FILE
from explainer.usecases.check import Checker
from explainer.usecases.check_paths import check_paths
from explainer.usecases.findings import CheckOptions

STDIN = "<stdin>"
_PATH = click.Path(exists=True, readable=False, allow_dash=True)


@click.command("check")
@click.argument("paths", nargs=-1, type=_PATH)
@click.option("--strict", is_flag=True, help="Exit with status 1 on a warning too.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "markdown", "csv", "github", "sarif"]),
    default="text",
    show_default=True,
    help="`markdown` and `csv` list the jobs as a document. `github` prints GitHub Actions' "
    "annotations, and `sarif` is for code scanning.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("-q", "--quiet", is_flag=True, help="List only errors and warnings.")
@click.option("--since", metavar="GIT_REV", help="List only what has changed since this commit.")
@click.option("--timeline", is_flag=True, help="Show the coming week's busiest times.")
@click.option("--ignore", multiple=True, metavar="CODE", help="Silence this warning everywhere.")
@click.option("--dialect", help="For schedules whose file does not settle it.  [default: detected]")
@click.option("--timezone", help="The zone of the machines that run the jobs.  [default: UTC]")
@click.option("--view-timezone", help="Show the next runs in this zone.")
@click.option("--locale", help="A language tag, such as nl or pt-BR.  [default: en]")
@click.option("--after", help="Look ahead from this moment.  [default: now]")
def command(
    paths: tuple[str, ...],
    strict: bool,
    style: str,
    as_json: bool,
    quiet: bool,
    since: str | None,
    timeline: bool,
    **options: Any,
) -> None:
    """Find and check every schedule in files and folders.

    Reads crontabs, timers, the configuration of CI, Kubernetes and the clouds, and program source.
    A PATH of - is standard input, as in `crontab -l | cron-explainer check -`.

    To silence a warning, put a comment with `cron-explainer: ignore CODE` on its line or above it.

    Exits with status 1 if there is an error.
    """
    paths = paths or ("-" if since is None else ".",)
    if "-" in paths and (
        since is not None or not sys.stdin or (sys.stdin.isatty() and paths == ("-",))
    ):
        raise click.UsageError("Name a file or a folder; . is the current one.")
    try:
        checker = Checker(CheckOptions(**options))
        earlier = None if since is None else _check_revision(paths, since, CheckOptions(**options))
    except ScheduleError as error:
        raise click.UsageError(str(error)) from None
    _run(checker, _steps(checker, paths))
    from explainer.usecases.check_changes import changes_between

    changes = None if earlier is None else changes_between(earlier, checker)
    findings = checker.findings if changes is None else [c.after for c in changes if c.after]

    if as_json or style == "json":
        print_json(asdict(checker.report()) | ({} if changes is None else {"changes": changes}))
    elif style == "text":
        click.echo(
            "\n\n".join(filter(None, _report_sections(checker, findings, changes, quiet, timeline)))
        )
    elif style in documents.FORMATS:
        listed = [f for f in findings if not quiet or f.status == "error" or f.concerns]
        click.echo(documents.FORMATS[style].write(listed, checker.words).encode(), nl=False)
        if checker.skipped:
            click.echo(check_text.TextReport(checker.words).skipped(checker.skipped), err=True)
    else:
        notes = list(
            check_ci.collect_notes(findings, checker.skipped, changes or [], checker.words)
        )
        if style == "sarif":
            print_json(check_ci.sarif(notes))
        else:
            click.echo("".join(map(check_ci.annotation, notes)), nl=False)
    sys.exit(int(any(f.status == "error" or (strict and f.concerns) for f in findings)))


def _steps(checker: Checker, paths: tuple[str, ...]) -> Iterator[None]:
    if "-" in paths:
        with click.open_file("-", "rb") as piped:
            yield from checker.check_content(piped.read(MAX_FILE + 1), "", STDIN)
    yield from check_paths(checker, [path for path in paths if path != "-"])


def _check_revision(paths: tuple[str, ...], since: str, options: CheckOptions) -> Checker:
    earlier = Checker(options)
    from explainer.usecases.check_changes import check_at

    _run(earlier, check_at(earlier, paths, since))
    return earlier


def _run(checker: Checker, steps: Iterator[None]) -> None:
    """Run a check's steps, showing a progress counter on the terminal after half a second."""
    due = monotonic() + 0.5 if sys.stderr and sys.stderr.isatty() else float("inf")
    line = ""
    try:
        for _ in steps:
            if (now := monotonic()) >= due:
                due = now + 0.1
                line = f"Checking… files: {checker.files_seen:,}, schedules: {len(checker):,}"
                click.echo(f"\r{line}", nl=False, err=True)
    finally:
        if line:
            click.echo(f"\r{' ' * (len(line) + 2)}\r", nl=False, err=True)


def _report_sections(
    checker: Checker,
    findings: list[Finding],
    changes: list[Change] | None,
    is_quiet: bool,
    has_timeline: bool,
) -> Iterator[str]:
    """Yield the sections of the text report. Problems come last, so that they stay on screen."""
    width = get_terminal_size().columns if sys.stdout.isatty() else None
    text = check_text.TextReport(checker.words, width)
    if not is_quiet:
        yield from [text.jobs(findings)] if changes is None else map(text.change, changes)
    if has_timeline:
        yield from text.timeline(checker.report())
    yield text.skipped(checker.skipped)
    yield text.problems(findings)
    yield text.summary(findings, checker.skipped, changes)
