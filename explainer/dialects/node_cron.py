"""The npm package node-cron."""

from collections.abc import Iterator, Sequence

from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import NAMED_FIELDS
from explainer.syntax.grammar import Rewrite, Syntax


def _schedule_call(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    options = f", {{ timezone: '{zone}' }}" if zone else ""
    for line in lines:
        yield f"cron.schedule('{line}', myJob{options});"


DIALECT = Dialect(
    name="node-cron",
    title="node-cron",
    group="node",
    basis="measured",
    engine="node-cron 4.6.2",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7),
    optional=("second",),
    syntax=Syntax(
        rewrites=(Rewrite("|".join(fields.FULL_NAMES), lambda name: name[0][:3], NAMED_FIELDS),),
        backwards_range="wrap",
        step_from_value=False,
        question_mark="days",
        forms=fields.ALL_FORMS - {"L-nW"},
        days_before_last=range(1, 31),
        tabs_separate=False,
    ),
    aliases=fields.USUAL_ALIASES,
    aliases_any_case=True,
    refuses_impossible="schedule",
    clock_rule=ClockRule("skip", "first"),
    zone_setting="timezone",
    snippet=_schedule_call,
)
