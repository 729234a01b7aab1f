"""Parses a time zone from a name, an offset, a place or a tzinfo."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

import pytz
from babel.core import get_global

from explainer.engine.zone_guesses import zones_meant_by
from explainer.engine.zones import NamedZone, fixed_zone, offset_at, zone_named
from explainer.errors import ScheduleError, unknown_name, wrong_type

TimeZone = str | tzinfo

# In a query string an unescaped `+` arrives as a space, so `UTC 2` and `05:30` are ahead of UTC.
_OFFSET = r"(?i)(?:(?:UTC|GMT) ?(?=[-+\d])|(?=[-+]|\d\d:))([-+]?) ?(\d\d?)(?::?([0-5]\d))?"
_MINUTE = timedelta(minutes=1)
_FARTHEST_HOUR = 18  # as in Java; no clock has been further from UTC


def zone_from(given: TimeZone, field: str = "timezone") -> ZoneInfo:
    """Return the time zone for a tzinfo, or for text as a user would type it.

    The text can be an IANA or Windows name, an offset, a city, a country or an abbreviation. Raises
    ScheduleError for the argument `field`; if the name is ambiguous, the error lists `choices`.
    """
    try:
        if isinstance(given, str):
            return _parse_zone(given[:100])  # cut first, since the cache keeps its key
        if isinstance(given, NamedZone):
            return given
        if not isinstance(given, tzinfo):
            raise wrong_type(field, given, "a zone's name or a tzinfo")
        return _convert_tzinfo(given)
    except ScheduleError as error:
        error.field = field
        raise


def windows_zone(name: str) -> str | None:
    """Return the IANA name for a Windows zone such as `W. Europe Standard Time`, or None."""
    found = _windows_zones().get(name.casefold())
    return current_name(found) if found else None


def current_name(zone: str) -> str:
    """Return a zone's current IANA name: `Asia/Calcutta` gives `Asia/Kolkata`.

    CLDR and Chrome still use the old names. An unknown zone gives an empty string.
    """
    renamed: str = get_global("zone_aliases").get(zone, zone)
    if zone not in countries_by_zone() and renamed in countries_by_zone():
        return renamed
    return zone if zone in pytz.all_timezones_set else ""


@cache
def countries_by_zone() -> dict[str, str]:
    """Map the name of each time zone that some country uses to that country's ISO code."""
    pairs = ((zone, code) for code, zones in pytz.country_timezones.items() for zone in zones)
    return {"UTC": "", **dict(sorted(pairs))}


@cache
def _windows_zones() -> dict[str, str]:
    return {name.casefold(): zone for name, zone in get_global("windows_zone_mapping").items()}


def _find_zone_name(zone: tzinfo | None) -> str | None:
    """Return the IANA name of a zoneinfo, pytz or dateutil zone, or None if it has none."""
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    path: str = getattr(zone, "_filename", "").rpartition("zoneinfo/")[2]
    return path if path and path in pytz.all_timezones_set else None


def _convert_tzinfo(zone: tzinfo) -> ZoneInfo:
    if name := _find_zone_name(zone):
        return _parse_zone(name)
    offset = zone.utcoffset(None)
    if offset is None and type(zone).__name__ == "tzlocal":  # dateutil's, which has no name
        from tzlocal import get_localzone_name

        return _parse_zone(get_localzone_name() or repr(zone))
    if offset is None or offset % _MINUTE:
        raise unknown_name("timezone", repr(zone), ())
    return fixed_zone(offset // _MINUTE)


@lru_cache(maxsize=1024)
def _parse_zone(typed: str) -> ZoneInfo:
    name = " ".join(typed.replace("−", "-").replace("–", "-").split()).strip("\"'“”‘’")
    if name.upper() in ("UTC", "Z"):
        return fixed_zone(0)
    if (offset := re.fullmatch(_OFFSET, name, re.ASCII)) and int(offset[2]) <= _FARTHEST_HOUR:
        minutes = int(offset[2]) * 60 + int(offset[3] or 0)
        return fixed_zone(-minutes if offset[1] == "-" else minutes)
    with suppress(pytz.UnknownTimeZoneError):
        return zone_named(str(pytz.timezone(name.replace(" ", "_"))))
    if windows := windows_zone(name):
        return zone_named(windows)
    place = re.sub(r"(?i)( standard| daylight| summer)? time$", "", name)
    choices = _drop_duplicate_zones(zones_meant_by(place))
    if len(choices) > 1:
        raise unknown_name("timezone", name, (), *choices)
    return zone_named(choices[0] if choices else place)


def _drop_duplicate_zones(names: tuple[str, ...]) -> list[str]:
    """Keep only the first of any zones that have the same UTC offsets this year.

    Argentina has a dozen zones that differ only in the past, so "Argentina" is not ambiguous.
    """
    year = datetime.now(UTC).year
    seasons = [datetime(year, month, 1, tzinfo=UTC) for month in (1, 7)]
    by_offsets: dict[object, str] = {}
    for name in names:
        by_offsets.setdefault(tuple(offset_at(zone_named(name), day) for day in seasons), name)
    return list(by_offsets.values())
