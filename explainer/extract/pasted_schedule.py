"""Picks out the one schedule in a paste, and maps offsets back to the text before clean-up."""

from contextlib import suppress

from msgspec.structs import replace

from explainer.dialects import detect
from explainer.engine.timing import calendars_of
from explainer.errors import ScheduleError, Span
from explainer.extract.characters import LINK, clean
from explainer.extract.file import File
from explainer.extract.interpret import read_job, span_to_replace
from explainer.extract.job import Job, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import (
    CRONTAB,
    CRONTAB_FIELDS,
    WRAPPED,
    ZONE_PREFIX,
    looks_like_schedule,
    split_line,
)
from explainer.extract.loose_text import bare_job
from explainer.extract.reader import jobs_in_paste
from explainer.extract.reading import Reading, Surroundings
from explainer.extract.shell import may_test_date
from explainer.extract.zones import iana_name, zone_after_fields
from explainer.syntax import Dialect, parse_as
from explainer.syntax.line import whole_span
from explainer.syntax.parser import MAX_LINES, parse_lines

LINE = lazy_regex(r"\S(?:[^\n]*\S)?")
_FENCE = lazy_regex(r"```\w*")
# Matches a malformed crontab line, such as `*/5 /opt/sync`, so that it is not ignored.
_MISTYPED_JOB = lazy_regex(
    r"""(?mx)^[ \t]*+(
      \*/\d | \d\d?\b[\d*,/-]*+[ \t]++[\d*][\d*,/-]*+[ \t]
    | (?:(?:\*|\d\d?)(?!\d)[\w*,/:-]*+|\{\{[^{}\n]*+\}\})[ \t]++~?/[a-z]
    | @(?:hour|da[iy]l|week|month|year|annual|midn|reboot)
    )[^\r\n]*+"""
)
_SECTION = lazy_regex(r"(?m)^[ \t]*+\[")

_VALUE_ON_LINE = lazy_regex(r"""(?:[^:=\n]*+[:=]|[^(\n]*+\()?[ \t"']*+(.*[^\s"'),;])?""")


class Paste:
    """Pasted text and the jobs found in it. `sent` is the original text, `file` the cleaned one."""

    def __init__(self, text: str, dialect: Dialect | None, seed: str | None = None) -> None:
        self.sent, self.dialect, self.seed = text, dialect, seed
        self.cleaned = clean(text)
        self.file = File("", self.cleaned.text)
        try:
            jobs = jobs_in_paste(self.file, dialect, is_link=bool(LINK.fullmatch(text)))
        except ScheduleError as error:  # such as nesting that is too deep; `read` reports it
            jobs = [Job(error=error)]
        # `check` reports prose in a crontab as an error, but it must not count as a schedule here.
        self.jobs = [job for job in jobs if not self._is_prose(job)] or jobs
        lines = _lines_to_join(self.file, self.jobs)
        # Several lines may form one schedule, since our fixes and conversions produce such lines.
        self.joined = _read_together(lines, dialect, seed) if lines else None
        if self.joined:
            self.jobs = lines

    def _is_prose(self, job: Job) -> bool:
        if job.text is None:
            return bool(job.error and job.error.code == "unreadable-line")
        is_line = job.is_line or job.command
        return bool(is_line) and not looks_like_schedule(f"{job.text} {job.command}")

    @property
    def holds_several(self) -> bool:
        return len(self.jobs) > 1 and not self.joined

    def original_span(self, span: Span) -> Span:
        start, end = self.cleaned.original_span(span)
        return min(start, len(self.sent)), min(end, len(self.sent))

    def read(self) -> Reading:
        try:
            reading = self.joined or self._read_one()
        except ScheduleError as error:
            error.span = error.span and self.original_span(error.span)
            raise
        return replace(reading, span=reading.span and self.original_span(reading.span))

    def read_each(self) -> list[Reading]:
        return [read_job(job, self.dialect, self.seed) for job in self.jobs]

    def _read_one(self) -> Reading:
        text, dialect, seed = self.file.text, self.dialect, self.seed
        if len(self.jobs) == 1:
            return self._read_only_job(self.jobs[0])
        # Accept anything that `parse` does, such as fields spread over several lines.
        with suppress(ScheduleError):
            parsed = parse_as(text, dialect, seed) if dialect else detect(text, seed)
            return Reading(parsed, span=whole_span(text))
        if self.jobs:
            raise ScheduleError("several-schedules", span=self._error_span(self.jobs[1]))
        raise ScheduleError("no-schedule" if self.sent.strip() else "empty")

    def _read_only_job(self, job: Job) -> Reading:
        if job.disabled and job.text is None and not job.error:
            raise ScheduleError("no-schedule", span=self._error_span(job))
        try:
            reading = read_job(job, self.dialect, self.seed)
            # A product's own error does not apply if the user has chosen another scheduler.
            if job.error and reading.parsed.dialect is job.scheduler:
                job.error.dialect, job.error.span = reading.parsed.dialect.name, reading.span
                job.error.values["scheduler"] = job.scheduler
                raise job.error
        except ScheduleError as error:
            is_placed = job.span or error.code == "unknown-timezone"
            error.span = error.span if error.span and is_placed else self._error_span(job)
            raise
        for line in _MISTYPED_JOB.finditer(self.file.text) if reading.command else ():
            if self.file.line_at(line.start()) != job.line:
                raise ScheduleError("several-schedules", span=(line.start(1), line.end()))
        return reading

    def _error_span(self, job: Job) -> Span:
        """Return the span to highlight for a job: its schedule and command, or its line's value."""
        if job.span:
            return job.span[0], job.span[1] + (len(job.command) + 1 if job.command else 0)
        start = sum(len(line) + 1 for line in self.file.lines[: job.line - 1])
        value = _VALUE_ON_LINE.match(self.file.text, start)
        return value.span(1) if value and value[1] else (start, start)

    def spans(self) -> list[Span]:
        """Return the span of each line of the schedule in the original text.

        The list is empty if the paste has several schedules.
        """
        if self.holds_several:
            return []
        spans = (span_to_replace(job, self.dialect) or self._error_span(job) for job in self.jobs)
        return [self.original_span(span) for span in spans]

    def surroundings(self) -> Surroundings:
        """Return the paste's dialect, zone and span; for several jobs, only what they share."""
        named = [_dialect_and_zone(job) for job in self.jobs]
        dialects, zones = {dialect for dialect, _ in named}, {zone for _, zone in named}
        spans = self.spans()
        return Surroundings(
            dialects.pop() if len(dialects) == 1 else None,
            zones.pop() if len(zones) == 1 else None,
            any(job.zone_is_unknown for job in self.jobs),
            (spans[0][0], spans[-1][1]) if spans else None,
        )


def _lines_to_join(paste: File, jobs: list[Job]) -> list[Job]:
    """List the lines that may form one schedule together, or [] if there are too few or too many.

    These are the `jobs` if they belong to one systemd timer or URL, or run the same command with a
    condition on `date`. Otherwise they are all the paste's lines.
    """
    if jobs and all(job.joins_neighbours for job in jobs):
        is_one_timer = not any(map(_SECTION.match, paste.lines[jobs[0].line : jobs[-1].line - 1]))
        lines = jobs if is_one_timer else []
    elif _share_date_test(jobs):
        lines = jobs
    else:
        written = (line for line in LINE.finditer(paste.text) if not _FENCE.fullmatch(line[0]))
        lines = [bare_job(paste, *line.span(), is_line=True) for line in written]
    return lines if 1 < len(lines) <= MAX_LINES else []


def _share_date_test(jobs: list[Job]) -> bool:
    """Return True if the jobs differ only in schedule, and their command seems to test `date`.

    Such lines together form one schedule, such as "every other Monday", that cron cannot express.
    """
    if not (jobs and may_test_date(jobs[0].command or jobs[0].script)):
        return False
    settings = [
        replace(job, line=0, text=None, span=None, name=None, comment=None, remarks=(), zone=None)
        for job in jobs
    ]
    zones = {job.zone and job.zone.name for job in jobs}
    return len(zones) == 1 and all(each == settings[0] for each in settings)


def _read_together(lines: list[Job], dialect: Dialect | None, seed: str | None) -> Reading | None:
    """Parse several lines as one combined schedule, or return None if no one dialect takes all."""
    first, last, texts = lines[0], lines[-1], [line.text or "?" for line in lines]
    span = (first.span[0], last.span[1]) if first.span and last.span else None
    known = dialect or first.scheduler or (CRONTAB if first.command else None)
    is_named = not dialect and bool(known or WRAPPED.match(texts[0]))
    if any(line.error or line.disabled != first.disabled for line in lines):
        return None
    with suppress(ScheduleError):
        # A later line may be the one that only some dialects take.
        tried = [known] if known else [detect(text, seed).dialect for text in texts]
        for each in dict.fromkeys(each for each in tried if not each.takes_lines):
            with suppress(ScheduleError):
                parsed = parse_lines("\n".join(texts), each)
                timezone = iana_name(first.zone, each) if first.zone else None
                reading = Reading(parsed, timezone, names_dialect=is_named, span=span, job=first)
                return replace(reading, command=first.command or None)
    return None


def _dialect_and_zone(job: Job) -> tuple[str | None, str | None]:
    """Return the names of the dialect and zone that a job's text states, even if it is invalid.

    Each is None if the text does not state it.
    """
    text = (job.text or "").strip()
    try:
        reading = read_job(job, None)
    except ScheduleError as error:
        line = split_line(text)
        is_named = line.command and line.fields == CRONTAB_FIELDS and not zone_after_fields(text)
        dialect, zone = error.dialect, _zone_of_invalid_job(job, text)
    else:
        own = (calendar.zone for calendar in calendars_of(reading.parsed.timing))
        is_named = reading.names_dialect
        dialect, zone = reading.parsed.dialect.name, next(own, None) or reading.timezone
    if job.scheduler:
        return job.scheduler.name, zone
    return dialect if is_named or WRAPPED.match(text) else None, zone


def _zone_of_invalid_job(job: Job, text: str) -> str | None:
    prefix, after = ZONE_PREFIX.match(text), zone_after_fields(text)
    with suppress(ScheduleError):
        zones = job.zone, prefix and Zone(prefix[2]), after and after[1]
        return next(filter(None, (iana_name(zone, job.scheduler) for zone in zones if zone)), None)
    return None
