"""`explain`: the one use case behind the page, the API and the command line."""

from datetime import UTC, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.describe import Words
from explainer.describe.clock_changes import drift_message
from explainer.describe.fields import describe_field
from explainer.describe.sentence import describe
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.registry import Advice, Case, warnings_for, weekday_aside
from explainer.dialects import other_readings
from explainer.engine.effects import Hit, Mark, drifts, hits, mark_of
from explainer.engine.search import find_runs
from explainer.engine.timing import END_OF_TIME, YEAR, Calendar
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.inputs import Moment, TimeZone, moment_from, zone_from
from explainer.usecases.arguments import as_sent, read, schedulers_zone, words_asked

DEFAULT_COUNT, MAX_COUNT = 10, 1000
# A thousand yearly runs span a thousand years, whose clock changes nobody can foretell.
_MAX_LOOKAHEAD = 40 * YEAR


class FieldLine(Struct, frozen=True):
    name: str
    text: str
    description: str


class Run(Struct, frozen=True, omit_defaults=True):
    """One instant in UTC, in the scheduler's zone and in the viewer's."""

    utc: datetime
    local: datetime
    view: datetime
    dst: Mark | None
    doubtful: bool = False  # a known defect can move or drop it, or add a run before it


class ClockChangeNote(Struct, frozen=True):
    utc: datetime
    kind: Literal["gap", "overlap"]
    effect: Literal["skipped", "moved", "once", "twice", "drifts"]
    message: str


class OtherReading(Struct, frozen=True):
    dialect: str
    description: str


class Explanation(Struct, frozen=True):
    expression: str
    dialect: str
    locale: str
    timezone: str
    view_timezone: str
    description: str
    stands_for: str | None  # the fields of an alias
    is_example: bool  # the runs use a made-up Jenkins job name, as none was given
    fields: list[FieldLine]
    runs: list[Run]
    clock_changes: list[ClockChangeNote]
    warnings: list[Advice]
    other_readings: list[OtherReading]
    aside: str | None = None  # a note, if some frameworks number these weekdays differently


class Question(Struct, frozen=True):
    """`explain`'s arguments. An empty one counts as not given, as a form's blank field does."""

    expression: str
    dialect: str | None = None
    timezone: str | None = None
    view_timezone: str | None = None
    locale: str | None = None
    after: str | None = None
    count: int = DEFAULT_COUNT
    seed: str | None = None
    clock: str | None = None


class Answer(Struct, frozen=True):
    """An explanation with what it was made from, for front ends that draw more than it holds."""

    explanation: Explanation
    case: Case
    view_zone: ZoneInfo
    words: Words


def explain(
    expression: str,
    dialect: str | None = None,
    timezone: TimeZone | None = None,
    view_timezone: TimeZone | None = None,
    locale: str | None = None,
    after: Moment | None = None,
    count: int = DEFAULT_COUNT,
    seed: str | None = None,
    clock: str | int | None = None,
) -> Explanation:
    """Explain whatever was pasted. Raises ScheduleError, worded in the language asked for."""
    return answer(Question(**as_sent(**locals()))).explanation


def answer(question: Question) -> Answer:
    words = words_asked(question.locale, question.clock)
    try:
        case = case_for(read(question.expression, question.dialect, question.seed), question)
        view_zone = zone_from(question.view_timezone or case.zone, "view_timezone")
    except ScheduleError as error:
        raise explain_refusal(error, words) from None
    return Answer(_explanation(case, view_zone, words), case, view_zone, words)


def case_for(reading: Reading, question: Question) -> Case:
    """Finds a schedule's runs and clock changes. Raises ScheduleError, not yet in words."""
    timing = reading.parsed.timing
    asked = zone_from(question.timezone) if question.timezone else None
    zone = schedulers_zone(reading, asked)
    after = moment_from(question.after, zone)
    runs = find_runs(timing, zone, after, checked_count(question.count))
    touching = hits(timing, zone, after, _horizon(after, runs))
    readings = other_readings(reading.parsed, question.seed)
    return Case(reading, zone, after, runs, touching, readings, asked)


def checked_count(count: int) -> int:
    if not 1 <= count <= MAX_COUNT:
        raise ScheduleError("bad-count", field="count", value=count, low=1, high=MAX_COUNT)
    return count


def _horizon(after: datetime, runs: list[datetime]) -> datetime:
    listed = runs[-1] - after if runs else timedelta()
    return after + min(max(listed, YEAR), _MAX_LOOKAHEAD, END_OF_TIME - after)


def _explanation(case: Case, view_zone: ZoneInfo, words: Words) -> Explanation:
    parsed = case.reading.parsed
    return Explanation(
        parsed.expression,
        parsed.dialect.name,
        str(words.own.locale),
        case.zone.key,
        view_zone.key,
        describe(parsed, words),
        parsed.stands_for,
        parsed.is_example,
        [
            FieldLine(field.name, field.text, describe_field(field, words, parsed.is_example))
            for field in parsed.fields
        ],
        shown_runs(case.runs, case.hits, view_zone, case.doubtful_runs()),
        _clock_changes(case, view_zone, words),
        warnings_for(case, words),
        [OtherReading(other.dialect.name, describe(other, words)) for other in case.other_readings],
        weekday_aside(case, words),
    )


def shown_runs(
    runs: list[datetime], touching: list[Hit], view_zone: ZoneInfo, doubts: list[bool] | None = None
) -> list[Run]:
    return [
        Run(
            utc := run.astimezone(UTC),
            run,
            run.astimezone(view_zone),
            mark_of(utc, touching) if touching else None,
            is_doubtful,
        )
        for run, is_doubtful in zip(runs, doubts or [False] * len(runs), strict=True)
    ]


def _clock_changes(case: Case, view_zone: ZoneInfo, words: Words) -> list[ClockChangeNote]:
    notes = [
        ClockChangeNote(hit.change.at, hit.change.kind, hit.effect, case.hit_message(hit, words))
        for hit in case.hits
    ]
    timing = case.reading.parsed.timing
    if view_zone is case.zone and isinstance(timing, Calendar):
        return notes  # nothing drifts, and one calendar's notes are in order
    touched = {note.utc for note in notes}
    for drift in drifts(timing, case.zone, view_zone, case.after, _horizon(case.after, case.runs)):
        if drift.change.at not in touched:
            touched.add(drift.change.at)
            message = drift_message(drift, view_zone.key, words)
            notes.append(ClockChangeNote(drift.change.at, drift.change.kind, "drifts", message))
    return sorted(dict.fromkeys(notes), key=lambda note: note.utc)
