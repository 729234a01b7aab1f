"""Formats relative times and numbers for a locale, and gives its order of weekdays."""

from functools import lru_cache

from babel import Locale
from babel.dates import format_timedelta
from babel.numbers import format_decimal

from explainer.describe import Translator
from explainer.engine.timing import DAY, HOUR, MINUTE

# Babel's own lengths, which it divides by.
_UNITS = (
    ("year", 365 * DAY),
    ("month", 30 * DAY),
    ("day", DAY),
    ("hour", HOUR),
    ("minute", MINUTE),
    ("second", 1),
)
_AVERAGE = {"year": 365.2425 * DAY, "month": 30.436875 * DAY}


def distance(seconds: float, words: Translator) -> str:
    """Format an offset from now as relative time, such as `in 3 hours` or `2 days ago`.

    It rounds, so a unit is used only from two up: 35 hours is not `in 1 day`.
    """
    size = max(round(abs(seconds)), 1)
    for unit, length in _UNITS:
        if size >= 2 * length or (size == length and unit not in _AVERAGE):
            amount = round(size / _AVERAGE.get(unit, length))
            return _distance(words.locale, unit, length * (amount if seconds > 0 else -amount))
    raise AssertionError("one second is the least")


@lru_cache(maxsize=4096)
def _distance(locale: Locale, unit: str, seconds: int) -> str:
    only_this_unit = {"granularity": unit, "threshold": float("inf")}
    return format_timedelta(seconds, add_direction=True, locale=locale, **only_this_unit)  # type: ignore[arg-type]


def number(value: int, words: Translator) -> str:
    return str(value) if value < 1000 else format_decimal(value, locale=words.locale)


@lru_cache(maxsize=64)
def weekday_order(words: Translator) -> tuple[int, ...]:
    """Return the weekdays (Monday is 0) in the order of the user's regional calendar."""
    locale = words.for_descriptions.locale
    if not locale.territory:
        # ZZ is CLDR's unknown region, for which Babel takes the language's likeliest.
        locale = Locale.parse("_".join(filter(None, (locale.language, locale.script, "ZZ"))))
    return tuple((locale.first_week_day + day) % 7 for day in range(7))
