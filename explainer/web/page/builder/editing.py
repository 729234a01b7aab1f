"""Rewrite single fields of an expression, and leave the others as they were typed."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from explainer.engine.timing import Calendar, calendars_of
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed, parse_as
from explainer.syntax.fields import DAY_FIELDS
from explainer.syntax.terms import fault
from explainer.syntax.writer import line_text
from explainer.web.page.builder.posted import Posted


def is_buildable(parsed: Parsed) -> bool:
    """Intervals, single moments and several lines have no one set of fields."""
    return bool(parsed.fields) and isinstance(parsed.timing, Calendar)


def shown_in_builder(
    parsed: Parsed | None, posted: Posted | None, dialect: Dialect, seed: str | None
) -> Parsed:
    """What the builder shows: the schedule, else the last one it showed, else an hourly one."""
    if parsed and is_buildable(parsed):
        return parsed
    if posted and posted.dialect is dialect:
        with suppress(ScheduleError):
            if is_buildable(last := parse_as(posted.line, dialect, seed)):
                return last
    return _hourly(dialect)


@lru_cache(maxsize=64)
def _hourly(dialect: Dialect) -> Parsed:
    open_day = "?" if dialect.syntax.question_mark == "one-day" else "*"
    return parse_as(line_text({"hour": "*", "day-of-week": open_day}, dialect), dialect)


def edit(
    parsed: Parsed, touched: Mapping[str, str], seed: str | None
) -> tuple[Parsed, dict[str, ScheduleError]]:
    """The schedule with these fields rewritten, and the error of each that it cannot take."""
    refused = {}
    for name, text in touched.items():
        try:
            parsed = _with_field(parsed, name, text, seed)
        except ScheduleError as error:
            refused[name] = error
    return parsed, refused


def _with_field(parsed: Parsed, name: str, text: str, seed: str | None) -> Parsed:
    dialect = parsed.dialect
    texts: dict[str, str] = {field.name: field.text for field in parsed.fields}
    if name == "day-of-week" and (template := dialect.style.both_days):
        # Croner's `+` and fugit's `&` stay, or one matching day field would become enough.
        mark = template.format(weekdays="")
        if mark in texts[name] and mark not in text and text != "*":
            text = template.format(weekdays=text)
    if texts.get(name) == text:
        return parsed
    texts[name] = text
    if name in DAY_FIELDS and dialect.syntax.question_mark == "one-day":
        _place_question_mark(texts, name)
    if texts.get("year") == "*" and "year" in dialect.optional:
        del texts["year"]
    edited = parse_as(_joined(texts, parsed), dialect, seed)
    # Typed text could spill into another field, or turn the line into a comment.
    found: dict[str, str] = {field.name: field.text for field in edited.fields}
    is_kept = all(found.get(key, "*").lstrip("0") == texts[key].lstrip("0") for key in texts)
    if not (is_kept and is_buildable(edited)):
        raise fault("bad-value", next(f for f in dialect.fields if f.name == name), text)
    return edited


def _joined(texts: Mapping[str, str], parsed: Parsed) -> str:
    """With the zone that the expression had, in its last word or on a line before it."""
    dialect = parsed.dialect
    line = dialect.style.line(texts) if dialect.style.line else line_text(texts, dialect)
    if dialect.zone_place == "last-word" and (zone := calendars_of(parsed.timing)[0].zone):
        return f"{line} {zone}"
    before, newline, _ = parsed.expression.rpartition("\n")
    return f"{before}{newline}{line}"


def _place_question_mark(texts: dict[str, str], touched: str) -> None:
    """Exactly one day field must be `?`: the one that sets no limit."""
    other = DAY_FIELDS[touched == DAY_FIELDS[0]]
    if texts[touched] in ("*", "?"):
        texts[touched] = "*" if texts[other] == "?" else "?"
    else:
        texts[other] = "?"
