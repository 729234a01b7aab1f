"""`cron-explainer migrate`."""

from pathlib import Path

import click

from explainer.runner.ledger.move import move
from explainer.runner.options import data_option, report_runner_errors, url_option


@click.command("migrate")
@data_option
@url_option("database", "An empty database, at postgresql://...", required=True)
@click.option(
    "--keep-relative-urls", is_flag=True, help="Also copy jobs whose app has no base_url yet."
)
def command(data: Path, database: str, keep_relative_urls: bool) -> None:
    """Move a SQLite ledger into PostgreSQL: jobs, pauses, history, secrets and token."""
    with report_runner_errors():
        copied = move(data, database, relative_urls=keep_relative_urls)
    click.echo(
        f"Copied {copied['apps']} app(s), {copied['jobs']} job(s) and {copied['runs']} run(s). "
        f"The ledger in {data} is unchanged: from now on, run only with --database."
    )
