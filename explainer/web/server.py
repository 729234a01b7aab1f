"""The HTTP server for `serve`: waitress, in one or more processes that share a socket.

waitress reads a request whole before it hands it to a thread, so a stalled upload holds no thread.
"""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing import get_context, parent_process
from wsgiref.types import WSGIApplication

from waitress.server import create_server

from explainer.open_files import allow_open_files
from explainer.web.problems import MAX_BODY

MAX_CONNECTIONS = 10_000
MAX_HEAD = 256 << 10
MAX_SILENT_SECONDS = 60
THREADS = 8
# The app refuses a body over MAX_BODY, in JSON. Past this size, waitress does so in plain text.
_MAX_BODY_TO_READ = 64 << 20


def serve(make_app: Callable[[], WSGIApplication], listener: socket.socket, workers: int) -> None:
    """Serve in this process and in `workers - 1` others, which end when it does."""
    allow_open_files(MAX_CONNECTIONS + 240)
    for _ in range(workers - 1):
        threading.Thread(target=_keep_a_worker, args=(make_app, listener), daemon=True).start()
    with listener:
        _work(make_app, listener)


def _keep_a_worker(make_app: Callable[[], WSGIApplication], listener: socket.socket) -> None:
    """Start a worker process, and start another whenever it dies."""
    while listener.fileno() != -1:  # until this process closes it, to shut down
        worker = get_context("spawn").Process(target=_work, args=(make_app, listener), daemon=True)
        worker.start()
        worker.join()
        time.sleep(1)  # so that one which cannot start does not use up a core


def _work(make_app: Callable[[], WSGIApplication], listener: socket.socket) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it reports every wait
    server = create_server(
        make_app(),
        sockets=[listener],
        threads=THREADS,
        ident="cron-explainer",
        connection_limit=MAX_CONNECTIONS,
        asyncore_use_poll=True,  # select() stops at 1,024 connections
        channel_timeout=MAX_SILENT_SECONDS,
        cleanup_interval=1,
        max_request_header_size=MAX_HEAD,
        max_request_body_size=_MAX_BODY_TO_READ,
        inbuf_overflow=MAX_BODY + 1,  # a paste that we accept is never written to a temporary file
        outbuf_overflow=16 << 20,  # nor is the reply, which may quote it
        clear_untrusted_proxy_headers=False,  # the app ignores them, except behind a proxy
        log_socket_errors=False,
    )
    signal.signal(signal.SIGTERM, _stop)
    signal.signal(signal.SIGINT, _stop)
    server.run()


def _stop(*_: object) -> None:
    """Raise SystemExit, on which waitress gives the requests under way five seconds to finish."""
    # A worker may get a signal from the terminal, and then another from the first process.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


def _end_with_parent() -> None:
    """In a worker, exit as soon as the first process is gone, so that the port is free."""
    if parent := parent_process():
        parent.join()
        os._exit(0)
