"""The time zones that a paste names, by their IANA names."""

import re
from contextlib import suppress

from msgspec import Struct

from explainer.engine.zones import zone_named
from explainer.errors import ScheduleError
from explainer.extract.line_shapes import split_line
from explainer.extract.placeholders import PLACEHOLDER
from explainer.inputs.zones import zone_from
from explainer.syntax import Dialect
from explainer.syntax.java_zones import JAVA_ZONES

_NAME = r"\(?(UTC|[A-Z][a-z]++/[A-Z][\w/+-]*+)\)?"
_ALONE = re.compile(rf"{_NAME}\Z")
_IN_PROSE = re.compile(rf"""["'`,]*+[ \t]++(?:in )?{_NAME}(?![\w+-])""")
_JAVA_OFFSET = re.compile(r"GMT([-+])0?(\d\d?)(?::?00)?")


class Zone(Struct, frozen=True):
    """A zone as the surroundings of a schedule write it."""

    name: str | None  # None where it is set, but to a value that is not known
    at: int = 0
    variable: str | None = None  # `CRON_TZ` or `TZ`, where a crontab's line sets it
    is_typed: bool = False  # by a person, so that an offset or a city will do

    @property
    def is_unknown(self) -> bool:
        return self.variable != "TZ" and (self.name is None or bool(PLACEHOLDER.search(self.name)))

    def iana_name(self, dialect: Dialect | None = None) -> str | None:
        """None if it is not known, or is a `TZ`, which moves no job. Raises ScheduleError."""
        if self.name is None or self.is_unknown or self.variable == "TZ":
            return None
        is_javas = dialect and dialect.java_zones
        name = java_zone(self.name) if is_javas else self.name
        is_lenient = self.is_typed or (is_javas and name.startswith("GMT"))
        try:
            return (zone_from(name) if is_lenient else zone_named(name)).key
        except ScheduleError as error:
            error.span = self.at, self.at + len(self.name)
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
