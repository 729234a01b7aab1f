"""Each scheduler's runs, and moving between zones, at the usual size and at ten times that."""

from collections.abc import Callable
from functools import partial

from benchmarks.engine import START
from benchmarks.schedules import EVERYDAY
from benchmarks.table import cpu_time
from explainer import convert, parse
from explainer.dialects import DIALECTS
from explainer.usecases.move_crontab import move_crontab


def _runs(dialect: str, count: int, line: str) -> object:
    return parse(line, dialect).next_runs(START, count=count)


def _moved(zone: str, lines: int, line: str) -> object:
    text = "\n".join(f"{minute} {minute + 6} * * {minute % 5}" for minute in range(lines - 1))
    return convert(f"{line}\n{text}".strip(), "vercel", "unix", zone)


def _crontab(jobs: int, line: str) -> object:
    return move_crontab(f"{line} /usr/bin/job\n" * jobs, "crontab", "systemd")


def _print_row(name: str, work: Callable[[int, str], object], size: int, lines: list[str]) -> None:
    times = cpu_time({str(n): partial(work, n) for n in (size, 10 * size)}, lines, rounds=3)
    print(f"| {name} | {' | '.join(f'{time * 1e6:,.0f} µs' for time in times.values())} |")


if __name__ == "__main__":
    print("| Work | Usual | Ten times that |\n|---|---|---|")
    for dialect in DIALECTS:
        written = [convert(line, dialect, "unix").expressions[0] for line in EVERYDAY]
        _print_row(f"Parse and ten runs, {dialect}", partial(_runs, dialect), 10, written)
    daily = [line for line in EVERYDAY if line.split()[2] == "*" and line.split()[1].isdigit()]
    for zone in ("Asia/Kolkata", "Europe/Berlin"):
        _print_row(f"One line from {zone} to UTC", partial(_moved, zone), 1, daily)
    _print_row("A crontab of ten jobs to systemd", _crontab, 10, EVERYDAY[:6])
