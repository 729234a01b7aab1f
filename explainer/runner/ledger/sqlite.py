"""The ledger in one SQLite file."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from explainer.runner.errors import LedgerError, RunnerError
from explainer.runner.ledger.database import Database, Transaction

LOCK_WAIT = 10.0


def _make_folder(file: Path) -> None:
    """Makes the data folder, after checking that SQLite is new enough."""
    if sqlite3.sqlite_version_info < (3, 35):  # The first with RETURNING.
        raise RunnerError(
            f"The ledger needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}"
        )
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)


class Sqlite(Database):
    shared = False
    driver_errors = (sqlite3.Error,)

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.location = str(file)
        # SQLite waits for a lock by sleeping and trying again, so our own threads queue here.
        self._writer = threading.Lock()
        try:
            _make_folder(file)
            if not file.exists():
                file.touch(mode=0o600)
            self._opened = file.stat()
        except OSError as error:
            raise LedgerError(f"{error.filename}: {error.strerror}") from None

    def check_still_there(self) -> None:
        with suppress(OSError):
            if os.path.samestat(self._opened, os.stat(self.location)):
                return
        raise LedgerError(f"{self.location} was deleted or replaced; restart the runner")

    def now(self) -> float:
        return time.time()

    def native_sql(self, sql: str) -> str:
        # A writer has the whole file to itself, so it needs no row locks.
        return sql.replace(" FOR UPDATE", "").replace(" SKIP LOCKED", "")

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Transaction]:
        if not self._writer.acquire(timeout=LOCK_WAIT):
            raise LedgerError(f"{self.location}: database is locked")
        try:
            with self._connection() as connection:
                if durable:
                    connection.execute("PRAGMA synchronous = FULL")
                connection.execute("BEGIN IMMEDIATE")
                yield Transaction(self, connection)
                connection.commit()
                if durable:
                    connection.execute("PRAGMA synchronous = NORMAL")
        finally:
            self._writer.release()

    def _connect(self) -> sqlite3.Connection:
        self.check_still_there()  # Connecting would make an empty file in its place.
        connection = sqlite3.connect(
            self.location, timeout=LOCK_WAIT, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync stops at the cache.
        connection.execute("PRAGMA secure_delete = FAST")
        return connection

    def upgrade(self) -> None:
        # A new file is not in WAL mode, nor is one restored from a dump.
        if self.value("PRAGMA journal_mode") != "wal":
            # SQLite does not wait for its lock when it changes mode.
            with FileLock(f"{self.location}.upgrade", mode=0o600):
                self.value("PRAGMA journal_mode = WAL")
        super().upgrade()

    def _migrate(self) -> None:
        from explainer.runner.ledger.migrations import upgrade

        upgrade("sqlite://", self._connect, lock="BEGIN IMMEDIATE")


def lock_for_runner(ledger_file: Path) -> AbstractContextManager[object]:
    """Take the file lock that keeps a second runner off this SQLite database.

    Raises RunnerError if another runner has it. The system frees the lock however the process ends.
    """
    try:
        _make_folder(ledger_file)
        return _runner_lock(ledger_file).acquire(timeout=1)
    except Timeout:
        raise RunnerError(f"Another runner is already using {ledger_file.parent}") from None
    except OSError as error:
        raise RunnerError(f"{error.filename}: {error.strerror}") from None


def is_in_use(ledger_file: Path) -> bool:
    """True if a runner holds the ledger's lock."""
    try:
        with _runner_lock(ledger_file).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _runner_lock(ledger_file: Path) -> BaseFileLock:
    return FileLock(f"{ledger_file.resolve()}.lock", mode=0o600)
