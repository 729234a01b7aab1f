"""Maps what people type for a time zone, such as `PST`, `Mumbai` or `Germany`, to IANA names."""

from functools import cache
from unicodedata import normalize

import pytz

# A word that stands under several zones is ambiguous; the likeliest zone comes first.
_WORDS_BY_ZONE = {
    "America/New_York": "ET, EST, EDT, Eastern",
    "America/Chicago": "CT, CST, CDT, Central",
    "America/Denver": "MT, MST, MDT, Mountain",
    "America/Los_Angeles": "PT, PST, PDT, Pacific, California",
    "America/Anchorage": "AKST, AKDT, Alaska",
    "America/Halifax": "AST, ADT, Atlantic",
    "America/Puerto_Rico": "AST",
    "America/St_Johns": "NST, NDT",
    "America/Sao_Paulo": "BRT",
    "America/Argentina/Buenos_Aires": "ART",
    "Europe/London": "BST, UK, United Kingdom, Britain, Great Britain, England, Scotland",
    "Europe/Lisbon": "WEST",
    "Europe/Paris": "CEST, Central European",
    "Europe/Berlin": "MEZ, MESZ, Germany",
    "Europe/Athens": "EEST, Eastern European",
    "Europe/Moscow": "MSK",
    "Africa/Johannesburg": "SAST",
    "Africa/Lagos": "WAT",
    "Africa/Maputo": "CAT",
    "Africa/Nairobi": "EAT",
    "Asia/Kolkata": "IST, Indian",
    "Asia/Jerusalem": "IST, IDT",
    "Europe/Dublin": "IST",
    "Asia/Shanghai": "CST, China",
    "America/Havana": "CST",
    "Asia/Manila": "PST, PHT",
    "Asia/Dhaka": "BST",
    "Asia/Riyadh": "AST",
    "Asia/Dubai": "GST, UAE",
    "Asia/Karachi": "PKT",
    "Asia/Kathmandu": "NPT",
    "Asia/Bangkok": "ICT",
    "Asia/Jakarta": "WIB",
    "Asia/Singapore": "SGT",
    "Asia/Kuala_Lumpur": "MYT, Malaysia",
    "Asia/Hong_Kong": "HKT",
    "Asia/Seoul": "KST, Korea, South Korea",
    "Asia/Tokyo": "JST",
    "Australia/Perth": "AWST",
    "Australia/Adelaide": "ACST, ACDT",
    "Australia/Darwin": "ACST",
    "Australia/Sydney": "AET, AEST, AEDT",
    "Australia/Brisbane": "AEST",
    "Pacific/Auckland": "NZST, NZDT, New Zealand",
    "Pacific/Honolulu": "Hawaii",
}

# Large cities that no zone is named after.
_CITIES_BY_ZONE = {
    "Africa/Johannesburg": "Cape Town",
    "America/Chicago": "Austin, Dallas, Houston, Minneapolis",
    "America/Los_Angeles": "Las Vegas, San Diego, San Francisco, Seattle",
    "America/New_York": "Atlanta, Boston, Miami, Philadelphia, Washington DC",
    "America/Sao_Paulo": "Brasilia, Rio de Janeiro",
    "America/Toronto": "Montreal, Ottawa",
    "Asia/Dubai": "Abu Dhabi",
    "Asia/Ho_Chi_Minh": "Hanoi",
    "Asia/Jerusalem": "Tel Aviv",
    "Asia/Karachi": "Islamabad, Lahore",
    "Asia/Kolkata": "Bangalore, Bengaluru, Chennai, Delhi, Mumbai, New Delhi, Pune",
    "Asia/Shanghai": "Beijing, Guangzhou, Hangzhou, Shenzhen",
    "Asia/Tokyo": "Osaka",
    "Europe/Amsterdam": "Rotterdam, Utrecht",
    "Europe/Berlin": "Cologne, Frankfurt, Hamburg, Munich",
    "Europe/Istanbul": "Ankara",
    "Europe/London": "Edinburgh, Manchester",
    "Europe/Madrid": "Barcelona",
    "Europe/Rome": "Milan",
    "Europe/Warsaw": "Krakow",
    "Europe/Zurich": "Geneva",
    "Pacific/Auckland": "Wellington",
}
OTHER_CITIES = {
    city: zone for zone, cities in _CITIES_BY_ZONE.items() for city in cities.split(", ")
}
# The three-letter zone ids that Java knows besides the IANA names.
JAVA_ZONES = {
    "ACT": "Australia/Darwin",
    "AET": "Australia/Sydney",
    "AGT": "America/Argentina/Buenos_Aires",
    "ART": "Africa/Cairo",
    "AST": "America/Anchorage",
    "BET": "America/Sao_Paulo",
    "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare",
    "CNT": "America/St_Johns",
    "CST": "America/Chicago",
    "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa",
    "ECT": "Europe/Paris",
    "IET": "America/Indiana/Indianapolis",
    "IST": "Asia/Kolkata",
    "JST": "Asia/Tokyo",
    "MIT": "Pacific/Apia",
    "NET": "Asia/Yerevan",
    "NST": "Pacific/Auckland",
    "PLT": "Asia/Karachi",
    "PNT": "America/Phoenix",
    "PRT": "America/Puerto_Rico",
    "PST": "America/Los_Angeles",
    "SST": "Pacific/Guadalcanal",
    "VST": "Asia/Ho_Chi_Minh",
}


def zones_meant_by(typed: str) -> tuple[str, ...]:
    """Return the IANA zones that an abbreviation, a city or a country can stand for."""
    return _zones_by_word().get(_normalize_word(typed), ())


def _normalize_word(word: str) -> str:
    """Lower-case a word and drop its accents and underscores: `São_Paulo` becomes `sao paulo`."""
    letters = normalize("NFKD", word.replace("_", " ").replace(".", ""))
    return " ".join(letters.encode("ascii", "ignore").decode().lower().split())


@cache
def _zones_by_word() -> dict[str, tuple[str, ...]]:
    countries = {code: tuple(zones) for code, zones in pytz.country_timezones.items()}
    found = {name: countries.get(code, ()) for code, name in pytz.country_names.items()}
    found |= dict.fromkeys(("US", "USA"), countries["US"])
    found |= {zone.rpartition("/")[2]: (zone,) for zones in countries.values() for zone in zones}
    found |= {city: (zone,) for city, zone in OTHER_CITIES.items()}
    listed: dict[str, tuple[str, ...]] = {}
    for zone, words in _WORDS_BY_ZONE.items():
        listed |= {word: (*listed.get(word, ()), zone) for word in words.split(", ")}
    return {_normalize_word(word): zones for word, zones in (found | listed).items()}
