"""The queue of notices, which are alerts and pings. A job's notices of one kind go in order."""

import secrets
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from explainer.runner.config.definitions import ResolvedJob
from explainer.runner.config.urls import extract_server
from explainer.runner.ledger.database import LedgerReader, Transaction, json_text, placeholders
from explainer.runner.ledger.runs import decode_job

Kind = Literal["alert", "ping"]
_READY = """due_at <= ? AND NOT EXISTS (SELECT 1 FROM notices earlier
    WHERE earlier.job_id = notices.job_id AND earlier.kind = notices.kind
        AND earlier.id < notices.id)"""


class ClaimedNotice(Struct, frozen=True):
    """An alert or monitoring ping that this process has reserved for one attempt at sending.

    `job` has the job's current settings.
    """

    id: int
    webhook_id: str
    kind: Kind
    event: str
    body: str
    created_at: float
    attempt: int
    job_id: int
    key: str
    job: ResolvedJob


def add(ledger: Transaction, job_id: int, kind: Kind, event: str, body: object, url: str) -> None:
    uid = f"{kind}_{secrets.token_hex(16)}"
    ledger.run(
        """INSERT INTO notices (uid, job_id, kind, event, body, server, created_at)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        *(uid, job_id, kind, event, json_text(body), extract_server(url), ledger.now()),
    )


def ready(ledger: LedgerReader) -> list[tuple[int, str]]:
    return ledger.rows(f"SELECT id, server FROM notices WHERE {_READY} ORDER BY id", ledger.now())


def claim(ledger: Transaction, ids: Sequence[int], lease: float) -> list[ClaimedNotice]:
    if not ids:
        return []
    now = ledger.now()
    rows = ledger.rows(
        f"""UPDATE notices SET attempts = attempts + 1, due_at = ? WHERE id IN (
            SELECT id FROM notices WHERE id IN ({placeholders(ids)}) AND {_READY}
            FOR UPDATE SKIP LOCKED)
        RETURNING id, uid, kind, event, body, created_at, attempts, job_id,
            (SELECT key FROM jobs WHERE jobs.id = job_id),
            (SELECT resolved FROM jobs WHERE jobs.id = job_id)""",
        *(now + lease, *ids, now),
    )
    return [ClaimedNotice(*row[:-1], job=decode_job(row[-1])) for row in rows]  # type: ignore[misc]


def finish(ledger: Transaction, notice: ClaimedNotice, retry_in: int | None) -> None:
    which = notice.id, notice.webhook_id  # SQLite reuses the id of a deleted row.
    if retry_in is None:
        ledger.run("DELETE FROM notices WHERE id = ? AND uid = ?", *which)
    else:
        due_at = ledger.now() + retry_in
        ledger.run("UPDATE notices SET due_at = ? WHERE id = ? AND uid = ?", due_at, *which)


def drop_outdated_pings(ledger: Transaction, superseded_before: float, any_before: float) -> None:
    """Delete unsent monitoring pings that are so old that they would report an outdated state.

    Those are the pings created before `any_before`, and those created before `superseded_before`
    whose job has a newer one. Both are Unix times.
    """
    ledger.run(
        """DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE kind = 'ping'
            AND due_at <= ? AND (created_at < ? OR created_at < ? AND EXISTS (
                SELECT 1 FROM notices later WHERE later.job_id = notices.job_id
                    AND later.kind = 'ping' AND later.id > notices.id))
            FOR UPDATE SKIP LOCKED)""",
        *(ledger.now(), any_before, superseded_before),
    )


def make_all_due(ledger: Transaction) -> None:
    ledger.run("UPDATE notices SET due_at = 0")
