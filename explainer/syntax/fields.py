"""Parses one field of a cron line, and defines the fields that most schedulers share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from explainer.engine.days import DayForm, list_days, mask_of
from explainer.errors import ScheduleError
from explainer.syntax.grammar import Refusal, Syntax
from explainer.syntax.parts import Field, FieldName, FormName, ParsedField, Term
from explainer.syntax.terms import expand_term, field_error, read_term

MONTH_NAMES = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
WEEKDAY_NAMES = ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")
DATES: tuple[FieldName, ...] = ("day-of-month",)
WEEKDAYS: tuple[FieldName, ...] = ("day-of-week",)
DAY_FIELDS = DATES + WEEKDAYS
NAMED_FIELDS: tuple[FieldName, ...] = ("month", "day-of-week")
_PLAIN = Syntax()

# Parses an item that only one scheduler has, such as Jenkins's `H`. Returns None for other items.
Extension = Callable[[str, Field], tuple[Term, Iterable[int]] | None]


def parse_field(
    text: str, field: Field, syntax: Syntax, extension: Extension | None = None
) -> ParsedField:
    """Parse the text of one cron field, such as `1-5,*/15`, into its items and their values.

    Raises ScheduleError, with a span that counts from the start of the field. `extension` may parse
    items that only one scheduler has, such as Jenkins's `H`.
    """
    if text == "?" and syntax.question_mark and field.name in DAY_FIELDS:
        star = field.literals["*"]
        return ParsedField(field.name, text, star.terms, star.values, star.mask)
    for refusal in syntax.refusals:
        if field.name in (refusal.fields or (field.name,)) and (
            match := re.search(refusal.pattern, text)
        ):
            raise field_error(refusal.code, field, match[0], match.start())
    terms = []
    numbers: set[int] = set()
    forms: tuple[DayForm, ...] = ()
    at = 0
    for item in text.split(","):
        if not item:
            if not (syntax.tolerant or syntax.empty_items):
                raise field_error("empty-item", field, text)
            at += 1
            continue
        try:
            if extension or syntax.rewrites or syntax.misreads:
                read = _read_own_item(item, field, syntax, extension, item != text)
            else:
                literal = field.literals.get(item)
                term = literal.terms[0] if literal else read_term(item, field, syntax)
                read = [(term, expand_term(term, field, syntax))]
        except ScheduleError as error:
            raise error.shifted(at) from None
        for term, found in read:
            if syntax.weekday_forms_alone and item != text and _is_weekday_form(term, field):
                raise field_error("form-in-list", field, item, at)
            if not (syntax.repeats or _values(found, field).isdisjoint(_values(numbers, field))):
                raise field_error("repeated-value", field, item, at)
            terms.append(term)
            numbers.update(found)
            if term.form and term.form not in forms:
                forms += (term.form,)
        at += len(item) + 1
    if not (terms or syntax.tolerant):
        raise field_error("empty-item", field, text)
    return build_parsed_field(field, text, terms, numbers, forms)


def _read_own_item(
    item: str, field: Field, syntax: Syntax, extension: Extension | None, in_list: bool
) -> list[tuple[Term, Iterable[int]]]:
    """Parse one comma-separated item of a field, for a scheduler with special syntax or bugs.

    Returns pairs of a parsed item and its numbers. There can be several, since `1-2#2` is rewritten
    to `1#2,2#2`. `extension` gets the first try at the item, and `in_list` says that the field has
    other items.
    """
    if extension and (extended := extension(item, field)):
        return [extended]
    common = item
    for rewrite in syntax.rewrites:
        common = rewrite.applied(common, field)
    if common == item:
        terms = [read_term(item, field, syntax)]
    else:
        try:
            terms = [read_term(part, field, syntax) for part in common.split(",")]
        except ScheduleError as error:
            error.span, error.values["value"] = (0, len(item)), item
            raise
        if len(terms) == 1:
            terms = [replace(terms[0], text=item)]
    read: list[tuple[Term, Iterable[int]]] = []
    for term in terms:
        numbers = expand_term(term, field, syntax)
        misread = syntax.misreads(term, field, in_list) if syntax.misreads else None
        if misread is not None and _values(misread, field) != _values(numbers, field):
            term, numbers = replace(term, meant=tuple(numbers)), misread
        read.append((term, numbers))
    return read


def _values(numbers: Iterable[int], field: Field) -> set[int]:
    return set(map(field.weekday, numbers) if field.name == "day-of-week" else numbers)


def _is_weekday_form(term: Term, field: Field) -> bool:
    return field.name == "day-of-week" and (term.form is not None or term.text in ("L", "l"))


def build_parsed_field(
    field: Field,
    text: str,
    terms: Sequence[Term],
    numbers: set[int],
    forms: tuple[DayForm, ...] = (),
) -> ParsedField:
    mask = 0
    if field.name == "day-of-week":
        for number in numbers:
            mask |= 1 << field.weekday(number)
        return ParsedField(field.name, text, tuple(terms), list_days(mask), mask, forms)
    if field.name == "day-of-month":
        mask = mask_of(numbers)
        numbers.discard(0)  # some accept day 0, which never matches
    return ParsedField(field.name, text, tuple(terms), tuple(sorted(numbers)), mask, forms)


def define(field: Field, syntax: Syntax = _PLAIN) -> Field:
    """Finish a field's definition by parsing `*` and each single number in advance, for speed."""
    numbers = range(field.low, field.high + 1) if field.name != "year" else ()
    for text in ("*", *map(str, numbers), *(f"0{number}" for number in numbers if number < 10)):
        field.literals[text] = parse_field(text, field, syntax)
    return field


def weekday_field(low: int, high: int, sunday: int, star_low: int | None = None) -> Field:
    """Define a day-of-week field numbered `low` to `high`, in which `SUN` stands for `sunday`.

    `star_low` is the number at which `*` starts, if that is not `low`.
    """
    names = {name: (sunday + day - low) % 7 + low for day, name in enumerate(WEEKDAY_NAMES, 1)}
    lowest = names["SUN"]
    return define(Field("day-of-week", low, high, names | {"SUN": sunday}, lowest, star_low))


SECOND = define(Field("second", 0, 59))
MINUTE = define(Field("minute", 0, 59))
HOUR = define(Field("hour", 0, 23))
DAY_OF_MONTH = define(Field("day-of-month", 1, 31))
MONTH = define(Field("month", 1, 12, {name: n for n, name in enumerate(MONTH_NAMES, 1)}))
MONTH_BY_NUMBER = define(Field("month", 1, 12))
WEEKDAY_0_TO_7 = weekday_field(0, 7, sunday=0)
WEEKDAY_0_TO_6 = weekday_field(0, 6, sunday=0)
WEEKDAY_1_TO_7 = weekday_field(1, 7, sunday=1)
YEAR = define(Field("year", 1970, 2199))

BEFORE_WEEKDAY = (MINUTE, HOUR, DAY_OF_MONTH, MONTH)
USUAL_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
FIVE_ALIASES = {
    alias: line for alias, line in USUAL_ALIASES.items() if alias not in ("@annually", "@midnight")
}
FULL_NAMES = (
    *("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"),
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
ALL_FORMS: frozenset[FormName] = frozenset(("L", "L-n", "nW", "LW", "L-nW", "dL", "d#k"))

DATE_FORMS_IN_CAPITALS = Refusal(
    r"(?<![^,])(?=[^,]*[lw])(?i:L(?:-\d+)?W?|\d+W)(?![^,])", "lower-case-form", DATES
)
WEEKDAY_L_IN_CAPITALS = Refusal(
    r"(?<![^,])(?:\d|[A-Za-z]{3})?l(?![^,])", "lower-case-form", WEEKDAYS
)


def with_second_zero(aliases: Mapping[str, str]) -> dict[str, str]:
    """Add a leading seconds field of 0 to the line that each alias, like `@daily`, stands for."""
    return {alias: f"0 {line}" for alias, line in aliases.items()}


def for_each_weekday(found: re.Match[str]) -> str:
    """Rewrite `1-3#2` to `1#2,2#2,3#2`. The regex match has two groups: `1-3` and `#2`."""
    days = parse_field(found[1], WEEKDAY_0_TO_7, Syntax(backwards_range="wrap")).values
    return ",".join(f"{WEEKDAY_0_TO_7.weekday_number(day)}{found[2]}" for day in days)


def refuse_in_list(item: str, fields: tuple[FieldName, ...] = ()) -> Refusal:
    """Build a rule that forbids items matching the regex `item` in a comma-separated list.

    With `item="L"`, the field `L` passes and `1,L` is an error. No `fields` means all fields.
    """
    pattern = rf"(?i)(?<![^,])(?:{item})(?=,)|(?<=,)(?:{item})(?![^,])"
    return Refusal(pattern, "form-in-list", fields)
