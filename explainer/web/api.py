"""The JSON API: it reads an endpoint's arguments, calls one use case and encodes the result."""

import logging
from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from werkzeug import Request
from werkzeug.exceptions import HTTPException, InternalServerError, MethodNotAllowed, NotFound

from explainer.errors import Problem, ScheduleError, problem_of
from explainer.web.arguments import read_arguments
from explainer.web.endpoints import ENDPOINTS, Endpoint
from explainer.web.openapi import document
from explainer.web.problems import PROBLEM_JSON, LimitedRequest, problem_of_status

_log = logging.getLogger(__name__)

DOCUMENT = Endpoint("/api/openapi.json", "Describe the API", document)
ROUTES = {endpoint.path: endpoint for endpoint in (*ENDPOINTS, DOCUMENT)}
# The API keeps no state and takes no credentials, so any site's page may call it.
_HEADERS = (
    ("Access-Control-Allow-Origin", "*"),
    ("Vary", "Accept-Language"),
    ("X-Content-Type-Options", "nosniff"),
)
_PREFLIGHT_HEADERS = (
    ("Access-Control-Allow-Methods", "GET, POST"),
    ("Access-Control-Allow-Headers", "Content-Type, Accept-Language"),
    ("Access-Control-Max-Age", "86400"),
)


def is_for_api(path: str) -> bool:
    return path in ROUTES or path.startswith("/api/")


def answer_api(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    path = environ["PATH_INFO"]
    request, headers = LimitedRequest(environ), [*_HEADERS]
    try:
        result = _result(ROUTES.get(path), request, headers)
    except ScheduleError as error:
        result = problem_of(error)
    except HTTPException as error:
        result = problem_of_status(error, request)
    except Exception:
        _log.exception("%s failed", path)
        result = problem_of_status(InternalServerError(), request)
    status, media_type = HTTPStatus.OK, "application/json"
    if isinstance(result, Problem):
        status, media_type = HTTPStatus(result.status), PROBLEM_JSON
    body = msgspec.json.encode(result)
    headers += [("Content-Type", media_type), ("Content-Length", str(len(body)))]
    start_response(f"{status} {status.phrase}", headers)
    return [] if request.method == "HEAD" else [body]


def _result(endpoint: Endpoint | None, request: Request, headers: list[tuple[str, str]]) -> object:
    if not endpoint:
        raise NotFound
    if request.method.replace("HEAD", "GET") not in endpoint.methods:
        headers.append(("Allow", ", ".join((*endpoint.methods, "OPTIONS"))))
        if request.method != "OPTIONS":
            raise MethodNotAllowed
        headers += _PREFLIGHT_HEADERS
        return {}
    if endpoint is DOCUMENT:
        return document() | {"servers": [{"url": request.script_root or "/"}]}
    return endpoint.function(**read_arguments(endpoint, request))
