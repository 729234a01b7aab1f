"""The `compose` use case: turns an English phrase into an expression and describes the result."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from explainer.conversion.moving import Moved, move_to_zone, notes_on_misses
from explainer.conversion.notes import notes_on_lines
from explainer.conversion.refusals import MESSAGES as REFUSALS
from explainer.conversion.refusals import translate_refusal
from explainer.conversion.result import TIMES_ARE_MOVED, ZONE_IN_LINE
from explainer.conversion.splitting import MAX_LINES
from explainer.conversion.workarounds import (
    NEEDS_DATE_TEST,
    build_workaround,
    notes_on_workaround,
    starting_next,
)
from explainer.conversion.writer import write
from explainer.describe import Translator
from explainer.describe.errors import shown
from explainer.describe.sentence import describe_timing
from explainer.describe.translator import message
from explainer.dialects import DETECTED, DialectName, dialect_named
from explainer.engine.timing import DAY, Interval, Timing, Union, calendars_of, combine_calendars
from explainer.engine.zones import iana_name
from explainer.errors import ScheduleError, Workaround
from explainer.extract.line_shapes import CRONTAB
from explainer.from_english.meaning import ParsedPhrase, parse_cycle_phrase, parse_phrase
from explainer.from_english.messages import MESSAGES, notes_on_assumptions, translate_phrase_error
from explainer.from_english.tokens import MAX_PHRASE
from explainer.inputs import zone_from
from explainer.syntax import Dialect, parse_as
from explainer.usecases.arguments import normalize_arguments, requested_translator

_INTERVAL_NOTE = message(
    "composing",
    "An interval counts elapsed time from the schedule's start, so start it at a moment when you "
    "want a run.",
)


class Composition(Struct, frozen=True):
    expressions: list[str]
    dialect: str
    description: str
    notes: list[str]
    timezone: str | None = None  # the zone that the scheduler must run in, if the words name one
    workaround: Workaround | None = None  # for the dialect that was named, or else for a crontab


def compose(
    text: str,
    dialect: DialectName | str | None = None,
    locale: str | None = None,
    clock: str | int | None = None,
) -> Composition:
    """Turn an English phrase, such as "every weekday at 9:30am", into cron expressions.

    Without a `dialect`, the first one that can express the phrase is used. Bad input raises a
    translated `ScheduleError`.
    """
    asked = normalize_arguments(text=text, dialect=dialect, locale=locale, clock=clock)
    return compose_for_zone(text, dialect, None, requested_translator(locale, asked["clock"]))


def compose_for_zone(
    text: str, dialect: str | None, chosen_zone: str | None, words: Translator
) -> Composition:
    """Do the work of `compose`, for a scheduler whose time zone the user may have chosen.

    A workaround is written for `chosen_zone` if there is one, and else for the phrase's own zone.
    """
    wanted = None
    try:
        wanted = dialect_named(dialect) if dialect else None
        if len(text) > MAX_PHRASE:
            raise ScheduleError("too-long", limit=MAX_PHRASE)
        wish = parse_phrase(text)
    except ScheduleError as error:
        seconds = error.values.get("interval")
        instead = ParsedPhrase(Interval(seconds)) if seconds else None
        offer = (
            _offer_date_test(text, None, wanted, chosen_zone, words)
            if error.code == "uneven-rhythm"
            else None
        )
        raise _explain_failure(error, text, instead, offer, words) from None
    try:
        to, expressions = _write_in_first_dialect(wish, [wanted] if wanted else DETECTED.values())
    except ScheduleError as error:
        offer = (
            _offer_date_test(text, wish, wanted, chosen_zone, words)
            if error.code in NEEDS_DATE_TEST
            else None
        )
        if error.code == "cannot-say-interval" and DAY % error.values["seconds"]:
            error = ScheduleError("uneven-rhythm", span=wish.rhythm_span)
        elif isinstance(wish.timing, Union) and error.values.pop("calendar", None):
            # Quote the whole phrase, not the days of the one line that was refused.
            error.values["days"] = shown(text, words)
        raise _explain_failure(error, text, wish if wanted else None, offer, words) from None

    lines = [parse_as(expression, to).timing for expression in expressions]
    placed = _apply_zone(wish, to)
    notes = list(notes_on_lines(lines, to, words))
    if isinstance(lines[0], Interval):
        notes.append(words.say(*_INTERVAL_NOTE))
    elif len(lines) > 1:
        notes += _alternative(wish, words, most_lines=1)[:1]
    notes += notes_on_assumptions(wish, words)
    zone = wish.timezone
    if zone and calendars_of(lines[0]):
        notes += _notes_on_zone(zone, placed, lines[0], to, words)
        zone = "UTC" if to.zone_place == "none" else zone
    description = describe_timing(lines[0] if len(lines) == 1 else placed.timing, words)
    if not wanted and not _fits_crontab(expressions[0]):
        notes.append(words.say("composing", "A crontab will not take this line."))
    # An interval drifts against the clock, so a date test is offered beside it too.
    may_need_test = isinstance(lines[0], Interval) or not (wanted or to is CRONTAB)
    offer = _offer_date_test(text, wish, wanted, chosen_zone, words) if may_need_test else None
    notes = list(dict.fromkeys(notes + offer.notes)) if offer else notes
    workaround = offer.workaround if offer else None
    return Composition(expressions, to.name, description, notes, zone, workaround)


def _fits_crontab(expression: str) -> bool:
    try:
        parse_as(expression, CRONTAB)
    except ScheduleError:
        return False
    return True


class _Offer(Struct, frozen=True):
    workaround: Workaround
    notes: list[str]


def _offer_date_test(
    text: str,
    wish: ParsedPhrase | None,
    to: Dialect | None,
    chosen_zone: str | None,
    words: Translator,
) -> _Offer | None:
    """Build a cron line and a shell condition on `date` that give an English phrase's days.

    This serves phrases such as "every other Monday". `wish` is the parsed `text`, or None if it did
    not parse. The line is for dialect `to`, or else a crontab. Return it with notes, or None if
    there is no such workaround.
    """
    to, now, cycle = to or CRONTAB, datetime.now(UTC), parse_cycle_phrase(text)
    if not (wish := cycle[0] if cycle else wish):
        return None
    name = chosen_zone or wish.timezone
    timing, zone = wish.timing, zone_from(name) if name else None
    if cycle:
        timing = starting_next(calendars_of(timing), cycle[1], zone or zone_from("UTC"), now)
    if not (workaround := build_workaround(timing, to, zone, now)):
        return None
    notes = notes_on_workaround(timing, to, zone, now, words)
    return _Offer(workaround, notes + notes_on_assumptions(wish, words))


def _apply_zone(wish: ParsedPhrase, to: Dialect) -> Moved:
    """Return a parsed English phrase's schedule, adapted to its time zone as dialect `to` needs.

    The zone goes into the expression if the dialect allows that. For a scheduler that has only UTC,
    the times are moved to UTC, or `ScheduleError` is raised. Otherwise nothing changes.
    """
    if not (wish.timezone and (calendars := calendars_of(wish.timing))):
        return Moved(wish.timing)
    zone = zone_from(wish.timezone)
    if to.zone_place in ZONE_IN_LINE:
        named = tuple(replace(each, zone=iana_name(zone)) for each in calendars)
        return Moved(combine_calendars(named))
    if to.zone_place != "none" or zone.key == "UTC":
        return Moved(wish.timing)
    try:
        return move_to_zone(wish.timing, zone, zone_from("UTC"), datetime.now(UTC))
    except ScheduleError:
        error = ScheduleError("cannot-shift", zone="UTC")
        error.dialect = to.name
        raise error from None


def _notes_on_zone(
    zone: str, placed: Moved, line: Timing, to: Dialect, words: Translator
) -> Iterator[str]:
    if to.zone_place == "none" and zone != "UTC":
        yield words.say(*REFUSALS["only-utc"], dialect=to.title)
        yield words.say(*TIMES_ARE_MOVED, zone=words.literal(zone), other_zone="UTC")
        yield from notes_on_misses(placed, words)
    elif not calendars_of(line)[0].zone:
        yield words.say(
            "composing",
            "These times are in {zone}, so the scheduler must be set to that time zone.",
            zone=words.literal(zone),
        )


def _write_in_first_dialect(
    wish: ParsedPhrase, dialects: Iterable[Dialect]
) -> tuple[Dialect, list[str]]:
    """Return the first of `dialects` that can express the phrase, with its expressions.

    If none can, raise the first dialect's error.
    """
    errors = []
    for dialect in dialects:
        try:
            return dialect, _write(wish, dialect)
        except ScheduleError as error:
            errors.append(error)
    raise errors[0]


def _write(wish: ParsedPhrase, to: Dialect) -> list[str]:
    """Write a parsed English phrase as expressions in dialect `to`, or raise `ScheduleError`.

    One line is preferred, then an interval such as `@every 90m`, then several lines.
    """
    as_interval = None
    if wish.interval and wish.interval.seconds >= to.shortest_interval:
        with suppress(ScheduleError):
            as_interval = write(wish.interval, to)
    try:
        lines = write(_apply_zone(wish, to).timing, to)
    except ScheduleError:
        if as_interval:
            return as_interval
        raise
    if isinstance(wish.timing, Interval) and wish.timing.seconds < to.shortest_interval:
        raise ScheduleError("uneven-rhythm", span=wish.rhythm_span)
    return as_interval if as_interval and len(lines) > 1 else lines


def _explain_failure(
    error: ScheduleError,
    text: str,
    wish: ParsedPhrase | None,
    offer: _Offer | None,
    words: Translator,
) -> ScheduleError:
    """Translate an error about the English phrase `text`, add advice to it, and return it.

    The advice is the shell workaround in `offer`, or else another dialect that can express `wish`,
    the parsed phrase.
    """
    if error.code in MESSAGES:
        translate_phrase_error(error, text, words)
    else:
        error.values.setdefault("dialect", "cron")
        translate_refusal(error, words)
    error.fix = _correct_spelling(text, error)
    error.workaround = offer.workaround if offer else None
    advice = offer.notes if offer else _alternative(wish, words) if wish else []
    error.message = words.joined(error.message, *advice)
    return error


def _correct_spelling(text: str, error: ScheduleError) -> str | None:
    """Return the phrase with the misspelt word that `error` points at corrected.

    Return None if the error suggests no word, or if the result would still not parse.
    """
    if error.span and (word := error.values.get("suggestion")):
        fixed = f"{text[: error.span[0]]}{word}{text[error.span[1] :]}"
        with suppress(ScheduleError):
            parse_phrase(fixed)
            return fixed
    return None


def _alternative(wish: ParsedPhrase, words: Translator, most_lines: int = MAX_LINES) -> list[str]:
    for to in DETECTED.values():
        with suppress(ScheduleError):
            if len(expressions := _write(wish, to)) <= most_lines:
                offer = words.say(
                    "composing",
                    "{dialect} can do it with {expressions}.",
                    dialect=to.title,
                    expressions=words.all_of([words.quoted(each) for each in expressions]),
                )
                is_interval = isinstance(parse_as(expressions[0], to).timing, Interval)
                return [offer, words.say(*_INTERVAL_NOTE)] if is_interval else [offer]
    return []
