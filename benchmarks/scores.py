"""How many of the recorded rows each library gets right, refusals included."""

from datetime import datetime
from typing import Any

from benchmarks import peers
from benchmarks.table import OURS
from explainer import parse
from explainer.engine.zones import zone_named
from tests.recordings import as_recorded, rows

# The recordings of grammars that a peer claims: all read a crontab's five fields, and two of them
# are other schedulers' own parsers.
CLAIMED_BY = {"unix": None, "kubernetes": None, "apscheduler": "APScheduler", "airflow": "croniter"}


def _is_right(lister: peers.Lister, row: dict[str, Any]) -> bool:
    start = datetime.fromisoformat(row.get("after", "2027-01-01T00:00:00Z"))
    try:
        runs = lister(
            row["expression"], start.astimezone(zone_named(row.get("timezone", "UTC"))), 10
        )
    except Exception:  # each library refuses in its own way
        return not row.get("runs")
    # croniter-rs answers in naive wall time.
    aware = [
        run.replace(tzinfo=run.tzinfo or zone_named(row.get("timezone", "UTC"))) for run in runs
    ]
    return bool(as_recorded(aware, row) == row.get("runs"))


def _ours(dialect: str) -> peers.Lister:
    return lambda line, start, count: parse(line, dialect).next_runs(
        start, str(start.tzinfo), count
    )


def print_scores() -> None:
    others = {**peers.ZONE_AWARE, "croniter-rs": peers.by_croniter_rs}
    print(f"| Recording | Rows | {' | '.join((OURS, *others))} |\n|{'---|' * (len(others) + 3)}")
    for dialect, claimant in CLAIMED_BY.items():
        recorded = rows(dialect)
        shares = " | ".join(
            f"{sum(_is_right(lister, row) for row in recorded) / len(recorded):.1%}"
            if name == OURS or claimant in (None, name)
            else ""
            for name, lister in {OURS: _ours(dialect), **others}.items()
        )
        print(f"| {dialect} | {len(recorded):,} | {shares} |", flush=True)


if __name__ == "__main__":
    print_scores()
