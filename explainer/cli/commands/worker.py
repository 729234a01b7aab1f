"""`cron-explainer worker`."""

import click

from explainer.runner.errors import require_cluster_extra
from explainer.runner.logs import start_logging
from explainer.runner.options import (
    report_runner_errors,
    threads_option,
    url_option,
    verbose_option,
)


@click.command("worker")
@url_option("database", "The ledger, at postgresql://...", required=True)
@url_option("broker", "The broker, at redis://...", required=True)
@threads_option("--concurrency")
@verbose_option
def command(database: str, broker: str, threads: int, verbose: bool) -> None:
    """Deliver the runs of a cluster."""
    start_logging(verbose, database, broker)
    with report_runner_errors():
        with require_cluster_extra("A worker"):
            from explainer.runner.delivery.cluster import run_worker

        raise SystemExit(run_worker(database, broker, threads))
