"""Helpers for suggesting a corrected expression, in the style that the user wrote."""

from collections.abc import Mapping, Sequence

from explainer.engine.spacing import stretches
from explainer.engine.timing import Calendar, calendars_of
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed, parse_lines
from explainer.syntax.fields import WEEKDAY_NAMES
from explainer.syntax.parts import Field, ParsedField
from explainer.syntax.writer import line_text, list_text, values_text

WrittenLine = tuple[Calendar, dict[str, ParsedField]]


def as_fix(text: str, dialect: Dialect) -> str | None:
    """Check a corrected expression, and return it ready to paste, or None if it is not valid.

    For EventBridge, for example, that adds `cron(...)`.
    """
    try:
        return None if dialect.code_only else parse_lines(text, dialect).as_pasted
    except ScheduleError:
        return None


def list_written_lines(parsed: Parsed) -> list[WrittenLine]:
    """Return each line of a parsed expression as its values and its fields as written, by name."""
    parsed = parsed.untested or parsed
    if isinstance(parsed.timing, Calendar):  # the usual case, on a hot path
        return [(parsed.timing, {field.name: field for field in parsed.fields})]
    calendars = calendars_of(parsed.timing)
    lines: list[WrittenLine] = []
    for at, calendar in enumerate(calendars):
        size = len(parsed.fields) // len(calendars)
        fields = parsed.lines[at].fields if parsed.lines else parsed.fields[at * size :][:size]
        lines.append((calendar, {field.name: field for field in fields}))
    return lines


def replace_fields(parsed: Parsed, *changes: Mapping[str, str], line: int = -1) -> str | None:
    """Return the expression with some fields changed, or None if the result is not valid.

    Each of `changes` maps field names to new text, and makes one copy of the line. `line` is the
    index of the line to replace, by default the last.
    """
    calendar, fields = list_written_lines(parsed)[line]
    texts = {name: field.text for name, field in fields.items()}
    lines = parsed.expression.split("\n")
    zone = calendar.zone and lines[line].split()[-1]  # as it was written
    lines[line] = "\n".join(line_text({**texts, **each}, parsed.dialect, zone) for each in changes)
    return as_fix("\n".join(lines), parsed.dialect)


def format_number(number: int, spec: Field, like: str) -> str:
    """Write a field's value as a number or, if the user's text `like` is a name, as a name.

    For month 3, `like="1"` gives `3` and `like="jan"` gives `mar`.
    """
    if not like[:1].isalpha() or not spec.names:
        return str(number)
    if spec.name == "day-of-week":
        name = WEEKDAY_NAMES[spec.weekday(number)]
    else:
        name = next(name for name, value in spec.names.items() if value == number)
    return match_case(like, name)


def match_case(like: str, text: str) -> str:
    """Return `text` in lower or title case if `like` is, and otherwise unchanged."""
    return text.lower() if like.islower() else text.title() if like.istitle() else text


def last_in_cycle(spec: Field) -> int:
    """Return a field's last value before it starts over: 59 for minutes, and 6 for weekdays 0-7."""
    return spec.low + spec.cycle - 1


def format_numbers(numbers: Sequence[int], spec: Field, dialect: Dialect, like: str = "") -> str:
    """Write numbers as the text of a cron field, with consecutive ones as a range: `1-3,7`.

    Months and weekdays are written as names if the user's text `like` is a name.
    """
    if spec.name == "day-of-week":
        weekdays = sorted(set(map(spec.weekday, numbers)))
        if like[:1].isalpha() and spec.names:
            # The writer knows which ranges of names each scheduler gets wrong.
            return match_case(like, values_text(weekdays, spec, dialect))
        numbers = sorted(map(spec.weekday_number, weekdays))
    # Two hours read better as `22-23`, and two days as `sat,sun`.
    return list_text(
        stretches(numbers), dialect.dash, lambda n: format_number(n, spec, like), not spec.names
    )


def may_be_twelve_hour(first: int, last: int, spec: Field) -> bool:
    """Return whether a backwards range of hours, such as `9-5`, probably means 9 AM to 5 PM."""
    return spec.name == "hour" and 0 < last < first <= 12
