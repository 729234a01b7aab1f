"""The Python package croniter. Airflow has its grammar, but other rules for clock changes."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from explainer.dialects import airflow
from explainer.dialects.defects import ClockDefect, Crossing
from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import BLANK_AROUND_ALIAS
from explainer.syntax.writer import named_jobs


def _iterator(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield "from croniter import croniter\n"
    yield f'start = datetime.now(ZoneInfo("{zone or "UTC"}"))'
    for name, line in named_jobs(lines, "_"):
        yield f'{name} = croniter("{line}", start)'


def _starts_before_the_moved_second(crossing: Crossing) -> bool:
    """Return whether croniter loses a run because its search starts just after a DST jump.

    Counted from 03:00:10, it misses a run that DST moved to 03:00:30.
    """
    elapsed = (crossing.after - crossing.change.at).total_seconds()
    return crossing.moves_a_run() and 0 <= elapsed < crossing.calendar.seconds[0]


DIALECT = Dialect(
    name="croniter",
    title="croniter",
    group="python",
    basis="measured",
    engine="croniter 8.0.1",
    fields=airflow.DIALECT.fields,
    optional=airflow.DIALECT.optional,
    syntax=replace(airflow.DIALECT.syntax, refused_blank=BLANK_AROUND_ALIAS),
    aliases=fields.USUAL_ALIASES,
    aliases_any_case=True,
    day_rule=airflow.DIALECT.day_rule,
    amend=airflow.DIALECT.amend,
    clock_rule=ClockRule("move", "both", keeps_second=True),
    follows_clock="every-hour",
    zone_setting="start_time",
    utc_by_default=True,
    style=airflow.DIALECT.style,
    defects={
        "croniter 8.0.1": (ClockDefect("start-at-change", "gap", _starts_before_the_moved_second),)
    },
    snippet=_iterator,
)
