"""Parses HCL. A block's labels become nested keys, and a reference the text `${var.name}`.

Conditions and calls take CloudFormation's shape, `{"Fn::If": [test, one, other]}`.
"""

import re
from collections.abc import Iterator

from explainer.extract.file import File
from explainer.extract.formats.node import UNKNOWN, Node
from explainer.extract.lazy_regex import lazy_regex

_TOKEN = lazy_regex(
    r"""[ \t]*+(?:(?:\#|//)[^\n]*+ | /\*(?s:.*?)(?:\*/|\Z)
    | (?P<setting>\w++[ ]*+=[ ]*+"[^"\\\n$]*+)"\n
    | "(?P<string>(?:\$\{(?:[^{}"\n]|"[^"\n]*+")*+\}|[^"\\\n]|\\.)*+)"?
    | <<-?(?P<end>\w++)\n(?P<heredoc>(?s:.*?))(?:^[ \t]*+(?P=end)$|\Z)
    | (?P<word>\w[\w-]*+(?:\.[\w*-]++|\[(?:"[^"\n]*+"|[\w.]++)\])*+)
    | (?P<mark>[=!<>]=|=>|(?s:.)))""",
    re.X | re.M,
)
_FOR = lazy_regex(r"[{\[]\s*+for\s++\w")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_Token = tuple[str, str, int]  # kind, text, offset


def hcl_trees(file: File) -> list[Node]:
    """Parse HCL into a mapping of its top-level attributes, and one more for each top block."""
    return _Parser(file).blocks()


class _Parser:
    def __init__(self, file: File) -> None:
        self._text, self._line_at = file.text, file.line_at
        self._blocks = [Node({}, 1)]
        self._tokens: Iterator[_Token] = (
            (kind, found[kind], found.start(kind))
            for found in _TOKEN.finditer(file.text)
            if (kind := found.lastgroup)
        )

    def blocks(self) -> list[Node]:
        self._body(self._blocks[0], is_top=True)
        return self._blocks

    def _body(self, mapping: Node, is_top: bool = False) -> Node:
        names: list[str] = []
        for kind, text, at in self._tokens:
            if kind == "setting":  # the usual line, taken whole for speed
                name, _, plain = text.partition('"')
                mapping.add(name.rstrip(" ="), Node(plain, self._line_at(at)))
            elif kind != "mark":
                names.append(text)
                continue
            elif text in ("=", ":"):
                value, text = self._expression(at, ("\n", ",", "}"))
                _attach(mapping, names[-1] if names else "", value)
            elif text == "{":
                line, outer = self._line_at(at), mapping
                # A resource is never inside another block, even if that one's `}` is missing.
                if is_top or (len(names) == 3 and names[0] == "resource"):
                    self._blocks.append(outer := Node({}, line))
                for name in names[:-1]:
                    outer = outer.add(name, Node({}, line))
                name = names[-1] if names else ""
                # A block may be repeated; its `key` stays the same.
                block = outer.add(f"{name}#{at}" if outer[name] else name, Node({}, line))
                block.key = name
                self._body(block)
            if text == "}" and not is_top:
                break
            names = []
        return mapping

    def _expression(self, at: int, ends: tuple[str, ...]) -> tuple[Node, str]:
        """Parse an HCL expression up to one of the tokens `ends`; return it and that token.

        `at` is the offset at which the expression starts.
        """
        parts: list[Node | str] = []
        end = ""
        for kind, text, start in self._tokens:
            if kind != "mark":
                is_name = kind == "word" and not (text[0].isdigit() or text in ("true", "false"))
                value = None if kind == "word" and text == "null" else text
                parts.append(
                    Node(f"${{{text}}}" if is_name and value else value, self._line_at(start))
                )
            elif text in ends:
                end = text
                break
            elif text in _CLOSERS:
                self._bracketed(text, start, parts)
            elif text != "\n":
                parts.append(text)
        return _combined(parts, self._line_at(at) if parts or end == "\n" else 0), end

    def _bracketed(self, opener: str, at: int, parts: list[Node | str]) -> None:
        line = self._line_at(at)
        if opener == "{":
            mapping = self._body(Node({}, line))
            parts.append(Node(UNKNOWN, line) if _FOR.match(self._text, at) else mapping)
            return
        items, end = [], ","
        while end == ",":
            item, end = self._expression(at, (",", _CLOSERS[opener]))
            items += [item] if item else []
        if opener == "(" and parts and isinstance(parts[-1], Node):
            parts[-1] = _call(f"Fn::{(parts[-1].text or '')[2:-1]}", items, line)
        elif _FOR.match(self._text, at):
            parts.append(Node(UNKNOWN, line))
        else:
            parts.append(items[0] if opener == "(" and items else Node(items, line))


def _combined(parts: list[Node | str], line: int) -> Node:
    if len(parts) == 1 and isinstance(parts[0], Node):
        return parts[0]
    if len(parts) < 50 and "?" in parts and ":" in parts[(first := parts.index("?")) :]:
        second = parts.index(":", first)
        branches = parts[:first], parts[first + 1 : second], parts[second + 1 :]
        return _call("Fn::If", [_combined(branch, line) for branch in branches], line)
    if len(parts) == 3 and parts[1] in ("==", "!="):
        return _call(f"Fn::{parts[1]}", [_combined([side], line) for side in parts[::2]], line)
    if len(parts) == 2 and parts[0] == "!":
        return _call("Fn::==", [_combined(parts[1:], line), Node("false", line)], line)
    return Node(UNKNOWN, line)


def _call(name: str, arguments: list[Node], line: int) -> Node:
    call = Node({}, line)
    _attach(call, name, Node(arguments, line))
    return call


def _attach(mapping: Node, key: str, value: Node) -> None:
    mapping.add(key, value)
    for item in value.items:
        item.key, item.parent = key, mapping
