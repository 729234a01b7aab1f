"""`convert`: from whatever was pasted to another scheduler's lines."""

from datetime import UTC, datetime

from msgspec.structs import replace

from explainer.conversion import Conversion, conversion_of
from explainer.describe import Words
from explainer.describe.sentence import describe
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.diagnose.warnings.case import case_for
from explainer.diagnose.warnings.job_facts import SWITCHED_OFF, list_facts
from explainer.diagnose.warnings.registry import defects_of
from explainer.dialects import dialect_named, other_readings
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.inputs import TimeZone, zone_from
from explainer.syntax import Dialect, parse_as
from explainer.usecases.arguments import as_sent, read, schedulers_zone, words_asked


def convert(
    expression: str,
    to: str,
    dialect: str | None = None,
    timezone: TimeZone | None = None,
    locale: str | None = None,
    seed: str | None = None,
    to_timezone: TimeZone | None = None,
) -> Conversion:
    """The same wall times in the dialect `to` or, with `to_timezone`, the same instants.

    Raises ScheduleError, in the language asked for.
    """
    zones = as_sent(timezone=timezone, to_timezone=to_timezone)
    as_sent(expression=expression, to=to or "", dialect=dialect, locale=locale, seed=seed)
    words = words_asked(locale, None)
    target = None
    try:
        target = dialect_named(to or "")
        reading = read(expression, dialect, seed)
    except ScheduleError as error:
        if error.code == "unknown-dialect" and target is None:
            error.field = "to"
        raise explain_refusal(error, words) from None
    conversion = conversion_for(reading, target, zones["timezone"], zones["to_timezone"], words)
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


def conversion_for(
    reading: Reading,
    to: Dialect,
    timezone: TimeZone | None,
    to_timezone: TimeZone | None,
    words: Words,
    by_season: bool = False,
) -> Conversion:
    """Convert what has been read, with notes on what is not carried and on the target's defects."""
    conversion = conversion_of(
        reading.parsed, to, timezone or reading.timezone, words, to_timezone, by_season
    )
    zone, now = zone_from(conversion.timezone or "UTC"), datetime.now(UTC)
    defects = [
        advice.message
        for line in conversion.expressions
        for advice in defects_of(parse_as(line, to), zone, now, words)
    ]
    notes = _notes_on_facts(reading, timezone, now, words) + conversion.notes + defects
    return replace(conversion, notes=list(dict.fromkeys(notes)))


def _notes_on_facts(
    reading: Reading, timezone: TimeZone | None, now: datetime, words: Words
) -> list[str]:
    asked = zone_from(timezone) if timezone else None
    case = case_for(reading, schedulers_zone(reading, asked), now, 1, asked)
    notes = []
    for code, fact in list_facts(case, words).items():
        if code == SWITCHED_OFF:
            fact = words.joined(
                fact,
                words.say("conversion", "The converted job will run unless you switch it off."),
            )
        elif code not in ("assumed", "guessed"):
            fact = words.say("conversion", "The conversion leaves this out: {fact}", fact=fact)
        notes.append(fact)
    return notes
