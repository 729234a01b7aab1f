"""Reads the jobs with their health, for lists and metrics."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger import jobs, standings
from explainer.runner.ledger.database import LedgerReader, placeholders

JobHealth = Literal["failing", "retrying", "late", "new", "ok"]
"""A job's health, from worst to best."""
LateCause = Literal["previous-run", "not-sent", "overlap", "downtime", "waited"]
OVERDUE_SECONDS = 5
LATE_START_SECONDS = 60
_BATCH = 500

_UNFINISHED = "FROM runs WHERE runs.job_id = jobs.id AND finished_at IS NULL"
_NOT_STARTED = f"{_UNFINISHED} AND attempts = 0"
_RETRYING = f"{_UNFINISHED} AND runs.failures > 0"
_HEALTH = f"""CASE WHEN standings.failures > 0 THEN 'failing'
    WHEN EXISTS (SELECT 1 {_RETRYING}) THEN 'retrying'
    WHEN active = 1 AND (next_at < ? OR missed_at IS NOT NULL OR lateness > {LATE_START_SECONDS})
        OR EXISTS (SELECT 1 {_NOT_STARTED} AND due_at < ?) THEN 'late'
    WHEN succeeded_at IS NULL THEN 'new' ELSE 'ok' END"""
_LAST_RUN = "FROM runs WHERE runs.job_id = jobs.id AND {} ORDER BY scheduled_at DESC LIMIT 1"
_LATE_CAUSE = f"""CASE
    WHEN EXISTS (SELECT 1 {_NOT_STARTED} AND due_at < ? AND in_turn = 1)
        AND EXISTS (SELECT 1 {_UNFINISHED} AND waits_for = 'nothing' AND state = 'running')
        THEN 'previous-run'
    WHEN active = 1 AND next_at < ? OR EXISTS (SELECT 1 {_NOT_STARTED} AND due_at < ?)
        THEN 'not-sent'
    WHEN missed_at IS NOT NULL THEN (
        SELECT CASE WHEN reason = 'overlap' THEN 'overlap' ELSE 'downtime' END
        {_LAST_RUN.format("state = 'skipped' AND scheduled_at <= missed_at")})
    ELSE (
        SELECT CASE WHEN runs.failures = 0 AND due_at - scheduled_at > runs.lateness / 2
            THEN 'downtime' ELSE 'waited' END
        {_LAST_RUN.format("state = 'succeeded'")})
    END"""
_JOBS = "jobs LEFT JOIN standings ON standings.job_id = jobs.id"


class JobSummary(Struct, frozen=True):
    id: int
    app: str
    key: str
    health: JobHealth


class JobDetails(Struct, frozen=True):
    stored: jobs.StoredJob
    standing: standings.JobStanding
    health: JobHealth
    next_attempt_at: float | None
    lateness: float | None
    """How long an overdue run has waited; without one, how late the last run started."""
    retry_failure: AttemptFailure | None
    """Why the last attempt of a run that is being retried failed."""
    late_cause: LateCause | None


def read_summaries(ledger: LedgerReader, app: str | None) -> list[JobSummary]:
    """Return the existing jobs of `app`, or of all apps if it is None, sorted by app and key."""
    overdue = ledger.now() - OVERDUE_SECONDS
    rows = ledger.rows(
        f"""SELECT id, app, key, {_HEALTH} FROM {_JOBS}
        WHERE removed = 0 AND app = COALESCE(?, app) ORDER BY app, key""",
        *(overdue, overdue, app),
    )
    return [JobSummary(*row) for row in rows]


def read_details(ledger: LedgerReader, ids: Sequence[int]) -> list[JobDetails]:
    """Return the full records of these jobs, in the order of `ids`."""
    now, found = ledger.now(), {}
    overdue = now - OVERDUE_SECONDS
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        stored = {each.id: each for each in jobs.by_ids(ledger, batch)}
        by_job = standings.read(ledger, batch)
        rows = ledger.rows(
            f"""SELECT id, {_HEALTH},
                (SELECT min(due_at) {_RETRYING} AND state = 'pending'),
                COALESCE((SELECT min(scheduled_at) {_NOT_STARTED}),
                    CASE WHEN active = 1 THEN next_at END),
                (SELECT runs.cause {_RETRYING} ORDER BY due_at LIMIT 1),
                (SELECT runs.cause_value {_RETRYING} ORDER BY due_at LIMIT 1)
            FROM {_JOBS} WHERE id IN ({placeholders(batch)})""",
            *(overdue, overdue, *batch),
        )
        late_causes = _find_late_causes(
            ledger, [row[0] for row in rows if row[1] == "late"], overdue
        )
        for job_id, health, retry_at, awaited, cause, cause_value in rows:
            standing = by_job[job_id]
            lateness = now - awaited if awaited and awaited < overdue else standing.lateness
            causes = (
                AttemptFailure(cause, cause_value or "") if cause else None,
                late_causes.get(job_id),
            )
            found[job_id] = JobDetails(
                stored[job_id], standing, health, retry_at, lateness, *causes
            )
    return [found[job_id] for job_id in ids if job_id in found]


def _find_late_causes(ledger: LedgerReader, ids: list[int], overdue: float) -> dict[int, LateCause]:
    query = f"SELECT id, {_LATE_CAUSE} FROM {_JOBS} WHERE id IN ({placeholders(ids)})"
    return dict(ledger.rows(query, overdue, overdue, overdue, *ids)) if ids else {}


def read_job_metrics(
    ledger: LedgerReader,
) -> list[tuple[str, str, float | None, int, float | None]]:
    """Return for each job: app, key, last success, failures in a row, and last duration."""
    return ledger.rows(
        f"""SELECT app, key, succeeded_at, COALESCE(failures, 0), duration FROM {_JOBS}
        WHERE removed = 0"""
    )
