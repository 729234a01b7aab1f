"""The value of a pipeline in a Go template, such as `.Values.when | default "@daily" | quote`."""

import json
import re
from collections.abc import Callable, Iterator
from functools import reduce

from explainer.extract.formats.node import ABSENT, UNKNOWN, Node

Scope = dict[str, Node]  # `.`, `$` and the variables
NOT_KNOWN = Node(UNKNOWN, 1)
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"?|`[^`]*+`?|\)[\w.]*+|[(|]|[^\s()|]++""")


def evaluate(pipeline: str, scope: Scope) -> Node:
    return _pipeline(iter(_TOKEN.findall(pipeline)), scope)


def truth_of(node: Node) -> bool | None:
    return None if node is NOT_KNOWN else bool(node.value) and node.word not in ("false", "0")


def _pipeline(tokens: Iterator[str], scope: Scope) -> Node:
    piped: list[Node] = []
    while True:
        arguments: list[Node] = []
        function, token = None, ""
        for token in tokens:
            if token == "|" or token[0] == ")":
                break
            if token[0].isalpha() and not (function or arguments or token in ("true", "false")):
                function = token
            else:
                arguments.append(_pipeline(tokens, scope) if token == "(" else _term(token, scope))
            token = ""
        arguments += piped
        try:
            value = _FUNCTIONS[function](*arguments) if function else arguments[0]
        except (LookupError, TypeError):
            value = NOT_KNOWN
        if token != "|":
            return reduce(_member, token.split(".")[1:], value)
        piped = [value]


def _term(token: str, scope: Scope) -> Node:
    if token[0] not in "$.":
        return Node(token[1:-1] if token[0] in '"`' else token, 1)
    name, *keys = token.split(".")
    return reduce(_member, filter(None, keys), scope.get(name or ".", NOT_KNOWN))


def _member(node: Node, key: str) -> Node:
    # Beside the values, the top holds the release and the chart, which are not known.
    return NOT_KNOWN if node is NOT_KNOWN or (node["Values"] and not node[key]) else node[key]


def _quoted(node: Node) -> Node:
    if node.text is None or node is NOT_KNOWN:
        return node
    return Node(json.dumps(node.text[:2000], ensure_ascii=False), node.line, node.place)


def _printf(form: Node, *arguments: Node) -> Node:
    texts = (each.text or UNKNOWN for each in arguments)
    text = re.sub("%[sdv]", lambda _: next(texts, UNKNOWN), form.text or UNKNOWN)
    return NOT_KNOWN if UNKNOWN in text or len(text) > 2000 else Node(text, 1)


def _test(holds: Callable[..., object]) -> Callable[..., Node]:
    return lambda *nodes: NOT_KNOWN if NOT_KNOWN in nodes else Node(str(bool(holds(*nodes))), 1)


def _first_set(*nodes: Node) -> Node:
    return next((node for node in nodes if truth_of(node) is not False), nodes[-1])


def _all_set(*nodes: Node) -> Node:
    unset = (node for node in nodes if truth_of(node) is False)
    return next(unset, NOT_KNOWN if NOT_KNOWN in nodes else nodes[-1])


def _index(node: Node, *keys: Node) -> Node:
    return NOT_KNOWN if NOT_KNOWN in keys else reduce(_member, (k.text or "" for k in keys), node)


_FUNCTIONS: dict[str, Callable[..., Node]] = {
    **dict.fromkeys(("quote", "squote", "toYaml", "toJson"), _quoted),
    **dict.fromkeys(("toString", "trim"), lambda node: node),
    "tpl": lambda node, _: NOT_KNOWN if "{{" in node.word else node,
    "required": lambda _, node: node if truth_of(node) else NOT_KNOWN,
    "default": lambda fallback, node=ABSENT: _first_set(node, fallback),
    **dict.fromkeys(("or", "coalesce"), _first_set),
    "and": _all_set,
    **dict.fromkeys(("not", "empty"), _test(lambda node: not truth_of(node))),
    "eq": _test(lambda node, *others: node.word in [other.word for other in others]),
    "ne": _test(lambda node, other: node.word != other.word),
    "hasKey": _test(lambda node, key: node[key.text]),
    "ternary": lambda yes, no, test: {True: yes, False: no, None: NOT_KNOWN}[truth_of(test)],
    **dict.fromkeys(("index", "get"), _index),
    "dig": lambda *nodes: _index(nodes[-1], *nodes[:-2]) or nodes[-2],
    "printf": _printf,
}
