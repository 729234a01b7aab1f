"""Parses one comma-separated item of a field: a value, a range, a step, or one with L, W or #."""

import re
from collections.abc import Iterable
from typing import Any

from explainer.engine.days import DayForm, LastDay, LastWeekday, NearestWeekday, NthWeekday
from explainer.engine.timing import FIRST_YEAR, LAST_YEAR
from explainer.errors import ScheduleError
from explainer.syntax.grammar import Syntax
from explainer.syntax.parts import Field, FormName, Term

_FORM = re.compile(
    r"(?P<last>L(?:-(?P<before>\d+))?)(?P<last_w>W)?"
    r"|(?P<date>\d+)W"
    r"|(?P<weekday>\d+|(?!JU)[A-Z]{3})(?:L|#(?P<nth>\d+))"
)


def field_error(code: str, field: Field, text: str, at: int = 0, **values: Any) -> ScheduleError:
    """Build the error for bad `text` in a cron field. The text starts at the offset `at`."""
    span = (at, at + len(text))
    return ScheduleError(code, field=field.name, span=span, value=text, spec=field, **values)


def read_term(text: str, field: Field, syntax: Syntax) -> Term:
    """Parse one item of a field, such as `5`, `MON-FRI`, `*/15` or `L`. Raises ScheduleError."""
    if (text[0] in "Ll" or text[-1] in "LlWw" or "#" in text) and (
        found := _FORM.fullmatch(text.upper())
    ):
        return _read_form(found, text, field, syntax)

    base, slash, step_text = text.partition("/")
    first_text, dash, last_text = base.partition("-")
    if first_text == "?" and syntax.question_mark != "anywhere":
        code = "misplaced-question-mark" if syntax.question_mark else "no-question-mark"
        raise field_error(code, field, "?")
    is_star = first_text in ("*", "?") and (not dash or syntax.tolerant)
    if is_star or (not base and syntax.step_alone):
        step = read_step(step_text, len(base) + 1, text, field, syntax) if slash else None
        low = field.low if field.star_low is None else field.star_low
        term = Term(text, "star", low, field.high, step)
        return _check_step(term, field, syntax) if syntax.step_cap else term
    if not first_text or (dash and not last_text):
        raise field_error("bad-value", field, text)

    first = read_value(first_text, 0, field, syntax)
    named = first_text.isalpha()
    step = read_step(step_text, len(base) + 1, text, field, syntax) if slash else None
    if dash:
        last = read_value(last_text, len(first_text) + 1, field, syntax)
        if syntax.names_apart and named != last_text.isalpha():
            raise field_error("mixed-range", field, base)
        if syntax.sunday_starts_range and field.name == "day-of-week":
            first %= 7
        if syntax.sunday_ends_range and field.name == "day-of-week" and first and not last:
            last = 7
        if first > last and (syntax.backwards_range == "error" or field.name == "year"):
            raise field_error("backwards-range", field, base)
        term = Term(text, "range", first, last, step, named)
        is_capped = syntax.caps_range_steps and not (named and syntax.names_apart)
        return _check_step(term, field, syntax) if is_capped else term
    if not slash:
        return Term(text, "value", first, first, None, named)
    if not syntax.step_from_value:
        raise field_error("step-needs-range", field, text)
    if (named and syntax.names_apart) or field.name in syntax.drops_step_from_value:
        return Term(text, "value", first, first, step, named)
    return _check_step(
        Term(text, "from", first, max(first, field.high), step, named), field, syntax
    )


def read_value(text: str, at: int, field: Field, syntax: Syntax) -> int:
    digits = text
    if (syntax.names_as_digits or syntax.tolerant) and not text.isdigit():
        digits = _as_digits(text, field, syntax)
    if digits.isdigit():
        number = int(digits)
        if field.checked and not field.low <= number <= field.high:
            raise field_error("out-of-range", field, text, at)
        return number
    if (named := field.names.get(text.upper())) is None:
        raise field_error("bad-value", field, text, at)
    return named


def read_step(text: str, at: int, item: str, field: Field, syntax: Syntax) -> int:
    digits = text if text.isdigit() else _as_digits(text, field, syntax)
    if not digits.isdigit() or not (int(digits) or syntax.step_zero):
        raise (
            field_error("bad-step", field, text, at)
            if text
            else field_error("bad-step", field, item)
        )
    return int(digits)


def _as_digits(text: str, field: Field, syntax: Syntax) -> str:
    if syntax.names_as_digits:
        return re.sub("[A-Z]{3}", lambda name: str(field.names.get(name[0], "?")), text.upper())
    return text.removeprefix("+") if syntax.tolerant else text


def _check_step(term: Term, field: Field, syntax: Syntax) -> Term:
    if term.step and syntax.step_cap and field.name != "year":
        cap = {
            "top": field.high,
            "cycle": field.cycle,
            "width": field.cycle - 1,
            "range": term.last - term.first,
        }[syntax.step_cap]
        if term.step > cap:
            raise field_error("step-too-large", field, term.text, cap=cap)
    return term


def _read_form(found: re.Match[str], text: str, field: Field, syntax: Syntax) -> Term:
    name = _form_name(found, field)
    of_weekday = name in ("dL", "d#k", "weekday-L")
    home = "day-of-week" if of_weekday else "day-of-month"
    if field.name != home:
        raise field_error("bad-value", field, text)
    if name not in syntax.forms:
        raise field_error("unsupported-form", field, text)
    if name == "weekday-L":
        return Term(text, "value", field.high, field.high)

    def number_in(group: str, allowed: range) -> int:
        if int(found[group]) not in allowed:
            limits = {"low": allowed[0], "high": allowed[-1]}
            raise field_error("form-out-of-range", field, text, **limits)
        return int(found[group])

    form: DayForm
    if found["last"]:
        form = LastDay(number_in("before", syntax.days_before_last) if found["before"] else 0)
        form = NearestWeekday(form) if found["last_w"] else form
    elif found["date"]:
        form = syntax.nearest_weekday(read_value(found["date"], 0, field, syntax))
    else:
        weekday = field.weekday(read_value(found["weekday"], 0, field, syntax))
        nth = number_in("nth", syntax.nth) if found["nth"] else None
        form = NthWeekday(weekday, nth) if nth else LastWeekday(weekday)
    return Term(text, "form", named=bool(found["weekday"]) and text[0].isalpha(), form=form)


def _form_name(found: re.Match[str], field: Field) -> FormName:
    if found["weekday"]:
        return "d#k" if found["nth"] else "dL"
    if found["date"]:
        return "nW"
    if found["before"]:
        return "L-nW" if found["last_w"] else "L-n"
    if found["last_w"]:
        return "LW"
    return "weekday-L" if field.name == "day-of-week" else "L"


def expand_term(term: Term, field: Field, syntax: Syntax) -> Iterable[int]:
    """List the numbers that one item of a field matches: `10-20/5` gives 10, 15 and 20.

    An item such as `L` or `FRI#3` has none, since its date depends on the month.
    """
    if term.form:
        return ()
    first, last = term.first, term.last
    step = None if term.named and syntax.names_apart else term.step
    if first > last and syntax.backwards_range == "swap":
        first, last = last, first
    if step == 0 and syntax.step_zero not in ("every", term.kind):
        last = first
    if first > last and syntax.backwards_range == "wrap":
        return field.through_the_wrap(first, last, step)
    if field.checked:
        return range(first, last + 1, step or 1)
    return [
        year for year in range(first, min(last, LAST_YEAR) + 1, step or 1) if year >= FIRST_YEAR
    ]
