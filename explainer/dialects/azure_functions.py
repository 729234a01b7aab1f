"""Azure Functions' timer trigger, which reads its text with NCrontab."""

import re
from collections.abc import Iterator, Sequence

from explainer.dialects.defects import START_LOSES_MOVED_RUN, ClockDefect, Crossing
from explainer.engine.timing import ClockRule
from explainer.engine.zones import offset_at
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Rewrite, Style, Syntax
from explainer.syntax.parts import Field
from explainer.syntax.writer import named_jobs


def _accept_prefixes(names: Sequence[str], field: Field) -> Rewrite:
    """Build a rewrite that accepts any prefix of a name, as Azure does: `ju` means June."""

    def short_name(start: re.Match[str]) -> str:
        return next((name[:3] for name in names if name.startswith(start[0].lower())), start[0])

    return Rewrite("[a-z]+", short_name, (field.name,))


def _timer_trigger(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    if zone:
        yield f"// App setting: WEBSITE_TIME_ZONE={zone}"
        yield "// Windows takes that zone's Windows name. Linux Consumption plans take no zone."
    for name, line in named_jobs(lines, ""):
        yield f'[Function("{name}")]'
        yield f'public void {name.title()}([TimerTrigger("{line}")] TimerInfo timer) {{ }}'


def _leaves_the_first_pass(crossing: Crossing) -> bool:
    """Return whether Azure may start a run an hour early when the clocks go back.

    This bug does no harm if the job is due at that earlier time anyway.
    """
    if not crossing.runs_in_both_passes() or crossing.after >= crossing.change.at:
        return False
    if crossing.is_touched():
        return not crossing.runs_in_hour_after()
    return crossing.starts_in_first_pass()


def _sleeps_through_the_summer(crossing: Crossing) -> bool:
    """Return whether a job has no run from before DST starts until the hour repeated at its end.

    Azure then computes that autumn run while standard time still holds, and can get it wrong.
    """
    change, runs = crossing.change, crossing.runs
    earlier = [moment for moment in (crossing.after, *runs) if moment < change.begun]
    is_next = 0 < len(earlier) <= len(runs)
    in_winter = is_next and offset_at(crossing.zone, earlier[-1]) == change.after
    return in_winter and crossing.is_touched()


DIALECT = Dialect(
    name="azure-functions",
    title="Azure Functions",
    group="cloud",
    basis="measured",
    engine="NCrontab 3.3.3 under the WebJobs timer extension",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_6),
    optional=("second",),
    syntax=Syntax(
        rewrites=(
            _accept_prefixes(fields.FULL_NAMES[:7], fields.WEEKDAY_0_TO_6),
            _accept_prefixes(fields.FULL_NAMES[7:], fields.MONTH),
        ),
        backwards_range="swap",
        step_zero="every",
        tabs_separate=False,
    ),
    clock_rule=ClockRule("shift", "first"),
    follows_clock="neighbours",
    frequent_rule=ClockRule("shift", "both"),
    runs_overlap=False,
    zone_setting="WEBSITE_TIME_ZONE",
    utc_by_default=True,
    style=Style(always_seconds=True),
    defects={
        "Azure Functions": (
            START_LOSES_MOVED_RUN,
            ClockDefect("runs-near-change", "overlap", _leaves_the_first_pass, reach=24),
            ClockDefect("runs-near-change", "overlap", _sleeps_through_the_summer),
        )
    },
    snippet=_timer_trigger,
)
