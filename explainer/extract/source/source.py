"""Program text, and the parts of it that products look at: calls, arguments and mappings.

A paste is seldom a whole program, so nothing here needs valid syntax. Comments and the insides
of strings are blanked out once, and what is left is searched by pattern and split at brackets.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from functools import cache, cached_property
from typing import Any, TypeVar, TypeVarTuple

from msgspec import Struct

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.languages import SQL, Language

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
SPREAD = "..."  # the key under which `**options` or `...options` is kept
_BRACKET = lazy_regex(r"[()\[\]{}]")
_STRING = lazy_regex(r'"[^"]{0,1998}+"')
_KEY = lazy_regex(
    r"""(?:"(?P<quoted>[^"]*+)"|:?(?P<bare>[\w$]++))\s*+(?:=>|:=|=(?![=~])|:(?!:))"""
    r"|\.\.\.|\*\*"
)
_LINK = lazy_regex(r"\s*+(?:\??->|[?!]{0,2}\.|::)\s*+(\w++)\s*+\(")
_CALLEE = lazy_regex(r"(?:new\s++)?([\w$.:\\>-]*+)(?:<[^()]{0,200}>)?\s*+\(")
# A newline ends a statement, unless an operator comes just before or after it.
_LINE_END = r"(?<![=+|&?:.\\])(?<![=+|&?:.] )\n(?!\s*+(?:[+|&?:]|\.\w|->))"
_ALIAS = lazy_regex(
    r"\b(\w++)(?: as |: (?=[\w\s,:]{1,200}+\} ?= ?require))(\w++)(?=\s*+[,;)}]|[ \t\r]*+$)", re.M
)
_DEFINING = ("def ", "function ", "fun ", "class ", "void ")
IMPORTS_END = 20_000
_DEEPEST_CALL = 50
_RECEIVER = lazy_regex(r"[\w$.]++\Z")


@cache
def _or_bracket(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{pattern}|(?P<opens>[(\[{{])")


def once_per_source(work: Callable[["Source", *Ts], T]) -> Callable[["Source", *Ts], T]:
    """Decorate a function of a `Source`, so that its results are cached on that source."""

    def remembered(source: "Source", *arguments: *Ts) -> T:
        return source.once((work, arguments), lambda: work(source, *arguments))

    return remembered


class Source:
    """A program's text and language, with methods to find its calls, brackets and expressions."""

    def __init__(
        self, file: File, language: Language, is_fragment: bool = False, text: str | None = None
    ) -> None:
        """Wrap a file. `text` replaces its text at the same offsets, as for embedded SQL."""
        self.file, self.language = file, language
        self.text = file.text if text is None else text
        self.is_fragment = is_fragment  # a piece of a file, without its imports
        self._results: dict[Hashable, Any] = {}

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return `work()`, computed only once for this source and key."""
        if key not in self._results:
            self._results[key] = work()
        result: T = self._results[key]
        return result

    @cached_property
    def masked(self) -> str:
        return self.language.mask(self.text)

    @cached_property
    def _brackets(self) -> tuple[dict[int, int], list[int], list[int]]:
        """Index the source's brackets.

        Returns a map from each opening offset to its closing one, the offsets of all brackets, and
        for each of those the innermost bracket that is open after it.
        """
        closes, offsets, inside = {}, [], []
        opened = [-1]
        for bracket in _BRACKET.finditer(self.masked):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif len(opened) > 1:
                closes[opened.pop()] = bracket.start()
            offsets.append(bracket.start())
            inside.append(opened[-1])
        return closes, offsets, inside

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Map each import alias to its real name: `DAG as Flow` gives `{"Flow": "DAG"}`."""
        return {alias: name for name, alias in _ALIAS.findall(self.masked, 0, IMPORTS_END)[:100]}

    def closing_bracket(self, opening: int) -> int:
        """Return the offset of the bracket that closes the one at `opening`, or the text's end."""
        return self._brackets[0].get(opening, len(self.text))

    def opening_around(self, at: int) -> int:
        """Return the offset of the innermost bracket that is open at `at`, or -1."""
        _, offsets, inside = self._brackets
        index = bisect_left(offsets, at)
        return inside[index - 1] if index else -1

    def has(self, *patterns: str) -> bool:
        """Return True if any of the regexes matches the source's text.

        A regex that starts with plain letters is searched for much faster.
        """
        return self.once(patterns, lambda: any(re.search(each, self.text) for each in patterns))

    def may_use(self, *signs: str) -> bool:
        """Return True if the source may use a library that the regexes `signs` detect.

        A pasted snippet always may, since it lacks its imports.
        """
        return self.is_fragment or self.has(*signs)

    def code(self, start: int, end: int) -> "Code":
        masked = self.masked
        while start < end and masked[start] in " \t\r\n\\":
            start += 1
        while end > start and masked[end - 1] in " \t\r\n":
            end -= 1
        return Code(self, start, end)

    def value_at(self, at: int) -> "Code":
        """Return the expression that starts at an offset. A very long one is truncated."""
        start = end = self.code(at, min(at + 2000, len(self.text))).start
        line_end = f"|{_LINE_END}" * self.language.line_ends_statement
        search = _or_bracket(rf"[;,)\]}}]{line_end}").search
        for _ in range(20):
            limit = min(end + 300, len(self.text))
            found = search(self.masked, end, limit)
            if not found or not found["opens"]:
                return self.code(start, found.start() if found else limit)
            end = min(self.closing_bracket(found.start()) + 1, len(self.text))
        return self.code(start, end)

    def values_after(self, pattern: str) -> Iterator["Code"]:
        for found in re.finditer(pattern, self.masked, re.M):
            yield self.value_at(found.end())

    def calls(self, name: str) -> Iterator["Call"]:
        """Yield the function calls whose name matches the regex `name`, but not definitions.

        Raises ScheduleError if they are nested too deeply, as each one's arguments hold the rest.
        """
        ends: list[int] = []  # of the calls around this one
        for found in re.finditer(rf"(?:{name})(?P<types>\s*+<[^()]{{0,200}}>)?\s*+\(", self.masked):
            start = found.start()
            before = self.masked[max(start - 9, 0) : start]
            is_word_start = not (found[0][0].isalnum() and re.search(r"[\w$]\Z", before))
            if is_word_start and not before.endswith(_DEFINING):
                end = found.start("types") if found["types"] else found.end() - 1
                ends = [at for at in ends if at > start] + [self.closing_bracket(found.end() - 1)]
                if len(ends) > _DEEPEST_CALL:
                    raise ScheduleError("too-deep")
                yield self.call(self.masked[start:end].strip(), start, found.end() - 1)
        yield from (call for call in self._aliased_calls if re.fullmatch(name, call.name))

    @cached_property
    def _aliased_calls(self) -> list["Call"]:
        pattern = rf"(@|new )?(?<![\w$.])({'|'.join(self.aliases)})((?:(?:\.|::)\w++)?)\("
        uses = re.finditer(pattern, self.masked) if self.aliases else ()
        return [
            self.call((use[1] or "") + self.aliases[use[2]] + use[3], use.start(), use.end() - 1)
            for use in uses
        ]

    def call(self, name: str, start: int, opening: int) -> "Call":
        close = self.closing_bracket(opening)
        return Call(name, Code(self, start, min(close + 1, len(self.text))), *self.items(opening))

    @once_per_source
    def items(self, opening: int) -> tuple[list["Code"], dict[str, "Code"]]:
        """Split the contents of the bracket at `opening` into positional and keyed items.

        Keyed items are those such as `hour=3` or `hour: 3`. A `**options` has the key `SPREAD`.
        """
        plain, keyed = [], {}
        for item in Code(self, opening + 1, self.closing_bracket(opening)).split(","):
            key = item.match(_KEY)
            # In `job => job.Run()`, a word before the arrow is a parameter.
            is_lambda = key and key["bare"] and key[0].endswith("=>") and key[0][0] != ":"
            if key and not (is_lambda and self.language is not SQL):
                name = key["bare"] or (self.text[slice(*key.span("quoted"))] or SPREAD)
                # Only one spread is resolved. With several, its value is unknown.
                is_lost = name == SPREAD and name in keyed
                keyed[name] = self.code(item.end if is_lost else key.end(), item.end)
            elif item.start < item.end:
                plain.append(item)
        return plain, keyed


class Code(Struct, frozen=True):
    """A range of a source's text, without leading or trailing whitespace."""

    source: Source
    start: int
    end: int

    @property
    def masked(self) -> str:
        """Return up to 2,000 characters of the code, with comments and strings blanked out."""
        return self.source.masked[self.start : min(self.end, self.start + 2000)]

    @property
    def is_string(self) -> bool:
        return bool(_STRING.fullmatch(self.source.masked, self.start, self.end))

    def before(self, length: int) -> str:
        return self.source.masked[max(self.start - length, 0) : self.start]

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.source.masked, self.start, self.end)

    def head(self, length: int) -> "Code":
        return self.source.code(self.start, self.start + length)

    def split(self, separator: str) -> list["Code"]:
        """Split at each match of `separator` that is outside all brackets."""
        source, search = self.source, _or_bracket(separator).search
        parts, start, at = [], self.start, self.start
        while found := search(source.masked, at, self.end):
            at = source.closing_bracket(found.start()) + 1 if found["opens"] else found.end()
            if not found["opens"]:
                parts.append(source.code(start, found.start()))
                start = at
        return [*parts, source.code(start, self.end)]

    def calls(self) -> list["Call"]:
        """Return the call that this code starts with, followed by the calls chained to it."""
        if not (found := self.match(_CALLEE)) or not found[1]:
            return []
        return self.source.call(found[1], self.start, found.end() - 1).chain()

    def only_call(self) -> "Call | None":
        calls = self.calls()
        return calls[0] if calls and calls[0].code.end == self.end else None


class Call(Struct, frozen=True):
    name: str  # the text before the bracket: `crontab`, `.add_job` or `pendulum.datetime`
    code: Code
    positional: list[Code]
    keywords: dict[str, Code]

    @property
    def method(self) -> str:
        return re.split(r"\W", self.name)[-1]

    @property
    def receiver(self) -> Code | None:
        """Return the object that the method is called on: `app.jobs` in `app.jobs.add()`."""
        source, start = self.code.source, self.code.start
        end = source.code(max(start - 200, 0), start).end
        found = _RECEIVER.search(source.masked, max(end - 80, 0), end)
        return Code(source, *found.span()) if found else None

    def argument(self, position: int | None, *names: str) -> Code | None:
        named = next((self.keywords[name] for name in names if name in self.keywords), None)
        if named or position is None or position >= len(self.positional):
            return named
        return self.positional[position]

    def chain(self) -> list["Call"]:
        """Return this call and the calls chained to it: `a().b().c()`."""
        calls, source = [self], self.code.source
        while len(calls) < 50 and (link := _LINK.match(source.masked, calls[-1].code.end)):
            calls.append(source.call(link[1], link.start(1), link.end() - 1))
        return calls
