"""Evaluates an expression in code, such as `ZoneInfo("Asia/Tokyo")`, to a time zone."""

import re
from collections.abc import Callable, Iterable

import pytz
from msgspec.structs import replace

from explainer.extract.job import Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.origins import defaults_behind, missing_variable
from explainer.extract.source.source import SPREAD, Code, Source
from explainer.extract.source.values import evaluate_string, is_null, resolved
from explainer.inputs.zones import windows_zone

# The calls whose first argument names a zone.
_MAKERS = lazy_regex(
    r"(?i)zoneinfo|\w*time_?zone(?:info|byid|fromid)?|gettz|tz|of|get|parse_timezone|localize"
)
_UTC = lazy_regex(r"(?:[\w.]+\.)?(?:utc|UTC|Utc|tzutc\(\))")
_MACHINE = lazy_regex(r"(?:[\w.]+\.)?(?:get_localzone|tzlocal|getDefault|systemDefault)\(\)")
_NAIVE = lazy_regex(r"datetime|days_ago|today|now|utcnow|yesterday|parse|strptime|combine|naive")
_ZONE_FIRST = ("today", "now", "yesterday", "timezone", "in_timezone", "in_tz", "astimezone")
_ZONE_FIRST_IN_JAVA = ("atZone", "atStartOfDay", "atOffset", "toInstant")


UNKNOWN_ZONE = Zone(None)


def evaluate_zone(code: Code | None, depth: int = 0) -> Zone | None:
    """Evaluate an expression like `ZoneInfo("UTC")` to a `Zone`, or None if it sets no zone.

    If it sets a zone that cannot be worked out, the result's `name` is None.
    """
    if not code or is_null(code) or not (zone := _zone_named(code, depth)):
        return None
    if zone.name is None:
        return replace(zone, needs=missing_variable(code))
    return replace(zone, assumed=defaults_behind(code))


def _zone_named(code: Code, depth: int) -> Zone | None:
    final = resolved(code)
    if name := evaluate_string(final):
        return Zone(name, final.start + 1)
    if _UTC.fullmatch(final.masked):
        return Zone("UTC", final.start + 1)
    if _MACHINE.fullmatch(final.masked):
        return None
    call = final.only_call()
    if call and call.method == "timedelta" and not call.positional:
        hours = call.keywords["hours"].masked if set(call.keywords) == {"hours"} else ""
        return offset_zone(hours, 1)
    if call and depth < 4 and _MAKERS.fullmatch(call.method):
        inner = call.argument(0, "name", "key", "zone", "offset")
        # A bare `get("KEY")` reads a setting.
        is_setting = call.method.lower() == "get" and "z" not in call.name.lower()
        return (not is_setting and evaluate_zone(inner, depth + 1)) or UNKNOWN_ZONE
    return UNKNOWN_ZONE


def zone_of_date(date: Code, depth: int = 0) -> Zone | None:
    """Return the time zone of a datetime expression in code, or None if the datetime is naive.

    If that cannot be worked out, return a `Zone` whose `name` is None.
    """
    first, *shifts = resolved(date).split(r"\s[-+]\s")
    if shifts and depth < 4:
        return zone_of_date(first, depth + 1)
    calls = first.calls()
    text = evaluate_string(calls[0].argument(0) if calls else first) or ""
    if offset := re.search(r"[T ][\d:.]++([-+]\d\d):?(\d\d)$", text):
        return offset_zone(offset[1], 1) if offset[2] == "00" else UNKNOWN_ZONE
    if not calls:
        return None if text else UNKNOWN_ZONE
    for call in reversed(calls):
        if zone := zone_among(call.keywords, "tz", "tzinfo"):
            return zone
        if call.method == "datetime" and (eighth := evaluate_zone(call.argument(7))):
            return eighth
        if call.method in (*_ZONE_FIRST, *_ZONE_FIRST_IN_JAVA) and call.positional:
            return evaluate_zone(call.positional[0])
        if call.method in ("localize", "convert", "datetime") and "." in call.name:
            owner = first.head(call.name.rindex("."))
            if (zone := evaluate_zone(owner)) and (zone.name or call.method != "datetime"):
                return zone
    name = calls[0].name
    if name in ("pendulum.datetime", "pendulum.parse") or (
        name in ("datetime", "parse") and first.source.has(rf"pendulum import [\w, ]*\b{name}\b")
    ):
        return Zone("UTC")  # their default for `tz`
    return None if _NAIVE.fullmatch(calls[0].method) else UNKNOWN_ZONE


def offset_zone(number: str, per_hour: int) -> Zone:
    """Return the zone for a UTC offset: `Etc/GMT-9` for +9 hours, as IANA reverses the sign.

    `number` is the offset as text, in hours if `per_hour` is 1, or in minutes if it is 60. If it is
    not a whole number of hours, return `UNKNOWN_ZONE`.
    """
    if not re.fullmatch(r"[-+]?[0-9]{1,4}", number) or int(number) % per_hour:
        return UNKNOWN_ZONE
    return Zone(f"Etc/GMT{-int(number) // per_hour:+}" if int(number) else "UTC")


def zone_or_utc_offset(options: dict[str, Code], key: str) -> Zone | None:
    """Evaluate a JavaScript library's time zone option `key`, or else its `utcOffset` minutes.

    Return None if neither is set. If the zone cannot be worked out, the result's `name` is None.
    """
    zone = zone_among(options, key)
    if zone or is_null(options.get("utcOffset")):
        return zone
    return offset_zone(resolved(options["utcOffset"]).masked, 60)


def from_windows(zone: Zone | None) -> Zone | None:
    """Convert a Windows zone name like `Tokyo Standard Time` to IANA; leave others unchanged."""
    name = zone and zone.name and " " in zone.name and windows_zone(zone.name)
    return replace(zone, name=name) if zone and name else zone


def find_zone_by_suffix(words: str) -> str | None:
    """Find the IANA name that ends in these words: `Asia/Tokyo` for `Tokyo` or `ASIA_TOKYO`."""
    ending = "_" + words.upper().replace(" ", "_")
    names = (*pytz.common_timezones, *pytz.all_timezones)
    return next(
        (name for name in names if re.sub("[/-]", "_", f"_{name.upper()}").endswith(ending)), None
    )


def zone_among(options: dict[str, Code], *keys: str) -> Zone | None:
    """Evaluate the time zone option named by the first of `keys` that is in `options`.

    Return None if no zone is set. The result's `name` is None if the value cannot be worked out, or
    if no key is there but an unresolved `**kwargs` or `...spread` may hold one.
    """
    key = next((key for key in keys if key in options), None)
    return evaluate_zone(options[key]) if key else UNKNOWN_ZONE if SPREAD in options else None


def zone_matching(pattern: str, sources: Iterable[Source]) -> Zone | None:
    """Return the first regex group of the first match in `sources` as a time zone, or else None."""
    matches = (re.search(pattern, source.text) for source in sources)
    return next((Zone(found[1].strip()) for found in matches if found), None)


def nearest_zone(
    groups: Iterable[list[Source]], set_in: Callable[[Source], Iterable[Zone | None]]
) -> Zone | None:
    """Return the time zone that the nearest source files set, or None if no file sets one.

    `groups` holds lists of files, nearest first, and `set_in(file)` lists the zones that a file
    sets. The first group that sets any zone decides. If its zones differ from each other, the
    result is `UNKNOWN_ZONE`, a `Zone` whose `name` is None.
    """
    zones = (agreed_zone(zone for source in group for zone in set_in(source)) for group in groups)
    return next(filter(None, zones), None)


def agreed_zone(zones: Iterable[Zone | None]) -> Zone | None:
    """Return the zone that all of `zones` agree on, ignoring None, or None if that leaves nothing.

    If they differ, return `UNKNOWN_ZONE`, a `Zone` whose `name` is None.
    """
    named = {zone.name: zone for zone in sorted(filter(None, zones), key=lambda z: bool(z.assumed))}
    return UNKNOWN_ZONE if len(named) > 1 else next(iter(named.values()), None)
