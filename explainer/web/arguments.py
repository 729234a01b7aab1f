"""An endpoint's arguments, from a query, a form, JSON or plain text."""

from difflib import get_close_matches
from typing import Any

import msgspec
from werkzeug import Request

from explainer.errors import ScheduleError
from explainer.web.endpoints import Endpoint
from explainer.web.problems import preferred_locale, request_error

_CACHE_BUSTER = "_"


def read_arguments(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    """Read and validate an endpoint's arguments from the request's query and body.

    A blank argument counts as not given. A bad one raises a translated `ScheduleError`.
    """
    if not endpoint.arguments:
        return {}
    given = _given(request, endpoint.required[0])
    given.pop(_CACHE_BUSTER, None)
    # Accept `expression`, the name of the page's text box, as another name for `text`.
    if "text" in endpoint.arguments and "expression" in given:
        given.setdefault("text", given.pop("expression"))
    try:
        arguments = {name: _checked(endpoint, name, value) for name, value in given.items()}
        for name in endpoint.required:
            _checked(endpoint, name, arguments.get(name))
    except ScheduleError as error:
        raise request_error(error, request, given.get("locale")) from None
    arguments["locale"] = arguments.get("locale") or preferred_locale(request)
    return {name: value for name, value in arguments.items() if value is not None}


def _given(request: Request, first: str) -> dict[str, Any]:
    query = request.args.to_dict()
    if request.method != "POST":
        return query
    if request.mimetype == "text/plain":
        return query | {first: request.get_data(as_text=True)}
    if not request.is_json:
        return query | request.form.to_dict()
    try:
        return query | msgspec.json.decode(request.get_data(), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        refusal = ScheduleError("bad-request", value=error)
        raise request_error(refusal, request, query.get("locale")) from None


def _checked(endpoint: Endpoint, name: str, value: object) -> object:
    if not (argument := endpoint.arguments.get(name)):
        name = name[:80]
        suggestion = _nearest(name, endpoint)
        raise ScheduleError("unknown-argument", field=name, value=name, suggestion=suggestion)
    if value in ("", None) and name not in endpoint.required:
        return None
    try:
        value = msgspec.convert(value, argument.type, strict=False)
    except msgspec.ValidationError:
        raise ScheduleError("bad-argument", field=name, value=name) from None
    return value if argument.type in (int, bool) else str(value)  # a clock may be sent as a number


def _nearest(typed: str, endpoint: Endpoint) -> str | None:
    names = {
        spelling: name
        for name, argument in endpoint.arguments.items()
        for spelling in (name, *argument.nicknames)
    }
    found = get_close_matches(typed.lower(), names, 1, 0.55)
    return names[found[0]] if found else None
