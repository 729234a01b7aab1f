"""Repairs of names, aliases and signs that are spelt in another way."""

import re
from collections.abc import Iterable, Iterator

from explainer.diagnose.repairs.fault import FieldFault, RefusedLine, Repair
from explainer.syntax.corrections import in_case_of
from explainer.syntax.fields import MONTH, WEEKDAY_NAMES
from explainer.syntax.parts import Field

_FULL_NAMES = {
    "day-of-week": "MONDAYS TUESDAYS WEDNESDAYS WEDS THURSDAYS FRIDAYS SATURDAYS SUNDAYS",
    "month": "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER "
    "DECEMBER",
}
_SLIPS = (
    (r"^/(\d+)$", r"*/\1"),
    (r"^\*\\?(\d+)$", r"*/\1"),
    (r"^\*+$", "*"),
    (r"//+", "/"),
    (r"(?<![\d*])\+(?=\d)", ""),
    (r"\.\.|--", "-"),
    (r";", ","),
    (r"^h(?=$|[/(])", "H"),
)


def _one_slip_from(word: str, names: Iterable[str]) -> list[str]:
    """The names with one letter more, less, changed or moved. `@biweekly` is no `@weekly`."""

    def shortened(text: str) -> set[str]:
        return {text, *(text[:at] + text[at + 1 :] for at in range(1, len(text)))}

    variants = shortened(word[:20])
    return [name for name in names if variants & shortened(name)]


def _names_for(word: str, spec: Field) -> list[str]:
    """The three-letter names that a word may stand for."""
    full, word = _FULL_NAMES.get(spec.name, "").split(), word.upper()
    if found := [name for name in full if name.startswith(word)]:
        return list(dict.fromkeys(name[:3] for name in found))
    spellings = [form for name in full for form in (name[:3], name.removesuffix("S"))]
    is_form = len(word) == 4 and word.endswith("L")
    near = [] if is_form or len(word) < 3 else _one_slip_from(word, spellings)
    return list(dict.fromkeys(name[:3] for name in near))


def _written(name: str, like: str, spec: Field) -> str:
    if spec.names:
        return in_case_of(like, name)
    is_month = spec.name == "month"
    return str(MONTH.names[name] if is_month else spec.weekday_number(WEEKDAY_NAMES.index(name)))


def respell(fault: FieldFault) -> Iterator[Repair]:
    """`monday` and `mom` as `mon`, numbers where there are no names, and slips of the hand."""
    text, spec = fault.field.text, fault.spec
    for word in re.finditer("[A-Za-z]{2,}", text):
        names = _names_for(word[0], spec)
        is_misspelt = f" {word[0].upper()}" not in f" {_FULL_NAMES.get(spec.name)}"
        if names and (is_misspelt or names[1:]):
            for name in (_written(name, word[0], spec) for name in names):
                mended = text[: word.start()] + name + text[word.end() :]
                yield fault.field.written(mended, word=name)
            return

    def shortened(word: re.Match[str]) -> str:
        return next((_written(name, word[0], spec) for name in _names_for(word[0], spec)), word[0])

    items = re.sub("[A-Za-z]{2,}", shortened, text).split(",")
    for slip, meant in _SLIPS:
        items = [re.sub(slip, meant, item) for item in items]
    yield fault.field.written(",".join(items))


def capitalize(fault: FieldFault) -> Iterator[Repair]:
    yield fault.field.written(fault.field.text.upper())


def as_calendar_part(fault: FieldFault) -> Iterator[Repair]:
    """A crontab's `*/15`, `9-17` or `Jan`, where the schedule is a date and a time."""
    item = fault.item.text.replace("*/", f"{fault.spec.low}/").replace("-", "..")
    month = MONTH.names.get(item.upper()) if fault.spec.name == "month" else None
    yield fault.item.written(str(month or item))


def nearest_alias(fault: RefusedLine) -> list[Repair]:
    word = fault.line.lower()
    known = [*fault.dialect.aliases, *fault.dialect.keywords]
    if not re.fullmatch("@?[a-z]+", word):
        return []
    word = f"@{word.removeprefix('@')}"
    return [Repair(alias) for alias in ([word] if word in known else _one_slip_from(word, known))]
