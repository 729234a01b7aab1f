"""The builder's choice of days that need a date test, such as the last Friday in a crontab."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from explainer.conversion.workarounds import build_workaround, starting_next
from explainer.describe import Translator
from explainer.describe.day_clauses import cycle_clause, day_clause
from explainer.describe.phrasing import day_phrase
from explainer.engine.days import Days, LastDay, LastWeekday, NearestWeekday, NthWeekday
from explainer.engine.rhythms import WEEK, DayCycle, YearCount
from explainer.engine.timing import ALL_MONTHS, Calendar
from explainer.errors import ScheduleError
from explainer.from_english.tokens import looks_like_words
from explainer.inputs import zone_from
from explainer.syntax import Dialect, Parsed, parse_as
from explainer.syntax.fields import DAY_FIELDS
from explainer.syntax.writer import form_name, writes_form
from explainer.web.page.builder.editing import edit
from explainer.web.page.builder.posted import Posted
from explainer.web.page.builder.rows import Choices

_FIELD = "tested-days"
_PLACEHOLDER_COMMAND = "/path/to/command"
# By an option's value: the days, and the length of their cycle in days, if they have one.
_OPTIONS: dict[str, tuple[Days, int]] = {
    "last-day": (Days(0, date_forms=(LastDay(),)), 0),
    "last-weekday": (Days(0, date_forms=(NearestWeekday(LastDay()),)), 0),
    **{
        f"{nth or 'last'}-{day}": (
            Days(weekdays=0, weekday_forms=(NthWeekday(day, nth) if nth else LastWeekday(day),)),
            0,
        )
        for nth in range(5)
        for day in range(WEEK)
    },
    **{f"fortnight-{day}": (Days(weekdays=1 << day), 2 * WEEK) for day in range(WEEK)},
    **{f"days-{length}": (Days(), length) for length in (2, 3, 4, 5, 6, 10)},
}


class DateTestRow(Struct, frozen=True):
    options: Markup
    was: str  # posted back: the chosen option, and the scheduler's zone if that is known


def date_test_row(
    dialect: Dialect, parsed: Parsed | None, zone: str | None, words: Translator
) -> DateTestRow | None:
    """Return the page's drop-down of days that need a shell condition on `date`: "last Friday".

    The option that matches `parsed`, the current schedule, is selected. Return None for a scheduler
    that runs no shell commands.
    """
    if not dialect.tested_snippet:
        return None
    chosen = ""
    if parsed and parsed.untested and isinstance(line := parsed.timing, Calendar):
        shown = line.days, line.rhythm.length if isinstance(line.rhythm, DayCycle) else 0
        is_offered = not isinstance(line.rhythm, YearCount)
        chosen = next((key for key in _OPTIONS if is_offered and _OPTIONS[key] == shown), "")
    return DateTestRow(_choices(dialect, words).at(chosen), f"{chosen} {zone or ''}")


def is_replaceable(text: str, parsed: Parsed | None) -> bool:
    """Return whether the text box can be overwritten without losing anything but its schedule.

    It can if `text` is empty, is just the expression of `parsed`, or is a generated line with a
    condition on `date` that still has the placeholder command.
    """
    if parsed and parsed.untested:
        return _PLACEHOLDER_COMMAND in text
    return text.split() == (parsed.expression.split() if parsed else [])


def as_conversion(form: Mapping[str, str], posted: Posted | None) -> dict[str, str]:
    """Turn a choice such as "last Friday" in the page's drop-down into a `convert` form field.

    That field puts a cron line with a shell condition on `date` in the text box. `posted` has the
    page's controls for each cron field. The result is empty if nothing needs to change.
    """
    choice, (was, _, zone) = form.get(_FIELD), form.get(f"{_FIELD}-was", "").partition(" ")
    if not posted or choice not in ("", *_OPTIONS):
        return {}
    # An English phrase has no command to hold its test, so write one when a time is changed.
    is_retimed = posted.touched and posted.touched.keys().isdisjoint(DAY_FIELDS)
    if choice == was and not (was and is_retimed and looks_like_words(form.get("expression", ""))):
        return {}
    try:
        built, _ = edit(parse_as(posted.line, posted.dialect), posted.touched, None)
        own_zone = zone_from(zone) if zone else None
    except ScheduleError:
        return {}
    text = _with_test(built, *_OPTIONS[choice], own_zone) if choice else built.expression
    return {"convert": f"{posted.dialect.name} {zone} {text}"} if text else {}


def _with_test(built: Parsed, days: Days, length: int, zone: ZoneInfo | None) -> str | None:
    """Write a snippet that runs at the times and months of `built`, but only on `days`.

    A shell condition on `date` picks the days. `length` is the days in a cycle such as "every 2
    weeks", or 0. Return None if no condition can do it.
    """
    if not isinstance(built.timing, Calendar):
        return None
    line, now = replace(built.timing, days=days), datetime.now(UTC)
    timing = starting_next([line], length, zone or zone_from("UTC"), now) if length else line
    workaround = build_workaround(timing, built.dialect, zone, now)
    return workaround.snippet if workaround else None


@lru_cache(maxsize=64)
def _choices(dialect: Dialect, words: Translator) -> Choices:
    labels = [("", words.say("builder", "Only the fields above"))]
    for key, (days, length) in _OPTIONS.items():
        phrase, forms = day_phrase(days, ALL_MONTHS), days.date_forms + days.weekday_forms
        if length:
            labels.append((key, cycle_clause(DayCycle(length, 1), phrase, words.for_embedding)))
        elif phrase and not writes_form(form_name(forms[0]), dialect):  # else a field offers it
            labels.append((key, day_clause(phrase, words.for_embedding)))
    return Choices((key, words.capitalized(label)) for key, label in labels)
