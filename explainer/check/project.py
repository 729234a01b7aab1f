"""Reads a project's files from disk, as they are now or as they were at an earlier commit."""

import os
import posixpath
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from stat import S_ISREG

from explainer.check.walk import list_files, read_bytes
from explainer.errors import ScheduleError
from explainer.extract.file import File

# For each file that was different at an earlier commit: how to get its bytes, or None if it is new.
Earlier = dict[str, Callable[[], bytes] | None]
# Opened files are kept, with their parsed forms, until both of these limits are passed.
_KEPT_FILES, _KEPT_CHARACTERS = 64, 5_000_000


class DiskProject:
    """Reads the files under one root folder, as they are now or as they were at an old commit.

    For an old commit, `earlier` maps each path that has changed since to a function that reads its
    old content, or to None if it did not exist.
    """

    def __init__(self, root: str, earlier: Earlier | None = None) -> None:
        self.root = root.rstrip("/")
        self.earlier = earlier or {}
        self._listings: dict[str, list[str]] = {}
        self._opened: OrderedDict[str, File | None] = OrderedDict()
        self._opened_size = 0
        self.files_containing = lru_cache(64)(self._search)
        self.list_folder = lru_cache(64)(self._list)
        self._paths_matching = lru_cache(64)(self._expand)

    def paths_under(self, folder: str, is_wanted: Callable[[str], object]) -> Iterator[str]:
        """Yield the files under `folder` that pass `is_wanted` and that git does not ignore.

        A folder that cannot be opened is yielded too. Symbolic links come after ordinary files, so
        that a job is reported in the file that really holds it.
        """
        links = []
        for path in self._listing(folder):
            if path.endswith("/"):
                yield path[:-1]
            elif is_wanted(path) and self.earlier.get(path, True):
                with suppress(OSError):  # a tracked file may have been deleted
                    if S_ISREG(os.lstat(path).st_mode):
                        yield path
                    elif os.path.isfile(path):
                        links.append(path)
        yield from links
        for path in filter(is_wanted, self.earlier):
            if path.startswith(f"{folder}/") and not os.path.exists(path):
                yield path

    def _listing(self, folder: str) -> list[str]:
        """List the files under a folder, reusing a parent's listing to save a call to git."""
        prefix = f"{folder.rstrip('/')}/"
        for listed, paths in self._listings.items():
            if prefix.startswith(listed) and (inside := [p for p in paths if p.startswith(prefix)]):
                return inside
        paths = list_files(folder)
        # A new dict, since a pool's thread may be walking the old one.
        self._listings = {**self._listings, prefix: paths}
        return paths

    def content(self, path: str) -> bytes:
        """Return a file's bytes, or raise `ScheduleError` if it cannot be read.

        If the project is read as of an old commit, this is the old content, or empty for a newer
        file.
        """
        if path not in self.earlier:
            return read_bytes(path)
        return read() if (read := self.earlier[path]) else b""

    def glob(self, folder: str, glob: str) -> Iterator[File]:
        return filter(None, map(self.file, self._paths_matching(folder, glob)))

    def _expand(self, folder: str, glob: str) -> Iterable[str]:
        """List each path that matches `glob` once, however many ways lead to it."""
        paths: Iterable[str] = [folder]
        for part in glob.removesuffix("/").split("/"):
            paths = dict.fromkeys(
                posixpath.normpath(f"{path}/{name}")
                for path in paths
                for name in self._names_matching(path, part)
            )
        return paths

    def file(self, path: str) -> File | None:
        """Open a file of the project, or return None if there is none.

        Every file of a Terraform module or Go package asks for all the others, so the cache must
        hold a whole folder. The files that were used longest ago are dropped first.
        """
        opened = self._opened
        if path in opened:
            opened.move_to_end(path)
        else:
            opened[path] = self._file(path)
            self._opened_size += _size(path, opened[path])
            while self._opened_size > _KEPT_CHARACTERS and len(opened) > _KEPT_FILES:
                self._opened_size -= _size(*opened.popitem(last=False))
        return opened[path]

    def _names_matching(self, folder: str, part: str) -> list[str]:
        if "*" not in part:
            return [part]
        return [name for name in self.list_folder(folder) if fnmatchcase(name, part)]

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

    def _search(self, suffixes: tuple[str, ...], words: tuple[str, ...], folder: str) -> list[str]:
        paths = []
        for path in self.paths_under(folder, lambda path: path.endswith(suffixes)):
            with suppress(ScheduleError):
                content = self.content(path).lower()
                if any(word.encode() in content for word in words):
                    paths.append(path)
        return paths


def _size(path: str, file: File | None) -> int:
    return len(path) + len(file.text if file else "")
