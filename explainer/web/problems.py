"""API errors, as `application/problem+json`."""

from contextlib import suppress

from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException

from explainer.describe import get_translator, negotiate
from explainer.describe.errors import translate_error
from explainer.describe.translator import message
from explainer.errors import Problem, ScheduleError

MAX_BODY = 1 << 20
_MAX_LANGUAGE_HEADER = 1000  # characters; `negotiate` caches by the whole header
PROBLEM_JSON = "application/problem+json"

_MESSAGES = {
    "bad-request": message("error", "The request cannot be read: {value}."),
    "bad-argument": message("error", "The argument {value} is missing or has the wrong type."),
    "unknown-argument": message("error", "There is no argument {value} here."),
    "not-found": message("error", "There is nothing at this address."),
    "method-not-allowed": message("error", "This address does not take the method {value}."),
    "request-too-large": message("error", "The request is too large. The limit is {limit}."),
}
_HTTP_CODES = {
    400: "bad-request",
    404: "not-found",
    405: "method-not-allowed",
    413: "request-too-large",
}


def preferred_locale(request: Request) -> str:
    return negotiate(request.headers.get("Accept-Language", "")[:_MAX_LANGUAGE_HEADER])


def request_error(error: ScheduleError, request: Request, locale: object) -> ScheduleError:
    """Set the message of an error in an API request, in `locale`, and return the error.

    If `locale` is missing or invalid, the request's Accept-Language header decides.
    """
    words = get_translator(preferred_locale(request))
    if locale and isinstance(locale, str):
        with suppress(ScheduleError):
            words = get_translator(locale)
    return translate_error(error, words, _MESSAGES)


def http_error_to_problem(error: HTTPException, request: Request) -> Problem:
    status = error.code or 500
    if status not in _HTTP_CODES:  # a crash, or a refusal by a login that someone has added
        code = error.name.lower().replace(" ", "-")
        return Problem("about:blank", error.name, status, code, error.description or error.name)
    value = request.method if status == 405 else error.name
    refusal = ScheduleError(_HTTP_CODES[status], value=value, limit="1 MiB")
    detail = str(request_error(refusal, request, request.args.get("locale")))
    return Problem("about:blank", error.name, status, refusal.code, detail)


def copy_error_headers(error: HTTPException, response: Response) -> None:
    """Add the headers that belong to the status, such as Allow or WWW-Authenticate."""
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
