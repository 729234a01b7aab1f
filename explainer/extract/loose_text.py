"""Finds schedules in pasted text that has no structure: a link, bare lines or prose."""

import re

from explainer.dialects import DETECTED, DIALECTS, canonical_name
from explainer.extract.file import File
from explainer.extract.job import Job, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import (
    LINE_MARKS,
    WRAPPED,
    find_fields_in_prose,
    is_calendar,
    is_field,
    is_nearly_field,
    looks_like_schedule,
    split_line,
)
from explainer.extract.zones import variable_zone, zone_in_prose
from explainer.syntax import Dialect
from explainer.syntax.parser import MAX_EXPRESSION

_ALL_BUT_COMMENTS = lazy_regex(r"(?m)^[ \t]*+(?:#(?!\{)#*+|//++|;++|<!--|/\*++|-- |[^\n]++)")
_CALL_WITH_VARIABLE = lazy_regex(r"cron\([A-Za-z_][\w.]*\)")
_NO_SCHEDULE = lazy_regex(r"|#.*|(?:CRON_)?TZ=\S*")
# A link's arguments are in lower case, so a `TZ=` line stays part of the expression.
_ARGUMENT = lazy_regex(r"(?ms)^([a-z_]++)=(.*?)(?=\n[a-z_]++=|\Z)")
_MARKED_LINE = lazy_regex(rf"(?m)^{LINE_MARKS}(?P<content>[^\n]*\S)")
_ZONE_LINE = lazy_regex(r"""(CRON_TZ|TZ) *+= *+["']?([^\s"']*+)["']?(?: ++#.*)?""")
_QUOTED = lazy_regex(r"\s*+(?:```(?:\w++\n)?|[\"'`])?\s*+")


def bare_job(paste: File, start: int, end: int, **details: object) -> Job:
    """Build a job from the pasted text between two offsets, with no scheduler or other context.

    `details` are further fields of the `Job`.
    """
    fields = {"text": paste.text[start:end], "span": (start, end), "is_bare": True} | details
    return Job(paste.line_at(start), **fields)  # type: ignore[arg-type]


def jobs_in_link(paste: File) -> list[Job]:
    """Find the jobs in a link to our page, from its `expression`, `dialect` and `timezone`.

    `characters.clean` has already put each of the link's arguments on a line of its own.
    """
    arguments = {found[1]: found for found in _ARGUMENT.finditer(paste.text)}
    expression, named, typed = map(arguments.get, ("expression", "dialect", "timezone"))
    if not expression:
        return []
    dialect = DIALECTS.get(canonical_name(named[2])) if named else None
    if not dialect and "\n" in expression[2]:
        taking = (each for each in DETECTED.values() if each.takes_lines)
        marked = (d for d in taking if re.search(f"(?m)^TZ=|{d.signature}", expression[2]))
        dialect = next(marked, None)
    lines = re.compile(r"\S[^\n]*+").finditer(paste.text, *expression.span(2))
    spans = [expression.span(2)] if dialect and dialect.takes_lines else [m.span() for m in lines]
    zone = Zone(typed[2].strip(), typed.start(2), is_typed=True) if typed and typed[2] else None
    return [
        bare_job(paste, *span, dialect=dialect, zone=zone, joins_neighbours=True) for span in spans
    ]


def whole_paste_as_job(paste: File, chosen: Dialect | None) -> list[Job]:
    """Return the whole paste as one job if it is `cron(...)` or a multi-line Jenkins trigger.

    Otherwise the list is empty. `chosen` is the dialect that the user picked, if any.
    """
    text = paste.text
    if WRAPPED.fullmatch(text) and not _CALL_WITH_VARIABLE.fullmatch(text):
        return [bare_job(paste, 0, len(text))]
    if "\n" not in text.strip() or len(text) > MAX_EXPRESSION:
        return []
    lines = [line for line in map(str.strip, paste.lines) if not _NO_SCHEDULE.fullmatch(line)]
    if not all(map(_is_bare_line, lines)):
        return []
    for dialect in (
        each for each in ([chosen] if chosen else DETECTED.values()) if each.takes_lines
    ):
        is_signed = any(re.search(dialect.signature or "", line) for line in lines)
        if chosen or (lines and (is_signed or text.startswith("TZ="))):
            return [bare_job(paste, 0, len(text), dialect=dialect)]
    return []


def _is_bare_line(line: str) -> bool:
    if looks_like_schedule(line):
        return not split_line(line).command
    return bool(re.match(r"[\d*@]|H\b", line))


def schedule_lines(paste: File) -> list[Job]:
    """Return a job for each line that starts like a schedule, in the zone of a `CRON_TZ` above."""
    jobs, zone = [], None
    for line in _MARKED_LINE.finditer(paste.text):
        if variable := _ZONE_LINE.fullmatch(line["content"]):
            zone = variable_zone(variable[1], variable[2], zone)
        elif looks_like_schedule(line["content"]):
            jobs.append(bare_job(paste, *line.span("content"), is_line=True, zone=zone))
    return jobs


def short_paste_as_job(paste: File, chosen: Dialect | None) -> list[Job]:
    """Return a short paste as one job if all its words could be cron fields, ignoring quotes.

    Otherwise the list is empty. `chosen` is the dialect that the user picked, if any.
    """
    opening = _QUOTED.match(paste.text)
    at = opening.end() if opening else 0
    value = paste.text[at:].rstrip().rstrip("\"'`").rstrip()
    words, job = value.split(), bare_job(paste, at, at + len(value))
    if not words or value.startswith("#"):
        return []
    if WRAPPED.fullmatch(value) or is_calendar(value) or re.fullmatch(r"@\w*", value):
        return [job]
    if len(words) > 7 or not all(map(is_nearly_field, words)) or re.search(r"[(:](?!\d)", value):
        return []
    is_not_cron = chosen is not None and not chosen.is_cron
    is_meant = (
        len(words) == 1 or is_not_cron or is_field(words[0]) or (chosen and is_field(words[1]))
    )
    return [job] if is_meant else []


def keep_only_comments(text: str) -> str:
    """Replace all but the text of whole-line comments with spaces, so that no offset changes."""
    return _ALL_BUT_COMMENTS.sub(lambda outside: " " * len(outside[0]), text)


def jobs_in_prose(paste: File, chosen: Dialect | None) -> list[Job]:
    """Find a schedule inside a sentence, as in "it runs at 0 9 * * * UTC", with its time zone.

    The list has one job or none. `chosen` is the dialect that the user picked, if any.
    """
    # Where the dialect is known, a stray word among the fields is a mistake rather than prose.
    is_prose = not chosen or re.search(r"(?<![\w@./])[^\W\d]{2,}[\s:]|[\"'`|]", paste.text)
    if not (is_prose and (span := find_fields_in_prose(paste.text))):
        return []
    return [bare_job(paste, *span, is_bare=False, zone=zone_in_prose(paste.text, span[1]))]
