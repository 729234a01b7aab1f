"""What `check` says of one found schedule."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.check.contradictions import contradiction_in
from explainer.check.messages import MESSAGES, UNCHECKED
from explainer.check.report import Fault, Finding
from explainer.describe import words_for
from explainer.describe.errors import put_in_words, shown
from explainer.describe.sentence import describe
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.in_files import file_warning
from explainer.diagnose.warnings.registry import CODES, Advice, Case, warnings_for
from explainer.dialects import DIALECTS, dialect_named, other_readings
from explainer.engine.clock_rules import touches
from explainer.engine.effects import hits
from explainer.engine.search import find_runs
from explainer.engine.timing import END_OF_TIME, FOLLOW_THE_CLOCK, HOUR, YEAR, Calendar, Timing
from explainer.engine.zones import ClockChange, changes_between
from explainer.errors import ScheduleError, unknown_name
from explainer.extract import MESSAGES as PASTE_MESSAGES
from explainer.extract import Reading
from explainer.extract.comments import comment_beside, silencers
from explainer.extract.file import File
from explainer.extract.interpret import read_job
from explainer.extract.job import Job
from explainer.inputs import moment_from, zone_from
from explainer.syntax import Dialect, Parsed
from explainer.usecases.arguments import schedulers_zone

# Weekdays that mean the same to every scheduler that accepts them, if the line has no `?`.
_PLAIN_WEEKDAYS = re.compile(r"(?:(?:[0-6]|[A-Za-z]{3})(?:[-,]|$))++(?<!-[Ss][Uu][Nn])")


class CheckOptions(Struct, frozen=True):
    """`dialect` and `timezone` are for schedules whose file does not settle them."""

    dialect: str | None = None
    timezone: str | None = None
    view_timezone: str | None = None
    locale: str | None = None
    after: datetime | str | None = None
    ignore: tuple[str, ...] = ()  # warning codes
    clock: str | None = None


class Examiner:
    """Turns each `Job` into a `Finding`. A bad option raises ScheduleError."""

    def __init__(self, options: CheckOptions) -> None:
        self.words = words_for()
        try:
            self.words = words_for(options.locale or "en", options.clock or None)
            self._dialect = dialect_named(options.dialect) if options.dialect else None
            self.zone = zone_from(options.timezone or "UTC")
            view = options.view_timezone
            self.view = zone_from(view, "view_timezone") if view else None
            self.after = moment_from(options.after, self.zone)
            if unknown := [code for code in options.ignore if code not in CODES]:
                raise unknown_name("code", unknown[0], CODES)
        except ScheduleError as error:
            raise self.worded(error) from None
        self._in_a_year = self.after + min(YEAR, END_OF_TIME - self.after)
        self._changes = cache(self._changes_in)
        # No file can name its Jenkins job, so that is `Finding.is_example` and no warning.
        self._ignored = (*options.ignore, "example-runs")

    def worded(self, error: ScheduleError, dialect: Dialect | None = None) -> ScheduleError:
        if dialect and dialect.is_variant:
            # A repair would be one for the scheduler whose grammar this product borrows.
            error.values["scheduler"] = dialect
        elif error.code not in MESSAGES:
            return explain_refusal(error, self.words)
        return put_in_words(error, self.words, PASTE_MESSAGES | MESSAGES)

    def examine(self, found: Job, file: File, name: str | None) -> tuple[Finding, Case | None]:
        """The finding and, if the schedule's runs are known, its case."""
        if found.ends and found.ends < self.after:
            found = replace(found, disabled=True)
        chosen = self._dialect if not found.dialect or found.is_line or found.command else None
        named, scheduler = found.scheduler, chosen or found.scheduler
        parsed = sentence = zone = case = error = None
        try:
            if found.text is not None or not found.disabled:
                reading = read_job(found, chosen)
                parsed, sentence = reading.parsed, self._sentence(reading, found)
                named = parsed.dialect if named or reading.names_dialect else None
                scheduler = named or self._dialect
                if found.error or found.zone_is_unknown:
                    raise found.error or ScheduleError("zone-placeholder")
                reading, zone = self._in_its_zone(reading, found, named)
                if not (found.disabled or found.is_window):
                    case = self._case(reading, zone, found)
        except ScheduleError as refusal:
            error = refusal
        advice = self._advice(case, found, file, scheduler) if case else []
        for remark in found.remarks:
            if remark.is_of_daemon and scheduler is not found.scheduler:
                continue
            values = {key: shown(value, self.words) for key, value in remark.values.items()}
            advice.append(file_warning(remark.code, self.words, remark.fix, **values))
        grammar = parsed.dialect if parsed else scheduler
        finding = Finding(
            file=name,
            line=found.line,
            status="ok",
            expression=parsed.expression if parsed else None,
            dialect=grammar.name if grammar else None,
            timezone=zone.key if zone else None,
            description=sentence,
            next_run=self._next_run(case.runs[0], found) if case and case.runs else None,
            is_example=bool(parsed and parsed.is_example),
            warnings=advice and self._wanted(advice, found, file),
            guessed=not scheduler,
            disabled=found.disabled,
            scheduler=scheduler.title if scheduler else None,
        )
        return self._refused(error, finding, found, file) if error else finding, case

    def _sentence(self, reading: Reading, found: Job) -> str:
        sentence = describe(reading.parsed, self.words)
        if found.is_window:
            return self.words.say("check", "May run in this window: {times}", times=sentence)
        return sentence

    def _in_its_zone(
        self, reading: Reading, found: Job, named: Dialect | None
    ) -> tuple[Reading, ZoneInfo]:
        own = reading.timezone
        follows_machine = not (own or reading.timezone or (named and named.utc_by_default))
        return reading, schedulers_zone(reading, self.zone if follows_machine else own)

    def _case(self, reading: Reading, zone: ZoneInfo, found: Job) -> Case:
        """A cheaper case than `explain` makes: one run, and only what warnings need."""
        parsed, after = reading.parsed, self.after
        if found.days_later:
            after = (after.astimezone(zone) - timedelta(days=found.days_later)).astimezone(UTC)
        start = max(after, found.starts - timedelta(seconds=1)) if found.starts else after
        runs = find_runs(parsed.timing, zone, start, 1)
        is_clear = bool(runs) and _is_clear_of(self._changes(zone), parsed.timing, runs[0])
        touching = [] if is_clear else hits(parsed.timing, zone, after, self._in_a_year)
        others = other_readings(parsed) if _has_disputed_days(parsed) else []
        return Case(reading, zone, after, runs, touching, others)

    def _changes_in(self, zone: ZoneInfo) -> list[ClockChange]:
        return list(changes_between(zone, self.after - timedelta(days=10), self._in_a_year))

    def _next_run(self, run: datetime, found: Job) -> datetime | None:
        run = run + timedelta(days=found.days_later) if found.days_later else run
        if found.ends and run > found.ends:
            return None
        return run.astimezone(self.view) if self.view else run

    def _advice(
        self, case: Case, found: Job, file: File, scheduler: Dialect | None
    ) -> list[Advice]:
        advice = warnings_for(case, self.words)
        if not scheduler:
            advice = [replace(each, fix=None) for each in advice if not _names_one(each.message)]
        comment = comment_beside(file, found.line) if found.comment is None else found.comment
        if comment and not found.days_later:
            is_zone_known = bool(case.reading.timezone or (scheduler and scheduler.utc_by_default))
            if said := contradiction_in(comment, case, is_zone_known):
                times = shown(said, self.words)
                advice.append(file_warning("comment-disagrees", self.words, times=times))
        return advice

    def _wanted(self, advice: list[Advice], found: Job, file: File) -> list[Advice]:
        codes = file.parsed(silencers).get(found.line)
        if codes == []:
            return []  # a comment that names no code silences every warning
        unwanted = (*self._ignored, *found.silenced, *(codes or ()))
        return [each for each in advice if each.code not in unwanted]

    def _refused(self, error: ScheduleError, finding: Finding, found: Job, file: File) -> Finding:
        finding = replace(finding, line=error.values.get("line", finding.line))
        expression = finding.expression or _tidy(error.expression or "") or None
        error.dialect = error.dialect or finding.dialect
        error = self.worded(error, found.scheduler)
        if finding.guessed:
            if _names_one(error.message):
                error = self.worded(ScheduleError("unknown-syntax"))
            error.fix = None
        is_silenced = error.code in file.parsed(silencers).get(finding.line, ())
        return replace(
            finding,
            status="unchecked" if error.code in UNCHECKED or is_silenced else "error",
            expression=expression,
            error=Fault(error.code, error.message, error.fix),
        )


def _is_clear_of(changes: list[ClockChange], timing: Timing, next_run: datetime) -> bool:
    """Whether the changes miss its hours, or plainly leave an hourly rhythm as it is."""
    if not isinstance(timing, Calendar):
        return False
    is_steady = len(timing.hours) == 24 and timing.clock_rule == FOLLOW_THE_CLOCK
    for change in changes:
        is_harmless = is_steady and change.seconds == HOUR and next_run < change.begun
        if not is_harmless and touches(change, timing):
            return False
    return True


def _has_disputed_days(parsed: Parsed) -> bool:
    """Whether schedulers may differ on the days: by weekday numbers, or by both day fields."""
    texts = {field.name: field.text for field in parsed.fields}
    dates, weekdays = texts.get("day-of-month", "*"), texts.get("day-of-week", "*")
    if weekdays in ("*", "?"):
        return False
    return not (dates == "*" and _PLAIN_WEEKDAYS.fullmatch(weekdays))


def _names_one(message: str) -> bool:
    return any(each.title.split()[0] in message for each in DIALECTS.values())


def _tidy(refused: str) -> str:
    lines = (" ".join(line.split()) for line in refused[:200].split("\n"))
    return "\n".join(line for line in lines if line not in ("", "#"))
