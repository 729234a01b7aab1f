"""Stores each config that was applied to an app, and when a running planner last had it."""

import json

from explainer.runner.ledger.database import Transaction

_IN_FORCE = "configs JOIN apps ON name = app AND apps.digest = configs.digest WHERE app = ?"


def in_force(ledger: Transaction, app: str) -> str | None:
    """Return the hash of the app's current config, or None if it never had one."""
    digest: str | None = ledger.value("SELECT digest FROM apps WHERE name = ?", app)
    return digest


def keys_in_force(ledger: Transaction, app: str) -> list[str]:
    return list(json.loads(ledger.value(f"SELECT job_keys FROM {_IN_FORCE}", app) or "[]"))


def is_known(ledger: Transaction, app: str, digest: str) -> bool:
    return bool(ledger.value("SELECT 1 FROM configs WHERE app = ? AND digest = ?", app, digest))


def is_abandoned(ledger: Transaction, app: str, held_before: float, applied_before: float) -> bool:
    """True if no runner has reported using the app's current config since `held_before`.

    That config must also have become current before `applied_before`. Both are Unix times.
    """
    condition = f"{_IN_FORCE} AND held_at < ? AND applied_at < ?"
    return bool(ledger.value(f"SELECT 1 FROM {condition}", app, held_before, applied_before))


def put_in_force(
    ledger: Transaction, app: str, digest: str, keys: list[str], *, forget_others: bool
) -> None:
    now = ledger.now()
    if forget_others:
        ledger.run("DELETE FROM configs WHERE app = ?", app)
    ledger.run(
        """INSERT INTO configs VALUES (?, ?, ?, ?, ?) ON CONFLICT (app, digest) DO UPDATE
        SET job_keys = excluded.job_keys, held_at = excluded.held_at""",
        *(app, digest, json.dumps(keys), now, now),
    )
    if in_force(ledger, app) != digest:
        ledger.run("UPDATE apps SET digest = ? WHERE name = ?", digest, app)
        ledger.run(
            "UPDATE configs SET applied_at = ? WHERE app = ? AND digest = ?", now, app, digest
        )


def hold(ledger: Transaction, app: str, digest: str) -> None:
    """Record that a runner is, as of now, still using the app's config with the hash `digest`."""
    ledger.run(
        "UPDATE configs SET held_at = ? WHERE app = ? AND digest = ?", ledger.now(), app, digest
    )


def release_unheld(ledger: Transaction, app: str, kept: str, held_before: float) -> bool:
    """Mark as unused the app's configs that no runner has reported since `held_before`.

    The config with the hash `kept` is exempt. Returns True if any was newly marked.
    """
    lapsed = "app = ? AND digest <> ? AND held_at > 0 AND held_at < ?"
    return bool(
        ledger.run(f"UPDATE configs SET held_at = 0 WHERE {lapsed}", app, kept, held_before)
    )


def held_keys(ledger: Transaction, app: str) -> set[str]:
    """Return the keys of the jobs in all of the app's configs that some runner still uses."""
    held = ledger.rows("SELECT job_keys FROM configs WHERE app = ? AND held_at > 0", app)
    return {key for (job_keys,) in held for key in json.loads(job_keys)}
