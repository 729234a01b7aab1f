"""`matches` and a cold search beside their peers, and `why` and `compare` at their worst."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle
from zoneinfo import ZoneInfo

from croniter import croniter

from benchmarks import peers
from benchmarks.schedules import EVERYDAY
from benchmarks.table import OURS, Row, cpu_time, print_table
from explainer import ScheduleError, compare, parse, why
from explainer.engine.matching import mask_runs_at_change
from explainer.engine.zones import changes_in_month, changes_in_year

_ZONES = ("Europe/Berlin", "America/New_York", "Australia/Sydney", "Asia/Tokyo", "Africa/Cairo")
_MOMENT = datetime(2027, 3, 23, 9, tzinfo=ZoneInfo(_ZONES[0]))


def _lines(template: str, numbers: range = range(1, 31)) -> str:
    """As many lines as a schedule may have."""
    return "\n".join(
        template.format(n=n, m=n % 7, q=n % 2, h=n % 22 + 1, j=23 - n % 11, k=59 - n)
        for n in numbers
    )


# Two that are the same, or one within the other, take longest: no difference ends the search.
_PAIRS = {
    "an everyday pair": ("0 9 * * 1-5", "cron(0 9 ? * 2-6 *)"),
    "every second": ("* * * * * *", "* * * * * ?"),
    "long lists": ("0 0 0 " + ",".join(f"L-{n}" for n in range(1, 170)) + " * *", "0 0 * * *"),
    "years to 2199": ("cron(30 2 ? * 1 2027-2198/3)", "cron(30 2 ? * 1 2027-2198/6)"),
    "years to 9997": ("0 30 2 * * ? 3-9997/7", "0 30 2 * * ? 3-9997/14"),
    "30 lines": (_lines("*/{n} */{h} {n}-31 * {m}"), _lines("0-59/{n} 0-23/{h} {n}-31 * {m}")),
    "30 unlike lines, with as many seconds as are allowed": (
        _lines("{q}-59 {h}-{k} {m}-{j} {h}/3 * ?"),
        _lines("9-5{q} {n}-59 {m}-23 {h}/2 * ?"),
    ),
    "30 lines, with as many years as are allowed": (
        _lines("0 {n} 2 * * ? 203{q}-2199/7"),
        _lines("0 {n} 2 ? * * 204{q}-2199/5"),
    ),
    "an interval": ("* * * * * *", "@every 1s"),
}


def rows() -> Iterator[Row]:
    matchers = {
        OURS: lambda line: parse(line, "unix").matches(_MOMENT),
        "croniter": lambda line: croniter.match(line, _MOMENT),
    }
    parsed = {line: parse(line, "unix") for line in EVERYDAY}
    reused = matchers | {OURS: lambda line: parsed[line].matches(_MOMENT)}
    yield Row("`matches`", cpu_time(reused, EVERYDAY * 4))
    yield Row("Parse and `matches`", cpu_time(matchers, EVERYDAY * 4))

    def cold(lister: peers.Lister, turns: Iterator[datetime], line: str) -> object:
        changes_in_month.cache_clear()
        return lister(line, next(turns), 10)

    starts = [
        (_MOMENT + timedelta(31 * turn)).replace(tzinfo=ZoneInfo(_ZONES[turn % len(_ZONES)]))
        for turn in range(121)
    ]
    listers = {OURS: peers.ours, "cronsim": peers.by_cronsim}
    contestants = {name: partial(cold, lister, cycle(starts)) for name, lister in listers.items()}
    yield Row("Parse and ten runs, no clock change known yet", cpu_time(contestants, EVERYDAY * 4))


def _milliseconds(work: Callable[[], object]) -> str:
    """The best of three, each without the clock changes that the one before has found."""
    spent, outcome = [], ""
    for _ in range(3):
        changes_in_month.cache_clear()
        changes_in_year.cache_clear()
        mask_runs_at_change.cache_clear()
        start = time.process_time()
        try:
            work()
        except ScheduleError as error:
            outcome = f", {error.code}"
        spent.append(time.process_time() - start)
    return f"{min(spent) * 1e3:.1f} ms{outcome}"


def print_worst_cases() -> None:
    print("| Input | `why` | `compare` | `compare`, two zones |\n|---|---|---|---|")
    for name, pair in _PAIRS.items():
        options = {"timezone": "Europe/Berlin", "after": "2027-10-31 02:00"}
        works = (
            partial(why, pair[0], "2027-10-31 02:30", **options),
            partial(compare, *pair, **options),
            partial(compare, *pair, **options, second_timezone="Africa/Casablanca"),
        )
        print(f"| {name} | {' | '.join(map(_milliseconds, works))} |", flush=True)


if __name__ == "__main__":
    print_table(rows())
    print()
    print_worst_cases()
