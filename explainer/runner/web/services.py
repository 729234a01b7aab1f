"""Serves the apps' own services, to callers who have the secret."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import get_args
from urllib.parse import quote, unquote, urlsplit

from flask import Blueprint, Response, abort, request

from explainer.runner.config.credentials import secret_values
from explainer.runner.config.definitions import Method
from explainer.runner.config.urls import NETUNO_SUFFIX, is_relative, service_at
from explainer.runner.crashes import crash_report
from explainer.runner.failures import AttemptError
from explainer.runner.ledger import jobs
from explainer.runner.logs import log
from explainer.runner.signatures import MAX_SIGNATURE_AGE, service_call_content, sign
from explainer.runner.web.access import is_from_this_machine, matches
from explainer.runner.web.replies import json_body, json_reply, problem
from explainer.runner.web.site import Site

MAX_ABANDONED_CALLS = 256
"""Of one service. It cannot be stopped when its caller gives up, so it keeps its thread."""
_METHODS = get_args(Method)


def services(site: Site) -> Blueprint:
    routes, calls = Blueprint("services", __name__), _Calls()
    readers = threading.Semaphore(4)  # A burst of calls must not use up PostgreSQL's connections.

    @routes.route("/apps/<app>/services/jobs/<path:service>", methods=_METHODS)
    def call(app: str, service: str) -> Response:
        folder, service = site.folders.get(app), service.removesuffix(NETUNO_SUFFIX)
        if not folder or not (file := folder.service_file(service)):
            abort(404, "There is no such service.")
        if request.method == "HEAD" and "webhook-id" not in request.headers:
            abort(405)  # A link checker must not run a service.
        # `curl -d` calls its body a form, whatever it holds.
        is_json = request.get_data().lstrip().startswith(b"{") or not request.form
        params = {**request.args, **(json_body() if is_json else request.form)}
        offered = params.get("secret") or unquote(request.headers.get("Cron-Secret", ""))
        with readers:
            if not _admits(site, app, service, offered):
                abort(403, "The secret is missing or wrong.")
        with calls.in_turn(file):
            try:
                result = folder.module(file).run(params)
                if isinstance(result, str | bytes | None):
                    return Response(result, mimetype="text/plain")
                return json_reply(result)
            except (Exception, SystemExit):
                with readers:
                    report = crash_report(site.database, app, params, reveal=site.reveal)
                log.error("%s failed: %s", file, report)
                return problem(500, "The service failed; the runner's log says why.")

    if len(site.folders) == 1:

        @routes.route("/services/jobs/<path:service>", methods=_METHODS)
        def call_only_app(service: str) -> Response:
            return call(next(iter(site.folders)), service)

    return routes


class _Calls:
    """The calls under way. One that outlasts its timeout runs on, and must not be piled upon."""

    def __init__(self) -> None:
        self._under_way: dict[object, tuple[tuple[object, ...], Callable[[], bool]]] = {}

    @contextmanager
    def in_turn(self, file: Path) -> Iterator[None]:
        call, ticket = (file, request.query_string, request.get_data()), object()
        under_way = self._under_way.copy().values()
        abandoned = [other for other, has_left in under_way if other[0] == file and has_left()]
        if call in abandoned or len(abandoned) >= MAX_ABANDONED_CALLS:
            which = "the same call" if call in abandoned else f"{len(abandoned)} calls"
            log.warning(
                "%s refused: still at work on %s that timed out; raise `timeout`", file, which
            )
            abort(503, "The service is still at work on an earlier call.")
        self._under_way[ticket] = call, request.environ.get("waitress.client_disconnected", bool)
        try:
            yield
        finally:
            del self._under_way[ticket]


def _admits(site: Site, app: str, service: str, offered: object) -> bool:
    if site.development and is_from_this_machine():
        return True
    secrets = _secrets_for(site, app, service)
    if "Cron-Signature" in request.headers:
        return any(_is_signed_with(secret, site) for secret in secrets)
    return bool(offered) and any(matches(offered, secret) for secret in secrets)


def _is_signed_with(secret: str, site: Site) -> bool:
    """True if the request has a recent `Cron-Signature` that was made with this secret."""
    run_id, timestamp = (request.headers.get(f"webhook-{name}", "") for name in ("id", "timestamp"))
    query = request.query_string.decode(errors="replace")
    content = service_call_content(request.method, quote(request.path), query, request.get_data())
    with suppress(ValueError, AttemptError):
        is_recent = abs(site.database.now() - float(timestamp)) <= MAX_SIGNATURE_AGE
        expected = sign(secret, run_id, timestamp, content)
        return is_recent and matches(request.headers["Cron-Signature"], expected)
    return False


def _secrets_for(site: Site, app: str, service: str) -> Iterator[str]:
    """The secrets that open a service. The app's comes first, since most calls have that one."""
    yield from secret_values(jobs.read_apps(site.database)[app].secret)
    for stored in jobs.with_own_secret(site.database, app):
        if stored.definition.secret and _targets(stored.definition.url, site, app, service):
            yield from secret_values(stored.definition.secret)


def _targets(url: str, site: Site, app: str, service: str) -> bool:
    """Whether the job calls this service of ours, and not the same path on another server."""
    target = service_at(url)
    ours = is_relative(url) or urlsplit(url).port == site.port
    return target == (app, service) or (ours and target == (None, service))
