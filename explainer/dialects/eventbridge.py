"""Amazon EventBridge: `cron(...)`, `rate(...)` and `at(...)`."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from explainer.dialects import quartz
from explainer.engine.timing import DAY, FIRST_YEAR, HOUR, LAST_YEAR, MINUTE, ClockRule, Interval
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect, Parsed
from explainer.syntax.grammar import Style
from explainer.syntax.parser import expression_error, single_run_calendar
from explainer.syntax.writer import named_jobs

_RATE_UNITS = {"minute": MINUTE, "hour": HOUR, "day": DAY}


def read_rate(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    expression = " ".join(text.split())
    found = re.fullmatch(r"rate\( ?(\d{1,9}) (minute|hour|day)s? ?\)", expression)
    if not found or not int(found[1]):
        raise expression_error("bad-rate", text)
    return Parsed(dialect, expression, Interval(int(found[1]) * _RATE_UNITS[found[2]]))


def read_at(text: str, dialect: Dialect, seed: str | None) -> Parsed:
    found = re.fullmatch(r"at\((\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?)\)", text.strip())
    try:
        moment = datetime.fromisoformat(found[1] if found else "")
    except ValueError:
        raise expression_error("bad-at", text) from None
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise expression_error("bad-at", text)
    return Parsed(dialect, text.strip(), single_run_calendar(moment, dialect.clock_rule))


def rate_text(seconds: int) -> str | None:
    """Write an interval as EventBridge's `rate(2 hours)`, or None if it is not whole minutes."""
    for unit, size in reversed(_RATE_UNITS.items()):
        if seconds % size == 0:
            return f"rate({seconds // size} {unit}{'s' * (seconds != size)})"
    return None


def _terraform(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    for number, (name, line) in enumerate(named_jobs(lines, "_")):
        settings = {"name": name, "schedule_expression": line}
        settings |= {"schedule_expression_timezone": zone} if zone else {}
        width = max(map(len, settings))
        if number:
            yield ""
        yield f'resource "aws_scheduler_schedule" "{name}" {{'
        yield from (f'  {key:{width}} = "{value}"' for key, value in settings.items())
        yield '\n  flexible_time_window {\n    mode = "OFF"\n  }\n'
        yield "  target {\n    arn      = var.target_arn\n    role_arn = var.role_arn\n  }\n}"


DIALECT = Dialect(
    name="eventbridge",
    title="EventBridge",
    group="cloud",
    basis="documented",
    engine="Amazon EventBridge Scheduler's user guide",
    fields=(*fields.BEFORE_WEEKDAY, fields.WEEKDAY_1_TO_7, fields.YEAR),
    syntax=replace(quartz.DIALECT.syntax, step_alone=False, step_cap=None),
    wrapper="cron",
    keywords={"rate(": read_rate, "at(": read_at},
    signature=r"^(?i:cron|rate|at) ?\(|^\S+ \S+ (\? \S+ \S+|\S+ \S+ \?) \S+$",
    clock_rule=ClockRule("skip", "first"),
    zone_setting="ScheduleExpressionTimezone",
    utc_by_default=True,
    usual_keys=r"schedule[_-]?expression",
    style=Style(
        # AWS documents none of `LW`, `L-n`, `FRIL`, or L and W in a list.
        forms={"L-n": None, "LW": None, "L-nW": None, "dL": "{number}L"},
        forms_listed_with="nothing",
        steps="start",
        interval=rate_text,
        longest_expression=256,
    ),
    rules_are_utc=True,
    checks_rate_unit=True,
    undocumented=frozenset(
        {
            "frequent-in-overlap",
            "start-in-overlap",
            "single-run-at-change",
            "before-last-day",
            "nearest-weekday-at-edge",
            "form-in-list",
            "weekday-step",
            "step-after-name",
            "step-out-of-range",
            "wrap-outside-hours",
        }
    ),
    assumed_like=quartz.DIALECT,
    snippet=_terraform,
)
