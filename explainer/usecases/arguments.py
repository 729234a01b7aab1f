"""Argument handling that the library's functions share."""

from datetime import date, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from explainer.describe import Translator, get_translator
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.dialects import DETECTED, dialect_named
from explainer.engine.timing import calendars_of
from explainer.errors import ScheduleError, wrong_type
from explainer.extract import Reading, read_expression, read_paste
from explainer.inputs import zone_from

_REQUIRED = ("expression", "text", "at", "first", "second")


def normalize_arguments(**arguments: object) -> dict[str, Any]:
    """Check the types of a library call's arguments, and turn them into what the HTTP API gets.

    A `ZoneInfo` becomes its name, a datetime ISO text, and `clock=24` becomes `"24"`. Raises
    TypeError for an argument of the wrong type.
    """
    for name, value in arguments.items():
        if name == "count":
            if not isinstance(value, int) or isinstance(value, bool):
                raise wrong_type(name, value, "an int")
        elif name == "bare":
            if not isinstance(value, bool):
                raise wrong_type(name, value, "a bool")
        elif not isinstance(value, str) and (value is not None or name in _REQUIRED):
            arguments[name] = _as_text(name, value)
    return arguments


def _as_text(name: str, value: Any) -> str:
    if name.endswith("timezone"):
        try:
            return zone_from(value, name).key
        except ScheduleError as error:
            raise explain_refusal(error, get_translator()) from None
    if name in ("after", "at"):
        if not isinstance(value, date):
            raise wrong_type(name, value, "a datetime, a date or a str")
        return value.isoformat()
    if name == "clock" and isinstance(value, int):
        return str(value)
    raise wrong_type(name, value, "a str")


def requested_translator(locale: str | None, clock: str | None) -> Translator:
    """Return the translator for a user's locale, with the 12 or 24 hour clock if they chose one.

    The error for a bad locale is in English, and that for a bad clock in the user's language.
    """
    words = None
    try:
        words = get_translator(locale or "en")
        return get_translator(locale or "en", clock) if clock else words
    except ScheduleError as error:
        raise explain_refusal(error, words or get_translator()) from None


def read(paste: str, dialect: str | None, seed: str | None) -> Reading:
    return read_paste(paste, dialect_named(dialect) if dialect else None, seed)


def read_bare(expression: str, dialect: str | None, seed: str | None) -> Reading:
    """Parse a cron expression that has no text around it, such as a command or YAML.

    `seed` is a Jenkins job's name. If no `dialect` is given, an error from any but the default
    dialect is marked as `guessed`, so that its message names no scheduler.
    """
    named = dialect_named(dialect) if dialect else None
    try:
        return read_expression(expression, named, seed)
    except ScheduleError as error:
        error.guessed = not named and error.dialect != next(iter(DETECTED))
        if error.code == "hours-or-date":  # its message offers systemd
            error.code = "unknown-syntax"
        raise


def schedulers_zone(reading: Reading, asked: str | tzinfo | None) -> ZoneInfo:
    """Choose the zone that the scheduler runs in.

    A zone within the expression wins, then the one that the caller `asked` for, then one in the
    text around the expression. Without any, or if the scheduler knows no zones, it is UTC.
    """
    zone = zone_from(asked or reading.timezone or "UTC")
    if reading.parsed.dialect.zone_place == "none":
        return zone_from("UTC")
    own_zones = {calendar.zone for calendar in calendars_of(reading.parsed.timing)}
    return zone_from(own_zones.pop() or zone) if len(own_zones) == 1 else zone
