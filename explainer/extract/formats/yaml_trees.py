"""Parses YAML and JSON. Trees are built from parser events, so deep nesting needs no recursion."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from explainer.errors import ScheduleError
from explainer.extract.file import File
from explainer.extract.formats.node import MAX_DEPTH, Node, Place
from explainer.extract.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from yaml import BaseLoader

_NULLS = ("", "~", "null", "Null", "NULL")
# The most values that aliases may add to a file. Later ones are empty, to stop alias bombs.
_MOST_REPEATED = 100_000
_JSON_NOISE = lazy_regex(
    r"""("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"""
)


def json_trees(text: str) -> list[Node]:
    """Parse JSON with the YAML parser, allowing comments, trailing commas and unquoted keys."""
    if "//" in text or "/*" in text:
        text = _JSON_NOISE.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return yaml_trees(re.sub(r"\\u[dD][89a-fA-F]", r"\\u00", text).replace("\t", " "))


def yaml_trees(text: str, places: Sequence[Place] = ()) -> list[Node]:
    """Parse YAML into one tree for each document, or raise ScheduleError with the bad line.

    `places`, if given, has the origin of each line of `text`.
    """
    import yaml  # slow to import, and a pasted crontab line does not need it

    if not text.isascii():
        # YAML takes these characters as line breaks, or rejects them.
        text = re.sub("[\x7f-\x9f\u2028\u2029\ud800-\udfff]", " ", text)
    try:
        return _build_trees(getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text), places)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ScheduleError(
            "bad-syntax", format="YAML", line=mark.line + 1 if mark else 1
        ) from None


def placed_trees(file: File, text: str, first_line: int = 1) -> list[Node]:
    """Parse YAML whose values are used from another file, recording each node's file and line.

    `text` is the part of `file` that starts on `first_line`.
    """
    last_line = min(first_line + text.count("\n"), len(file.lines))
    return yaml_trees(text, [Place(file, line) for line in range(first_line, last_line + 1)])


def _build_trees(parser: "BaseLoader", places: Sequence[Place]) -> list[Node]:
    import yaml

    top = outer = Node([], 1)
    key: str | None = ""  # None where a mapping's key comes next
    stack: list[tuple[Node, str | None, str | None, int]] = []
    anchored: dict[str, tuple[Node, int]] = {}
    size = repeated = 0
    while event := parser.get_event():  # type: ignore[no-untyped-call]
        kind = type(event)
        if kind is yaml.ScalarEvent and key is None and not event.anchor:
            key = event.value
            continue
        if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            node = outer
            outer, key, anchor, size_before = stack.pop()
            if merged := node["<<"]:
                node.value = dict(p for part in (*merged.items[::-1], node) for p in part.pairs())
                del node.value["<<"]
            if anchor:
                anchored[anchor] = node, size - size_before
            continue
        if not isinstance(event, yaml.NodeEvent):
            continue
        size += 1
        line = event.start_mark.line + 1  # type: ignore[union-attr]
        node = Node(None, line, places[min(line, len(places)) - 1] if places else None)
        is_key, next_key = key is None, None if isinstance(outer.value, dict) else ""
        if not is_key:
            outer.add(key or "", node)
        if isinstance(event, yaml.AliasEvent):
            model, its_size = anchored.get(event.anchor or "", (node, 0))
            if repeated + its_size <= _MOST_REPEATED:
                node.value, size, repeated = model.value, size + its_size, repeated + its_size
                node.is_plain = model.is_plain
        elif (tag := getattr(event, "tag", None)) and re.fullmatch(r"![A-Z]\w*", tag):
            # CloudFormation's short form of a function becomes its long one.
            node.value = {}
            node = node.add("Ref" if tag == "!Ref" else f"Fn::{tag[1:]}", Node(None, line))
        if isinstance(event, yaml.ScalarEvent):
            node.value = event.value if event.style or event.value not in _NULLS else None
            node.keeps_lines, node.is_plain = event.style == "|", event.implicit[0]
            node.line += node.keeps_lines
            size += len(event.value) // 20
            if event.anchor:
                anchored[event.anchor] = node, len(event.value) // 20
        key = (node.text or "") if is_key else next_key
        if isinstance(event, yaml.CollectionStartEvent):
            if len(stack) == MAX_DEPTH:
                raise ScheduleError("bad-syntax", format="YAML", line=line)
            stack.append((outer, key, event.anchor, size))
            node.value, key = ({}, None) if kind is yaml.MappingStartEvent else ([], "")
            outer = node
    return top.items
