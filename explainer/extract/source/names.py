"""Finds the definition of a name, in the same file or in one that it imports.

A parameter has no known value, and neither has a name that is assigned different values.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from explainer.errors import Span
from explainer.extract.source.files import sources_near
from explainer.extract.source.languages import CSHARP, JAVA, JAVASCRIPT, KOTLIN, PHP, PYTHON
from explainer.extract.source.source import IMPORTS_END, Code, Source, once_per_source

# `NAME =`, `NAME: type =`, `self.NAME =`, C#'s `NAME { get; } =` and `string NAME =>`.
_ASSIGNMENT = re.compile(
    r"(?<![\w$])(?P<owner>self\.|this\.|\$this->)?(?<![\w$@])(?P<name>[$@]?[A-Za-z_]\w*+)"
    r"(?:[ \t]*+:(?![=:])[ \t]*+[\w.\[\]|<>? ]{1,60}?|[ \t]*+\{ ?get;[\w; ]{0,30}\}"
    r"|(?i:(?: constant)? (?:text|varchar))(?= ?:=))?"
    r"[ \t]*+(?P<sign>=(?![=~])>?|:=|\+=|\|\|=)"
)
# Other ways to give a name a value, which is then not known: a loop, a list that grows, and in
# JavaScript unpacking and a short function's parameter.
_REBOUND = r"\bfor (?P<loop>[\w, ]{1,80}?) in |\b(?P<grown>\w++)\.(?:append|extend)\("
_REBOUND_IN_JAVASCRIPT = (
    r"\b(?:const|let|var) [{\[](?P<unpacked>[\w\s,:]{1,200}+)[}\]] ?=(?! ?require)"
    r"|[(,] ?\(?(?P<parameters>[\w, ]{1,80}+)\)? ?=>(?! ?\{)"
)
_INJECTED = re.compile(r'@Value\(\s*+("[^"]*+")\s*+\)[\w\s]{1,80}?(\w++)\s*+[;:,)=]')
_INDENTED = re.compile(r"(?m)^([ \t]*+)(?=[^\s)\]}])(?:async )?(def |class |module )?")
_TYPE = re.compile(r"\b(?:class|enum|object|interface|namespace|module|struct) ++(\w++)")
_MOST_DEFINITIONS = 50


def definition_of(name: str, use: Code) -> Code | None:
    """Return the value of a plain name, in the scope where it is used."""
    source = use.source
    defined = _definitions(source).get(name, [])
    if len(defined) > _MOST_DEFINITIONS:
        return None
    word = re.compile(rf"(?<![\w$.]){re.escape(name)}\b")
    for header, (start, end) in _blocks_around(source, use.start):
        within = [at for at in defined if start <= at < end]
        own = [at for at in within if _block_of(source, at) == (start, end)]
        if own:
            # Where no keyword declares a name, an inner block may be giving it a new value.
            return _single_value(source, own if _declares(source, within, name) else within)
        if word.search(header):
            return None
    return next(filter(None, (_top_level(*each) for each in imports_of(source, name))), None)


def member_of(owner: str, name: str, source: Source) -> Code | None:
    """Return the value of `Owner.name`, for a class, an enum, a module, `self` or `this`."""
    if owner in ("this", "$this", "self", "cls", "static"):
        defined, bodies = _definitions(source), set(_bodies(source).values())
        named = (defined.get(name) or defined.get(f"${name}", []))[:_MOST_DEFINITIONS]
        fields = [at for at in named if _block_of(source, at) in bodies]
        return _single_value(source, defined.get(f".{name}", []) + fields)
    for home, called in ((source, owner), *imports_of(source, owner)):
        if body := _bodies(home).get(called):
            defined_in = _definitions(home).get(name, [])
            return _single_value(home, [at for at in defined_in if body[0] <= at < body[1]])
        if not called and (value := _top_level(home, name)):
            return value
    return None


@once_per_source
def imports_of(source: Source, name: str) -> list[tuple[Source, str]]:
    """List the files that a name may come from, each with its name there ("" for a module)."""
    homes = _import_globs(name, source) if source.file.project else ()
    return [
        (home, called) for called, globs in homes for home in [*sources_near(source, *globs)][:3]
    ]


def _import_globs(name: str, source: Source) -> Iterator[tuple[str, list[str]]]:
    text, language, word = source.text[:IMPORTS_END], source.language, re.escape(name)
    listed = rf"(?:(\w++)\s*+(?:as|:)\s*+)?\b{word}\b"
    if language is PYTHON:
        for found in re.finditer(r"(?m)^[ \t]*+from \.*+([\w.]*+) import (\([^()]*+\)|.*)", text):
            if item := re.search(listed, found[2]):
                path, called = found[1].replace(".", "/"), item[1] or name
                yield called, [f"{path}.py", f"{path}/__init__.py"] if path else []
                yield "", [f"{path}/{called}.py".lstrip("/")]
                if path == "django/conf":
                    yield "", ["settings.py", "*/settings.py", "*/settings/base.py"]
        if re.search(rf"(?m)^import {word}$", text):
            yield "", [f"{name}.py"]
    elif language is JAVASCRIPT:
        imports = r"""\b(?:import|const|let|var)\s([\w\s,*{}:$]{1,2000}?)(?:from|= ?require\()"""
        for found in re.finditer(imports + r""" ?["']([^"'*\n]++)""", text):
            if item := re.search(listed, found[1]):
                path = re.sub(r"^(?:\./|[@~#]/?)|\.[jt]s$", "", found[2])
                ends = (".ts", ".js", ".mjs", "/index.ts", "/index.js")
                called = (item[1] or name) if "{" in found[1] else ""
                yield called, [path + end for end in ends]
    elif language in (JAVA, KOTLIN):
        imported = re.search(rf"(?m)^import (static )?([\w.]+)\.{word}\b", text)
        path = imported[2].replace(".", "/") if imported else ""
        path = path if imported and imported[1] else f"{path}/{name}".lstrip("/")
        yield name, [f"{path}.java", f"{path}.kt"]
    elif name[:1].isupper() and language in (CSHARP, PHP):
        suffix = "cs" if language is CSHARP else "php"
        yield name, [f"{folder}{name}.{suffix}" for folder in ("", "*/")]


def _top_level(source: Source, name: str) -> Code | None:
    defined = _definitions(source).get(name, [])
    if source.language.indents_blocks or source.language is JAVASCRIPT:
        defined = [at for at in defined if _block_of(source, at)[0] < 0]
    return _single_value(source, defined)


def _single_value(source: Source, offsets: list[int]) -> Code | None:
    values = [source.value_at(at) for at in offsets[:_MOST_DEFINITIONS]]
    texts = {source.text[value.start : min(value.end, value.start + 500)] for value in values}
    return values[0] if len(texts) == 1 else None


def _declares(source: Source, offsets: list[int], name: str) -> bool:
    declared = re.compile(rf"\b(?:const|let|var|val|[sS]tring)\s++{re.escape(name)}\b[^=;]*+=\Z")
    return all(declared.search(source.masked, max(at - 100, 0), at) for at in offsets[1:])


@once_per_source
def _definitions(source: Source) -> dict[str, list[int]]:
    """Map each name to the offsets of its values. An attribute's name starts with a dot."""
    masked = source.masked
    found: dict[str, list[int]] = {}
    for each in _INJECTED.finditer(masked):
        found.setdefault(each[2], []).append(each.start(1))
    injected = set(found)
    for each in _ASSIGNMENT.finditer(masked):
        name, opening = each["name"], source.opening_around(each.start())
        before = masked[max(each.start() - 7, 0) : each.start()]
        is_keyword = opening >= 0 and masked[opening] != "{"
        is_lambda = each["sign"] == "=>" and before != "string "
        if not (is_keyword or is_lambda or before.endswith((".", "->")) or name in injected):
            # After `a, b = 1, 2`, neither is known.
            is_unpacked = source.language.indents_blocks and before.rstrip().endswith(",")
            at = each.start() if is_unpacked else each.end()
            found.setdefault("." * bool(each["owner"]) + name, []).append(at)
    rebound = _REBOUND_IN_JAVASCRIPT if source.language is JAVASCRIPT else _REBOUND
    for each in re.finditer(rebound, masked):
        for name in re.findall(r"\w++(?!:)", each[each.lastgroup or 0]):
            found.setdefault(name, []).append(each.start())
    return found


def _block_of(source: Source, at: int) -> Span:
    return next(_blocks_around(source, at))[1]


def _blocks_around(source: Source, at: int) -> Iterator[tuple[str, Span]]:
    """Yield the blocks around an offset, innermost first, each with its parameter list."""
    masked = source.masked
    if source.language.indents_blocks:
        starts, blocks = _indented_blocks(source)
        index = bisect_right(starts, at) - 1
        for _ in range(50):
            if index < 0:
                break
            end, index, start = *blocks[index], starts[index]
            if at < end:
                header = re.compile(r"[^(\n]*+(\([^)]{0,2000})?").match(masked, start)
                yield (header and header[1]) or "", (start, end)
    else:
        for _ in range(50):
            if (at := source.opening_around(at)) < 0:
                break
            # A Kotlin class sees its companion object's members, so that is no scope.
            if masked[at] == "{" and not masked.endswith("companion object ", 0, at):
                yield _parameters_before(source, at), (at, source.close_of(at))
    yield "", (-1, len(masked))


def _parameters_before(source: Source, brace: int) -> str:
    header = re.split(r"[;}](?![^(]*\))", source.masked[max(brace - 400, 0) : brace])[-1]
    is_condition = re.search(r"\b(?:if|while|switch)\s*+\([^{]*$", header)
    found = re.search(r"(\([^()]*+\)|\w++\s*+(?==>))[^(){}]*+$", header)
    return found[1] if found and not is_condition else ""


@once_per_source
def _indented_blocks(source: Source) -> tuple[list[int], list[tuple[int, int]]]:
    """Return the start of each function and class, and for each its end and parent's index."""
    starts: list[int] = []
    blocks: list[tuple[int, int]] = []
    opened: list[tuple[int, int]] = []
    for line in _INDENTED.finditer(source.masked):
        if source.opening_around(line.start()) >= 0:
            continue
        while opened and opened[-1][0] >= len(line[1]):
            index = opened.pop()[1]
            blocks[index] = line.start(), blocks[index][1]
        if line[2]:
            blocks.append((len(source.text), opened[-1][1] if opened else -1))
            opened.append((len(line[1]), len(starts)))
            starts.append(line.start())
    return starts, blocks


@once_per_source
def _bodies(source: Source) -> dict[str, Span]:
    """Map the name of each class, enum or module to the span of its body."""

    def body_after(at: int) -> Span:
        brace = -1 if source.language.indents_blocks else source.masked.find("{", at, at + 300)
        return _block_of(source, max(at, brace + 1))

    return {found[1]: body_after(found.end()) for found in _TYPE.finditer(source.masked)}
