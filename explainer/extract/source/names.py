"""Finds the definition of a name, in the same file or in one that it imports.

A name is a constant only if one plain assignment is all that could bind it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from explainer.errors import Span
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.bindings import (
    find_bindings,
    is_in_pattern,
    last_wildcard,
    member_writes,
)
from explainer.extract.source.files import (
    is_test,
    module_name,
    open_source,
    sources_extending,
    sources_near,
    sources_using,
)
from explainer.extract.source.languages import CSHARP, GO, JAVA, JAVASCRIPT, KOTLIN, PHP, PYTHON
from explainer.extract.source.source import IMPORTS_END, Code, Source, once_per_source

# `NAME =`, `NAME: type =`, `self.NAME =`, C#'s `NAME { get; } =` and `string NAME =>`.
_ASSIGNMENT = lazy_regex(
    r"(?<![\w$])(?P<owner>self\.|this\.|\$this->)?(?<![\w$@])(?P<name>[$@]?[A-Za-z_]\w*+)"
    r"(?:[ \t]*+:(?![=:])[ \t]*+[\w.\[\]|<>? ]{1,60}?|[ \t]*+\{ ?get;[\w; ]{0,30}\}"
    r"|(?i:(?: constant)? (?:text|varchar))(?= ?:=))?"
    r"[ \t]*+(?P<sign>=(?![=~])>?|:=)"
)
_INJECTED = lazy_regex(r'@Value\(\s*+("[^"]*+")\s*+\)[\w\s]{1,80}?(\w++)\s*+[;:,)=]')
_INDENTED = lazy_regex(r"(?m)^([ \t]*+)(?=[^\s)\]}])(?:async )?(def |class |module )?")
_TYPE = lazy_regex(r"\b(?:class|enum|object|interface|namespace|module|struct) ++(\w++)")
_DECLARATION = lazy_regex(r"\b(?:const|let|var|val|mut|[sS]tring|int)\s++\Z")
_IMPORT = lazy_regex(r"\b(?:import|use)\b[^;=]*+\Z|\b(?:const|let|var)\s[^;=]*+\Z")
_MEMBER_WRITE = lazy_regex(r"(?:\b(\w++)|\))(?:\.|::\$)(\w++) *+[-+*|?]{0,2}=(?![=>~])")
_OWN = ("this", "$this", "self", "cls", "static")
_MOST_DEFINITIONS = 50


def find_definition(name: str, use: Code) -> Code | None:
    """Find the expression assigned to the variable `name`, as seen from the code `use`.

    Imports are followed. Return None if it is not found, or if it may have more than one value.
    """
    source, whole = use.source, (-1, len(use.source.text))
    classes = _class_bodies(source) if source.language is PYTHON else set()
    for depth, block in enumerate(_blocks_around(source, use.start)):
        own = _assignments_by_block(source, name).get(block)
        # A Python method does not see its class's attributes as plain names.
        if own and not (depth and block in classes):
            is_local = (
                source.language.indents_blocks
                or _DECLARATION.search(source.masked, max(own[0] - 20, 0), own[0])
                or source.masked.endswith(":=", 0, _assignments(source)[own[0]])
            )
            return _constant(source, name, block if is_local else whole)
    return next(filter(None, (_top_level(*each) for each in find_imports(source, name))), None)


def find_member(owner: str, name: str, use: Code) -> Code | None:
    """Find the expression assigned to `owner.name`, for a class, enum, module, `self` or `this`.

    `use` is the code that reads it. Return None if it is not found, or may be changed.
    """
    source = use.source
    if owner in _OWN:
        return _own_member(name, use)
    if member_writes(source, name):
        return None
    is_typed = source.language in (JAVA, KOTLIN, CSHARP)  # there, a class's name is never rebound
    homes = [(source, owner)] if is_typed or len(find_bindings(source, owner)) < 2 else []
    for home, called in (*homes, *find_imports(source, owner)):
        if body := _bodies(home).get(called):
            is_field = body in _assignments_by_block(home, name) and not member_writes(home, name)
            is_kept = home is source or not is_changed_elsewhere(home, name)
            return _constant(home, name, body) if is_field and is_kept else None
        if not called and (value := _top_level(home, name)):
            return value
    return None


def _own_member(name: str, use: Code) -> Code | None:
    """Find the value of `self.name`, if its class sets it and the file never sets another value.

    `use` is the code that reads it. Return None otherwise, or if a subclass may override it.
    """
    source, bodies = use.source, _class_bodies(use.source)
    fields = [
        at
        for spelling in (name, f"${name}")
        for at in find_bindings(source, spelling)[: _MOST_DEFINITIONS + 1]
        if _innermost_block(source, at) in bodies
    ]
    if source.language is PYTHON and any(source.masked[at + len(name)] == ":" for at in fields):
        return None  # a dataclass's or a model's field, which each instance may set
    places = fields + member_writes(source, name) + member_writes(source, f"${name}")
    start, end = next((b for b in _blocks_around(source, use.start) if b in bodies), (0, use.end))
    if not any(start <= at < end for at in places) or _is_overridden(source, (start, end), name):
        return None
    return _agreed_value(source, places)


@once_per_source
def _is_overridden(source: Source, body: Span, name: str) -> bool:
    """Return True if a subclass in another file may override `name` of the class at `body`."""
    # A namespace just above the class seems to have the same body, so the last name counts.
    owner = {span: each for each, span in _bodies(source).items()}.get(body)
    subclass = rf"\bclass \w++[^\n{{]{{0,200}}\b{owner}\b"
    return any(
        other.has(subclass) and _sets_name(other, name) and not is_test(other.file)
        for other in (sources_using(source, owner) if owner else ())
    )


def _sets_name(source: Source, name: str) -> bool:
    spellings = (name, f"${name}") if name in source.text else ()
    return any(find_bindings(source, each) or member_writes(source, each) for each in spellings)


def is_changed_elsewhere(home: Source, name: str) -> bool:
    """Return True if another file may reassign `name` of the module `home`: `config.HOUR = 5`."""
    is_extended = any(_sets_name(other, name) for other in sources_extending(home))
    return is_extended or name in _written_by_importers(home)


@once_per_source
def _written_by_importers(home: Source) -> set[str]:
    """List the attribute names that other files may assign on this module or its objects."""
    module, names = module_name(home), set()
    for other in sources_using(home, module):
        if writes := _MEMBER_WRITE.findall(other.text):
            lines = " ".join(line for line in other.file.lines if module in line)
            owners = {"", *re.findall(r"\w++", f"{lines} {home.masked}")}.difference(_OWN)
            found = {name for owner, name in writes if owner in owners}
            names |= found if found and not is_test(other.file) else set()
    return names


def _is_changed_in_package(source: Source, name: str) -> bool:
    """Return True if another file of a Go package assigns the variable or takes its address."""
    write = rf"(?<![\w.]){re.escape(name)}\s*+\+?=(?!=)|(?<!&)&{re.escape(name)}\b"
    return any(
        re.search(write, open_source(other).masked)
        for other in source.file.beside("*.go")
        if name in other.text and other.path != source.file.path and not is_test(other)
    )


@once_per_source
def find_imports(source: Source, name: str) -> list[tuple[Source, str]]:
    """List the project files that `name` may be imported from, each with its name in that file.

    That name is "" if the whole module is imported.
    """
    if source.language is GO and _is_only_imported(source, name):
        # The files of a folder are one package, and share their top-level names.
        package = (file for file in source.file.beside("*.go") if name in file.text)
        return [(open_source(file), name) for file in package if file.path != source.file.path][:20]
    homes = _import_globs(name, source) if _is_only_imported(source, name) else ()
    return [
        (home, called) for called, globs in homes for home in [*sources_near(source, *globs)][:3]
    ]


def _is_only_imported(source: Source, name: str) -> bool:
    if not source.file.project:
        return False
    first, *others = find_bindings(source, name) or [-1]
    is_import = first < 0 or _IMPORT.search(source.masked, max(first - 2000, 0), first)
    return bool(is_import) and not others and last_wildcard(source) <= first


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
    whole = -1, len(source.text)
    has_top_level = source.language.indents_blocks or source.language in (JAVASCRIPT, GO)
    if has_top_level and whole not in _assignments_by_block(source, name):
        return None
    value = _constant(source, name, whole)
    return None if value and is_changed_elsewhere(source, name) else value


@once_per_source
def _constant(source: Source, name: str, scope: Span) -> Code | None:
    """Return the value of the variable `name` if every assignment in `scope` gives the same one.

    `scope` is a range of offsets in the source. Return None if they differ, or if other code may
    change the variable.
    """
    bindings = find_bindings(source, name)
    places = bindings[bisect_left(bindings, scope[0]) : bisect_left(bindings, scope[1])]
    if source.language in (JAVA, KOTLIN, CSHARP):  # a plain name may be a field
        places = places + member_writes(source, name)
    if not places or places[0] < last_wildcard(source):
        return None
    if source.language is GO and scope[0] < 0 and _is_changed_in_package(source, name):
        return None
    return _agreed_value(source, places)


def _agreed_value(source: Source, places: list[int]) -> Code | None:
    """Return the value assigned at each of the offsets `places`, or None unless all are equal."""
    assignments = _assignments(source)
    if len(places) > _MOST_DEFINITIONS or not all(at in assignments for at in places):
        return None
    values = [source.value_at(assignments[at]) for at in places]
    texts = {source.text[value.start : min(value.end, value.start + 500)] for value in values}
    is_tuple = source.language.indents_blocks and source.masked.startswith(",", values[0].end)
    return values[0] if len(texts) == 1 and not is_tuple else None


@once_per_source
def _assignments(source: Source) -> dict[int, int]:
    """Find each `name = value` in the source, and map the name's offset to the value's offset."""
    masked, found = source.masked, {}
    for each in _ASSIGNMENT.finditer(masked):
        opening = source.opening_around(each.start())
        before = masked[max(each.start() - 7, 0) : each.start()]
        # A parameter's default, or a default in `{hour = 3} = options`.
        is_default = opening >= 0 and (masked[opening] != "{" or is_in_pattern(source, opening))
        is_lambda = each["sign"] == "=>" and before != "string "
        is_unpacked = source.language.indents_blocks and before.rstrip().endswith((",", "lambda"))
        if not (is_default or is_lambda or is_unpacked or before.endswith((".", "->"))):
            found[each.start("name")] = each.end()
    return found | {each.start(2): each.start(1) for each in _INJECTED.finditer(masked)}


@once_per_source
def _assignments_by_block(source: Source, name: str) -> dict[Span, list[int]]:
    found: dict[Span, list[int]] = {}
    for at in find_bindings(source, name):
        if at in _assignments(source):
            found.setdefault(_innermost_block(source, at), []).append(at)
    return found


def _innermost_block(source: Source, at: int) -> Span:
    return next(_blocks_around(source, at))


def _blocks_around(source: Source, at: int) -> Iterator[Span]:
    """Yield the spans of the functions, classes and blocks around an offset, innermost first."""
    masked = source.masked
    if source.language.indents_blocks:
        starts, blocks = _indented_blocks(source)
        index = bisect_right(starts, at) - 1
        for _ in range(50):
            if index < 0:
                break
            end, index, start = *blocks[index], starts[index]
            if at < end:
                yield start, end
    else:
        for _ in range(50):
            if (at := source.opening_around(at)) < 0:
                break
            # A Kotlin class sees its companion object's members, so that is no scope.
            if masked[at] == "{" and not masked.endswith("companion object ", 0, at):
                yield at, source.closing_bracket(at)
    yield -1, len(masked)


@once_per_source
def _class_bodies(source: Source) -> set[Span]:
    return set(_bodies(source).values())


@once_per_source
def _indented_blocks(source: Source) -> tuple[list[int], list[tuple[int, int]]]:
    """Find the functions and classes in Python or Ruby source by their indentation.

    Returns a list of their start offsets, and a parallel list of (end offset, index of the parent).
    """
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
        return _innermost_block(source, max(at, brace + 1))

    return {found[1]: body_after(found.end()) for found in _TYPE.finditer(source.masked)}
