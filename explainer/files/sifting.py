"""Telling, on several cores, which files of a large tree have anything to report."""

import os
import signal
import sys
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, islice

from explainer import deferred
from explainer.errors import ScheduleError
from explainer.files.project import Project
from explainer.files.search import read_file

_MANY, _BATCH, _MOST_CORES = 2_000, 200, 8


def sifted(paths: Iterator[str], project: Project) -> Iterator[tuple[str, bool]]:
    """Each path in order, and whether it may be worth reading. Of a few files, all may be."""
    first = list(islice(paths, _MANY))
    paths = chain(first, paths)
    # Only on Linux can a process be copied safely, and starting afresh costs more than it gains.
    cores = min(len(os.sched_getaffinity(0)), _MOST_CORES) if sys.platform == "linux" else 1
    # An earlier commit's files come through one pipe, which cannot be shared.
    if len(first) == _MANY and cores > 1 and not project.earlier:
        try:
            # The workers ignore Ctrl-C, since the pool then ends them.
            ignoring = (signal.SIGINT, signal.SIG_IGN)
            pool = deferred.get_context("fork").Pool(cores, signal.signal, ignoring)
        except OSError:
            pass  # a sandbox may allow no other processes
        else:
            with pool:
                yield from pool.imap(partial(_sift, project.root), paths, _BATCH)
    yield from ((path, True) for path in paths)


class _Nearby(Project):
    """A file that needs a search of the whole project is left to the one process that reports."""

    def _holding(self, suffixes: tuple[str, ...], words: tuple[str, ...], folder: str) -> list[str]:
        raise ScheduleError("no-reader")


_project_at = cache(_Nearby)


def _sift(root: str, path: str) -> tuple[str, bool]:
    project = _project_at(root)
    try:
        return path, bool(read_file(project.content(path), path, project)[1])
    except ScheduleError:
        return path, True
