"""The settings that all nodes on one ledger share."""

import json
from pathlib import Path
from typing import Literal

from tzlocal import get_localzone_name

from explainer.engine.zones import zone_named
from explainer.runner.ledger.database import LedgerReader, Transaction
from explainer.runner.logs import log

Name = Literal["token", "default_zone", "queue", "folders"]


def _read(ledger: LedgerReader, name: Name) -> str:
    return ledger.value("SELECT value FROM settings WHERE name = ?", name) or ""


def get_or_create(ledger: Transaction, name: Name, proposal: str) -> str:
    """Return the stored value, storing `proposal` first if there is none."""
    ledger.run("INSERT INTO settings VALUES (?, ?) ON CONFLICT DO NOTHING", name, proposal)
    return _read(ledger, name)


def overwrite(ledger: Transaction, name: Name, value: str) -> None:
    on_conflict = "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
    ledger.run(f"INSERT INTO settings VALUES (?, ?) {on_conflict}", name, value)


def save_folders(ledger: Transaction, folders: dict[str, Path | None]) -> None:
    """Store the folder of each app that this runner serves. The folders are None in a cluster."""
    overwrite(ledger, "folders", json.dumps(folders, default=str))


def read_folders(ledger: LedgerReader) -> dict[str, str | None]:
    return dict(json.loads(_read(ledger, "folders") or "{}"))


def default_zone(ledger: Transaction) -> str:
    return _read(ledger, "default_zone") or get_or_create(ledger, "default_zone", machine_zone())


def machine_zone() -> str:
    try:
        return zone_named(get_localzone_name() or "UTC").key
    except (LookupError, ValueError):
        log.warning("This machine's time zone has no IANA name, so the default zone is UTC")
        return "UTC"
