"""Lists, prunes and counts runs."""

from typing import Any, Literal

from explainer.runner.ledger.database import (
    Database,
    LedgerReader,
    SqlRow,
    Transaction,
    placeholders,
)

RunState = Literal["pending", "running", "succeeded", "failed", "skipped"]
KEPT_RUNS = 100_000
KEPT_PER_JOB = 10
LATENESS_BOUNDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)
UNBOUNDED, NEVER_STARTED = 1e9, -1
_BATCH = 2000
_COLUMNS = """uid, app, key, scheduled_at, nonce, state, reason, cause, cause_value, reply,
    http_status, attempts, failures, lateness, due_at, started_at, finished_at, until_at,
    instants"""
_BOUND = "CASE WHEN lateness IS NULL THEN {} {} ELSE {} END".format(
    NEVER_STARTED,
    " ".join(f"WHEN lateness <= {bound} THEN {bound}" for bound in LATENESS_BOUNDS),
    UNBOUNDED,
)
_TALLY = f"""SELECT state, CAST({_BOUND} AS DOUBLE PRECISION), count(*), COALESCE(sum(lateness), 0)
    FROM runs WHERE {{}} GROUP BY 1, 2"""


def newest_first(
    ledger: LedgerReader, limit: int | None, offset: int, **wanted: object
) -> list[dict[str, Any]]:
    """Return runs as dicts by column. `wanted` filters by column; a None value matches all."""
    given = {column: value for column, value in wanted.items() if value is not None}
    rows = ledger.rows(
        f"""SELECT {_COLUMNS} FROM runs JOIN jobs ON jobs.id = job_id
        WHERE 1 = 1 {"".join(f" AND {column} = ?" for column in given)}
        ORDER BY {"scheduled_at DESC," if "job_id" in given else ""} runs.id DESC
        LIMIT ? OFFSET ?""",
        *(*given.values(), 2**62 if limit is None else limit, offset),
    )
    names = [name.strip() for name in _COLUMNS.split(",")]
    return [dict(zip(names, row, strict=True)) for row in rows]


def newest_run(ledger: LedgerReader) -> int:
    return ledger.value("SELECT max(id) FROM runs") or 0


def prune(database: Database, kept: int = KEPT_RUNS, kept_per_job: int = KEPT_PER_JOB) -> None:
    """Delete all but the newest `kept` runs and the last `kept_per_job` of each existing job."""
    last = database.value("SELECT id FROM runs ORDER BY id DESC LIMIT 1 OFFSET ?", kept) or 0
    surplus = database.rows(
        """SELECT runs.id FROM runs JOIN jobs ON jobs.id = job_id
        WHERE runs.id <= ? AND finished_at IS NOT NULL AND (removed = 1 OR scheduled_at < (
            SELECT scheduled_at FROM runs newer WHERE newer.job_id = runs.job_id
            ORDER BY scheduled_at DESC LIMIT 1 OFFSET ?))""",
        *(last, kept_per_job - 1),
    )
    for start in range(0, len(surplus), _BATCH):
        with database.write(durable=False) as ledger:
            _move_to_totals(ledger, [run_id for (run_id,) in surplus[start : start + _BATCH]])
    with database.write(durable=False) as ledger:
        ledger.run(
            """DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE removed = 1 AND paused = 0
                AND NOT EXISTS (SELECT 1 FROM runs WHERE job_id = jobs.id)
                AND NOT EXISTS (SELECT 1 FROM notices WHERE job_id = jobs.id)
                FOR UPDATE SKIP LOCKED)"""
        )
        ledger.run("DELETE FROM standings WHERE job_id NOT IN (SELECT id FROM jobs)")


def _move_to_totals(ledger: Transaction, ids: list[int]) -> None:
    """Delete runs, after adding them to the totals that the metrics use."""
    # Two planners may prune at once; only the one that locks a row counts it.
    rows = ledger.rows(
        f"SELECT id FROM runs WHERE id IN ({placeholders(ids)}) FOR UPDATE SKIP LOCKED", *ids
    )
    if ids := [run_id for (run_id,) in rows]:
        chosen = f"id IN ({placeholders(ids)})"
        ledger.run(
            f"""INSERT INTO totals {_TALLY.format(chosen)} ORDER BY 1, 2
            ON CONFLICT (state, lateness_bound) DO UPDATE SET runs = totals.runs + excluded.runs,
                lateness_sum = totals.lateness_sum + excluded.lateness_sum""",
            *ids,
        )
        ledger.run(f"DELETE FROM runs WHERE {chosen}", *ids)


def count_runs(ledger: LedgerReader) -> list[SqlRow]:
    """Count all runs by state and by how late they started, including runs since deleted.

    Each row is (state, upper bound of the lateness bucket, count, total seconds late).
    """
    # A backlog is counted apart, since grouping its rows costs more than reading them twice.
    backlog = "state = 'pending' AND lateness IS NULL"
    return ledger.rows(
        f"""{_TALLY.format(f"NOT ({backlog})")}
        UNION ALL SELECT 'pending', {NEVER_STARTED}, count(*), 0 FROM runs WHERE {backlog}
        UNION ALL SELECT * FROM totals"""
    )
