"""Copies a SQLite ledger into PostgreSQL."""

from contextlib import closing
from pathlib import Path

from explainer.runner.config.urls import is_relative
from explainer.runner.errors import RunnerError
from explainer.runner.ledger import Transaction, jobs, open_ledger, queue, sqlite_file
from explainer.runner.ledger.database import placeholders
from explainer.runner.ledger.sqlite import lock_for_runner

TABLES = (
    "settings",
    "apps",
    "configs",
    "jobs",
    "runs",
    "totals",
    "standings",
    "notices",
    "alert_failures",
)


def move(data: Path | str, database_url: str, *, relative_urls: bool = False) -> dict[str, int]:
    """Copy the runner's SQLite database in the folder `data` to PostgreSQL, in one transaction.

    Returns the number of rows copied for each table. Jobs with a relative URL, which a cluster
    cannot call, are refused unless `relative_urls` is set.
    """
    file = sqlite_file(data)
    if not (file and file.is_file()):
        raise RunnerError(f"There is no SQLite ledger in {file.parent if file else 'that place'}")
    if sqlite_file(database_url):
        raise RunnerError("The target must be a postgresql:// URL")
    with (
        lock_for_runner(file),
        closing(open_ledger(data)) as source,
        closing(open_ledger(database_url)) as target,
        source.write() as old,
        target.write() as new,
    ):
        if not relative_urls:
            _refuse_relative_urls(old)
        new.run(f"LOCK TABLE {', '.join(TABLES)}")
        if new.value("SELECT count(*) FROM jobs") or new.value("SELECT count(*) FROM runs"):
            raise RunnerError(f"{target.location} already holds jobs; nothing was copied")
        # Workers that are already running listen on the queue that the target named.
        new.run("DELETE FROM settings WHERE name <> 'queue'")
        for table in TABLES[1:]:
            new.run(f"DELETE FROM {table}")
        copied = {table: _copy(table, old, new) for table in TABLES}
        queue.reclaim(new, float("inf"))
    return copied


def _refuse_relative_urls(ledger: Transaction) -> None:
    keys = [
        f"{app}/{stored.key}"
        for app in jobs.read_apps(ledger)
        for stored in jobs.read_app_jobs(ledger, app)
        if stored.job.enabled and not stored.removed and is_relative(stored.job.url)
    ]
    if keys:
        raise RunnerError(
            f"Nothing was copied: {len(keys)} job(s) have a relative URL, which a worker cannot "
            f"reach ({', '.join(keys[:10])}). Give their app a `base_url` and start the old runner "
            "once. Or pass --keep-relative-urls, if the cluster's config has a `base_url` or you "
            "will run without --broker"
        )


def _copy(table: str, old: Transaction, new: Transaction) -> int:
    columns = [name for (name,) in old.rows("SELECT name FROM pragma_table_info(?)", table)]
    listed = ", ".join(columns)
    rows = old.rows(f"SELECT {listed} FROM {table}")
    new.run_many(f"INSERT INTO {table} ({listed}) VALUES ({placeholders(columns)})", rows)
    if "id" in columns:
        new.rows(f"SELECT setval(pg_get_serial_sequence(?, 'id'), max(id)) FROM {table}", table)
    return len(rows)
