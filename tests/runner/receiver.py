"""A loopback server that takes the runner's requests, and misbehaves as the URL's query asks."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    raw: bytes
    arrived: float
    port: int
    answered: float | None = None

    @property
    def body(self):
        return json.loads(self.raw or "{}")

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def instant(self):
        return int(datetime.fromisoformat(self.headers["Cron-Scheduled-For"]).timestamp())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = Request(
            self.command, self.path, self.headers, raw, time.time(), self.client_address[1]
        )
        self.server.requests.append(request)
        asked = dict(parse_qsl(urlsplit(self.path).query))
        if "hold" in asked:
            self.server.release.wait()
        time.sleep(float(asked.get("sleep", 0)))
        request.answered = time.time()
        if "line" in asked:
            self.wfile.write(f"HTTP/1.1 200 OK\r\n{asked['line']}\r\n\r\n".encode())
        if "die" in asked or "line" in asked:
            self.close_connection = True
            return
        if endless := asked.get("endless"):
            self.wfile.write(b"HTTP/1.1 200 OK\r\n" + (b"" if endless == "head" else b"\r\n"))
            while True:
                self.wfile.write(b"x" * (65_536 if endless == "flood" else 1))
                time.sleep(0 if endless == "flood" else 0.05)
        if "hints" in asked:
            self.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n")
        if "echo-all" in asked:
            raw = f"{self.path} {json.dumps(dict(self.headers))} ".encode() + raw
        raw = self.server.bodies.get(self.path, "").encode() or raw
        self.send_response(self.server.statuses.get(self.path) or int(asked.get("status", 200)))
        self.send_header("Location", "/moved")
        self.send_header("Retry-After", asked.get("retry-after", "soon"))
        self.send_header("Content-Length", str(len(raw)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else raw)  # An echo, secret and all.
        self.close_connection = "drop" in asked

    do_GET = do_PUT = do_PATCH = do_DELETE = do_HEAD = do_POST  # noqa: N815

    def handle(self):
        with suppress(OSError):
            super().handle()
        self.server.closed.add(self.client_address[1])

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests = []
        self.statuses = {}  # by path
        self.bodies = {}  # by path, in place of the echo
        self.closed = set()
        self.release = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.release.set()
        self.shutdown()
        self.server_close()

    def of(self, job):
        return [request for request in self.requests if request.body.get("job") == job]

    def at(self, path):
        return [request for request in self.requests if request.path.startswith(path)]
