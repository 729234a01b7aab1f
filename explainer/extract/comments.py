"""The comments beside a schedule."""

import re

from explainer.extract.file import File
from explainer.extract.job import Job

_WHOLE_LINE = re.compile(r"\s*+(?:#++|//++|--|;++|/\*++|\*(?= [A-Za-z]|/$))(.*)")
_TRAILING = re.compile(r"\s(?:#++|//++|--\s)([^\"']*+)$")
_SILENCER = re.compile(r"cron-explainer: *+ignore\b(?:[ =\[]++([a-z][a-z, -]*+))?")
_NO_NAME = r"m(?:in(?:ute)?)?\s++h|cron-explainer:"
_PROGRAM = re.compile(
    r"""(?:\w++=[^\s"'\\$`]*+\s++|cd [^\s"']++\s*+(?:&&|;)\s*+)*+"""
    r"(?:(?:[\w/]*/)?(?:(?:ba)?sh|python[\d.]*|php|node|ruby|perl) ++(?!-))?"
    r"(?:[\w./~$-]*/)?(\w[\w.-]*+)(?![^\s;])"
)
_LONGEST_LINE, _LONGEST_NAME = 1000, 60


def comment_beside(file: File, line: int) -> str | None:
    """The comment on the line, or else a comment of at most two lines just above it."""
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


def name_of(found: Job, file: File) -> str | None:
    """What its file calls a job, or else its comment, or else its program without arguments."""
    if found.name:
        return found.name[:_LONGEST_NAME]
    comment = comment_beside(file, found.line) or ""
    # A comment may be a job that was switched off, or the end of a command.
    if re.fullmatch(r"[^\W\d][\w ,.:'()+&-]*", comment) and not re.match(_NO_NAME, comment):
        return comment[:_LONGEST_NAME]
    program = _PROGRAM.match(found.command[:_LONGEST_LINE])
    return program and program[1][:_LONGEST_NAME]


def silencers(file: File) -> dict[int, list[str]]:
    """The codes that `cron-explainer: ignore` names for each line, which may be none."""
    silenced: dict[int, list[str]] = {}
    for found in _SILENCER.finditer(file.text):
        line = file.line_at(found.start())
        stands_alone = file.lines[line - 1][:200].lstrip(" \t#/*;-").startswith(found[0][:15])
        codes = re.findall(r"[a-z][a-z-]*", found[1] or "")
        silenced.setdefault(line + stands_alone, []).extend(codes)
    return silenced
