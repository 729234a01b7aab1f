"""Workflows of GitHub Actions."""

from collections.abc import Sequence
from textwrap import indent

from explainer.conversion.crontabs.targets.target import (
    Files,
    MoveTarget,
    Quoted,
    TimedJob,
    as_yaml,
)


def _unevaluated(text: str) -> Quoted:
    return Quoted(text.replace("${{", "${{ '${{' }}"))


def _workflows(jobs: Sequence[TimedJob]) -> Files:
    """One for each zone, since a run is told only the text of the line that started it."""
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
        "run": _unevaluated(job.script),
        "shell": f"{_unevaluated(job.shell)} {{0}}",  # without the usual -e, as under cron
    }
    if timed.environment:
        step["env"] = {name: _unevaluated(value) for name, value in timed.environment.items()}
    return {
        "if": " || ".join(f"github.event.schedule == '{line}'" for line in timed.lines),
        "runs-on": "ubuntu-latest",
        "steps": [step],
    }


TARGET = MoveTarget("github", _workflows)
