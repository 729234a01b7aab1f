"""The ledger: the database of jobs and runs. The same SQL runs on SQLite and PostgreSQL."""

import os
from pathlib import Path

from explainer.runner.errors import RunnerError, require_cluster_extra
from explainer.runner.ledger import nodes
from explainer.runner.ledger.database import Database, LedgerReader, Transaction
from explainer.runner.ledger.sqlite import Sqlite, is_in_use

__all__ = ["Database", "LedgerReader", "Transaction", "has_runner", "open_ledger", "sqlite_file"]


def sqlite_file(location: str | os.PathLike[str]) -> Path | None:
    """Return the file for a data folder or an `sqlite:///` URL, or None for any other URL."""
    text = os.fspath(location)
    if text.startswith("sqlite:///"):
        return Path(text.removeprefix("sqlite:///")).absolute()
    return None if "://" in text else Path(text, "ledger.db").absolute()


def open_ledger(location: str | os.PathLike[str]) -> Database:
    """Opens a data folder or a database URL, creating or upgrading the schema as needed."""
    file = sqlite_file(location)
    database = Sqlite(file) if file else _postgres(os.fspath(location))
    database.upgrade()
    return database


def has_runner(database: Database) -> bool:
    if not database.shared:
        return is_in_use(Path(database.location))
    database.reach()
    return nodes.any_alive(database, "planner")


def _postgres(url: str) -> Database:
    scheme, _, rest = url.partition("://")
    if scheme.partition("+")[0] not in ("postgresql", "postgres"):
        raise RunnerError("The database URL must start with postgresql:// or sqlite:///")
    with require_cluster_extra("PostgreSQL"):
        from explainer.runner.ledger.postgres import Postgres

    return Postgres(f"postgresql://{rest}")
