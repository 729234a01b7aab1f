"""Grammar rules for English phrases about intervals and times of day."""

import re
from fractions import Fraction

from msgspec.structs import replace

from explainer.engine.timing import DAY, HOUR, MINUTE
from explainer.errors import ScheduleError
from explainer.from_english.clock import is_guess, parse_times
from explainer.from_english.facts import DAILY, Amount, FactKind, FactsByKind, Rule
from explainer.from_english.vocabulary import find_numbers, listed, number

WEEK = 7 * DAY
UNITS = {"second": 1, "minute": MINUTE, "hour": HOUR, "day": DAY, "week": WEEK}
UNITS["fortnight"] = 2 * WEEK
_FIELDS: dict[str, tuple[FactKind, range]] = {
    "second": ("seconds", range(60)),
    "minute": ("minutes", range(60)),
    "hour": ("hours", range(24)),
}

MACROS = {
    "SHORT": "second | minute | hour",
    "UNIT": "SHORT | day | week | fortnight | month | quarter | year",
    "DAYPART": "morning | afternoon | evening | night",
    "FRACTION": "a? quarter | half",
    "TIME": "((FRACTION | SMALL minute?) (past | after) | (FRACTION | SMALL minute) (to | before))?"
    "(12? (noon | midnight) | SMALL PAIR (am | pm) | DIGITS oclock? (am | pm)?)"
    "((in the | at) DAYPART)?",
    "TIMES": "TIME (AND at? TIME (?! MONTH | time | past | minute | day | of))*",
    "MARK": "FRACTION | SMALL minute?",
    "MARKS": "MARK (AND MARK)*",
    # A number that is not the start of a time, a date or a count.
    "VALUE": "SMALL (?! am | pm | oclock | past | time | day before)",
    "VALUES": "VALUE (to VALUE)? (AND VALUE (to VALUE)?)*",
    "HOURNAME": "noon | midnight | SMALL (am | pm)",
    "HOURNAMES": "HOURNAME (to HOURNAME)? (AND HOURNAME (to HOURNAME)?)*",
    "THEHOUR": "(the | every) hour",
    # One end of a window: a time that is not the start of a year, a date or a duration.
    "EDGE": "(?! YEAR) TIME (?! MONTH | UNIT | of | am | pm | past)",
    # After "15 minutes", these words make it a place in the hour and not a length of time.
    "PLACED": "past | after | (to | before) THEHOUR",
}


def _every(amount: str, unit: str) -> FactsByKind | None:
    count = Fraction(2 if amount == "other" else amount or 1)
    if unit in UNITS:
        return _every_seconds(count * UNITS[unit])
    return {"period": Amount(int(count), unit)} if count and count.denominator == 1 else None


def _every_nth(ordinal: str, unit: str, following: str) -> FactsByKind | None:
    """Parse "every 5th minute" as "every 5 minutes", and reject it where it may mean just the 5th.

    "Every 45th minute" and "every 2nd day of the month" are ambiguous in that way. `following` is
    the next word if that is "of", "in" or "past". Returns None if the words are a date.
    """
    nth = number(ordinal)
    if unit == "day" and (nth < 2 or (following and nth >= 15)):
        return None  # a date
    if following or nth < 2 or (unit in _FIELDS and len(_FIELDS[unit][1]) % nth):
        raise ScheduleError("ambiguous-words")
    return _every(str(nth), unit)


def _every_seconds(seconds: Fraction | int) -> FactsByKind | None:
    if not seconds or seconds != int(seconds):
        return None
    for unit in ("week", "day"):
        if seconds % UNITS[unit] == 0:
            return {"period": Amount(seconds // UNITS[unit], unit)}
    return {"rhythm": int(seconds)}


def _sum(amount: str, unit: str, rest: str) -> FactsByKind | None:
    """Parse an interval such as "1 hour and 30 minutes", in which `rest` follows the first unit.

    Returns None unless each unit is smaller than the one before.
    """
    terms = re.findall(r"(\d+) (\w+)", f"{amount or 1} {unit} {rest}")
    sizes = [UNITS[unit] for _, unit in terms]
    if sizes != sorted(set(sizes), reverse=True):
        return None
    return _every_seconds(sum(int(n) * UNITS[unit] for n, unit in terms))


def _clock(at: str, text: str) -> FactsByKind | None:
    """Parse a list of times of day. `at` is the word before them, such as "at", or is empty.

    Returns None if they need not be times: bare numbers with no such word, or "every 5" without am
    or pm.
    """
    if not at and re.fullmatch(r"(?:[\d., ]|and|at)*", text):
        return None
    readings = parse_times(text)
    is_vague = at == "every" and not any(reading.has_half for reading in readings)
    return None if is_vague else {"clock": readings}


def _military(digits: str) -> FactsByKind | None:
    """Parse "at 1800 hrs" or "at 18h" as a 24-hour time. Return None for the vague "at 6 hours"."""
    readings = parse_times(digits)
    if readings[0].is_bare and is_guess(readings):
        return None
    return {"clock": (replace(readings[0], choices=readings[0].choices[:1]),)}


def _window(first: str, last: str) -> FactsByKind:
    return {"window": parse_times(first) + parse_times(last)}


def _two_meanings() -> FactsByKind:
    raise ScheduleError("ambiguous-words")


def _field(unit: str, text: str) -> FactsByKind:
    """Parse a list of seconds, minutes or hours into a fact. Hours may be "noon" or "2 pm" too."""
    kind, allowed = _FIELDS[unit]
    numbers = re.sub(
        r"noon|midnight|\d+ [ap]m",
        lambda name: str(parse_times(name[0])[0].choices[0] // HOUR),
        text,
    )
    return {kind: listed(numbers, allowed)}


def _stepped(step: str, unit: str, same_unit: str, first: str, last: str) -> FactsByKind | None:
    ((kind, values),) = _field(unit, f"{first} to {last}").items()
    stride = number(step or "1")
    return {kind: frozenset(sorted(values)[::stride])} if unit == same_unit and stride else None


def _parity(parity: str, unit: str) -> FactsByKind:
    kind, allowed = _FIELDS[unit]
    return {kind: frozenset(allowed[parity == "odd" :: 2])}


def _within_minute(step: str) -> FactsByKind | None:
    stride = int(step or 1)
    return {"seconds": frozenset(range(0, 60, stride))} if stride and 60 % stride == 0 else None


def _offset(text: str) -> FactsByKind:
    return {"offset": min(listed(text, range(60))) * MINUTE}


def _past(text: str) -> FactsByKind:
    return _field("minute", text)


RULES: list[Rule] = [
    ("every [QUANTITY | other]? [UNIT]", _every),
    ("every [ORDINAL] [UNIT] (?= [of | in | past]?)", _every_nth),
    ("every [N] [SHORT | day] [(and? N SHORT (?! PLACED))+]", _sum),
    ("every [] [hour | minute] [and N SHORT (?! PLACED)]", _sum),
    ("every [N]? [SHORT] and a half", lambda n, unit: _every(f"{n or 1}.5", unit)),
    ("every [N] and a half [SHORT]", lambda n, unit: _every(f"{n}.5", unit)),
    ("every half a? [hour | minute]", lambda unit: _every("0.5", unit)),
    ("half every hour", {"rhythm": 30 * MINUTE}),
    ("(every | on the) quarter (of? a)? hour", {"rhythm": 15 * MINUTE}),
    ("(semi | half) every year | every half a? year", {"period": Amount(6, "month")}),
    ("(at | in)? [QUANTITY] [SHORT] interval", _every),
    ("at interval of [QUANTITY] [SHORT]", _every),
    ("[N] time (a | every | per) [UNIT]", lambda n, unit: {"count": Amount(int(n), unit)}),
    ("1 time (?= every)", {}),
    # "Every 15 minutes to 5pm" is a rhythm and a window, and never a quarter to five.
    ("[at | every (?! MARK (past | after | to | before))]? [TIMES]", _clock),
    ("at [DIGITS] hour (?! interval)", _military),
    ("[at] sharp [TIMES]", _clock),
    ("every MARK (past | after | to | before) THEHOUR", _two_meanings),
    ("every (FRACTION | SMALL) (past | after | to | before)", _two_meanings),
    ("(from | during | at (?! MARK to))? (?! YEAR to YEAR) [TIME] to [TIME]", _window),
    ("between (the hour of)? (?! YEAR and YEAR) [TIME] (and | to) [TIME]", _window),
    ("(start (at | from)? | from) [TIME] AND? (to | end at?) [TIME]", _window),
    ("(during | in | within)? work hour", _window("9 am", "5 pm") | {"office": True}),
    ("start at [TIME]", lambda time: {"start": parse_times(time)}),
    ("(start from? | from) [EDGE]", lambda time: {"start": parse_times(time)}),
    ("(start? after | past) [EDGE] onwards?", lambda time: {"after": parse_times(time)}),
    ("(start? (at | from))? [EDGE] onwards", lambda time: {"after": parse_times(time)}),
    ("(to | end at?) [EDGE]", lambda time: {"until": parse_times(time)}),
    ("before [EDGE]", lambda time: {"before": parse_times(time)}),
    ("(start (at | from)? | from) [MARK] (past | after) (THEHOUR | (?! DIGITS | noon))", _offset),
    ("(start (at | on | from)? | from) [minute SMALL | PASTMARK]", _offset),
    ("offset by? [SMALL] minute?", _offset),
    ("(start (at | on | from)? | from) second [SMALL]", lambda n: {"offset": int(n)}),
    ("at? [MARKS] (past | after) (THEHOUR | (?! DIGITS | noon | midnight))", _past),
    (
        "at? [MARKS] (to | before) THEHOUR",
        lambda text: {"minutes": frozenset(-n % 60 for n in listed(text, range(60)))},
    ),
    ("(at | on)? [PASTMARK (AND PASTMARK)*]", _past),
    (
        "at [SMALL (AND SMALL)*] [minute | second]",
        lambda text, unit: _field(unit, text) | {"needs": ("rhythm",)},
    ),
    ("(at | on | during | in)? [SHORT] [VALUES]", _field),
    ("(in | during | of) the [HOURNAMES] hour", lambda text: _field("hour", text)),
    (
        "(in | during) every [ORDINAL] hour from the [HOURNAME] hour to the [HOURNAME] hour",
        lambda nth, first, last: _stepped(nth, "hour", "hour", first, last),
    ),
    (  # The first minute of an hour may be minute 0.
        "(at | on) the [NTH (AND the? NTH)*] [minute | second]",
        lambda text, unit: _field(unit, text) if min(find_numbers(text)) >= 5 else None,
    ),
    ("every [N]? [SHORT] from [SHORT] [SMALL] to [SMALL]", _stepped),
    ("(every | on | at | during)? [odd | even] numbered? [SHORT]", _parity),
    ("on the hour | (at | on)? the? (top | start) of THEHOUR", _past("0")),
    ("on the half hour", _past("30")),
    ("on the hour and (on? the)? half hour", _past("0 and 30")),
    ("and within every such minute every [N]? second (?! from second)", _within_minute),
    ("and within every such minute (?= at second | every N? second from)", {}),
    ("of THEHOUR", {"needs": ("minutes", "rhythm")}),
    ("of (the | every) minute", {"needs": ("seconds", "rhythm")}),
    ("of the day", {"needs": ("rhythm", "hours")}),
    ("every [DAYPART]", lambda part: {"period": DAILY, "daypart": part}),
    ("(in the | at)? [DAYPART]", lambda part: {"daypart": part}),
    ("all day long? | around the clock", {"needs": ("rhythm",)}),
]
