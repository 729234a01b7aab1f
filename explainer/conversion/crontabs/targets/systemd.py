"""A service and a timer for each job."""

import re
from collections.abc import Sequence

from explainer.conversion.crontabs.targets.target import Files, MoveTarget, TimedJob


def _unit_text(text: str) -> str:
    """For a setting in which systemd resolves C escapes and `%` specifiers."""
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return re.sub(r"[\x00-\x1f\x7f]", lambda found: f"\\x{ord(found[0]):02x}", text)


def _unit_line(text: str) -> str:
    """For a setting that takes no escapes, where a last backslash would join the next line."""
    return "".join(filter(str.isprintable, text)).replace("%", "%%").rstrip("\\ ")


def _is_unit_variable(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def _timers(jobs: Sequence[TimedJob]) -> Files:
    for timed in jobs:
        job = timed.job
        unit = [f"{timed.comments}[Unit]", f"Description={_unit_line(job.title) or job.name}", ""]
        service = [*unit, "[Service]", "Type=oneshot"]
        if job.user:
            service.append(f"User={_unit_line(job.user)}")
        home = job.variables.get("HOME", "")
        service.append(f"WorkingDirectory=-{_unit_line(home) if home[:1] == '/' else '~'}")
        service += [
            f'Environment="{name}={_unit_text(value)}"'
            for name, value in timed.environment.items()
            if _is_unit_variable(name)
        ]
        shell, command = (_unit_text(text).replace("$", "$$") for text in (job.shell, job.script))
        service.append(f'ExecStart="{shell}" -c "{command}"')
        service += ["# As under cron, what the command starts may outlive it.", "KillMode=process"]
        yield f"{job.name}.service", "\n".join([*service, ""])

        zone = f" {timed.zone}" if timed.zone else ""
        when = [f"OnCalendar={line.removesuffix(zone)}{zone}" for line in timed.lines] or [
            "# This also runs the job once if the timer is started after boot.",
            "OnBootSec=1s",
        ]
        timer = [*unit, "[Timer]", *when, "AccuracySec=1s", ""]
        yield f"{job.name}.timer", "\n".join([*timer, "[Install]", "WantedBy=timers.target", ""])


TARGET = MoveTarget(
    "systemd",
    _timers,
    runs_at_boot=True,
    takes_user=bool,
    takes_variable=_is_unit_variable,
    is_elsewhere=False,
)
