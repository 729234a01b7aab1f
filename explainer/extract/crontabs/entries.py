"""The lines of a crontab that count: its variables, and all others, which have to be jobs."""

import re
from collections.abc import Iterable, Iterator

_VARIABLE = re.compile(r"""(["']?)([A-Za-z_][^\s="']*+)\1[ \t]*+=[ \t]*+(?:(["'])(.*)\3|(.*))""")
# A line's number and text, the comment above it, and the name and value that it sets, if any.
Entry = tuple[int, str, str, tuple[str, str] | None]


def entries_in(lines: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    comment = ""
    for number, written in lines:
        line = written.strip(" \t")
        if not line or line[0] == "#":
            comment = line.lstrip("# \t")
        elif variable := _VARIABLE.fullmatch(line):
            yield number, line, comment, (variable[2], variable[4] or variable[5] or "")
        else:
            yield number, line, comment, None
            comment = ""
