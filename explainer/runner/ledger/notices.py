"""Alerts and pings that wait to be sent. Those of one job and kind go in order."""

import secrets
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from explainer.runner.config.definitions import Job
from explainer.runner.config.urls import server_of
from explainer.runner.ledger.database import Reader, Transaction, json_text, placeholders
from explainer.runner.ledger.runs import decode_job

Kind = Literal["alert", "ping"]
_READY = """due_at <= ? AND NOT EXISTS (SELECT 1 FROM notices earlier
    WHERE earlier.job_id = notices.job_id AND earlier.kind = notices.kind
        AND earlier.id < notices.id)"""


class Notice(Struct, frozen=True):
    """The right to make one attempt at sending. The URL is the job's as it is now."""

    id: int
    webhook_id: str
    kind: Kind
    event: str
    body: str
    created_at: float
    attempt: int
    job_id: int
    key: str
    job: Job


def add(ledger: Transaction, job_id: int, kind: Kind, event: str, body: object, url: str) -> None:
    uid = f"{kind}_{secrets.token_hex(16)}"
    ledger.run(
        """INSERT INTO notices (uid, job_id, kind, event, body, server, created_at)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        *(uid, job_id, kind, event, json_text(body), server_of(url), ledger.now()),
    )


def ready(ledger: Reader) -> list[tuple[int, str]]:
    return ledger.rows(f"SELECT id, server FROM notices WHERE {_READY} ORDER BY id", ledger.now())


def claim(ledger: Transaction, ids: Sequence[int], lease: float) -> list[Notice]:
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
    return [Notice(*row[:-1], job=decode_job(row[-1])) for row in rows]  # type: ignore[misc]


def finish(ledger: Transaction, notice: Notice, retry_in: int | None) -> None:
    which = notice.id, notice.webhook_id  # SQLite gives a deleted row's id to the next.
    if retry_in is None:
        ledger.run("DELETE FROM notices WHERE id = ? AND uid = ?", *which)
    else:
        due_at = ledger.now() + retry_in
        ledger.run("UPDATE notices SET due_at = ? WHERE id = ? AND uid = ?", due_at, *which)


def drop_outdated_pings(ledger: Transaction, superseded_before: float, any_before: float) -> None:
    """A ping says how things are now, so those that could not be sent in time do not pile up."""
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
