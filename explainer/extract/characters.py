"""Undoes the damage that chat apps, word processors, Markdown and URLs do to pasted text."""

import re
from bisect import bisect_right
from urllib.parse import unquote

from msgspec import Struct

from explainer.errors import Span
from explainer.extract.lazy_regex import lazy_regex

_LOOK_ALIKES = {
    " ": "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u202f\u205f\u3000",
    "\n": "\x0b\x85\u2028\u2029",
    "-": "‐‑‒–—―−﹣",
    "*": "∗⁎✱✳⋆﹡",
    "/": "⁄∕",
    ",": "、،﹐､",
    "?": "؟﹖",
    '"': "“”„‟«»″「」『』",
    "'": "‘’‚‛′´",
}
_FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | {ord(odd): plain for plain, odds in _LOOK_ALIKES.items() for odd in odds}
_INVISIBLE = "\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff"
_NOISE = lazy_regex(rf"""[{_INVISIBLE}]+|\\(?=[*?/"])|&(?:quot|apos|nbsp|#\d{{2,3}});|\r\n?""")
LINK = lazy_regex(
    r"\s*+(?:curl ++')?https?://[^\s?#]*+(?P<query>\?[^\s#']*+)?(?P<fragment>#[^\s']*+)?'?\s*+"
)


class Cleaned(Struct, frozen=True):
    """Text after `clean`, with what is needed to map its offsets back to the original text."""

    text: str
    # Parallel lists: `dropped[i]` characters were removed before `offsets[i]` in `text`.
    offsets: list[int]
    dropped: list[int]

    def original_span(self, span: Span) -> Span:
        """Convert a span in the cleaned text to the matching span in the original text."""
        start, end = span
        return self._origin(start), self._origin(end - 1) + 1 if end > start else self._origin(end)

    def _origin(self, offset: int) -> int:
        return offset + self.dropped[bisect_right(self.offsets, offset) - 1]


def clean(text: str) -> Cleaned:
    """Replace look-alike characters with ASCII, and remove invisible characters and escapes.

    A URL is instead split into its decoded arguments, one on each line.
    """
    if link := LINK.fullmatch(text):
        return _decode_matches(re.compile(r"%[0-7][0-9A-Fa-f]"), _link_arguments(link))
    return _decode_matches(_NOISE, text if text.isascii() else text.translate(_PLAIN))


def _link_arguments(link: re.Match[str]) -> str:
    """Put each query argument of a URL, and its fragment, on a line of its own.

    The rest of the URL becomes spaces, so that every character keeps its offset.
    """
    query = (link["query"] or " ")[1:].replace("+", " ").replace("&", "\n")
    fragment = (link["fragment"] or " ")[1:].replace("_", " ")
    values = "\n" * bool(link["query"]) + query + "\n" * bool(link["fragment"]) + fragment
    return values.rjust(len(link[0].rstrip().rstrip("'")))


def _decode_matches(pattern: re.Pattern[str], text: str) -> Cleaned:
    """Decode each match of `pattern`, and record how far that moves the text after it."""
    offsets, dropped = [0], [0]

    def plain(found: re.Match[str]) -> str:
        replacement = _decode(found[0])
        dropped.append(dropped[-1] + len(found[0]) - len(replacement))
        offsets.append(found.end() - dropped[-1])
        return replacement

    return Cleaned(pattern.sub(plain, text), offsets, dropped)


def _decode(noise: str) -> str:
    """Return the plain text for an HTML entity, a URL escape or a line end; else ""."""
    if noise[0] == "&":
        from html import unescape

        return unescape(noise).translate(_PLAIN)
    if noise[0] == "%":
        return unquote(noise)
    return "\n" if noise[0] == "\r" else ""
