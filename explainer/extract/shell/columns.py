"""Shell values on many days at once, and the arithmetic and comparisons on them.

A column has a value for each day that is tried, so a command is interpreted once, and not once for
each day.
"""

import operator
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from itertools import repeat
from typing import Any

from msgspec import Struct

from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.shell.syntax import NotUnderstoodError

_LARGEST = 2**63
_LONGEST_VALUE = 60  # characters
_NUMBER = lazy_regex(r" *+-?[0-9]{1,18}+ *+")


class Column(Struct, frozen=True):
    """The value of a shell expression on each of the days that are being simulated."""

    values: list[Any]  # just one, if it is the same on every day
    # True for a value that never repeats, like the year, so that the days tried prove nothing.
    grows: bool = False

    @property
    def text(self) -> str | None:
        """Return the value as text if it is the same on every day, and otherwise None."""
        return str(self.values[0]) if len(self.values) == 1 else None


def apply(function: Callable[..., Any], *columns: Column) -> Column:
    """Call `function` with each day's values from the columns, and return a column of results.

    A column holds a shell expression's value on each of the simulated days.
    """
    size = max(len(column.values) for column in columns)
    rows = (c.values if len(c.values) > 1 else repeat(c.values[0], size) for c in columns)
    grows = any(column.grows for column in columns)
    return Column(list(map(function if grows else cache(function), *rows)), grows)


def concatenate(columns: list[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    if sum(len(str(column.values[0])) for column in columns) > _LONGEST_VALUE:
        raise NotUnderstoodError
    return apply(("{}" * len(columns)).format, *columns) if columns else Column([""])


def to_numbers(column: Column) -> Column:
    def parse(value: str) -> int:
        if not _NUMBER.fullmatch(value):
            raise NotUnderstoodError
        return int(value)

    return column if isinstance(column.values[0], int) else apply(parse, column)


def _quotient(one: int, other: int) -> int:
    """Divide as the shell does, which rounds toward zero."""
    return one // other if (one < 0) == (other < 0) else -(-one // other)


_COMPARISONS = {
    "< -lt": operator.lt,
    "<= -le": operator.le,
    "> -gt": operator.gt,
    ">= -ge": operator.ge,
    "= == -eq": operator.eq,
    "!= -ne": operator.ne,
}
COMPARISONS = {name: test for names, test in _COMPARISONS.items() for name in names.split()}
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "||": lambda one, other: int(bool(one or other)),
    "&&": lambda one, other: int(bool(one and other)),
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda one, other: one - other * _quotient(one, other),
}
_LOOSEST_FIRST = ("||", "&&", "&", "= == !=", "< <= > >=", "+ -", "* / %")
_PRECEDENCE = {name: at for at, names in enumerate(_LOOSEST_FIRST) for name in names.split()}


def compare(one: Column, name: str, other: Column, as_pattern: bool = False) -> Column:
    """Compare two shell values with the operator `name`, such as `-lt`, giving 1 or 0 for each day.

    A column holds a value for each simulated day. With `as_pattern`, `other` is a glob, as in
    `[[ ]]`. A comparison with a fixed date, as in `$(date +%s) -lt 1900000000`, raises
    NotUnderstoodError.
    """
    if one.grows != other.grows:
        raise NotUnderstoodError
    test = COMPARISONS[name]
    if as_pattern:
        return Column(apply(lambda a, b: int(test(fnmatchcase(a, b), True)), one, other).values)
    return Column(apply(lambda a, b: int(test(a, b)), one, other).values)


def calculate(tokens: list[str | Column], lowest: int = 0) -> Column:
    """Evaluate an arithmetic expression as `$((...))` and `expr` do, consuming its tokens.

    It stops at an operator whose precedence is below `lowest`. The operands and the result are
    columns, which hold a value for each simulated day.
    """
    if not tokens:
        raise NotUnderstoodError
    value = tokens.pop(0)
    if value == "(":
        value = calculate(tokens)
        if not tokens or tokens.pop(0) != ")":
            raise NotUnderstoodError
    elif value in ("-", "!"):
        operand = calculate(tokens, len(_LOOSEST_FIRST))
        value = _operate(Column([0]), "-" if value == "-" else "==", operand)
    if not isinstance(value, Column):
        raise NotUnderstoodError
    while tokens and isinstance(name := tokens[0], str) and _PRECEDENCE.get(name, -1) >= lowest:
        del tokens[0]
        value = _operate(value, name, calculate(tokens, _PRECEDENCE[name] + 1))
    return value


def _operate(one: Column, name: str, other: Column) -> Column:
    if name in COMPARISONS:
        return compare(one, name, other)
    if name in "/%" and (other.grows or 0 in other.values):
        raise NotUnderstoodError
    result = apply(_OPERATIONS[name], one, other)
    if max(map(abs, result.values)) >= _LARGEST:
        raise NotUnderstoodError
    if name == "%" and max(one.values) - min(one.values) > 4 * max(map(abs, other.values)):
        return Column(result.values)  # the days that were tried show the whole cycle
    return result
