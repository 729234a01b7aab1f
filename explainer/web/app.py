"""The Flask app factory."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.middleware.proxy_fix import ProxyFix

from explainer.resources import STATIC
from explainer.web.api import answer_api, is_for_api
from explainer.web.page.views import answer_live_update, blueprint, is_live_update
from explainer.web.problems import MAX_BODY


def create_app(prefix: str = "", behind_proxy: bool = False) -> Flask:
    app = Flask(__name__, static_folder=STATIC)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY, MAX_FORM_MEMORY_SIZE=MAX_BODY)
    app.register_blueprint(blueprint)
    through_flask = app.wsgi_app

    def dispatch(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """The frequent requests skip Flask's routing and contexts, which are slow beside them."""
        if is_for_api(environ.get("PATH_INFO", "")):
            return answer_api(environ, start_response)
        if is_live_update(environ):
            return answer_live_update(environ, start_response)
        return through_flask(environ, start_response)

    application: WSGIApplication = dispatch
    if prefix:
        application = DispatcherMiddleware(NotFound(), {prefix: application})
    if behind_proxy:
        application = ProxyFix(application, x_host=1, x_prefix=1)
    app.wsgi_app = application  # type: ignore[method-assign, assignment]
    return app
