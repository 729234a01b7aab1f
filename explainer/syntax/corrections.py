"""Writing a corrected expression, in the style of what the user wrote."""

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
    """The text as its scheduler wants it pasted; None if the scheduler would refuse it."""
    try:
        return None if dialect.code_only else parse_lines(text, dialect).as_pasted
    except ScheduleError:
        return None


def list_written_lines(parsed: Parsed) -> list[WrittenLine]:
    """Each calendar, with the fields that were written for it."""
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
    """The expression with `line` (negative) replaced by one copy for each set of changes."""
    calendar, fields = list_written_lines(parsed)[line]
    texts = {name: field.text for name, field in fields.items()}
    lines = parsed.expression.split("\n")
    zone = calendar.zone and lines[line].split()[-1]  # as it was written
    lines[line] = "\n".join(line_text({**texts, **each}, parsed.dialect, zone) for each in changes)
    return as_fix("\n".join(lines), parsed.dialect)


def format_number(number: int, spec: Field, like: str) -> str:
    """The number as text, or its name if `like` is a name, in the same letter case."""
    if not like[:1].isalpha() or not spec.names:
        return str(number)
    if spec.name == "day-of-week":
        name = WEEKDAY_NAMES[spec.weekday(number)]
    else:
        name = next(name for name, value in spec.names.items() if value == number)
    return match_case(like, name)


def match_case(like: str, text: str) -> str:
    return text.lower() if like.islower() else text.title() if like.istitle() else text


def last_in_cycle(spec: Field) -> int:
    """The last number before the field starts over; 7 is a second Sunday, not a last day."""
    return spec.low + spec.cycle - 1


def format_numbers(numbers: Sequence[int], spec: Field, dialect: Dialect, like: str = "") -> str:
    """The dialect's numbers in the given order, with three or more in a row as a range."""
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
    """Hours `9-5` are more often nine to five than twenty hours through the night."""
    return spec.name == "hour" and 0 < last < first <= 12
