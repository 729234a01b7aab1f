"""The control API: `Cron` over HTTP, for a caller with the token."""

from typing import Any

from flask import Blueprint, Response, abort, request

from explainer.runner.control import Cron, check_job_variables
from explainer.runner.web.access import has_bearer_token, is_cross_site
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.replies import json_body, json_reply, number_argument

HISTORY_LIMIT = 1000


def api(context: RunnerContext) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")

    def cron(app: str | None = None) -> Cron:
        show: Any = request.args.get("show") or "values"
        return Cron(context.database, app or request.args.get("app") or None, show=show)

    @routes.before_request
    def admit() -> None:
        if not has_bearer_token(context.token):
            abort(401, "Send the runner's token in the header `Authorization: Bearer TOKEN`.")
        if is_cross_site():
            abort(403, "Another site's page may not call the runner.")

    @routes.get("/jobs")
    def schedules() -> Response:
        limit, offset = number_argument("limit", 10**9), number_argument("offset", 0)
        search, health = request.args.get("search", ""), request.args.get("health") or None
        return json_reply(
            cron().schedules(search=search, health=health, limit=limit, offset=offset)
        )

    @routes.post("/jobs")
    def schedule() -> Response:
        fields = json_body()
        app, key = fields.pop("app", None), fields.pop("key", fields.pop("name", None))
        config, url = fields.pop("config", None), fields.pop("url", None)
        if not all(isinstance(text, str) for text in (key, config, url, app or "")):
            abort(422, "A job needs `key`, `config` and `url`. They and `app` are text.")
        check_job_variables(key, config, url, fields, sends_runs=context.sends_runs)
        return json_reply(cron(app).schedule(key, config, url, **fields))

    @routes.get("/jobs/<path:key>")
    def job(key: str) -> Response:
        return json_reply(cron().job(key) or abort(404, "There is no such job."))

    @routes.delete("/jobs/<path:key>")
    def remove(key: str) -> Response:
        if not cron().remove(key):
            abort(404, "There is no such job.")
        return Response(status=204)

    @routes.post("/jobs/<path:key>/<any(pause, resume, trigger):action>")
    def act(key: str, action: str) -> Response:
        getattr(cron(), action)(key)
        context.wake()
        return job(key)

    @routes.get("/history")
    def history() -> Response:
        limit, offset = number_argument("limit", HISTORY_LIMIT), number_argument("offset", 0)
        key, state = request.args.get("key"), request.args.get("state") or None
        return json_reply(cron().history(key, limit, state=state, offset=offset))

    return routes
