"""How the time of a check grows with its input. Run as `python -m benchmarks.check [TREE]`.

With a git repository as TREE, the whole command is timed beside `git grep` instead.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from explainer.usecases.check import Checker
from explainer.usecases.check_paths import check_paths
from explainer.usecases.findings import CheckOptions

SIZES = (1_000, 10_000)
ZONE = "Europe/Amsterdam"
AFTER = "2027-03-25T12:00:00Z"  # the timeline's week has a clock change

# For each kind of file: how it starts, one schedule in it, and how it ends.
FILES = {
    "crontab": ("", "{five} /usr/local/bin/job-{n} --quiet >> /var/log/jobs 2>&1\n", ""),
    "jobs.yaml": (
        "",
        "---\napiVersion: batch/v1\nkind: CronJob\nmetadata:\n  name: job-{n}\n"
        'spec:\n  schedule: "{five}"\n  timeZone: Europe/London\n',
        "",
    ),
    "main.tf": (
        "",
        'resource "google_cloud_scheduler_job" "job_{n}" {{\n  name = "job-{n}"\n'
        '  schedule = "{five}"\n}}\n',
        "",
    ),
    "Jobs.java": ("class Jobs {\n", '  @Scheduled(cron = "0 {five}")\n  void j{n}() {{}}\n', "}\n"),
}


def random_schedule(rng: random.Random) -> str:
    minute = rng.choice([str(rng.randrange(60)), f"*/{rng.choice([5, 10, 15, 45])}"])
    hour = rng.choice([str(rng.randrange(24)), "*", "9-17", "*/6"])
    days = rng.choice(["* * *", "* * 1-5", f"{rng.randint(1, 28)} * *", "* * SUN"])
    return f"{minute} {hour} {days}"


def text_of(name: str, size: int) -> str:
    start, entry, end = FILES[name]
    rng = random.Random(size)
    return start + "".join(entry.format(five=random_schedule(rng), n=n) for n in range(size)) + end


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(file: Path, size: int) -> str:
    text = text_of(file.name, size)
    file.write_text(text)
    checker = Checker(CheckOptions(timezone=ZONE, after=AFTER))
    check = cpu_seconds(lambda: list(check_paths(checker, [str(file)])))
    if [finding.status for finding in checker.findings] != ["ok"] * size:
        sys.exit(f"{file.name}: not every schedule was found and accepted")
    timeline = cpu_seconds(checker.report)

    command = [sys.executable, "-m", "explainer", "check", str(file), "--timezone", ZONE]
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    process = time.perf_counter() - start
    each = f"{check / size * 1e6:.0f} | {timeline / size * 1e6:.0f}"
    return f"| {file.name} | {size:,} | {each} | {process:.2f} |"


def beside_git_grep(tree: str) -> None:
    commands = {
        "git grep": ["git", "grep", "-ilE", "cron|schedule"],
        "Python's start": [sys.executable, "-c", "pass"],
        "check": [sys.executable, "-m", "explainer", "check", "."],
    }
    wall = dict.fromkeys(commands, float("inf"))
    cpu = dict(wall)
    for _ in range(5):
        for name, command in commands.items():
            start, used = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run(command, cwd=tree, stdout=subprocess.DEVNULL, check=False)
            wall[name] = min(wall[name], time.perf_counter() - start)
            cpu[name] = min(cpu[name], sum(os.times()[2:4]) - used)
    print("| Best of 5 | " + " | ".join(commands) + " | Ratio |\n|---|--:|--:|--:|--:|")
    for title, seconds in (("Wall, s", wall), ("CPU, s", cpu)):
        grep, start, check = seconds.values()
        print(
            f"| {title} | {grep:.2f} | {start:.2f} | {check:.2f} | {check / (grep + start):.1f} |"
        )


def main() -> None:
    if sys.argv[1:]:
        beside_git_grep(sys.argv[1])
        return
    print("| File | Schedules | Check, CPU µs each | Timeline, CPU µs each | Whole command, s |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name in FILES:
            measure(Path(folder, name), 10)  # loads the readers
            for size in SIZES:
                print(measure(Path(folder, name), size), flush=True)


if __name__ == "__main__":
    main()
