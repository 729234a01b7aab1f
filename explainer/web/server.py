"""The HTTP server: uvicorn, with each request read whole before the Flask app sees it.

A stalled upload therefore holds no thread. uvicorn's own WSGI mode hands every request to a
thread, which takes longer than most answers do, and its own workers outlive a killed parent.
"""

import asyncio
import io
import re
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing import get_context, parent_process
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from explainer.open_files import allow_open_files
from explainer.web.problems import MAX_BODY

MAX_HEAD = 256 << 10
SECONDS_TO_SEND = 60
_UPGRADE = re.compile(rb"(?im)^upgrade:")
# A longer body may be a whole file, whose answer must not keep other requests waiting.
_SHORT_BODY = 4096

AsgiMessage = dict[str, Any]


def serve(make_app: Callable[[], WSGIApplication], listener: socket.socket, workers: int) -> None:
    """Serves in this process and in `workers - 1` others, which end when it does."""
    # Accepted sockets inherit this. asyncio would not set it on a socket that it did not make.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    allow_open_files(10_240)  # each idle connection holds one
    for _ in range(workers - 1):
        threading.Thread(target=_keep_a_worker, args=(make_app, listener), daemon=True).start()
    _work(make_app, listener)


def _keep_a_worker(make_app: Callable[[], WSGIApplication], listener: socket.socket) -> None:
    while listener.fileno() != -1:  # until this process closes it, to shut down
        worker = get_context("spawn").Process(target=_work, args=(make_app, listener), daemon=True)
        worker.start()
        worker.join()
        time.sleep(1)  # so that one which cannot start does not use up a core


def _work(make_app: Callable[[], WSGIApplication], listener: socket.socket) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    config = uvicorn.Config(
        partial(_answer, make_app()),
        interface="asgi3",
        http=_LimitedProtocol,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_level="error",
        timeout_graceful_shutdown=5,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)


class _LimitedProtocol(HttpToolsProtocol):
    """Drops a connection whose request is slow or whose head is endless; uvicorn allows both."""

    _deadline: asyncio.TimerHandle | None = None
    _head: int | None = 0  # bytes so far, or None within a body

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._allow(SECONDS_TO_SEND)

    def data_received(self, data: bytes) -> None:
        if self._head is not None:
            if self._head > MAX_HEAD:
                return self.transport.abort()
            self._head += len(data)
            # The parser drops the body of a request that offers an upgrade, as Java's clients do.
            head, end, rest = data.partition(b"\r\n\r\n")
            data = _UPGRADE.sub(b"x-upgrade:", head) + end + rest
        if not self._deadline:
            self._allow(SECONDS_TO_SEND)
        return super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head = 0
        self._allow(None)
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._allow(None)
        super().connection_lost(exc)

    def shutdown(self) -> None:
        if self._deadline:  # there is no answer to wait for
            self.transport.abort()
        else:
            super().shutdown()

    def _allow(self, seconds: float | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(seconds, self.transport.abort) if seconds else None


async def _answer(app: WSGIApplication, scope: AsgiMessage, receive: Any, send: Any) -> None:
    body, has_more = bytearray(), True
    while has_more and len(body) <= MAX_BODY:  # the app refuses a longer one
        message = await receive()
        if message["type"] == "http.disconnect":
            return
        body += message["body"]
        has_more = message["more_body"]
    call = partial(_call, app, _environ(scope, body))
    start, content = call() if len(body) <= _SHORT_BODY else await asyncio.to_thread(call)
    await send(start)
    await send({"type": "http.response.body", "body": content})


def _environ(scope: AsgiMessage, body: bytearray) -> WSGIEnvironment:
    environ: WSGIEnvironment = {}
    for name, value in scope["headers"]:
        if b"_" not in name:  # X_Forwarded_Host must not pass for the proxy's X-Forwarded-Host
            key, text = f"HTTP_{name.decode().upper().replace('-', '_')}", value.decode("latin-1")
            environ[key] = f"{environ[key]},{text}" if key in environ else text
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }


def _call(app: WSGIApplication, environ: WSGIEnvironment) -> tuple[AsgiMessage, bytes]:
    start: AsgiMessage = {"type": "http.response.start"}
    chunks: list[bytes] = []

    def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> Any:
        start["status"] = int(status[:3])
        start["headers"] = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        return chunks.append

    response = app(environ, start_response)
    try:
        chunks += response
    finally:
        if hasattr(response, "close"):
            response.close()
    return start, b"".join(chunks)
