import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory
from click.testing import CliRunner

from explainer.cli import main
from explainer.runner import Cron, RunnerError
from explainer.runner.failures import Failure
from explainer.runner.ledger import open_ledger, sqlite_file
from explainer.runner.ledger.database import SCHEMA_VERSION
from explainer.runner.ledger.migrations import alembic_config
from explainer.runner.ledger.move import TABLES
from explainer.runner.ledger.sqlite import sole_use_of

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def stored(tmp_path):
    """A data folder that holds the first schema's ledger."""
    with closing(sqlite3.connect(tmp_path / "ledger.db")) as connection:
        connection.executescript((FIXTURES / "ledger-0001.sql").read_text(encoding="utf-8"))
    return tmp_path


def contents(location):
    with closing(open_ledger(location)) as ledger:
        return {table: set(ledger.rows(f"SELECT * FROM {table}")) for table in TABLES}


def test_the_first_schemas_ledger_opens_whole(stored):
    with Cron(stored) as cron:
        assert [(j.key, j.state, j.timezone, j.params) for j in cron.schedules()] == [
            ("refresh", "paused", "Asia/Kolkata", {"id": 123, "név": "✓"}),
            ("sync", "scheduled", "UTC", {}),
            ("sync-2", "scheduled", "UTC", {"type": "customer"}),
        ]
        assert [
            (f"{r.scheduled_for:%H:%M}", r.state, r.instants) for r in cron.history("sync")
        ] == [
            ("13:00", "running", 1),
            ("12:03", "skipped", 57),
            ("12:02", "succeeded", 1),
        ]
        assert cron.history("sync")[0].id == "run_5cd4ba664231c5a732435478efbd3ae6"
        assert len(cron.history()) == 7
        assert cron.resume("refresh")


@pytest.fixture
def released(location):
    """A ledger as the first release left it, on each database in turn."""
    if file := sqlite_file(location):
        file.parent.mkdir()
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript((FIXTURES / "released-sqlite.sql").read_text("utf-8"))
    else:
        with pytest.importorskip("psycopg").connect(location) as connection:
            connection.execute((FIXTURES / "released-postgres.sql").read_text("utf-8"))
    return location


def test_the_first_releases_ledger_is_upgraded_whole(released, bench_at):
    bench = bench_at(released)
    listed = {
        job.key: (job.state, job.health, job.failures_in_a_row, job.last_failure)
        for job in bench.cron.schedules()
    }
    assert listed == {
        "good": ("scheduled", "ok", 0, None),
        "sync": ("scheduled", "failing", 2, Failure("status", "500")),
        "sync-2": ("paused", "failing", 1, Failure("redirect", "307")),
        "hung": ("scheduled", "failing", 1, Failure("timeout", "0.3")),
        "closed": ("scheduled", "failing", 1, Failure("refused")),
        "retry": ("scheduled", "retrying", 0, None),
        "off": ("disabled", "new", 0, None),
        "cut": ("scheduled", "new", 0, None),
        "coded": ("paused", "failing", 1, Failure("unset-variable", "CODED_SECRET")),
    }
    assert bench.cron.job("coded").params == {"név": "✓"}
    assert len(bench.cron.history()) == 10
    assert bench.cron.history("gone")[0].state == "succeeded"
    assert bench.cron.history("hung")[0].reason == "timeout: no complete answer in 0.3 s"
    assert [(claim.key, claim.attempt) for claim in bench.claim()] == [("retry", 2)]
    assert bench.cron.trigger("good")


def test_an_old_sqlite_is_refused_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(RunnerError, match=r"SQLite 3\.35"):
        Cron(tmp_path / "data")
    assert list(tmp_path.iterdir()) == []


def test_migrate_refuses_relative_urls_unless_told(tmp_path, postgres):
    with Cron(tmp_path, "shop") as cron:
        cron.schedule("local", "@daily", "/services/jobs/a")
    arguments = ["migrate", "--data", str(tmp_path), "--database", postgres.new_database()]
    refused = CliRunner().invoke(main, arguments)
    assert (refused.exit_code, "(shop/local)" in refused.output) == (1, True)
    assert "1 job(s)" in CliRunner().invoke(main, [*arguments, "--keep-relative-urls"]).output


def test_the_code_knows_the_newest_migration():
    assert ScriptDirectory.from_config(alembic_config()).get_current_head() == SCHEMA_VERSION


def test_a_newer_releases_ledger_is_left_alone(location):
    with closing(open_ledger(location)) as database, database.write() as ledger:
        ledger.run("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(RunnerError, match="newer release"):
        Cron(location)


def test_a_file_that_is_no_ledger_is_reported(tmp_path):
    (tmp_path / "ledger.db").write_text("not a database, but precious" * 10)
    with pytest.raises(RunnerError, match="not a database"):
        Cron(tmp_path)


def test_many_can_create_and_change_a_ledger_at_once(location):
    def schedule(number):
        with Cron(location, "shop") as cron:
            cron.schedule(f"j{number % 3}", "@daily", "http://127.0.0.1:9/")
            return cron.trigger(f"j{number % 3}")

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(schedule, range(6)))
    with Cron(location) as cron:
        assert (len(cron.schedules()), len(cron.history())) == (3, 6)


def test_a_change_to_a_job_is_flushed_to_disk_before_it_is_acknowledged(tmp_path):
    full = 2
    with closing(open_ledger(tmp_path)) as database:
        for durable in (True, False):
            with database.write(durable=durable) as ledger:
                assert (ledger.value("PRAGMA synchronous") == full) is durable


def test_migrate_moves_every_row_once(stored, postgres):
    url = postgres.new_database()

    def migrate():
        return CliRunner().invoke(main, ["migrate", "--data", str(stored), "--database", url])

    with sole_use_of(stored / "ledger.db"):
        assert "Another runner" in migrate().output
    assert "3 job(s) and 7 run(s)" in migrate().output
    before, after = contents(stored), contents(url)
    # The run that was under way is ready to be sent again; all else is as it was.
    before["runs"] = {
        tuple("pending" if value == "running" else value for value in row) for row in before["runs"]
    }
    assert after == before
    assert all(before[table] for table in TABLES if table != "notices")
    assert "already holds jobs" in migrate().output
    with Cron(url) as cron:
        cron.schedule("new", "@daily", "http://127.0.0.1:9/")
        assert cron.trigger("new")


def test_migrate_knows_every_table(tmp_path):
    with closing(open_ledger(tmp_path)) as ledger:
        tables = ledger.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {name for (name,) in tables} == {*TABLES, "alembic_version", "nodes", "sessions"}
