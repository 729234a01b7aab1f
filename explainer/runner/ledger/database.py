"""Connections and transactions. What differs between SQLite and PostgreSQL is in a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, ClassVar

import msgspec

from explainer.runner.errors import LedgerError, RunnerError

SCHEMA_VERSION = "0003"
"""The newest migration. It is repeated here so that an up-to-date ledger opens without Alembic."""

SqlRow = tuple[Any, ...]


class LedgerReader(ABC):
    """Runs queries on the runner's database, directly or inside a transaction.

    Write SQL with `?` placeholders and PostgreSQL's `FOR UPDATE`; it is adapted to each database.
    """

    now: Callable[[], float]
    """Returns the Unix time by the clock that all of the ledger's users share."""

    @abstractmethod
    def rows(self, sql: str, *values: object) -> list[SqlRow]: ...

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None


class Transaction(LedgerReader):
    def __init__(self, database: "Database", connection: Any) -> None:
        self._sql, self._cursor = database.native_sql, connection.cursor()
        self.now = database.now

    def run(self, sql: str, *values: object) -> int:
        """Run a statement, and return the number of rows changed."""
        return int(self._cursor.execute(self._sql(sql), values).rowcount)

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> int:
        """Run a statement once for each row of values, and return the number of rows changed."""
        if not rows:
            return 0
        self._cursor.executemany(self._sql(sql), rows)
        return int(self._cursor.rowcount)

    def rows(self, sql: str, *values: object) -> list[SqlRow]:
        return list(self._cursor.execute(self._sql(sql), values).fetchall())


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def placeholders(values: Sized) -> str:
    return ", ".join("?" * len(values))


class Database(LedgerReader):
    """A pool of connections that threads can share. Open it after a fork, not before."""

    shared: ClassVar[bool]
    """Whether several runners can use it at once."""
    driver_errors: ClassVar[tuple[type[Exception], ...]]
    location: str
    """The file or URL, without a password, for messages."""

    def __init__(self) -> None:
        self._idle: list[Any] = []

    @abstractmethod
    def native_sql(self, sql: str) -> str: ...

    @abstractmethod
    def write(self, *, durable: bool = True) -> AbstractContextManager[Transaction]:
        """Open a transaction. Unless it is `durable`, a power cut (but not kill -9) may undo it."""

    @abstractmethod
    def _connect(self) -> Any: ...

    @abstractmethod
    def _migrate(self) -> None:
        """Run the migrations, under a lock that keeps other processes from doing the same."""

    def check_still_there(self) -> None:
        """Raise LedgerError if the database was deleted or replaced, which would lose writes."""

    def _describe(self, error: Exception) -> str:
        return " ".join(str(error).split())

    def _is_usable(self, connection: Any) -> bool:
        return True

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        connection = None
        try:
            connection = self._take_connection()
            yield connection
        except BaseException as error:
            if connection:
                connection.close()  # Closing rolls back, whatever state it was in.
            if isinstance(error, self.driver_errors):
                raise LedgerError(f"{self.location}: {self._describe(error)}") from None
            raise
        self._idle.append(connection)

    def _take_connection(self) -> Any:
        with suppress(IndexError):
            while not self._is_usable(connection := self._idle.pop()):
                connection.close()
            return connection
        return self._connect()

    def rows(self, sql: str, *values: object) -> list[SqlRow]:
        """Run a query outside a transaction. It sees committed data, and blocks no writer."""
        with self._connection() as connection:
            return Transaction(self, connection).rows(sql, *values)

    def reach(self) -> None:
        """Check the connection, or raise LedgerError. This also brings `now` up to date."""
        with self._connection():
            pass

    def upgrade(self) -> None:
        self.reach()  # Fail here, or the error below would be taken for a missing schema.
        with suppress(LedgerError):
            if self.value("SELECT version_num FROM alembic_version") == SCHEMA_VERSION:
                return
        from alembic.util import CommandError
        from sqlalchemy.exc import DBAPIError

        try:
            self._migrate()
        except CommandError:
            raise RunnerError(
                f"{self.location} was written by a newer release, or by another program"
            ) from None
        except DBAPIError as error:
            raise LedgerError(f"{self.location}: {error.orig}") from None

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
