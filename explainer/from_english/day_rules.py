"""Grammar rules for English phrases about days, months and years."""

from collections.abc import Iterable
from itertools import accumulate

from msgspec import Struct

from explainer.engine.days import (
    SATURDAY,
    Days,
    LastDay,
    LastWeekday,
    NearestWeekday,
    NthWeekday,
    mask_of,
)
from explainer.errors import ScheduleError
from explainer.from_english.facts import DAILY, Amount, FactsByKind, Rule
from explainer.from_english.vocabulary import WEEKDAYS, find_numbers, listed, number, parse_items

_DATES, _MONTHS = range(1, 32), range(1, 13)
YEARS = range(1970, 2200)
_MOST_WORKING_DAYS = 20  # every month has at least this many
_NEEDS_MONTH: FactsByKind = {"needs": ("scope", "months", "monthly")}


class DayChoice(Struct, frozen=True):
    """The days that some words name: any day in one of `parts`, limited to `months` if given."""

    parts: tuple[Days, ...]
    months: frozenset[int] | None = None


MACROS = {
    "WEEKDAYITEM": "DAYNAME (to DAYNAME)? | weekday (?! nearest) | weekend day?",
    "WEEKDAYS": "WEEKDAYITEM ((AND | or)? WEEKDAYITEM)*",
    "MONTHS": "MONTH (to MONTH)? ((AND | or)? MONTH (?! VALUE | NTH) (to MONTH)?)*",
    "YEARS": "YEAR (to YEAR)? (AND YEAR (to YEAR)?)*",
    # An ordinal that is a date, and not the start of "second Monday" or "second to last".
    "DATE": "the? ORDINAL (?! DAYNAME | weekday | SHORT | (to the?)? last)",
    "DATES": "DATE (to DATE)? (AND DATE (to DATE)?)*",
    "PLACES": "the? (ORDINAL | last) (AND the? (ORDINAL | last))*",
    "FROMEND": "the? (ORDINAL to? | (second | 2th | next) to the?) last",
    "OFMONTH": "(of | in) ((the | every | a)? (month | quarter | year) | MONTH)",
}


def _days(*parts: Days, months: frozenset[int] | None = None) -> FactsByKind:
    return {"days": DayChoice(parts, months)}


def _parse_weekdays(text: str) -> frozenset[int]:
    text = text.replace("weekend", "sat , sun").replace("weekday", "mon to fri")
    days = listed(text, range(7))
    # Items that overlap, as in "weekdays, Monday to Thursday", may be meant to narrow each other.
    if sum(map(len, set(parse_items(text, range(7))))) != len(days):
        raise ScheduleError("ambiguous-words")
    return days


def _weekdays(text: str) -> FactsByKind:
    return _days(Days(weekdays=mask_of(_parse_weekdays(text))))


def _dates(text: str, month: str = "") -> FactsByKind:
    return _days(Days(mask_of(listed(text, _DATES))), months=listed(month, _MONTHS) or None)


def _from_end(text: str, what: str) -> FactsByKind | None:
    """Parse "the 3rd to last day" or "the second last Friday" into a fact about days.

    Beyond the 7th it is rejected, because "the 25th to last day" may well be a range. `text` is the
    ordinal, and `what` is the thing counted, such as "day" or "fri". Returns None if a month has no
    such day.
    """
    if not 2 <= number(text) <= 7:
        raise ScheduleError("ambiguous-words")
    return _nth_days([-number(text)], what)


def _nth_days(places: Iterable[int], what: str) -> FactsByKind | None:
    """Return a fact for the nth days of a month, or None if a month has no such day.

    In `places`, 1 is the first and -1 the last. `what` is the kind of day that is counted: "day",
    "weekday" (Monday to Friday) or a name such as "mon".
    """
    parts: list[Days] = []
    for place in places:
        if what in ("", "day") and abs(place) in _DATES:
            parts += [Days(1 << place) if place > 0 else Days(0, date_forms=(LastDay(-place - 1),))]
        elif what == "weekday" and 1 <= abs(place) <= _MOST_WORKING_DAYS:
            parts += _working_day(place)
        elif what[:3] in WEEKDAYS and place and -4 <= place <= 5:
            parts += [_nth_weekday(place, day) for day in sorted(_parse_weekdays(what))]
        else:
            return None
    return _days(*parts)


def _nth_weekday(place: int, weekday: int) -> Days:
    if place >= -1:
        form = NthWeekday(weekday, place) if place > 0 else LastWeekday(weekday)
        return Days(weekdays=0, weekday_forms=(form,))
    return Days(0, 1 << weekday, tuple(map(LastDay, range(-7 * place - 7, -7 * place))))


def _working_day(place: int) -> list[Days]:
    """Return the days that make up a month's nth working day. A negative `place` counts back.

    Cron's `W` can give only the first and the last. For any other, the date depends on the weekday:
    the 2nd working day is a Monday only if that Monday is the 4th.
    """
    if abs(place) == 1:
        return [Days(0, date_forms=(NearestWeekday(1 if place > 0 else LastDay()),))]
    way = 1 if place > 0 else -1
    weekdays_of: dict[tuple[int, ...], int] = {}  # by distances from the month's edge
    for weekday in range(SATURDAY):
        working_days = accumulate(int((weekday - way * n) % 7 < SATURDAY) for n in range(31))
        distances = tuple(n for n, count in enumerate(working_days) if count == abs(place))
        weekdays_of[distances] = weekdays_of.get(distances, 0) | 1 << weekday
    return [
        Days(mask_of(key) << 1, weekdays) if way > 0 else Days(0, weekdays, (*map(LastDay, key),))
        for key, weekdays in weekdays_of.items()
    ]


def _nth(every: str, text: str, what: str) -> FactsByKind | None:
    """Parse "the first and third Monday" or "the 5th day" into facts about days of the month.

    "Every second Tuesday" may mean every other Tuesday, so such words are accepted only if the
    phrase also mentions a month. `every` is that word or empty, `text` holds the ordinals, and
    `what` is the thing counted. Returns None if the words are no day of a month, as in "every 3rd
    day".
    """
    places = find_numbers(text)
    may_be_rhythm = every and len(places) == 1 and places[0] > 1
    if may_be_rhythm and what == "day" and places[0] < 15:
        return None
    meaning = _nth_days(places, what)
    is_vague = may_be_rhythm or " " in what or (what == "weekday" and max(places) > 1)
    return meaning | _NEEDS_MONTH if meaning and is_vague else meaning


def _first_or_last(edge: str, count: str) -> FactsByKind | None:
    if int(count) not in range(1, 29):
        return None
    return _nth_days((number(edge) * place for place in _DATES[: int(count)]), "day")


def _nearest(date: str) -> FactsByKind | None:
    form = NearestWeekday(number(date))
    return _days(Days(0, date_forms=(form,))) if form.day in _DATES else None


def _before_last(count: str, nearest: bool = False) -> FactsByKind | None:
    day = LastDay(int(count or 1))
    form = NearestWeekday(day) if nearest else day
    return _days(Days(0, date_forms=(form,))) if day.before < 31 else None


def _years(text: str, step: str = "1") -> FactsByKind:
    years = sorted(listed(text, YEARS))
    may_be_times = {years[0] % 100, years[-1] % 100} <= {0, 15, 30, 45}  # "2030 to 2145"
    if " to " in text and step == "1" and may_be_times:
        raise ScheduleError("ambiguous-words")
    if not int(step):
        raise ScheduleError("does-not-fit")
    return {"years": tuple(years[:: int(step)])}


def _parity(parity: str, unit: str) -> FactsByKind:
    if unit == "month":
        return {"months": frozenset(_MONTHS[parity == "even" :: 2])}
    return _days(Days(mask_of(_DATES[parity == "even" :: 2])))


def _months(text: str) -> FactsByKind:
    return {"months": listed(text, _MONTHS)}


_LAST_DAY = _days(Days(0, date_forms=(LastDay(),)))

RULES: list[Rule] = [
    (
        "(on (every | a)? | every | from (?= DAYNAME to) | during)? (the | all)? [WEEKDAYS]",
        _weekdays,
    ),
    (
        "(on every? | every)? weeknight",
        _weekdays("weekday") | {"daypart": "night", "assumed": "weeknights"},
    ),
    ("between [DAYNAME] and [DAYNAME]", lambda first, last: _weekdays(f"{first} to {last}")),
    (
        "every other [DAYNAME | weekend]",
        lambda day: {"period": Amount(2, "week"), **_weekdays(day)},
    ),
    (
        "every day (of (the | every) (week | month | year))? | all day (of the week)",
        {"period": DAILY},
    ),
    ("on? [DATES] day?", _dates),
    ("every [DATES] (?! day)", lambda text: None if "second" in text else _dates(text)),
    ("from [DATE to DATE] day?", _dates),
    ("between [DATE] and [DATE] day?", lambda first, last: _dates(f"{first} to {last}")),
    ("from the? [ORDINAL] to the? (last day? | end)", lambda first: _dates(f"{first} to 31")),
    ("on? the? day (of the? month)? [VALUES]", _dates),
    ("on the? [VALUES]", lambda text: _dates(text) | _NEEDS_MONTH),
    ("[VALUES] (?= OFMONTH)", _dates),
    ("on? [MONTH] [DATES | VALUES]", lambda month, text: _dates(text, month)),
    (
        "every [MONTH] [DATES | VALUES]",
        lambda month, text: _dates(text, month) | {"period": Amount(1, "year")},
    ),
    ("(on | every)? [DATES | the? VALUES] [MONTH] (?! VALUE | NTH)", _dates),
    ("from [VALUE to VALUE | DATE to DATE] [MONTH]", _dates),
    ("on? [every]? [PLACES] [day | weekday | DAYNAME (AND DAYNAME)*]", _nth),
    ("on? [every]? [PLACES] [] (?= OFMONTH)", _nth),
    ("(on | every)? [FROMEND] [day | weekday | DAYNAME]", _from_end),
    ("on? the? [1th | last] [SMALL] day", _first_or_last),
    ("on? the? (day (?= SMALL))? [SMALL]? day before the last day", _before_last),
    ("on? the? (weekday nearest | nearest weekday) to? (the | day)? [ORDINAL | VALUE]", _nearest),
    ("on? the? [ORDINAL] ,? or the? nearest weekday", _nearest),
    (
        "on? the? weekday nearest to? (the day)? [SMALL] day before the last day",
        lambda count: _before_last(count, nearest=True),
    ),
    ("(at | on)? the? start (?= OFMONTH)", _dates("1")),
    ("(at | on)? the? end (?= OFMONTH)", _LAST_DAY),
    ("(at | on | every)? [month | quarter | year] end", lambda unit: _LAST_DAY | {"scope": unit}),
    ("(on | in | of | every)? [odd | even] numbered? [day | month]", _parity),
    (
        "(of | in) (the | every | a)? [month | quarter | year] (that has 1)?",
        lambda unit: {"scope": unit},
    ),
    ("of (?= every)", {}),
    ("(in | of | during | from (?= MONTH to))? (the month of)? [MONTHS]", _months),
    ("between [MONTH] and [MONTH]", lambda first, last: _months(f"{first} to {last}")),
    ("every [MONTHS]", lambda text: _months(text) | {"needs": ("days", "rhythm", "period")}),
    ("(start (in | from)? | from) [MONTH]", lambda month: {"first-month": number(month)}),
    ("(in | of | during | from (?= YEAR to)) (the? year)? [YEARS]", _years),
    ("between [YEAR] and [YEAR]", lambda first, last: _years(f"{first} to {last}")),
    ("[YEARS]", lambda text: _years(text) | {"needs": ("days", "months")}),
    ("every [N] year from [YEAR to YEAR]", lambda step, text: _years(text, step)),
]
