"""Finds time zones next to a schedule, and converts them to IANA names such as `Europe/Oslo`."""

import re

from explainer.engine.zone_guesses import JAVA_ZONES
from explainer.engine.zones import exact_zone_name, zone_named
from explainer.errors import ScheduleError
from explainer.extract.job import Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import CRONTAB_FIELDS, split_line
from explainer.extract.placeholders import PLACEHOLDER
from explainer.inputs.zones import zone_from
from explainer.syntax import Dialect

_REGION = r"(?i:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)/"
_NAME = (
    rf"(?:UTC|GMT) ?[-+][\d:]++|[-+]\d\d:\d\d|(?:{_REGION}|[A-Z][a-z]++/(?=[A-Z]))[\w/+-]++"
    r"|(?:(?!Time)[A-Z][A-Za-z]++ ){1,3}[Tt]ime|[A-Z]{2,4}+|utc"
)
# Other words in lower case may be commands, as `cat` is.
_AT_END = lazy_regex(rf"(?<=\S)[ \t]++(?:in |- )?[(\[]?({_NAME}|[ecmp][sd]t|ces?t|gmt)[)\]]?\Z")
_IN_PROSE = lazy_regex(rf"""["'`,]*+[ \t]++(?:in )?\(?({_NAME})\)?(?![\w+-])""")
_JAVA_OFFSET = lazy_regex(r"GMT([-+])0?(\d\d?)(?::?00)?")


def iana_name(zone: Zone, dialect: Dialect | None = None) -> str | None:
    """Return the zone's IANA name, or raise ScheduleError if its scheduler rejects the spelling.

    Returns None if the zone is an unresolved variable, or is a crontab's `TZ`, which does not
    affect when jobs run.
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
    """Convert a Java zone ID such as `GMT+8` or `JST` to its IANA name; leave others unchanged."""
    if gmt := _JAVA_OFFSET.fullmatch(name):
        return f"Etc/GMT{'-' if gmt[1] == '+' else '+'}{gmt[2]}"  # IANA's sign is the opposite
    return JAVA_ZONES.get(name, name)


def variable_zone(variable: str, value: str, earlier: Zone | None) -> Zone | None:
    """Return the zone in effect after a crontab's `CRON_TZ=value` or `TZ=value` line.

    `earlier` is the zone in effect before that line. A `TZ` line does not override an earlier
    `CRON_TZ`.
    """
    if variable == "TZ" and earlier and earlier.variable != "TZ":
        return earlier
    name = None if PLACEHOLDER.search(value) else value
    return Zone(name, variable=variable, is_exact=True) if value else None


def zone_after_fields(text: str) -> tuple[str, Zone] | None:
    """Split `0 9 * * 1-5 UTC+2`, `... EST` or `... (Europe/Oslo)` into its schedule and zone.

    Return None unless the text is a complete schedule followed by a zone.
    """
    if not (found := _AT_END.search(text, max(len(text) - 60, 0))):
        return None
    line, zone = split_line(text[: found.start()]), _zone_if_known(found)
    is_complete = line.fields >= CRONTAB_FIELDS or line.schedule.startswith(("@", "cron"))
    return (line.schedule, zone) if zone and is_complete and not line.rest else None


def zone_in_prose(text: str, fields_end: int) -> Zone | None:
    """Return the zone that a sentence names after a schedule: `it runs at 0 9 * * * Europe/Oslo`.

    `fields_end` is the offset at which the schedule ends. Return None if no zone follows it.
    """
    return _zone_if_known(_IN_PROSE.match(text, fields_end))


def _zone_if_known(found: re.Match[str] | None) -> Zone | None:
    """Return the zone that a word is meant as, or None if it is likelier a command.

    A misspelt `America/NewYork` and an ambiguous `IST` count, so that they get their error later.
    """
    if not found:
        return None
    try:
        zone_from(found[1])
    except ScheduleError as error:
        if not (error.values.get("choices") or re.match(_REGION, found[1])):
            return None
    return Zone(found[1], found.start(1), is_typed=True)
