"""Laravel's scheduler, which reads its text with dragonmantank/cron-expression."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta

from explainer.dialects.defects import AcceptedMistakes, ClockDefect, Crossing
from explainer.engine.timing import Calendar
from explainer.errors import ScheduleError
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import DATES
from explainer.syntax.grammar import Rewrite, Style, Syntax
from explainer.syntax.parts import Field, ParsedField, Term


def _misread(term: Term, field: Field, in_list: bool) -> Iterable[int] | None:
    """Return the values that Laravel really gives a range or a star, or None for another item.

    It has three quirks: a name before a step counts as 0, a step larger than the field wraps
    around, and Sunday matches as either 0 or 7, depending on the text.
    """
    if term.kind not in ("star", "range"):
        return None
    span, _, step = term.text.upper().partition("/")
    ends = span.split("-") if term.kind == "range" else [str(field.low), str(field.high)]
    is_weekday = field.name == "day-of-week"
    if is_weekday and term.kind == "range":
        ends = (
            ["0", ends[1]] if ends[0] == "7" else [ends[0], "7"] if ends[1] + step == "0" else ends
        )
    names = {} if step else {**field.names, "SUN": 7}
    first, last = (int(end) if end.isdigit() else names.get(end, 0) for end in ends)
    if step and not field.low <= first <= last:
        return ()
    numbers = range(first, last + 1, term.step or 1)
    if (term.step or 1) > field.high:
        only = field.low + (term.step or 1) % (field.high - field.low + 1)
        numbers = range(only, only + 1)
    if not is_weekday:
        return numbers
    # Sunday is 7 where the text has that digit, and 0 elsewhere.
    has_seven = "7" in step or (term.kind == "range" and "7" in "".join(ends))
    return [number for number in numbers if number != (0 if has_seven else 7)]


def _check_nearest_weekday(calendar: Calendar, named: Mapping[str, ParsedField]) -> Calendar:
    """Refuse a date such as `31W` if a listed month lacks it: Laravel then runs on a wrong day."""
    for form in calendar.days.nearest_weekdays:
        shortest = min(
            28 if m == 2 else 30 if m in (4, 6, 9, 11) else 31 for m in calendar.months or (1,)
        )
        if isinstance(form.day, int) and form.day > shortest:
            raise ScheduleError("not-supported", field=DATES[0], value=named["day-of-month"].text)
    return calendar


def _console_route(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    in_zone = f"->timezone('{zone}')" if zone else ""
    for line in lines:
        yield f"Schedule::command('my:job')->cron('{line}'){in_zone};"


def _runs_in_hour_after_east(crossing: Crossing) -> bool:
    is_east = crossing.change.after >= timedelta() and crossing.change.end.hour > 0
    return is_east and crossing.runs_only_in_hour_after()


_DEAD_ITEMS = (Rewrite(r"^[a-z]{3}/\d+$", "1", ("month",)), Rewrite(r"^L-\d+$", "1", DATES))

DIALECT = Dialect(
    name="laravel",
    title="Laravel",
    basis="measured",
    engine="dragonmantank/cron-expression 3.6.0",
    fields=(*fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7),
    syntax=Syntax(
        refusals=(
            fields.DATE_FORMS_IN_CAPITALS,
            fields.WEEKDAY_L_IN_CAPITALS,
            fields.refuse_in_list(r"L|\d+W", DATES),
        ),
        misreads=_misread,
        backwards_range="empty",
        sunday_starts_range=True,
        sunday_ends_range=True,
        step_from_value=False,
        question_mark="days",
        two_question_marks=False,
        forms=frozenset({"L", "nW", "dL", "d#k"}),
    ),
    aliases=fields.USUAL_ALIASES,
    aliases_any_case=True,
    day_rule="lone-star",
    amend=_check_nearest_weekday,
    zone_setting="timezone",
    utc_by_default=True,
    style=Style(forms_listed_with="nothing", sunday_in_ranges=False),
    defects={
        "Laravel (app.timezone ≠ UTC)": (
            ClockDefect("extra-run", "overlap", _runs_in_hour_after_east),
            ClockDefect("runs-near-change", "gap", Crossing.moves_a_run),
        ),
        "Laravel": (AcceptedMistakes(dead_ends=_DEAD_ITEMS),),
    },
    snippet=_console_route,
)
