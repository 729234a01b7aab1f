"""An app's folder: where its files are, and loading its Python code."""

import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from explainer.runner.config.reading import checked_name
from explainer.runner.config.urls import NETUNO_SUFFIX
from explainer.runner.errors import ConfigError

Stamp = tuple[int, int, int] | None


def stamp(file: Path) -> Stamp:
    """A value that changes whenever the file is written or replaced."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ctime_ns ^ status.st_ino, status.st_mtime_ns, status.st_size


class AppFolder:
    def __init__(self, path: Path) -> None:
        # Links are not followed: a deploy may point the same link at a new release.
        self.path = path.absolute() if path.name not in ("", "..") else path.resolve()
        self.name = checked_name(self.path.name)
        self.init_file = self.path / "server" / "core" / "_init.py"
        self.services = self.path / "server" / "services" / "jobs"
        self._modules: dict[Path, tuple[Stamp, ModuleType]] = {}
        self._loading = threading.RLock()

    def config_file(self, env: str) -> Path:
        return self.path / "config" / f"_{env}.json"

    def service_file(self, service: str) -> Path | None:
        """The file for `test` or `reports/daily`. Names that start with `_` or `.` are private."""
        parts = service.split("/")
        if any(part[:1] in ("", "_", ".") or set(part) & set("\\:\0") for part in parts):
            return None
        files = (self.services / f"{service}{suffix}.py" for suffix in ("", NETUNO_SUFFIX))
        return next(filter(stamp, files), None)

    def module(self, file: Path) -> ModuleType:
        """The file's module, run afresh after an edit."""
        with self._loading:
            current = stamp(file)
            if file not in self._modules or self._modules[file][0] != current:
                parts = file.relative_to(self.path).with_suffix("").parts
                module = ModuleType(".".join((self.name, *parts)))
                module.__file__ = str(file)
                sys.modules[module.__name__] = module
                # Not through importlib, whose bytecode cache misses an edit in the same second.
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
