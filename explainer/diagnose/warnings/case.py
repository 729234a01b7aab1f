"""The inputs of the warning rules: a job with its runs (`Case`), its schedule and each line."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.describe import Translator
from explainer.describe.clock_changes import hit_message
from explainer.describe.errors import shown
from explainer.describe.fields import field_label
from explainer.diagnose.job_runs import JobRuns, job_runs, with_date_test
from explainer.diagnose.warnings.defect_risks import find_risks
from explainer.dialects import other_readings
from explainer.dialects.defects import Search
from explainer.engine.days import ALL_DATES, ALL_WEEKDAYS
from explainer.engine.effects import Hit
from explainer.engine.timing import END_OF_TIME, YEAR, Calendar
from explainer.extract import Reading
from explainer.syntax import Dialect, Parsed
from explainer.syntax.corrections import list_written_lines, replace_fields
from explainer.syntax.parts import Field, ParsedField

DEFAULT_COUNT = 10
# A thousand yearly runs span a thousand years, whose clock changes nobody can foretell.
_MAX_LOOKAHEAD = 40 * YEAR


class Case(Struct, frozen=True, dict=True):
    """A job that is being explained or checked, with its time zone and next runs.

    Costly details, such as the clock changes that affect it, are computed on first use.
    """

    reading: Reading
    zone: ZoneInfo  # the zone that the scheduler runs in
    after: datetime  # in UTC
    job_runs: JobRuns
    runs: list[datetime]  # the listed ones, in `zone`
    asked_zone: ZoneInfo | None = None  # the zone that the caller asked for, if any
    seed: str | None = None
    _sentences: dict[tuple[int, Translator], str] = {}

    @property
    def disabled(self) -> bool:
        return self.job_runs.is_disabled(self.after)

    @property
    def start(self) -> datetime:
        """The time from which runs are listed: `after`, or the job's start if that is later."""
        return self.job_runs.search_start(self.after)

    @property
    def horizon(self) -> datetime:
        """The end of the search for clock changes: the last listed run, or a year ahead if later.

        It is capped by a fixed limit and by the job's end date.
        """
        start = self.start
        listed = self.runs[-1] - start if self.runs else timedelta()
        end = start + min(max(listed, YEAR), _MAX_LOOKAHEAD, END_OF_TIME - start)
        return min(end, self.job_runs.last or end)

    @cached_property
    def hits(self) -> list[Hit]:
        return self.job_runs.hits(self.after, self.horizon)

    @property
    def notable_hits(self) -> list[Hit]:
        """The clock changes that are worth a note.

        That is all that affect a run. If they are all harmless, it is only those up to the last
        listed run.
        """
        if not all(hit.is_harmless for hit in self.hits):
            return self.hits
        return [hit for hit in self.hits if self.runs and hit.change.begun <= self.runs[-1]]

    @cached_property
    def other_readings(self) -> list[Parsed]:
        parsed = self.reading.parsed
        return [] if parsed.untested else other_readings(parsed, self.seed)

    def doubtful_runs(self) -> list[bool]:
        """Return a flag for each listed run: True if a known scheduler bug may affect it.

        The bug may move the run, drop it, or add another before it.
        """
        marks = [False] * len(self.runs)
        parsed = self.reading.parsed
        has_defects = parsed.dialect.defects and self.runs and not self.reading.guessed
        for calendar, fields in list_written_lines(parsed) if has_defects else ():
            search = Search(calendar, fields, self.zone, self.start, self.runs)
            for risk in find_risks(parsed.dialect, search):
                for index in risk.doubted:
                    marks[index] = True
        return marks

    def hit_message(self, hit: Hit, words: Translator) -> str:
        """Describe how a clock change (`hit`) affects the runs.

        If the scheduler is only a guess, the sentence says that schedulers differ.
        """
        if self.reading.guessed:
            return words.say(
                "warning",
                "The clock change in {zone} on {date} skips or repeats the time of a run. "
                "Schedulers differ in what they do then.",
                zone=words.literal(hit.zone.key),
                date=words.date(hit.first),
            )
        if (key := (id(hit), words)) not in self._sentences:
            self._sentences[key] = hit_message(hit, words)
        return self._sentences[key]


def build_case(
    reading: Reading,
    zone: ZoneInfo,
    after: datetime,
    count: int = DEFAULT_COUNT,
    asked_zone: ZoneInfo | None = None,
    seed: str | None = None,
) -> Case:
    """Find a job's next `count` runs, and return them with the job and its zone as a `Case`.

    Days that a shell condition on `date` in the command rules out are left out. `zone` is the
    scheduler's, `asked_zone` is the one that the caller gave, and `seed` is a Jenkins job's name.
    """
    reading = with_date_test(reading, zone, after)
    runs = job_runs(reading, zone)
    return Case(reading, zone, after, runs, runs.find(after, count), asked_zone, seed)


class _Subject(Struct, frozen=True):
    case: Case
    words: Translator
    parsed: Parsed  # the whole schedule
    dialect: Dialect

    def sentence(self, text: str, about: ParsedField | None = None, /, **values: str) -> str:
        """Translate a warning's message, filling in `{dialect}` and any other `values`.

        If `about` is given, `{field}` and `{value}` are that field's name and text.
        """
        if about:
            values["value"] = shown(values.get("value", about.text), self.words)
            values["field"] = field_label(about.name, self.words)
        return self.words.say("warning", text, dialect=self.dialect.title, **values)


class CaseLine(_Subject, frozen=True):
    """One line of a schedule, as given to a warning rule: its calendar and its parsed fields."""

    calendar: Calendar
    fields: dict[str, ParsedField]  # only those that were written
    from_end: int  # the line's place in the expression, with -1 for the last

    def spec(self, name: str) -> Field:
        return self.dialect.specs[name]

    def text(self, name: str) -> str | None:
        return self.fields[name].text if name in self.fields else None

    def is_only_example(self, *names: str) -> bool:
        """Return whether any of these fields is hashed (`H`) and has only example values.

        That is so when the job's name, which decides the real values, was not given.
        """
        return self.parsed.is_example and any("H" in self.fields[name].text for name in names)

    def mixes_day_fields(self) -> bool:
        """Return whether both the day of month and the day of week affect which days match."""
        days = self.calendar.days
        if days.either:
            return days.dates != ALL_DATES or days.weekdays != ALL_WEEKDAYS
        return days.sets_both_fields

    def fix(self, *changes: Mapping[str, str]) -> str | None:
        """Return the whole expression with fields of this line replaced, to offer as a fix.

        Each of `changes` maps field names to new text, and gives one new line. Return None if the
        result is not valid.
        """
        return replace_fields(self.parsed, *changes, line=self.from_end)


class Whole(_Subject, frozen=True):
    """A whole schedule, as given to a warning rule, with each of its lines."""

    lines: list[CaseLine]  # an interval has none


def build_whole(case: Case, words: Translator) -> Whole:
    parsed = case.reading.parsed.untested or case.reading.parsed
    written, lines = list_written_lines(parsed), []
    for from_end, (calendar, fields) in enumerate(written, -len(written)):
        lines.append(CaseLine(case, words, parsed, parsed.dialect, calendar, fields, from_end))
    return Whole(case, words, parsed, parsed.dialect, lines)
