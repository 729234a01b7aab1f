"""Each job's health, the alerts that wait, coded failures, live nodes and dashboard sessions."""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# The first release stored only these English reasons. A pattern's group is the failure's value.
CAUSES = {
    r"HTTP (\d+); redirects": "redirect",
    r"HTTP 404; ()": "no-service",
    r"HTTP (\d+)": "status",
    r"timeout: no complete answer in (\S+) s": "timeout",
    r"connection failed: .*refused()": "refused",
    r"connection failed: .*certificate verify failed:? ?(.*)": "certificate",
    r"connection failed: .*(?:[Nn]ame|getaddrinfo)()": "unknown-host",
    r"connection failed: (.*)": "connection",
    r"the exchange is not valid HTTP \((.*)\)": "bad-reply",
    r"the secret's environment variable (\S+)": "unset-variable",
    r"the (secret) starts": "bad-setting",
    r"in a cluster()": "needs-base-url",
    r"(?:internal error \((.*)\))?": "internal",
}


def required(name: str, kind: Any, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default and sa.text(default))


def upgrade() -> None:
    op.add_column("runs", required("server", sa.Text, "''"))  # the URL's host and port
    op.add_column("runs", sa.Column("cause", sa.Text))  # an AttemptFailure's code
    op.add_column("runs", sa.Column("cause_value", sa.Text))
    op.add_column("runs", sa.Column("reply", sa.Text))  # the start of a failed attempt's
    op.create_table(
        "standings",  # see JobStanding
        sa.Column("job_id", ROW_ID, primary_key=True, autoincrement=False),
        required("failures", sa.Integer, "0"),
        sa.Column("cause", sa.Text),
        sa.Column("cause_value", sa.Text),
        sa.Column("succeeded_at", sa.Double),
        sa.Column("duration", sa.Double),
        sa.Column("lateness", sa.Double),
        sa.Column("missed_at", sa.BigInteger),
        sa.Column("alerted", sa.Text),
        sa.Column("recovered_at", sa.Double),
    )
    op.create_table(
        "notices",
        sa.Column("id", ROW_ID, primary_key=True),
        required("uid", sa.Text),  # its webhook-id
        required("job_id", sa.BigInteger),
        required("kind", sa.Text),  # alert or ping
        required("event", sa.Text),
        required("body", sa.Text),
        required("server", sa.Text),
        required("created_at", sa.Double),
        required("due_at", sa.Double, "0"),  # the next attempt, or the end of this one's lease
        required("attempts", sa.Integer, "0"),
    )
    op.create_index("notices_in_order", "notices", ["job_id", "kind", "id"])
    op.create_table(
        "nodes",
        sa.Column("id", sa.Text, primary_key=True),
        required("role", sa.Text),  # planner or worker
        required("seen_at", sa.Double),
    )
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text, primary_key=True),
        required("expires_at", sa.Double),
    )
    code_old_failures()
    sum_up_old_runs()


def code_old_failures() -> None:
    ledger = op.get_bind()
    failed = sa.text("SELECT id, reason FROM runs WHERE failures > 0 AND reason IS NOT NULL")
    coded = []
    for run_id, reason in ledger.execute(failed).all():
        code, match = next((c, m) for p, c in CAUSES.items() if (m := re.match(p, reason)))
        coded.append({"id": run_id, "code": code, "value": match[1] or ""})
    if coded:
        update = "UPDATE runs SET cause = :code, cause_value = :value WHERE id = :id"
        ledger.execute(sa.text(update), coded)


def sum_up_old_runs() -> None:
    op.execute(
        """WITH successes AS (SELECT job_id, max(id) AS id, max(finished_at) AS finished_at
                FROM runs WHERE state = 'succeeded' GROUP BY job_id),
            results AS (SELECT runs.job_id, max(runs.id) AS last_id,
                    max(successes.finished_at) AS succeeded_at,
                    sum(CASE WHEN runs.id > COALESCE(successes.id, 0) THEN 1 ELSE 0 END) AS failures
                FROM runs LEFT JOIN successes ON successes.job_id = runs.job_id
                WHERE state IN ('succeeded', 'failed') GROUP BY runs.job_id)
        INSERT INTO standings (job_id, failures, cause, cause_value, succeeded_at, duration,
            lateness)
        SELECT results.job_id, results.failures, cause, cause_value, succeeded_at,
            finished_at - started_at, lateness
        FROM results JOIN runs ON runs.id = last_id"""
    )
