"""The server as users start it, with no proxy in front."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import pytest

from tests.conftest import free_port, wait_until_served

STALLED_UPLOAD = b"POST /api/explain HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n{"
STALLED_HEAD = b"GET /healthz HTTP/1.1\r\nHo"


def connect(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30)


@contextmanager
def started(*arguments):
    port = free_port()
    with subprocess.Popen([sys.executable, *arguments, "--port", str(port)]) as process:
        try:
            wait_until_served(f"http://127.0.0.1:{port}", process)
            yield process, f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_stalled_requests_do_not_hold_up_others(server):
    with ExitStack() as stack:
        for start in [STALLED_UPLOAD] * 600 + [STALLED_HEAD] * 100:
            stack.enter_context(connect(server)).sendall(start)
        assert urlopen(f"{server}/api/explain", b"expression=@daily", timeout=30).status == 200


def test_a_silent_connection_is_dropped():
    hasty = "import explainer.web.server as s; s.MAX_SILENT_SECONDS = 1; import explainer.__main__"
    with started("-c", hasty, "serve") as (_, url), ExitStack() as stack:
        links = [stack.enter_context(connect(url)) for _ in range(3)]
        for link, start in zip(links, (STALLED_UPLOAD, STALLED_HEAD, b""), strict=True):
            link.sendall(start)
        assert [link.recv(1) for link in links] == [b""] * 3


def test_an_endless_header_is_dropped(server):
    with connect(server) as link, pytest.raises(ConnectionError):
        link.sendall(b"GET / HTTP/1.1\r\nX: " + b"x" * (64 << 20))


@pytest.mark.parametrize(("length", "status"), [(70_000, 200), (260_000, 200), (263_000, 431)])
def test_the_limit_on_a_url_is_as_stated(server, length, status):
    with closing(HTTPConnection("127.0.0.1", urlsplit(server).port, timeout=30)) as link:
        link.request("GET", "/api/explain?expression=@daily&_=" + "x" * length)
        assert link.getresponse().status == status


HELD_ROUTE = """
import socket, sys, threading
from explainer.web import create_app
from explainer.web.server import serve

app, both = create_app(), threading.Barrier(2)
app.add_url_rule("/held", "held", lambda: str(both.wait(30)))
serve(lambda: app, socket.create_server(("127.0.0.1", int(sys.argv[-1]))), workers=1)
"""


def test_a_slow_request_does_not_hold_up_others():
    with started("-c", HELD_ROUTE) as (process, url), connect(url) as slow:
        slow.sendall(b"GET /held HTTP/1.1\r\nHost: x\r\n\r\n")
        assert urlopen(f"{url}/healthz", timeout=10).status == 200
        assert urlopen(f"{url}/held", timeout=10).status == 200
        assert slow.recv(12) == b"HTTP/1.1 200"
        process.terminate()
        assert process.wait(30) == 0


def test_one_connection_takes_a_chunked_a_long_and_a_too_long_body(server):
    def post(body):
        link.request("POST", "/api/check", body, {"Content-Type": "text/plain"})
        response = link.getresponse()
        return response.status, len(json.load(response).get("schedules", ()))

    with closing(HTTPConnection("127.0.0.1", urlsplit(server).port, timeout=30)) as link:
        assert post(iter([b"0 9 * * * a\n", b"0 8 * * * b\n"])) == (200, 2)
        assert post(b"# a comment\n" * 1000 + b"0 9 * * * a\n") == (200, 1)
        assert post(b"#" * (3 << 20)) == (413, 0)
        assert post(b"0 9 * * * a\n") == (200, 1)


@pytest.mark.parametrize("workers", ["1", "2"])
def test_the_port_is_free_after_kill_9(workers):
    with started("-m", "explainer", "serve", "--workers", workers) as (process, url):
        process.kill()
    for _ in range(600):
        try:
            return socket.create_server(("127.0.0.1", urlsplit(url).port)).close()
        except OSError:
            time.sleep(0.05)
    pytest.fail("A worker kept the port.")


def test_a_worker_that_dies_is_replaced():
    def worker_besides(*known):
        for _ in range(600):
            for child in psutil.Process(process.pid).children():
                if child not in known and "--multiprocessing-fork" in child.cmdline():
                    return child
            time.sleep(0.05)
        pytest.fail("No worker started.")

    with started("-m", "explainer", "serve", "--workers", "2") as (process, url):
        (first := worker_besides()).kill()
        worker_besides(first)
        psutil.Process(process.pid).suspend()  # so that only the new worker can answer
        assert urlopen(f"{url}/healthz", timeout=30).status == 200


def test_a_request_that_offers_an_upgrade_keeps_its_body(server):
    connection = HTTPConnection(server.removeprefix("http://"), timeout=30)
    headers = {"Connection": "Upgrade", "Upgrade": "h2c", "Content-Type": "text/plain"}
    connection.request("POST", "/api/explain", "0 9 * * *", headers)
    assert b"At 9:00 AM every day" in connection.getresponse().read()
    connection.close()
