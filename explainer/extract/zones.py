"""The time zones that a paste names, by their IANA names."""

import re
from contextlib import suppress

from explainer.engine.zone_guesses import JAVA_ZONES
from explainer.engine.zones import exact_zone_name, zone_named
from explainer.errors import ScheduleError
from explainer.extract.job import Zone
from explainer.extract.line_shapes import split_line
from explainer.extract.placeholders import PLACEHOLDER
from explainer.inputs.zones import zone_from
from explainer.syntax import Dialect

_NAME = r"\(?(UTC|[A-Z][a-z]++/[A-Z][\w/+-]*+)\)?"
_ALONE = re.compile(rf"{_NAME}\Z")
_IN_PROSE = re.compile(rf"""["'`,]*+[ \t]++(?:in )?{_NAME}(?![\w+-])""")
_JAVA_OFFSET = re.compile(r"GMT([-+])0?(\d\d?)(?::?00)?")


def iana_name(zone: Zone, dialect: Dialect | None = None) -> str | None:
    """Return the zone's IANA name, accepting only the spellings that its scheduler accepts.

    None if the zone is not known, or is a crontab's `TZ`, which moves no job. Raises ScheduleError.
    """
    if zone.name is None or zone.variable == "TZ" or PLACEHOLDER.search(zone.name):
        return None
    is_javas = bool(dialect and dialect.java_zones)
    name = java_zone(zone.name) if is_javas else zone.name
    try:
        if zone.is_typed or (is_javas and re.match(r"GMT[-+]\d", name)):
            return zone_from(name).key
        return exact_zone_name(name, (0, 0)) if zone.is_exact or is_javas else zone_named(name).key
    except ScheduleError as error:
        error.span = None if zone.at is None else (zone.at, zone.at + len(zone.name))
        raise


def java_zone(name: str) -> str:
    """The IANA name for `GMT+8` or `JST`, which Java knows too."""
    if gmt := _JAVA_OFFSET.fullmatch(name):
        return f"Etc/GMT{'-' if gmt[1] == '+' else '+'}{gmt[2]}"  # IANA's sign is the opposite
    return JAVA_ZONES.get(name, name)


def zone_after_fields(text: str) -> str | None:
    """A zone written after the fields, as in `0 9 * * * (UTC)`."""
    zone = _if_known(_ALONE.match(split_line(text).rest))
    return zone.name if zone else None


def zone_in_prose(text: str, fields_end: int) -> Zone | None:
    """A zone named in a sentence, as in `it runs at 0 9 * * * Europe/Oslo`."""
    return _if_known(_IN_PROSE.match(text, fields_end))


def _if_known(found: re.Match[str] | None) -> Zone | None:
    """The zone, or None and no error: an unknown name may be a command."""
    with suppress(ScheduleError):
        return Zone(zone_named(found[1]).key, found.start(1)) if found else None
    return None
