"""Parses a bare expression for a given scheduler: a line of fields, or a word like `@reboot`."""

import re
from datetime import datetime

from msgspec.structs import replace

from explainer.engine.days import Days
from explainer.engine.timing import LAST_YEAR, Calendar, ClockRule, Reboot, Union, calendars_of
from explainer.engine.zones import exact_zone_name
from explainer.errors import ScheduleError
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.line import parse_line, whole_span

MAX_EXPRESSION, MAX_LINES = 1000, 30
_ZONE_PREFIX = re.compile(r"(?:CRON_)?TZ=(?P<zone>\S++) \s*+(?P<schedule>(?!\w*TZ=).*\S)", re.S)


def parse_as(text: str, dialect: Dialect, seed: str | None = None) -> Parsed:
    """Parse a bare expression as the scheduler `dialect` does. Raises ScheduleError.

    `seed` is a Jenkins job's name, which decides what `H` stands for.
    """
    try:
        if len(text) > MAX_EXPRESSION:
            raise ScheduleError("too-long", limit=MAX_EXPRESSION)
        bare = text.strip()
        if not bare:
            raise ScheduleError("empty")
        if not (text.isascii() and text.isprintable()):
            _check_characters(text, dialect)
        if text != bare and dialect.syntax.refused_blank:
            _check_outer_blanks(text, dialect.syntax.refused_blank)
        if dialect.grammar:
            return dialect.grammar(text, dialect, seed)
        if bare[0] > "?":  # not a digit or a star
            if dialect.takes_zone_prefix and (prefix := _ZONE_PREFIX.match(text)):
                return _parse_with_zone(prefix, dialect)
            for keyword, read in dialect.keywords.items():
                if bare.lower().startswith(keyword):  # `@REBOOT` gets this parser's error
                    return read(text, dialect, seed)
            if dialect.wrapper and bare.startswith(f"{dialect.wrapper}("):
                return _parse_wrapped(text, dialect)
        return parse_line(text, dialect)
    except ScheduleError as error:
        error.dialect, error.expression, error.expression_span = dialect.name, text, error.span
        raise


def parse_lines(text: str, dialect: Dialect, seed: str | None = None) -> Parsed:
    """Parse one or more lines as a single schedule, which runs whenever any of the lines does.

    Our fixes and conversions can need several lines, even for a scheduler that takes one a job.
    """
    written = [line for line in text.splitlines() if line.strip()] if "\n" in text else ()
    if len(written) < 2 or dialect.takes_lines:
        return parse_as(text, dialect, seed)
    if len(written) > MAX_LINES:
        raise ScheduleError("too-many-lines", limit=MAX_LINES)
    lines = tuple(parse_as(line, dialect, seed) for line in written)
    calendars = tuple(calendar for line in lines for calendar in calendars_of(line.timing))
    if len(calendars) != len(lines):
        raise ScheduleError("several-schedules")
    expression = "\n".join(line.expression for line in lines)
    fields = tuple(field for line in lines for field in line.fields)
    return Parsed(dialect, expression, Union(calendars), fields, lines=lines)


def _check_outer_blanks(text: str, refused: str) -> None:
    if found := re.search(refused, text):
        at = found.start(found.lastindex or 0)
        error = bad_character(text[at], at)
        error.fix = text.strip()
        raise error


def _parse_with_zone(prefix: re.Match[str], dialect: Dialect) -> Parsed:
    """Parse an expression that starts with a time zone, as in `CRON_TZ=Asia/Tokyo 0 0 9 * * *`."""
    zone = exact_zone_name(prefix["zone"], prefix.span("zone"))
    try:
        parsed = parse_as(prefix["schedule"], dialect)
    except ScheduleError as error:
        raise error.shifted(prefix.start("schedule")) from None
    timing = parsed.timing
    timing = replace(timing, zone=zone) if isinstance(timing, Calendar) else timing
    return replace(parsed, expression=" ".join(prefix[0].split()), timing=timing)


def _check_characters(text: str, dialect: Dialect) -> None:
    blanks = r"\t\r\n" if dialect.syntax.tabs_separate else r"\r\n"
    # A comment line, which only Jenkins has, may be in any script.
    for found in re.finditer(rf"(?m)^[ \t]*#.*|([^ -~{blanks}])", text):
        if found[1] or (not dialect.grammar and not found[0].isascii()):
            raise bad_character(found[0][0], found.start())


def bad_character(character: str, at: int) -> ScheduleError:
    codepoint = f"U+{ord(character):04X}"
    return ScheduleError("bad-character", span=(at, at + 1), value=character, codepoint=codepoint)


def _parse_wrapped(text: str, dialect: Dialect) -> Parsed:
    opened, end = text.index("(") + 1, whole_span(text)[1]
    if text[end - 1] != ")":
        raise ScheduleError("unclosed-bracket", span=(opened - 1, opened))
    try:
        return parse_line(text[opened : end - 1], dialect)
    except ScheduleError as error:
        raise error.shifted(opened) from None


def expression_error(code: str, text: str) -> ScheduleError:
    """Build an error that points at the whole expression, and not at one field."""
    return ScheduleError(code, span=whole_span(text), value=text.strip())


def read_reboot(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    if text.strip() != "@reboot":
        raise expression_error("unknown-alias", text)
    return Parsed(dialect, "@reboot", Reboot())


def single_run_calendar(moment: datetime, rule: ClockRule, zone: str | None = None) -> Calendar:
    """Build a schedule that runs just once, at the date and time of day of `moment`."""
    time = (moment.second,), (moment.minute,), (moment.hour,)
    date = Days(1 << moment.day), (moment.month,), (moment.year,)
    return Calendar(*time, *date, rule, LAST_YEAR, zone)
