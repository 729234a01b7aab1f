"""`why`: whether a schedule runs at a moment, what rules it out, and the runs on either side."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.clock_changes import hit_message
from explainer.describe.errors import translate_error
from explainer.describe.fields import describe_field, field_label
from explainer.describe.sentence import describe_timing
from explainer.diagnose.job_runs import JobRuns, job_runs, with_date_test
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.case import Case, build_case
from explainer.diagnose.warnings.job_facts import DATE_TEST, SWITCHED_OFF, list_facts
from explainer.diagnose.warnings.registry import command_faults, defect_warnings
from explainer.dialects import DialectName
from explainer.engine.days import list_days
from explainer.engine.effects import find_hits
from explainer.engine.matching import find_mismatched_fields, fires_at, possible_instants
from explainer.engine.search import effective_zone
from explainer.engine.timing import Calendar, Interval, calendars_of
from explainer.engine.wall_times import BACKWARD, FORWARD
from explainer.engine.zones import SECOND, change_around
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.extract.crontabs.percent import before_percent
from explainer.inputs import Moment, TimeZone, moment_as_given, moment_from, zone_from
from explainer.syntax.parts import FieldName, ParsedField
from explainer.usecases.arguments import (
    normalize_arguments,
    read,
    requested_translator,
    schedulers_zone,
)
from explainer.usecases.explain import DEFAULT_COUNT
from explainer.usecases.parse import MESSAGES

_NEARBY = timedelta(days=1)
# Facts about a job that say what had to be assumed, and those that qualify a yes or a no.
CAVEATS = ("zone-placeholder", "assumed", "guessed")
_QUALIFIERS = ("schedule-offset", "window", "conditional-runs", "random-delay")


class Reason(Struct, frozen=True):
    code: str  # a field's name, `clock-change`, `switched-off`, `not-started` or the like
    message: str


class Verdict(Struct, frozen=True):
    expression: str
    dialect: str
    locale: str
    timezone: str
    fires: bool
    description: str  # the answer, with the moment as it was understood
    reasons: list[Reason]  # empty for a run that no clock change touches
    previous_run: datetime | None  # in the viewer's zone if one was given, else in `timezone`
    next_run: datetime | None
    is_example: bool  # the answer uses a made-up Jenkins job name, as none was given
    guessed: bool = False  # nothing names the scheduler, so `dialect` is only one that accepts it


def why(
    expression: str,
    at: Moment,
    dialect: DialectName | str | None = None,
    timezone: TimeZone | None = None,
    view_timezone: TimeZone | None = None,
    locale: str | None = None,
    after: Moment | None = None,
    count: int = DEFAULT_COUNT,
    seed: str | None = None,
    clock: str | int | None = None,
) -> Verdict:
    """Say whether a schedule runs at the moment `at`, and if it does not, why not.

    The other arguments are those of `explain`, except `bare`. `after` and `count` are ignored. Bad
    input raises a translated `ScheduleError`.
    """
    arguments = normalize_arguments(
        expression=expression,
        at=at,
        dialect=dialect,
        timezone=timezone,
        view_timezone=view_timezone,
        locale=locale,
        after=after,
        count=count,
        seed=seed,
        clock=clock,
    )
    words = requested_translator(locale, arguments["clock"])
    try:
        reading = read(expression, dialect, seed)
        zone = schedulers_zone(reading, arguments["timezone"])
        view = zone_from(arguments["view_timezone"] or zone, "view_timezone")
        if not arguments["at"].strip():
            raise ScheduleError("bad-moment", field="at", value="")
        given = moment_as_given(arguments["at"], zone, "at").replace(microsecond=0)
    except ScheduleError as error:
        raise explain_refusal(error, words) from None
    reading = with_date_test(reading, zone, moment_from(given, zone))
    parsed, runs = reading.parsed, job_runs(reading, zone)
    due = _run_due(runs, given, reading.job.random_delay)
    passes = possible_instants(given, zone)
    instant = due if due and due in passes else moment_from(given, zone)
    if runs.is_unfixed and not runs.is_disabled(instant):
        raise translate_error(ScheduleError("no-fixed-times"), words, MESSAGES)

    case = build_case(reading, zone, instant, 1, zone if arguments["timezone"] else None, seed)
    facts, faults = list_facts(case, words), command_faults(case, words)
    if faults and reading.is_tested and _is_broken_by_percent(reading):
        # Cron starts the line, but the shell refuses it, so the job has no runs at all.
        runs, due = replace(runs, is_off=True), None
        reasons = [Reason(each.code, each.message) for each in faults]
    elif case.disabled:
        reasons = [Reason(SWITCHED_OFF, facts[SWITCHED_OFF])]
    elif runs.first and instant < runs.first:
        reasons = [Reason("not-started", facts["starts"])]
    else:
        # The fields rule a moment out first. The date test sees only the runs that they start.
        started = replace(runs, timing=parsed.untested.timing) if parsed.untested else runs
        if parsed.untested and not due and _run_due(started, given, reading.job.random_delay):
            reasons = [Reason(DATE_TEST, facts[DATE_TEST])]
        else:
            reasons = _reasons(started, given, instant, due, words)
            faults = faults if due else []
        if isinstance(runs.timing, Interval) and not due:
            reasons.append(Reason("interval", facts["starts"]))
        reasons += [Reason(code, facts[code]) for code in _QUALIFIERS if code in facts]
        reasons += [Reason(each.code, each.message) for each in faults]
    is_certain = not (runs.is_window or reading.job.is_conditional or reading.job.random_delay)
    answer = _answer(bool(due), is_certain, bool(faults), given, zone, words)
    previous, following = (
        next((run.astimezone(view) for run in runs.find(instant, 1, way)), None)
        for way in (BACKWARD, FORWARD)
    )
    return Verdict(
        parsed.expression,
        parsed.dialect.name,
        str(words.for_descriptions.locale),
        zone.key,
        bool(due),
        words.joined(
            answer,
            *caveats(case, words),
            None if dialect else _other_schedulers_note(case, given, bool(due), words),
            *_defect_messages(case, words),
        ),
        reasons,
        previous,
        following,
        parsed.is_example,
        reading.guessed,
    )


def _is_broken_by_percent(reading: Reading) -> bool:
    """Return True if cron cuts the command inside a quote or a bracket, as in `$(date +%d)`.

    Cron cuts a command at its first unescaped `%`, and the shell then refuses what is left.
    """
    from explainer.extract.shell.syntax import can_parse

    command = reading.job.command or reading.command or ""
    start = before_percent(command)
    is_cut = reading.parsed.dialect.percent_ends_command and start != command
    return is_cut and can_parse(command) and not can_parse(start)


def _run_due(runs: JobRuns, moment: datetime, delay: int) -> datetime | None:
    """Return the scheduled run that could start at `moment`, in UTC, or None if there is none.

    For a job with a random delay, that may be a run up to `delay` seconds earlier.
    """
    for instant in possible_instants(moment, runs.zone):
        if runs.includes(instant.replace(second=0) if runs.is_window else instant):
            return instant
        for run in runs.find(instant, 1, BACKWARD) if delay else ():
            if (instant - run).total_seconds() <= delay and not runs.is_disabled(instant):
                return run.astimezone(UTC)
    return None


def caveats(case: Case, words: Translator) -> Iterator[str]:
    """Yield sentences on what had to be assumed about a job, such as its scheduler or zone."""
    if case.reading.parsed.is_example:
        yield words.say(
            "question", "This is only an example: the real times depend on the job's name."
        )
    facts = list_facts(case, words)
    yield from (facts[code] for code in CAVEATS if code in facts)


def _other_schedulers_note(
    case: Case, moment: datetime, fires: bool, words: Translator
) -> str | None:
    """Return a sentence naming other schedulers in which the same text gives the opposite answer.

    `fires` is the answer here: whether the job runs at `moment`. Return None if there are none, or
    if the text itself names its scheduler.
    """
    reading = case.reading
    titles = [
        other.dialect.title
        for other in ([] if reading.names_dialect else case.other_readings)
        if not other.is_example
        and fires
        != bool(
            _run_due(replace(case.job_runs, timing=other.timing), moment, reading.job.random_delay)
        )
    ]
    if not titles:
        return None
    return words.say(
        "question",
        "In {dialects}, the same text means other times, and the answer is the opposite.",
        dialects=words.all_of(titles),
    )


def _defect_messages(case: Case, words: Translator) -> list[str]:
    """Return messages on known scheduler bugs that may affect the next run from `case.after`."""
    after = case.after - SECOND
    if not any(build_case(case.reading, case.zone, after, 1).doubtful_runs()):
        return []
    return [
        advice.message for advice in defect_warnings(case.reading.parsed, case.zone, after, words)
    ]


def moment_text(moment: datetime, zone: ZoneInfo, words: Translator) -> str:
    """Format a moment in `zone`, with its UTC offset if a clock change repeats that time."""
    reading = moment.astimezone(zone) if moment.tzinfo else moment
    if moment.tzinfo and change_around(zone, reading):
        return f"{words.moment(reading)} {words.offset(reading.utcoffset())}"
    return words.moment(reading)


def _answer(
    fires: bool,
    is_certain: bool,
    may_fail: bool,
    moment: datetime,
    zone: ZoneInfo,
    words: Translator,
) -> str:
    values = {"moment": moment_text(moment, zone, words), "zone": words.literal(zone.key)}
    if fires and may_fail:
        return words.say(
            "question",
            "The job is due on {moment} ({zone}), but its command may fail before it does "
            "its work.",
            **values,
        )
    if fires and not is_certain:
        return words.say("question", "Yes, a run can start on {moment} ({zone}).", **values)
    if fires:
        return words.say("question", "Yes, there is a run on {moment} ({zone}).", **values)
    return words.say("question", "No, there is no run on {moment} ({zone}).", **values)


def _reasons(
    runs: JobRuns, given: datetime, instant: datetime, due: datetime | None, words: Translator
) -> list[Reason]:
    """Return why a job does or does not run at a moment: fields that rule it out, or a DST change.

    `given` is the moment as the user wrote it, `instant` is that in UTC, and `due` is the run that
    can start then, if any. An ordinary run needs no reasons. If the schedule has several lines, the
    one that comes closest to matching is used.
    """
    timing, zone, fires = runs.timing, runs.zone, bool(due)
    if due and due != instant:
        return []
    wall = given if given.tzinfo is None else instant.astimezone(zone).replace(tzinfo=None)
    if runs.is_window:
        wall = wall.replace(second=0)
    elif runs.days_later:
        instant = runs.match_for(instant)
        wall = instant.astimezone(zone).replace(tzinfo=None)
    lines = []
    for calendar in calendars_of(timing):
        own_zone = effective_zone(calendar, zone)
        reading = wall if own_zone is zone else instant.astimezone(own_zone).replace(tzinfo=None)
        if not fires or fires_at(calendar, zone, instant):
            lines.append((find_mismatched_fields(calendar, reading), calendar, reading))
    if not lines:
        return []
    fields, calendar, reading = min(lines, key=lambda line: len(line[0]))
    if fires or not fields:
        # If all fields match but no run comes, or the reverse, a clock change must be the cause.
        is_touched = fields or change_around(effective_zone(calendar, zone), reading)
        near = find_hits(calendar, zone, instant - _NEARBY, instant + _NEARBY) if is_touched else []
        return [Reason("clock-change", hit_message(hit, words)) for hit in near]
    reasons = [Reason(name, _field_message(name, calendar, reading, words)) for name in fields]
    if len(lines) > 1:
        line = words.quoted_words(describe_timing(calendar, words.for_embedding))
        nearest = words.say("question", "The nearest line is {line}.", line=line)
        reasons[0] = Reason(reasons[0].code, words.joined(nearest, reasons[0].message))
    return reasons


def _field_message(
    name: FieldName, calendar: Calendar, reading: datetime, words: Translator
) -> str:
    if name in ("hour", "minute", "second"):
        value = words.time(
            reading.hour, reading.minute, reading.second if name == "second" else None
        )
    elif name == "day-of-week":
        value = words.locale.days["stand-alone"]["wide"][reading.weekday()]
    else:
        value = words.date(reading)
    return words.say(
        "question",
        "The {field} field rules out {value}: it says {allowed}.",
        field=field_label(name, words),
        value=value,
        allowed=words.quoted_words(describe_field(_field(name, calendar), words.for_embedding)),
    )


def _field(name: FieldName, calendar: Calendar) -> ParsedField:
    """Rebuild a field from a calendar's values, since an alias or `at(...)` has no field text."""
    days = calendar.days
    if name == "day-of-month":
        return ParsedField(name, "", (), list_days(days.dates), days.dates, days.date_forms)
    if name == "day-of-week":
        return ParsedField(
            name, "", (), list_days(days.weekdays), days.weekdays, days.weekday_forms
        )
    return ParsedField(name, "", (), getattr(calendar, f"{name}s"))
