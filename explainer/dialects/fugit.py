"""fugit, which reads the schedules of sidekiq-cron, sidekiq-scheduler, GoodJob and Solid Queue."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from explainer.dialects.defects import ClockDefect, Crossing
from explainer.engine.days import Days
from explainer.engine.timing import Calendar, ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import DATES, DAY_FIELDS, WEEKDAYS
from explainer.syntax.grammar import Refusal, Rewrite, Style, Syntax
from explainer.syntax.parts import Field, ParsedField, Term
from explainer.syntax.writer import named_jobs

# Without the shared field's shortcut for `01`, which fugit refuses.
_WEEKDAY = replace(fields.WEEKDAY_0_TO_7, literals={"*": fields.WEEKDAY_0_TO_7.literals["*"]})


def _from_the_end(found: re.Match[str]) -> str:
    """Rewrite fugit's negative dates with `L`: `-1` becomes `L`, and `-2--1` becomes `L-1,L`."""
    first, last = int(found[1]), int(found[2] or (1 if found[3] else found[1]))
    if not 1 <= last <= first <= 31:
        return found[0]
    days = range(first - 1, last - 2, -int(found[4] or 1))
    return ",".join(f"L-{before}" if before else "L" for before in days)


def _star_in_list_is_lost(term: Term, field: Field, in_list: bool) -> Iterable[int] | None:
    return () if in_list and term.text == "*" and field.name == "day-of-week" else None


def _combine_days(calendar: Calendar, named: Mapping[str, ParsedField]) -> Calendar:
    date, weekday = named["day-of-month"], named["day-of-week"]
    any_date = any((t.first, t.last, t.step or 1) == (1, 31, 1) for t in date.terms)
    either = not (any_date or weekday.text == "*" or "&" in date.text + weekday.text)
    # A listed month that has none of the dates is dropped, although its weekdays would match.
    by_date = Days(calendar.days.dates, date_forms=date.forms)
    months = calendar.months
    if either and len(months) < 12:
        months = tuple(filter(by_date.occur_in, months))
    return replace(calendar, days=replace(calendar.days, either=either), months=months)


def _sidekiq_cron(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield "# config/schedule.yml"
    for name, line in named_jobs(lines, "_"):
        yield f'{name}:\n  cron: "{line}"\n  class: "MyJob"'


def _counts_back_from_that_day(crossing: Crossing) -> bool:
    """Return whether the job has a date such as `L`, and clocks change on a month's last day."""
    calendar = crossing.calendar
    is_last_day = crossing.day(1).day == 1 and crossing.day().month in calendar.months
    return bool(calendar.days.date_forms) and is_last_day


DIALECT = Dialect(
    name="fugit",
    title="fugit",
    basis="measured",
    engine="fugit 1.13.0",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, _WEEKDAY),
    optional=("second",),
    syntax=Syntax(
        refusals=(
            Refusal(r"(?<![^,])\w*~\w*(?![^,])", "not-supported"),
            Refusal(
                r"(?<![^,])\w+(?:%[1-9]\d*(?:\+\d+)?|#-[2-5])(?![^,&])", "not-supported", WEEKDAYS
            ),
            Refusal(r"(?i)(?<![^,])(?:\d|[a-z]{3})L(?![^,&])", "unsupported-form", WEEKDAYS),
            Refusal(r"(?i)(?<![^,])L-\d+", "unsupported-form", DATES),
            Refusal(r"(?<=/)\d{3,}", "bad-step"),
            Refusal(r"(?<![^,-])0\d{2,}", "leading-zero"),
            Refusal(r"(?<![^,-])0\d", "leading-zero", WEEKDAYS),
            Refusal(r"&(?=.)", "bad-value"),
        ),
        rewrites=(
            Rewrite(r"(?<=.)&$", "", DAY_FIELDS),
            Rewrite(r"^0?0-24\b", "0-23", ("hour",)),
            Rewrite(r"(?<![/\d])24\b", "0", ("hour",)),
            Rewrite(r"\blast\b", "L", DAY_FIELDS),
            Rewrite(r"^(\d+)-L\b", r"\1-31", DATES),
            Rewrite(r"^-(\d+)(?:--(\d+)|-(L))?(?:/([1-9]\d?))?$", _from_the_end, DATES),
            Rewrite(r"#(?:L|-1)$", "L", WEEKDAYS),
        ),
        misreads=_star_in_list_is_lost,
        backwards_range="wrap",
        drops_step_from_value=WEEKDAYS,
        step_alone=True,
        empty_items=True,
        forms=frozenset({"L", "L-n", "dL", "d#k"}),
    ),
    aliases=fields.USUAL_ALIASES | {"@noon": "0 12 * * *"},
    day_rule="lone-star",
    refuses_impossible="date",
    amend=_combine_days,
    clock_rule=ClockRule("skip", "unless-lone"),
    zone_place="last-word",
    style=Style(forms={"L-n": "-{from_end}", "dL": "{weekday}#L"}, both_days="{weekdays}&"),
    defects={
        "fugit 1.13.0": (
            ClockDefect("extra-run", "overlap", Crossing.runs_in_one_pass),
            ClockDefect("day-lost", "midnight-gap", Crossing.is_first_day_due, reach=23),
            ClockDefect("runs-near-change", "gap", _counts_back_from_that_day, reach=22, lead=3),
        )
    },
    snippet=_sidekiq_cron,
)
