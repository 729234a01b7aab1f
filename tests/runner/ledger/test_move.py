from contextlib import closing

from click.testing import CliRunner

from explainer.cli import main
from explainer.runner import Cron
from explainer.runner.ledger import open_ledger
from explainer.runner.ledger.move import TABLES
from explainer.runner.ledger.sqlite import lock_for_runner


def contents(location):
    with closing(open_ledger(location)) as ledger:
        return {table: set(ledger.rows(f"SELECT * FROM {table}")) for table in TABLES}


def test_migrate_refuses_relative_urls_unless_told(tmp_path, postgres):
    with Cron(tmp_path, "shop") as cron:
        cron.schedule("local", "@daily", "/services/jobs/a")
    arguments = ["migrate", "--data", str(tmp_path), "--database", postgres.new_database()]
    refused = CliRunner().invoke(main, arguments)
    assert (refused.exit_code, "(shop/local)" in refused.output) == (1, True)
    assert "1 job(s)" in CliRunner().invoke(main, [*arguments, "--keep-relative-urls"]).output


def test_migrate_moves_every_row_once(stored, postgres):
    url = postgres.new_database()

    def migrate():
        return CliRunner().invoke(main, ["migrate", "--data", str(stored), "--database", url])

    with lock_for_runner(stored / "ledger.db"):
        assert "Another runner" in migrate().output
    assert "3 job(s) and 7 run(s)" in migrate().output
    before, after = contents(stored), contents(url)
    # The run that was under way is ready to be sent again; all else is as it was.
    before["runs"] = {
        tuple("pending" if value == "running" else value for value in row) for row in before["runs"]
    }
    assert after == before
    assert all(before[table] for table in TABLES if table not in ("notices", "alert_failures"))
    assert "already holds jobs" in migrate().output
    with Cron(url) as cron:
        cron.schedule("new", "@daily", "http://127.0.0.1:9/")
        assert cron.trigger("new")


def test_migrate_knows_every_table(tmp_path):
    with closing(open_ledger(tmp_path)) as ledger:
        tables = ledger.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {name for (name,) in tables} == {*TABLES, "alembic_version", "nodes", "sessions"}
