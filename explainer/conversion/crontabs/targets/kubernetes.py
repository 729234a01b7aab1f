"""Writes each job of a crontab as a Kubernetes CronJob."""

import re
from collections.abc import Sequence

from explainer.conversion.crontabs.targets.target import (
    Files,
    MoveTarget,
    Quoted,
    TimedJob,
    as_yaml,
)


def _escape_dollars(text: str) -> Quoted:
    """Escape dollar signs in text, because Kubernetes expands `$(NAME)` and reads `$$` as `$`."""
    return Quoted(re.sub(r"\$+(?=\()|\${2,}", lambda dollars: dollars[0] * 2, text))


def _user_id(user: str) -> int | None:
    return 0 if user == "root" else int(user) if re.fullmatch(r"[0-9]+", user) else None


def _write_cron_jobs(jobs: Sequence[TimedJob]) -> Files:
    for timed in jobs:
        names = (f"{timed.job.name}-part-{n}" for n in range(1, len(timed.lines) + 1))
        named = zip(names if timed.lines[1:] else [timed.job.name], timed.lines, strict=True)
        manifests = as_yaml(*(_cron_job(timed, *each) for each in named))
        yield f"{timed.job.name}.yaml", timed.comments + manifests


def _cron_job(timed: TimedJob, name: str, line: str) -> dict[str, object]:
    job = timed.job
    container: dict[str, object] = {
        "name": job.name,
        "image": "my-image",
        "command": [_escape_dollars(word) for word in (job.shell, "-c", job.script)],
    }
    if timed.environment:
        container["env"] = [
            {"name": Quoted(n), "value": _escape_dollars(v)} for n, v in timed.environment.items()
        ]
    if (user_id := _user_id(job.user or "")) is not None:
        container["securityContext"] = {"runAsUser": user_id}
    # cron does not start a failed command again.
    pod = {"spec": {"restartPolicy": "Never", "containers": [container]}}
    template = {"spec": {"backoffLimit": 0, "template": pod}}
    zone = {"timeZone": timed.zone} if timed.zone else {}
    return {
        "apiVersion": "batch/v1",
        "kind": "CronJob",
        "metadata": {"name": name},
        "spec": {"schedule": line, **zone, "jobTemplate": template},
    }


TARGET = MoveTarget(
    "kubernetes",
    _write_cron_jobs,
    takes_user=lambda user: _user_id(user) is not None,
    has_zone_data=False,
)
