"""Finds the files in an app's folder, loads its Python code, and reports that code's errors."""

import sys
import threading
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from explainer.runner.config.credentials import (
    collect_private_texts,
    find_private_values,
    secret_values,
)
from explainer.runner.config.reading import validate_name
from explainer.runner.config.urls import NETUNO_SUFFIX
from explainer.runner.errors import ConfigError
from explainer.runner.ledger import LedgerReader, jobs
from explainer.runner.redaction import redact_text, redact_tokens

MAX_MESSAGE = 1000
Stamp = tuple[int, int, int] | None


def stamp(file: Path) -> Stamp:
    """Return a value that changes whenever the file is written or replaced; None if missing."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ctime_ns ^ status.st_ino, status.st_mtime_ns, status.st_size


class AppFolder:
    def __init__(self, path: Path) -> None:
        # Links are not followed: a deploy may point the same link at a new release.
        self.path = path.absolute() if path.name not in ("", "..") else path.resolve()
        self.name = validate_name(self.path.name)
        self.init_file = self.path / "server" / "core" / "_init.py"
        self.services = self.path / "server" / "services" / "jobs"
        self._modules: dict[Path, tuple[Stamp, ModuleType]] = {}
        self._loading = threading.RLock()

    def config_file(self, env: str) -> Path:
        return self.path / "config" / f"_{env}.json"

    def service_file(self, service: str) -> Path | None:
        """Return the file of a service such as `test` or `reports/daily`, or None if there is none.

        Files and folders whose names start with `_` or `.` are not served.
        """
        parts = service.split("/")
        if any(part[:1] in ("", "_", ".") or set(part) & set("\\:\0") for part in parts):
            return None
        files = (self.services / f"{service}{suffix}.py" for suffix in ("", NETUNO_SUFFIX))
        return next(filter(stamp, files), None)

    def module(self, file: Path) -> ModuleType:
        """Import the file, or import it again if it has changed since the last call."""
        with self._loading:
            current = stamp(file)
            if file not in self._modules or self._modules[file][0] != current:
                parts = file.relative_to(self.path).with_suffix("").parts
                module = ModuleType(".".join((self.name, *parts)))
                module.__file__ = str(file)
                sys.modules[module.__name__] = module
                # importlib's bytecode cache would miss a second edit within one second.
                exec(compile(file.read_bytes(), file, "exec"), vars(module))
                self._modules[file] = current, module
            return self._modules[file][1]


def app_folders(paths: Iterable[Path]) -> dict[str, AppFolder]:
    folders: dict[str, AppFolder] = {}
    for folder in map(AppFolder, paths):
        if (other := folders.setdefault(folder.name, folder)).path != folder.path:
            raise ConfigError(
                f"{other.path} and {folder.path} would both be the app {folder.name!r}; rename one"
            )
    return folders


def crash_report(ledger: LedgerReader, app: str, params: Any = None, *, reveal: bool) -> str:
    """Describe the exception that is being handled, with its file names and line numbers.

    Unless `reveal` is set, likely credentials in its message are masked: the stored secrets, the
    settings of `app`'s jobs, the values in the request's `params`, and words that look like tokens.
    """
    _, error, trace = sys.exc_info()
    text = str(error)
    if not reveal:
        private = secret_values(*(each.secret for each in jobs.read_apps(ledger).values()))
        private = private.union(
            find_private_values(params),
            *(collect_private_texts(stored.job) for stored in jobs.read_app_jobs(ledger, app)),
        )
        text = redact_tokens(redact_text(text, private, MAX_MESSAGE))
    places = " < ".join(
        f"{Path(frame.filename).name}:{frame.lineno}"
        for frame in reversed(traceback.extract_tb(trace)[1:])
    )
    return f"{type(error).__name__}: {text} (at {places})"
