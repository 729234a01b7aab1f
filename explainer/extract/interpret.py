"""Parses a job's schedule and time zone. The command, which is private, is never parsed."""

import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from explainer.dialects import DETECTED, GUESSABLE, detect
from explainer.engine.timing import Calendar, same_wall_times
from explainer.errors import ScheduleError, Span
from explainer.extract.job import Job, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import (
    CRONTAB,
    CRONTAB_FIELDS,
    WRAPPED,
    ZONE_PREFIX,
    Line,
    is_field,
    is_nearly_field,
    split_line,
)
from explainer.extract.placeholders import PLACEHOLDER, placeholder_name
from explainer.extract.reading import Reading
from explainer.extract.typos import explain_typo
from explainer.extract.zones import iana_name, zone_after_fields
from explainer.syntax import Dialect, Parsed, parse_as, parse_lines

# One stray word after a schedule is a mistake. A path, or several words, is a command.
_PLAIN_COMMAND = lazy_regex(
    r"[~.]*/[A-Za-z]{2}|[$\[{(] ?\S|[A-Z_]+=\S+ \S|[A-Z][a-z]+ [a-z]{2}"
    r"|[a-z][\w-]++(?:[./][a-z]|\s+\S\S)"
)
_ABOUT_LIBRARY = ("library-version", "scheduler-setup")  # assumptions that may cause an error
_ZONE_WORD = lazy_regex(r"[A-Z][\w/+-]*+|[-+]\d\d:?\d\d")
# Matches prose after a schedule, as in a tutorial's table. Six fields before prose are fine,
# whereas six fields before a command are an error.
_PROSE = lazy_regex(
    r"[-:(|][^/]|[A-Z][a-z]++(?: \w++(?![./]\w)|$)|[^ -~]"
    r"|(?:at|each|every|fires?|means|once|runs?) "
)


def read_job(job: Job, chosen: Dialect | None, seed: str | None = None) -> Reading:
    """Parse a job's schedule and time zone as strictly as its scheduler would.

    `chosen` is the dialect that the user picked, which overrides the job's own, and `seed` is a
    Jenkins job's name. Raises ScheduleError, with a span in the text that the job came from.
    """
    interpreter = _Interpreter(job, chosen, seed)
    try:
        reading = interpreter.read()
    except ScheduleError as error:
        if error.span and job.text:
            error.values["line"] = job.line + job.text.count("\n", 0, error.span[0])
        error.span = error.shifted(interpreter.offset).span if job.is_verbatim else job.span
        error.guessed = job.guessed and not chosen
        of_library = tuple(each for each in job.assumed if each.code in _ABOUT_LIBRARY)
        if of_library and not chosen:
            error.values["job"] = replace(job, assumed=of_library)
        if interpreter.dialect and interpreter.dialect.is_variant:
            error.values["scheduler"] = interpreter.dialect
        raise
    names_dialect = bool(not chosen and (job.dialect or reading.command or reading.names_dialect))
    timezone, prefix = reading.timezone, reading.zone_prefix
    if job.zone and not timezone:
        try:
            timezone = iana_name(job.zone, chosen or job.scheduler)
        except ScheduleError as error:
            error.expression = reading.parsed.expression
            raise
        prefix = job.zone.variable if job.dialect or job.is_bare else None
    return replace(
        reading,
        timezone=timezone,
        zone_prefix=prefix,
        names_dialect=names_dialect,
        guessed=job.guessed and not (chosen or names_dialect),
        span=interpreter.span,
        job=job,
    )


def span_to_replace(job: Job, chosen: Dialect | None) -> Span | None:
    """Return the span that a corrected expression should replace in the job's text.

    That is the schedule, plus any zone prefix or trailing text that its scheduler rejects. `chosen`
    is the dialect that the user picked, if any. Return None if the position is not known.
    """
    interpreter = _Interpreter(job, chosen, None)
    try:
        interpreter.read()
    except ScheduleError as error:
        is_beside = error.code.startswith(("trailing-text", "zone-prefix")) and not job.command
        blamed, own = error.shifted(interpreter.offset).span, interpreter.span
        if is_beside and job.is_verbatim and blamed and own:
            return min(blamed[0], own[0]), max(blamed[1], own[1])
    return interpreter.span


class _Interpreter:
    def __init__(self, job: Job, chosen: Dialect | None, seed: str | None) -> None:
        self.job, self.seed, self.is_chosen = job, seed, chosen is not None
        self.dialect = chosen or job.scheduler
        self.is_own_dialect = bool(job.dialect) and self.dialect is job.scheduler
        self.is_line = job.is_line or bool(job.command)
        # A setting's whole value goes to the scheduler, so nothing may follow the schedule.
        self.is_setting = self.is_own_dialect and not self.is_line
        self.offset = job.span[0] if job.span else 0
        text = job.text or ""
        self.start, self.length = len(text) - len(text.lstrip()), len(text.strip())

    @property
    def span(self) -> Span | None:
        """Return the offsets of the schedule, without a zone before or a command after it."""
        if not (self.job.span and self.job.is_verbatim and self.job.text):
            return self.job.span
        return self.offset + self.start, self.offset + self.start + self.length

    def read(self) -> Reading:
        job, dialect = self.job, self.dialect
        if job.text is None:
            raise job.error or job.unknown_value()
        if dialect and not job.is_verbatim:
            return Reading(parse_lines(job.text, dialect, self.seed))
        if dialect and dialect.takes_lines and "\n" in job.text:
            return Reading(self._read_lines(job.text, dialect))
        if dialect and self.is_own_dialect and not job.is_line and not ZONE_PREFIX.match(job.text):
            with suppress(ScheduleError):  # the fast path; on failure, find the cause below
                return Reading(parse_as(job.text, dialect, self.seed), command=job.command or None)
        try:
            return self._read_text(f"{job.text} {job.command}".rstrip())
        except ScheduleError as error:
            if dialect or not job.guessed:
                raise
            return Reading(_parse_by_majority(job.text, error))

    def _read_text(self, whole: str) -> Reading:
        """Parse a schedule that may have a zone before it, and a zone or a command after it."""
        if prefix := ZONE_PREFIX.match(whole, self.start):
            self.start = prefix.end()
        text = whole[self.start :]
        is_free = not self.dialect or self.dialect.takes_command or WRAPPED.match(text)
        may_end_in_zone = is_free and not prefix and (self.job.is_bare or self.job.guessed)
        schedule, zone = (may_end_in_zone and zone_after_fields(text)) or (text, None)
        if zone and not self.dialect and (own := _parse_with_trailing_zone(text)):
            return Reading(own, names_dialect=self.job.is_bare)
        try:
            parsed, command = self._read_line(schedule)
            if not prefix:
                return Reading(parsed, iana_name(zone) if zone else None, command=command)
        except ScheduleError as error:
            raise error.shifted(self.start) from None
        if self.dialect and self.dialect.takes_zone_prefix:
            name = iana_name(Zone(prefix[2], prefix.start(2), is_exact=True))
            if isinstance(parsed.timing, Calendar):
                parsed = replace(parsed, timing=replace(parsed.timing, zone=name))
            return Reading(parsed, name)
        if self.dialect:
            setting, span = parsed.dialect.zone_setting, (prefix.start(), prefix.end(2))
            code = "zone-prefix-setting" if setting else "zone-prefix"
            raise _surrounding_text_error(
                code, span, parsed, value=f"{prefix[1]}=", setting=setting
            )
        return Reading(
            parsed, iana_name(Zone(prefix[2], prefix.start(2))), prefix[1], True, command
        )

    def _read_lines(self, text: str, dialect: Dialect) -> Parsed:
        # Comments are blanked, since one may be a crontab line with a password in its command.
        text = re.sub(r"(?m)^([ \t]*+#)(.*)", lambda c: c[1] + " " * len(c[2]), text)
        for written in re.finditer(r"(?m)^[ \t]*+(?!#|(?:CRON_)?TZ=\S*+\s*$)(\S.*)", text):
            line = written[1].rstrip()
            try:
                if (rest := split_line(line).rest) or PLACEHOLDER.search(line):
                    parsed, _ = self._read_line(line)
                    error = _surrounding_text_error(
                        "trailing-text", (len(line) - len(rest), len(line)), parsed
                    )
                    error.fix = None  # one line is no fix for several
                    raise error
            except ScheduleError as error:
                raise error.shifted(written.start(1)) from None
        return parse_as(text, dialect, self.seed)

    def _read_line(self, text: str) -> tuple[Parsed, str | None]:
        dialect, is_setting = self.dialect, self.is_setting
        needed = dialect.fewest_fields if dialect and dialect.is_cron else CRONTAB_FIELDS
        line = split_line(text, needed)
        if dialect and dialect.zone_place == "last-word" and _ZONE_WORD.fullmatch(line.rest):
            line = Line(text, line.fields, "")
        if (not line.schedule or 0 < line.fields < needed) and self._rest_is_mistyped_fields(line):
            line = Line(text, len(text.split()), "")
        if "\n" not in (self.job.text or "").strip():
            self.length = len(line.schedule or text)
        self._refuse_placeholder(text, line)
        if not line.schedule and line.rest:
            raise ScheduleError("no-schedule", span=(0, len(text)))

        is_job = line.command and (line.fields or re.match("@(?!every)", text))
        if is_job and not dialect and (line.fields < 6 or not _PROSE.match(line.rest)):
            dialect = CRONTAB
        parsed = self._parse(line, dialect)
        if line.rest and (is_setting or not self._allows_trailing_text(line, parsed.dialect)):
            start = len(text) - len(line.rest)
            raise _surrounding_text_error("trailing-text", (start, len(text)), parsed)
        return parsed, line.command if parsed.dialect.takes_command else None

    def _rest_is_mistyped_fields(self, line: Line) -> bool:
        """Return True if the words after too few fields are mistyped fields, not a command."""
        if self.is_setting and self.dialect and not self.dialect.is_cron:
            return True
        is_short = len(line.rest.split(None, 1)) <= 1 or (self.is_setting and line.fields < 2)
        is_plain = all(map(is_nearly_field, line.rest.split(None, 20)))
        return is_short and is_plain and not self.is_line

    def _refuse_placeholder(self, text: str, line: Line) -> None:
        is_complete = line.fields >= CRONTAB_FIELDS or (line.schedule and not line.fields)
        found = PLACEHOLDER.search(line.schedule if is_complete and not self.is_setting else text)
        # In a crontab line, a variable past the command's first word is the command's.
        if found and (self.is_setting or len(text[len(line.schedule) : found.end()].split()) <= 1):
            variable = placeholder_name(text[found.start() :])
            raise ScheduleError("placeholder", span=(found.start(), len(text)), variable=variable)

    def _allows_trailing_text(self, line: Line, dialect: Dialect) -> bool:
        """Return True if the dialect allows the command or comment after the line's schedule."""
        first = line.rest.split(None, 1)[0]
        if line.command and is_field(first) and not first.isalpha():
            return False  # as in `@daily 9:30`
        if not self.is_chosen or dialect.takes_command:
            return True
        if not dialect.is_cron or zone_after_fields(f"{line.schedule} {line.rest}"):
            return False
        if line.command:
            return bool(_PLAIN_COMMAND.match(line.rest))
        # In a framework the text is a string in code, so a comment would be part of it.
        return dialect.name in DETECTED and not dialect.takes_lines

    def _parse(self, line: Line, dialect: Dialect | None) -> Parsed:
        def parse(text: str) -> Parsed:
            if dialect:
                return parse_as(text, dialect, self.seed)
            first = [likely] if (likely := self.job.likely_dialect) else []
            return detect(text, self.seed, dict.fromkeys([*first, *DETECTED.values()]))

        try:
            parsed = parse(line.schedule)
        except ScheduleError as error:
            raise explain_typo(error, line, dialect, parse) from None
        if dialect and dialect.takes_command and line.rest.startswith(("*", "?")):
            at = len(line.schedule)
            code, found = "extra-field" if dialect.is_unix_cron else "field-count", line.fields + 1
            raise _surrounding_text_error(
                code, (at, at + 1), parsed, value=line.rest[0], found=found
            )
        return parsed


def _parse_by_majority(text: str, error: ScheduleError) -> Parsed:
    """Parse a schedule whose scheduler is unknown by trying every dialect.

    A result is returned only if most of the dialects that accept the text, and at least two, agree
    on its times. Otherwise `error` is raised, noting whether the text may still be valid:
    `0 24 * * *` is, but for fugit alone.
    """
    readings = []
    for dialect in GUESSABLE.values() if not split_line(text.strip()).command else ():
        with suppress(ScheduleError):
            readings.append(parse_as(text, dialect))
    for reading in readings:
        agreeing = sum(same_wall_times(reading.timing, other.timing) for other in readings)
        if agreeing > max(len(readings) / 2, 1):
            return reading
    if readings and error.code != "out-of-range":  # that error helps for any scheduler
        error = ScheduleError("own-syntax")
        error.expression = readings[0].expression
    error.values["may_be_valid"] = bool(readings)
    raise error from None


def _parse_with_trailing_zone(text: str) -> Parsed | None:
    """Parse text like `0 9 * * * Europe/Oslo` with a dialect whose syntax ends in a time zone.

    Return None if no such dialect accepts it.
    """
    for dialect in GUESSABLE.values():
        if dialect.is_cron and dialect.zone_place == "last-word" and "/" in text.split()[-1]:
            with suppress(ScheduleError):
                return parse_as(text, dialect)
    return None


def _surrounding_text_error(code: str, span: Span, valid: Parsed, **values: Any) -> ScheduleError:
    """Build an error for unwanted text around a valid schedule; its fix is the schedule alone."""
    error = ScheduleError(code, span=span, fix=valid.expression, **values)
    error.dialect, error.expression = valid.dialect.name, valid.expression
    return error
