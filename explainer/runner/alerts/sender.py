"""Sends alerts and pings, in a pool apart from the runs', so that they delay no job."""

import time

from explainer.runner.config.credentials import filled_in
from explainer.runner.config.urls import absolute_url
from explainer.runner.delivery.attempt import JSON, backoff
from explainer.runner.delivery.client import Client, Request
from explainer.runner.errors import ConfigError
from explainer.runner.failures import AttemptError
from explainer.runner.ledger import Database, notices
from explainer.runner.ledger.notices import Notice
from explainer.runner.logs import Nag, log

AT_ONCE = 64
TIMEOUT = 10.0
LEASE = TIMEOUT + 5
LONGEST_WAIT = 300
LIFETIMES = {"alert": 86_400, "ping": 300}
SUPERSEDED_SECONDS = 10


class Sender:
    """An attempt's result is the seconds until the next, or None if there is to be none."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._nag = Nag()

    def ready(self) -> list[tuple[int, str]]:
        return notices.ready(self._database)

    def exchange(self, done: list[tuple[Notice, int | None]], ids: list[int]) -> dict[int, Notice]:
        with self._database.write(durable=False) as ledger:
            for notice, retry_in in done:
                notices.finish(ledger, notice, retry_in)
            now = ledger.now()
            notices.drop_outdated_pings(ledger, now - SUPERSEDED_SECONDS, now - LIFETIMES["ping"])
            return {notice.id: notice for notice in notices.claim(ledger, ids, LEASE)}

    async def attempt(self, notice: Notice, client: Client) -> int | None:
        retry_after = None
        try:
            if not (url := _url(notice)):
                return None
            headers = {"Content-Type": JSON, "webhook-id": notice.webhook_id}
            request = Request("POST", url, headers, notice.body.encode())
            reply = await client.send(request, TIMEOUT, time.monotonic())
            if 200 <= reply.status < 300:
                return None
            reason, retry_after = f"HTTP {reply.status}", reply.retry_after
        except AttemptError as error:
            reason = error.failure.reason
        except ConfigError as error:
            reason = str(error)
        except Exception as error:  # Its message may quote the URL.
            reason = f"internal error ({type(error).__name__})"
        now = self._database.now()
        gives_up = now - notice.created_at > LIFETIMES[notice.kind]
        # Pings can fail as often as jobs run.
        report = log.warning if notice.kind == "alert" else self._nag
        report(
            "%s/%s: cannot send the %s, and %s: %s",
            *(notice.job.app, notice.key, notice.kind),
            *("give up" if gives_up else "will try again", reason),
        )
        wait = backoff(min(notice.attempt - 1, 10), retry_after, now)
        return None if gives_up else min(wait, LONGEST_WAIT if notice.kind == "alert" else 10)


def _url(notice: Notice) -> str | None:
    """The job's current alert or ping URL, or None if it no longer has one."""
    setting = f"{notice.kind}_url"
    if not (written := getattr(notice.job, setting)):
        return None
    url = absolute_url(filled_in(written), setting)
    if notice.event != "fail":
        return url
    address, mark, query = url.partition("#")[0].partition("?")
    return f"{address.rstrip('/')}/fail{mark}{query}"
