"""From a candidate to its reading. Only the schedule reaches the parser, never the command."""

import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from explainer.dialects import DETECTED, DIALECTS, detect
from explainer.errors import ScheduleError, Span
from explainer.extract.candidates import Candidate
from explainer.extract.clues import CRONTAB
from explainer.extract.job import Zone
from explainer.extract.line_shapes import (
    CRONTAB_FIELDS,
    WRAPPED,
    ZONE_PREFIX,
    Line,
    is_field,
    is_nearly_field,
    split_line,
)
from explainer.extract.mistakes import with_cause
from explainer.extract.placeholders import PLACEHOLDER
from explainer.extract.reading import Reading
from explainer.extract.zones import iana_name, zone_after_fields
from explainer.syntax import Dialect, Parsed, parse_as, parse_lines

# One stray word after a schedule is a mistake. A path, or several words, is a command.
_PLAIN_COMMAND = re.compile(
    r"[~.]*/[A-Za-z]{2}|[$\[{(] ?\S|[A-Z_]+=\S+ \S|[A-Z][a-z]+ [a-z]{2}"
    r"|[a-z][\w-]++(?:[./][a-z]|\s+\S\S)"
)
_ZONE_WORD = re.compile(r"[A-Z][\w/+-]*+|[-+]\d\d:?\d\d")
# Six fields are a mistake before a command, but not before a remark, as in a tutorial's table.
_REMARK = re.compile(
    r"[-:(|][^/]|[A-Z][a-z]++(?: \w++(?![./]\w)|$)|[^ -~]"
    r"|(?:at|each|every|fires?|means|once|runs?) "
)


def read_candidate(candidate: Candidate, dialect: Dialect | None, seed: str | None) -> Reading:
    """A `dialect` overrides the candidate's clue. Spans count in the candidate's source."""
    interpreter = _Interpreter(candidate, dialect, seed)
    try:
        reading = interpreter.read()
    except ScheduleError as error:
        error.span = interpreter.span if candidate.code_end else error.shifted(candidate.at).span
        raise
    is_named = reading.command or reading.names_dialect or candidate.dialect
    reading = replace(
        reading,
        names_dialect=bool(is_named and not dialect),
        span=interpreter.span,
        job=replace(
            candidate.job,
            disabled=candidate.is_disabled,
            zone=Zone(None) if candidate.zone_is_unknown else None,
        ),
    )
    if reading.timezone or not (zone := candidate.zone):
        return reading
    if candidate.zone_is_unknown:
        return reading
    timezone = iana_name(zone, reading.parsed.dialect)
    return replace(reading, timezone=timezone, zone_prefix=zone.variable)


def span_of(candidate: Candidate, dialect: Dialect | None) -> Span:
    """The text that a fix replaces: the schedule, and what its scheduler refuses beside it."""
    interpreter = _Interpreter(candidate, dialect, None)
    try:
        interpreter.read()
    except ScheduleError as error:
        is_beside = error.code.startswith(("trailing-text", "zone-prefix"))
        if is_beside and not candidate.code_end and (span := error.shifted(candidate.at).span):
            return min(span[0], interpreter.span[0]), max(span[1], interpreter.span[1])
    return interpreter.span


class _Interpreter:
    def __init__(self, candidate: Candidate, dialect: Dialect | None, seed: str | None) -> None:
        self.candidate = candidate
        self.is_chosen = dialect is not None
        self.dialect = dialect or candidate.dialect
        # The scheduler gets this very text, so that nothing may follow the schedule.
        self.is_setting = bool(self.dialect and self.dialect is candidate.dialect) and not (
            candidate.is_line and WRAPPED.match(candidate.text)
        )
        self.seed = seed
        self.start = len(candidate.text) - len(candidate.text.lstrip())
        self.length = len(candidate.text.strip())

    @property
    def span(self) -> Span:
        if self.candidate.code_end:
            return self.candidate.at, self.candidate.code_end
        at = self.candidate.at + self.start
        return at, at + self.length

    def read(self) -> Reading:
        whole = self.candidate.text
        if self.candidate.refusal or not self.candidate.is_literal:
            raise ScheduleError(self.candidate.refusal or "placeholder", span=(0, len(whole)))
        if self.candidate.code_end and self.dialect:
            return Reading(parse_lines(whole, self.dialect, self.seed))
        if self.dialect and self.dialect.takes_lines and "\n" in whole:
            return Reading(self._read_lines(whole, self.dialect))
        if prefix := ZONE_PREFIX.match(whole, self.start):
            self.start = prefix.end()
        text = whole[self.start :].rstrip()
        is_free = not self.dialect or self.dialect.takes_command
        zone = zone_after_fields(text) if is_free and not prefix else None
        if zone and not self.dialect and (own := _with_own_zone(text)):
            return Reading(own, names_dialect=True)
        try:
            parsed, command = self._read_line(split_line(text).schedule if zone else text)
        except ScheduleError as error:
            raise error.shifted(self.start) from None
        if not prefix:
            return Reading(parsed, zone, command=command)
        if self.dialect:
            setting, span = parsed.dialect.zone_setting, (prefix.start(), prefix.end(2))
            code = "zone-prefix-setting" if setting else "zone-prefix"
            raise _refusal(code, span, parsed, value=f"{prefix[1]}=", setting=setting)
        zone = iana_name(Zone(prefix[2], prefix.start(2)))
        return Reading(parsed, zone, prefix[1], True, command)

    def _read_lines(self, text: str, dialect: Dialect) -> Parsed:
        # Comments are blanked, since one may be a crontab line with a password in its command.
        text = re.sub(r"(?m)^([ \t]*+#)(.*)", lambda c: c[1] + " " * len(c[2]), text)
        for written in re.finditer(r"(?m)^[ \t]*+(?!#|(?:CRON_)?TZ=\S*+\s*$)(\S.*)", text):
            line = written[1].rstrip()
            try:
                if (rest := split_line(line).rest) or PLACEHOLDER.search(line):
                    parsed, _ = self._read_line(line)
                    error = _refusal("trailing-text", (len(line) - len(rest), len(line)), parsed)
                    error.fix = None  # one line is no fix for several
                    raise error
            except ScheduleError as error:
                raise error.shifted(written.start(1)) from None
        return parse_as(text, dialect, self.seed)

    def _read_line(self, text: str) -> tuple[Parsed, str | None]:
        dialect, clue, is_setting = self.dialect, self.candidate.clue, self.is_setting
        needed = dialect.fewest_fields if dialect and dialect.is_cron else CRONTAB_FIELDS
        line = split_line(text, needed)
        if dialect and dialect.zone_place == "last-word" and _ZONE_WORD.fullmatch(line.rest):
            line = Line(text, line.fields, "")
        if (not line.schedule or 0 < line.fields < needed) and self._is_one_value(line):
            line = Line(text, len(text.split()), "")
        if "\n" not in self.candidate.text.strip():
            self.length = len(line.schedule or text)
        self._refuse_placeholder(text, line)
        if not line.schedule and line.rest:
            raise ScheduleError("no-schedule", span=(0, len(text)))

        is_job = line.command and (line.fields or re.match("@(?!every)", text))
        if is_job and not dialect and (line.fields < 6 or not _REMARK.match(line.rest)):
            dialect = clue.dialect if clue and clue.dialect.takes_command else CRONTAB
        parsed = self._parse(line, dialect)
        if line.rest and (is_setting or not self._may_follow(line, parsed.dialect)):
            start = len(text) - len(line.rest)
            raise _refusal("trailing-text", (start, len(text)), parsed)
        if is_setting and clue and clue.needs_wrapper and not WRAPPED.match(text):
            error = _refusal("wrapper-needed", (0, len(text)), parsed, wrapper="cron(…)")
            error.fix = f"cron({parsed.expression})"
            raise error
        return parsed, line.command if parsed.dialect.takes_command else None

    def _is_one_value(self, line: Line) -> bool:
        """Whether the words after too few fields are mistyped fields rather than a command."""
        if self.is_setting and self.dialect and not self.dialect.is_cron:
            return True
        is_short = len(line.rest.split(None, 1)) <= 1 or (self.is_setting and line.fields < 2)
        is_plain = all(map(is_nearly_field, line.rest.split(None, 20)))
        return is_short and is_plain and not self.candidate.is_line

    def _refuse_placeholder(self, text: str, line: Line) -> None:
        is_complete = line.fields >= CRONTAB_FIELDS or (line.schedule and not line.fields)
        found = PLACEHOLDER.search(line.schedule if is_complete and not self.is_setting else text)
        # In a crontab line, a variable past the command's first word is the command's.
        if found and (self.is_setting or len(text[len(line.schedule) : found.end()].split()) <= 1):
            raise ScheduleError("placeholder", span=(found.start(), len(text)))

    def _may_follow(self, line: Line, dialect: Dialect) -> bool:
        first = line.rest.split(None, 1)[0]
        if line.command and is_field(first) and not first.isalpha():
            return False  # as in `@daily 9:30`
        if not self.is_chosen or dialect.takes_command:
            return True
        if not dialect.is_cron:
            return False
        if line.command:
            return bool(_PLAIN_COMMAND.match(line.rest))
        # In a framework the text is a string in code, so a comment would be part of it.
        return dialect.name in DETECTED and not dialect.takes_lines

    def _parse(self, line: Line, dialect: Dialect | None) -> Parsed:
        def parse(text: str) -> Parsed:
            if dialect:
                return parse_as(text, dialect, self.seed)
            first = [clue.dialect] if (clue := self.candidate.clue) else []
            return detect(text, self.seed, dict.fromkeys([*first, *DETECTED.values()]))

        try:
            parsed = parse(line.schedule)
        except ScheduleError as error:
            raise with_cause(error, line, dialect, parse) from None
        if dialect and dialect.takes_command and line.rest.startswith(("*", "?")):
            at = len(line.schedule)
            code, found = "extra-field" if dialect.is_unix_cron else "field-count", line.fields + 1
            raise _refusal(code, (at, at + 1), parsed, value=line.rest[0], found=found)
        return parsed


def _with_own_zone(text: str) -> Parsed | None:
    """Fields followed by a zone, as read by the scheduler that takes its zone there."""
    for dialect in DIALECTS.values():
        if dialect.is_cron and dialect.zone_place == "last-word" and "/" in text.split()[-1]:
            with suppress(ScheduleError):
                return parse_as(text, dialect)
    return None


def _refusal(code: str, span: Span, valid: Parsed, **values: Any) -> ScheduleError:
    """An error about what stands around a schedule, whose fix is the `valid` schedule alone."""
    error = ScheduleError(code, span=span, fix=valid.expression, **values)
    error.dialect, error.expression = valid.dialect.name, valid.expression
    return error
