"""Tracks which planners and workers of a shared ledger are alive."""

import secrets
import time
from contextlib import suppress
from typing import Literal

from explainer.runner.errors import LedgerError
from explainer.runner.ledger.database import Database, LedgerReader

Role = Literal["planner", "worker"]
SILENT_SECONDS = 5.0


class Heartbeat:
    """Records in a cluster's database that this process is alive. It does nothing on SQLite."""

    def __init__(self, database: Database, role: Role) -> None:
        self._database, self._role = database, role
        self._id = secrets.token_hex(8)
        self._next_at = 0.0

    def beat(self) -> None:
        """Records that this node is alive. Call it at least once a second."""
        if self._database.shared and time.monotonic() >= self._next_at:
            self._next_at = time.monotonic() + 0.5
            with suppress(LedgerError), self._database.write(durable=False) as ledger:
                now = ledger.now()
                if not ledger.run("UPDATE nodes SET seen_at = ? WHERE id = ?", now, self._id):
                    ledger.run("DELETE FROM nodes WHERE seen_at < ?", now - 86_400)
                    ledger.run("INSERT INTO nodes VALUES (?, ?, ?)", self._id, self._role, now)

    def stop(self) -> None:
        if self._database.shared:
            with suppress(LedgerError), self._database.write(durable=False) as ledger:
                ledger.run("DELETE FROM nodes WHERE id = ?", self._id)


def any_alive(ledger: LedgerReader, role: Role) -> bool:
    since = ledger.now() - SILENT_SECONDS
    return bool(ledger.value("SELECT 1 FROM nodes WHERE role = ? AND seen_at > ?", role, since))
