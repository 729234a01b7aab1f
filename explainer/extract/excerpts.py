"""Removes what was copied along with a pasted file: quote marks, code fences and prose.

What is removed becomes spaces, so that the rest keeps its offsets and line numbers.
"""

import re

from explainer.extract.lazy_regex import lazy_regex

_QUOTE_MARKS = lazy_regex(r"(?m)^(?:> ?)*>(?= |$)")
_NOT_ADDED = lazy_regex(r"(?m)^[^+\n]")
_FENCE = lazy_regex(r"[ \t]*+(?:```|~~~)\w*+\s*+")
_DOCUMENT_LINE = lazy_regex(r"""[ \t]*+(?:(?:- )?["']?[\w.$:-]*[\w"']:(?:\s|$)|[][{}]|---)""")


def without_line_marks(text: str) -> str:
    """Blank the `>` before quoted lines, and the `+` before each line of a diff that only adds."""
    if text.startswith("+") and "\n+" in text and not _NOT_ADDED.search(text):
        return re.sub(r"(?m)^\+", " ", text)
    return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text) if ">" in text else text


def document_within(text: str) -> str:
    """Return a paste with all but its YAML or JSON blanked, such as a code fence or sentences.

    Line numbers do not change. The result is empty if there seems to be no such document.
    """
    lines = text.split("\n")
    fences = [at for at, line in enumerate(lines) if _FENCE.fullmatch(line)]
    inside = range(fences[0] + 1, fences[1]) if len(fences) == 2 else range(len(lines))
    if not (kept := [at for at in inside if _DOCUMENT_LINE.match(lines[at])]):
        return ""
    first, last = kept[0], kept[-1]
    while last + 1 in inside and lines[last + 1][:1] in " -":  # the rest of the last value
        last += 1
    body = lines[first : last + 1]
    # A selection often starts at the first letter, so that only the other lines are indented.
    indents = (len(line) - len(line.lstrip(" ")) for line in body[1:] if line.strip())
    extra = min(indents, default=0) - 2 * body[0].startswith("- ")
    is_lone_parent = body[0].rstrip().endswith(":") and extra <= 2
    if extra > 0 and body[0][0] != " " and not is_lone_parent:
        moved = re.sub(rf"\n( {{{extra}}})", r"\1\n", "\n".join(body))
        body = moved.split("\n")
    blank = [" " * len(line) for line in lines]
    return "\n".join([*blank[:first], *body, *blank[last + 1 :]])
