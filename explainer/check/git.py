"""Runs git in a repository that is not trusted: its config must not start any program."""

import os
import subprocess
from collections.abc import Iterable

GIT = ("git", "-c", "core.fsmonitor=", "-C")
# A hook sets these for its own repository, which need not be the one that is checked.
_SET_BY_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def git_environment(blanked: Iterable[str] = ()) -> dict[str, str]:
    """Return environment variables under which git contacts no remote.

    A partial clone would otherwise fetch through the helper or `sshCommand` that its config names.
    `blanked` lists git config keys to override with an empty value.
    """
    environment = {name: value for name, value in os.environ.items() if name not in _SET_BY_HOOKS}
    for key in blanked:
        number = int(environment.get("GIT_CONFIG_COUNT") or 0)
        environment[f"GIT_CONFIG_KEY_{number}"] = key
        environment[f"GIT_CONFIG_VALUE_{number}"] = ""
        environment["GIT_CONFIG_COUNT"] = str(number + 1)
    return environment | {"GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}


def run_git(folder: str, *arguments: str, blanked: Iterable[str] = ()) -> tuple[str, str]:
    """Run git in `folder`, and return its stdout and stderr.

    Both are empty if git fails or is not installed. `blanked` lists git config keys to override
    with an empty value.
    """
    environment = git_environment(blanked)
    try:
        done = subprocess.run(
            (*GIT, folder, *arguments), capture_output=True, check=True, env=environment
        )
    except (OSError, subprocess.CalledProcessError):
        return "", ""
    return os.fsdecode(done.stdout), os.fsdecode(done.stderr)
