"""A paste that is more than a bare expression."""

import re
from contextlib import suppress

from msgspec.structs import replace

from explainer.dialects import detect
from explainer.engine.timing import calendars_of
from explainer.errors import ScheduleError, Span
from explainer.extract.candidates import Candidate
from explainer.extract.characters import LINK, clean
from explainer.extract.interpret import read_candidate, span_of
from explainer.extract.job import Zone
from explainer.extract.line_shapes import CRONTAB_FIELDS, WRAPPED, ZONE_PREFIX, split_line
from explainer.extract.locating import candidates_in_link, find_candidates
from explainer.extract.reading import Reading, Surroundings
from explainer.extract.zones import iana_name, zone_after_fields
from explainer.syntax import Dialect, parse_as
from explainer.syntax.line import whole_span
from explainer.syntax.parser import MAX_LINES, parse_lines

LINE = re.compile(r"\S(?:[^\n]*\S)?")
_FENCE = re.compile(r"```\w*")
# Too far gone to look like a schedule, but beside a crontab's job it is meant as another one.
_MISTYPED_JOB = re.compile(
    r"""(?mx)^[ \t]*+(
      \*/\d | \d\d?\b[\d*,/-]*+[ \t]++[\d*][\d*,/-]*+[ \t]
    | (?:(?:\*|\d\d?)(?!\d)[\w*,/:-]*+|\{\{[^{}\n]*+\}\})[ \t]++~?/[a-z]
    | @(?:hour|da[iy]l|week|month|year|annual|midn|reboot)
    )[^\r\n]*+"""
)
_SECTION = re.compile(r"(?m)^[ \t]*+\[")


class Paste:
    def __init__(self, text: str, dialect: Dialect | None, seed: str | None = None) -> None:
        self.sent, self.dialect, self.seed = text, dialect, seed
        self.cleaned = clean(text)
        shared = candidates_in_link(self.cleaned.text) if LINK.fullmatch(text) else []
        self.candidates = shared or find_candidates(self.cleaned.text, dialect)
        lines = shared if shared[1:] else _lines_to_join(self.cleaned.text, self.candidates)
        # Lines that are one schedule together, as fixes and conversions hand them out.
        self.joined = _read_together(lines, dialect, seed) if lines else None
        if self.joined:
            self.candidates = lines

    @property
    def holds_several(self) -> bool:
        return len(self.candidates) > 1 and not self.joined

    def as_sent(self, span: Span) -> Span:
        start, end = self.cleaned.as_sent(span)
        return min(start, len(self.sent)), min(end, len(self.sent))

    def read(self) -> Reading:
        try:
            reading = self.joined or self._read_one()
        except ScheduleError as error:
            error.span = error.span and self.as_sent(error.span)
            raise
        return replace(reading, span=reading.span and self.as_sent(reading.span))

    def read_each(self) -> list[Reading]:
        return [read_candidate(each, self.dialect, self.seed) for each in self.candidates]

    def _read_one(self) -> Reading:
        text, dialect, seed = self.cleaned.text, self.dialect, self.seed
        if len(self.candidates) == 1:
            (only,) = self.candidates
            reading = read_candidate(only, dialect, seed)
            for job in _MISTYPED_JOB.finditer(text) if only.is_line and reading.command else ():
                if not job.start() <= only.at < job.end():
                    raise ScheduleError("several-schedules", span=(job.start(1), job.end()))
            return reading
        # What `parse` accepts, a paste may be too, such as fields over several lines.
        with suppress(ScheduleError):
            parsed = parse_as(text, dialect, seed) if dialect else detect(text, seed)
            return Reading(parsed, span=whole_span(text))
        if self.candidates:
            second = self.candidates[1]
            raise ScheduleError("several-schedules", span=(second.at, second.at + len(second.text)))
        raise ScheduleError("no-schedule" if self.sent.strip() else "empty")

    def spans(self) -> list[Span]:
        """Where each line of the one schedule stands in the paste as sent."""
        if self.holds_several:
            return []
        return [self.as_sent(span_of(each, self.dialect)) for each in self.candidates]

    def surroundings(self) -> Surroundings:
        """Of several schedules, only what they all have in common."""
        named = [_named_by(each) for each in self.candidates]
        dialects, zones = {dialect for dialect, _ in named}, {zone for _, zone in named}
        spans = self.spans()
        return Surroundings(
            dialects.pop() if len(dialects) == 1 else None,
            zones.pop() if len(zones) == 1 else None,
            any(each.zone_is_unknown for each in self.candidates),
            (spans[0][0], spans[-1][1]) if spans else None,
        )


def _lines_to_join(text: str, found: list[Candidate]) -> list[Candidate]:
    """The values of one timer, or else the text's own lines, in case all are bare."""
    if found and all(each.clue and each.clue.adds_up for each in found):
        lines = [] if _SECTION.search(text, found[0].at, found[-1].at) else found
    else:
        written = (line for line in LINE.finditer(text) if not _FENCE.fullmatch(line[0]))
        lines = [Candidate(line[0], line.start(), is_line=True) for line in written]
    return lines if 1 < len(lines) <= MAX_LINES else []


def _read_together(
    lines: list[Candidate], dialect: Dialect | None, seed: str | None
) -> Reading | None:
    """None unless one scheduler takes every line, and each has its place on a calendar."""
    clue, zone, texts = lines[0].clue, lines[0].zone, [line.text for line in lines]
    span = lines[0].at, lines[-1].at + len(texts[-1])
    known = dialect or (clue.dialect if clue else None)
    is_named = not dialect and bool(clue or WRAPPED.match(texts[0]))
    with suppress(ScheduleError):
        # A later line may be the one that only some dialects take.
        tried = [known] if known else [detect(text, seed).dialect for text in texts]
        for each in dict.fromkeys(each for each in tried if not each.takes_lines):
            with suppress(ScheduleError):
                parsed = parse_lines("\n".join(texts), each)
                timezone = iana_name(zone, each) if zone else None
                return Reading(parsed, timezone, names_dialect=is_named, span=span)
    return None


def _named_by(candidate: Candidate) -> tuple[str | None, str | None]:
    """Its dialect and zone, whether its schedule is valid or not."""
    text = candidate.text.strip()
    try:
        reading = read_candidate(candidate, None, None)
    except ScheduleError as error:
        line = split_line(text)
        is_named = line.command and line.fields == CRONTAB_FIELDS and not zone_after_fields(text)
        dialect, zone = error.dialect, _zone_of_refused(candidate)
    else:
        own = (calendar.zone for calendar in calendars_of(reading.parsed.timing))
        is_named = reading.names_dialect
        dialect, zone = reading.parsed.dialect.name, next(own, None) or reading.timezone
    if candidate.dialect:
        return candidate.dialect.name, zone
    return dialect if is_named or WRAPPED.match(text) else None, zone


def _zone_of_refused(candidate: Candidate) -> str | None:
    with suppress(ScheduleError):
        dialect = candidate.clue.dialect if candidate.clue else None
        prefix = ZONE_PREFIX.match(candidate.text.strip())
        inline = iana_name(Zone(prefix[2])) if prefix else None
        beside = iana_name(candidate.zone, dialect) if candidate.zone else None
        return beside or inline or zone_after_fields(candidate.text)
    return None
