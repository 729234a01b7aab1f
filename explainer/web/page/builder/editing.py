"""Rewrite single fields of an expression, and leave the others as they were typed."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from explainer.conversion.writer import write
from explainer.describe.translator import message
from explainer.engine.timing import Calendar, Timing, calendars_of
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed, parse_as
from explainer.syntax.fields import DAY_FIELDS
from explainer.syntax.terms import field_error
from explainer.syntax.writer import line_text
from explainer.web.page.builder.controls import field_builders

MESSAGES = {
    "loses-day-rule": message(
        "builder",
        "With these days, {dialect} would run when either day field matches, and not only when "
        "both do. To get that, first set the other day field to every day.",
    )
}


def is_buildable(parsed: Parsed) -> bool:
    """Return whether the page's field-by-field editor can edit a schedule: one line of fields."""
    return bool(parsed.fields) and isinstance(parsed.timing, Calendar)


def buildable_line(line: str, dialect: Dialect, seed: str | None) -> Parsed | None:
    with suppress(ScheduleError):
        if line and is_buildable(parsed := parse_as(line, dialect, seed)):
            return parsed
    return None


@lru_cache(maxsize=64)
def hourly(dialect: Dialect) -> Parsed:
    open_day = "?" if dialect.syntax.question_mark == "one-day" else "*"
    return parse_as(line_text({"hour": "*", "day-of-week": open_day}, dialect), dialect)


def in_dialect(parsed: Parsed, dialect: Dialect, seed: str | None) -> Parsed:
    """Convert a schedule to another dialect, for the page's field-by-field editor.

    If it has no exact one-line equivalent, keep only the fields that the dialect accepts. `seed` is
    a Jenkins job's name.
    """
    if parsed.dialect is dialect:
        return parsed
    if exact := _as_one_line(parsed.timing, dialect, seed):
        return exact
    sources = {builder.name: builder for builder in field_builders(parsed.dialect)}
    controls = {field.name: sources[field.name].read(field) for field in parsed.fields}
    texts: dict[str, str] = {
        builder.name: builder.write(shown)
        for builder in field_builders(dialect)
        if (shown := controls.get(builder.name)) and shown.mode in builder.modes
    }
    return edit(hourly(dialect), texts, seed)[0]


def _as_one_line(timing: Timing, dialect: Dialect, seed: str | None) -> Parsed | None:
    with suppress(ScheduleError):
        line, *more = write(timing, dialect)
        return None if more else buildable_line(line, dialect, seed)
    return None


def edit(
    parsed: Parsed, touched: Mapping[str, str], seed: str | None
) -> tuple[Parsed, dict[str, ScheduleError]]:
    """Replace fields of a schedule with the texts in `touched`, which is keyed by field name.

    Return the new schedule, and an error for each field that could not be changed.
    """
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
    edited = parse_as(_join_fields(texts, parsed), dialect, seed)
    if _needs_both_days(parsed) and (days := _days_led_by_star(edited, seed)):
        texts |= days
        edited = parse_as(_join_fields(texts, parsed), dialect, seed)
    # Typed text could spill into another field, or turn the line into a comment.
    found: dict[str, str] = {field.name: field.text for field in edited.fields}
    is_kept = all(found.get(key, "*").lstrip("0") == texts[key].lstrip("0") for key in texts)
    if not (is_kept and is_buildable(edited)):
        raise field_error("bad-value", next(f for f in dialect.fields if f.name == name), text)
    return edited


def _needs_both_days(parsed: Parsed) -> bool:
    days = calendars_of(parsed.timing)[0].days
    return days.sets_both_fields and not days.either


def _days_led_by_star(edited: Parsed, seed: str | None) -> dict[str, str]:
    """Return day fields, by name, rewritten so that a day must match both date and weekday.

    In Unix cron, `*/3` with a weekday needs both, but the same dates as `1,4,7…` need either, so an
    edit can change the rule. The result is empty if `edited` already needs both. Raise
    `ScheduleError` if no leading star can restore the rule.
    """
    calendar = edited.timing
    if not (isinstance(calendar, Calendar) and calendar.days.either):
        return {}
    with_both = replace(calendar, days=replace(calendar.days, either=False))
    if not (line := _as_one_line(with_both, edited.dialect, seed)):
        raise ScheduleError("loses-day-rule", scheduler=edited.dialect)
    return {f.name: f.text for f in line.fields if f.name in DAY_FIELDS and f.text[0] == "*"}


def _join_fields(texts: Mapping[str, str], parsed: Parsed) -> str:
    """Join field texts into an expression, keeping any time zone that `parsed` had in its text."""
    dialect = parsed.dialect
    line = dialect.style.line(texts) if dialect.style.line else line_text(texts, dialect)
    if dialect.zone_place == "last-word" and (zone := calendars_of(parsed.timing)[0].zone):
        return f"{line} {zone}"
    before, newline, _ = parsed.expression.rpartition("\n")
    return f"{before}{newline}{line}"


def _place_question_mark(texts: dict[str, str], touched: str) -> None:
    """Put `?` in exactly one day field of `texts`, after the field `touched` was edited."""
    other = DAY_FIELDS[touched == DAY_FIELDS[0]]
    if texts[touched] in ("*", "?"):
        texts[touched] = "*" if texts[other] == "?" else "?"
    else:
        texts[other] = "?"
