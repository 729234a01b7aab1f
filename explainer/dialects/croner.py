"""The npm package Croner."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from explainer.engine.timing import Calendar, ClockRule
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.fields import WEEKDAYS
from explainer.syntax.grammar import Refusal, Rewrite, Style, Syntax
from explainer.syntax.parts import Field, ParsedField

# A star counts from year 0, so `*/4` is the years that divide by four.
_YEAR = fields.define(Field("year", 1, 9999, star_low=0, checked=False))


def _combine_days(calendar: Calendar, named: Mapping[str, ParsedField]) -> Calendar:
    """Apply Croner's exceptions to the rule that one matching day field is enough.

    Both must match if the weekday starts with `+`, or if either field's first item is `*` or `?`.
    """
    date, weekday = named["day-of-month"].text, named["day-of-week"].text
    if weekday[0] == "+" or any(text.split(",")[0] in ("*", "?") for text in (date, weekday)):
        return replace(calendar, days=replace(calendar.days, either=False))
    return calendar


def _new_cron(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    options = f"{{ timezone: '{zone}' }}, " if zone else ""
    yield "import { Cron } from 'croner';\n"
    for line in lines:
        yield f"new Cron('{line}', {options}myJob);"


DIALECT = Dialect(
    name="croner",
    title="Croner",
    group="node",
    basis="measured",
    engine="Croner 11.2.1",
    fields=(fields.SECOND, *fields.BEFORE_WEEKDAY, fields.WEEKDAY_0_TO_7, _YEAR),
    optional=("year", "second"),
    syntax=Syntax(
        refusals=(
            Refusal(r"(?<=.)\+", "bad-value", WEEKDAYS),
            Refusal(r"(?<![^,-])(?:0++(?!\d)|[1-9]\d{4,})", "out-of-range", ("year",)),
        ),
        rewrites=(
            Rewrite(r"^\+(?=.)", "", WEEKDAYS),
            Rewrite(r"(?<!^SUN)-SUN", "-7", WEEKDAYS),
            Rewrite(r"#L$", "L", WEEKDAYS),
            Rewrite(r"^\?/", "*/"),
            Rewrite(
                r"^((?:\w+?-\w+?|\*(?=/))(?:/\d+)?)(L|#\d+)$", fields.for_each_weekday, WEEKDAYS
            ),
        ),
        step_from_value=False,
        step_cap="cycle",
        caps_range_steps=True,
        question_mark="anywhere",
        forms=frozenset({"L", "nW", "LW", "dL", "d#k"}),
    ),
    aliases=fields.USUAL_ALIASES,
    aliases_any_case=True,
    day_rule="lone-star",
    amend=_combine_days,
    clock_rule=ClockRule("move", "first"),
    follows_clock="not-single",
    zone_setting="timezone",
    style=Style(forms={"dL": "{weekday}#L"}, both_days="+{weekdays}"),
    snippet=_new_cron,
)
