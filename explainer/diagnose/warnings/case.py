"""What the checks look at: the case, its schedule as a whole, and each of its lines."""

from collections.abc import Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.describe import Words
from explainer.describe.clock_changes import hit_message
from explainer.describe.errors import shown
from explainer.describe.fields import field_label
from explainer.diagnose.warnings.defect_risks import risks_of
from explainer.dialects.defects import Search
from explainer.engine.days import ALL_DATES, ALL_WEEKDAYS
from explainer.engine.effects import Hit
from explainer.engine.timing import Calendar
from explainer.extract import Reading
from explainer.syntax import Dialect, Parsed
from explainer.syntax.corrections import lines_of, rewritten
from explainer.syntax.parts import Field, ParsedField


class Case(Struct, frozen=True):
    """All that is known of the schedule being explained."""

    reading: Reading
    zone: ZoneInfo  # the scheduler's
    after: datetime  # in UTC
    runs: list[datetime]  # the listed ones, in `zone`
    hits: list[Hit] = []  # among the listed runs or within the next year
    other_readings: list[Parsed] = []
    asked_zone: ZoneInfo | None = None  # the caller's own choice, which `zone` may overrule
    _sentences: dict[tuple[int, Words], str] = {}

    def doubtful_runs(self) -> list[bool]:
        """For each listed run, whether a known defect can move it, drop it or add one before it."""
        marks = [False] * len(self.runs)
        parsed = self.reading.parsed
        for calendar, fields in lines_of(parsed) if parsed.dialect.defects else ():
            search = Search(calendar, fields, self.zone, self.after, self.runs)
            for risk in risks_of(parsed.dialect, search):
                for index in risk.doubted:
                    marks[index] = True
        return marks

    def hit_message(self, hit: Hit, words: Words) -> str:
        """One of `hits` in words. The notes and the warnings share the sentence."""
        if (key := (id(hit), words)) not in self._sentences:
            self._sentences[key] = hit_message(hit, words)
        return self._sentences[key]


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
    parsed = case.reading.parsed
    written, lines = lines_of(parsed), []
    for from_end, (calendar, fields) in enumerate(written, -len(written)):
        lines.append(CaseLine(case, words, parsed, parsed.dialect, calendar, fields, from_end))
    return Whole(case, words, parsed, parsed.dialect, lines)
