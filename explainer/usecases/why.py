"""`why`: whether a schedule runs at a moment, what rules it out, and the runs on either side."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from explainer.describe import Words
from explainer.describe.clock_changes import hit_message
from explainer.describe.errors import put_in_words
from explainer.describe.fields import describe_field, field_label
from explainer.describe.sentence import describe_timing
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.registry import Case, defects_of
from explainer.engine.days import members
from explainer.engine.effects import hits
from explainer.engine.matching import fields_against, fires_at, passes_of
from explainer.engine.search import find_runs, zone_of
from explainer.engine.timing import Calendar, Interval, Reboot, Timing, calendars_of
from explainer.engine.wall_times import BACKWARD, FORWARD
from explainer.engine.zones import change_around
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.inputs import Moment, TimeZone, moment_as_given, moment_from, zone_from
from explainer.syntax.parts import FieldName, ParsedField
from explainer.usecases.arguments import as_sent, read, schedulers_zone, words_asked
from explainer.usecases.explain import DEFAULT_COUNT
from explainer.usecases.parse import MESSAGES

_NEARBY = timedelta(days=1)


class Reason(Struct, frozen=True):
    code: str  # a field's name, or `clock-change`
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


def why(
    expression: str,
    at: Moment,
    dialect: str | None = None,
    timezone: TimeZone | None = None,
    view_timezone: TimeZone | None = None,
    locale: str | None = None,
    after: Moment | None = None,
    count: int = DEFAULT_COUNT,
    seed: str | None = None,
    clock: str | int | None = None,
) -> Verdict:
    """Whether the pasted schedule runs `at` a moment. Raises ScheduleError, in words.

    It takes all of `explain`'s arguments, of which `after` and `count` play no part.
    """
    sent = as_sent(**locals())
    words = words_asked(locale, sent["clock"])
    try:
        reading = read(expression, dialect, seed)
        zone = schedulers_zone(reading, sent["timezone"])
        view = zone_from(sent["view_timezone"] or zone, "view_timezone")
        if not sent["at"].strip():
            raise ScheduleError("bad-moment", field="at", value="")
        given = moment_as_given(sent["at"], zone, "at").replace(microsecond=0)
    except ScheduleError as error:
        raise explain_refusal(error, words) from None
    parsed, timing = reading.parsed, reading.parsed.timing
    if isinstance(timing, Interval | Reboot):
        raise put_in_words(ScheduleError("no-fixed-times"), words, MESSAGES)

    runs = [instant for instant in passes_of(given, zone) if fires_at(timing, zone, instant)]
    instant = runs[0] if runs else moment_from(given, zone)
    wall = given if given.tzinfo is None else instant.astimezone(zone).replace(tzinfo=None)
    previous, following = (
        next((run.astimezone(view) for run in find_runs(timing, zone, instant, 1, way)), None)
        for way in (BACKWARD, FORWARD)
    )
    return Verdict(
        parsed.expression,
        parsed.dialect.name,
        str(words.own.locale),
        zone.key,
        bool(runs),
        words.joined(
            _answer(bool(runs), given, zone, words),
            *caveats(reading, sent["timezone"], words),
            *_defects(reading, zone, instant, words),
        ),
        _reasons(timing, zone, instant, wall, bool(runs), words),
        previous,
        following,
        parsed.is_example,
    )


def caveats(reading: Reading, asked_zone: str | None, words: Words) -> Iterator[str]:
    """Sentences on what had to be assumed about this paste."""
    if reading.parsed.is_example:
        yield words.say(
            "question", "This is only an example: the real times depend on the job's name."
        )
    if reading.zone_is_unknown and not asked_zone:
        yield words.say(
            "warning",
            "The time zone here is a variable or a template placeholder. The runs shown assume "
            "UTC.",
        )


def _defects(reading: Reading, zone: ZoneInfo, instant: datetime, words: Words) -> list[str]:
    """The scheduler's known defects, if they put the run at or after the moment in doubt."""
    after = instant - timedelta(seconds=1)
    runs = find_runs(reading.parsed.timing, zone, after, 1)
    if not any(Case(reading, zone, after, runs).doubtful_runs()):
        return []
    return [advice.message for advice in defects_of(reading.parsed, zone, after, words)]


def moment_text(moment: datetime, zone: ZoneInfo, words: Words) -> str:
    """On the zone's clock, with the offset if the clock shows that time twice."""
    reading = moment.astimezone(zone) if moment.tzinfo else moment
    if moment.tzinfo and change_around(zone, reading):
        return f"{words.moment(reading)} {words.offset(reading.utcoffset())}"
    return words.moment(reading)


def _answer(fires: bool, moment: datetime, zone: ZoneInfo, words: Words) -> str:
    values = {"moment": moment_text(moment, zone, words), "zone": words.literal(zone.key)}
    if fires:
        return words.say("question", "Yes, there is a run on {moment} ({zone}).", **values)
    return words.say("question", "No, there is no run on {moment} ({zone}).", **values)


def _reasons(
    timing: Timing, zone: ZoneInfo, instant: datetime, wall: datetime, fires: bool, words: Words
) -> list[Reason]:
    """For several lines, the reasons of the one that comes nearest."""
    lines = []
    for calendar in calendars_of(timing):
        own_zone = zone_of(calendar, zone)
        reading = wall if own_zone is zone else instant.astimezone(own_zone).replace(tzinfo=None)
        if not fires or fires_at(calendar, zone, instant):
            lines.append((fields_against(calendar, reading), calendar, reading))
    if not lines:
        return []
    fields, calendar, reading = min(lines, key=lambda line: len(line[0]))
    if fires or not fields:
        # If all fields match but no run comes, or the reverse, a clock change must be the cause.
        is_touched = fields or change_around(zone_of(calendar, zone), reading)
        near = hits(calendar, zone, instant - _NEARBY, instant + _NEARBY) if is_touched else []
        return [Reason("clock-change", hit_message(hit, words)) for hit in near]
    reasons = [Reason(name, _field_message(name, calendar, reading, words)) for name in fields]
    if len(lines) > 1:
        line = words.quoted_words(describe_timing(calendar, words.inline))
        nearest = words.say("question", "The nearest line is {line}.", line=line)
        reasons[0] = Reason(reasons[0].code, words.joined(nearest, reasons[0].message))
    return reasons


def _field_message(name: FieldName, calendar: Calendar, reading: datetime, words: Words) -> str:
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
        allowed=words.quoted_words(describe_field(_field(name, calendar), words.inline)),
    )


def _field(name: FieldName, calendar: Calendar) -> ParsedField:
    """Rebuilds a field from the calendar: an alias, `at(...)` or a short line has no text."""
    days = calendar.days
    if name == "day-of-month":
        return ParsedField(name, "", (), members(days.dates), days.dates, days.date_forms)
    if name == "day-of-week":
        return ParsedField(name, "", (), members(days.weekdays), days.weekdays, days.weekday_forms)
    return ParsedField(name, "", (), getattr(calendar, f"{name}s"))
