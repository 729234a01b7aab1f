"""`cron-explainer serve`."""

import gc
import socket
from functools import partial

import click


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--workers", default=1, show_default=True, type=click.IntRange(1), help="Processes.")
@click.option("--prefix", default="", help="Serve under this path, such as /cron.")
@click.option(
    "--behind-proxy",
    is_flag=True,
    help="Trust X-Forwarded-Host, -Proto and -Prefix from one proxy.",
)
def command(host: str, port: int, workers: int, prefix: str, behind_proxy: bool) -> None:
    """Serve the page and the JSON API."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error.strerror}") from None
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    shown = f"[{host}]" if ":" in host else host
    click.echo(f"Cron Explainer is at http://{shown}:{port}{prefix}/")
    from explainer.web import create_app
    from explainer.web.server import serve

    # Short commands put off garbage collection. Here that would keep every translator that has
    # left the cache, with its formats, in memory.
    gc.set_threshold(700)
    serve(partial(create_app, prefix, behind_proxy), listener, workers)
