"""Reads the comments next to a schedule, including `cron-explainer: ignore`."""

import re

from explainer.extract.file import File
from explainer.extract.lazy_regex import lazy_regex

_WHOLE_LINE = lazy_regex(r"\s*+(?:#++|//++|--|;++|/\*++|\*(?= [A-Za-z]|/$))(.*)")
_TRAILING = lazy_regex(r"\s(?:#++|//++|--\s)([^\"']*+)$")
_SILENCER = lazy_regex(r"cron-explainer: *+ignore\b(?:[ =\[]++([a-z][a-z, -]*+))?")
_LONGEST_LINE = 1000


def comment_beside(file: File, line: int) -> str | None:
    """Return the comment at the end of line number `line`, or else the one just above that line.

    A comment above counts only if it is one or two lines long. Return None if there is neither.
    """
    lines = file.lines
    own = lines[line - 1]
    may_have_one = len(own) < _LONGEST_LINE and ("#" in own or "//" in own or "-- " in own)
    if may_have_one and (trailing := _TRAILING.search(own)):
        return trailing[1].strip()
    if line < 2 or not _WHOLE_LINE.match(lines[line - 2], 0, _LONGEST_LINE):
        return None
    above: list[str] = []
    for at in range(line - 2, max(line - 5, -1), -1):
        if not (comment := _WHOLE_LINE.match(lines[at], 0, _LONGEST_LINE)):
            break
        above.insert(0, comment[1].strip().removesuffix("*/"))
    return " ".join(above).strip() or None if len(above) < 3 else None


def silencers(file: File) -> dict[int, list[str]]:
    """Map each line number to the warning codes that a `cron-explainer: ignore` comment names.

    A comment on a line of its own applies to the next line. An empty list means all codes.
    """
    silenced: dict[int, list[str]] = {}
    for found in _SILENCER.finditer(file.text):
        line = file.line_at(found.start())
        stands_alone = file.lines[line - 1][:200].lstrip(" \t#/*;-").startswith(found[0][:15])
        codes = re.findall(r"[a-z][a-z-]*", found[1] or "")
        silenced.setdefault(line + stands_alone, []).extend(codes)
    return silenced
