"""Reads request bodies and arguments, and builds JSON replies."""

from http import HTTPStatus
from typing import Any

import msgspec
from flask import Response, abort, request


def json_reply(value: object, status: int = 200, kind: str = "application/json") -> Response:
    return Response(msgspec.json.encode(value), status, mimetype=kind)


def problem(status: int, detail: str) -> Response:
    """Build an `application/problem+json` error reply."""
    title = HTTPStatus(status).phrase
    code = "bad-input" if status == 422 else title.lower().replace(" ", "-")
    body = {"title": title, "status": status, "code": code, "detail": detail}
    reply = json_reply(body, status, "application/problem+json")
    if status == 401:
        reply.headers["WWW-Authenticate"] = "Bearer"
    return reply


def json_body() -> dict[str, Any]:
    try:
        return msgspec.json.decode(request.get_data() or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError):
        abort(400, "The body must be a JSON object.")


def number_argument(name: str, default: int) -> int:
    try:
        number = int(request.args.get(name) or default)
    except ValueError:
        number = -1
    if not 0 <= number <= 10**9:
        abort(422, f"`{name}` must be a whole number from 0 to 1,000,000,000.")
    return number
