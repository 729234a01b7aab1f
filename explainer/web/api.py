"""The JSON API: it reads an endpoint's arguments, calls one use case and encodes the result."""

from functools import partial

import msgspec
from flask import Blueprint, Response, request
from werkzeug.exceptions import HTTPException

from explainer.errors import Problem, ScheduleError, to_problem
from explainer.web.arguments import read_arguments
from explainer.web.endpoints import ENDPOINTS, Endpoint
from explainer.web.openapi import document
from explainer.web.problems import PROBLEM_JSON, copy_error_headers, http_error_to_problem

blueprint = Blueprint("api", __name__)

_HEADERS = (
    # The API keeps no state and takes no credentials, so any site's page may call it.
    ("Access-Control-Allow-Origin", "*"),
    ("Vary", "Accept-Language"),
    ("X-Content-Type-Options", "nosniff"),
)


def is_for_api(path: str) -> bool:
    return path.startswith("/api/") or path == "/healthz"


def _answer(endpoint: Endpoint) -> Response:
    return _json_response(endpoint.function(**read_arguments(endpoint, request)))


for _endpoint in ENDPOINTS:
    blueprint.add_url_rule(
        _endpoint.path, _endpoint.name, partial(_answer, _endpoint), methods=_endpoint.methods
    )


@blueprint.get("/api/openapi.json")
def openapi() -> Response:
    return _json_response(document() | {"servers": [{"url": request.script_root or "/"}]})


@blueprint.after_request
def allow_preflight(response: Response) -> Response:
    """Make Flask's answer to OPTIONS allow whichever headers another site's page asks for."""
    if request.method == "OPTIONS":
        response.access_control_allow_origin = "*"
        response.headers["Access-Control-Allow-Methods"] = "GET, POST"
        # A wildcard would leave out Authorization.
        asked = request.headers.get("Access-Control-Request-Headers", "Content-Type")
        response.headers["Access-Control-Allow-Headers"] = asked
        response.vary.add("Access-Control-Request-Headers")
        response.access_control_max_age = 86400
    return response


@blueprint.errorhandler(ScheduleError)
def refuse_input(error: ScheduleError) -> Response:
    return _problem_response(to_problem(error))


def error_as_json(error: HTTPException) -> Response:
    response = _problem_response(http_error_to_problem(error, request))
    copy_error_headers(error, response)
    return response


def _problem_response(problem: Problem) -> Response:
    return _json_response(problem, problem.status, PROBLEM_JSON)


def _json_response(
    result: object, status: int = 200, media_type: str = "application/json"
) -> Response:
    return Response(msgspec.json.encode(result), status, _HEADERS, content_type=media_type)
