"""The schema's versions. A new one goes in `versions/`, and its number in `SCHEMA_VERSION`."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine

_ALEMBIC_GLOBALS = threading.Lock()


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(dialect_url: str, connect: Callable[[], Any], lock: str) -> None:
    """Apply every missing schema migration, in one transaction.

    `dialect_url` picks SQLAlchemy's driver, and `connect` opens a connection. `lock` is SQL that
    runs first, to keep other processes from migrating at the same time.
    """
    engine = create_engine(dialect_url, creator=connect, poolclass=NullPool)
    with _ALEMBIC_GLOBALS, engine.begin() as connection:
        connection.exec_driver_sql(lock)
        config = alembic_config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
