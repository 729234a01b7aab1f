"""Warnings for text that a scheduler accepts, but reads differently from what its author meant."""

import re

from msgspec.structs import replace

from explainer.describe.errors import shown
from explainer.diagnose.warnings.case import CaseLine
from explainer.diagnose.warnings.entries import Advice, RuleResult, warning
from explainer.syntax import Dialect
from explainer.syntax.corrections import format_numbers, may_be_twelve_hour
from explainer.syntax.fields import DAY_FIELDS
from explainer.syntax.parts import Field, ParsedField, Term
from explainer.syntax.writer import values_text

# Numbers and whole names, each in a place where one belongs.
_PLAIN_ITEM = re.compile(r"(?:\*|(?:\d+|[A-Za-z]{3})(?:-(?:\d+|[A-Za-z]{3}))?)(?:/\d+)?")
# Odd items that are read as their author meant them: `+5`, `5/0` and `?`. Not `*-5` or `JANFEB`.
_HARMLESS = re.compile(r"[\d/-]*\+[\d+/-]+|\d+/0+|\?(?:/\d+)?")


@warning(
    "field",
    "backwards-range",
    only=lambda dialect: dialect.syntax.backwards_range in ("empty", "swap"),
)
def backwards_range(line: CaseLine, field: ParsedField) -> RuleResult:
    backwards = [term for term in field.terms if term.first > term.last and term.meant is None]
    if not backwards:
        return None
    if line.dialect.syntax.backwards_range == "swap":
        return _read_as_values(line, field)
    return line.sentence(
        "The range {value} in the {field} field matches nothing: in {dialect}, a range must go "
        "from low to high.",
        field,
        value=backwards[0].text,
    ), _fix(line, field)


@warning("line", "defect-misread-item", only=lambda dialect: dialect.syntax.misreads)
def misread_item(line: CaseLine) -> list[Advice]:
    """Warn of parts of a field that the scheduler always misreads because of a known bug.

    The runs that are shown follow the misreading, since that is what the scheduler does.
    """
    found = [
        _read_as_values(line, field)
        for field in line.fields.values()
        if any(term.meant is not None for term in field.terms)
    ]
    # An engine may drop the months that lack the date, although their weekdays would match.
    month = None if line.parsed.stands_for else line.fields.get("month")
    if month and month.values != line.calendar.months:
        found.append((_read_as_values(line, replace(month, values=line.calendar.months))[0], None))
    return [Advice("defect-misread-item", *each) for each in found]


@warning("field", "bare-l-weekday", only=lambda dialect: "weekday-L" in dialect.syntax.forms)
def bare_l_weekday(line: CaseLine, field: ParsedField) -> RuleResult:
    if field.text not in ("L", "l") or field.name != "day-of-week":
        return None
    return line.sentence(
        "A bare L as the day of week means every Saturday. For a month's last Saturday, write "
        "SATL; for its last day, put L in the day of month field."
    ), line.fix({field.name: "SAT"})


@warning("field", "odd-syntax")
def odd_syntax(line: CaseLine, field: ParsedField) -> RuleResult:
    syntax = line.dialect.syntax
    if "/" not in field.text and not (syntax.tolerant or syntax.names_as_digits):
        return None
    *ended, _ = line.fields.values()
    if all(each.text.endswith(",") for each in ended):  # `0, 9, *, *, *` gets one warning
        if field is not ended[0]:
            return None
        return line.sentence(
            "The fields need spaces between them, not commas. {dialect} ignores these commas, but "
            "most schedulers refuse them."
        ), line.fix({name: each.text.rstrip(",") for name, each in line.fields.items()})
    spec = line.spec(field.name)
    if any(_steps_from_day_zero(term, spec) for term in field.terms):
        return _read_as_values(line, field)
    items = [_item_as_read(term, spec, line.dialect) for term in field.terms]
    is_plain = items == [term.text for term in field.terms] and "" not in field.text.split(",")
    return None if is_plain or not items else _read_as(line, field, ",".join(items))


def _steps_from_day_zero(term: Term, spec: Field) -> bool:
    is_stepped_star = term.kind == "star" and (term.step or 1) > 1
    return is_stepped_star and term.first == 0 and spec.name == "day-of-month"


def _read_as_values(line: CaseLine, field: ParsedField) -> tuple[str, str | None]:
    if field.values:
        return _read_as(line, field, values_text(field.values, line.spec(field.name), line.dialect))
    return line.sentence(
        "{dialect} accepts {value} in the {field} field, but it matches nothing.", field
    ), _fix(line, field)


def _read_as(line: CaseLine, field: ParsedField, meaning: str) -> tuple[str, str | None]:
    return line.sentence(
        "{dialect} accepts {value} in the {field} field, but reads it as {meaning}.",
        field,
        meaning=shown(meaning, line.words),
    ), _fix(line, field)


def _fix(line: CaseLine, field: ParsedField) -> str | None:
    text = meant_text(field, line.dialect)
    return line.fix({field.name: text}) if text else None


def meant_text(field: ParsedField, dialect: Dialect) -> str | None:
    """Rewrite a field that the scheduler accepts but misreads, so that it does what was meant.

    A field that needs no change is returned as it is. Return None if the intent is unclear.
    """
    spec = dialect.specs[field.name]
    if field.text == "?" and field.name in DAY_FIELDS:
        return field.text
    items = [_meant_item(term, spec, dialect) for term in field.terms]
    if items == [term.text for term in field.terms] and "" not in field.text.split(","):
        return field.text
    return ",".join(filter(None, items)) if all(items) and "&" not in field.text else None


def _meant_item(term: Term, spec: Field, dialect: Dialect) -> str | None:
    first, last, syntax = term.first, term.last, dialect.syntax
    if _steps_from_day_zero(term, spec):
        return f"1-{spec.high}/{term.step}"
    if drops_step(term, dialect):
        # `MON/2` may be every other Monday, but `MON-FRI/2` and `JAN/3` say which they mean.
        if term.kind != "range" and spec.name == "day-of-week":
            return None
        if not term.named:
            return f"{first}-{spec.high}/{term.step}"
        last = last if term.kind == "range" else spec.high
    elif first > last and (syntax.backwards_range != "wrap" or term.meant is not None):
        if may_be_twelve_hour(first, last, spec):
            return None
    elif term.meant is not None:
        # A star in a list may be the stray one, and a long step is a rhythm, not a list.
        is_open = term.text == "*" or (term.step or 1) > spec.cycle or not term.meant
        return None if is_open else format_numbers(term.meant, spec, dialect, term.text)
    else:
        plain = _item_as_read(term, spec, dialect)
        is_harmless = _HARMLESS.fullmatch(term.text) and syntax.step_zero != "every"
        return plain if plain == term.text or is_harmless else None
    return format_numbers(spec.through_the_wrap(first, last, term.step), spec, dialect, term.text)


def drops_step(term: Term, dialect: Dialect) -> bool:
    return bool(term.step) and (term.kind == "value" or (term.named and dialect.syntax.names_apart))


def _item_as_read(term: Term, spec: Field, dialect: Dialect) -> str:
    """Return the ordinary spelling of what the scheduler really does with an oddly written item.

    For example, a scheduler that ignores the step in `5/15` reads it as `5`.
    """
    syntax, text = dialect.syntax, term.text
    if term.form:
        return text
    if term.step == 0:
        if syntax.step_zero == "every":
            return f"{text.partition('/')[0]}/1"
        if term.kind == "star":
            return "*" if syntax.step_zero == "star" else str(term.first)
        return re.split("[-/]", text)[0]
    if drops_step(term, dialect):
        return text.partition("/")[0]
    if syntax.tolerant:
        text = re.sub(r"^([*?])-[^/]*", r"\1", text).replace("+", "") if len(text) > 1 else text
        return text if spec.name in DAY_FIELDS else text.replace("?", "*")
    # The first Sunday of `SUN-SUN` is read as 0, and the second as 7.
    is_whole_week = spec.name == "day-of-week" and (term.first, term.last) == (0, 7)
    if is_whole_week and syntax.names_as_digits and text[0] != "0" and not term.step:
        return "*"
    if syntax.names_as_digits and not _PLAIN_ITEM.fullmatch(text):
        names = spec.names
        return re.sub("[A-Z]{3}", lambda name: str(names[name[0]]), text.upper())
    return text
