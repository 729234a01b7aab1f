"""Repairs for misspelt names, aliases and punctuation."""

import re
from collections.abc import Iterable, Iterator

from explainer.diagnose.repairs.fault import FieldFault, RefusedLine, Repair
from explainer.syntax.corrections import match_case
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


def _names_within_one_typo(word: str, names: Iterable[str]) -> list[str]:
    """Return the names that differ from `word` by one added, missing, changed or moved letter.

    `@biweekly` is two letters from `@weekly`, so it does not match.
    """

    def shortened(text: str) -> set[str]:
        return {text, *(text[:at] + text[at + 1 :] for at in range(1, len(text)))}

    variants = shortened(word[:20])
    return [name for name in names if variants & shortened(name)]


def _matching_names(word: str, spec: Field) -> list[str]:
    """Return the three-letter weekday or month names that a possibly misspelt word may mean."""
    full, word = _FULL_NAMES.get(spec.name, "").split(), word.upper()
    if found := [name for name in full if name.startswith(word)]:
        return list(dict.fromkeys(name[:3] for name in found))
    spellings = [form for name in full for form in (name[:3], name.removesuffix("S"))]
    is_form = len(word) == 4 and word.endswith("L")
    near = [] if is_form or len(word) < 3 else _names_within_one_typo(word, spellings)
    return list(dict.fromkeys(name[:3] for name in near))


def _written(name: str, like: str, spec: Field) -> str:
    if spec.names:
        return match_case(like, name)
    is_month = spec.name == "month"
    return str(MONTH.names[name] if is_month else spec.weekday_number(WEEKDAY_NAMES.index(name)))


def respell(fault: FieldFault) -> Iterator[Repair]:
    """Repair a field's spelling: `monday` and `mom` become `mon`, and `/5` becomes `*/5`.

    If the dialect has no names, they are replaced by numbers.
    """
    text, spec = fault.field.text, fault.spec
    for word in re.finditer("[A-Za-z]{2,}", text):
        names = _matching_names(word[0], spec)
        is_misspelt = f" {word[0].upper()}" not in f" {_FULL_NAMES.get(spec.name)}"
        if names and (is_misspelt or names[1:]):
            for name in (_written(name, word[0], spec) for name in names):
                mended = text[: word.start()] + name + text[word.end() :]
                yield fault.field.written(mended, word=name)
            return

    def shortened(word: re.Match[str]) -> str:
        return next(
            (_written(name, word[0], spec) for name in _matching_names(word[0], spec)), word[0]
        )

    items = re.sub("[A-Za-z]{2,}", shortened, text).split(",")
    for slip, meant in _SLIPS:
        items = [re.sub(slip, meant, item) for item in items]
    yield fault.field.written(",".join(items))


def capitalize(fault: FieldFault) -> Iterator[Repair]:
    yield fault.field.written(fault.field.text.upper())


def as_calendar_part(fault: FieldFault) -> Iterator[Repair]:
    """Rewrite a crontab-style `*/15`, `9-17` or `Jan` in systemd's style: `0/15`, `9..17`, `1`."""
    item = fault.item.text.replace("*/", f"{fault.spec.low}/").replace("-", "..")
    month = MONTH.names.get(item.upper()) if fault.spec.name == "month" else None
    yield fault.item.written(str(month or item))


def nearest_alias(fault: RefusedLine) -> list[Repair]:
    word = fault.line.lower()
    known = [*fault.dialect.aliases, *fault.dialect.keywords]
    if not re.fullmatch("@?[a-z]+", word):
        return []
    word = f"@{word.removeprefix('@')}"
    return [
        Repair(alias)
        for alias in ([word] if word in known else _names_within_one_typo(word, known))
    ]
