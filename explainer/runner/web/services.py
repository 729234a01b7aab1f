"""Serves the apps' own services, to callers who send the secret or sign with it."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import get_args
from urllib.parse import quote, unquote, urlsplit

from flask import Blueprint, Response, abort, copy_current_request_context, request

from explainer.runner.config.credentials import secret_values
from explainer.runner.config.definitions import Method
from explainer.runner.config.folders import crash_report
from explainer.runner.config.urls import NETUNO_SUFFIX, is_relative, parse_service_path
from explainer.runner.failures import AttemptError
from explainer.runner.ledger import jobs
from explainer.runner.logs import log
from explainer.runner.signatures import MAX_SIGNATURE_AGE, service_call_content, sign
from explainer.runner.web.access import is_from_this_machine, matches
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.replies import json_body, json_reply, problem

MAX_ABANDONED_CALLS = 256
"""The limit, for each service, on calls that still run after their caller has timed out."""
_METHODS = get_args(Method)


def services(context: RunnerContext) -> Blueprint:
    routes, calls = Blueprint("services", __name__), _ServiceCalls()
    readers = threading.Semaphore(4)  # A burst of calls must not use up PostgreSQL's connections.

    @routes.route("/apps/<app>/services/jobs/<path:service>", methods=_METHODS)
    def call(app: str, service: str) -> Response:
        folder, service = context.folders.get(app), service.removesuffix(NETUNO_SUFFIX)
        if not folder or not (file := folder.service_file(service)):
            abort(404, "There is no such service.")
        if request.method == "HEAD" and "webhook-id" not in request.headers:
            abort(405)  # A link checker must not run a service.
        # `curl -d` labels its body as a form even when it is JSON.
        is_json = request.get_data().lstrip().startswith(b"{") or not request.form
        params = {**request.args, **(json_body() if is_json else request.form)}
        offered = params.get("secret") or unquote(request.headers.get("Cron-Secret", ""))
        with readers:
            if not _is_authorized(context, app, service, offered):
                abort(403, "The secret is missing or wrong.")

        def run_service() -> Response:
            try:
                result = folder.module(file).run(params)
                if isinstance(result, str | bytes | None):
                    return Response(result, mimetype="text/plain")
                return json_reply(result)
            except (Exception, SystemExit):
                with readers:
                    report = crash_report(context.database, app, params, reveal=context.reveal)
                log.error("%s failed: %s", file, report)
                return problem(500, "The service failed; the runner's log says why.")

        return calls.run(file, copy_current_request_context(run_service))

    if len(context.folders) == 1:

        @routes.route("/services/jobs/<path:service>", methods=_METHODS)
        def call_only_app(service: str) -> Response:
            return call(next(iter(context.folders)), service)

    return routes


class _ServiceCalls:
    """Runs each request to an app's Python service in a thread of its own.

    A service cannot be stopped, so a hung one must not keep one of the web server's few threads. A
    request is refused while the same one, whose caller gave up, is still running.
    """

    def __init__(self) -> None:
        self._in_flight: dict[object, tuple[tuple[object, ...], Callable[[], bool]]] = {}

    def run(self, file: Path, service: Callable[[], Response]) -> Response:
        """Start the service, and wait until it returns or its caller disconnects."""
        call, ticket = (file, request.query_string, request.get_data()), object()
        in_flight = self._in_flight.copy().values()
        abandoned = [
            other
            for other, has_disconnected in in_flight
            if other[0] == file and has_disconnected()
        ]
        if call in abandoned or len(abandoned) >= MAX_ABANDONED_CALLS:
            which = "the same call" if call in abandoned else f"{len(abandoned)} calls"
            log.warning(
                "%s refused: still at work on %s that timed out; raise `timeout`", file, which
            )
            abort(503, "The service is still at work on an earlier call.")
        has_disconnected = request.environ.get("waitress.client_disconnected", bool)
        self._in_flight[ticket] = call, has_disconnected
        reply: Future[Response] = Future()

        def work() -> None:
            try:
                reply.set_result(service())
            except BaseException as error:
                reply.set_exception(error)
            finally:
                del self._in_flight[ticket]

        thread = threading.Thread(target=work, name="service", daemon=True)
        thread.start()
        while thread.is_alive():
            if has_disconnected():
                abort(503, "The caller has left.")
            thread.join(0.25)
        return reply.result()


def _is_authorized(context: RunnerContext, app: str, service: str, offered: object) -> bool:
    if context.development and is_from_this_machine():
        return True
    secrets = _find_service_secrets(context, app, service)
    if "Cron-Signature" in request.headers:
        return any(_is_signed_with(secret, context) for secret in secrets)
    return bool(offered) and any(matches(offered, secret) for secret in secrets)


def _is_signed_with(secret: str, context: RunnerContext) -> bool:
    """True if the request has a recent `Cron-Signature` that was made with this secret."""
    run_id, timestamp = (request.headers.get(f"webhook-{name}", "") for name in ("id", "timestamp"))
    query = request.query_string.decode(errors="replace")
    content = service_call_content(request.method, quote(request.path), query, request.get_data())
    with suppress(ValueError, AttemptError):
        is_recent = abs(context.database.now() - float(timestamp)) <= MAX_SIGNATURE_AGE
        expected = sign(secret, run_id, timestamp, content)
        return is_recent and matches(request.headers["Cron-Signature"], expected)
    return False


def _find_service_secrets(context: RunnerContext, app: str, service: str) -> Iterator[str]:
    """Yield the secrets that a service accepts: the app's, then those of the jobs that call it."""
    yield from secret_values(jobs.read_apps(context.database)[app].secret)
    for stored in jobs.read_with_own_secret(context.database, app):
        if stored.definition.secret and _targets(stored.definition.url, context, app, service):
            yield from secret_values(stored.definition.secret)


def _targets(url: str, context: RunnerContext, app: str, service: str) -> bool:
    """True if a job's `url` calls the service `service` of `app`.

    A URL that does not name the app counts only if it is relative or has this runner's port.
    """
    target = parse_service_path(url)
    ours = is_relative(url) or urlsplit(url).port == context.port
    return target == (app, service) or (ours and target == (None, service))
