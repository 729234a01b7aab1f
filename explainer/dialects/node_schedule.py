"""The npm package node-schedule, which reads its rules with cron-parser 4."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from explainer.dialects import defects
from explainer.dialects.defects import AcceptedMistakes, ClockDefect, Crossing, Defect, Search
from explainer.engine.days import ALL_DATES, ALL_WEEKDAYS, Days, possible_shapes
from explainer.engine.timing import Calendar, ClockRule
from explainer.errors import ScheduleError
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import WEEKDAYS
from explainer.syntax.grammar import BLANK_AROUND_ALIAS, Refusal, Style, Syntax
from explainer.syntax.parts import Field, ParsedField, Term

_ENGINE = "node-schedule 2.1.2"
_ALL_WEEKDAY_ENTRIES = 8  # 0 to 7


def _schedule_job(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield "const schedule = require('node-schedule');\n"
    for line in lines:
        rule = f"{{ rule: '{line}', tz: '{zone}' }}" if zone else f"'{line}'"
        yield f"schedule.scheduleJob({rule}, myJob);"


def _numbers(term: Term, is_weekday: bool) -> set[int]:
    """Return the numbers that node-schedule gives one item. A weekday range up to 7 also gets 0."""
    numbers = set(range(term.first, term.last + 1, term.step or 1))
    return numbers | {0} if is_weekday and term.kind != "value" and term.last == 7 else numbers


def _step_adds_sunday(term: Term, field: Field, in_list: bool) -> Iterable[int] | None:
    return _numbers(term, True) if field.name == "day-of-week" and term.step else None


def _count_entries(field: ParsedField) -> int:
    """Count a field's values, duplicates included, as node-schedule does to recognise a `*`."""
    return sum(len(_numbers(term, field.name == "day-of-week")) for term in field.terms)


def _combine_days(calendar: Calendar, named: Mapping[str, ParsedField]) -> Calendar:
    """Treat dates `1-31` or weekdays `1-7` as `*`, as node-schedule does, but not weekdays `0-6`.

    Raises ScheduleError for a date that never occurs.
    """
    days, (month, *other_months) = calendar.days, calendar.months
    if not other_months and days.dates and not Days(days.dates).occur_in(month):
        raise ScheduleError("impossible-date", field="day-of-month")
    has_all_entries = _count_entries(named["day-of-week"]) == _ALL_WEEKDAY_ENTRIES
    if days.dates == ALL_DATES or (days.weekdays == ALL_WEEKDAYS and has_all_entries):
        days = replace(days, either=False)
    if not any(map(days.occur_in, calendar.months)):
        raise ScheduleError("impossible-date", field="day-of-month")
    return replace(calendar, days=days)


def _misjudges_a_day_field(search: Search) -> bool:
    """Return whether node-schedule may pick the wrong days for this expression.

    It takes a field for `*` if it has enough entries, so `1-30` is `*` in June, and so are weekdays
    `1-5,1-3`. It also lets a `#` in the weekday limit the dates.
    """
    days, weekday = search.calendar.days, search.fields["day-of-week"]
    if days.weekdays != ALL_WEEKDAYS and _count_entries(weekday) == _ALL_WEEKDAY_ENTRIES:
        return True
    shortest = min(length for _, length in possible_shapes(search.calendar.months))
    fills_a_month = _count_entries(search.fields["day-of-month"]) >= max(shortest, 29)
    return days.either and ("#" in weekday.text or fills_a_month)


def _is_not_hourly(crossing: Crossing) -> bool:
    return len(crossing.calendar.hours) < 24 and crossing.is_due()


DIALECT = Dialect(
    name="node-schedule",
    title="node-schedule",
    group="node",
    basis="measured",
    engine=f"{_ENGINE} with cron-parser 4.9.0",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7),
    optional=("second",),
    syntax=Syntax(
        refusals=(
            Refusal(r"\?", "misplaced-question-mark", ("second", "minute", "hour", "month")),
            fields.DATE_FORMS_IN_CAPITALS,
            fields.WEEKDAY_L_IN_CAPITALS,
            fields.refuse_in_list(r"\w+#\d", WEEKDAYS),
        ),
        misreads=_step_adds_sunday,
        question_mark="anywhere",
        forms=frozenset({"L", "dL", "d#k"}),
        refused_blank=BLANK_AROUND_ALIAS,
    ),
    aliases=fields.FIVE_ALIASES,
    day_rule="lone-star",
    amend=_combine_days,
    clock_rule=ClockRule("shift", "first", shifts_all=True),
    follows_clock="every-hour",
    zone_setting="tz",
    style=Style(weekday_forms_alone=True),
    defects={
        _ENGINE: (
            defects.START_LOSES_MOVED_RUN,
            defects.START_IN_SECOND_PASS,
            ClockDefect("runs-near-change", "midnight-gap", Crossing.moves_a_run),
            ClockDefect("runs-near-change", "midnight-overlap", Crossing.runs_in_one_pass),
            ClockDefect("runs-near-change", "half-hour", _is_not_hourly, reach=2),
            ClockDefect("runs-near-change", "off-the-hour", _is_not_hourly, reach=2),
            ClockDefect("runs-near-change", "several-hours", _is_not_hourly, reach=2),
            Defect("day-match", _misjudges_a_day_field),
            AcceptedMistakes(
                (defects.whole_item(r"(\d+-\d+)-\d+", r"\1"), defects.whole_item(r"\*-\d+", "*"))
            ),
        )
    },
    short_line_padded_by=_ENGINE,
    snippet=_schedule_job,
)
