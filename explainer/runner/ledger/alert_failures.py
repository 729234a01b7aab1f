"""The last failed attempt at each alert URL, kept until an alert reaches that URL."""

from hashlib import sha256

from msgspec import Struct

from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger import jobs
from explainer.runner.ledger.database import LedgerReader, Transaction


class AlertTarget(Struct, frozen=True):
    """An `alert_url` as written, and the app or job that it belongs to."""

    url: str
    app: str
    job_id: int | None = None
    key: str | None = None


class AlertFailure(Struct, frozen=True):
    target: AlertTarget
    failed_at: float
    failure: AttemptFailure
    reply: str | None
    timezone: str


def record_attempt(
    ledger: Transaction, target: AlertTarget, failure: AttemptFailure | None, reply: str | None
) -> None:
    if not failure:
        ledger.run("DELETE FROM alert_failures WHERE url_digest = ?", _digest(target.url))
        return
    ledger.run(
        """INSERT INTO alert_failures VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (url_digest)
        DO UPDATE SET app = excluded.app, job_id = excluded.job_id, failed_at = excluded.failed_at,
            cause = excluded.cause, cause_value = excluded.cause_value, reply = excluded.reply""",
        *(_digest(target.url), target.app, target.job_id, ledger.now()),
        *(failure.code, failure.value, reply),
    )


def read_current(ledger: LedgerReader) -> list[AlertFailure]:
    """Return the failures whose URL is still set on their job or app."""
    rows = ledger.rows("SELECT * FROM alert_failures ORDER BY url_digest")
    apps, found = jobs.read_apps(ledger), []
    for digest, name, job_id, failed_at, cause, cause_value, reply in rows:
        app = apps[name]
        targets = [AlertTarget(app.settings.alert_url or "", name)]
        targets += (
            AlertTarget(stored.job.alert_url, name, stored.id, stored.key)
            for stored in jobs.by_ids(ledger, [job_id])
            if not stored.removed
        )
        if target := next((each for each in targets if _digest(each.url) == digest), None):
            zone = app.settings.timezone or app.default_zone
            found.append(
                AlertFailure(target, failed_at, AttemptFailure(cause, cause_value), reply, zone)
            )
    return found


def _digest(url: str) -> str:
    return sha256(url.encode()).hexdigest()
