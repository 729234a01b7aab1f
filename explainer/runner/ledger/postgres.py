"""The ledger on PostgreSQL, shared by any number of planners and workers."""

import selectors
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from explainer.runner.errors import RunnerError
from explainer.runner.ledger.database import Database, Transaction
from explainer.runner.redaction import find_url_passwords, mask_passwords, replace_secrets

# These detect a server that stops responding in about 15 s. The URL can override them.
_CONNECTION_DEFAULTS = {
    "application_name": "cron-explainer",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
_CLOCK = "SELECT date_part('epoch', clock_timestamp())"


class Postgres(Database):
    shared = True
    driver_errors = (psycopg.Error,)

    def __init__(self, url: str) -> None:
        super().__init__()
        self._passwords = find_url_passwords(url)
        self.location = mask_passwords(url)
        try:
            self._settings: dict[str, Any] = _CONNECTION_DEFAULTS | conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            raise RunnerError(
                "The database URL is not valid; percent-encode special characters in its password"
            ) from None
        self._clock_offset = 0.0
        self._clock_read_at = float("-inf")

    def now(self) -> float:
        """Return the server's time, estimated from the last reading of its clock."""
        return time.monotonic() + self._clock_offset

    def native_sql(self, sql: str) -> str:
        return sql.replace("?", "%s")

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Transaction]:
        with self._connection() as connection:
            connection.execute("BEGIN")
            yield Transaction(self, connection)
            connection.commit()

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        with super()._connection() as connection:
            if time.monotonic() - self._clock_read_at > 0.5:
                self._read_clock(connection)
            yield connection

    def _read_clock(self, connection: Any) -> None:
        """Update the offset to the server's clock.

        The server read its clock at some time during the query. The offset moves only as far as
        that requires, so a slow answer cannot set the clock back.
        """
        asked = time.monotonic()
        (server_time,) = connection.execute(_CLOCK).fetchone()
        answered = self._clock_read_at = time.monotonic()
        lowest, highest = server_time - answered, server_time - asked
        self._clock_offset = min(max(self._clock_offset, lowest), highest)

    def _is_usable(self, connection: Any) -> bool:
        """False if the server has closed the connection, which makes its socket readable."""
        with selectors.DefaultSelector() as selector:
            selector.register(connection.fileno(), selectors.EVENT_READ)
            return not selector.select(0)

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(autocommit=True, **self._settings)
        connection.execute(
            # A frozen node must not hold its row locks and block the others.
            "SET idle_in_transaction_session_timeout = '30s'; SET lock_timeout = '30s';"
            "SET default_transaction_isolation = 'read committed';"
            # Table statistics usually say that no run is waiting. If PostgreSQL trusted them,
            # each claim would sort the whole backlog instead of reading the index's first entry.
            "SET enable_sort = off; SET enable_seqscan = off; SET jit = off"
        )
        return connection

    def _describe(self, error: Exception) -> str:
        # The rest of a message may quote a row, and with it a secret.
        return replace_secrets(str(error).partition("\n")[0], self._passwords)

    def _migrate(self) -> None:
        from explainer.runner.ledger.migrations import upgrade

        upgrade(
            "postgresql+psycopg://",
            lambda: psycopg.connect(**self._settings),
            lock="SELECT pg_advisory_xact_lock(hashtext('cron-explainer schema'))",
        )
