"""Writes a crontab's jobs as GitHub Actions workflows."""

from collections.abc import Sequence
from textwrap import indent

from explainer.conversion.crontabs.targets.target import (
    Files,
    MoveTarget,
    Quoted,
    TimedJob,
    as_yaml,
)


def _escape_expressions(text: str) -> Quoted:
    return Quoted(text.replace("${{", "${{ '${{' }}"))


def _write_workflows(jobs: Sequence[TimedJob]) -> Files:
    """Yield the name and text of one workflow file for each time zone.

    A run is told only the cron text that triggered it, so one file could not tell equal lines in
    different zones apart.
    """
    for number, zone in enumerate(dict.fromkeys(timed.zone for timed in jobs), 1):
        own = [timed for timed in jobs if timed.zone == zone]
        in_zone = {"timezone": zone} if zone not in (None, "UTC") else {}
        lines = dict.fromkeys(line for timed in own for line in timed.lines)
        schedule = [{"cron": line, **in_zone} for line in lines]
        head = as_yaml({"name": "crontab", "on": {"schedule": schedule}})
        body = "".join(
            each.comments + as_yaml({each.job.name: _workflow_job(each)}) for each in own
        )
        name = f"crontab-{number}.yml" if number > 1 else "crontab.yml"
        yield name, f"{head}jobs:\n{indent(body, '  ')}"


def _workflow_job(timed: TimedJob) -> dict[str, object]:
    job = timed.job
    step: dict[str, object] = {
        "run": _escape_expressions(job.script),
        "shell": f"{_escape_expressions(job.shell)} {{0}}",  # without the usual -e, as under cron
    }
    if timed.environment:
        step["env"] = {
            name: _escape_expressions(value) for name, value in timed.environment.items()
        }
    return {
        "if": " || ".join(f"github.event.schedule == '{line}'" for line in timed.lines),
        "runs-on": "ubuntu-latest",
        "steps": [step],
    }


TARGET = MoveTarget("github", _write_workflows)
