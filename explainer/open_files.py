"""The limit on a process's open files, sockets included."""

import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource


def allow_open_files(wanted: int) -> None:
    """A process may open only 256 files on macOS and 1,024 on Linux, until it asks for more.

    This asks for all that the system allows, or for `wanted` where it names no limit.
    """
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = wanted if hard == resource.RLIM_INFINITY else hard
        if 0 <= soft < most:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
