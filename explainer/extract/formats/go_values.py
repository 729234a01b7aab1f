"""Evaluates a pipeline in a Helm template, like `.Values.when | default "@daily" | quote`.

Values have the types that Helm gives them. Any function that is not in `_FUNCTIONS`, and any
argument for which Helm would fail, gives an unknown value.
"""

import json
import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from enum import Enum
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from explainer.extract.assumptions import default_assumption, unique_assumptions
from explainer.extract.formats.node import UNKNOWN, Node, Place
from explainer.extract.job import Remark
from explainer.extract.lazy_regex import lazy_regex

_TOKEN = lazy_regex(r""""(?:[^"\\]|\\.)*+"?|`[^`]*+`?|\)[\w.]*+|[(|]|[^\s()|]++""")
_CONSTANTS = {"true": True, "false": False, "nil": None}
# Helm reads its values as YAML 1.1.
_TRUE = lazy_regex(r"y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON")
_FALSE = lazy_regex(r"n|N|no|No|NO|false|False|FALSE|off|Off|OFF")
_NUMBER = lazy_regex(r"(?i)[-+]?(?:\.?\d[\d_]*+\.?\d*+(?:e[-+]?\d++)?|0[xob]\w++)")
_CHANGING = lazy_regex(r"(?i)(?:un)?set|(?:must)?merge(?:overwrite)?")
_LONGEST = 2000


class Special(Enum):
    UNKNOWN = 1
    ROOT = 2  # `$`, of which only `.Values` is known


class Value(Struct, frozen=True):
    # A number in the values is a float, and one in the template an int. A node is a list or map.
    data: Special | Node | str | bool | int | float | None
    name: str = ""  # its path, such as `.Values.backup.schedule`
    place: Place | None = None
    assumed: tuple[Remark, ...] = ()
    is_unset: bool = False  # it depends on a key that the chart's values do not set
    is_unseen: bool = False  # it is unknown because there is no chart around the template

    @property
    def truth(self) -> bool | None:
        data = self.data
        return (
            None
            if data is Special.UNKNOWN
            else bool(data.value if isinstance(data, Node) else data)
        )

    @property
    def text(self) -> str | None:
        """Return the text that Helm prints for the value; None if unknown, a list or a map."""
        data = self.data
        if isinstance(data, Special | Node):
            return None
        if isinstance(data, bool):
            return str(data).lower()
        return "" if data is None else data if isinstance(data, str) else str(int(data))


NOT_KNOWN = Value(Special.UNKNOWN)
Scope = ChainMap[str, Value]  # `.`, `$` and the variables


def typed_value(node: Node, name: str) -> Value:
    """Convert a node of a Helm values file to a typed `Value`, noting if it is only a default."""
    if isinstance(node.value, dict | list):
        assumed = (default_assumption(name),) if node.assumed and not node.value else ()
        return Value(node, name, node.place, assumed)
    if node.text == UNKNOWN:
        return Value(Special.UNKNOWN, name)
    value = Value(_typed(node), name, node.place, is_unset=node.value is None)
    is_default = node.assumed or value.is_unset
    return replace(value, assumed=(default_assumption(name, value.text),)) if is_default else value


def _typed(node: Node) -> Special | str | bool | float | None:
    if (text := node.text) is None or not node.is_plain:
        return text
    if _TRUE.fullmatch(text) or _FALSE.fullmatch(text):
        return bool(_TRUE.fullmatch(text))
    if re.fullmatch("[0-9]{1,6}", text):
        return float(int(text, 8 if re.fullmatch("0[0-7]+", text) else 10))
    return Special.UNKNOWN if _NUMBER.fullmatch(text) else text


class PipelineEvaluator:
    def __init__(self, values: Node) -> None:
        self._values = values
        # The maps that a function has changed, each with the key, or None for any key.
        self._changed: set[tuple[Node, str | None]] = set()

    def evaluate(self, pipeline: str, scope: Scope) -> Value:
        return self._pipeline(iter(_TOKEN.findall(pipeline)), scope)

    def member(self, owner: Value, key: str) -> Value:
        data, name = owner.data, f"{owner.name}.{key}"
        if data is Special.ROOT:
            if key == "Values" and not self._values:
                return Value(Special.UNKNOWN, name, is_unseen=True)
            return typed_value(self._values, name) if key == "Values" else NOT_KNOWN
        if data is None:
            return typed_value(Node(), name)
        if not isinstance(data, Node) or {(data, key), (data, None)} & self._changed:
            return Value(Special.UNKNOWN, name if owner.name else "", is_unseen=owner.is_unseen)
        if isinstance(data.value, list):
            is_there = re.fullmatch("[0-9]{1,6}", key) and int(key) < len(data.value)
            return typed_value(data.value[int(key)], name) if is_there else NOT_KNOWN
        return typed_value(data[key], name)

    def _pipeline(self, tokens: Iterator[str], scope: Scope) -> Value:
        piped: list[Value] = []
        while True:
            arguments: list[Value] = []
            function, token = None, ""
            for token in tokens:
                if token == "|" or token[0] == ")":
                    break
                if token[0].isalpha() and not (function or arguments or token in _CONSTANTS):
                    function = token
                elif token == "(":
                    arguments.append(self._pipeline(tokens, scope))
                else:
                    arguments.append(self._term(token, scope))
                token = ""
            arguments += piped
            value = self._call(function, arguments) if function else (*arguments, NOT_KNOWN)[0]
            if token != "|":
                return reduce(self.member, token.split(".")[1:], value)
            piped = [value]

    def _term(self, token: str, scope: Scope) -> Value:
        if token[0] in "$.":
            name, *keys = token.split(".")
            return reduce(self.member, filter(None, keys), scope.get(name or ".", NOT_KNOWN))
        if token in _CONSTANTS:
            return Value(_CONSTANTS[token])
        if re.fullmatch("0|[1-9][0-9]{0,5}", token):
            return Value(int(token))
        return Value(token[1:-1]) if token[0] in '"`' and "\\" not in token else NOT_KNOWN

    def _call(self, function: str, arguments: list[Value]) -> Value:
        if arguments and isinstance(arguments[0].data, Node) and _CHANGING.fullmatch(function):
            key = arguments[1].text if function.endswith("set") and arguments[1:] else None
            self._changed.add((arguments[0].data, key))
        if function in ("index", "get", "dig") and arguments[1:]:
            return self._look_up(function, arguments)
        try:
            return _FUNCTIONS[function](*arguments)
        except (LookupError, TypeError):  # no such function, or the wrong number of arguments
            return NOT_KNOWN

    def _look_up(self, function: str, arguments: list[Value]) -> Value:
        owner, *keys = [arguments[-1], *arguments[:-2]] if function == "dig" else arguments
        if any(key.text is None for key in keys):
            return NOT_KNOWN
        found = reduce(self.member, (key.text or "" for key in keys), owner)
        if found.data is not None or function == "index":
            return found
        if found.place:  # an explicit null, which only some versions of Helm remove
            return NOT_KNOWN
        return _or(found, arguments[-2] if function == "dig" else Value(""))


def _derived(data: Special | str | bool | int, *sources: Value) -> Value:
    """Build a `Value` computed from `sources`, inheriting their origin and assumptions."""
    if unknown := [each for each in sources if each.data is Special.UNKNOWN]:
        return unknown[0]
    named = next((each for each in sources if each.place or each.is_unset), NOT_KNOWN)
    return Value(
        Special.UNKNOWN if isinstance(data, str) and len(data) > _LONGEST else data,
        named.name,
        named.place,
        unique_assumptions(remark for each in sources for remark in each.assumed),
        any(each.is_unset for each in sources),
    )


def _on_text(convert: Callable[[str], str]) -> Callable[[Value], Value]:
    def apply(value: Value) -> Value:
        is_kept = value.text is None or value.data is None
        return value if is_kept else _derived(convert(value.text or ""), value)

    return apply


def _to_yaml(value: Value) -> Value:
    return _derived(json.dumps(value.data), value) if isinstance(value.data, str) else value


def _int(value: Value) -> Value:
    is_whole = (
        re.fullmatch("0|[1-9][0-9]{0,5}", text := value.text or "0") and value.text is not None
    )
    return _derived(int(text) if is_whole else Special.UNKNOWN, value)


def _printf(form: Value, *arguments: Value) -> Value:
    text, *rest = re.split("(%(?:[sv]|(?:0[1-9])?d))", form.text or "%")
    if len(rest) != 2 * len(arguments) or "%" in text + "".join(rest[1::2]):
        return NOT_KNOWN
    for verb, after, value in zip(rest[::2], rest[1::2], arguments, strict=True):
        kind = type(value.data)
        if kind is int and verb[-1] == "d":
            text += verb % value.data + after
        elif kind is float and verb in ("%d", "%s"):
            text += f"%!{verb[1]}(float64={value.text}){after}"  # Go's text for a wrong type
        elif (kind is str and verb == "%s") or (kind in (str, int, float, bool) and verb == "%v"):
            text += f"{value.text}{after}"
        else:
            return Value(Special.UNKNOWN, value.name)
    return _derived(text, form, *arguments)


def _or(*values: Value) -> Value:
    """Evaluate Helm's `or`: return the first value that is not empty, or else the last."""
    passed = []
    for value in values[:-1]:
        if value.truth is not False:
            break
        passed.append(value)
    else:
        value = values[-1]
    assumed = [default_assumption(each.name, value.text) for each in passed if each.assumed]
    is_unset = value.is_unset or (not value.truth and any(each.is_unset for each in passed))
    return replace(value, assumed=unique_assumptions((*assumed, *value.assumed)), is_unset=is_unset)


def _default(fallback: Value, given: Value) -> Value:
    """Evaluate Helm's `default`: return `given` unless it is empty, and otherwise `fallback`.

    If the chart's values are not available, as in a paste, `given` counts as empty.
    """
    return _or(typed_value(Node(), given.name) if given.is_unseen else given, fallback)


def _and(*values: Value) -> Value:
    false = [each for each in values if each.truth is False]
    # One value that is set to false settles it, whatever the others are.
    if settled := [each for each in false if not each.is_unset] or false:
        return settled[0]
    return next((each for each in values if each.truth is None), values[-1])


def _equals(first: Value, *others: Value) -> Value:
    kinds = {type(each.data) for each in (first, *others) if each.data is not None}
    is_comparable = len(kinds) < 2 and Node not in kinds
    is_equal = any(first.data == each.data for each in others)
    result = _derived(is_equal if is_comparable else Special.UNKNOWN, first, *others)
    # `stage: ""` in the values asks each deployment for its own.
    is_blank = any(each.data == "" and each.assumed for each in (first, *others))
    return replace(result, is_unset=result.is_unset or is_blank)


def _not(value: Value) -> Value:
    return _derived(not value.truth, value)


def _has_key(owner: Value, key: Value) -> Value:
    if not isinstance(owner.data, Node) or key.text is None:
        return Value(Special.UNKNOWN, owner.name)
    entry = typed_value(node := owner.data[key.text], f"{owner.name}.{key.text}")
    return NOT_KNOWN if node and entry.is_unset else replace(entry, data=bool(node), place=None)


def _ternary(yes: Value, no: Value, test: Value) -> Value:
    chosen = yes if test.data is True else no if test.data is False else NOT_KNOWN
    return replace(chosen, assumed=unique_assumptions((*test.assumed, *chosen.assumed)))


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "quote": _on_text(lambda text: json.dumps(text, ensure_ascii=False)),
    "squote": _on_text(lambda text: f"'{text}'"),
    "toString": lambda value: NOT_KNOWN if value.data is None else _on_text(str)(value),
    "trim": _on_text(str.strip),
    **dict.fromkeys(("toYaml", "toJson"), _to_yaml),
    # The renderer indents a map itself. Any other value is a block of text that is not followed.
    **dict.fromkeys(
        ("indent", "nindent"), lambda _, value: value if isinstance(value.data, Node) else NOT_KNOWN
    ),
    "int": _int,
    "printf": _printf,
    "tpl": lambda value, _: NOT_KNOWN if "{{" in (value.text or "") else value,
    "required": lambda _, value: Value(Special.UNKNOWN, value.name) if value.text == "" else value,
    "default": _default,
    "or": _or,
    "coalesce": lambda *values: _or(*values, Value(None)),
    "and": _and,
    **dict.fromkeys(("not", "empty"), _not),
    "eq": _equals,
    "ne": lambda first, second: _not(_equals(first, second)),
    "hasKey": _has_key,
    "ternary": _ternary,
}
