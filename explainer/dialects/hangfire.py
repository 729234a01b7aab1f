"""Hangfire's recurring jobs, which read their text with Cronos."""

from collections.abc import Iterator, Sequence

from explainer.engine.timing import ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import DATES
from explainer.syntax.grammar import Refusal, Style, Syntax
from explainer.syntax.writer import named_jobs


def _recurring_job(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    found = f'TimeZoneInfo.FindSystemTimeZoneById("{zone}")'
    options = f",\n    new RecurringJobOptions {{ TimeZone = {found} }}" if zone else ""
    for name, line in named_jobs(lines):
        yield f'RecurringJob.AddOrUpdate("{name}", () => MyJob(), "{line}"{options});'


DIALECT = Dialect(
    name="hangfire",
    title="Hangfire",
    basis="measured",
    engine="Hangfire 1.8 with Cronos 0.11.1",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7),
    optional=("second",),
    syntax=Syntax(
        refusals=(
            fields.refuse_in_list(r"[*?][^,]*"),
            fields.refuse_in_list(r"L[^,]*|\d+W", DATES),
            Refusal(r"\d{3,}", "bad-value"),
        ),
        backwards_range="wrap",
        step_cap="top",
        caps_range_steps=True,
        question_mark="anywhere",
        forms=fields.ALL_FORMS,
        weekday_forms_alone=True,
    ),
    aliases=fields.USUAL_ALIASES | {"@every_minute": "* * * * *", "@every_second": "* * * * * *"},
    aliases_any_case=True,
    clock_rule=ClockRule("move", "first"),
    follows_clock="not-plain",
    frequent_rule=ClockRule("move", "both"),
    zone_setting="TimeZone",
    utc_by_default=True,
    style=Style(forms_listed_with="nothing"),
    snippet=_recurring_job,
)
