"""Find a time zone by its city or country."""

from functools import lru_cache

import pytz

from explainer.describe import Translator
from explainer.engine.zone_guesses import OTHER_CITIES
from explainer.errors import ScheduleError
from explainer.inputs import zone_from
from explainer.inputs.zones import countries_by_zone


def _city_name(zone: str, words: Translator) -> str:
    city: str | None = words.locale.time_zones.get(zone, {}).get("city")
    return city or zone.rpartition("/")[2].replace("_", " ")


def _country_name(zone: str, words: Translator) -> str:
    return str(words.locale.territories.get(countries_by_zone()[zone], ""))


@lru_cache(maxsize=16)
def _zones_by_place(words: Translator) -> dict[str, str]:
    """Map translated names of cities, and of countries with one zone, to their time zones."""
    alone = (zones[0] for zones in pytz.country_timezones.values() if len(zones) == 1)
    countries = {_country_name(zone, words).casefold(): zone for zone in alone}
    return countries | {_city_name(zone, words).casefold(): zone for zone in countries_by_zone()}


def find_zone(typed: str, words: Translator) -> str:
    """Return the zone for a typed place: `America/New_York` for `new york`.

    Other text is unchanged.
    """
    try:
        return typed and zone_from(typed).key
    except ScheduleError:
        return _zones_by_place(words).get(typed.casefold(), typed)


def places_by_zone(words: Translator) -> dict[str, list[str]]:
    """Return each zone's city and country names, for the zone field's suggestions.

    Browsers suggest in this order, so the zones of large cities lead: India before Indiana.
    """
    zones = dict.fromkeys(["UTC", *OTHER_CITIES.values(), *countries_by_zone()])
    places = {zone: [_city_name(zone, words), _country_name(zone, words)] for zone in zones}
    for city, zone in OTHER_CITIES.items():
        places[zone].append(city)
    return places
