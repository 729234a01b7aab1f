import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from explainer.runner.ledger import sqlite_file

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def stored(tmp_path):
    """A data folder that holds the first schema's ledger."""
    with closing(sqlite3.connect(tmp_path / "ledger.db")) as connection:
        connection.executescript((FIXTURES / "ledger-0001.sql").read_text(encoding="utf-8"))
    return tmp_path


@pytest.fixture
def released(location):
    """Loads the ledger that a release left, on each database in turn."""

    def load(release):
        if file := sqlite_file(location):
            file.parent.mkdir()
            with closing(sqlite3.connect(file)) as connection:
                connection.executescript((FIXTURES / f"{release}-sqlite.sql").read_text("utf-8"))
        else:
            with pytest.importorskip("psycopg").connect(location) as connection:
                connection.execute((FIXTURES / f"{release}-postgres.sql").read_text("utf-8"))
        return location

    return load
