"""Finds, on several cores, which files of a large tree are worth reading."""

import os
import signal
import sys
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, islice

from explainer.check.project import DiskProject
from explainer.errors import ScheduleError
from explainer.extract.reader import read_file

_MANY, _BATCH, _MOST_CORES = 2_000, 200, 8


def sifted(paths: Iterator[str], project: DiskProject) -> Iterator[tuple[str, bool]]:
    """Each path in order, and whether it may be worth reading. A small tree is not filtered."""
    first = list(islice(paths, _MANY))
    paths = chain(first, paths)
    # Forking is safe only on Linux, and spawning workers costs more than it saves.
    cores = min(len(os.sched_getaffinity(0)), _MOST_CORES) if sys.platform == "linux" else 1
    # An earlier commit's files come through one pipe, which cannot be shared.
    if len(first) == _MANY and cores > 1 and not project.earlier:
        try:
            # The workers ignore Ctrl-C, since the pool then ends them.
            ignoring = (signal.SIGINT, signal.SIG_IGN)
            from multiprocessing import get_context

            pool = get_context("fork").Pool(cores, signal.signal, ignoring)
        except OSError:
            pass  # a sandbox may allow no other processes
        else:
            with pool:
                yield from pool.imap(partial(_sift, project.root), paths, _BATCH)
    yield from ((path, True) for path in paths)


class _Nearby(DiskProject):
    """A worker's project. Files that need a project-wide search go to the main process."""

    def _holding(self, suffixes: tuple[str, ...], words: tuple[str, ...], folder: str) -> list[str]:
        raise ScheduleError("no-reader")


_project_at = cache(_Nearby)


def _sift(root: str, path: str) -> tuple[str, bool]:
    project = _project_at(root)
    try:
        return path, bool(read_file(project.content(path), path, project)[1])
    except ScheduleError:
        return path, True
