"""The schedules in a paste: a few ways to look, from the surest to the most lenient."""

import re

from msgspec.structs import replace

from explainer.dialects import DETECTED, DIALECTS
from explainer.extract.candidates import Candidate, candidates_among
from explainer.extract.clues import naming
from explainer.extract.job import Zone
from explainer.extract.line_shapes import (
    WRAPPED,
    first_run_of_fields,
    is_calendar,
    is_field,
    is_nearly_field,
    looks_like_schedule,
    split_line,
)
from explainer.extract.scanner import scan
from explainer.extract.zones import zone_in_prose
from explainer.syntax import Dialect
from explainer.syntax.parser import MAX_EXPRESSION

_ALL_BUT_COMMENTS = re.compile(r"(?m)^[ \t]*+(?:#(?!\{)#*+|//++|;++|<!--|/\*++|-- |[^\n]++)")
_CALL_WITH_VARIABLE = re.compile(r"cron\([A-Za-z_][\w.]*\)")
_MAY_BE_CODE = re.compile(r"[\w>] ?\(|\bCron\w*\.|repeat|schedule_interval|[ck]lass|\.cron ")
# A manifest or a workflow may mention any code, but its own schedule is the one that counts.
_MANIFEST = re.compile(r"(?m)^(?:apiVersion|kind|on):|^[ \t]*+- cron:")
_NO_SCHEDULE = re.compile(r"|#.*|(?:CRON_)?TZ=\S*")
# A link's arguments are in lower case, so a `TZ=` line stays part of the expression.
_ARGUMENT = re.compile(r"(?ms)^([a-z_]++)=(.*?)(?=\n[a-z_]++=|\Z)")
_LINE = re.compile(r"\S[^\n]*+")
_QUOTED = re.compile(r"\s*+(?:```(?:\w++\n)?|[\"'`])?\s*+")


def find_candidates(text: str, dialect: Dialect | None) -> list[Candidate]:
    """`text` is clean. Comments and prose count only if nothing else holds a schedule."""
    if taking := _taking_lines(text, dialect):
        return [Candidate(text, 0, clue=naming(taking))]
    if WRAPPED.fullmatch(text) and not _CALL_WITH_VARIABLE.fullmatch(text):
        return [Candidate(text, 0)]
    if not dialect and text.rstrip().endswith(("*.", "*;", "?.", "?;")):
        text = text.rstrip()[:-1]  # the end of a sentence
    if not dialect and (bold := re.fullmatch(r"\*\*(\S++ .*)\*\*", text.rstrip())):
        text = f"  {bold[1]}"
    if found := _in_code_or_settings(text):
        return found
    if lone := _lone_value(text, dialect):
        return [lone]
    comments = _ALL_BUT_COMMENTS.sub(lambda outside: " " * len(outside[0]), text)
    if found := _in_code_or_settings(comments):
        return found
    # Where the dialect is known, a stray word among the fields is a mistake rather than prose.
    is_prose = not dialect or re.search(r"(?<![\w@./])[^\W\d]{2,}[\s:]|[\"'`|]", text)
    run = first_run_of_fields(text) if is_prose else None
    return [_with_zone_after(Candidate(*run), text)] if run else []


def candidates_in_link(text: str) -> list[Candidate]:
    """Our own links say their dialect and zone outright. `clean` gives each argument a line."""
    arguments = {found[1]: found for found in _ARGUMENT.finditer(text)}
    expression, named, typed = map(arguments.get, ("expression", "dialect", "timezone"))
    if not expression:
        return []
    dialect = DIALECTS.get(named[2]) if named else None
    if not dialect and "\n" in expression[2]:
        taking = (each for each in DETECTED.values() if each.takes_lines)
        marked = (d for d in taking if re.search(f"(?m)^TZ=|{d.signature}", expression[2]))
        dialect = next(marked, None)
    spans = [line.span() for line in _LINE.finditer(text, *expression.span(2))]
    zone = Zone(typed[2].strip(), typed.start(2), is_typed=True) if typed and typed[2] else None
    return [
        Candidate(text[start:end], start, clue=naming(dialect) if dialect else None, zone=zone)
        for start, end in ([expression.span(2)] if dialect and dialect.takes_lines else spans)
    ]


def _with_zone_after(candidate: Candidate, text: str) -> Candidate:
    if candidate.zone or candidate.clue:
        return candidate
    return replace(candidate, zone=zone_in_prose(text, candidate.at + len(candidate.text)))


def _in_code_or_settings(text: str) -> list[Candidate]:
    may_be_code = _MAY_BE_CODE.search(text) and not _MANIFEST.search(text)
    from explainer.extract.source.pasted import candidates_in_code

    if may_be_code and (found := candidates_in_code(text)):
        return found
    return [_with_zone_after(each, text) for each in candidates_among(scan(text), True, text)]


def _taking_lines(text: str, chosen: Dialect | None) -> Dialect | None:
    """The scheduler that takes these lines as one setting: chosen, or marked by `TZ=` or `H`."""
    tried = [chosen] if chosen else DETECTED.values()
    dialect = next((each for each in tried if each.takes_lines), None)
    if not dialect or "\n" not in text.strip() or len(text) > MAX_EXPRESSION:
        return None
    lines = [line for line in map(str.strip, text.split("\n")) if not _NO_SCHEDULE.fullmatch(line)]
    if not all(map(_is_bare_line, lines)):
        return None
    is_marked = text.startswith("TZ=") or any(re.search(dialect.signature or "", s) for s in lines)
    return dialect if chosen or (lines and is_marked) else None


def _is_bare_line(line: str) -> bool:
    if looks_like_schedule(line):
        return not split_line(line).command
    return bool(re.match(r"[\d*@]|H\b", line))


def _lone_value(text: str, dialect: Dialect | None) -> Candidate | None:
    """A paste of a few words that could all be part of a schedule, perhaps in quotes."""
    opening = _QUOTED.match(text)
    at = opening.end() if opening else 0
    value = text[at:].rstrip().rstrip("\"'`").rstrip()
    words = value.split()
    if not words or value.startswith("#"):
        return None
    if WRAPPED.fullmatch(value) or is_calendar(value) or re.fullmatch(r"@\w*", value):
        return Candidate(value, at)
    if len(words) > 7 or not all(map(is_nearly_field, words)) or re.search(r"[(:](?!\d)", value):
        return None
    is_not_cron = dialect is not None and not dialect.is_cron
    if len(words) == 1 or is_not_cron or is_field(words[0]) or (dialect and is_field(words[1])):
        return Candidate(value, at)
    return None
