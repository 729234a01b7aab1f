"""Builds the result of a conversion: the expressions, notes on them, and a snippet to paste."""

from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from explainer.conversion.moving import move_to_zone, notes_on_misses
from explainer.conversion.notes import notes_on_clock_changes, notes_on_lines, notes_on_zone
from explainer.conversion.refusals import translate_refusal
from explainer.conversion.writer import write_expressions
from explainer.describe import Translator
from explainer.describe.translator import message
from explainer.engine.timing import Union, calendars_of, same_wall_times
from explainer.engine.zones import iana_name, zone_named, zone_with_key
from explainer.errors import ScheduleError, Workaround
from explainer.inputs import TimeZone, zone_from
from explainer.syntax import Dialect, Parsed, parse_as

ZONE_IN_LINE = ("last-word", "first-line")
TIMES_ARE_MOVED = message("conversion", "The times are moved from {zone} to {other_zone}.")
_LINES_BY_SEASON = message(
    "conversion",
    "{zone} and {other_zone} change their clocks differently, so each line is for the months of "
    "one season.",
)
_ONLY_AN_EXAMPLE = message(
    "conversion",
    "These times are only an example, because {dialect} works out H from the job's name. Give that "
    "name to get the job's own times.",
)


class Conversion(Struct, frozen=True):
    expressions: list[str]
    notes: list[str]
    snippet: str
    timezone: str | None = None  # the zone that the lines are meant for, if it is known
    workaround: Workaround | None = None  # always None here, since the lines are exact


def build_conversion(
    parsed: Parsed,
    to: Dialect,
    timezone: TimeZone | None,
    words: Translator,
    to_timezone: TimeZone | None = None,
    by_season: bool = False,
) -> Conversion:
    """Convert a schedule to dialect `to`, or raise a `ScheduleError` with a translated message.

    `timezone` is the zone that the schedule runs in, if known, and `to_timezone` the zone to move
    its times to. If no lines in `to_timezone` are exact all year, a target that has a zone setting
    keeps the source's zone. With `by_season`, it gets separate lines for summer and winter instead.
    """
    to_zone: ZoneInfo | None
    try:
        zone = source_zone(parsed, timezone)
        if wanted := _target_zone(parsed, zone, to, to_timezone):
            zone = zone or zone_named("UTC")
            expressions, to_zone, notes = _convert_to_zone(
                parsed, zone, to, wanted, by_season, words
            )
        else:
            expressions, to_zone, notes = _convert_in_same_zone(parsed, to), zone, []
    except ScheduleError as error:
        error.dialect = error.dialect or to.name
        raise translate_refusal(error, words) from None

    lines = [parse_as(expression, to).timing for expression in expressions]
    notes += notes_on_lines(lines, to, words)
    if parsed.is_example and (wanted or to is not parsed.dialect):
        notes.append(words.say(*_ONLY_AN_EXAMPLE, dialect=parsed.dialect.title))
    notes += dict.fromkeys(notes_on_clock_changes(parsed, zone, lines, to, to_zone, words))
    name = iana_name(to_zone) or to_zone.key if to_zone else None
    to_set = None
    if (calendars := calendars_of(lines[0])) and not (
        calendars[0].zone and to.zone_place in ZONE_IN_LINE
    ):
        notes += notes_on_zone(parsed.dialect, to, name, words)
        to_set = None if name == "UTC" and to.utc_by_default else name
    to_paste = expressions
    if to_set and to.zone_place == "last-word":
        to_paste, to_set = [f"{expression} {to_set}" for expression in expressions], None
    return Conversion(expressions, notes, "\n".join(to.snippet(to_paste, to_set)), name)


def source_zone(parsed: Parsed, timezone: TimeZone | None) -> ZoneInfo | None:
    """Return the zone that a schedule runs in, or None if that is not known."""
    given = zone_from(timezone) if timezone else None
    if own := next((each.zone for each in calendars_of(parsed.timing) if each.zone), None):
        return zone_with_key(own)
    return given or (zone_named("UTC") if parsed.dialect.utc_by_default else None)


def _target_zone(
    parsed: Parsed, zone: ZoneInfo | None, to: Dialect, to_timezone: TimeZone | None
) -> ZoneInfo | None:
    """Return the zone that the times must be moved into, or None if they can stay as they are.

    That is `to_timezone`, or UTC if the target scheduler cannot be given the schedule's zone.
    """
    wanted = zone_from(to_timezone, "to_timezone") if to_timezone else None
    if wanted and wanted.key != "UTC" and to.zone_place == "none":
        raise ScheduleError("only-utc", field="to_timezone")
    final = wanted or zone
    if final and (to.zone_place == "none" or (to.zone_place != "machine" and not iana_name(final))):
        wanted = zone_named("UTC")
    return wanted if calendars_of(parsed.timing) and not (zone and wanted is zone) else None


def _convert_to_zone(
    parsed: Parsed,
    zone: ZoneInfo,
    to: Dialect,
    wanted: ZoneInfo,
    by_season: bool,
    words: Translator,
) -> tuple[list[str], ZoneInfo, list[str]]:
    """Convert a schedule into the zone `wanted`, and return the expressions, their zone and notes.

    If that cannot be exact and the target has a zone setting, the original zone is kept.
    """
    calendars = calendars_of(parsed.timing)
    if len({calendar.zone for calendar in calendars}) > 1:
        raise ScheduleError("cannot-mix-zones")
    can_stay = to.zone_place not in ("machine", "none") and iana_name(zone) is not None
    # Whoever asks for UTC from EventBridge may have a rule, which cannot be given a zone.
    can_stay = can_stay and not by_season and not (to.rules_are_utc and wanted.key == "UTC")
    zones = {"zone": words.literal(zone.key), "other_zone": words.literal(wanted.key)}
    try:
        moved = move_to_zone(parsed.timing, zone, wanted, datetime.now(UTC))
        if not (moved.is_seasonal and can_stay):
            expressions = write_expressions(replace(parsed, timing=moved.timing), to)
            is_changed = not same_wall_times(moved.timing, parsed.timing)
            notes = [words.say(*TIMES_ARE_MOVED, **zones)] if is_changed else []
            if moved.is_seasonal:
                notes.append(words.say(*_LINES_BY_SEASON, **zones))
            return expressions, wanted, [*notes, *notes_on_misses(moved, words)]
    except ScheduleError:
        if not can_stay:
            # if the conversion fails in any zone, raise that error instead
            write_expressions(parsed, to)
            raise ScheduleError("cannot-shift", zone=wanted.key) from None
    if to.zone_place in ZONE_IN_LINE:
        named = tuple(replace(calendar, zone=iana_name(zone)) for calendar in calendars)
        parsed = replace(parsed, timing=Union(named))
    note = words.say(
        "conversion",
        "No single schedule in {other_zone} has exactly these runs all year, so the times stay "
        "those of {zone}.",
        **zones,
    )
    return write_expressions(parsed, to), zone, [note]


def _convert_in_same_zone(parsed: Parsed, to: Dialect) -> list[str]:
    """Convert a schedule to dialect `to` without changing its zone.

    If `to` is the schedule's own dialect, the original text is kept when it has a hashed (`H`)
    field, cannot be rewritten, or would need more lines.
    """
    if to is not parsed.dialect or not parsed.fields or parsed.untested:
        return write_expressions(parsed, to)
    is_hashed = any(term.kind == "hash" for field in parsed.fields for term in field.terms)
    if not is_hashed:
        with suppress(ScheduleError):
            lines = write_expressions(parsed, to)
            if len(lines) <= len(calendars_of(parsed.timing)) or len(lines) == 1:
                return lines
    if is_hashed and parsed.stands_for and "\n" not in parsed.expression:
        return [parsed.stands_for]  # an alias would ignore the snippet's zone
    return [line.as_pasted for line in parsed.lines or (parsed,)]
