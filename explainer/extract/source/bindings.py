"""Finds every place in a file that may give a name a value.

There are too many ways to bind a name to list them. So an occurrence counts as a binding unless
it is plainly a read, such as an argument or an operand.
"""

import re

from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.languages import CSHARP, ELIXIR, GO, JAVA, KOTLIN, PHP, PYTHON, RUBY
from explainer.extract.source.source import Source, once_per_source

_WORD = lazy_regex(r"(?<![\w$@])[$@]{0,2}[A-Za-z_][\w$]*+")
_ASSIGNS = r"\s*+(?:(?:[-+*/%&|^.:]|\*\*|//|<<|>>|\|\||&&|\?\?)?=(?![=~>])|\+\+|--|<<)"
_IS_ASSIGNED = lazy_regex(_ASSIGNS)
_IS_ANNOTATED = lazy_regex(r"[ \t]*+:[ \t]*+[\w.\[\]|<>? ]{1,60}=(?!=)")
# `hours.append(4)`, `at.concat("x")`, `hours[0] = 4` and `times["a"]["b"] = 4`.
_IS_CHANGED = lazy_regex(
    r"(?:\.\w++|\[[^\[\]\n]{0,80}+\]){0,5}?"
    r"\.(?:(?:append|extend|insert|remove|pop|clear|add|discard|push|unshift|shift|splice|concat"
    r"|prepend|setdefault|delete)\(|\w++!)"
    r"|(?!(?:\.\w++|\[\"\w++\"\]|\[:\w++\]) ?=[^=])"  # `values.entries` follows these
    rf"(?:\.\w++|\[[^\[\]\n]{{0,80}}+\]){{1,5}}+{_ASSIGNS}"
)
# After any other word, a name is being declared: `def`, `as`, `import`, `String`, `out`.
_WORD_BEFORE_READ = lazy_regex(
    r"(?i)return|in|of|if|else|elif|elsif|unless|while|when|and|or|not|is|await|yield|new|typeof"
    r"|throw|then|assert|print|puts|echo|default|extends|implements|instanceof|select|perform"
)
_WORD_BEFORE = lazy_regex(r"(\w++)(?:(?:<[^()=]{1,60}>|\[\])?\??[ \t]++|[ \t]++[*&]{1,2}+)\Z")
# The start of a list of names: `for a, b in`, `lambda a, b:`, `do |a, b|` and Python's `case`.
_LIST_OF_NAMES = lazy_regex(
    r"(?:\bfor\b(?:(?! in | of )[\w\s,*()\[\]])*+|\blambda\b[^:\n]*(?<!=)"
    r"|(?:\bdo|\bmove|[{(,])\s*+\|[^|\n]*+"
    r"|\bas\s[^()]*+|\n[ \t]*+case [^:\n]*+|(?:\+\+|--|(?<!&)&|\bObject\.assign\())\Z"
)
_BEFORE_PARAMETERS = lazy_regex(
    r"(?:\b(?:defp?|fun|func|function|fn)\b[\w\s.*$]*+"
    r"|\b(?:import(?: \w++,)?|catch|constructor|list|use|const|let|var|val)\s*+|->\s*+)\Z"
)
_BEFORE_TEST = lazy_regex(r"\b(?:if|elseif|while|switch|when|with)\s*+\Z")
_AFTER_PATTERN = lazy_regex(r"\s*+(?::[\w\s.<>\[\]|]{1,60})?=(?![=~])")
_BEFORE_BODY = lazy_regex(r"\s*+(?::[\w\s.<>\[\]|?]{1,60})?\{")
_ANY_NAME = lazy_regex(r"\bimport \*(?! as)|\b(?:globals|exec|extract)\(|\$\$\w")
_MOST_OCCURRENCES = 20_000


@once_per_source
def find_bindings(source: Source, name: str) -> list[int]:
    """List the offsets in a file where the variable `name` may be assigned, declared or changed."""
    starts = _occurrences(source).get(name, [])
    if len(starts) > _MOST_OCCURRENCES:
        return starts
    return [at for at in starts if not _is_member(source, at) and _may_bind(source, at, name)]


@once_per_source
def member_writes(source: Source, name: str) -> list[int]:
    """List the offsets where an attribute `name` of any object is assigned or changed."""
    return [
        at
        for at in _occurrences(source).get(name, [])
        if _is_member(source, at) and _is_written(source, at + len(name))
    ]


@once_per_source
def last_wildcard(source: Source) -> int:
    """Return the offset of the last statement that may define any name, like `import *`, or -1."""
    can_bind = source.language in (PYTHON, PHP)
    found = _ANY_NAME.finditer(source.masked) if can_bind else ()
    return max((at.start() for at in found if not _is_member(source, at.start())), default=-1)


@once_per_source
def _occurrences(source: Source) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for word in _WORD.finditer(source.masked):
        if source.masked[word.start() - 1] != '"':
            found.setdefault(word[0], []).append(word.start())
    return found


def _is_member(source: Source, at: int) -> bool:
    before = source.masked[max(at - 3, 0) : at]
    is_dot = before.endswith(".") and before != "..." and source.language is not PHP
    return is_dot or before.endswith(("->", "::"))


def _is_written(source: Source, end: int) -> bool:
    return bool(_IS_ASSIGNED.match(source.masked, end) or _IS_CHANGED.match(source.masked, end))


def _may_bind(source: Source, at: int, name: str) -> bool:
    masked, end, language = source.masked, at + len(name), source.language
    before, after = masked[max(at - 120, 0) : at], masked[end : end + 80]
    opening = source.opening_around(at)
    bracket = masked[opening] if opening >= 0 else ""
    previous, following = before.rstrip()[-1:], after.lstrip()[:2]
    word = _WORD_BEFORE.search(before[-80:])
    if (word and not _WORD_BEFORE_READ.fullmatch(word[1])) or _LIST_OF_NAMES.search(before):
        # Ruby's calls need no brackets, so a word may also stand before a key.
        return not (language is RUBY and after.startswith(": "))
    if previous != "=" and is_in_pattern(source, opening):
        return True
    if bracket and previous in "({," and re.match(r":(?![:=])", following):
        return False  # a key
    if bracket == "(" and previous in "(," and re.match("=(?![=>])", following):
        return False  # a keyword argument
    is_statement = not before.rpartition("\n")[2].strip()
    if _is_written(source, end) or (is_statement and _IS_ANNOTATED.match(after)):
        return True
    if language is GO and re.match(r"(?:, *+\w++)*+ ++(?:[A-Za-z*\[]|:?=[^=])", after):
        return True  # `at string` or `at, ok := ...`
    if language in (JAVA, KOTLIN, ELIXIR):
        return bool(re.match(r"(?:\s*+,\s*+\w++)*+\s*+(?:->|<- )", after))
    if following == "=>":
        return language not in (PHP, RUBY)
    # Outside brackets, a list of names is unpacked into or declared: `a, b = pair`.
    is_listed = previous == "," or (following.startswith(",") and previous not in "=:>")
    is_declared = bracket == "{" and previous == "," and after.startswith(";")
    return is_listed and (is_declared or not bracket) and not after.startswith((": ", "."))


@once_per_source
def is_in_pattern(source: Source, opening: int) -> bool:
    """Return True if the bracket at offset `opening` declares names instead of using them.

    It does so in a parameter list, an import or an unpacking such as `{a, b} = value`.
    """
    masked = source.masked
    for _ in range(3):
        if opening < 0:
            break
        before, end = masked[max(opening - 80, 0) : opening], source.closing_bracket(opening) + 1
        is_applied = bool(re.search(r"[\w)\]]\Z", before))  # a call or a subscript
        if _BEFORE_PARAMETERS.search(before):
            return True
        if (not is_applied or masked[opening] == "(") and _AFTER_PATTERN.match(masked, end):
            return True
        if source.language is ELIXIR and masked[end : end + 9].lstrip().startswith(("->", "<-")):
            return True
        if masked[opening] == "(":
            if source.language in (JAVA, KOTLIN, CSHARP) or source.language.indents_blocks:
                return masked[end : end + 9].lstrip().startswith("->")
            is_method = _BEFORE_BODY.match(masked, end) and not _BEFORE_TEST.search(before)
            return bool(is_method) or masked[end : end + 9].lstrip().startswith("=>")
        if is_applied or re.search(r"[)>]\s*+\Z", before):
            break  # a subscript or a block
        opening = source.opening_around(opening)
    return False
