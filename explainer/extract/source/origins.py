"""Traces an expression in code to the variable defaults it uses and the variables it lacks."""

import re
from collections.abc import Iterator
from itertools import islice

from explainer.extract.assumptions import default_of, distinct, is_time_value
from explainer.extract.job import Remark
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import variable_in
from explainer.extract.source.configuration import assumptions_about
from explainer.extract.source.source import Code
from explainer.extract.source.values import (
    field_of,
    holes_in,
    parts_of,
    resolved,
    setting_name,
    steps_from,
    string_of,
    variable_name,
)

# The arguments and entries that can decide when a job runs.
_TIME_KEY = lazy_regex(
    r"(?i)\.\.\.|.*(?:second|minute|hour|day|week|month|year|cron|offset|zone|tz).*"
    r"|(?:first|second)|time|key"
)
_FUNCTION = lazy_regex(r"=>|\b(?:lambda|function)\b")
_MOST_PARTS = 200


def defaults_behind(code: Code) -> tuple[Remark, ...]:
    """List the variable defaults that an expression's value uses, as in `getenv("HOUR", "3")`."""
    found: list[Remark] = []
    for part, is_argument in islice(_parts(code), _MOST_PARTS):
        final, defaults = resolved(part), [step.default_of for step in steps_from(part)]
        value = field_of(final) or string_of(final) if any(defaults) else None
        # Any argument may have a default, but only a time can be part of the schedule.
        if not is_argument or is_time_value(value):
            found += [default_of(name, value) for name in defaults if name]
        if name := setting_name(final):
            found += assumptions_about(final.source.file, name)
    return distinct(found)


def missing_variable(code: Code) -> str | None:
    """Return the name of the first variable in an expression whose value is not known."""
    for part, _ in islice(_parts(code), _MOST_PARTS):
        final = resolved(part)
        text = string_of(final)
        if name := variable_in(text) if text else variable_name(final):
            return name
        for hole, value in holes_in(final):
            if not value:
                return hole
    return None


def _parts(code: Code, is_argument: bool = False, depth: int = 0) -> Iterator[tuple[Code, bool]]:
    """Yield an expression and its subexpressions, each with True if it is a call's argument."""
    yield code, is_argument
    final = resolved(code)
    if depth > 5 or (variable_name(final) and not final.is_string):
        return
    pieces = [value for _, value in holes_in(final) if value] or parts_of(final)
    for piece in pieces:
        yield from _parts(piece, is_argument, depth + 1)
    for argument in () if pieces else _arguments(final):
        yield from _parts(argument, True, depth + 1)


def _arguments(code: Code) -> Iterator[Code]:
    source, at = code.source, code.start
    while bracket := re.compile(r"[(\[{]").search(source.masked, at, min(code.end, at + 200)):
        plain, keyed = source.items(bracket.start())
        yield from (value for key, value in keyed.items() if _TIME_KEY.fullmatch(key))
        # In `add_job(task, "cron", hour=3)`, only keywords can be times.
        is_registration = any(each.masked == '"cron"' for each in plain[:2])
        if not is_registration:
            yield from (each for each in plain if not _FUNCTION.search(each.masked))
        at = source.close_of(bracket.start()) + 1
