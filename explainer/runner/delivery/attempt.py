"""Makes one attempt at a run: builds the request, sends it and interprets the reply."""

import time
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from math import ceil
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import msgspec

from explainer.runner.config.credentials import (
    collect_private_texts,
    expand_variables,
    secret_value,
)
from explainer.runner.config.urls import SERVICES, gets_shared_secret, is_relative
from explainer.runner.delivery.client import HttpClient, HttpReply, HttpRequest
from explainer.runner.echoes import MAX_SEARCHED
from explainer.runner.errors import ConfigError
from explainer.runner.failures import AttemptError, AttemptFailure
from explainer.runner.ledger.runs import AttemptResult, ClaimedRun
from explainer.runner.planning.instants import rfc3339
from explainer.runner.redaction import redact_text
from explainer.runner.signatures import is_signing_key, service_call_content, sign

MAX_BACKOFF = 3600
JSON = "application/json; charset=utf-8"


def build_request(claim: ClaimedRun, own_address: str | None) -> HttpRequest:
    """Build and sign the HTTP request for one attempt at a job's run.

    `own_address` is this runner's base URL, to put before a relative job URL. It is None in a
    cluster's worker. Raises AttemptError if a setting is unusable.
    """
    job, url, body = claim.job, _absolute_url(claim, own_address), None
    try:
        secret = job.secret and secret_value(job.secret)
        headers = {name: expand_variables(value) for name, value in job.headers.items()}
    except ConfigError as error:
        raise AttemptError("unset-variable", str(error.values["name"])) from None
    fields = {"job": job.name, **job.params, "app": job.app}
    # Whoever saw a signing key could forge requests. A generated secret is no such key: a
    # receiver can learn it only from the request.
    is_withheld = bool(secret and is_signing_key(secret) and not job.has_generated_secret)
    sent_secret = None if is_withheld else secret
    if job.method not in ("GET", "HEAD"):
        body = msgspec.json.encode(fields | {"secret": sent_secret} if sent_secret else fields)
        if not any(name.lower() == "content-type" for name in headers):
            headers["Content-Type"] = JSON
    elif job.has_relative_url or gets_shared_secret(job.url):
        # Servers log their URLs, so the secret stays out of the query.
        url = _with_query(url, fields)
        if sent_secret:
            headers["Cron-Secret"] = quote(sent_secret, errors="surrogateescape")
    else:
        url = _with_query(url, job.params)
    if not all(map(str.isprintable, headers.values())):
        raise AttemptError("bad-setting", "headers")
    timestamp = str(int(claim.started_at))
    headers |= {
        "webhook-id": claim.webhook_id,
        "webhook-timestamp": timestamp,
        "Cron-Scheduled-For": rfc3339(claim.scheduled_at),
        "Cron-Attempt": str(claim.attempt),
    }
    if secret:
        headers["webhook-signature"] = sign(secret, claim.webhook_id, timestamp, body or b"")
        if is_withheld and SERVICES in (parts := urlsplit(url)).path:
            content = service_call_content(job.method, parts.path, parts.query, body or b"")
            headers["Cron-Signature"] = sign(secret, claim.webhook_id, timestamp, content)
    return HttpRequest(job.method, url, headers, body)


def _with_query(url: str, fields: dict[str, Any]) -> str:
    if not fields:
        return url
    url = url.partition("#")[0]
    texts = {k: v if isinstance(v, str) else msgspec.json.encode(v) for k, v in fields.items()}
    return url + ("&" if "?" in url else "?") + urlencode(texts)


def _absolute_url(claim: ClaimedRun, own_address: str | None) -> str:
    url = claim.job.url
    if not is_relative(url):
        return url
    if own_address is None:
        raise AttemptError("needs-base-url")
    app = "" if url.startswith("/apps/") else f"/apps/{quote(claim.job.app, safe='')}"
    return own_address + app + url


async def deliver(claim: ClaimedRun, client: HttpClient, own_address: str | None) -> AttemptResult:
    status = failure = kept = retry_after = retry_in = None
    try:
        request = build_request(claim, own_address)
        reply = await client.send(request, claim.job.timeout, claim.claimed_monotonic)
    except AttemptError as error:
        failure = error.failure
    else:
        status, retry_after = reply.status, reply.retry_after
        if not 200 <= status < 300:
            failure, kept = (
                _classify_status(claim, status),
                redact_reply(reply, request, collect_private_texts(claim.job)),
            )
    duration = time.monotonic() - claim.claimed_monotonic
    if failure and claim.failures < claim.job.retries:
        retry_in = backoff(claim.failures, retry_after, claim.started_at + duration)
    return AttemptResult(status, failure, kept, retry_in, duration)


def _classify_status(claim: ClaimedRun, status: int) -> AttemptFailure:
    if status == 404 and is_relative(claim.job.url):
        return AttemptFailure("no-service")
    return AttemptFailure.for_status(status)


def redact_reply(reply: HttpReply, request: HttpRequest, private: set[str]) -> str | None:
    """Return the start of a reply's body as text that is safe to store, or None if it is empty.

    The texts in `private` (the job's credentials), the request's signatures and other likely
    credentials are masked.
    """
    try:
        text = reply.body.decode(reply.charset or "utf-8", "replace")
    except (LookupError, ValueError):
        text = reply.body.decode(errors="replace")
    signatures = {request.headers.get(name, "") for name in ("webhook-signature", "Cron-Signature")}
    # Neither database stores a NUL or half a surrogate pair.
    kept = redact_text(text.replace("\0", ""), private | signatures, MAX_SEARCHED)
    return kept.encode(errors="replace").decode() or None


def backoff(failures: int, retry_after: str | None, now: float) -> int:
    """Return the seconds to wait before a retry: 2, 4, 8... for 0, 1, 2... earlier `failures`.

    The reply's `Retry-After` header can lengthen the wait, but never past `MAX_BACKOFF`. `now` is
    the Unix time, for a header that holds a date.
    """
    return min(max(2 << failures, _parse_retry_after(retry_after or "", now)), MAX_BACKOFF)


def _parse_retry_after(retry_after: str, now: float) -> int:
    if retry_after.isdecimal():
        return int(retry_after[:9])
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(retry_after)
        return ceil(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now)
    return 0
