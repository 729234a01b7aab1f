"""Quartz, the Java scheduler."""

from collections.abc import Iterator, Sequence

from explainer.dialects.defects import AcceptedMistakes, Defect, Search, the_first_run, whole_item
from explainer.engine.days import month_shape
from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import DATES, DAY_FIELDS, NAMED_FIELDS, WEEKDAYS
from explainer.syntax.grammar import Rewrite, Style, Syntax
from explainer.syntax.parts import Field
from explainer.syntax.writer import named_jobs

_ANY_YEAR = fields.define(Field("year", 1970, 2199, checked=False))


def _quartz(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    in_zone = f'\n        .inTimeZone(TimeZone.getTimeZone("{zone}"))' if zone else ""
    for name, line in named_jobs(lines):
        yield "scheduler.scheduleJob(TriggerBuilder.newTrigger()"
        yield f'    .withIdentity("{name}")'
        yield "    .forJob(jobKey)"
        yield f'    .withSchedule(CronScheduleBuilder.cronSchedule("{line}"){in_zone})'
        yield "    .build());"


def _has_several_runs_near_a_weekday(search: Search) -> bool:
    if not search.calendar.days.nearest_weekdays:
        return False
    return search.calendar.runs_a_day > 1 or len(search.fields["day-of-month"].terms) > 1


def _starts_before_the_moved_weekday(search: Search) -> bool:
    """Return whether Quartz loses the next `W` run because of when its search starts.

    If the 15th is a Sunday, `0 0 9 15W * ?` is due on Monday, but a search that starts after 09:00
    on Sunday misses it.
    """
    calendar = search.calendar
    if not (forms := calendar.days.nearest_weekdays) or not calendar.runs_a_day:
        return False
    now = search.after.astimezone(search.zone)
    shape, day = month_shape(now.year, now.month), forms[0].day
    unmoved = day if isinstance(day, int) else day.date_in(*shape)
    time = calendar.hours[0], calendar.minutes[0], calendar.seconds[0]
    position = (now.day, now.hour, now.minute, now.second)
    moved = forms[0].date_in(*shape)
    return now.month in calendar.months and (unmoved, *time) <= position < (moved, *time)


_SKIPS_MALFORMED_TEXT = AcceptedMistakes(
    readings=(
        Rewrite(r"^,++(?=.)|(?<=[^,]),+$|(?<=,),+(?=[^,])", ""),
        whole_item(r"([a-z]{3}-[a-z]{3})[a-z][^,]*", r"\1", NAMED_FIELDS),
        whole_item(r"([a-z]{3})[a-km-z][^,]*", r"\1", WEEKDAYS),
        whole_item(r"([a-z]{3})[a-z][^,]*", r"\1", ("month",)),
        whole_item(r"\*(?:[^/,][^,]*|/-\d+)", "*"),
        whole_item(r"(\d++)[^-/LW#,][^,]*", r"\1"),
        whole_item(r"(\d++-\d++)[^/,][^,]*", r"\1"),
        whole_item(r"(\d++/\d\d++)[^,]+", r"\1"),
        whole_item("99", "*", ("second", "minute", "hour", "month", *DAY_FIELDS)),
        Rewrite(r"^(?:98|\?[a-z]|(?:\d+,)+\?)$", "?", DAY_FIELDS),
        Rewrite(r"^(\d#\d)(?:,\d)+$", r"\1", WEEKDAYS),
        Rewrite(r"^0#", "7#", WEEKDAYS),
        whole_item(r"([1-9]\d?)-0", r"\1-31", DATES),
        whole_item(r"([1-9]\d?)-0", r"\1-12", ("month",)),
        whole_item(r"([1-9])-0", r"\1-7", WEEKDAYS),
    ),
    dead_ends=(
        Rewrite("^,+$", "1"),
        Rewrite("^L$", "1", ("month",)),
        Rewrite("^0W$", "1", DATES),
        Rewrite("^8#[1-5]$", "1", WEEKDAYS),
    ),
)

DIALECT = Dialect(
    name="quartz",
    title="Quartz",
    group="java",
    basis="measured",
    engine="Quartz 2.5.2",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_1_TO_7, _ANY_YEAR),
    optional=("year",),
    syntax=Syntax(
        backwards_range="wrap",
        step_alone=True,
        step_zero="star",
        step_cap="top",
        names_apart=True,
        question_mark="one-day",
        forms=fields.ALL_FORMS | {"weekday-L"},
        weekday_forms_alone=True,
    ),
    signature=r"^(\S+ ){3}(\S+ \S+ )?\?( |$)",
    clock_rule=ClockRule("skip", "second", from_wall_clock=True),
    search_years=100,
    java_zones=True,
    usual_keys=r"quartz[^ ]*|cron[_-]?expression|cron[_-]?trigger",
    style=Style(steps="start"),
    defects={
        "Quartz 2.5.2": (
            Defect("nearest-weekday", _has_several_runs_near_a_weekday),
            Defect("nearest-weekday", _starts_before_the_moved_weekday, the_first_run),
            _SKIPS_MALFORMED_TEXT,
        )
    },
    snippet=_quartz,
)
