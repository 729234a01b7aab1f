"""Git's ignore files. A pattern takes linear time, and one that makes no sense matches nothing.

The pathspec library does neither, and tries each pattern in turn, which is twenty times slower.
"""

import fnmatch
import re
from itertools import groupby

# Paths are matched with a line break for each slash, because a pattern's `.` stops at those.
_ANY_FOLDERS = r"(?:.*\n)*"


class IgnoreFile:
    def __init__(self, folder: str, text: str) -> None:
        self._start = len(folder) + 1
        lines = [re.sub(r"(?<![\\ ]) ++$", "", line) for line in text.splitlines()]
        lines = [line for line in lines if line.strip("!/") and line[0] != "#"]
        # Neighbouring patterns of the same sign act as one, and the last that matches decides.
        self._rules: list[tuple[bool, re.Pattern[str], re.Pattern[str]]] = []
        for is_kept, group in groupby(reversed(lines), lambda line: line[0] == "!"):
            globs = [line[is_kept:] for line in group]
            for_files = _pattern([glob for glob in globs if not glob.endswith("/")])
            self._rules.append((not is_kept, for_files, _pattern(globs)))

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether the path is ignored, or None where no pattern speaks of it."""
        path = path[self._start :].replace("/", "\n")
        for is_ignored, for_files, for_folders in self._rules:
            if (for_folders if is_folder else for_files).fullmatch(path):
                return is_ignored
        return None


def _pattern(globs: list[str]) -> re.Pattern[str]:
    globs = [glob.rstrip("/") for glob in globs]
    names = "|".join(_name(glob) for glob in globs if "/" not in glob) or "(?!)"
    paths = [_path(glob.lstrip("/")) for glob in globs if "/" in glob]
    return re.compile("|".join([f"{_ANY_FOLDERS}+(?:{names})", *paths]))


def _path(glob: str) -> str:
    parts = re.split(r"(?<![^/])(?:\*\*/)+", re.sub(r"/\*\*$", "/**/*", glob))
    first, *others = [r"\n".join(map(_name, part.split("/"))) for part in parts]
    # Each middle part takes the first place where it fits, so nothing is tried twice.
    middle = "".join(f"(?>{_ANY_FOLDERS}?{part})" for part in others[:-1])
    return first + middle + "".join(_ANY_FOLDERS + part for part in others[-1:])


def _name(glob: str) -> str:
    glob = re.sub(r"\\(.)", lambda c: f"[{c[1]}]" if c[1] in "*?[" else c[1], glob)
    return fnmatch.translate(glob.replace("[^", "[!"))[len("(?s:") : -len(r")\Z")]
