"""Writes each job of a crontab as a systemd service and timer."""

import re
from collections.abc import Sequence

from explainer.conversion.crontabs.targets.target import Files, MoveTarget, TimedJob


def _escape_setting(text: str) -> str:
    """Escape text for a unit setting in which systemd resolves C escapes and `%` specifiers."""
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return re.sub(r"[\x00-\x1f\x7f]", lambda found: f"\\x{ord(found[0]):02x}", text)


def _clean_setting(text: str) -> str:
    """Make text safe for a unit setting that has no C escapes, such as `Description`.

    Control characters are dropped, as is a final backslash, which would join the next line.
    """
    return "".join(filter(str.isprintable, text)).replace("%", "%%").rstrip("\\ ")


def _is_unit_variable(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def _write_timers(jobs: Sequence[TimedJob]) -> Files:
    for timed in jobs:
        job = timed.job
        unit = [
            f"{timed.comments}[Unit]",
            f"Description={_clean_setting(job.title) or job.name}",
            "",
        ]
        service = [*unit, "[Service]", "Type=oneshot"]
        if job.user:
            service.append(f"User={_clean_setting(job.user)}")
        home = job.variables.get("HOME", "")
        service.append(f"WorkingDirectory=-{_clean_setting(home) if home[:1] == '/' else '~'}")
        service += [
            f'Environment="{name}={_escape_setting(value)}"'
            for name, value in timed.environment.items()
            if _is_unit_variable(name)
        ]
        shell, command = (
            _escape_setting(text).replace("$", "$$") for text in (job.shell, job.script)
        )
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
    _write_timers,
    runs_at_boot=True,
    takes_user=bool,
    takes_variable=_is_unit_variable,
    is_elsewhere=False,
)
