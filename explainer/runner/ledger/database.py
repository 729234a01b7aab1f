"""Connections and transactions. What differs between SQLite and PostgreSQL is in a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, ClassVar

import msgspec

from explainer.runner.errors import LedgerError, RunnerError

SCHEMA_VERSION = "0003"
"""The newest migration. Knowing it here spares every command the import of Alembic."""

Row = tuple[Any, ...]


class Reader(ABC):
    """A database, or a transaction in it. SQL has `?` placeholders and PostgreSQL's row locks."""

    now: Callable[[], float]
    """The time that everyone who uses this ledger goes by."""

    @abstractmethod
    def rows(self, sql: str, *values: object) -> list[Row]: ...

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None


class Transaction(Reader):
    def __init__(self, database: "Database", connection: Any) -> None:
        self._sql, self._cursor = database.native_sql, connection.cursor()
        self.now = database.now

    def run(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        return int(self._cursor.execute(self._sql(sql), values).rowcount)

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> int:
        """Run a statement once for each row of values, and return the number of rows changed."""
        if not rows:
            return 0
        self._cursor.executemany(self._sql(sql), rows)
        return int(self._cursor.rowcount)

    def rows(self, sql: str, *values: object) -> list[Row]:
        return list(self._cursor.execute(self._sql(sql), values).fetchall())


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def placeholders(values: Sized) -> str:
    return ", ".join("?" * len(values))


class Database(Reader):
    """Safe to share between threads; open it after a fork, not before."""

    shared: ClassVar[bool]
    """Whether several runners can use it at once."""
    driver_errors: ClassVar[tuple[type[Exception], ...]]
    location: str
    """For people: it holds no password."""

    def __init__(self) -> None:
        self._idle: list[Any] = []

    @abstractmethod
    def native_sql(self, sql: str) -> str: ...

    @abstractmethod
    def write(self, *, durable: bool = True) -> AbstractContextManager[Transaction]:
        """One transaction. If it is not `durable`, a power cut may undo it (but kill -9 cannot)."""

    @abstractmethod
    def _connect(self) -> Any: ...

    @abstractmethod
    def _migrate(self) -> None:
        """Runs the migrations, keeping other processes from doing so too."""

    def check_still_there(self) -> None:
        """Raises LedgerError if writes would succeed, but be lost."""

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

    def rows(self, sql: str, *values: object) -> list[Row]:
        """Reads outside a transaction: it sees what has been committed, and blocks no writer."""
        with self._connection() as connection:
            return Transaction(self, connection).rows(sql, *values)

    def reach(self) -> None:
        """Takes a connection, or raises LedgerError. Like any statement, it refreshes `now`."""
        with self._connection():
            pass

    def upgrade(self) -> None:
        self.reach()  # A database that cannot be reached is not one that needs a schema.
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
