"""NestJS's `@Cron`, and the npm package `cron` that it uses."""

from collections.abc import Iterator, Sequence

from explainer.dialects.defects import START_IN_SECOND_PASS, ClockDefect, Crossing
from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.writer import named_jobs


def _decorator(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    options = f", {{ timeZone: '{zone}' }}" if zone else ""
    for name, line in named_jobs(lines, ""):
        yield f"@Cron('{line}'{options})\n{name}() {{}}"


def _moves_a_run_in_the_south(crossing: Crossing) -> bool:
    is_late = crossing.calendar.minutes[:1] > (0,) or crossing.calendar.seconds[:1] > (0,)
    return crossing.change.at.month > 6 and is_late and crossing.is_touched()


DIALECT = Dialect(
    name="nestjs",
    title="NestJS",
    group="node",
    basis="measured",
    engine="cron 4.4.2",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7),
    optional=("second",),
    aliases={
        **fields.FIVE_ALIASES,
        "@minutely": "* * * * *",
        "@secondly": "* * * * * *",
        "@weekdays": "0 0 * * 1-5",
        "@weekends": "0 0 * * 0,6",
    },
    aliases_any_case=True,
    day_rule="all-values",
    refuses_impossible="schedule",
    clock_rule=ClockRule("move", "if-followed"),
    zone_setting="timeZone",
    defects={
        "cron 4.4.2": (START_IN_SECOND_PASS,),
        "@nestjs/schedule 12.0.4 (cron 4.4.0)": (
            ClockDefect("extra-run", "overlap", Crossing.runs_only_in_hour_after),
            ClockDefect("runs-near-change", "gap", _moves_a_run_in_the_south),
        ),
    },
    snippet=_decorator,
)
