"""The `explain` use case: a schedule's description, next runs and warnings."""

from datetime import UTC, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.clock_changes import drift_message
from explainer.describe.fields import describe_field
from explainer.describe.sentence import describe
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.case import DEFAULT_COUNT as DEFAULT_COUNT
from explainer.diagnose.warnings.case import Case, build_case
from explainer.diagnose.warnings.job_facts import (
    DATE_TEST,
    describe_job,
    job_name,
    list_assumed,
    list_facts,
)
from explainer.diagnose.warnings.registry import Advice, collect_warnings, weekday_numbering_note
from explainer.dialects import DialectName
from explainer.engine.days import Days
from explainer.engine.effects import Hit, Mark, find_drifts, find_dst_mark
from explainer.engine.timing import MINUTE, Calendar, calendars_of
from explainer.engine.zones import offset_at
from explainer.errors import ScheduleError
from explainer.inputs import Moment, TimeZone, moment_from, zone_from
from explainer.usecases.arguments import (
    normalize_arguments,
    read,
    read_bare,
    requested_translator,
    schedulers_zone,
)

MAX_COUNT = 1000


class FieldLine(Struct, frozen=True):
    name: str
    text: str
    description: str


class Run(Struct, frozen=True, omit_defaults=True):
    """One run of a schedule, as a time in UTC, in the scheduler's zone and in the viewer's."""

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
    aside: str | None = None  # a note on a date test, or on how other schedulers number weekdays
    guessed: bool = False  # nothing names the scheduler, so `dialect` is only one that accepts it
    disabled: bool = False  # the job is switched off or past its end, and has no runs
    assumed: list[str] = []  # a sentence for each default that a deployment can override
    name: str | None = None  # the job's name
    scheduler: str | None = None  # the display name; a product may use another's `dialect`


class Question(Struct, frozen=True):
    """The arguments of `explain`. An empty one counts as not given, like a blank form field."""

    expression: str
    dialect: str | None = None
    timezone: str | None = None
    view_timezone: str | None = None
    locale: str | None = None
    after: str | None = None
    count: int = DEFAULT_COUNT
    seed: str | None = None
    clock: str | None = None
    bare: bool = False


class Answer(Struct, frozen=True):
    """An `Explanation` with the objects it was made from, for front ends that show more detail."""

    explanation: Explanation
    case: Case
    view_zone: ZoneInfo
    words: Translator

    @property
    def notes(self) -> list[str]:
        """Sentences on whether the scheduler was guessed, assumed values, and any start or end."""
        facts = list_facts(self.case, self.words)
        return [facts[code] for code in ("guessed", "assumed", "starts", "ends") if code in facts]


def explain(
    expression: str,
    dialect: DialectName | str | None = None,
    timezone: TimeZone | None = None,
    view_timezone: TimeZone | None = None,
    locale: str | None = None,
    after: Moment | None = None,
    count: int = DEFAULT_COUNT,
    seed: str | None = None,
    clock: str | int | None = None,
    bare: bool = False,
) -> Explanation:
    """Describe a schedule, and list its next runs and any warnings.

    `expression` may have text around it, such as a crontab command or YAML. With `bare`, only an
    expression is accepted, and an error names no other scheduler. Bad input raises a translated
    `ScheduleError`.
    """
    arguments = normalize_arguments(
        expression=expression,
        dialect=dialect,
        timezone=timezone,
        view_timezone=view_timezone,
        locale=locale,
        after=after,
        count=count,
        seed=seed,
        clock=clock,
        bare=bare,
    )
    return answer(Question(**arguments)).explanation


def answer(question: Question) -> Answer:
    words = requested_translator(question.locale, question.clock)
    try:
        reader = read_bare if question.bare else read
        reading = reader(question.expression, question.dialect, question.seed)
        asked = zone_from(question.timezone) if question.timezone else None
        zone = schedulers_zone(reading, asked)
        after, count = moment_from(question.after, zone), checked_count(question.count, least=0)
        # The warnings need the next run, even if none is listed.
        case = build_case(reading, zone, after, count or 1, asked, question.seed)
        view_zone = zone_from(question.view_timezone or case.zone, "view_timezone")
    except ScheduleError as error:
        raise explain_refusal(error, words, name_others=not question.bare) from None
    explanation = _explanation(case, view_zone, words)
    return Answer(explanation if count else replace(explanation, runs=[]), case, view_zone, words)


def checked_count(count: int, least: int = 1) -> int:
    if not least <= count <= MAX_COUNT:
        raise ScheduleError("bad-count", field="count", value=count, low=least, high=MAX_COUNT)
    return count


def _explanation(case: Case, view_zone: ZoneInfo, words: Translator) -> Explanation:
    reading, parsed = case.reading, case.reading.parsed
    return Explanation(
        parsed.expression,
        parsed.dialect.name,
        str(words.for_descriptions.locale),
        case.zone.key,
        view_zone.key,
        _describe_for_viewer(case, view_zone, words),
        parsed.stands_for,
        parsed.is_example,
        [
            FieldLine(field.name, field.text, describe_field(field, words, parsed.is_example))
            for field in parsed.fields
        ],
        shown_runs(case.runs, case.hits, view_zone, case.doubtful_runs()),
        _clock_changes(case, view_zone, words),
        collect_warnings(case, words),
        [OtherReading(other.dialect.name, describe(other, words)) for other in case.other_readings],
        list_facts(case, words)[DATE_TEST]
        if parsed.untested
        else weekday_numbering_note(case, words),
        reading.guessed,
        case.disabled,
        list_assumed(reading.job, words),
        job_name(reading.job),
        None if reading.guessed else parsed.dialect.title,
    )


def _describe_for_viewer(case: Case, view_zone: ZoneInfo, words: Translator) -> str:
    """Describe the job, and add the scheduler's zone if the viewer is in another.

    "Every 5 minutes" is true on any clock, and a zone within the expression is named already.
    """
    sentence = describe_job(case.reading, words)
    if view_zone.key == case.zone.key:
        return sentence
    apart = offset_at(view_zone, case.after) - offset_at(case.zone, case.after)
    if all(
        calendar.zone or _is_alike_after_shift(calendar, int(apart.total_seconds()) // MINUTE)
        for calendar in calendars_of(case.reading.parsed.timing)
        if calendar.ever_runs()
    ):
        return sentence
    language = words if case.reading.job.is_window else words.for_descriptions
    zone = language.literal(case.zone.key)
    return language.say("sentence", "{schedule} ({zone})", schedule=sentence, zone=zone)


def _is_alike_after_shift(calendar: Calendar, minutes: int) -> bool:
    """Return whether a calendar looks the same on a clock that is `minutes` ahead.

    That needs runs in every hour of every day, at minutes that the shift maps onto each other.
    """
    is_daily = calendar.days == Days() and len(calendar.months) == 12
    is_hourly = is_daily and len(calendar.hours) == 24 and not (calendar.years or calendar.rhythm)
    return is_hourly and {(each + minutes) % 60 for each in calendar.minutes} == {*calendar.minutes}


def shown_runs(
    runs: list[datetime], touching: list[Hit], view_zone: ZoneInfo, doubts: list[bool] | None = None
) -> list[Run]:
    return [
        Run(
            utc := run.astimezone(UTC),
            run,
            run.astimezone(view_zone),
            find_dst_mark(utc, touching) if touching else None,
            is_doubtful,
        )
        for run, is_doubtful in zip(runs, doubts or [False] * len(runs), strict=True)
    ]


def _clock_changes(case: Case, view_zone: ZoneInfo, words: Translator) -> list[ClockChangeNote]:
    notes = [
        ClockChangeNote(hit.change.at, hit.change.kind, hit.effect, case.hit_message(hit, words))
        for hit in case.notable_hits
    ]
    timing = case.reading.parsed.timing
    if not case.runs or (view_zone is case.zone and isinstance(timing, Calendar)):
        return notes  # nothing drifts, and one calendar's notes are in order
    touched = {note.utc for note in notes}
    for drift in find_drifts(timing, case.zone, view_zone, case.start, case.horizon):
        if drift.change.at not in touched:
            touched.add(drift.change.at)
            message = drift_message(drift, view_zone.key, words)
            notes.append(ClockChangeNote(drift.change.at, drift.change.kind, "drifts", message))
    return sorted(dict.fromkeys(notes), key=lambda note: note.utc)
