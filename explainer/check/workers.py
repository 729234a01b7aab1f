"""Shares the files of a large tree among the cores."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

T = TypeVar("T")
_MANY, _BATCH, _MOST_CORES = 2_000, 200, 8
_work: Callable[[str], Iterable[Any]]  # set in each worker


def map_on_cores(work: Callable[[str], Iterable[T]], paths: Iterator[str]) -> Iterator[Iterable[T]]:
    """Yield `work(path)` for each path, in order, using several processes if there are many paths.

    The results must be picklable. Workers are forked, so `work` itself need not be.
    """
    first = list(islice(paths, _MANY))
    paths = chain(first, paths)
    # Forking is safe only on Linux, and spawning workers costs more than it saves.
    cores = min(len(os.sched_getaffinity(0)), _MOST_CORES) if sys.platform == "linux" else 1
    if len(first) == _MANY and cores > 1:
        try:
            from multiprocessing import get_context

            pool = get_context("fork").Pool(cores, _start_worker, (work,))
        except OSError:
            pass  # a sandbox may allow no other processes
        else:
            with pool:
                yield from pool.imap(_do_work, paths, _BATCH)
    yield from map(work, paths)


def _start_worker(work: Callable[[str], Iterable[Any]]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the pool ends its workers


def _do_work(path: str) -> tuple[Any, ...]:
    return tuple(_work(path))
