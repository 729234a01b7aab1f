"""The files on a disk. Paths are absolute, with forward slashes."""

import os
import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import attrgetter

from explainer.check.ignores import IgnoreFile
from explainer.errors import ScheduleError
from explainer.extract.file import MAX_FILE

_USUAL_FILE = 1 << 16


def read_bytes(path: str) -> bytes:
    parts, size = [], 0
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))  # quicker than open()
        try:
            while size <= MAX_FILE and (part := os.read(descriptor, max(size * 4, _USUAL_FILE))):
                parts.append(part)
                size += len(part)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise ScheduleError("unreadable-file", reason=error.strerror) from None
    if size > MAX_FILE:
        raise ScheduleError("file-too-large", limit=MAX_FILE)
    return b"".join(parts)


def repository_of(folder: str) -> str | None:
    while not os.path.exists(f"{folder}/.git"):
        if folder == (folder := posixpath.dirname(folder)):
            return None
    return folder


def files_under(top: str, is_wanted: Callable[[str], object]) -> Iterator[str]:
    """The wanted files that git does not ignore, and any folder that cannot be opened."""
    stack = [(top.rstrip("/"), _ignore_files_above(top))]
    while stack:
        folder, ignores = stack.pop()
        try:
            with os.scandir(f"{folder}/") as listing:
                entries = sorted(listing, key=attrgetter("name"))
        except OSError:
            yield folder
            continue
        if any(entry.name in (".git", ".gitignore") for entry in entries):
            ignores = _ignore_files_in(folder) + ignores
        folders = []
        for entry in entries:
            path = entry.path
            # A link to a folder is not followed, as in git, so the walk cannot go round.
            if entry.is_dir(follow_symlinks=False):
                if entry.name != ".git" and not _is_ignored(path, True, ignores):
                    folders.append((path, ignores))
            elif is_wanted(path) and _is_file(entry) and not _is_ignored(path, False, ignores):
                yield path
        stack += reversed(folders)


def _is_file(entry: os.DirEntry[str]) -> bool:
    return os.path.isfile(entry) if entry.is_symlink() else entry.is_file()


def _is_ignored(path: str, is_folder: bool, ignores: list[IgnoreFile]) -> bool:
    for ignore in ignores:
        if (verdict := ignore.verdict(path, is_folder)) is not None:
            return verdict
    return False


def _ignore_files_above(folder: str) -> list[IgnoreFile]:
    ignores = []
    root = repository_of(folder) or folder
    while folder != root:
        folder = posixpath.dirname(folder)
        ignores += _ignore_files_in(folder.rstrip("/"))
    return ignores


def _ignore_files_in(folder: str) -> list[IgnoreFile]:
    """A folder's ignore files, highest precedence first."""
    ignores = []
    for path in filter(os.path.isfile, (f"{folder}/.gitignore", f"{folder}/.git/info/exclude")):
        with suppress(ScheduleError):
            ignores.append(IgnoreFile(folder, read_bytes(path).decode("utf-8-sig", "replace")))
    return ignores
