"""The Flask app factory."""

from wsgiref.types import WSGIApplication

from flask import Flask, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException, NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.middleware.proxy_fix import ProxyFix

from explainer.resources import STATIC
from explainer.web import api
from explainer.web.page import views
from explainer.web.problems import MAX_BODY


def create_app(prefix: str = "", behind_proxy: bool = False) -> Flask:
    """Return the page and the JSON API as a Flask app, for any WSGI server.

    `prefix`, such as "/cron", is the path to serve under. With `behind_proxy`, the app trusts
    X-Forwarded-Host, -Proto and -Prefix from one proxy.
    """
    app = Flask(__name__, static_folder=STATIC)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY, MAX_FORM_MEMORY_SIZE=MAX_BODY)
    app.register_blueprint(api.blueprint)
    app.register_blueprint(views.blueprint)
    app.register_error_handler(HTTPException, _show_error)
    if prefix := prefix.strip("/"):
        mounts: dict[str, WSGIApplication] = {f"/{prefix}": app.wsgi_app}
        app.wsgi_app = DispatcherMiddleware(NotFound(), mounts)  # type: ignore[method-assign]
    if behind_proxy:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_host=1, x_prefix=1)  # type: ignore[method-assign]
    return app


def _show_error(error: HTTPException) -> Response:
    """Render an HTTP error as JSON for an API path, and as a page for any other.

    This goes by the path because a 404 or a 405 belongs to no blueprint.
    """
    return api.error_as_json(error) if api.is_for_api(request.path) else views.error_page(error)
