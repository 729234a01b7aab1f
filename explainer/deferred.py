"""Imports put off until first use, because they are slow or need an optional extra."""

# ruff: noqa: F401 (the imports only give the names their types)

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from difflib import get_close_matches
    from hashlib import md5
    from html import unescape
    from multiprocessing import get_context
    from pkgutil import iter_modules

    from alembic.util import CommandError
    from babel.messages.pofile import read_po
    from babel.units import format_unit
    from icalendar import Calendar, Event, Timezone
    from sqlalchemy.exc import DBAPIError
    from werkzeug.http import parse_accept_header

    from explainer.pastes.code.pasted import candidates_in_code
    from explainer.pastes.rewriting import rewritten
    from explainer.pastes.surrounded import Paste
    from explainer.repairs.advising import advise
    from explainer.runner.daemon import RunOptions, run
    from explainer.runner.delivery.cluster import Dispatcher, run_worker
    from explainer.runner.ledger.migrations import upgrade
    from explainer.runner.ledger.postgres import Postgres
    from explainer.schedule.sets.shifting import fingerprint
    from explainer.usecases.check_changes import changes_between, check_at
    from explainer.web import create_app
    from explainer.web.server import serve

HOMES = {
    "difflib": "get_close_matches",
    "hashlib": "md5",
    "html": "unescape",
    "multiprocessing": "get_context",
    "pkgutil": "iter_modules",
    "alembic.util": "CommandError",
    "babel.messages.pofile": "read_po",
    "babel.units": "format_unit",
    "icalendar": "Calendar Event Timezone",
    "sqlalchemy.exc": "DBAPIError",
    "werkzeug.http": "parse_accept_header",
    "explainer.pastes.code.pasted": "candidates_in_code",
    "explainer.pastes.rewriting": "rewritten",
    "explainer.pastes.surrounded": "Paste",
    "explainer.repairs.advising": "advise",
    "explainer.runner.daemon": "RunOptions run",
    "explainer.runner.delivery.cluster": "Dispatcher run_worker",
    "explainer.runner.ledger.migrations": "upgrade",
    "explainer.runner.ledger.postgres": "Postgres",
    "explainer.schedule.sets.shifting": "fingerprint",
    "explainer.usecases.check_changes": "changes_between check_at",
    "explainer.web": "create_app",
    "explainer.web.server": "serve",
}


def on_first_use(namespace: dict[str, Any], homes: Mapping[str, str]) -> Callable[[str], object]:
    """A module's `__getattr__`. `homes` has, for each module, the names to take from it."""

    def load(name: str) -> object:
        for module, names in homes.items():
            if name in names.split():
                namespace[name] = getattr(import_module(module), name)
                return namespace[name]
        raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")

    return load


if not TYPE_CHECKING:
    __getattr__ = on_first_use(globals(), HOMES)
