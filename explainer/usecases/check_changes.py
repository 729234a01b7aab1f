"""`check --since`: the schedules that a change added, removed or altered."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from explainer.check.project import Earlier
from explainer.check.report import Change, Finding
from explainer.check.revisions import files_at
from explainer.check.walk import find_repository
from explainer.errors import ScheduleError
from explainer.usecases.check import CheckedJob, Checker
from explainer.usecases.check_paths import check_paths

_Key = Callable[[CheckedJob], object]


def check_at(checker: Checker, paths: Sequence[str], revision: str) -> Iterator[None]:
    """Check `paths` as they were at a git revision, yielding after each step as `check_paths` does.

    Raise a translated `ScheduleError` if the revision cannot be read.
    """
    earlier: Earlier = {}
    with ExitStack() as repositories:
        try:
            for root in {find_repository(os.path.realpath(path)) for path in paths}:
                if root is None:
                    raise ScheduleError("unknown-revision", value=revision)
                earlier |= repositories.enter_context(files_at(root, revision))
        except ScheduleError as error:
            raise checker.explain_error(error) from None
        yield from check_paths(checker, paths, earlier)


def changes_between(before: Checker, after: Checker) -> list[Change]:
    """List the schedules that were added, removed or changed between two checks.

    A schedule does not count as changed if it only moved, or if only its command or name changed.
    """
    old, new = before.entries, after.entries
    _take_pairs(old, new, lambda each: (each.finding.file, each.job, _schedule_key(each)))
    altered = _take_pairs(old, new, lambda each: each.job and (each.finding.file, each.job))
    _take_pairs(old, new, lambda each: (each.finding.file, _schedule_key(each)))
    _take_pairs(old, new, lambda each: (each.job, _schedule_key(each)))
    altered += _take_pairs(old, new, lambda each: not each.job and each.finding.file)
    changes = [Change("changed", *pair) for pair in altered]
    changes += [Change("removed", each.finding, None) for each in old]
    changes += [Change("added", None, each.finding) for each in new]
    return sorted(changes, key=lambda change: (change.latest.file or "", change.latest.line))


def _schedule_key(entry: CheckedJob) -> object:
    finding, timing = entry.finding, entry.runs and entry.runs.timing  # a date test changes it
    state = finding.disabled, finding.status
    return finding.expression, finding.dialect, finding.timezone, timing, state


def _take_pairs(
    old: list[CheckedJob], new: list[CheckedJob], key: _Key
) -> list[tuple[Finding, Finding]]:
    """Pair old and new jobs that have the same non-empty key, and remove them from both lists."""
    waiting: dict[object, deque[CheckedJob]] = defaultdict(deque)
    for entry in filter(key, old):
        waiting[key(entry)].append(entry)
    pairs = [(queue.popleft(), entry) for entry in new if (queue := waiting.get(key(entry)))]
    paired = {id(entry) for pair in pairs for entry in pair}
    for entries in (old, new):
        entries[:] = [entry for entry in entries if id(entry) not in paired]
    return [(earlier.finding, later.finding) for earlier, later in pairs]
