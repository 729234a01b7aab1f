"""Parses and writes systemd's calendar events, such as `Mon..Fri *-*-* 09:30 Europe/Berlin`."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from explainer.engine.days import Days, LastDay
from explainer.engine.spacing import stretches
from explainer.engine.timing import Calendar
from explainer.engine.zones import exact_zone_name
from explainer.errors import ScheduleError
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.line import whole_span, word_spans
from explainer.syntax.parser import single_run_calendar
from explainer.syntax.parts import Field, ParsedField, Term
from explainer.syntax.terms import field_error
from explainer.syntax.writer import list_text

_FULL_NAMES = ("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY")
_WEEKDAYS = {
    name: number for number, full in enumerate(_FULL_NAMES, 1) for name in (full[:3], full)
}
WEEKDAY = fields.define(Field("day-of-week", 1, 7, _WEEKDAYS))
_DATE_FIELDS = (fields.YEAR, fields.MONTH_BY_NUMBER, fields.DAY_OF_MONTH)
_TIME_FIELDS = (fields.HOUR, fields.MINUTE, fields.SECOND)
FIELDS = (WEEKDAY, *_DATE_FIELDS, *_TIME_FIELDS)
_LAST_INSTANT = 7_258_118_399  # the end of 2199
_PART = r"[^\s:~-]*"
_DATE = rf"(?:({_PART})-)?({_PART})([-~])({_PART})"
_TIME = r"([^:]*):([^:]*)(?::([^:]*))?"
_ITEM = r"(\d+)(?:\.\.(\d+))?(?:/(\d+))?"


def read_calendar(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    """Parse the value of systemd's `OnCalendar=`, of the form `[weekdays] [date] [time] [zone]`."""
    expression = " ".join(text.split())
    if re.fullmatch(r"@\d+", expression) and int(expression[1:]) <= _LAST_INSTANT:
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(expression[1:]))
        return Parsed(dialect, expression, single_run_calendar(moment, dialect.clock_rule, "UTC"))

    words = [(text[start:end], start) for start, end in word_spans(text)]
    zone_word = words.pop() if len(words) > 1 and words[-1][0][0].isalpha() else None
    stands_for = dialect.aliases.get(words[0][0].lower()) if len(words) == 1 else None
    if stands_for:
        words = [(word, 0) for word in stands_for.split()]
    parts = _read_parts(words, text)
    zone = None
    if zone_word:
        name, at = zone_word
        zone = "UTC" if name.upper() == "UTC" else exact_zone_name(name, (at, at + len(name)))

    weekday, year, month, date, hour, minute, second = (
        parts.get(field.name) or field.literals["0" if field.low == 0 else "*"] for field in FIELDS
    )
    calendar = Calendar(
        second.values,
        minute.values,
        hour.values,
        Days(date.mask, weekday.mask, date.forms),
        month.values,
        None if year.text == "*" else year.values,
        dialect.clock_rule,
        zone=zone,
    )
    return Parsed(dialect, expression, calendar, tuple(parts.values()), stands_for)


def _read_parts(words: list[tuple[str, int]], text: str) -> dict[str, ParsedField]:
    if len(words) > 3 or not all(re.search(r"^[A-Za-z]|[-~:]", word) for word, _ in words):
        raise ScheduleError("bad-calendar", span=whole_span(text))
    parts = []
    if words[0][0][0].isalpha():
        parts.append(_read_weekdays(*words.pop(0)))
    if words and (date := re.fullmatch(_DATE, words[0][0])):
        at = words.pop(0)[1]
        for group, field in zip((1, 2, 4), _DATE_FIELDS, strict=True):
            if date[group] is not None:
                from_end = group == 4 and date[3] == "~"
                parts.append(_read_numbers(date[group], at + date.start(group), field, from_end))
    if words and (time := re.fullmatch(_TIME, words[0][0])):
        at = words.pop(0)[1]
        for group, field in enumerate(_TIME_FIELDS, 1):
            if time[group] is not None:
                parts.append(_read_numbers(time[group], at + time.start(group), field))
    if words:
        word, at = words[0]
        raise ScheduleError("bad-calendar", span=(at, at + len(word)))
    return {part.name: part for part in parts}


def _read_weekdays(text: str, at: int) -> ParsedField:
    terms = []
    for item in text.removesuffix(",").split(","):
        ends = [_WEEKDAYS.get(name.upper(), 0) for name in re.split(r"\.\.|-", item, maxsplit=1)]
        if not all(ends):
            raise ScheduleError("bad-calendar", span=(at, at + len(item)))
        if ends[0] > ends[-1]:
            raise field_error("backwards-range", WEEKDAY, item, at)
        terms.append(Term(item, "range" if ends[1:] else "value", ends[0], ends[-1], named=True))
        at += len(item) + 1
    numbers = {number for term in terms for number in range(term.first, term.last + 1)}
    return fields.build_parsed_field(WEEKDAY, text, terms, numbers)


def _read_numbers(text: str, at: int, field: Field, from_end: bool = False) -> ParsedField:
    if text == "*":
        return field.literals["*"]
    items = []
    for item in text.split(","):
        try:
            items.append((*_read_item(item, field, from_end), at))
        except ScheduleError as error:
            raise error.shifted(at) from None
        at += len(item) + 1
    terms = [term for term, _, _ in items]
    numbers = {number for _, reached, _ in items for number in reached}
    if not from_end:
        return fields.build_parsed_field(field, text, terms, numbers)
    # systemd lowers its limit of 28 by three for each further item, in ascending order.
    distinct = {reached: (term, at) for term, reached, at in items}
    for rank, reached in enumerate(sorted(distinct, key=lambda reached: reached.start)):
        if max(reached) > 28 - 3 * rank:
            term, at = distinct[reached]
            raise field_error("form-out-of-range", field, term.text, at, low=1, high=28 - 3 * rank)
    forms = tuple(LastDay(number - 1) for number in sorted(numbers))
    return fields.build_parsed_field(field, f"~{text}", terms, set(), forms)


def _read_item(item: str, field: Field, from_end: bool) -> tuple[Term, range]:
    is_second = field is fields.SECOND
    found = re.fullmatch(_ITEM, re.sub(r"(?<=\d)\.0+(?!\d)", "", item) if is_second else item)
    if not found:
        if is_second and re.search(r"\d\.\d", item):
            raise field_error("fraction-of-second", field, item)
        raise field_error("bad-calendar-part", field, item)
    first, last = (
        _expand_short_year(int(number), field) for number in (found[1], found[2] or found[1])
    )
    step = int(found[3] or 1)
    if not step:
        raise field_error("bad-step", field, item)
    if first > last or (is_second and found[2] and not found[3] and first == last):
        raise field_error("backwards-range", field, item)
    reached = range(first, last + 1, step)
    if first < field.low or reached[-1] > field.high:
        raise field_error("out-of-range", field, item)
    term = Term(item, "range" if found[2] else "value", first, last, step if found[3] else None)
    if found[3] and not found[2]:
        reached = range(first, 0, -step) if from_end else range(first, field.high + 1, step)
        if len(reached) < 2:
            raise field_error("step-never-repeats", field, item)
        term = replace(term, kind="from", last=field.high)
    return term, reached


def _expand_short_year(number: int, field: Field) -> int:
    """Turn a two-digit year into one from 1970 to 2069. Other fields' numbers stay as they are."""
    if field is fields.YEAR and number < 100:
        return number + (2000 if number < 70 else 1900)
    return number


def event_text(texts: Mapping[str, str]) -> str:
    """Join field texts, keyed by field name, into a systemd event such as `Mon *-*-01 09:30`.

    The weekday, the date or the time is left out if none of its fields is given.
    """
    weekday = texts.get("day-of-week", "*")
    parts = [] if weekday == "*" else [weekday]
    if texts.keys() & {"year", "month", "day-of-month"}:
        day = texts.get("day-of-month", "*")
        if day.count("~") > 1:
            from_end = stretches(sorted(int(item[1:]) for item in day.split(",")))
            day = "~" + list_text(from_end, "..", "{:02}".format)
        has_year = "year" in texts or not texts.keys() >= {"month", "day-of-month"}
        year = f"{texts.get('year', '*')}-" if has_year else ""
        parts.append(f"{year}{texts.get('month', '*')}-{day}".replace("-~", "~"))
    if texts.keys() & {"hour", "minute", "second"}:
        names = ("hour", "minute", "second")[: 2 + ("second" in texts)]
        time = (texts.get(name, "0") for name in names)
        parts.append(":".join(part.zfill(2) if part.isdigit() else part for part in time))
    return " ".join(parts) or "*-*-*"
