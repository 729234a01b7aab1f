"""A queue that scales to a large backlog, undelivered alerts, and one spelling of dialects."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

UNFINISHED = "finished_at IS NULL"
QUEUED = f"{UNFINISHED} AND state = 'pending' AND waits_for = 'nothing'"
BY_URGENCY = [sa.text("priority DESC"), "catching_up", "due_at", "id"]


def upgrade() -> None:
    op.drop_index("runs_in_order")
    op.drop_index("runs_unfinished")
    op.add_column("runs", sa.Column("waits_for", sa.Text, nullable=False, server_default="nothing"))
    op.add_column("runs", sa.Column("catching_up", sa.Integer, nullable=False, server_default="0"))
    mark_waiting_runs()
    index_runs("runs_in_order", BY_URGENCY, QUEUED)
    index_runs("runs_by_server", ["server", *BY_URGENCY], QUEUED)
    index_runs("runs_by_age", ["due_at"], QUEUED)
    index_runs("runs_awaiting_retry", ["due_at"], f"{UNFINISHED} AND waits_for = 'retry'")
    index_runs("runs_running", ["lease_until"], f"{UNFINISHED} AND state = 'running'")
    index_runs("runs_unfinished", ["job_id", "waits_for", "id"], UNFINISHED)
    index_runs("runs_retrying", ["job_id", "due_at"], f"{UNFINISHED} AND failures > 0")
    op.create_table(
        "alert_failures",  # the last failed attempt at each alert URL, until one succeeds
        sa.Column("url_digest", sa.Text, primary_key=True),
        sa.Column("app", sa.Text, nullable=False),
        sa.Column("job_id", sa.BigInteger),  # none for a test of the app's URL
        sa.Column("failed_at", sa.Double, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("cause_value", sa.Text, nullable=False),
        sa.Column("reply", sa.Text),
    )
    update_stored_settings()


def index_runs(name: str, columns: list[Any], where: str) -> None:
    op.create_index(
        name, "runs", columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where)
    )


def mark_waiting_runs() -> None:
    pending = f"{UNFINISHED} AND state = 'pending'"
    op.execute(f"UPDATE runs SET waits_for = 'retry' WHERE {pending} AND failures > 0")
    op.execute(
        f"""UPDATE runs SET waits_for = 'turn'
        WHERE {pending} AND in_turn = 1 AND nonce = 0 AND attempts = 0 AND id NOT IN (
            SELECT min(id) FROM runs WHERE {UNFINISHED} AND in_turn = 1 GROUP BY job_id)"""
    )


def update_stored_settings() -> None:
    """Spell each dialect in lower case, and mark the jobs that use a generated secret."""
    ledger, generated_secrets = op.get_bind(), set()
    for name, settings, secret, _ in ledger.execute(sa.text("SELECT * FROM apps")).all():
        generated_secrets.add(secret)
        ledger.execute(
            sa.text("UPDATE apps SET settings = :settings WHERE name = :name"),
            {"name": name, "settings": respelt(json.loads(settings))},
        )
    jobs = ledger.execute(sa.text("SELECT id, definition, resolved FROM jobs")).all()
    changes = []
    for job_id, definition, resolved in jobs:
        job = json.loads(resolved)
        if isinstance(job["secret"], str) and job["secret"] in generated_secrets:
            job["has_generated_secret"] = True
        changes.append({"id": job_id, "own": respelt(json.loads(definition)), "job": respelt(job)})
    if changes:
        update = "UPDATE jobs SET definition = :own, resolved = :job WHERE id = :id"
        ledger.execute(sa.text(update), changes)


def respelt(settings: dict[str, Any]) -> str:
    if settings.get("dialect"):
        settings["dialect"] = settings["dialect"].strip().lower()
    return json.dumps(settings, ensure_ascii=False, separators=(",", ":"))
