"""The limit on a process's open files, sockets included."""

import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource


def allow_open_files(wanted: int) -> None:
    """Raise this process's limit on open files to the most that the system allows.

    The default is only 256 on macOS and 1,024 on Linux. If the system has no hard limit, `wanted`
    is used.
    """
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = wanted if hard == resource.RLIM_INFINITY else hard
        if 0 <= soft < most:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
