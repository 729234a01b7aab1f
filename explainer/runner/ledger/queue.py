"""Finds and claims the runs that can be sent now, at a cost that does not grow with the backlog.

A pending run's `waits_for` column keeps it out of the queue's indexes while it cannot be sent:

| `waits_for` | The run | It becomes `nothing` when |
|---|---|---|
| `turn` | was planned behind another run of its job | an earlier run of the job finishes |
| `retry` | failed an attempt | a planner sees that its retry is due |

`nothing` only makes a run a candidate. `_READY` still checks that no run of its job is ahead of it,
so planners and workers need no common lock.
"""

import time
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from explainer.runner.ledger.database import LedgerReader, SqlRow, Transaction, placeholders
from explainer.runner.ledger.runs import ClaimedRun, decode_job, webhook_id

LEASE_MARGIN = 5.0
"""A lease outlasts the request's deadline by this much, so a run is never sent twice at once."""
MOST_URGENT = 1000
RUNS_PER_SERVER = 100
MAX_SERVERS = 64

# A job's runs go oldest first, except that a triggered run's first attempt goes before the rest.
_TURN = "(CASE WHEN {0}.nonce <> 0 AND {0}.failures = 0 THEN 0 ELSE 1 END, {0}.id)"
_READY = f"""state = 'pending' AND waits_for = 'nothing' AND (in_turn = 0 OR NOT EXISTS (
    SELECT 1 FROM runs other WHERE other.job_id = runs.job_id AND other.finished_at IS NULL
        AND other.waits_for IN ('nothing', 'retry')
        AND (other.state = 'running' OR {_TURN.format("other")} < {_TURN.format("runs")})))"""
# The indexes are partial: a query can use them only if it says `finished_at IS NULL`.
_UNFINISHED = "FROM runs WHERE finished_at IS NULL"
_SELECT_READY = f"SELECT -priority, catching_up, due_at, id, server {_UNFINISHED} AND {_READY}"
_BY_URGENCY = "priority DESC, catching_up, due_at, id"
_RETRIES = "waits_for = 'retry'"


def ready(ledger: LedgerReader) -> list[tuple[int, str]]:
    """Return the id and server of runs that can be sent now, most urgent first.

    Of a long queue it returns the front, and also the first runs for each server. Otherwise the
    backlog of one slow server would hide the runs for all others.
    """
    rows = ledger.rows(f"{_SELECT_READY} ORDER BY {_BY_URGENCY} LIMIT ?", MOST_URGENT)
    if len(rows) == MOST_URGENT:
        rows = sorted({*rows, *_first_runs_by_server(ledger)})
    return [(run_id, server) for *_, run_id, server in rows]


def _first_runs_by_server(ledger: LedgerReader) -> Iterator[SqlRow]:
    """Yield each server's most urgent runs, until there are enough servers to fill a pool."""
    seen: set[str] = set()
    comparison, server = ">=", ""
    while len(seen) < MAX_SERVERS:
        rows = ledger.rows(
            f"{_SELECT_READY} AND server {comparison} ? ORDER BY server, {_BY_URGENCY} LIMIT ?",
            *(server, RUNS_PER_SERVER),
        )
        yield from rows
        if len(rows) < RUNS_PER_SERVER:
            return
        seen.update(row[-1] for row in rows)
        # If the last server shared this page with others, it gets the next page too.
        server = rows[-1][-1]
        comparison = ">" if rows[0][-1] == server else ">="


def claim(ledger: Transaction, ids: Sequence[int], *, leased: bool) -> list[ClaimedRun]:
    """Mark as running, and return, those of the runs `ids` that are still ready to send.

    With `leased`, each gets a deadline, after which it is queued again in case its worker died.
    """
    if not ids:
        return []
    monotonic, now = time.monotonic(), ledger.now()
    rows = ledger.rows(
        f"""UPDATE runs SET state = 'running', attempts = attempts + 1, started_at = ?,
            lateness = COALESCE(lateness, ? - scheduled_at)
        WHERE id IN (SELECT id FROM runs WHERE id IN ({placeholders(ids)}) AND {_READY}
            FOR UPDATE SKIP LOCKED)
        RETURNING (SELECT uid FROM jobs WHERE jobs.id = job_id), scheduled_at, nonce,
            (SELECT resolved FROM jobs WHERE jobs.id = job_id),
            (SELECT key FROM jobs WHERE jobs.id = job_id),
            id, job_id, attempts, failures, lateness, in_turn""",
        *(now, now, *ids),
    )
    claims = [
        ClaimedRun(now, monotonic, webhook_id(uid, at, nonce), at, decode_job(job), *rest)
        for uid, at, nonce, job, *rest in rows
    ]
    if leased:
        ledger.run_many(
            "UPDATE runs SET lease_until = ? WHERE id = ?",
            [(now + each.job.timeout + LEASE_MARGIN, each.id) for each in claims],
        )
    return claims


def release_next_runs(ledger: Transaction, finished: Collection[ClaimedRun]) -> None:
    """Let the next run of each job start, if it was waiting for one of the `finished` runs."""
    ledger.run_many(
        f"""UPDATE runs SET waits_for = 'nothing' WHERE waits_for = 'turn' AND id = (
            SELECT id {_UNFINISHED} AND job_id = ? AND waits_for = 'turn'
            ORDER BY job_id, waits_for, id LIMIT 1)""",
        [(job_id,) for job_id in sorted({each.job_id for each in finished if each.in_turn})],
    )


def release_due_retries(ledger: Transaction) -> None:
    ledger.run(
        f"""UPDATE runs SET waits_for = 'nothing' WHERE id IN (
            SELECT id {_UNFINISHED} AND {_RETRIES} AND due_at <= ? FOR UPDATE SKIP LOCKED)""",
        ledger.now(),
    )


def reclaim(ledger: Transaction, lease_ended_before: float) -> int:
    """Queue again the running runs whose worker is presumed dead, and return their number.

    Those are the runs with no lease (a deadline for the worker), or one that ended before the Unix
    time `lease_ended_before`.
    """
    return ledger.run(
        f"""UPDATE runs SET state = 'pending', lease_until = NULL WHERE id IN (
            SELECT id {_UNFINISHED} AND state = 'running' AND COALESCE(lease_until, 0) < ?
            FOR UPDATE SKIP LOCKED)""",
        lease_ended_before,
    )


class NextDueTimes(Struct, frozen=True):
    """The earliest time at which each kind of work is due, or None if there is no such work."""

    next_instant: int | None
    ready_since: float | None
    first_retry_due: float | None
    first_lease_end: float | None
    first_notice_due: float | None


def next_due_times(ledger: LedgerReader) -> NextDueTimes:
    (row,) = ledger.rows(
        f"""SELECT (SELECT min(next_at) FROM jobs WHERE active = 1),
            (SELECT due_at {_UNFINISHED} AND {_READY} ORDER BY due_at LIMIT 1),
            (SELECT due_at {_UNFINISHED} AND {_RETRIES} ORDER BY due_at LIMIT 1),
            (SELECT min(lease_until) {_UNFINISHED} AND state = 'running'),
            (SELECT min(due_at) FROM notices)"""
    )
    return NextDueTimes(*row)
