"""Searches for valid versions of an invalid expression: repair one error, parse, and repeat."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from explainer.diagnose.repairs import items, overflow, spelling, weekdays, whole_line
from explainer.diagnose.repairs.fault import FieldFault, Part, RefusedLine, Repair
from explainer.diagnose.warnings.misread_text import meant_text
from explainer.engine.timing import Calendar
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed, parse_lines
from explainer.syntax.corrections import as_fix, replace_fields

_MOST_FAULTS = 6
# More readings than this are no help to anyone.
_MOST_READINGS = 3

# Repair functions by error code. The first one that suggests anything is used.
_FIELD_REPAIRS: dict[str, tuple[Callable[[FieldFault], Iterable[Repair]], ...]] = {
    "bad-value": (overflow.carry_step, spelling.respell, items.respell_form),
    "bad-step": (overflow.carry_step, spelling.respell),
    "lower-case-form": (spelling.capitalize,),
    "unsupported-form": (items.respell_form,),
    "bad-calendar-part": (spelling.as_calendar_part,),
    "out-of-range": (
        *(weekdays.from_crontab, whole_line.swap_fields, whole_line.drop_seconds),
        *(overflow.wrap_to_zero, items.count_from_one, items.add_century),
    ),
    "backwards-range": (items.wrap_backwards_range,),
    "step-needs-range": (items.add_range,),
    "mixed-range": (weekdays.unmix_range,),
    "step-too-large": (overflow.carry_step,),
    "step-never-repeats": (overflow.carry_step,),
    "leading-zero": (items.drop_zeros,),
    "empty-item": (items.drop_empty,),
    "repeated-value": (items.drop_repeats,),
    "no-question-mark": (weekdays.star_for_question_mark,),
}
_LINE_REPAIRS: dict[str, tuple[Callable[[RefusedLine], Iterable[Repair]], ...]] = {
    "question-mark-needed": (weekdays.add_question_mark,),
    "two-question-marks": (weekdays.drop_question_mark,),
    "field-count": (
        whole_line.rewrite_interval,
        spelling.nearest_alias,
        whole_line.mend_spaces,
        whole_line.add_field,
    ),
    "unknown-alias": (whole_line.rewrite_interval, spelling.nearest_alias),
    **dict.fromkeys(("no-aliases", "bad-duration", "bad-rate"), (whole_line.rewrite_interval,)),
    "bad-at": (whole_line.complete_moment,),
}


def bare(text: str, dialect: Dialect) -> str:
    """Strip a wrapper such as `cron(...)`, even an unclosed one, and collapse extra spaces."""
    text = "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
    if dialect.wrapper and (found := re.fullmatch(rf"(?i){dialect.wrapper} ?\(([^()]*)\)?", text)):
        return found[1].strip()
    return text


def find_repairs(text: str, dialect: Dialect) -> list[Repair]:
    """Return the valid expressions that invalid text may have meant, the likeliest first.

    The list is empty if there are too many. Callers offer a fix only if there is exactly one.
    """
    found = list(islice(_search([Repair(text)], dialect), _MOST_READINGS + 1))
    distinct = {each.text: each for each in found}
    return list(distinct.values()) if len(found) <= _MOST_READINGS else []


def _search(steps: list[Repair], dialect: Dialect) -> Iterator[Repair]:
    text = steps[-1].text
    try:
        parsed = parse_lines(text, dialect)
    except ScheduleError as error:
        for repair in _mend(text, error, dialect) if len(steps) <= _MOST_FAULTS else ():
            yield from _search([*steps, repair], dialect)
        return
    fix = _correct_misread_fields(parsed)
    for finish in (step.finish for step in steps if step.finish):
        fix = fix and finish(parse_lines(fix, dialect))
    if fix:
        cause = next((step.cause for step in steps if step.cause), None)
        yield Repair(fix, cause, steps[1].word if steps[1:] else None)


def _mend(text: str, error: ScheduleError, dialect: Dialect) -> list[Repair]:
    if error.code == "misplaced-zone-line":
        return whole_line.zone_line_first(text)
    if not error.span or error.expression != text:
        return []
    start = text.rfind("\n", 0, error.span[0]) + 1
    line, newline, rest = text[start:].partition("\n")
    for offer in _candidate_repairs(
        line, error.span[0] - start, error.span[1] - start, error, dialect
    ):
        if found := [each for each in offer if each.text != line]:
            return [replace(each, text=text[:start] + each.text + newline + rest) for each in found]
    return []


def _candidate_repairs(
    line: str, start: int, end: int, error: ScheduleError, dialect: Dialect
) -> Iterator[Iterable[Repair]]:
    """Yield the suggested fixes for a parse error, in one group for each repair function.

    Only the functions registered for the error's code are used. `start` and `end` are the offsets
    of the bad text in `line`.
    """
    words = line.split()
    layout = dialect.layouts.get(len(words), ()) if dialect.is_cron else ()
    fields: dict[str, str] = {each.name: word for each, word in zip(layout, words, strict=False)}
    if not (spec := error.values.get("spec")):
        return (
            mend(RefusedLine(line, dialect, fields)) for mend in _LINE_REPAIRS.get(error.code, ())
        )
    # A zone after the fields throws the count off.
    if layout and layout[len(line[: start + 1].split()) - 1] is not spec:
        fields = {}
    field, item = (_widen_span(line, start, end, edges, dialect) for edges in (" ", ", "))
    fault = FieldFault(line, dialect, fields, spec, field, item)
    return (mend(fault) for mend in _FIELD_REPAIRS.get(error.code, ()))


def _widen_span(line: str, start: int, end: int, edges: str, dialect: Dialect) -> Part:
    """Return the bad text, from `start` to `end`, widened to the nearest separators in `edges`.

    That gives its whole field or list item. Only cron-style lines are widened.
    """
    if dialect.is_cron:
        start = max(line.rfind(each, 0, start) for each in edges) + 1
        end = min((at for each in edges if (at := line.find(each, end)) >= 0), default=len(line))
    return Part(line[:start], line[start:end], line[end:])


def _correct_misread_fields(parsed: Parsed) -> str | None:
    """Return a repaired expression, also correcting any field that is valid but misread.

    For example, `saturday-sunday` must not become a `sat-sun` that matches nothing. Return None if
    the intent is unclear.
    """
    changes: dict[str, str] = {}
    for field in parsed.fields:
        if (meant := meant_text(field, parsed.dialect)) is None:
            return None
        if meant != field.text:
            changes[field.name] = meant
    if not changes:
        return as_fix(parsed.expression, parsed.dialect)
    return replace_fields(parsed, changes) if isinstance(parsed.timing, Calendar) else None
