"""A file's text, and the other files of its project that a reader may look up."""

import os
import posixpath
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, TypeVar

from explainer.errors import ScheduleError
from explainer.files.walk import files_under, read_bytes

T = TypeVar("T")
# For each file that was different at an earlier commit: how to get its bytes, or None if it is new.
Earlier = dict[str, Callable[[], bytes] | None]


class File:
    """`text` has no byte-order mark, and its lines end with LF. `path` has forward slashes."""

    def __init__(
        self,
        path: str,
        text: str,
        project: "Project | None" = None,
        filled_by: "File | None" = None,
    ) -> None:
        self.path = path
        self.folder, self.name = posixpath.split(path)
        self.has_carriage_returns = "\r" in text
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.project = project  # None for text that came from no disk: it can look up nothing
        self.filled_by = filled_by  # for a template, the file of values that go into it
        self.looked_up: set[str] = set()  # the paths of the other files that readers asked for
        self.taken: set[int] = set()  # the lines on which a kind has found a schedule
        self._parsed: dict[object, Any] = {}

    @property
    def own_path(self) -> str:
        """The path within the project, since the folders above it say nothing about the file."""
        return self.path.removeprefix(self.project.root) if self.project else f"/{self.path}"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines]))

    def has(self, *words: str) -> bool:
        """Whether the text has any of the words. Much faster than a regex with alternatives."""
        return any(word in self.text for word in words)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset) + 1

    def parsed(self, parse: Callable[["File"], T]) -> T:
        """`parse(self)`, done once however many readers ask."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self)
        result: T = self._parsed[parse]
        return result

    def forget(self) -> None:
        """Drops the parsed forms, whose reference cycles would keep the file in memory."""
        self._parsed.clear()

    def beside(self, *globs: str) -> Iterator["File"]:
        """The files that match from this file's folder: `*.tf`, `../values.yaml`."""
        if self.project:
            for glob in globs:
                yield from self._noted(self.project.glob(self.folder, glob))

    def nearest(self, *globs: str) -> Iterator["File"]:
        """Like `beside`, in this folder and then in each one above it in the project."""
        depth = self.folder[len(self.project.root) :].count("/") if self.project else 0
        for level in range(depth + 1):
            yield from self.beside(*("../" * level + glob for glob in globs))

    def anywhere(
        self, suffixes: tuple[str, ...], word: str, within: str | None = None
    ) -> Iterator["File"]:
        """The project's files that hold a lower-case word, nearest first. It costs a walk."""
        if project := self.project:
            paths = project.holding(suffixes, (word,), within or project.root or "/")
            shared = {path: len(posixpath.commonpath([path, self.path])) for path in paths}
            yield from self._noted(map(project.file, sorted(paths, key=lambda p: -shared[p])))

    def _noted(self, files: Iterable["File | None"]) -> Iterator["File"]:
        for file in filter(None, files):
            self.looked_up.add(file.path)
            yield file


class Project:
    """The files under one root. With `earlier`, as they were at an earlier commit."""

    def __init__(self, root: str, earlier: Earlier | None = None) -> None:
        self.root = root.rstrip("/")
        self.earlier = earlier or {}
        # Readers of neighbouring files ask for the same few.
        self.file = lru_cache(64)(self._file)
        self.holding = lru_cache(64)(self._holding)
        self.names_in = lru_cache(64)(self._list)

    def paths_under(self, folder: str, is_wanted: Callable[[str], object]) -> Iterator[str]:
        """The wanted files that git does not ignore, and any folder that cannot be opened."""
        for path in files_under(folder, is_wanted):
            if self.earlier.get(path, True):
                yield path
        for path in filter(is_wanted, self.earlier):
            if path.startswith(f"{folder}/") and not os.path.exists(path):
                yield path

    def content(self, path: str) -> bytes:
        """Raises ScheduleError."""
        if path not in self.earlier:
            return read_bytes(path)
        return read() if (read := self.earlier[path]) else b""

    def glob(self, folder: str, glob: str) -> Iterator[File]:
        part, _, rest = glob.partition("/")
        names = (
            [n for n in self.names_in(folder) if fnmatchcase(n, part)] if "*" in part else [part]
        )
        for name in names:
            path = posixpath.normpath(f"{folder}/{name}")
            if rest:
                yield from self.glob(path, rest)
            elif file := self.file(path):
                yield file

    def _list(self, folder: str) -> list[str]:
        names = {
            path[len(folder) + 1 :].partition("/")[0]
            for path in self.earlier
            if path.startswith(f"{folder}/")
        }
        with suppress(OSError, ValueError):
            names.update(os.listdir(folder))
        return sorted(names)

    def _file(self, path: str) -> File | None:
        # What a file names must not lead out of the project, by `..` or by a link.
        with suppress(ScheduleError, ValueError):
            exists = (
                self.earlier[path] is not None if path in self.earlier else os.path.isfile(path)
            )
            if exists and os.path.realpath(path).replace(os.sep, "/").startswith(f"{self.root}/"):
                return File(path, self.content(path).decode(errors="replace"), self)
        return None

    def _holding(self, suffixes: tuple[str, ...], words: tuple[str, ...], folder: str) -> list[str]:
        paths = []
        for path in self.paths_under(folder, lambda path: path.endswith(suffixes)):
            with suppress(ScheduleError):
                content = self.content(path).lower()
                if any(word.encode() in content for word in words):
                    paths.append(path)
        return paths
