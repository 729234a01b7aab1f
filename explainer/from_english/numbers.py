"""Numbers, names, lists and ranges in the text that a rule captured."""

import re
from collections.abc import Iterator

from explainer.errors import ScheduleError
from explainer.from_english.vocabulary import MONTHS, WEEKDAYS

_NAMES = dict(zip(WEEKDAYS + MONTHS, [*range(7), *range(1, 13)], strict=True))
_VALUES = _NAMES | {"second": 2, "next": 2, "last": -1, "quarter": 15, "half": 30}


def numbers_in(text: str) -> list[int]:
    """`the 1th , second and last` is 1, 2 and -1. Words that have no value are passed over."""
    words = re.findall(r"\d+|[a-z]+", text)
    return [int(_VALUES.get(word, word)) for word in words if word.isdigit() or word in _VALUES]


def number(text: str) -> int:
    return numbers_in(text)[0]


def items_in(text: str, allowed: range) -> Iterator[frozenset[int]]:
    """The values of each item of `1 , 5 to 7 and the 9th`. A range of names may wrap around."""
    for item in re.findall(r"\S+(?: to (?:the )?\S+)?", text):
        if not (ends := numbers_in(item)):
            continue
        first, last, size = ends[0], ends[-1], len(allowed)
        is_backwards = len(ends) > 1 and last <= first and item[:3] not in _NAMES
        if first not in allowed or last not in allowed or is_backwards:
            raise ScheduleError("does-not-fit")
        if len(ends) > 1 and first == last:
            raise ScheduleError("ambiguous-words")
        yield frozenset(n for n in allowed if (n - first) % size <= (last - first) % size)


def listed(text: str, allowed: range) -> frozenset[int]:
    return frozenset().union(*items_in(text, allowed))
