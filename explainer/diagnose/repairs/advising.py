"""Adds help to a parse error: its likely cause, what real engines do with the text, and a fix."""

import re
from contextlib import suppress

from explainer.conversion import write_expressions
from explainer.describe import Translator
from explainer.describe.errors import add_suggestion, shown
from explainer.describe.fields import field_order
from explainer.describe.translator import message
from explainer.diagnose.repairs.accepted_mistakes import what_engines_do
from explainer.diagnose.repairs.mending import bare, find_repairs
from explainer.diagnose.repairs.whole_line import STARTS_WITH_SECONDS
from explainer.diagnose.warnings.field_order import as_five_fields
from explainer.diagnose.warnings.weekday_numbers import is_workweek_or_weekend
from explainer.dialects import DETECTED, GUESSABLE, detect
from explainer.engine.timing import Calendar, Union, same_wall_times
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed, parse_as
from explainer.syntax.corrections import as_fix
from explainer.syntax.fields import parse_field

_MOST_LINES = 5
_LOOKS_FOREIGN = message("error", "This looks like an expression for {dialects}.")
_TAKEN_BY = message("error", "Schedulers that do take {value} include {dialects}.")
_MOST_NAMED = 2


def advise(
    error: ScheduleError,
    text: str,
    dialect: Dialect,
    words: Translator,
    may_be_foreign: bool,
    name_others: bool,
) -> None:
    """Add the likely cause to a parse error's message, and set `error.fix` if one fix is clear.

    `may_be_foreign` tries the text in other schedulers too, and `name_others` lets the message
    name them.
    """
    text = bare(text, dialect)
    is_shifted = _starts_with_seconds(text, error, dialect) or _lacks_seconds(text, dialect)
    repairs = [] if is_shifted else find_repairs(text, dialect)
    fixes, sentences = [repair.text for repair in repairs], [error.message]
    if len(repairs) == 1 and repairs[0].cause:
        fields = field_order(dialect, words)
        sentences.append(words.say(*repairs[0].cause, dialect=dialect.title, fields=fields))
    if not repairs and (is_shifted or may_be_foreign):
        origins, fixes = _origins_and_fixes(text, dialect)
        error.values["origins"] = tuple(origin.name for origin in origins[:_MOST_NAMED])
        if name_others and (titles := [origin.title for origin in origins[:_MOST_NAMED]]):
            sentences.append(words.say(*_LOOKS_FOREIGN, dialects=words.one_of(titles)))
        if dialect.wrapper and origins and origins[0].fields[0].name == "second":
            sentences.append(words.say(*STARTS_WITH_SECONDS, dialect=dialect.title))
        fixes += _as_two_hours(text, dialect) if fixes else []
    if name_others and error.code == "unsupported-form" and (titles := _titles_that_take(error)):
        value = shown(error.values["value"], words)
        sentences.append(words.say(*_TAKEN_BY, value=value, dialects=words.all_of(titles)))
    if name_others:
        sentences += what_engines_do(text, dialect, words)
    error.message = words.joined(*sentences)
    suggestions = [repair.word for repair in repairs if repair.word] or fixes * (len(fixes) > 1)
    if suggestions and not any("\n" in each for each in suggestions):
        choices = words.one_of([words.quoted(each) for each in dict.fromkeys(suggestions)])
        add_suggestion(error, choices, words)
        error.values["fixes"] = tuple(dict.fromkeys(fixes))
    if len(fixes) == 1:
        error.fix = error.fix or fixes[0]


def _titles_that_take(error: ScheduleError) -> list[str]:
    """List the schedulers that accept the rejected item, such as `L`, as a special day.

    They are given by their display names, and must accept it in the same field.
    """
    titles = []
    for dialect in GUESSABLE.values():
        if (
            dialect.is_cron
            and dialect.basis != "own"
            and (spec := dialect.field(error.field or ""))
        ):
            with suppress(ScheduleError):
                if parse_field(error.values["value"], spec, dialect.syntax).forms:
                    titles.append(dialect.title)
    return titles


def _as_two_hours(text: str, dialect: Dialect) -> list[str]:
    """Suggest `0 9,17 * * *` for `0 9 17 * * *`, where a comma may have been typed as a space.

    That is as likely as a seconds field and 17:09. The list is empty for any other kind of text.
    """
    found = re.fullmatch(r"0 (\d\d?) (\d\d?) (.*)", text)
    if not (found and int(found[1]) % 5 and int(found[1]) < int(found[2]) < 24):
        return []
    return [*filter(None, [as_fix(f"0 {found[1]},{found[2]} {found[3]}", dialect)])]


def _origins_and_fixes(text: str, refusing: Dialect) -> tuple[list[Dialect], list[str]]:
    """Return the dialects that `text` seems written for, and its translations into `refusing`.

    `refusing` is the dialect that rejected the text. There are no translations unless each likely
    meaning can be translated.
    """
    readings = _parse_in_each_dialect(text)
    alike = [each.dialect for each in readings if same_wall_times(each.timing, readings[0].timing)]
    words = text.split()
    if len(words) == 6 and "?" not in words and (fives := as_five_fields(words)):
        meanings = [detect(five) for five in fives]
        alike = alike if fives[0].split() == words[1:] else []
    else:
        meanings = _distinct_by_weekdays(readings)
    fixes = [_translated(meaning, refusing) for meaning in meanings]
    return alike, list(dict.fromkeys(filter(None, fixes))) if all(fixes) else []


def _starts_with_seconds(text: str, error: ScheduleError, refusing: Dialect) -> bool:
    """Return whether text seems to start with seconds, in a dialect that starts with minutes.

    `0 30 9 * * *` does. `0 24 * * * *` does not, as its 24 may be meant as midnight. `refusing` is
    the dialect that rejected the text with `error`.
    """
    words, six = text.split(), refusing.layouts.get(6)
    if error.code not in ("out-of-range", "bad-value") or not six or six[0].name == "second":
        return False
    is_likely = len(words) == 6 and words[0] == "0" and words[1:3] != ["24", "*"]
    return is_likely and any(each.dialect.field("second") for each in _parse_in_each_dialect(text))


def _lacks_seconds(text: str, refusing: Dialect) -> bool:
    """Return whether text seems to lack the seconds field that the `refusing` dialect needs.

    An example is EventBridge's `0 0/6 1 * ? *`, whose question mark would land in the month field.
    """
    words, six = text.split(), refusing.layouts.get(6)
    return bool(six and six[4].name == "month") and words[4:] == ["?", "*"] and "?" not in words[:4]


def _parse_in_each_dialect(text: str) -> list[Parsed]:
    readings = []
    # Our own runner's dialect is never where a mistaken expression came from.
    for dialect in (each for each in DETECTED.values() if each.basis != "own"):
        with suppress(ScheduleError):
            parsed = parse_as(text, dialect)
            is_mistakable = dialect.skip_detection_if and re.search(dialect.skip_detection_if, text)
            if not is_mistakable and parsed.timing != Union(()):
                readings.append(parsed)
    return readings


def _distinct_by_weekdays(readings: list[Parsed]) -> list[Parsed]:
    """Keep one of the parsed schedules for each distinct meaning of the weekday numbers.

    If one makes them Monday to Friday or the weekend, keep only that, as it is surely the intent.
    """
    found: dict[object, Parsed] = {}
    for reading in readings:
        field = next((each for each in reading.fields if each.name == "day-of-week"), None)
        if field and is_workweek_or_weekend(field):
            return [reading]
        if not reading.stands_for or not found:
            found.setdefault(field and (field.values, field.forms), reading)
    return list(found.values())


def _translated(parsed: Parsed, to: Dialect) -> str | None:
    if parsed.is_example or (isinstance(parsed.timing, Calendar) and not parsed.timing.ever_runs()):
        return None
    with suppress(ScheduleError):
        if same_wall_times(parse_as(parsed.expression, to).timing, parsed.timing):
            return as_fix(parsed.expression, to)
    with suppress(ScheduleError):
        lines = write_expressions(parsed, to)
        return as_fix("\n".join(lines), to) if len(lines) <= _MOST_LINES else None
    return None
