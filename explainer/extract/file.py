"""A file being searched for jobs, and access to the other files of its project."""

import posixpath
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, Protocol, TypeVar

from explainer.errors import Span

T = TypeVar("T")
MAX_FILE, MAX_PASTE = 20_000_000, 10_000


class File:
    """The text of a file or a paste, with a cache of its parsed forms.

    `text` has LF line ends and no byte-order mark. `path` has forward slashes, and is empty for a
    paste.
    """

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
        self.project = project  # None for a paste, which has no other files to look in
        self.filled_by = filled_by  # for a template, the file of values that go into it
        self.is_fragment = False  # if true, parse it as an incomplete snippet
        self.looked_up: set[str] = set()  # the paths of the other files that readers asked for
        self.claimed_lines: set[int] = set()  # the lines on which a product has found a schedule
        self.input_lines: set[int] = set()  # the lines of variables that only feed another job
        self._parsed: dict[object, Any] = {}

    @property
    def own_path(self) -> str:
        """Return the file's path relative to the project's root, with a leading slash."""
        return self.path.removeprefix(self.project.root) if self.project else f"/{self.path}"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines]))

    def has(self, *words: str) -> bool:
        """Return True if the text contains any of the words. This is much faster than a regex."""
        return any(word in self.text for word in words)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset) + 1

    def end_of_line(self, line: int) -> int:
        return self._line_ends[min(line, len(self.lines)) - 1] - 1

    def find(self, text: str, line: int) -> Span | None:
        """Return the offsets of `text` in the file, or None if it is not there.

        It is looked for on `line` and the next line first. As a variable may be defined elsewhere,
        it is then looked for within `MAX_PASTE` characters, which is all of a paste.
        """
        start = self._line_ends[line - 2] if 1 < line <= len(self.lines) else 0
        at = self.text.find(text, start, self.end_of_line(line + 1) + len(text))
        if at < 0:
            near = max(start - MAX_PASTE, 0), start + MAX_PASTE
            quoted = self.text.find(f'"{text}"', *near)
            at = quoted + 1 if quoted >= 0 else self.text.find(text, *near)
        return (at, at + len(text)) if text and at >= 0 else None

    def as_fragment(self) -> "File":
        """Return a copy that will be parsed as an incomplete snippet, ignoring syntax errors."""
        fragment = File(self.path, self.text, self.project)
        fragment.is_fragment = True
        return fragment

    def parsed(self, parse: Callable[["File"], T]) -> T:
        """Return `parse(self)`, cached so that each parser runs only once for a file."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self)
        result: T = self._parsed[parse]
        return result

    def forget(self) -> None:
        """Clear the cached parse results, whose reference cycles keep the file in memory."""
        self._parsed.clear()

    def beside(self, *globs: str) -> Iterator["File"]:
        """Yield the files that match globs relative to this file's folder, like `../*.tf`."""
        if self.project:
            for glob in globs:
                yield from self._record_lookups(self.project.glob(self.folder, glob))

    def nearest(self, *globs: str) -> Iterator["File"]:
        """Yield the files that match the globs in this file's folder, then in each parent."""
        depth = self.folder[len(self.project.root) :].count("/") if self.project else 0
        for level in range(depth + 1):
            yield from self.beside(*("../" * level + glob for glob in globs))

    def anywhere(
        self, suffixes: tuple[str, ...], word: str, within: str | None = None
    ) -> Iterator["File"]:
        """Yield the project's files that have one of `suffixes` and contain `word`, nearest first.

        `word` must be in lower case. This is slow, since it walks the whole project, or the folder
        `within`.
        """
        if project := self.project:
            paths = project.files_containing(suffixes, (word,), within or project.root or "/")
            shared = cache(lambda folder: len(posixpath.commonpath([folder or "/", self.path])))
            paths = sorted(paths, key=lambda p: (p != self.path, -shared(p.rpartition("/")[0])))
            yield from self._record_lookups(map(project.file, paths))

    def _record_lookups(self, files: Iterable["File | None"]) -> Iterator["File"]:
        for file in filter(None, files):
            self.looked_up.add(file.path)
            yield file


class Project(Hashable, Protocol):
    """The other files of a repository. Paths are absolute, with forward slashes."""

    root: str

    def glob(self, folder: str, glob: str) -> Iterator[File]:
        """Yield the files that match `glob`, starting from `folder`."""

    def paths_under(self, folder: str, is_wanted: Callable[[str], object]) -> Iterator[str]:
        """Yield the paths at any depth below `folder` that pass `is_wanted`."""

    def file(self, path: str) -> File | None:
        """Open a file of the project, or return None if there is none."""

    @property
    def list_folder(self) -> Callable[[str], list[str]]:
        """Return a function that lists the names of the entries in a folder."""

    @property
    def files_containing(self) -> Callable[[tuple[str, ...], tuple[str, ...], str], list[str]]:
        """Return a function that searches the project's files for words.

        It takes file suffixes, lower-case words and a folder, and lists the paths below that folder
        that contain one of the words.
        """
