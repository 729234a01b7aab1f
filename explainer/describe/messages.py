"""Looks up translated messages and fills in their placeholders.

Besides `{name}`, a message can hold a choice by a number: `{count:1=minute/minutes}` is "minute"
where `count` is 1, and "minutes" otherwise. Choices serve the grammar that plural rules do not
cover.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

Filler = Callable[[dict[str, Any]], str]
Translations = Mapping[tuple[str, str], Sequence[str]]  # by context and English text

_CHOICE = re.compile(r"{(\w+):([^{}]*=[^{}]*)}")


def message(context: str, text: str) -> tuple[str, str]:
    """Mark a message for translation without translating it yet, like gettext's `N_`.

    Translate the returned pair later with `say(*pair)`.
    """
    return context, text


def plain_spaces(text: str) -> str:
    """Replace no-break spaces with ordinary ones.

    CLDR's formats contain them, but they break text search and show as boxes in some terminals.
    """
    return text.replace("\u202f", " ").replace("\xa0", " ")


class Messages:
    """The translated messages of one language. A message without a translation stays in English."""

    def __init__(self, translations: Translations, plural_form: Callable[[int], int]) -> None:
        self._translations = translations
        self._plural_form = plural_form
        self._fillers: dict[tuple[str, str], Filler] = {}

    def say(self, context: str, text: str, /, **values: object) -> str:
        """Translate a message and fill in its placeholders from `values`.

        `context` and `text` must be string literals in the caller, so that they can be extracted
        into the catalogs.
        """
        try:
            fill = self._fillers[context, text]
        except KeyError:
            forms = self._translations.get((context, text), [text])
            fill = self._fillers[context, text] = _filler(forms[0])
        return fill(values)

    def count(self, context: str, one: str, many: str, n: int, /, **values: object) -> str:
        """Translate a message in the plural form for `n`, and fill in its placeholders.

        `one` and `many` are the English singular and plural. `{n}` is `n`, unless `values` sets it.
        """
        if "n" not in values:
            values["n"] = n
        if forms := self._translations.get((context, one)):
            return _filler(forms[self._plural_form(n)])(values)
        return _filler(one if n == 1 else many)(values)


@cache
def _filler(text: str) -> Filler:
    if not (found := _CHOICE.search(text)):
        # The % operator fills a template faster than str.format does.
        return re.sub(r"{([^{}]+)}", r"%(\1)s", text.replace("%", "%%")).__mod__
    name, slot = found[1], f"choice {found.start()}"
    *cases, otherwise = found[2].split("/")
    pairs = (case.split("=") for case in cases)
    options = {int(number): option for numbers, option in pairs for number in numbers.split(",")}
    fill_the_rest = _filler(f"{text[: found.start()]}{{{slot}}}{text[found.end() :]}")

    def fill(values: dict[str, Any]) -> str:
        values[slot] = options.get(values[name], otherwise)
        return fill_the_rest(values)

    return fill
