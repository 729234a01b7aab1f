"""Who is signed in to the dashboard. A cookie counts only while its row is here."""

from hashlib import sha256

from explainer.runner.ledger.database import Reader, Transaction

LIFETIME = 30 * 86_400


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()


def begin(ledger: Transaction, key: str) -> None:
    now = ledger.now()
    ledger.run("DELETE FROM sessions WHERE expires_at < ?", now)
    ledger.run("INSERT INTO sessions VALUES (?, ?)", _digest(key), now + LIFETIME)


def is_open(ledger: Reader, key: str) -> bool:
    found = "SELECT 1 FROM sessions WHERE digest = ? AND expires_at > ?"
    return bool(ledger.value(found, _digest(key), ledger.now()))


def end(ledger: Transaction, key: str) -> None:
    ledger.run("DELETE FROM sessions WHERE digest = ?", _digest(key))
