"""The files of a git repository as they were at an earlier commit."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from explainer.check.project import Earlier
from explainer.errors import ScheduleError
from explainer.extract.file import MAX_FILE

_GIT = ("git", "-c", "core.fsmonitor=false", "-C")


@contextmanager
def files_at(root: str, revision: str) -> Iterator[Earlier]:
    """The files that have changed since. For a branch, since the merge base with it."""
    commit = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if not commit:
        raise ScheduleError("unknown-revision", value=revision)
    base = (_git(root, "merge-base", commit.strip(), "HEAD") or commit).strip()
    changed = _git(root, "diff", "--raw", "-z", "--no-abbrev", "--no-renames", base).split("\0")
    new = _git(root, "ls-files", "-z", "--others", "--exclude-standard").split("\0")
    command = (*_GIT, root, "cat-file", "--batch")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as git:
        earlier: Earlier = {f"{root}/{path}": None for path in new if path}
        for details, path in zip(changed[::2], changed[1::2], strict=False):
            mode, _, blob, *_ = details.split()
            was_file = mode.startswith(":100")
            earlier[f"{root}/{path}"] = partial(_content, git, blob) if was_file else None
        yield earlier


def _git(root: str, *arguments: str) -> str:
    """What git prints, or nothing if it fails."""
    try:
        done = subprocess.run((*_GIT, root, *arguments), capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.decode(errors="surrogateescape")


def _content(git: "subprocess.Popen[bytes]", blob: str) -> bytes:
    assert git.stdin
    assert git.stdout
    git.stdin.write(f"{blob}\n".encode())
    git.stdin.flush()
    answer = git.stdout.readline().split()
    if len(answer) != 3:
        raise ScheduleError("unreadable-file", reason="git cat-file")
    content = git.stdout.read(int(answer[2]) + 1)[:-1]
    if len(content) > MAX_FILE:
        raise ScheduleError("file-too-large", limit=MAX_FILE)
    return content
