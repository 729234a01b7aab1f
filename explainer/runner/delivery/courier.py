"""Delivers runs: what a `Pool` calls to claim, send and record them."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from explainer.runner.alerts.rules import note_results
from explainer.runner.config.credentials import secret_values
from explainer.runner.delivery.attempt import deliver
from explainer.runner.delivery.client import Client
from explainer.runner.failures import Failure
from explainer.runner.ledger import Database, Transaction, jobs, queue, runs
from explainer.runner.ledger.runs import Claim, Outcome
from explainer.runner.logs import log
from explainer.runner.planning.instants import rfc3339
from explainer.runner.redaction import without_echoes

KEPT_REPLY = 500


class Courier:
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

    def exchange(self, done: list[tuple[Claim, Outcome]], ids: list[int]) -> dict[int, Claim]:
        with self._database.write(durable=False) as ledger:
            recorded = [
                each for each in _with_short_replies(ledger, done) if runs.finish(ledger, *each)
            ]
            finished = [each for each in recorded if each[1].retry_in is None]
            note_results(ledger, finished)
            queue.release_next_runs(ledger, [claim for claim, _ in finished])
            claims = queue.claim(ledger, ids, leased=self._database.shared)
        if any(claim.job.alert_url or claim.job.ping_url for claim, _ in done):
            self._on_notice()
        return {claim.id: claim for claim in claims}

    async def attempt(self, claim: Claim, client: Client) -> Outcome:
        try:
            outcome = await deliver(claim, client, self._own_address)
        except Exception as error:  # A fault of ours must not leave the run claimed for ever.
            log.exception("%s/%s: the request could not be made", claim.job.app, claim.key)
            outcome = Outcome(None, Failure("internal", type(error).__name__))
        if outcome.failure or log.isEnabledFor(logging.DEBUG):
            _log(claim, outcome)
        return outcome


def _with_short_replies(
    ledger: Transaction, done: list[tuple[Claim, Outcome]]
) -> list[tuple[Claim, Outcome]]:
    """A server may know an app's secret that this job does not send, so those go too."""
    if not any(outcome.reply for _, outcome in done):
        return done
    secrets = secret_values(*(app.secret for app in jobs.read_apps(ledger).values()))
    return [
        (claim, replace(end, reply=end.reply and without_echoes(end.reply, secrets)[:KEPT_REPLY]))
        for claim, end in done
    ]


def _log(claim: Claim, outcome: Outcome) -> None:
    run = claim.job.app, claim.key, rfc3339(claim.scheduled_at), claim.attempt
    if outcome.failure:
        retry = f"; retrying in {outcome.retry_in} s" if outcome.retry_in else ""
        log.warning("%s/%s for %s, attempt %d failed: %s%s", *run, outcome.failure.reason, retry)
    else:
        log.debug("%s/%s for %s, attempt %d: HTTP %d", *run, outcome.http_status)
