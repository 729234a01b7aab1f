"""Runs a command in a real shell under libfaketime, to see on which days it starts its job."""

import os
import shutil
import subprocess
from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from explainer import explain, parse

needs_shells = pytest.mark.skipif(
    not all(map(shutil.which, ("faketime", "dash", "bash", "busybox"))),
    reason="`dev.py test --install` gets faketime, dash and busybox",
)
# 2026 has 53 ISO weeks, and 2028 is a leap year.
START, END = "2026-01-01", "2031-01-01"
# Every start of five years takes minutes: EVERY_START=1 pytest -k real_shells
EVERY_START = bool(os.environ.get("EVERY_START"))
_EDGES = ("2027-01-01", "2028-02-28", "2030-03-30")  # week 53, a leap day, a clock change


def starts_of(expression, zone="UTC", dialect="unix"):
    starts = list(parse(expression, dialect).runs_between(START, END, zone))
    if EVERY_START:
        return starts
    edges = [datetime.fromisoformat(edge).replace(tzinfo=ZoneInfo(zone)) for edge in _EDGES]
    return [start for edge in edges for start in sorted(starts, key=lambda s: abs(s - edge))[:3]]


def real_runs(command, starts, shell, machine_zone="UTC", date="date"):
    """Return the starts at which `command` calls `job`."""
    lines = ['job() { echo "ran $N"; }']
    if date != "date":
        lines.append(f'date() {{ {date} "$@"; }}')
    for number, start in enumerate(starts):
        seconds = start.timestamp()
        lines.append(f"N={number}; export FAKETIME={seconds:.0f}; ( {command}\n)")
    environment = {"PATH": os.environ["PATH"], "TZ": machine_zone, "FAKETIME_FMT": "%s"}
    output = subprocess.run(
        ["faketime", "-f", "+0", *shell.split()],
        input="\n".join(lines),
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    ).stdout
    return {starts[int(line[4:])] for line in output.splitlines() if line.startswith("ran ")}


def listed_runs(paste, starts, zone=None):
    """Return those of the starts that `explain` lists as runs."""
    runs = {run.utc for run in explain(paste, timezone=zone, after="2025-12-31", count=1000).runs}
    assert max(runs) + timedelta(31) > max(starts)
    return {start for start in starts if start.astimezone(ZoneInfo("UTC")) in runs}


def gaps_in_days(runs):
    return {(later.local.date() - run.local.date()).days for run, later in pairwise(runs)}
