"""Evaluates text with Jinja expressions in it, as Ansible would.

Jinja parses the text, but nothing is run. Only what `JinjaEvaluator._value` lists has a value.
"""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import yaml
from jinja2 import Environment, TemplateSyntaxError, nodes

from explainer.extract.formats.node import Node

OMIT = object()  # Ansible's `omit`, which leaves an argument out
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "eq": operator.eq,
    "ne": operator.ne,
}
_MOST_STEPS, _LONGEST = 500, 1000


class UnknownValueError(Exception):
    """A Jinja expression uses a variable with no known value, or an unsupported feature."""

    def __init__(self, variable: str | None = None) -> None:
        self.variable = variable


class UndefinedError(UnknownValueError):
    """A Jinja variable is not defined anywhere, so a `default` filter applies."""


class JinjaEvaluator:
    """Evaluates Jinja. `look_up` returns a variable's node, or raises UnknownValueError."""

    def __init__(self, look_up: Callable[[str], Node]) -> None:
        self._look_up = look_up
        self._steps = 0
        self.unset: dict[str, object] = {}  # the variables for which `default` gave a value

    def evaluate(self, node: Node) -> Any:
        """Evaluate a YAML node's Jinja, giving a Python scalar, or a node for a list or mapping."""
        text = node.text
        if text is None:
            return None if node.value is None else node
        if "{{" not in text and "{%" not in text:
            return _typed(text) if node.is_plain else text
        values = [self._value(part) for part in _parse(text.strip()[:_LONGEST])]
        return values[0] if len(values) == 1 else "".join(map(as_text, values))[:_LONGEST]

    def _value(self, node: nodes.Node) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise UnknownValueError
        match node:
            case nodes.TemplateData():
                return node.data
            case nodes.Const():
                return node.value
            case nodes.Name():
                return OMIT if node.name == "omit" else self.evaluate(self._look_up(node.name))
            case nodes.Getattr():
                return self._entry(node.node, node.attr)
            case nodes.Getitem():
                return self._entry(node.node, as_text(self._value(node.arg)))
            case nodes.CondExpr(expr2=nodes.Expr() as otherwise):
                return self._value(node.expr1 if self._is_true(node.test) else otherwise)
            case nodes.Not():
                return not self._is_true(node.node)
            case nodes.And():
                return self._value(node.right if self._is_true(node.left) else node.left)
            case nodes.Or():
                return self._value(node.left if self._is_true(node.left) else node.right)
            case nodes.Concat():
                return "".join(as_text(self._value(each)) for each in node.nodes)[:_LONGEST]
            case nodes.Compare(ops=[nodes.Operand(op="eq" | "ne") as operand]):
                sides = self._value(node.expr), self._value(operand.expr)
                if not any(isinstance(side, Node) for side in sides):
                    return _OPERATORS[operand.op](*sides)
            case nodes.BinExpr() if node.operator in _OPERATORS:
                left, right = self._value(node.left), self._value(node.right)
                if type(left) is type(right) is int and abs(left) < 10**6 and 0 < right < 10**6:
                    return _OPERATORS[node.operator](left, right)
            case nodes.Filter(node=nodes.Expr() as subject, kwargs=[]):
                return self._filtered(subject, node.name, node.args)
        raise UnknownValueError

    def _is_true(self, node: nodes.Node) -> bool:
        value = self._value(node)
        return bool(value.value if isinstance(value, Node) else value)

    def _entry(self, owner: nodes.Node, key: str) -> Any:
        mapping = self._value(owner)
        if not (isinstance(mapping, Node) and isinstance(mapping.value, dict)):
            raise UnknownValueError
        if not mapping[key]:
            raise UndefinedError(f"{mapping.key}.{key}".lstrip("."))
        return self.evaluate(mapping[key])

    def _filtered(self, subject: nodes.Expr, name: str, arguments: list[nodes.Expr]) -> Any:
        if name in ("default", "d") and arguments:
            try:
                is_kept = not (arguments[1:] and self._is_true(arguments[1])) or self._is_true(
                    subject
                )
                return self._value(subject if is_kept else arguments[0])
            except UndefinedError as error:
                value = self.unset[error.variable or ""] = self._value(arguments[0])
                return value
        if name == "ternary" and len(arguments) == 2:
            return self._value(arguments[0] if self._is_true(subject) else arguments[1])
        value = self._value(subject)
        if name == "string":
            return as_text(value)
        if name == "bool":
            return as_text(value).lower() in ("true", "yes", "on", "1")
        if name == "int" and not arguments and re.fullmatch("[0-9]{1,6}", as_text(value)):
            return int(value)
        raise UnknownValueError


def as_text(value: object) -> str:
    if not isinstance(value, str | int):
        raise UnknownValueError
    return str(value)


def _typed(text: str) -> object:
    """Convert an unquoted YAML value as YAML 1.1 does: `no` is False, and `010` is 8."""
    if not re.fullmatch(r"[A-Za-z]{2,5}|[1-9][0-9]{0,8}|0[0-7]{0,8}", text):
        return text
    return yaml.safe_load(text)


@lru_cache(256)
def _parse(text: str) -> list[nodes.Expr]:
    try:
        body = Environment(autoescape=True).parse(text).body
    # Python's own SyntaxError comes from a number with digits of another script.
    except (TemplateSyntaxError, SyntaxError, RecursionError):
        body = []
    if len(body) != 1 or not isinstance(body[0], nodes.Output):
        raise UnknownValueError
    return body[0].nodes
