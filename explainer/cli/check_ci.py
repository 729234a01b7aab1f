"""Formats `check`'s report for CI systems: as GitHub Actions annotations, or as SARIF."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import quote

from msgspec import Struct

from explainer.check.report import Change, Finding, Skipped
from explainer.cli.check_text import change_lines, finding_notes
from explainer.describe import Translator
from explainer.diagnose.manual import help_by_code

# Square brackets would start a link, and braces a placeholder.
_SARIF_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_CODE_FENCE = re.compile(r"(?m)^```.*\n")
_HOW_TO_SILENCE = (
    "If the schedule is meant as it is, put the comment `cron-explainer: ignore {code}` on its "
    "line."
)


class Note(Struct, frozen=True):
    place: Finding | Skipped
    level: str  # error, warning or note
    code: str
    text: str


def collect_notes(
    findings: list[Finding], skipped: list[Skipped], changes: list[Change], words: Translator
) -> Iterator[Note]:
    for change in changes:
        text = "\n".join(change_lines(change, words))
        yield Note(change.latest, "note", f"schedule-{change.change}", text)
    for finding in findings:
        for level, code, message, fix in finding_notes(finding):
            text = f"{message}\n→ {fix}" if fix else message
            yield Note(finding, level.replace("unchecked", "note"), code, text)
    for each in skipped:
        yield Note(each, "note", each.code, each.reason)


def annotation(note: Note) -> str:
    """Format a note as a GitHub Actions annotation, escaped as GitHub's own toolkit does."""
    escapes = {"%": "%25", "\r": "%0D", "\n": "%0A"}
    file = (note.place.file or "").translate(str.maketrans(escapes | {":": "%3A", ",": "%2C"}))
    text = note.text.translate(str.maketrans(escapes))
    level = note.level.replace("note", "notice")
    return f"::{level} file={file},line={note.place.line},title={note.code}::{text}\n"


def sarif(notes: list[Note]) -> dict[str, object]:
    """Build a SARIF 2.1.0 log, the format for code scanning results, from a check's messages."""
    codes = sorted({note.code for note in notes})
    failing = {note.code for note in notes if note.level != "note"}
    rules = [_rule(code, can_be_silenced=code in failing) for code in codes]
    tool = {"driver": {"name": "cron-explainer", "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "results": [_result(note) for note in notes]}],
    }


def _rule(code: str, can_be_silenced: bool) -> dict[str, object]:
    """Build the SARIF rule for an error or warning code, from its entry in the manual.

    GitHub shows these texts above each alert. `can_be_silenced` adds how to ignore the code.
    """
    entry = help_by_code()[code]
    markdown = f"{entry.meaning}\n\n{entry.advice}"
    # The meaning, the example and what to do. Any table of engines is left to `help`.
    summary = "\n\n".join(markdown.split("\n\n")[:3])
    if can_be_silenced:
        markdown += f"\n\n{_HOW_TO_SILENCE.format(code=code)}"
    return {
        "id": code,
        "shortDescription": {"text": entry.meaning},
        "fullDescription": {"text": _CODE_FENCE.sub("", summary)},
        "help": {"text": _CODE_FENCE.sub("", markdown), "markdown": markdown},
    }


def _result(note: Note) -> dict[str, object]:
    path = PurePath(note.place.file or "")
    uri = f"{'file://' * path.is_absolute()}{quote(path.as_posix())}"
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": note.place.line}}
    return {
        "ruleId": note.code,
        "level": note.level,
        "message": {"text": note.text.translate(_SARIF_ESCAPES)},
        "locations": [{"physicalLocation": location}],
    }
