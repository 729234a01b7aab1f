"""Traces an expression in code to the variable defaults it uses and the variables it lacks."""

import re
from collections.abc import Iterator
from itertools import islice

from explainer.extract.assumptions import default_assumption, is_time_value, unique_assumptions
from explainer.extract.job import Remark
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import placeholder_name
from explainer.extract.source.configuration import setting_assumptions
from explainer.extract.source.source import Code
from explainer.extract.source.values import (
    concatenated_parts,
    evaluate_field,
    evaluate_string,
    interpolations,
    reduction_steps,
    resolved,
    setting_name,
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
        final, defaults = resolved(part), [step.default_of for step in reduction_steps(part)]
        value = evaluate_field(final) or evaluate_string(final) if any(defaults) else None
        # Any argument may have a default, but only a time can be part of the schedule.
        if not is_argument or is_time_value(value):
            found += [default_assumption(name, value) for name in defaults if name]
        if name := setting_name(final):
            found += setting_assumptions(final.source.file, name)
    return unique_assumptions(found)


def missing_variable(code: Code) -> str | None:
    """Return the name of the first variable in an expression whose value is not known.

    Return None if there is none, or if it has no name that is safe to show.
    """
    for part, _ in islice(_parts(code), _MOST_PARTS):
        final = resolved(part)
        text = evaluate_string(final)
        if name := placeholder_name(text) if text else variable_name(final):
            return name
        for hole, value in interpolations(final):
            if not value:
                return hole
    return None


def _parts(code: Code, is_argument: bool = False, depth: int = 0) -> Iterator[tuple[Code, bool]]:
    """Yield an expression and its subexpressions, each with True if it is a call's argument."""
    yield code, is_argument
    final = resolved(code)
    if depth > 5 or (variable_name(final) and not final.is_string):
        return
    pieces = [value for _, value in interpolations(final) if value] or concatenated_parts(final)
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
        at = source.closing_bracket(bracket.start()) + 1
