"""Records runs and their results. `queue` hands them out in between."""

import hashlib
import secrets
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from explainer.runner.config.definitions import ResolvedJob
from explainer.runner.config.urls import extract_server
from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger.database import Transaction, placeholders

decode_job = msgspec.json.Decoder(ResolvedJob).decode


class PlannedRun(Struct, frozen=True):
    """A run to send, scheduled `at` a time. If `in_turn`, it waits for the job's earlier runs."""

    at: int
    in_turn: bool = False
    nonce: int = 0
    """Random for an unscheduled run, which may share its second with another.

    It is positive for a run started by hand, and negative for an `@reboot` run.
    """
    catching_up: bool = False
    """It replays a missed instant, and so goes after the punctual runs of its priority."""


class SkippedRun(Struct, frozen=True):
    """A run that is not sent. With `until`, it stands for all the runs from `at` to `until`."""

    at: int
    reason: str
    until: int | None = None
    instants: int | None = None


class ClaimedRun(Struct, frozen=True):
    """A job's run that this process has marked as running, to make one attempt at its request."""

    started_at: float
    claimed_monotonic: float
    webhook_id: str
    scheduled_at: int
    job: ResolvedJob
    key: str
    id: int
    job_id: int
    attempt: int
    failures: int
    lateness: float
    in_turn: int


class AttemptResult(Struct, frozen=True):
    """How an attempt ended. `retry_in` is the seconds until the next one, or None if final."""

    http_status: int | None
    failure: AttemptFailure | None = None
    reply: str | None = None
    retry_in: int | None = None
    duration: float = 0.0


def webhook_id(job_uid: str, scheduled_at: int, nonce: int) -> str:
    """Return a run's id for the `webhook-id` header, by which receivers can drop duplicates.

    It is a hash of the arguments, so a run that is queued again after a power cut keeps it. `nonce`
    is 0 for a scheduled run, and random for any other.
    """
    return "run_" + hashlib.sha256(f"{job_uid} {scheduled_at} {nonce}".encode()).hexdigest()[:32]


def record_sends(ledger: Transaction, sends: Sequence[tuple[int, ResolvedJob, PlannedRun]]) -> None:
    """Queue runs as pending, ignoring any that exist. Each item is (job id, job, run)."""
    now, rows = ledger.now(), []
    has_first_in_turn: set[int] = set()
    for job_id, job, send in sends:
        waits_for = "turn" if send.in_turn and job_id in has_first_in_turn else "nothing"
        if send.in_turn:
            has_first_in_turn.add(job_id)
        order = job.priority, int(send.catching_up), int(send.in_turn), waits_for
        rows.append((job_id, send.at, send.nonce, *order, now, extract_server(job.url)))
    inserted = ledger.run_many(
        """INSERT INTO runs (job_id, scheduled_at, nonce, priority, catching_up, in_turn,
            waits_for, due_at, server, state)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending') ON CONFLICT DO NOTHING""",
        rows,
    )
    if inserted < len(rows):
        # After a clock was set back, a job's first instant may have run already. Nothing would
        # then finish and release the runs behind it.
        ledger.run_many(
            """UPDATE runs SET waits_for = 'nothing'
            WHERE finished_at IS NULL AND job_id = ? AND waits_for = 'turn'""",
            [(job_id,) for job_id in has_first_in_turn],
        )


def record_skips(ledger: Transaction, skips: Sequence[tuple[int, SkippedRun]]) -> None:
    now = ledger.now()
    ledger.run_many(
        """INSERT INTO runs (job_id, scheduled_at, state, due_at, finished_at, reason, until_at,
            instants) VALUES (?, ?, 'skipped', ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
        [(job, skip.at, now, now, skip.reason, skip.until, skip.instants) for job, skip in skips],
    )


def record_trigger(ledger: Transaction, job_id: int, job: ResolvedJob, *, by_hand: bool) -> None:
    """Queue a run of the job for now: a manual one if `by_hand`, and else an `@reboot` run.

    The caller must hold the job's row lock, so that its runs stay in order.
    """
    nonce = (1 + secrets.randbits(62)) * (1 if by_hand else -1)
    send = PlannedRun(int(ledger.now()), job.overlap != "allow", nonce)
    if send.in_turn:  # It goes ahead of the job's waiting runs, so they must wait for it.
        ledger.run("UPDATE runs SET in_turn = 1 WHERE job_id = ? AND finished_at IS NULL", job_id)
    record_sends(ledger, [(job_id, job, send)])


def was_triggered(ledger: Transaction, job_id: int, since: float) -> bool:
    """True if the job has a manual run from the Unix time `since` on, or one yet to start."""
    recent = "scheduled_at >= ? OR attempts = 0 AND finished_at IS NULL"
    query = f"SELECT 1 FROM runs WHERE job_id = ? AND nonce > 0 AND ({recent}) LIMIT 1"
    return bool(ledger.value(query, job_id, int(since)))


class UnfinishedRuns(Struct, frozen=True):
    """A summary of one job's unfinished runs."""

    count: int = 0
    failures: int = 0
    last_start: float | None = None


def unfinished(ledger: Transaction, job_ids: Sequence[int]) -> dict[int, UnfinishedRuns]:
    if not job_ids:
        return {}
    rows = ledger.rows(
        f"""SELECT job_id, count(*), max(failures), max(started_at) FROM runs
        WHERE finished_at IS NULL AND job_id IN ({placeholders(job_ids)}) GROUP BY job_id""",
        *job_ids,
    )
    return {job_id: UnfinishedRuns(*rest) for job_id, *rest in rows}


def finish(ledger: Transaction, claim: ClaimedRun, outcome: AttemptResult) -> bool:
    """Record an attempt's result. Return False if another worker has claimed the run since."""
    now, failure = ledger.now(), outcome.failure
    if outcome.retry_in is None:
        change, values = (
            "waits_for = 'nothing', finished_at",
            ("failed" if failure else "succeeded", now),
        )
    else:
        change, values = "waits_for = 'retry', due_at", ("pending", now + outcome.retry_in)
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
    """Cancel the waiting runs and retries of a removed job."""
    ledger.run(
        """UPDATE runs SET finished_at = ?, reason = COALESCE(reason, 'removed'),
            state = CASE WHEN attempts = 0 THEN 'skipped' ELSE 'failed' END
        WHERE job_id = ? AND finished_at IS NULL AND state = 'pending'""",
        *(ledger.now(), job_id),
    )
