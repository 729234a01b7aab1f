"""The runner's web app: the dashboard, the control API, the services and the explainer."""

import hashlib
from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, request, send_file
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.middleware.proxy_fix import ProxyFix

from explainer.resources import STATIC, TEMPLATES
from explainer.runner.errors import ConfigError, DisabledJobError, LedgerError
from explainer.runner.web.api import api
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.dashboard import dashboard
from explainer.runner.web.monitoring import monitoring
from explainer.runner.web.pages import page
from explainer.runner.web.replies import problem
from explainer.runner.web.server import MAX_BODY_BYTES
from explainer.runner.web.services import services

_HTMX = STATIC / "vendor" / "htmx.min.js"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self' data:; "
    "script-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(context: RunnerContext) -> WSGIApplication:
    app = Flask(
        __name__,
        static_folder=STATIC / "runner",
        static_url_path="/static",
        template_folder=TEMPLATES / "runner",
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES,
        SECRET_KEY=context.token,
        # Browsers share cookies between ports, so each runner names its own.
        SESSION_COOKIE_NAME="cron-" + hashlib.sha256(context.token.encode()).hexdigest()[:8],
        SESSION_COOKIE_SAMESITE="Strict",
    )
    app.session_interface = _CookieSessions()
    for routes in (dashboard, api, services, monitoring):
        app.register_blueprint(routes(context))
    app.add_url_rule("/static/htmx.min.js", "htmx", lambda: send_file(_HTMX))
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, lambda e: _render_error(e.code, e.description))
    app.register_error_handler(ConfigError, lambda error: _render_error(422, error))
    app.register_error_handler(DisabledJobError, lambda error: _render_error(409, error))
    app.register_error_handler(
        LedgerError, lambda _: _render_error(503, "The database is unavailable.")
    )
    both = DispatcherMiddleware(app, {"/explainer": _explainer})
    return ProxyFix(both, x_for=0, x_proto=1, x_prefix=1)


class _CookieSessions(SecureCookieSessionInterface):
    """Limits the session cookie to the runner's path prefix, and to HTTPS where that is in use."""

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if "HX-Request" in request.headers and response.status_code in (401, 404):
        response.headers["HX-Refresh"] = "true"  # The sign-in has expired, or the job is gone.
    return response


def _render_error(status: int, detail: str | ConfigError) -> ResponseReturnValue:
    """Answer with an error page for a browser, or with JSON for a program."""
    wants_page = "text/html" in request.headers.get("Accept", "") and not (
        request.path.startswith("/api/")
    )
    if request.blueprint == "dashboard" or wants_page:
        refusal = detail if isinstance(detail, ConfigError) else None
        return page("refused.html", status=status, refusal=refusal), status
    return problem(status, str(detail))


@cache
def _explainer_app() -> Flask:
    from explainer.web import create_app

    return create_app()


def _explainer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Serve the explainer. It is loaded on first use, as many runners never show it."""
    environ.pop("HTTP_X_FORWARDED_PREFIX", None)  # It is already part of SCRIPT_NAME.
    return _explainer_app()(environ, start_response)
