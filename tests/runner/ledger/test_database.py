import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from explainer.runner import Cron, RunnerError
from explainer.runner.ledger import open_ledger


def test_an_old_sqlite_is_refused_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(RunnerError, match=r"SQLite 3\.35"):
        Cron(tmp_path / "data")
    assert list(tmp_path.iterdir()) == []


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
