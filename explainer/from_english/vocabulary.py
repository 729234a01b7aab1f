"""The words that the grammar knows, with their standard spellings and their values as numbers."""

import re
from collections.abc import Iterator

from explainer.errors import ScheduleError

_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
WEEKDAYS = tuple(name[:3] for name in _WEEKDAY_NAMES.split())
MONTHS = tuple(name[:3] for name in _MONTH_NAMES.split())

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNCHANGED = (
    "after all am also and apart around at before between boot but by clock counted during "
    "earlier end even for from half has how i if in is it last later long midnight my next no "
    "noon not o odd of offset on only or other outside past per pm please quarter semi should "
    "such system than that the this top up want when which within work"
)
# Each standard spelling, with the other words that mean it.
_SYNONYMS = {
    "a": "an",
    "and": "& plus",
    "at": "@",
    ",": "( )",
    ";": "",
    "every": "each",
    "to": "through thru till til until untill",
    "second": "seconds sec secs s",
    "minute": "minutes min mins m",
    "hour": "hours hr hrs h",
    "day": "days d date dates",
    "week": "weeks wk wks w",
    "fortnight": "fortnights",
    "month": "months",
    "quarter": "quarters",
    "year": "years yr yrs",
    "weekday": "weekdays workday workdays",
    "weekend": "weekends",
    "weeknight": "weeknights",
    "onwards": "onward",
    "work": "working business office",
    "morning": "mornings",
    "afternoon": "afternoons",
    "evening": "evenings",
    "night": "nights",
    "noon": "midday",
    "oclock": "o'clock",
    "time": "times",
    "1 time": "once",
    "2 time": "twice",
    "3 time": "thrice",
    "interval": "intervals",
    "except": "excluding exclude skip skipping",
    "nearest": "closest",
    "last": "final",
    "other": "alternate",
    "1": "single",
    "2th last": "penultimate",
    "start": "starts starting beginning",
    "end": "ends ending stop stops stopping finishing",
    "boot": "reboot startup bootup",
    "numbered": "",
    "fall": "falls",
    "run": "runs running execute executes fire fires trigger repeat repeats scheduled",
    "cron": "crontab cronjob job task expression script command",
    "want": "need",
    "should": "must will",
    "sharp": "exactly precisely",
    "mon wed fri": "mwf",
    "schedule": "schedule's",
    "it is": "it's",
    "tue": "tues",
    "wed": "weds",
    "thu": "thur thurs",
    "sep": "sept",
    "every second": "secondly",
    "every minute": "minutely",
    "every hour": "hourly",
    "every day": "daily everyday",
    "every night": "nightly",
    "every week": "weekly",
    "every fortnight": "fortnightly",
    "every month": "monthly",
    "every quarter": "quarterly",
    "every year": "yearly annually annual",
    "every 6 month": "semiannually semiannual",
}
STANDARD = {
    **{word: word for word in _UNCHANGED.split()},
    **{word: word for word in _SYNONYMS if " " not in word},
    **{word: standard for standard, words in _SYNONYMS.items() for word in words.split()},
    **{word: day[:3] for day in _WEEKDAY_NAMES.split() for word in (day[:3], day, f"{day}s")},
    **{word: month[:3] for month in _MONTH_NAMES.split() for word in (month[:3], month)},
    **{word: str(number) for number, word in enumerate(_CARDINALS.split())},
    **{word: str(10 * number) for number, word in enumerate(TENS, 2)},
    # "Second" is left for the grammar to tell from the unit.
    **{word: f"{n}th" for n, word in enumerate(_ORDINALS.split(), 1) if word != "second"},
    "thirtieth": "30th",
}
# Each of these can mean twice in a period, or once in two periods.
AMBIGUOUS = ("biweekly", "bimonthly", "biannually", "biannual", "semimonthly", "semiweekly")
# "Every", "daily" and their like in other languages that use Latin letters.
_FOREIGN = (
    "elke elk iedere ieder dagelijks wekelijks maandelijks werkdagen uur minuten "
    "jeden jede jeder jedes alle taeglich werktags montags uhr stunden "
    "chaque tous toutes heures lundi cada todos todas diario diariamente horas minutos lunes "
    "ogni tutti giorno minuti codziennie godzinie minut varje klockan hver klokken joka "
    "setiap jam menit saat dakika fiecare minden svaki kila"
)
FOREIGN = frozenset(_FOREIGN.split())
_NAMES = dict(zip(WEEKDAYS + MONTHS, [*range(7), *range(1, 13)], strict=True))
_VALUES = _NAMES | {"second": 2, "next": 2, "last": -1, "quarter": 15, "half": 30}


def find_numbers(text: str) -> list[int]:
    """Return the numeric values of the words in `text`, skipping words that have none.

    For example, `the 1th , second and last` gives 1, 2 and -1.
    """
    words = re.findall(r"\d+|[a-z]+", text)
    return [int(_VALUES.get(word, word)) for word in words if word.isdigit() or word in _VALUES]


def number(text: str) -> int:
    return find_numbers(text)[0]


def parse_items(text: str, allowed: range) -> Iterator[frozenset[int]]:
    """Yield the set of values for each item of a list such as `1 , 5 to 7 and the 9th`.

    A range of names, such as `fri to mon`, may wrap around. Other bad ranges raise an error.
    """
    for item in re.findall(r"\S+(?: to (?:the )?\S+)?", text):
        if not (ends := find_numbers(item)):
            continue
        first, last, size = ends[0], ends[-1], len(allowed)
        is_backwards = len(ends) > 1 and last <= first and item[:3] not in _NAMES
        if first not in allowed or last not in allowed or is_backwards:
            raise ScheduleError("does-not-fit")
        if len(ends) > 1 and first == last:
            raise ScheduleError("ambiguous-words")
        yield frozenset(n for n in allowed if (n - first) % size <= (last - first) % size)


def listed(text: str, allowed: range) -> frozenset[int]:
    return frozenset().union(*parse_items(text, allowed))
