"""The files of a git repository as they were at an earlier commit."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from explainer.check.git import GIT, git_environment, run_git
from explainer.check.project import Earlier
from explainer.errors import ScheduleError
from explainer.extract.file import MAX_FILE


@contextmanager
def files_at(root: str, revision: str) -> Iterator[Earlier]:
    """Provide the old content of the files that differ from a git revision, as a context manager.

    The comparison is with the merge base of the revision and HEAD, as in a pull request.
    """

    def git(*arguments: str, blanked: Iterable[str] = ()) -> str:
        return run_git(root, f"--work-tree={root}", *arguments, blanked=blanked)[0]

    commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    if not commit:
        raise ScheduleError("unknown-revision", value=revision)
    base = git("merge-base", commit, "HEAD").strip() or commit
    # To compare a file, git would pass it through the filter programs that the config names.
    filters = git("config", "-z", "--name-only", "--get-regexp", r"^filter\.").split("\0")[:-1]
    comparison = ("diff-index", "--raw", "-z", "--no-renames", "--ignore-submodules", base, "--")
    changed = git(*comparison, blanked=filters).split("\0")
    new = git("ls-files", "-z", "--others", "--exclude-standard").split("\0")
    # `?HASH` is an object that a partial clone has not fetched.
    objects = git("rev-list", "--objects", "--no-object-names", "--missing=print", "-1", base, "--")
    present = set(objects.split())
    command, pipe = (*GIT, root, "cat-file", "--batch"), subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=git_environment()) as blobs:
        earlier: Earlier = {f"{root}/{path}": None for path in new if path}
        for details, path in zip(changed[::2], changed[1::2], strict=False):
            mode, _, blob, *_ = details.split()
            # Git also lists what was only touched, and such a link must not count as new.
            place = f"{root}/{path}"
            is_link = mode == ":120000" and blob in present and os.path.islink(place)
            if is_link and _content(blobs, blob) == os.fsencode(os.readlink(place)):
                continue
            was_file = mode.startswith(":100")
            if was_file and blob not in present:
                raise ScheduleError("not-fetched", value=revision)
            earlier[place] = partial(_content, blobs, blob) if was_file else None
        yield earlier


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
