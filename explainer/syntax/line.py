"""Parses one line of cron fields, or an alias such as `@daily`, into a `Calendar`."""

import re
from collections.abc import Callable, Mapping

from explainer.engine.days import ALL_DATES, Days
from explainer.engine.timing import Calendar
from explainer.engine.zones import exact_zone_name, fixed_zone
from explainer.errors import ScheduleError, Span
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.fields import Extension, parse_field
from explainer.syntax.parts import ParsedField
from explainer.syntax.writer import form_name


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in re.finditer(r"\S+", text)]


def whole_span(text: str) -> Span:
    """Return the start and end offsets of `text` without the whitespace around it."""
    return len(text) - len(text.lstrip()), len(text.rstrip())


def parse_line(text: str, dialect: Dialect, extension: Extension | None = None) -> Parsed:
    """Parse one line of fields, or an alias such as `@daily`. Raises ScheduleError.

    `extension` may parse items that only one scheduler has, such as Jenkins's `H`.
    """
    words = text.split()
    expression = " ".join(words)
    stands_for = None
    zone = "UTC" if dialect.zone_place == "none" else None
    if dialect.zone_place == "last-word" and (zone := _zone_at_end(words, text, dialect)):
        words.pop()
    if expression[:1] == "@":
        stands_for = _expand_alias(" ".join(words), text, dialect)
        words = stands_for.split()
    specs, syntax = dialect.layouts.get(len(words)), dialect.syntax
    if specs is None:
        extra = word_spans(text)[len(dialect.fields) :]
        span = (extra[0][0], extra[-1][1]) if extra else whole_span(text)
        raise ScheduleError("field-count", span=span, found=len(words))
    if "day-of-week" in dialect.optional and len(words) < len(dialect.fields):
        specs, words = dialect.fields, [*words, "*"]
        stands_for = " ".join(words)

    named: dict[str, ParsedField] = {}
    try:
        for word, spec in zip(words, specs):  # noqa: B905 (equal lengths; `strict` is slow)
            named[spec.name] = spec.literals.get(word) or parse_field(word, spec, syntax, extension)
        calendar = _build_calendar(named, dialect, zone)
    except ScheduleError as error:
        spans = word_spans(text)
        if len(named) == len(specs):
            error.span = spans[list(named).index(error.field or "") % len(spans)]
            raise
        raise error.shifted(spans[len(named)][0]) from None
    return Parsed(dialect, expression, calendar, tuple(named.values()), stands_for)


def _zone_at_end(words: list[str], text: str, dialect: Dialect) -> str | None:
    """Return the time zone that ends a line such as `0 9 * * * Asia/Tokyo`, or None."""
    if len(words) <= (1 if words[0][0] == "@" else dialect.fewest_fields):
        return None
    if offset := re.fullmatch(r"([-+])([01]\d|2[0-3]):?(00|15|30|45)", words[-1]):
        minutes = int(offset[2]) * 60 + int(offset[3])
        return fixed_zone(-minutes if offset[1] == "-" else minutes).key
    is_name = any(words[-1][:3].upper() in field.names for field in dialect.fields)
    is_value = words[0][0] != "@" and (is_name or re.match(r"LW?\b", words[-1]))
    if words[-1][0].isalpha() and not is_value:
        return exact_zone_name(words[-1], word_spans(text)[-1])
    return None


def _expand_alias(alias: str, text: str, dialect: Dialect) -> str:
    try:
        return dialect.aliases[alias.lower() if dialect.aliases_any_case else alias]
    except KeyError:
        code = "unknown-alias" if dialect.aliases else "no-aliases"
        raise ScheduleError(code, span=whole_span(text), value=alias) from None


def _build_calendar(
    named: Mapping[str, ParsedField], dialect: Dialect, zone: str | None
) -> Calendar:
    """Combine a line's parsed fields into a schedule, under the scheduler's day and DST rules.

    Raises ScheduleError, whose `field` names the field at fault.
    """
    date, weekday, year = named["day-of-month"], named["day-of-week"], named.get("year")

    if "?" in (date.text, weekday.text) or dialect.syntax.question_mark == "one-day":
        _check_question_marks(date, weekday, dialect)
    if dialect.day_rule == "one-field" and "*" not in (date.text, weekday.text):
        raise ScheduleError("both-day-fields", field=weekday.name)
    is_open = _OPEN_DAY_FIELD.get(dialect.day_rule)
    either = is_open is not None and not (is_open(date, dialect) or is_open(weekday, dialect))
    if either and dialect.syntax.forms_need_both:
        either = dialect.syntax.forms_need_both.isdisjoint(
            map(form_name, date.forms + weekday.forms)
        )
    is_frequent = dialect.follows_clock and _IS_FREQUENT[dialect.follows_clock](named)
    calendar = Calendar(
        named["second"].values if "second" in named else (0,),
        named["minute"].values,
        named["hour"].values,
        Days(date.mask & ALL_DATES, weekday.mask, date.forms, weekday.forms, either),
        named["month"].values,
        year.values if year and not _lists_plain_star(year, dialect) else None,
        dialect.frequent_rule if is_frequent else dialect.clock_rule,
        dialect.search_years,
        zone,
    )
    if dialect.refuses_impossible:
        by_date = Days(calendar.days.dates, date_forms=date.forms)
        days = by_date if dialect.refuses_impossible == "date" else calendar.days
        if not any(map(days.occur_in, calendar.months)):
            raise ScheduleError("impossible-date", field=date.name)
    return dialect.amend(calendar, named) if dialect.amend else calendar


def _check_question_marks(date: ParsedField, weekday: ParsedField, dialect: Dialect) -> None:
    syntax = dialect.syntax
    if date.text == weekday.text == "?":
        if syntax.question_mark == "one-day" or not syntax.two_question_marks:
            raise ScheduleError("two-question-marks", field=weekday.name)
    elif "?" not in (date.text, weekday.text):
        # Point at the field that is `*`, since that is the one to change to `?`.
        blamed = date if date.text == "*" != weekday.text else weekday
        raise ScheduleError("question-mark-needed", field=blamed.name)


def _lists_plain_star(field: ParsedField, dialect: Dialect) -> bool:
    """Return whether the field has an item `*`, `?` or `*/1`."""
    return field.text == "*" or any(
        term.kind == "star" and (term.step or 1) == 1 for term in field.terms
    )


def _has_all_values(field: ParsedField, dialect: Dialect) -> bool:
    spec = dialect.field(field.name)
    return spec is not None and field.mask.bit_count() == spec.cycle


def _time_fields(named: Mapping[str, ParsedField]) -> list[ParsedField]:
    return [named[name] for name in ("second", "minute", "hour") if name in named]


# For each `Dialect.day_rule`, a test of whether a day field counts as unrestricted.
_OPEN_DAY_FIELD: dict[str, Callable[[ParsedField, Dialect], bool]] = {
    "leading-star": lambda field, _: field.text[0] == "*",
    "any-star": lambda field, _: any(term.kind == "star" for term in field.terms),
    "plain-star": _lists_plain_star,
    "lone-star": lambda field, _: field.text in ("*", "?"),
    "all-values": _has_all_values,
}
# For each `Dialect.follows_clock`, a test of whether a job gets the DST rule for frequent jobs.
_IS_FREQUENT: dict[str, Callable[[Mapping[str, ParsedField]], bool]] = {
    "leading-star": lambda named: "*" in (named["minute"].text[0], named["hour"].text[0]),
    "every-hour": lambda named: len(named["hour"].values) == 24,
    "not-plain": lambda named: any(
        term.kind != "value" for field in _time_fields(named) for term in field.terms
    ),
    "not-single": lambda named: any(
        len(field.values) > 1 or "*" in field.text or "/" in field.text
        for field in _time_fields(named)
    ),
    "neighbours": lambda named: any(
        value + 1 in field.values for field in _time_fields(named) for value in field.values
    ),
}
