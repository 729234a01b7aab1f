"""Finds the parts of a program, script or template that apply only if a condition holds."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from explainer.errors import Span
from explainer.extract.file import File
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.files import open_source
from explainer.extract.source.languages import ANY, CSHARP, ELIXIR, GO, PHP, PYTHON, RUBY, RUST, SQL
from explainer.extract.source.origins import defaults_behind
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.values import resolved

# Each of these matches the words that open a conditional block, and those that close one.
_TEMPLATE = lazy_regex(
    r"(?P<opens>\{%[-+]?\s*+if\b|<%-?\s*+(?:if|unless)\b)|\{%[-+]?\s*+endif\b|<%-?\s*+end\b"
)
_SHELL = lazy_regex(r"(?m)(?:^|[;&]|^RUN )[ \t]*+(?:(?P<opens>(?:if|case) )|(?:fi|esac)\b)")
_DIRECTIVE = lazy_regex(r"(?m)^[ \t]*+#(?:(?P<opens>if)|endif)\b")
_SQL = lazy_regex(r"(?i)\bend\s++if\b|(?:\b(?:begin|then|else|loop)|;)\s++(?P<opens>if)\b")

# `if __name__ == "__main__"` only says that the file is a program.
_INDENTED = lazy_regex(
    r"(?m)^([ \t]*+)(?=[^\s)\]}])"
    r"((?:if(?! __name__ ==)|elif|elsif|else|unless|case|when|except)\b(?! *+=))?"
)
_MODIFIER = lazy_regex(r"(?<=\S) (?:if|unless) ")
_RUBY_END = lazy_regex(r"([ \t]*+)end\b")
_RUBY_GUARD = lazy_regex(r"([ \t]*+)(?:return|next|exit)\b")
_BRANCH = lazy_regex(
    r"(?<![\w$.>])(?:(?:if|elseif|elsif|unless|switch|when|case|catch)\s*+(?=[($!])|else\b(?!\s++if\b))"
    r"|(?:&&|(?<=\s)\?\s)(?=\s*+(?:new )?[\w$.>-]++\()"
)
# Matches the `return` or `continue` of a guard clause. The code after it is conditional too.
_EARLY_EXIT = lazy_regex(r"(?:\A|[:{;\n])\s*+(?:return|continue)\b[\w ]{0,20}+;?[\s}]*+\Z")
_END_OF_PHP_BRANCH = lazy_regex(r"\bend(?:if|switch)\b|\Z")
_SWITCH = "enabled|disabled|paused|scheduled|is_paused_upon_creation"
_CONDITIONAL_BEAN = lazy_regex(r"@(?:ConditionalOn\w++|Conditional|Profile)\(")


def is_code_conditional(source: Source, at: int) -> bool:
    """Return True if the code at offset `at` is in a branch of an `if`, `switch` or similar."""
    return _covers(_branches_in_code(source), at)


def has_computed_switch(code: Code) -> bool:
    """Return True if a call turns its schedule on or off with a value that may vary.

    An example is `enabled: isProd` among the arguments next to the schedule `code`.
    """
    source, openings = code.source, [code.source.opening_around(code.start)]
    if not source.has(_SWITCH) or openings[0] < 0:
        return False
    plain = source.items(openings[0])[0][:5]
    openings += [each.start for each in plain if each.masked.startswith("{")]
    return any(
        not re.fullmatch(r"(?i)true|false|none", resolved(value).masked) or defaults_behind(value)
        for opening in openings
        for key in _SWITCH.split("|")
        if (value := source.items(opening)[1].get(key))
    )


def is_line_conditional(file: File, line: int) -> bool:
    """Return True if a line of a template, shell script, Puppet or Ruby file is inside an `if`."""
    spans = file.parsed(_branches_in_file)
    return bool(spans) and _covers(spans, file.end_of_line(line) - 1)


def _covers(spans: list[Span], at: int) -> bool:
    """Return True if offset `at` lies in one of the spans, which are sorted and do not overlap."""
    index = bisect_right(spans, at, key=lambda span: span[0])
    return index > 0 and at < spans[index - 1][1]


def _branches_in_file(file: File) -> list[Span]:
    name = file.name.lower()
    spans = [*_keyword_blocks(_TEMPLATE, file.text)] if file.has("{%", "<%") else []
    if name.endswith((".sh", ".bash")) or "dockerfile" in name or file.text.startswith("#!/bin"):
        spans += _keyword_blocks(_SHELL, file.text)
    elif name.endswith((".pp", ".groovy")) or "jenkinsfile" in name:
        spans += _branches_in_code(Source(file, ANY))
    elif name.endswith(".rb"):
        spans += _branches_in_code(open_source(file))
    return _merged(spans)


@once_per_source
def _branches_in_code(source: Source) -> list[Span]:
    language = source.language
    spans: list[Span] = []
    if language is SQL:
        return _merged(_keyword_blocks(_SQL, source.masked))
    if language.indents_blocks or language in (ANY, ELIXIR):
        spans += _indented_branches(source)
    if language in (GO, RUST):
        spans += _braced_branches(source)
    elif not (language.indents_blocks or language is ELIXIR):
        spans += _bracketed_branches(source)
    if language is PYTHON:
        spans += _conditional_expressions(source)
    if language is CSHARP:
        spans += _keyword_blocks(_DIRECTIVE, source.text)
    return _merged(spans)


def _keyword_blocks(keywords: re.Pattern[str], text: str) -> Iterator[Span]:
    """Yield the span of each block from its opening keyword (`if`) to its closing line (`fi`)."""
    opened: list[int] = []
    for word in keywords.finditer(text):
        if word["opens"]:
            opened.append(word.start("opens"))
        elif opened:
            rest_of_line = text[word.end() : word.end() + 200].partition("\n")[0]
            yield opened.pop(), word.end() + len(rest_of_line)


def _indented_branches(source: Source) -> Iterator[Span]:
    """Yield the spans of conditional code in a language whose indentation shows its blocks."""
    masked, start, indent, statement = source.masked, -1, 0, 0
    lines = (line for line in _INDENTED.finditer(masked) if source.opening_around(line.end()) < 0)
    covered = 0  # so that a long run of guards is not searched again for each
    opened: dict[str, int] = {}  # for each indentation, where its latest statement starts
    for line in (*lines, None):
        at = line.start() if line else len(masked)
        # Ruby may put the condition last: `schedule(...) if enabled`.
        is_modified = source.language is RUBY and _MODIFIER.search(masked, statement, at)
        if is_modified and (at > covered or _RUBY_END.match(masked, statement)):
            span = _modified_code(masked, statement, at, opened)
            covered = max(covered, span[1])
            yield span
        statement = at
        if line and not _RUBY_END.match(masked, at):
            opened[line[1]] = at
        if start >= 0 and (not line or len(line[1]) <= indent):
            is_guard = _EARLY_EXIT.search(masked[max(at - 100, start) : at])
            if is_guard and line and len(line[1]) == indent and indent:
                indent -= 1  # the span goes on to the end of the enclosing block
                continue
            yield start, at
            start = -1
        if start < 0 and line and line[2]:
            start, indent = at, len(line[1])


def _modified_code(masked: str, start: int, end: int, opened: dict[str, int]) -> Span:
    """Return the span that depends on the trailing `if` or `unless` of a Ruby statement.

    That is the whole block for `end if test`, and the rest of the block for `return unless test`.
    The statement runs from `start` to `end` in `masked`, the code with strings and comments
    blanked. `opened` maps each indentation to the offset of its latest statement.
    """
    if closing := _RUBY_END.match(masked, start):
        return opened.get(closing[1], start), end
    if guard := _RUBY_GUARD.match(masked, start):
        if len(guard[1]) == 0:
            return start, len(masked)
        outdent = re.compile(rf"(?m)^[ \t]{{0,{len(guard[1]) - 1}}}\S|\Z").search(masked, end)
        return start, outdent.start() if outdent else end
    return start, end


def _bracketed_branches(source: Source) -> Iterator[Span]:
    """Yield the spans of conditional code in a C-like language, as in `if (test) { ... }`."""
    masked, end = source.masked, 0
    for keyword in _BRANCH.finditer(masked):
        if (start := keyword.end()) < end:
            continue
        if masked.startswith("(", start):
            start = source.closing_bracket(start) + 1
        is_colon = masked[start : start + 20].lstrip().startswith(":")
        is_php = source.language is PHP
        closing = _END_OF_PHP_BRANCH.search(masked, start) if is_colon and is_php else None
        body = source.value_at(min(start, len(masked)))
        is_block = masked.startswith("{", body.start)
        end = (
            closing.end()
            if closing
            else source.closing_bracket(body.start)
            if is_block
            else body.end
        )
        if keyword[0].startswith("if") and _EARLY_EXIT.search(masked[max(end - 100, start) : end]):
            end = source.closing_bracket(source.opening_around(keyword.start()))
        yield start, end
    for annotation in _CONDITIONAL_BEAN.finditer(masked):
        brace = masked.find("{", source.closing_bracket(annotation.end() - 1))
        yield annotation.start(), source.closing_bracket(brace)


def _braced_branches(source: Source) -> Iterator[Span]:
    """Yield the spans of Go's and Rust's conditional blocks, as in `if test { ... }`."""
    for header in re.finditer(r"\b(?:if|else|switch|match)\b[^{}\n]{0,300}+\{", source.masked):
        yield header.end(), source.closing_bracket(header.end() - 1)


def _conditional_expressions(source: Source) -> Iterator[Span]:
    """Yield the spans of both branches of Python's `one() if test else other()`."""
    masked = source.masked
    for word in re.finditer(r"(?<=\))\s++if\b|\belse\s++(?=\w)", masked):
        if "\n" in word[0] and source.opening_around(word.start()) < 0:
            continue
        if word[0].startswith("else"):
            yield word.end(), source.value_at(word.end()).end
        elif (opening := source.opening_around(word.start() - 1)) >= 0:
            callee = re.search(r"[\w.]*\Z", masked[max(opening - 80, 0) : opening])
            yield opening - len(callee[0] if callee else ""), word.start()


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
