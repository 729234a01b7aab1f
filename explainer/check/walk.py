"""Lists and reads files on disk. Paths are absolute, with forward slashes."""

import os
import posixpath
import re
from contextlib import suppress
from tempfile import TemporaryDirectory

from explainer.check.git import run_git
from explainer.errors import ScheduleError
from explainer.extract.file import MAX_FILE

_USUAL_FILE = 1 << 16
_SUBMODULE = "160000 "  # its mode in git's index
_UNOPENED = re.compile(r"(?m)^warning: could not open directory '(.*/)': ")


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


def find_repository(folder: str) -> str | None:
    while not os.path.exists(f"{folder}/.git"):
        if folder == (folder := posixpath.dirname(folder)):
            return None
    return folder


def list_files(folder: str) -> list[str]:
    """List the files under a folder that git tracks or does not ignore, folder by folder.

    A folder that cannot be opened is listed too, with a final slash, so that it is reported.
    A tracked file is listed even if it has been deleted.
    """
    root = find_repository(folder)
    paths = _ask_git(folder, f"--work-tree={root}") if root else []
    if not paths:
        # There is no repository, git distrusts its owner, or it ignores this whole folder. An
        # empty repository elsewhere lets git apply the ignore files all the same.
        with suppress(OSError), TemporaryDirectory() as empty:
            run_git(empty, "init", "--bare", "--template=")
            for top in dict.fromkeys((root or folder, folder)):
                excludes = f"core.excludesFile={top}/.git/info/exclude"
                options = ("-c", excludes, f"--git-dir={empty}", f"--work-tree={top}")
                paths = paths or _ask_git(folder, *options)
    return sorted(paths or _walk(folder), key=_folder_by_folder)


def _ask_git(folder: str, *options: str) -> list[str]:
    listing = ("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
    output, warnings = run_git(folder, *options, *listing)
    top = folder.rstrip("/")
    paths = [f"{top}/{name}" for name in _UNOPENED.findall(warnings)]
    # An untracked file is `? PATH`, and a tracked one `H MODE HASH STAGE<tab>PATH`.
    for entry in output.split("\0")[:-1]:
        name = entry[2:] if entry[0] == "?" else entry.partition("\t")[2]
        if not (entry.endswith("/") or entry.startswith(_SUBMODULE, 2)):
            paths.append(f"{top}/{name}")
        elif (inner := posixpath.normpath(f"{top}/{name}")) != top and _is_folder(inner):
            paths += list_files(inner)  # git does not look into another repository
    return list(dict.fromkeys(paths))  # a file with a merge conflict is listed for each side


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _walk(folder: str) -> list[str]:
    """List every file, for a machine without git."""
    paths: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=lambda e: paths.append(f"{e.filename}/")):
        folders[:] = [name for name in folders if name != ".git"]
        paths.extend(os.path.join(parent, name) for name in names)
    return [path.replace(os.sep, "/") for path in paths]


def _folder_by_folder(path: str) -> str:
    """Return a sort key that puts a folder's own files before those of its subfolders."""
    folder, _, name = path.rpartition("/")
    return folder.replace("/", "\1") + "\0" + name
