"""Compares job names as people type them."""

import unicodedata

# Unicode does not split these into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "æ": "ae", "œ": "oe"})


def fold_case(text: str) -> str:
    """Normalize text for comparing without letter case. Turkish `İ` and `ı` both become `i`."""
    return unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i").replace("ı", "i")


class JobSearch:
    """Matches `app/key` in any case, ignoring accents, spaces and punctuation.

    `resume sync` finds `shop/résumé-sync`. Text without letters or digits is matched literally.
    """

    def __init__(self, text: str) -> None:
        self._literal, self._letters = fold_case(text), _keep_letters(text)

    def matches(self, app: str, key: str) -> bool:
        if self._literal in fold_case(f"{app}/{key}"):
            return True
        if not (wanted := self._letters):
            return False
        app, key = _keep_letters(app), _keep_letters(key)
        return wanted in app or wanted in key or (app + key).startswith(wanted)


def _keep_letters(text: str) -> str:
    """Keep letters, digits, and the marks that are not accents, such as Hindi's vowel signs."""
    text = unicodedata.normalize("NFKD", fold_case(text)).translate(_PLAIN_LETTERS)
    if text.isascii():
        return "".join(filter(str.isalnum, text))
    return "".join(
        each
        for each in text
        if unicodedata.category(each)[0] in "LNM" and not unicodedata.combining(each)
    )
