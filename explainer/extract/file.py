"""A file's text, and the other files of its project that a reader may look up."""

import posixpath
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Protocol, TypeVar

from explainer.errors import Span

T = TypeVar("T")
MAX_FILE, MAX_PASTE = 20_000_000, 10_000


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
        if self.has_carriage_returns:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = text.removeprefix("\ufeff")
        self.project = project  # None for text that came from no disk: it can look up nothing
        self.filled_by = filled_by  # for a template, the file of values that go into it
        self.is_fragment = False  # it is read by the tolerant parser, whatever its format
        self.looked_up: set[str] = set()  # the paths of the other files that readers asked for
        self.taken: set[int] = set()  # the lines on which a product has found a schedule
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

    def end_of_line(self, line: int) -> int:
        return self._line_ends[min(line, len(self.lines)) - 1] - 1

    def find(self, text: str, line: int) -> Span | None:
        """Locate a value that a parser gave for this line, or else where it is defined."""
        start = self._line_ends[line - 2] if 1 < line <= len(self.lines) else 0
        at = self.text.find(text, start) if text else -1
        if at < 0 or self.line_at(at) > line + 1:
            quoted = self.text.find(f'"{text}"')
            at = quoted + 1 if quoted >= 0 else self.text.find(text)
        return (at, at + len(text)) if text and at >= 0 else None

    def as_fragment(self) -> "File":
        """Return the same text, to be read by the tolerant parser."""
        fragment = File(self.path, self.text, self.project)
        fragment.is_fragment = True
        return fragment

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


class Project(Hashable, Protocol):
    """The other files of a repository. Paths are absolute, with forward slashes."""

    root: str

    def glob(self, folder: str, glob: str) -> Iterator[File]:
        """Yield the files that match `glob`, starting from `folder`."""

    def paths_under(self, folder: str, is_wanted: Callable[[str], object]) -> Iterator[str]:
        """Yield the wanted paths at any depth, without reading the files."""

    @property
    def file(self) -> Callable[[str], File | None]:
        """Opens a path; None if it is missing or leads out of the project."""

    @property
    def names_in(self) -> Callable[[str], list[str]]:
        """Lists the names in a folder."""

    @property
    def holding(self) -> Callable[[tuple[str, ...], tuple[str, ...], str], list[str]]:
        """Takes suffixes, lower-case words and a folder, and lists the paths with such a word."""
