"""Checks a request's credentials and origin."""

import hmac
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import request

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")


def matches(offered: object, secret: str) -> bool:
    """Compare an offered value with a secret, in constant time."""
    return isinstance(offered, str) and hmac.compare_digest(
        offered.encode(errors="surrogatepass"), secret.encode(errors="surrogatepass")
    )


def has_bearer_token(token: str) -> bool:
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and matches(offered.strip(), token)


def is_cross_site() -> bool:
    """True if the browser says that a page of another origin made the request."""
    if fetch_site := request.headers.get("Sec-Fetch-Site"):
        return fetch_site not in ("same-origin", "none")
    if not (source := request.headers.get("Origin") or request.headers.get("Referer")):
        return False
    host = source.partition("://")[2].partition("/")[0]
    return not host or host not in (request.host, request.headers.get("X-Forwarded-Host"))


def is_from_this_machine() -> bool:
    """True if the request came straight from loopback, with no proxy and no foreign host name."""
    if is_cross_site() or any(header in request.headers for header in _PROXY_HEADERS):
        return False
    with suppress(ValueError):
        host = urlsplit(f"//{request.host}").hostname or ""
        return _is_loopback(request.remote_addr or "") and (
            host == "localhost" or _is_loopback(host)
        )
    return False


def _is_loopback(address: str) -> bool:
    return ip_address(address.removeprefix("::ffff:")).is_loopback
