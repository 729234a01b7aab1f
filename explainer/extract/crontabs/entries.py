"""Splits a crontab into its variable settings and its job lines."""

from collections.abc import Iterable, Iterator

from explainer.extract.lazy_regex import lazy_regex

_VARIABLE = lazy_regex(r"""(["']?)([A-Za-z_][^\s="']*+)\1[ \t]*+=[ \t]*+(?:(["'])(.*)\3|(.*))""")
# A line's number and text, the comment above it, and the name and value that it sets, if any.
Entry = tuple[int, str, str, tuple[str, str] | None]


def crontab_entries(lines: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    """Yield an entry for each numbered crontab line that is not blank or a comment."""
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
