"""Apache Airflow's cron timetables, which read their text with croniter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from explainer.dialects.defects import START_LOSES_MOVED_RUN, ClockDefect
from explainer.engine.timing import Calendar, ClockRule
from explainer.errors import ScheduleError
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.fields import DATES, DAY_FIELDS, WEEKDAYS
from explainer.syntax.grammar import Refusal, Rewrite, Style, Syntax
from explainer.syntax.line import parse_line
from explainer.syntax.parser import expression_error
from explainer.syntax.parts import Field, ParsedField, Term
from explainer.syntax.writer import named_jobs

_WEEKDAY = fields.WEEKDAY_0_TO_7


def _equal_ends_mean_all(term: Term, field: Field, in_list: bool) -> Iterable[int] | None:
    """Return every value of the field for a range such as `9-9`, as croniter does; else None."""
    if term.kind == "range" and term.first == term.last and "-" in term.text:
        return range(field.low, field.low + field.cycle, term.step or 1)
    return None


def _combine_days(calendar: Calendar, named: Mapping[str, ParsedField]) -> Calendar:
    weekday = named["day-of-week"]
    if weekday.forms and weekday.values:
        form = next(term for term in weekday.terms if term.form)
        raise ScheduleError("form-in-list", field=weekday.name, value=form.text, spec=_WEEKDAY)
    # croniter moves `29W` and `30W` to February's last day, which we have no way to describe.
    if 2 in calendar.months and any(f.day in (29, 30) for f in calendar.days.nearest_weekdays):
        raise ScheduleError("not-supported", field=DATES[0], value=named["day-of-month"].text)
    # A `*` in a list, as in `1,*`, makes the field unrestricted, just as `*` alone does.
    if any(term.text == "*" for name in DAY_FIELDS for term in named[name].terms):
        return replace(calendar, days=replace(calendar.days, either=False))
    return calendar


def _read_quarterly(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    """Parse `@quarterly`, which Airflow accepts only in lower case, unlike its other aliases."""
    if text.strip() != "@quarterly":
        raise expression_error("unknown-alias", text)
    return parse_line(text, dialect)


def _dag(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    for name, line in named_jobs(lines, "_"):
        yield f'with DAG(\n    "{name}",\n    schedule="{line}",'
        yield f'    start_date=pendulum.datetime(2025, 1, 1, tz="{zone or "UTC"}"),'
        yield "    catchup=False,\n):\n    ..."


_START_IN_FIRST_PASS = ClockDefect(
    "start-at-change", "overlap", lambda c: c.starts_in_first_pass() and c.runs_in_one_pass()
)

DIALECT = Dialect(
    name="airflow",
    title="Airflow",
    group="python",
    basis="measured",
    engine="Airflow 3.4.1 with croniter 8.0.1",
    fields=(
        *fields.BEFORE_WEEKDAY,
        _WEEKDAY,
        fields.SECOND,
        fields.define(Field("year", 1970, 2099)),
    ),
    optional=("year", "second"),
    syntax=Syntax(
        refusals=(
            Refusal(r"(?i)(?<![^,])R(?![a-z])[^,]*", "not-supported"),
            Refusal(r"(?i)(?<![^,])(?:\d|[a-z]{3})L(?![^,])", "unsupported-form", WEEKDAYS),
            Refusal(r"(?i)LW", "unsupported-form", DATES),
            fields.refuse_in_list(r"\d+W|W\d+", DATES),
        ),
        rewrites=(
            Rewrite(r"^W(\d+)$", r"\1W", DATES),
            Rewrite(r"^31W$", "LW", DATES),
            Rewrite(r"^(\d+)-L\b", r"\1-31", DATES),
            Rewrite(r"^L([0-7])$", r"\1L", WEEKDAYS),
            Rewrite(r"^(\w+-\w+)(#\d+)$", fields.for_each_weekday, WEEKDAYS),
            Rewrite(r"^7/", "0/", WEEKDAYS),
            Rewrite(r"^(\w+)/", r"\1-6/", WEEKDAYS),
        ),
        misreads=_equal_ends_mean_all,
        backwards_range="wrap",
        question_mark="days",
        forms=frozenset({"L", "nW", "LW", "dL", "d#k"}),
        forms_need_both=frozenset({"nW", "LW", "dL", "d#k"}),
    ),
    aliases=fields.USUAL_ALIASES | {"@quarterly": "0 0 1 */3 *"},
    aliases_any_case=True,
    keywords={"@quarterly": _read_quarterly},
    day_rule="lone-star",
    amend=_combine_days,
    clock_rule=ClockRule("shift", "second"),
    follows_clock="every-hour",
    zone_setting="start_date",
    utc_by_default=True,
    style=Style(
        forms={"LW": "31W", "dL": "L{number}", "d#k": "{number}#{nth}"},
        forms_listed_with="nothing",
        weekday_forms_alone=True,
    ),
    defects={"Airflow 3.4.1": (START_LOSES_MOVED_RUN, _START_IN_FIRST_PASS)},
    snippet=_dag,
)
