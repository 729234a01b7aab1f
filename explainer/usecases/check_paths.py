"""`check` on files and folders."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import partial

from explainer.check.project import DiskProject, Earlier
from explainer.check.report import Skipped
from explainer.check.walk import find_repository
from explainer.check.workers import map_on_cores
from explainer.errors import ScheduleError
from explainer.extract.registry import known_products
from explainer.usecases.check import CheckedJob, Checker


def check_paths(
    checker: Checker, paths: Iterable[str], earlier: Earlier | None = None
) -> Iterator[None]:
    """Check files and folders, adding their findings to `checker`.

    This is a generator that yields after each step, so that the caller can show progress. `earlier`
    holds the old content of changed files, to check them as of an old commit.
    """
    projects: dict[str, DiskProject] = {}
    for given in dict.fromkeys(paths):
        is_folder = os.path.isdir(given)
        folder, name = (given, "") if is_folder else os.path.split(given)
        folder = _real(folder)
        root = find_repository(folder) or (folder if is_folder else _root_without_git(folder))
        project = projects.get(root) or projects.setdefault(root, DiskProject(root, earlier))
        if is_folder:
            yield from _check_folder(checker, project, folder, os.path.normpath(given))
        else:
            path = posixpath.join(folder, name)
            yield from checker.add(_examine_file(checker, project, path, given, True))


def _check_folder(
    checker: Checker, project: DiskProject, folder: str, given: str
) -> Iterator[None]:
    prefix, start = "" if given == "." else os.path.join(given, ""), len(folder.rstrip("/")) + 1

    def examine(path: str) -> Iterator[CheckedJob | Skipped]:
        return _examine_file(checker, project, path, os.path.normpath(prefix + path[start:]), False)

    is_wanted = partial(known_products().is_worth_reading, root=project.root)
    paths = project.paths_under(folder, is_wanted)
    # An earlier commit's files come through one pipe, which processes cannot share.
    for results in map(examine, paths) if project.earlier else map_on_cores(examine, paths):
        if results:
            yield from checker.add(results)
        checker.files_seen += 1
        yield


def _examine_file(
    checker: Checker, project: DiskProject, path: str, name: str, was_named: bool
) -> Iterator[CheckedJob | Skipped]:
    try:
        content = project.content(path)
    except ScheduleError as error:
        # A huge file of an unknown kind is data, and nobody expects a schedule in it.
        if was_named or error.code != "file-too-large" or known_products().matching_path(path):
            yield from checker.report_unread(error, name, was_named)
    else:
        yield from checker.examine(content, path, name, project, was_named)


def _root_without_git(folder: str) -> str:
    """Return the project root for a file that is in no git repository.

    That is the current folder if it contains the file, and otherwise the file's own `folder`.
    """
    here = _real(".")
    return here if f"{folder}/".startswith(f"{here}/") else folder


def _real(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")
