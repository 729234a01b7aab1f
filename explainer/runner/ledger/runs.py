"""A run's life: recorded, claimed, finished. Every step is one conditional statement."""

import hashlib
import secrets
import time
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from explainer.runner.config.definitions import Job
from explainer.runner.config.urls import server_of
from explainer.runner.failures import Failure
from explainer.runner.ledger.database import Reader, Transaction, placeholders

LEASE_MARGIN = 5.0
"""A lease outlasts the request's deadline by this much, so a run is never sent twice at once."""

decode_job = msgspec.json.Decoder(Job).decode

# Runs that take turns go oldest first, but a triggered run's first attempt goes before the rest.
_TURN = "(CASE WHEN {0}.nonce <> 0 AND {0}.failures = 0 THEN 0 ELSE 1 END, {0}.id)"
# A first attempt ignores due_at, so that a clock which is set back cannot hold it up.
_READY = f"""finished_at IS NULL AND state = 'pending' AND (failures = 0 OR due_at <= ?)
    AND (in_turn = 0 OR NOT EXISTS (SELECT 1 FROM runs other
        WHERE other.job_id = runs.job_id AND other.finished_at IS NULL
            AND (other.state = 'running' OR {_TURN.format("other")} < {_TURN.format("runs")})))"""


class Send(Struct, frozen=True):
    """An instant to deliver; `in_turn` if it must wait for the job's earlier runs."""

    at: int
    in_turn: bool = False
    nonce: int = 0
    """Random for a triggered run, which may share its second with another."""


class Skip(Struct, frozen=True):
    """An instant not to deliver; or, with `until`, a summary of several."""

    at: int
    reason: str
    until: int | None = None
    instants: int | None = None


class Claim(Struct, frozen=True):
    """The right to make one attempt at a run."""

    started_at: float
    claimed_monotonic: float
    webhook_id: str
    scheduled_at: int
    job: Job
    key: str
    id: int
    job_id: int
    attempt: int
    failures: int
    lateness: float


class Outcome(Struct, frozen=True):
    http_status: int | None
    failure: Failure | None = None
    reply: str | None = None
    retry_in: int | None = None
    duration: float = 0.0


def webhook_id(job_uid: str, scheduled_at: int, nonce: int) -> str:
    """Not random, so that an instant which is planned again after a power cut keeps its id."""
    return "run_" + hashlib.sha256(f"{job_uid} {scheduled_at} {nonce}".encode()).hexdigest()[:32]


def record_sends(ledger: Transaction, sends: Sequence[tuple[int, Job, Send]]) -> None:
    now = ledger.now()
    ledger.run_many(
        """INSERT INTO runs (job_id, scheduled_at, nonce, state, priority, in_turn, due_at, server)
        VALUES (?, ?, ?, 'pending', ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
        [
            (job_id, send.at, send.nonce, job.priority, int(send.in_turn), now, server_of(job.url))
            for job_id, job, send in sends
        ],
    )


def record_skips(ledger: Transaction, skips: Sequence[tuple[int, Skip]]) -> None:
    now = ledger.now()
    ledger.run_many(
        """INSERT INTO runs (job_id, scheduled_at, state, due_at, finished_at, reason, until_at,
            instants) VALUES (?, ?, 'skipped', ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
        [(job, skip.at, now, now, skip.reason, skip.until, skip.instants) for job, skip in skips],
    )


def record_trigger(ledger: Transaction, job_id: int, job: Job) -> None:
    """An extra run, now. The caller holds the job's row lock, which keeps its runs in order."""
    send = Send(int(ledger.now()), job.overlap != "allow", nonce=1 + secrets.randbits(62))
    if send.in_turn:  # It goes ahead of the job's waiting runs, so they must wait for it.
        ledger.run("UPDATE runs SET in_turn = 1 WHERE job_id = ? AND finished_at IS NULL", job_id)
    record_sends(ledger, [(job_id, job, send)])


def was_triggered(ledger: Transaction, job_id: int, since: float) -> bool:
    """Whether a triggered run is that recent, or has yet to start."""
    recent = "scheduled_at >= ? OR attempts = 0 AND finished_at IS NULL"
    query = f"SELECT 1 FROM runs WHERE job_id = ? AND nonce <> 0 AND ({recent}) LIMIT 1"
    return bool(ledger.value(query, job_id, int(since)))


class Unfinished(Struct, frozen=True):
    """The runs that a job has not finished."""

    count: int = 0
    failures: int = 0
    last_start: float | None = None


def unfinished(ledger: Transaction, job_ids: Sequence[int]) -> dict[int, Unfinished]:
    rows = ledger.rows(
        f"""SELECT job_id, count(*), max(failures), max(started_at) FROM runs
        WHERE finished_at IS NULL AND job_id IN ({placeholders(job_ids)}) GROUP BY job_id""",
        *job_ids,
    )
    return {job_id: Unfinished(*rest) for job_id, *rest in rows}


def ready(ledger: Reader) -> list[tuple[int, str]]:
    """The id and the server of each run that can be sent now, the most urgent first."""
    in_order = "ORDER BY priority DESC, due_at, id"
    return ledger.rows(f"SELECT id, server FROM runs WHERE {_READY} {in_order}", ledger.now())


def claim(ledger: Transaction, ids: Sequence[int], *, leased: bool) -> list[Claim]:
    """Takes those of the runs that are still ready."""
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
            id, job_id, attempts, failures, lateness""",
        *(now, now, *ids, now),
    )
    claims = [
        Claim(now, monotonic, webhook_id(uid, at, nonce), at, decode_job(job), *rest)
        for uid, at, nonce, job, *rest in rows
    ]
    if leased:
        ledger.run_many(
            "UPDATE runs SET lease_until = ? WHERE id = ?",
            [(now + each.job.timeout + LEASE_MARGIN, each.id) for each in claims],
        )
    return claims


def finish(ledger: Transaction, claim: Claim, outcome: Outcome) -> bool:
    """Records an attempt, unless the run has since been given to someone else."""
    now, failure = ledger.now(), outcome.failure
    if outcome.retry_in is None:
        change, values = "finished_at", ("failed" if failure else "succeeded", now)
    else:
        change, values = "due_at", ("pending", now + outcome.retry_in)
    why = (failure.reason, failure.code, failure.value) if failure else (None, None, None)
    recorded = ledger.run(
        f"""UPDATE runs SET http_status = ?, reason = ?, cause = ?, cause_value = ?, reply = ?,
            failures = ?, state = ?, {change} = ?, lease_until = NULL
        WHERE id = ? AND attempts = ?""",
        *(outcome.http_status, *why, outcome.reply, claim.failures + bool(failure), *values),
        *(claim.id, claim.attempt),
    )
    if outcome.retry_in and ledger.value("SELECT removed FROM jobs WHERE id = ?", claim.job_id):
        cancel_waiting(ledger, claim.job_id)
    return bool(recorded)


def cancel_waiting(ledger: Transaction, job_id: int) -> None:
    """A removed job sends nothing more: no waiting run, and no retry."""
    ledger.run(
        """UPDATE runs SET finished_at = ?, reason = COALESCE(reason, 'removed'),
            state = CASE WHEN attempts = 0 THEN 'skipped' ELSE 'failed' END
        WHERE job_id = ? AND finished_at IS NULL AND state = 'pending'""",
        *(ledger.now(), job_id),
    )


def reclaim(ledger: Transaction, lease_ended_before: float) -> int:
    """Makes runs whose worker is gone ready again."""
    return ledger.run(
        """UPDATE runs SET state = 'pending', lease_until = NULL WHERE id IN (
            SELECT id FROM runs WHERE finished_at IS NULL AND state = 'running'
                AND COALESCE(lease_until, 0) < ? FOR UPDATE SKIP LOCKED)""",
        lease_ended_before,
    )


class Outlook(Struct, frozen=True):
    next_instant: int | None
    ready_since: float | None
    first_lease_end: float | None
    first_notice_due: float | None


def outlook(ledger: Reader) -> Outlook:
    """When the next instant, ready run, lease end and notice are due, in one indexed query."""
    (row,) = ledger.rows(
        f"""SELECT (SELECT min(next_at) FROM jobs WHERE active = 1),
            (SELECT min(due_at) FROM runs WHERE {_READY}),
            (SELECT min(lease_until) FROM runs WHERE finished_at IS NULL AND state = 'running'),
            (SELECT min(due_at) FROM notices)""",
        ledger.now(),
    )
    return Outlook(*row)
