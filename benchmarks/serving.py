"""`/api/explain` beside a minimal Flask app: called as WSGI apps, and through our server."""

import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from urllib.parse import urlencode
from wsgiref.types import WSGIApplication, WSGIEnvironment

import psutil
from werkzeug.test import create_environ

from benchmarks import minimal_app
from benchmarks.schedules import EVERYDAY
from benchmarks.table import OURS, Row, cpu_time, in_turns, print_table
from explainer.web import create_app

CONNECTIONS = 4
PEER = "minimal Flask app"
QUERIES = [urlencode({"expression": line, "timezone": "Europe/Amsterdam"}) for line in EVERYDAY]


@contextmanager
def served(target: str, *options: str) -> Iterator[tuple[int, int]]:
    """The port and the process id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", target, *options, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield port, server.pid
        finally:
            server.terminate()


@contextmanager
def connections_to(port: int, count: int) -> Iterator[list[socket.socket]]:
    """Open bare sockets, since an HTTP client in Python would be slower than the server."""
    with ExitStack() as stack:
        address = ("127.0.0.1", port)
        yield [stack.enter_context(socket.create_connection(address, 60)) for _ in range(count)]


def exchange(links: Sequence[socket.socket], requests: Sequence[bytes]) -> None:
    """Send one request on each connection, then read all the replies."""
    for link, request in zip(links, requests, strict=True):
        link.sendall(request)
    for link in links:
        _read_reply(link)


def _read_reply(link: socket.socket) -> None:
    head, _, body = link.recv(1 << 16).partition(b"\r\n\r\n")
    length = re.search(rb"(?i)content-length: (\d+)", head)
    if not head.startswith(b"HTTP/1.1 200") or not length:
        raise RuntimeError(f"The server answered {head!r}")
    missing = int(length[1]) - len(body)
    while missing:
        missing -= len(link.recv(missing))


def server_cpu_per_request(port: int, pid: int) -> float:
    """Return the server's own time, which this client does not add to."""
    requests = [f"GET /api/explain?{q} HTTP/1.1\r\nHost: x\r\n\r\n".encode() for q in QUERIES] * 40
    server = psutil.Process(pid)
    with connections_to(port, CONNECTIONS) as links:
        before = sum(server.cpu_times()[:2])
        for start in range(0, len(requests), CONNECTIONS):
            exchange(links, requests[start : start + CONNECTIONS])
        return (sum(server.cpu_times()[:2]) - before) / len(requests)


def call_app(app: WSGIApplication, environ: WSGIEnvironment) -> None:
    def start_response(status: str, *_: object) -> None:
        if status != "200 OK":
            raise RuntimeError(f"The app answered {status}")

    with closing(app(dict(environ), start_response)) as body:
        b"".join(body)


def rows() -> Iterator[Row]:
    environs = [create_environ(f"/api/explain?{query}") for query in QUERIES]
    apps = {OURS: partial(call_app, create_app()), PEER: partial(call_app, minimal_app.app)}
    yield Row("`/api/explain`, called as a WSGI app", cpu_time(apps, environs * 10))
    with served("explainer", "serve") as ours, served("benchmarks.minimal_app") as theirs:
        trials = {
            OURS: partial(server_cpu_per_request, *ours),
            PEER: partial(server_cpu_per_request, *theirs),
        }
        yield Row("`/api/explain`, through the server", in_turns(trials, rounds=7))


if __name__ == "__main__":
    print_table(rows())
