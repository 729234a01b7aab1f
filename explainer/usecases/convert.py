"""The `convert` use case: rewrites a pasted schedule for another scheduler or time zone."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from explainer.conversion import Conversion, build_conversion
from explainer.conversion.result import source_zone
from explainer.conversion.workarounds import (
    NEEDS_DATE_TEST,
    build_workaround,
    notes_on_workaround,
    starting_next,
)
from explainer.describe import Translator
from explainer.describe.sentence import describe
from explainer.diagnose.job_runs import with_date_test
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.case import build_case
from explainer.diagnose.warnings.job_facts import DATE_TEST, SWITCHED_OFF, list_facts
from explainer.diagnose.warnings.registry import defect_warnings
from explainer.dialects import DialectName, dialect_named, other_readings
from explainer.engine.days import Days
from explainer.engine.rhythms import LONGEST_CYCLE, WEEK
from explainer.engine.timing import DAY, Calendar, Interval
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.inputs import TimeZone, zone_from
from explainer.syntax import Dialect, parse_as
from explainer.usecases.arguments import (
    normalize_arguments,
    read,
    requested_translator,
    schedulers_zone,
)


def convert(
    expression: str,
    to: DialectName | str,
    dialect: DialectName | str | None = None,
    timezone: TimeZone | None = None,
    locale: str | None = None,
    seed: str | None = None,
    to_timezone: TimeZone | None = None,
) -> Conversion:
    """Convert a schedule to dialect `to`, keeping the same local times.

    With `to_timezone`, the times are moved so that the runs stay at the same instants. If the
    dialect cannot express the schedule, or the input is bad, a translated `ScheduleError` is
    raised.
    """
    zones = normalize_arguments(timezone=timezone, to_timezone=to_timezone)
    normalize_arguments(
        expression=expression, to=to or "", dialect=dialect, locale=locale, seed=seed
    )
    words = requested_translator(locale, None)
    target = None
    try:
        target = dialect_named(to or "")
        reading = read(expression, dialect, seed)
    except ScheduleError as error:
        if error.code == "unknown-dialect" and target is None:
            error.field = "to"
        raise explain_refusal(error, words) from None
    conversion = convert_reading(reading, target, zones["timezone"], zones["to_timezone"], words)
    if dialect or reading.names_dialect:
        return conversion
    # The dialect was a guess, so show it where another guess would give other times.
    doubts = [
        words.say(
            "conversion",
            "This was read as {dialect}: {description}. {other} reads the same text differently, "
            "so name the dialect if you meant that.",
            dialect=reading.parsed.dialect.title,
            description=describe(reading.parsed, words),
            other=other.dialect.title,
        )
        for other in other_readings(reading.parsed, seed)[:1]
    ]
    return replace(conversion, notes=doubts + conversion.notes)


def convert_reading(
    reading: Reading,
    to: Dialect,
    timezone: TimeZone | None,
    to_timezone: TimeZone | None,
    words: Translator,
    by_season: bool = False,
) -> Conversion:
    """Convert an already parsed job from `timezone` to dialect `to` and, if given, `to_timezone`.

    The notes say which of the job's settings are lost, and which known bugs of the target apply.
    With `by_season`, a job that DST would otherwise keep in its own zone gets separate lines for
    summer and winter.
    """
    now, given = datetime.now(UTC), timezone or reading.timezone
    try:
        reading = with_date_test(reading, schedulers_zone(reading, timezone), now)
    except ScheduleError as error:
        raise explain_refusal(error, words) from None
    try:
        conversion = build_conversion(reading.parsed, to, given, words, to_timezone, by_season)
    except ScheduleError as error:
        if error.code in NEEDS_DATE_TEST:
            _add_workaround(
                error, reading, to, source_zone(reading.parsed, given), to_timezone, words
            )
        raise
    zone = zone_from(conversion.timezone or "UTC")
    defects = [
        advice.message
        for line in conversion.expressions
        for advice in defect_warnings(parse_as(line, to), zone, now, words)
    ]
    notes = _notes_on_facts(reading, timezone, now, words) + conversion.notes + defects
    return replace(conversion, notes=list(dict.fromkeys(notes)))


def _add_workaround(
    error: ScheduleError,
    reading: Reading,
    to: Dialect,
    zone: ZoneInfo | None,
    to_timezone: TimeZone | None,
    words: Translator,
) -> None:
    """Add a workaround to a conversion error, if there is one: a shell condition on `date`.

    The condition picks the days that dialect `to` cannot express. It is written for the source's
    `zone`, so the target must be able to run in that zone.
    """
    timing, now, own = reading.parsed.timing, datetime.now(UTC), zone or zone_from("UTC")
    if to_timezone and zone_from(to_timezone) is not own and to.zone_place == "machine":
        return
    if isinstance(timing, Interval) and not timing.seconds % DAY and not reading.job.starts:
        days = timing.seconds // DAY
        if not 1 < days <= LONGEST_CYCLE:
            return
        tomorrow = (now.astimezone(own).weekday() + 1) % WEEK
        daily = Calendar(days=Days() if days % WEEK else Days(weekdays=1 << tomorrow))
        timing = starting_next([daily], days, own, now)
    error.workaround = build_workaround(timing, to, zone, now)
    if error.workaround:
        facts = _notes_on_facts(reading, zone, now, words)
        notes = notes_on_workaround(timing, to, zone, now, words)
        error.message = words.joined(error.message, *notes, *facts)


def _notes_on_facts(
    reading: Reading, timezone: TimeZone | None, now: datetime, words: Translator
) -> list[str]:
    asked = zone_from(timezone) if timezone else None
    case = build_case(reading, schedulers_zone(reading, asked), now, 1, asked)
    notes = []
    for code, fact in list_facts(case, words).items():
        if code == DATE_TEST:
            continue
        if code == SWITCHED_OFF:
            fact = words.joined(
                fact,
                words.say("conversion", "The converted job will run unless you switch it off."),
            )
        elif code not in ("assumed", "guessed"):
            fact = words.say("conversion", "The conversion leaves this out: {fact}", fact=fact)
        notes.append(fact)
    return notes
