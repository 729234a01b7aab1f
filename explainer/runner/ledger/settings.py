"""What every node that uses one ledger must agree on."""

import json
from pathlib import Path
from typing import Literal

from tzlocal import get_localzone_name

from explainer.engine.zones import zone_named
from explainer.runner.ledger.database import Reader, Transaction
from explainer.runner.logs import log

Name = Literal["token", "default_zone", "queue", "folders"]


def _read(ledger: Reader, name: Name) -> str:
    return ledger.value("SELECT value FROM settings WHERE name = ?", name) or ""


def agree(ledger: Transaction, name: Name, proposal: str) -> str:
    """The stored value. The first node to ask stores its own, and later ones get that."""
    ledger.run("INSERT INTO settings VALUES (?, ?) ON CONFLICT DO NOTHING", name, proposal)
    return _read(ledger, name)


def overwrite(ledger: Transaction, name: Name, value: str) -> None:
    on_conflict = "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
    ledger.run(f"INSERT INTO settings VALUES (?, ?) {on_conflict}", name, value)


def note_folders(ledger: Transaction, folders: dict[str, Path | None]) -> None:
    """Where the runner that started last serves each app's services from; None in a cluster."""
    overwrite(ledger, "folders", json.dumps(folders, default=str))


def noted_folders(ledger: Reader) -> dict[str, str | None]:
    return dict(json.loads(_read(ledger, "folders") or "{}"))


def default_zone(ledger: Transaction) -> str:
    return _read(ledger, "default_zone") or agree(ledger, "default_zone", machine_zone())


def machine_zone() -> str:
    try:
        return zone_named(get_localzone_name() or "UTC").key
    except (LookupError, ValueError):
        log.warning("This machine's time zone has no IANA name, so the default zone is UTC")
        return "UTC"
