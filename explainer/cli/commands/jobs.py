"""`cron-explainer jobs`."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, get_args

import click
import msgspec
from click.core import ParameterSource

from explainer.runner import ConfigError, Cron, JobView, RunnerError, RunView
from explainer.runner.config.definitions import Method, Misfire, Overlap
from explainer.runner.control import HEALTHS, RUN_STATES, check_job_variables
from explainer.runner.ledger import sqlite_file
from explainer.runner.logs import escape_controls
from explainer.runner.options import data_option, report_runner_errors, url_option

TABLE_RUNS = 50
_WHY_DISABLED = {
    "job": "`enabled` is false",
    "app": "the app's `enabled` is false",
    "folder": "the runner was started without the app's folder",
}
_WHY_LATE = {
    "previous-run": "a run is waiting for the previous one",
    "not-sent": "a run is waiting to be sent",
    "overlap": "a run was skipped, as the previous one had not finished",
    "downtime": "the runner was not available",
    "waited": "the last run waited for other runs",
}
_SHARED_OPTIONS = {
    "data": data_option,
    "database": url_option("database", "The ledger, if it is at postgresql://..."),
    "app": click.option("--app", help="Only this app's jobs."),
    "reveal": click.option("--reveal", is_flag=True, help="Show URLs, params and headers in full."),
    "as_json": click.option("--json", "as_json", is_flag=True, help="Print JSON."),
}


@click.group("jobs")
def command(**_: Any) -> None:
    """List and change a runner's jobs, whether or not it is running."""


def _find_option_context(option: str) -> click.Context:
    """Return the subcommand's context if the option was typed there, or else the group's."""
    context = click.get_current_context()
    is_typed = context.get_parameter_source(option) is ParameterSource.COMMANDLINE
    return context if is_typed else context.parent or context


def _shared(option: str) -> Any:
    return _find_option_context(option).params[option]


@contextmanager
def _cron(create: bool = False, listing: bool = False) -> Iterator[Cron]:
    location = _shared("database") or _shared("data")
    with report_runner_errors():
        if (file := sqlite_file(location)) and not file.exists():
            absence = f"There is no ledger in {file.parent}; name the runner's with --data"
            if listing:
                click.echo(absence, err=True)
                if _shared("as_json"):
                    _print_json([])
                raise click.exceptions.Exit
            # In the default place, a missing ledger means that this is the wrong folder.
            is_named = (
                _find_option_context("data").get_parameter_source("data") != ParameterSource.DEFAULT
            )
            if not (create and (is_named or _shared("database"))):
                raise RunnerError(absence)
            click.echo(f"Making a new ledger in {file.parent}; no runner reads it yet.", err=True)
        with Cron(location, _shared("app"), show="all" if _shared("reveal") else "names") as cron:
            yield cron


def _say_if_no_runner(cron: Cron) -> None:
    if not cron.has_runner():
        click.echo("No runner is up on this ledger, so no job runs.", err=True)


def _print_json(value: object) -> None:
    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def _print_table(heads: str, rows: Iterable[list[object]]) -> None:
    lines = [heads.split(), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    click.echo("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%dT%H:%M:%SZ}"
    return "-" if value is None else escape_controls(str(value))


@command.command("list")
@click.option("--health", type=click.Choice(HEALTHS), help="Only the jobs with this health.")
@click.option("--search", default="", help="Only the jobs whose app/key has these letters.")
def list_jobs(health: str | None, search: str, **_: Any) -> None:
    """Show each job, its health and its next run."""
    with _cron(listing=True) as cron:
        jobs = cron.schedules(search=search, health=health, worst_first=not _shared("as_json"))
        if _shared("as_json"):
            _print_json(jobs)
        else:
            _print_table("APP KEY STATE HEALTH NEXT ZONE SCHEDULE URL NOTE", map(_job_row, jobs))
            if counts := cron.count_by_health(search):
                summary = (f"{counts[each]} {each}" for each in HEALTHS if counts[each])
                click.echo(", ".join(summary), err=True)
        _say_if_no_runner(cron)


def _job_row(job: JobView) -> list[object]:
    notes = []
    if job.disabled_by:
        notes.append(_WHY_DISABLED[job.disabled_by])
    if job.last_failure:
        notes.append(f"{job.last_failure.reason} ({job.failures_in_a_row} in a row)")
    if job.retry_failure and job.retry_failure != job.last_failure:
        notes.append(job.retry_failure.reason)
    if job.late_cause:
        notes.append(_WHY_LATE[job.late_cause])
    if job.next_attempt_at:
        notes.append(f"next retry {_cell(job.next_attempt_at)}")
    if job.lateness and job.lateness >= 1:
        notes.append(f"{job.lateness:.0f} s late")
    notes += (f"unknown setting '{name}'" for name in job.ignored_settings)
    when = job.next_fire_time, job.timezone, job.description
    return [job.app, job.key, job.state, job.health, *when, job.url, "; ".join(notes)]


@command.command("add")
@click.argument("key")
@click.argument("config")
@click.argument("url")
@click.argument("params_argument", metavar="[PARAMS]", required=False)
@click.option("--params", metavar="JSON", help="The request's params, as a JSON object.")
@click.option("--secret-env", metavar="NAME", help="The variable that holds the job's secret.")
@click.option("--method", type=click.Choice(get_args(Method), case_sensitive=False))
@click.option("--header", "headers", metavar="'NAME: VALUE'", multiple=True, help="Repeatable.")
@click.option("--alert-url", metavar="URL", help="Told when the job fails or recovers.")
@click.option("--ping-url", metavar="URL", help="Told of each run, as Healthchecks takes it.")
@click.option("--timezone")
@click.option("--dialect")
@click.option("--priority", type=int)
@click.option("--overlap", type=click.Choice(get_args(Overlap)))
@click.option("--misfire", type=click.Choice(get_args(Misfire)))
@click.option("--retries", type=int)
@click.option("--timeout", type=float, metavar="SECONDS")
def add(params: str | None, params_argument: str | None, **given: Any) -> None:
    """Add a job, or redefine the one with this key."""
    job = {name: value for name, value in given.items() if name not in _SHARED_OPTIONS}
    if not all(":" in header for header in job["headers"]):
        raise click.BadParameter("it takes 'NAME: VALUE'", param_hint="--header")
    job["headers"] = dict(header.split(":", 1) for header in job["headers"]) or None
    try:
        job["params"] = json.loads(params or params_argument or "{}")
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"not valid JSON: {error}", param_hint="--params") from None
    with _cron(create=True) as cron:
        added = cron.schedule(**job)
        _say_if_no_runner(cron)
    try:
        check_job_variables(job.pop("key"), job.pop("config"), job.pop("url"), job, sends_runs=True)
    except ConfigError as error:
        click.echo(escape_controls(f"{error} in this shell; the runner needs it."), err=True)
    if _shared("as_json"):
        return _print_json(added)
    summary = f"{added.description} ({added.timezone}); next run {_cell(added.next_fire_time)}"
    return click.echo(escape_controls(f"{added.app}/{added.key}: {summary}"))


def _add_action(action: str, done: str, help: str) -> None:
    @command.command(action, help=help)
    @click.argument("key")
    def act(key: str, **_: Any) -> None:
        with _cron() as cron:
            job = cron.job(key)
            if not (job and getattr(cron, action)(key)):
                raise RunnerError(f"There is no job {key!r}")
            if action == "trigger":
                _say_if_no_runner(cron)
        if _shared("as_json"):
            _print_json({"app": job.app, "key": job.key, done: True})
        else:
            click.echo(escape_controls(f"{job.app}/{job.key}: {done}"))
        if action == "remove" and job.source == "config":
            click.echo("It is in the app's config, and returns when that is next loaded.", err=True)


_add_action("remove", "removed", "Remove a job. Its history stays.")
_add_action("pause", "paused", "Stop planning a job's runs.")
_add_action("resume", "resumed", "Go on from a paused job's next instant.")
_add_action("trigger", "triggered", "Run a job once, now.")


@command.command("history")
@click.argument("key", required=False)
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    help=f"How many runs.  [default: {TABLE_RUNS}; all with --json]",
)
@click.option("--offset", type=click.IntRange(0, 10**9), default=0, help="Pass over this many.")
@click.option("--state", type=click.Choice(RUN_STATES), help="Only the runs in this state.")
def history(key: str | None, limit: int | None, offset: int, state: str | None, **_: Any) -> None:
    """Show the runs of one job or of all, newest first."""
    with _cron(listing=True) as cron:
        limit = limit or (None if _shared("as_json") else TABLE_RUNS)
        runs = cron.history(key, limit, state=state, offset=offset)
        if key and not runs and not cron.job(key) and not cron.history(key, 1):
            raise RunnerError(f"There is no job {key!r}")
    if _shared("as_json"):
        return _print_json(runs)
    heads = "SCHEDULED UNTIL APP KEY STATE ATTEMPTS LATE HTTP REASON REPLY"
    return _print_table(heads, map(_run_row, runs))


def _run_row(run: RunView) -> list[object]:
    late = None if run.lateness is None else f"{run.lateness:.1f}s"
    by_hand = "started by hand" if run.triggered else None
    reason = "; ".join(filter(None, (run.reason, by_hand))) or None
    result = run.http_status, reason, run.reply and " ".join(run.reply.split())[:60]
    return [run.scheduled_for, run.until, run.app, run.key, run.state, run.attempts, late, *result]


for each in (command, *command.commands.values()):
    for add_option in _SHARED_OPTIONS.values():
        add_option(each)
