"""Spring's `@Scheduled`."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from explainer.dialects.defects import (
    FOREVER,
    AcceptedMistakes,
    ClockDefect,
    Crossing,
    Defect,
    Search,
    the_first_run,
)
from explainer.engine.days import SATURDAY, SUNDAY, LastDay
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import DATES
from explainer.syntax.grammar import Rewrite, Style, Syntax

_ENGINE = "Spring Framework 7.0.9"
_WEEKDAY = fields.weekday_field(0, 7, sunday=7, star_low=1)


def _scheduled(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    in_zone = f', zone = "{zone}"' if zone else ""
    for line in lines:
        yield f'@Scheduled(cron = "{line}"{in_zone})'
    yield "public void myJob() {\n}"


def _misreads_nearest_weekday(search: Search) -> bool:
    """Return whether Spring can get the next `W` run wrong because of the day that it starts from.

    That happens from Sunday the 2nd, and from a Friday that is the last day of its month.
    """
    if not (days := [form.day for form in search.calendar.days.nearest_weekdays]):
        return False
    today = search.after.astimezone(search.zone)
    tomorrow = today + timedelta(1)
    if (tomorrow.weekday(), tomorrow.day) == (SATURDAY, 1):
        return today.day + 1 in days
    return (today.weekday(), today.day) == (SUNDAY, 2) and 1 in days


def _reaches_before_the_first(search: Search) -> bool:
    forms = search.calendar.days.date_forms
    return bool(forms) and any(isinstance(form, LastDay) and form.before >= 28 for form in forms)


def _runs_early_in_overlap(crossing: Crossing) -> bool:
    return not crossing.change.is_gap and crossing.runs_within(1, range(30))


def _jumps_into_midnight(crossing: Crossing) -> bool:
    """Return whether Spring may mishandle this job when DST repeats the hour after midnight.

    An hourly job that also runs on the day before is safe: it runs in both passes.
    """
    walks_in = len(crossing.calendar.hours) == 24 and crossing.is_due(-1)
    return crossing.runs_in_hour(0) and not walks_in


DIALECT = Dialect(
    name="spring",
    title="Spring",
    group="java",
    basis="measured",
    engine=_ENGINE,
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, _WEEKDAY),
    syntax=Syntax(
        names_as_digits=True,
        sunday_starts_range=True,
        question_mark="days",
        forms=frozenset({"L", "L-n", "nW", "LW", "dL", "d#k"}),
        refusals=(fields.DATE_FORMS_IN_CAPITALS,),
        days_before_last=range(1, 1 << 31),
        nth=range(1, 1 << 31),
        drops_final_sunday=True,
        tabs_separate=False,
    ),
    aliases=fields.with_second_zero(fields.USUAL_ALIASES),
    aliases_any_case=True,
    signature=r"^([^ ?]+ ){5}[^ ?]+$",
    zone_setting="zone",
    java_zones=True,
    usual_keys=r"(?:\w>|\.)cron ",
    style=Style(most_days_before_last=27),  # further back, it miscounts
    runs_overlap=False,
    defects={
        _ENGINE: (
            Defect("nearest-weekday", _misreads_nearest_weekday, the_first_run),
            Defect("last-day-offset", _reaches_before_the_first),
            ClockDefect("runs-near-change", "half-hour", lambda c: c.runs_within(1, range(30, 60))),
            ClockDefect("stuck-at-change", "half-hour", _runs_early_in_overlap, FOREVER),
            ClockDefect("repeated-midnight", "midnight-overlap", _jumps_into_midnight),
            AcceptedMistakes(
                (Rewrite(r"(?<![^,/-])\+(?=\d)", ""), Rewrite(r"^\?(?:,L)+$", "*", DATES))
            ),
        ),
        "Spring Framework (< 7.0.8, < 6.2.19)": (
            ClockDefect("day-lost", "midnight-gap", Crossing.runs_in_gap_and_later, reach=23),
        ),
    },
    snippet=_scheduled,
)
