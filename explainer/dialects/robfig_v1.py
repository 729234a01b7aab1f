"""Go's robfig/cron v1. Seconds come first, so it accepts a crontab's line but misreads it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from explainer.dialects import kubernetes
from explainer.dialects.defects import ClockDefect, Crossing
from explainer.engine.days import Days
from explainer.engine.timing import ALL_MONTHS
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import BLANK_AROUND_ALIAS


def _add_func(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield 'import "github.com/robfig/cron"\n'
    if zone:
        yield f'location, _ := time.LoadLocation("{zone}")\nc := cron.NewWithLocation(location)'
    else:
        yield "c := cron.New()"
    for line in lines:
        yield f'c.AddFunc("{line}", myJob)'


def _skips_days_across(crossing: Crossing) -> bool:
    """Return whether robfig/cron v1 may be an hour off after a DST change that skips midnight.

    Its search passes over a day without runs by going to midnight, so a daily job is safe.
    """
    calendar = crossing.calendar
    is_daily = calendar.days.plain() == Days() and calendar.months == ALL_MONTHS
    return not (is_daily or (crossing.is_due(-1) and crossing.is_due()))


DIALECT = Dialect(
    name="robfig-v1",
    title="robfig/cron v1",
    basis="measured",
    engine="robfig/cron 1.2.0",
    fields=(fields.SECOND, *kubernetes.DIALECT.fields),
    optional=("day-of-week",),
    syntax=replace(kubernetes.DIALECT.syntax, refused_blank=BLANK_AROUND_ALIAS),
    aliases=fields.with_second_zero(fields.USUAL_ALIASES),
    keywords=kubernetes.DIALECT.keywords,
    day_rule="any-star",
    search_years=5,
    zone_setting="NewWithLocation",
    style=kubernetes.DIALECT.style,
    defects={
        "robfig/cron 1.2.0": (
            *kubernetes.ODD_CHANGE_DEFECTS,
            ClockDefect("runs-near-change", "midnight-gap", _skips_days_across, reach=25, lead=1),
        )
    },
    snippet=_add_func,
)
