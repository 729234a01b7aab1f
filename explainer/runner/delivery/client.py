"""An aiohttp client whose timeout covers the whole request, from name look-up to last byte."""

import asyncio
import socket
import time
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, Self
from urllib.parse import quote, urlsplit
from weakref import WeakSet

import aiohttp
from aiohttp.connector import Connection
from msgspec import Struct
from yarl import URL

from explainer.runner.failures import AttemptError
from explainer.runner.redaction import basic_credentials

MAX_REPLY_BYTES = 1_000_000
MAX_IDLE_SECONDS = 2.0
"""Below servers' usual keep-alive timeouts, so a connection rarely closes just as it is reused."""
ROUND_TRIP_SECONDS = 0.5
_URL_SAFE = "%/?:@!$&'()*+,;=[]~"
_reused: ContextVar[bool] = ContextVar("reused", default=False)


class HttpRequest(Struct, frozen=True):
    method: str
    url: str
    headers: dict[str, str]
    body: bytes | None


class HttpReply(Struct, frozen=True):
    status: int
    retry_after: str | None
    body: bytes
    charset: str | None


class _ReuseTrackingConnector(aiohttp.TCPConnector):
    """Records in `_reused` whether the current task got a kept-alive connection."""

    def __init__(self, **options: Any) -> None:
        super().__init__(limit=0, **options)
        self._used: WeakSet[Any] = WeakSet()

    async def connect(self, *arguments: Any, **options: Any) -> Connection:
        connection = await super().connect(*arguments, **options)
        _reused.set(connection.protocol in self._used)
        self._used.add(connection.protocol)
        return connection


class _ConnectionDroppedError(Exception):
    """The server closed the connection without an answer."""


async def _prevent_automatic_retry(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Stop aiohttp from resending a GET, PUT or DELETE that the server may have acted on."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError, ConnectionError) as error:
        raise _ConnectionDroppedError from error


def _session(**connections: Any) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=_ReuseTrackingConnector(**connections),
        middlewares=(_prevent_automatic_retry,),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        auto_decompress=False,
        headers={"User-Agent": "cron-explainer", "Accept-Encoding": "identity"},
        max_line_size=65_536,
        max_field_size=65_536,
    )


class HttpClient:
    """Sends HTTP requests over pooled connections. Use it with `async with`, in one event loop."""

    async def __aenter__(self) -> Self:
        self._keeping = _session(keepalive_timeout=MAX_IDLE_SECONDS)
        self._one_off = _session(force_close=True)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._keeping.close()
        await self._one_off.close()

    async def send(self, request: HttpRequest, timeout: float, began: float) -> HttpReply:
        """Send the request and return the reply, or raise AttemptError.

        The `timeout` counts from `began`, which is a `time.monotonic()` value.
        """
        try:
            async with asyncio.timeout(began + timeout - time.monotonic()):
                try:
                    return await _exchange(self._keeping, request)
                except _ConnectionDroppedError:
                    # Repeat it only if the server just closed an idle connection, and did no work.
                    if not _reused.get() or time.monotonic() - began > ROUND_TRIP_SECONDS:
                        raise
                return await _exchange(self._one_off, request)
        except TimeoutError:
            raise AttemptError("timeout", f"{timeout:g}") from None
        except _ConnectionDroppedError:
            raise AttemptError("connection", "closed without an answer") from None
        except aiohttp.ClientConnectorCertificateError as error:
            why = getattr(error.certificate_error, "verify_message", "")
            raise AttemptError("certificate", why) from None
        except aiohttp.ClientConnectorError as error:
            raise _classify_connect_error(error.os_error) from None
        except (aiohttp.ClientError, ValueError) as error:
            # The message is left out, as it quotes the URL and what the other side sent.
            raise AttemptError("bad-reply", type(error).__name__) from None


def _classify_connect_error(error: OSError) -> AttemptError:
    if isinstance(error, socket.gaierror):
        return AttemptError("unknown-host")
    if isinstance(error, ConnectionRefusedError):
        return AttemptError("refused")
    return AttemptError("connection", error.strerror or type(error).__name__)


async def _exchange(session: aiohttp.ClientSession, request: HttpRequest) -> HttpReply:
    parts, headers = urlsplit(request.url), request.headers
    login, _, server = parts.netloc.rpartition("@")
    if login and not any(name.lower() == "authorization" for name in headers):
        user, _, password = login.partition(":")
        headers = headers | {"Authorization": f"Basic {basic_credentials(user, password)}"}
    if not server.isascii():
        server = URL(f"//{server}").raw_authority
    # The path and query go as written: a signed URL must not be tidied.
    target = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), _URL_SAFE)
    url = URL(f"{parts.scheme}://{server}{target}", encoded=True)
    async with session.request(
        request.method, url, headers=headers, data=request.body, allow_redirects=False
    ) as response:
        body = bytearray()
        # The status decides the result, so a body that breaks off is no error.
        with suppress(aiohttp.ClientError):
            while len(body) < MAX_REPLY_BYTES and (chunk := await response.content.readany()):
                body += chunk
        if 200 <= response.status < 300:
            return HttpReply(response.status, None, b"", None)
        retry_after = response.headers.get("Retry-After")
        return HttpReply(response.status, retry_after, bytes(body), response.charset)
