"""Repairs for a single item in a field's comma-separated list."""

import re
from collections.abc import Iterator
from contextlib import suppress

from explainer.diagnose.repairs.fault import FieldFault, Repair
from explainer.errors import ScheduleError
from explainer.syntax.corrections import (
    format_number,
    format_numbers,
    last_in_cycle,
    may_be_twelve_hour,
)
from explainer.syntax.fields import ALL_FORMS, DAY_FIELDS, parse_field
from explainer.syntax.grammar import Syntax
from explainer.syntax.parts import Field
from explainer.syntax.writer import form_name, form_text, writes_form

ITEM = re.compile(r"(\w+)(?:(?:-|\.\.)(\w+))?(?:/(\d+))?")


def _number(text: str, spec: Field) -> int | None:
    return int(text) if text.isdigit() else spec.names.get(text.upper())


def count_from_one(fault: FieldFault) -> Iterator[Repair]:
    """Repair dates or months that are counted from 0: `0/5` becomes `1/5`, and `0-11` `1-12`.

    A partial range is left alone, since months `0-5` may end in May or in June.
    """
    item, spec = fault.item.text, fault.spec
    found = ITEM.fullmatch(item)
    if not (found and spec.name in ("day-of-month", "month") and found[1] == "0"):
        return
    if found[3] and not found[2]:
        yield fault.item.written(f"1{item[1:]}")
    elif found[2] in (str(spec.high), str(spec.high - 1)):
        rest = item[found.end(2) :]
        yield fault.item.written(f"1{fault.dialect.dash}{spec.high}{rest}")


def add_century(fault: FieldFault) -> Iterator[Repair]:
    if fault.spec.name == "year" and re.fullmatch(r"[2-6]\d", fault.item.text):
        yield fault.item.written(f"20{fault.item.text}")


def wrap_backwards_range(fault: FieldFault) -> Iterator[Repair]:
    """Repair a backwards range by wrapping around the field's end: hours `22-2` become `22-23,0-2`.

    Backwards years are swapped, and hours such as `9-5` are also offered as `9-17`.
    """
    item, spec, dash = fault.item.text, fault.spec, fault.dialect.dash
    if not (found := ITEM.fullmatch(item)) or not found[2]:
        return
    first, last = _number(found[1], spec), _number(found[2], spec)
    if first is None or last is None:
        return
    step = item[found.end(2) :]
    if spec.name == "year":
        yield fault.item.written(f"{found[2]}{dash}{found[1]}{step}")
        return
    if may_be_twelve_hour(first, last, spec):
        yield fault.item.written(f"{first}{dash}{last + 12}{step}")
    numbers = spec.through_the_wrap(first, last, int(found[3] or 1))
    yield fault.item.written(format_numbers(numbers, spec, fault.dialect, item))


def add_range(fault: FieldFault) -> Iterator[Repair]:
    """Repair `5/15` as `5-59/15`, for a dialect in which a step needs a range or a star."""
    item, spec = fault.item.text, fault.spec
    first, _, step = item.partition("/")
    is_lowest = _number(first, spec) == spec.low
    if is_lowest and step == "1":
        yield fault.item.written("*")
    # In a day field, a star would also change how the two day fields combine.
    elif is_lowest and spec.name not in DAY_FIELDS:
        yield fault.item.written(f"*/{step}")
    # `MON/2` is as often meant as every other Monday.
    elif spec.name != "day-of-week":
        yield fault.item.written(
            f"{first}-{format_number(last_in_cycle(spec), spec, first)}/{step}"
        )


def drop_empty(fault: FieldFault) -> Iterator[Repair]:
    yield fault.field.written(",".join(filter(None, fault.field.text.split(","))))


def drop_repeats(fault: FieldFault) -> Iterator[Repair]:
    text, spec = fault.field.text, fault.spec
    with suppress(ScheduleError):
        values = parse_field(text, spec, Syntax()).values
        numbers = sorted(map(spec.weekday_number, values) if spec.name == "day-of-week" else values)
        yield fault.field.written(format_numbers(numbers, spec, fault.dialect, text))


def respell_form(fault: FieldFault) -> Iterator[Repair]:
    """Rewrite a special day in the dialect's own spelling: `L` as `last` or `$`, `5L` as `L5`."""
    usual = re.sub(r"^(?:last|\$)$", "L", re.sub(r"^[Ll](\d)$", r"\1L", fault.item.text))
    with suppress(ScheduleError):
        for form in parse_field(usual, fault.spec, Syntax(forms=ALL_FORMS)).forms:
            if writes_form(form_name(form), fault.dialect):
                yield fault.item.written(form_text(form, fault.dialect))


def drop_zeros(fault: FieldFault) -> Iterator[Repair]:
    yield fault.item.written(re.sub(r"\b0+(?=\d)", "", fault.item.text))
