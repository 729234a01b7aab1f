"""Finds where a reply or an exception's message repeats a private value.

Only the first `MAX_SEARCHED` characters are searched. A value that starts there is found whole.
"""

import html
import json
import re
import unicodedata
from base64 import b64encode
from collections.abc import Collection, Iterator
from itertools import takewhile
from operator import eq
from urllib.parse import quote, quote_plus, unquote

from explainer.errors import Span

MAX_SEARCHED = 16_000
LONG_VALUE = 6
MIN_MATCHED_PREFIX = 12
_TRIVIAL = re.compile(r".{0,2}|\d{3}")
_ESCAPE = re.compile(
    r"\\\\{0,7}(?:u(?P<code>[0-9a-fA-F]{4})|[nrtbf])"
    r"|(?P<bytes>(?:\\{1,8}x[0-9a-fA-F]{2})+)"
    r"|&(?:amp;){0,3}(?P<entity>#?\w{1,8};)"
    r"|%(?:25){0,3}[0-9a-fA-F]{2}(?:%(?:25){0,3}[0-9a-fA-F]{2})*"
)
_PIECE = re.compile(rf"{_ESCAPE.pattern}|[^\W_]+")


def find_exact(text: str, private: Collection[str]) -> Iterator[Span]:
    """Yield the (start, end) of each place where `text` holds one of the `private` strings.

    They match in any letter case, plain or escaped for JSON, Python, HTML or URLs. Strings of up to
    two characters, or of three digits, are ignored.
    """
    text = _lower(text)
    for value in private:
        if not _TRIVIAL.fullmatch(value):
            for form in _list_encodings(value):
                yield from _spans(text, form)


def _list_encodings(value: str) -> set[str]:
    """Return the value in lower case: plain, and escaped for JSON, Python, HTML and URLs."""
    as_json, raw = json.dumps(value)[1:-1], value.encode(errors="replace")
    escaped = {json.dumps(value, ensure_ascii=False)[1:-1], as_json, as_json.replace("/", r"\/")}
    in_urls = {quote(raw), quote(raw, safe=""), quote_plus(raw)}
    plain = {value, value.upper(), repr(value)[1:-1], repr(raw)[2:-1], html.escape(value)}
    return set(map(_lower, plain | escaped | in_urls)) - {""}


def _lower(text: str) -> str:
    """Lower the case without changing the length, so that positions in the text still hold."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def _spans(text: str, value: str) -> Iterator[tuple[int, int]]:
    start = text.find(value, 0, MAX_SEARCHED + len(value))
    while start >= 0:
        end = start + len(value)
        # Match a short value only as a whole word. Masking it inside words would give it away.
        if len(value) >= LONG_VALUE or not (
            text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
        ):
            yield start, end
        start = text.find(value, end, MAX_SEARCHED + len(value))


def find_altered(text: str, private: Collection[str]) -> Iterator[Span]:
    """Yield the (start, end) of each escaped or shortened copy of a `private` string in `text`.

    Only letters and digits are compared. A string needs six of them to be searched for, and a copy
    that is cut short must have its first twelve.
    """
    text = text[:MAX_SEARCHED]
    letters, found = _letters(text), []
    for wanted in {each for value in private for each in _list_spellings(value[:MAX_SEARCHED])}:
        end = 0
        while (
            len(wanted) >= LONG_VALUE
            and (at := letters.find(wanted[:MIN_MATCHED_PREFIX], end)) >= 0
        ):
            end = at + sum(takewhile(bool, map(eq, wanted, letters[at : at + len(wanted)])))
            found.append((at, end - 1))
    if found:
        places = [piece.span() for piece in _PIECE.finditer(text) for _ in _letters(piece[0])]
        yield from ((places[first][0], places[last][1]) for first, last in found)


def _list_spellings(value: str) -> set[str]:
    """Return the value's letters and digits: as it is, in base64, and in wrong character sets.

    A server that mixes up character sets turns `ä` into `Ã¤`, or into a mark that is no letter.
    """
    raw = value.encode(errors="replace")
    spellings = {value, b64encode(raw).decode()}
    if not value.isascii():
        spellings |= {raw.decode(charset, "replace") for charset in ("ascii", "latin-1", "cp1252")}
        spellings.add(unicodedata.normalize("NFD", value))
    return set(map(_letters, spellings))


def _letters(text: str) -> str:
    """Decode escapes, fold the case, and keep only letters and digits."""
    return "".join(filter(str.isalnum, _ESCAPE.sub(_unescaped, text).casefold()))


def _unescaped(escape: re.Match[str]) -> str:
    if escape["code"]:
        return chr(int(escape["code"], 16))
    if escape["bytes"]:
        return bytes.fromhex(re.sub(r"\\+x", "", escape["bytes"])).decode(errors="replace")
    if escape["entity"]:
        return html.unescape(f"&{escape['entity']}")
    if escape[0].startswith("%"):
        return unquote(re.sub(r"%(?:25)+(?=\w\w)", "%", escape[0]))
    return ""
