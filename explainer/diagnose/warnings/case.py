"""What the checks look at: the case, its schedule as a whole, and each of its lines."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.describe import Words
from explainer.describe.clock_changes import hit_message
from explainer.describe.errors import shown
from explainer.describe.fields import field_label
from explainer.diagnose.job_runs import JobRuns, job_runs, with_date_test
from explainer.diagnose.warnings.defect_risks import risks_of
from explainer.dialects import other_readings
from explainer.dialects.defects import Search
from explainer.engine.days import ALL_DATES, ALL_WEEKDAYS
from explainer.engine.effects import Hit
from explainer.engine.timing import END_OF_TIME, YEAR, Calendar
from explainer.extract import Reading
from explainer.syntax import Dialect, Parsed
from explainer.syntax.corrections import lines_of, rewritten
from explainer.syntax.parts import Field, ParsedField

DEFAULT_COUNT = 10
# A thousand yearly runs span a thousand years, whose clock changes nobody can foretell.
_MAX_LOOKAHEAD = 40 * YEAR


class Case(Struct, frozen=True, dict=True):
    """All that is known of the job being explained. What is costly is found on first use."""

    reading: Reading
    zone: ZoneInfo  # the scheduler's
    after: datetime  # in UTC
    job_runs: JobRuns
    runs: list[datetime]  # the listed ones, in `zone`
    asked_zone: ZoneInfo | None = None  # the caller's own choice, which `zone` may overrule
    seed: str | None = None
    _sentences: dict[tuple[int, Words], str] = {}

    @property
    def disabled(self) -> bool:
        return self.job_runs.is_disabled(self.after)

    @property
    def start(self) -> datetime:
        """Where the listed runs begin: at `after`, or at the job's start if that is later."""
        return self.job_runs.search_start(self.after)

    @property
    def horizon(self) -> datetime:
        """How far clock changes are looked for: among the listed runs, and for at least a year."""
        start = self.start
        listed = self.runs[-1] - start if self.runs else timedelta()
        end = start + min(max(listed, YEAR), _MAX_LOOKAHEAD, END_OF_TIME - start)
        return min(end, self.job_runs.last or end)

    @cached_property
    def hits(self) -> list[Hit]:
        return self.job_runs.hits(self.after, self.horizon)

    @property
    def notable_hits(self) -> list[Hit]:
        """The hits that get a note. If all are harmless, only those among the listed runs do."""
        if not all(hit.is_harmless for hit in self.hits):
            return self.hits
        return [hit for hit in self.hits if self.runs and hit.change.begun <= self.runs[-1]]

    @cached_property
    def other_readings(self) -> list[Parsed]:
        parsed = self.reading.parsed
        return [] if parsed.untested else other_readings(parsed, self.seed)

    def doubtful_runs(self) -> list[bool]:
        """For each listed run, whether a known defect can move it, drop it or add one before it."""
        marks = [False] * len(self.runs)
        parsed = self.reading.parsed
        has_defects = parsed.dialect.defects and self.runs and not self.reading.guessed
        for calendar, fields in lines_of(parsed) if has_defects else ():
            search = Search(calendar, fields, self.zone, self.start, self.runs)
            for risk in risks_of(parsed.dialect, search):
                for index in risk.doubted:
                    marks[index] = True
        return marks

    def hit_message(self, hit: Hit, words: Words) -> str:
        """One of `hits` in words. The notes and the warnings share the sentence."""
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


def case_for(
    reading: Reading,
    zone: ZoneInfo,
    after: datetime,
    count: int = DEFAULT_COUNT,
    asked_zone: ZoneInfo | None = None,
    seed: str | None = None,
) -> Case:
    """Find a job's next runs. `explain` and `check` both start here."""
    reading = with_date_test(reading, zone, after)
    runs = job_runs(reading, zone)
    return Case(reading, zone, after, runs, runs.find(after, count), asked_zone, seed)


class _Subject(Struct, frozen=True):
    case: Case
    words: Words
    parsed: Parsed  # the whole schedule
    dialect: Dialect

    def sentence(self, text: str, about: ParsedField | None = None, /, **values: str) -> str:
        """A warning's message, with {dialect}, and the {field} and {value} that it is about."""
        if about:
            values["value"] = shown(values.get("value", about.text), self.words)
            values["field"] = field_label(about.name, self.words)
        return self.words.say("warning", text, dialect=self.dialect.title, **values)


class CaseLine(_Subject, frozen=True):
    """One calendar of the schedule, with the fields that gave it."""

    calendar: Calendar
    fields: dict[str, ParsedField]  # only those that were written
    from_end: int  # the line's place in the expression, with -1 for the last

    def spec(self, name: str) -> Field:
        return self.dialect.specs[name]

    def text(self, name: str) -> str | None:
        return self.fields[name].text if name in self.fields else None

    def is_only_example(self, *names: str) -> bool:
        """Whether one of these fields has values that only an example job's name gives it."""
        return self.parsed.is_example and any("H" in self.fields[name].text for name in names)

    def mixes_day_fields(self) -> bool:
        """Whether both day fields have a say in which days match."""
        days = self.calendar.days
        if days.either:
            return days.dates != ALL_DATES or days.weekdays != ALL_WEEKDAYS
        return days.sets_both_fields

    def fix(self, *changes: Mapping[str, str]) -> str | None:
        """The whole expression, with this line written anew for each set of changes."""
        return rewritten(self.parsed, *changes, line=self.from_end)


class Whole(_Subject, frozen=True):
    lines: list[CaseLine]  # an interval has none


def whole_of(case: Case, words: Words) -> Whole:
    parsed = case.reading.parsed.untested or case.reading.parsed
    written, lines = lines_of(parsed), []
    for from_end, (calendar, fields) in enumerate(written, -len(written)):
        lines.append(CaseLine(case, words, parsed, parsed.dialect, calendar, fields, from_end))
    return Whole(case, words, parsed, parsed.dialect, lines)
