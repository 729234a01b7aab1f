"""`cron-explainer run`."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from explainer.runner import options
from explainer.runner.logs import start_logging


@click.command("run")
@click.argument(
    "apps",
    metavar="APP_DIR...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--env", default="production", show_default=True, help="Read config/_ENV.json.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--prefix", default="", metavar="PATH", help="The path that a proxy serves it under.")
@options.data_option
@options.threads_option()
@options.url_option("database", "Keep the ledger at postgresql://...")
@options.url_option("broker", "Leave delivery to workers, through redis://...")
@click.option("--reveal", is_flag=True, help="Log the apps' exceptions as they are, secrets too.")
@options.verbose_option
def command(verbose: bool, **given: Any) -> None:
    """Run the jobs of one or more apps, with a dashboard."""
    start_logging(verbose, given["database"], given["broker"])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # What a service prints shows at once.
    with options.report_runner_errors():
        # `--help` imports every command, and should not wait for the web server.
        from explainer.runner.daemon import RunOptions, run

        run(RunOptions(**given))
