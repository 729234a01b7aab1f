"""Sends alerts and pings. They have a pool of their own, so that they delay no job."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from explainer.runner.alerts.rules import alert_body
from explainer.runner.config.credentials import expand_variables, find_private_parts
from explainer.runner.config.urls import validate_absolute_url
from explainer.runner.delivery.attempt import JSON, backoff, redact_reply
from explainer.runner.delivery.client import HttpClient, HttpRequest
from explainer.runner.errors import ConfigError
from explainer.runner.failures import AttemptError, AttemptFailure
from explainer.runner.ledger import Database, alert_failures, notices
from explainer.runner.ledger.alert_failures import AlertTarget
from explainer.runner.ledger.database import json_text
from explainer.runner.ledger.notices import ClaimedNotice
from explainer.runner.logs import ThrottledWarning, log

MAX_CONCURRENT_NOTICES = 64
TIMEOUT = 10.0
LEASE = TIMEOUT + 5
LONGEST_WAITS = {"alert": 300, "ping": 10}
LIFETIMES = {"alert": 86_400, "ping": 300}
SUPERSEDED_SECONDS = 10
KEPT_REPLY = 300


class NoticeResult(Struct, frozen=True):
    failure: AttemptFailure | None = None
    reply: str | None = None
    retry_after: str | None = None
    """The reply's `Retry-After` header."""
    retry_in: int | None = None
    """Seconds until the next attempt, or None if there is to be none."""


class NoticeSender:
    """Sends the alerts and monitoring pings that are queued in the database, for a RequestPool."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._warn = ThrottledWarning()

    def ready(self) -> list[tuple[int, str]]:
        return notices.ready(self._database)

    def exchange(
        self, done: list[tuple[ClaimedNotice, NoticeResult]], ids: list[int]
    ) -> dict[int, ClaimedNotice]:
        with self._database.write(durable=False) as ledger:
            for notice, result in done:
                notices.finish(ledger, notice, result.retry_in)
                if notice.kind == "alert" and notice.job.alert_url:
                    target = AlertTarget(notice.job.alert_url, notice.job.app, notice.job_id)
                    alert_failures.record_attempt(ledger, target, result.failure, result.reply)
            now = ledger.now()
            notices.drop_outdated_pings(ledger, now - SUPERSEDED_SECONDS, now - LIFETIMES["ping"])
            return {notice.id: notice for notice in notices.claim(ledger, ids, LEASE)}

    async def attempt(self, notice: ClaimedNotice, client: HttpClient) -> NoticeResult:
        setting = f"{notice.kind}_url"
        if not (url := getattr(notice.job, setting)):
            return NoticeResult()  # The job has lost that URL since.
        is_fail_ping = notice.event == "fail"
        result = await _post(client, setting, url, notice.webhook_id, notice.body, is_fail_ping)
        if not result.failure:
            return result
        now = self._database.now()
        gives_up = now - notice.created_at > LIFETIMES[notice.kind]
        # Pings can fail as often as jobs run.
        report = log.warning if notice.kind == "alert" else self._warn
        report(
            "%s/%s: cannot send the %s, and %s: %s",
            *(notice.job.app, notice.key, notice.kind),
            *("give up" if gives_up else "will try again", result.failure.reason),
        )
        wait = backoff(min(notice.attempt - 1, 10), result.retry_after, now)
        return replace(result, retry_in=None if gives_up else min(wait, LONGEST_WAITS[notice.kind]))


def send_test_alerts(database: Database, targets: Sequence[AlertTarget]) -> bool:
    """Send a test alert to each target, record the results, and return whether all arrived."""

    async def send(client: HttpClient, target: AlertTarget) -> NoticeResult:
        subject = f"job {target.app}/{target.key}" if target.key else f"app {target.app}"
        text = f"This is a test of the alerts for the {subject}."
        body = json_text(alert_body("test", target.app, target.key, text, database.now()))
        return await _post(client, "alert_url", target.url, f"alert_{secrets.token_hex(16)}", body)

    async def send_all() -> list[NoticeResult]:
        async with HttpClient() as client:
            return await asyncio.gather(*(send(client, target) for target in targets))

    results = asyncio.run(send_all())
    with database.write() as ledger:
        for target, result in zip(targets, results, strict=True):
            alert_failures.record_attempt(ledger, target, result.failure, result.reply)
    return not any(result.failure for result in results)


async def _post(
    client: HttpClient,
    setting: str,
    written_url: str,
    webhook_id: str,
    body: str,
    is_fail_ping: bool = False,
) -> NoticeResult:
    try:
        url = validate_absolute_url(expand_variables(written_url), setting)
        headers = {"Content-Type": JSON, "webhook-id": webhook_id}
        request = HttpRequest(
            "POST", _add_fail(url) if is_fail_ping else url, headers, body.encode()
        )
        reply = await client.send(request, TIMEOUT, time.monotonic())
    except AttemptError as error:
        return NoticeResult(error.failure)
    except ConfigError as error:
        if variable := error.values.get("name"):
            return NoticeResult(AttemptFailure("unset-variable", str(variable)))
        return NoticeResult(AttemptFailure("bad-setting", setting))
    except Exception as error:  # Its message may quote the URL.
        return NoticeResult(AttemptFailure("internal", type(error).__name__))
    if 200 <= reply.status < 300:
        return NoticeResult()
    # A webhook's whole path is its credential.
    text = redact_reply(reply, request, find_private_parts(written_url) | {urlsplit(url).path})
    failure = AttemptFailure.for_status(reply.status)
    return NoticeResult(failure, text and text[:KEPT_REPLY], reply.retry_after)


def _add_fail(url: str) -> str:
    """Append `/fail` to the URL's path, which is how Healthchecks is told of a failure."""
    address, mark, query = url.partition("#")[0].partition("?")
    return f"{address.rstrip('/')}/fail{mark}{query}"
