"""Apps, jobs and runs. Times are seconds since 1970 in UTC; flags are 0 or 1."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def required(name: str, kind: Any, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default and sa.text(default))


def partial_index(name: str, table: str, columns: list[Any], where: str) -> None:
    op.create_index(
        name, table, columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where)
    )


def upgrade() -> None:
    op.create_table(
        "settings", sa.Column("name", sa.Text, primary_key=True), required("value", sa.Text)
    )
    op.create_table(
        "apps",
        sa.Column("name", sa.Text, primary_key=True),
        required("settings", sa.Text),  # AppSettings, as JSON
        required("generated_secret", sa.Text),
        sa.Column("digest", sa.Text),  # of the config in force; none if the app has no folder
    )
    op.create_table(
        "configs",  # each config that was ever in force, so that an old one is known as old
        sa.Column("app", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
        required("job_keys", sa.Text),
        required("applied_at", sa.Double),
        required("held_at", sa.Double),  # when a running planner last had it on its disk
    )
    op.create_table(
        "jobs",
        sa.Column("id", ROW_ID, primary_key=True),
        required("uid", sa.Text),  # random; the runs' webhook ids derive from it
        required("app", sa.Text),
        required("key", sa.Text),
        required("source", sa.Text),  # config or code
        required("definition", sa.Text),  # JobDefinition, as JSON
        required("resolved", sa.Text),  # ResolvedJob, as JSON
        required("paused", sa.Integer),
        required("removed", sa.Integer),  # the row stays for as long as it has history
        required("active", sa.Integer),  # enabled, and neither paused nor removed
        sa.Column("next_at", sa.BigInteger),  # the first instant that no run accounts for
        sa.Column("previous_at", sa.BigInteger),
        required("planned_at", sa.Double),  # the clock's reading when next_at was set
        sa.UniqueConstraint("app", "key", name="jobs_key"),
    )
    partial_index("jobs_due", "jobs", ["next_at"], "active = 1")
    op.create_table(
        "runs",
        sa.Column("id", ROW_ID, primary_key=True),
        required("job_id", sa.BigInteger),
        required("scheduled_at", sa.BigInteger),
        required("nonce", sa.BigInteger, "0"),  # 0 for a scheduled instant; random for a trigger
        required("state", sa.Text),  # pending, running, succeeded, failed or skipped
        required("priority", sa.Integer, "0"),
        required("in_turn", sa.Integer, "0"),  # it waits for the job's earlier runs
        required("due_at", sa.Double),  # when it was planned, or when its retry may start
        sa.Column("lease_until", sa.Double),  # held by the broker (pending) or a worker (running)
        required("attempts", sa.Integer, "0"),
        required("failures", sa.Integer, "0"),
        sa.Column("lateness", sa.Double),  # of the first attempt
        sa.Column("started_at", sa.Double),  # of the last attempt
        sa.Column("finished_at", sa.Double),
        sa.Column("http_status", sa.Integer),
        sa.Column("reason", sa.Text),  # why it failed or was skipped
        sa.Column("until_at", sa.BigInteger),  # a summary's last instant
        sa.Column("instants", sa.BigInteger),  # how many a summary covers, if they were counted
        sa.UniqueConstraint("job_id", "scheduled_at", "nonce", name="runs_instant"),
    )
    unfinished = "finished_at IS NULL"
    partial_index("runs_in_order", "runs", [sa.text("priority DESC"), "due_at", "id"], unfinished)
    partial_index("runs_unfinished", "runs", ["job_id", "id"], unfinished)
    op.create_table(
        "totals",  # what pruned runs added to the metrics
        sa.Column("state", sa.Text, primary_key=True),
        sa.Column("lateness_bound", sa.Double, primary_key=True),
        required("runs", sa.BigInteger),
        required("lateness_sum", sa.Double),
    )
