"""`check`'s report for machines that annotate code: GitHub's workflow commands, and SARIF."""

from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import quote

from msgspec import Struct

from explainer.check.report import Change, Finding, Skipped
from explainer.cli.check_text import change_lines, notes_of
from explainer.describe import Words

# Square brackets would start a link, and braces a placeholder.
_SARIF_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_HOW_TO_SILENCE = (
    "The alert's message gives the cause, and the fix where there is one. If the schedule is meant "
    "as it is, put the comment `cron-explainer: ignore {code}` on its line."
)
# What a rule of each level means, and what to do about it.
_RULE_TEXTS = {
    "error": ("the scheduler refuses this schedule, or does not read it.", _HOW_TO_SILENCE),
    "warning": ("this schedule is accepted, but may not run as intended.", _HOW_TO_SILENCE),
    "note": (
        "a schedule has changed, or could not be checked.",
        "The alert's message gives the details. A note does not fail the check.",
    ),
}


class Note(Struct, frozen=True):
    place: Finding | Skipped
    level: str  # error, warning or note
    code: str
    text: str


def notes_on(
    findings: list[Finding], skipped: list[Skipped], changes: list[Change], words: Words
) -> Iterator[Note]:
    for change in changes:
        text = "\n".join(change_lines(change, words))
        yield Note(change.latest, "note", f"schedule-{change.change}", text)
    for finding in findings:
        for level, code, message, fix in notes_of(finding):
            text = f"{message}\n→ {fix}" if fix else message
            yield Note(finding, level.replace("unchecked", "note"), code, text)
    for each in skipped:
        yield Note(each, "note", each.code, each.reason)


def annotation(note: Note) -> str:
    """A workflow command, escaped as GitHub's own toolkit escapes them."""
    escapes = {"%": "%25", "\r": "%0D", "\n": "%0A"}
    file = (note.place.file or "").translate(str.maketrans(escapes | {":": "%3A", ",": "%2C"}))
    text = note.text.translate(str.maketrans(escapes))
    level = note.level.replace("note", "notice")
    return f"::{level} file={file},line={note.place.line},title={note.code}::{text}\n"


def sarif(notes: list[Note]) -> dict[str, object]:
    """A log in SARIF 2.1.0."""
    levels = {note.code: note.level for note in notes}
    rules = [_rule(code, levels[code]) for code in sorted(levels)]
    tool = {"driver": {"name": "cron-explainer", "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "results": [_result(note) for note in notes]}],
    }


def _rule(code: str, level: str) -> dict[str, object]:
    """Describe a code. GitHub shows these texts above each alert."""
    title = code.replace("-", " ").capitalize()
    meaning, advice = _RULE_TEXTS[level]
    return {
        "id": code,
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}: {meaning}"},
        "help": {"text": advice.format(code=code)},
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
