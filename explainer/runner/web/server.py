"""The web server. It runs in the runner's own process, so that the two live and die together."""

import logging
import socket
import threading
from wsgiref.types import WSGIApplication

from waitress.server import create_server

from explainer.runner.errors import RunnerError

MAX_BODY_BYTES = 2_000_000
_SPARE_THREADS = 64  # for the dashboard, the control API and other callers of the services


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise RunnerError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None


def own_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(application: WSGIApplication, listener: socket.socket, threads: int, prefix: str) -> None:
    """Start serving `application` on `listener` in a background thread, and return at once.

    `threads` is how many job requests this runner may send to itself at once; the server gets a few
    more threads than that. `prefix` is the URL path under which it is served.
    """
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It reports every wait.
    server = create_server(
        application,
        sockets=[listener.dup()],
        threads=threads + _SPARE_THREADS,
        connection_limit=threads + 500,
        channel_request_lookahead=1,  # Without it, waitress cannot see that a caller has left.
        url_prefix=prefix,
        ident="cron-explainer",
        max_request_body_size=2 * MAX_BODY_BYTES,
        clear_untrusted_proxy_headers=False,  # They show that a request came through a proxy.
        asyncore_use_poll=True,
        asyncore_loop_timeout=30,
    )
    threading.Thread(target=server.run, name="web", daemon=True).start()
