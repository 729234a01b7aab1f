"""Finds a Rails application's time zone, and converts names like "Hawaii" to IANA names."""

import re

from explainer.extract.job import Zone
from explainer.extract.source.files import sources_near
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.zones import evaluate_zone, find_zone_by_suffix

# ActiveSupport's names, except those that are just the city of an IANA name.
_NAMES = {
    "International Date Line West": "Etc/GMT+12",
    "Midway Island": "Pacific/Midway",
    "American Samoa": "Pacific/Pago_Pago",
    "Hawaii": "Pacific/Honolulu",
    "Alaska": "America/Juneau",
    "Pacific Time (US & Canada)": "America/Los_Angeles",
    "Mountain Time (US & Canada)": "America/Denver",
    "Arizona": "America/Phoenix",
    "Central Time (US & Canada)": "America/Chicago",
    "Saskatchewan": "America/Regina",
    "Guadalajara": "America/Mexico_City",
    "Central America": "America/Guatemala",
    "Eastern Time (US & Canada)": "America/New_York",
    "Indiana (East)": "America/Indiana/Indianapolis",
    "Quito": "America/Lima",
    "Atlantic Time (Canada)": "America/Halifax",
    "Newfoundland": "America/St_Johns",
    "Brasilia": "America/Sao_Paulo",
    "Georgetown": "America/Guyana",
    "Greenland": "America/Nuuk",
    "Mid-Atlantic": "Atlantic/South_Georgia",
    "Cape Verde Is.": "Atlantic/Cape_Verde",
    "Edinburgh": "Europe/London",
    "Bern": "Europe/Zurich",
    "West Central Africa": "Africa/Algiers",
    "Pretoria": "Africa/Johannesburg",
    "St. Petersburg": "Europe/Moscow",
    "Abu Dhabi": "Asia/Muscat",
    "Ekaterinburg": "Asia/Yekaterinburg",
    "Astana": "Asia/Almaty",
    "Islamabad": "Asia/Karachi",
    "Chennai": "Asia/Kolkata",
    "Mumbai": "Asia/Kolkata",
    "New Delhi": "Asia/Kolkata",
    "Sri Jayawardenepura": "Asia/Colombo",
    "Hanoi": "Asia/Bangkok",
    "Beijing": "Asia/Shanghai",
    "Osaka": "Asia/Tokyo",
    "Sapporo": "Asia/Tokyo",
    "Canberra": "Australia/Melbourne",
    "Solomon Is.": "Pacific/Guadalcanal",
    "New Caledonia": "Pacific/Noumea",
    "Marshall Is.": "Pacific/Majuro",
    "Wellington": "Pacific/Auckland",
    "Nuku'alofa": "Pacific/Tongatapu",
    "Tokelau Is.": "Pacific/Fakaofo",
    "Chatham Is.": "Pacific/Chatham",
    "Samoa": "Pacific/Apia",
}


@once_per_source
def rails_setting(source: Source, name: str) -> Code | None:
    """Find the code assigned to the Rails setting `config.NAME`, or return None if it is not set.

    This file is searched first, then `production.rb`, then `application.rb`.
    """
    homes = sources_near(source, "config/environments/production.rb", "config/application.rb")
    setting = rf"\bconfig\.{re.escape(name)}\s*+="
    return next((value for home in (source, *homes) for value in home.values_after(setting)), None)


@once_per_source
def rails_zone(source: Source, setting: str) -> Zone | None:
    """Return the time zone in the Rails setting `config.SETTING`, with its IANA name.

    Return None if it is not set. If the zone cannot be worked out, the result's `name` is None.
    """
    zone = evaluate_zone(rails_setting(source, setting))
    if not zone or not zone.name or "/" in zone.name:
        return zone
    return Zone(_NAMES.get(zone.name) or find_zone_by_suffix(zone.name), zone.at)
