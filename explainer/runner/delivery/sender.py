"""Claims runs from the ledger, sends them and records the results, for a `RequestPool`."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from explainer.runner.alerts.rules import record_results
from explainer.runner.config.credentials import secret_values
from explainer.runner.delivery.attempt import deliver
from explainer.runner.delivery.client import HttpClient
from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger import Database, Transaction, jobs, queue, runs
from explainer.runner.ledger.runs import AttemptResult, ClaimedRun
from explainer.runner.logs import log
from explainer.runner.planning.instants import rfc3339
from explainer.runner.redaction import redact_values

KEPT_REPLY = 500


class RunSender:
    def __init__(
        self,
        database: Database,
        own_address: str | None = None,
        on_notice: Callable[[], None] = lambda: None,
    ) -> None:
        self._database = database
        self._own_address = own_address
        self._on_notice = on_notice

    def ready(self) -> list[tuple[int, str]]:
        return queue.ready(self._database)

    def exchange(
        self, done: list[tuple[ClaimedRun, AttemptResult]], ids: list[int]
    ) -> dict[int, ClaimedRun]:
        with self._database.write(durable=False) as ledger:
            recorded = [
                each
                for each in _redact_and_shorten_replies(ledger, done)
                if runs.finish(ledger, *each)
            ]
            finished = [each for each in recorded if each[1].retry_in is None]
            record_results(ledger, finished)
            queue.release_next_runs(ledger, [claim for claim, _ in finished])
            claims = queue.claim(ledger, ids, leased=self._database.shared)
        if any(claim.job.alert_url or claim.job.ping_url for claim, _ in done):
            self._on_notice()
        return {claim.id: claim for claim in claims}

    async def attempt(self, claim: ClaimedRun, client: HttpClient) -> AttemptResult:
        try:
            outcome = await deliver(claim, client, self._own_address)
        except Exception as error:  # A bug here must not leave the run claimed for ever.
            log.exception("%s/%s: the request could not be made", claim.job.app, claim.key)
            outcome = AttemptResult(None, AttemptFailure("internal", type(error).__name__))
        if outcome.failure or log.isEnabledFor(logging.DEBUG):
            _log(claim, outcome)
        return outcome


def _redact_and_shorten_replies(
    ledger: Transaction, done: list[tuple[ClaimedRun, AttemptResult]]
) -> list[tuple[ClaimedRun, AttemptResult]]:
    """Remove every app's secret from the replies, and cut them to the length that is stored.

    A server may repeat a secret that it knows from another job.
    """
    if not any(outcome.reply for _, outcome in done):
        return done
    secrets = secret_values(*(app.secret for app in jobs.read_apps(ledger).values()))
    return [
        (claim, replace(end, reply=end.reply and redact_values(end.reply, secrets)[:KEPT_REPLY]))
        for claim, end in done
    ]


def _log(claim: ClaimedRun, outcome: AttemptResult) -> None:
    run = claim.job.app, claim.key, rfc3339(claim.scheduled_at), claim.attempt
    if outcome.failure:
        retry = f"; retrying in {outcome.retry_in} s" if outcome.retry_in else ""
        log.warning("%s/%s for %s, attempt %d failed: %s%s", *run, outcome.failure.reason, retry)
    else:
        log.debug("%s/%s for %s, attempt %d: HTTP %d", *run, outcome.http_status)
