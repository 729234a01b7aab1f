"""Warnings for runs that depend on behaviour that the scheduler's vendor does not document."""

from collections.abc import Callable

from explainer.diagnose.warnings.case import Case, CaseLine, Whole
from explainer.diagnose.warnings.entries import RuleResult, warning
from explainer.engine.days import LastDay, NearestWeekday
from explainer.engine.effects import Hit
from explainer.syntax.corrections import format_numbers
from explainer.syntax.dialect import UndocumentedRule
from explainer.syntax.fields import DAY_FIELDS
from explainer.syntax.parts import Field, ParsedField, Term

# A test for each kind of item that some vendor leaves undocumented. A dialect's `undocumented`
# names the kinds that apply to it.
_ITEMS: dict[UndocumentedRule, Callable[[Term, ParsedField, Field], object]] = {
    "before-last-day": lambda term, *_: isinstance(term.form, LastDay) and term.form.before,
    "nearest-weekday-at-edge": lambda term, *_: (
        isinstance(term.form, NearestWeekday) and term.form.is_at_edge
    ),
    "form-in-list": lambda term, field, _: term.form and len(field.terms) > 1,
    "weekday-step": lambda term, field, _: term.step and field.name == "day-of-week",
    "step-after-name": lambda term, *_: term.named and term.step,
    "step-out-of-range": lambda term, _, spec: term.step == 0 or (term.step or 0) > spec.high,
    "wrap-outside-hours": lambda term, field, _: term.first > term.last and field.name != "hour",
    "weekday-number": lambda term, field, _: (
        field.name == "day-of-week" and term.kind != "star" and not term.named
    ),
}
# The same for situations at clock changes, in addition to those named by `Hit.effect`.
_HITS: dict[UndocumentedRule, Callable[[Hit, Case], object]] = {
    "frequent-in-overlap": lambda hit, _: (
        not hit.change.is_gap and (hit.first != hit.last or len(hit.calendar.hours) == 24)
    ),
    "start-in-overlap": lambda hit, case: hit.change.begun <= case.after < hit.change.settled,
    "single-run-at-change": lambda _, case: not case.reading.parsed.fields,
}


@warning("whole", "undocumented-rule", only=lambda dialect: dialect.undocumented)
def undocumented_item(whole: Whole) -> RuleResult:
    for kind in sorted(whole.dialect.undocumented.intersection(_ITEMS)):
        for line, field in ((one, each) for one in whole.lines for each in one.fields.values()):
            if field.text in ("*", "?") or (field.text.isdigit() and field.name != "day-of-week"):
                continue
            if any(_ITEMS[kind](term, field, line.spec(field.name)) for term in field.terms):
                return line.sentence(
                    "{dialect} does not document {value} in the {field} field. The runs shown "
                    "assume that it works as in {other}.",
                    field,
                    other=(whole.dialect.assumed_like or whole.dialect).title,
                )
    return None


@warning("line", "undocumented-rule", only=lambda dialect: "weekday-7" in dialect.undocumented)
def sunday_as_7(line: CaseLine) -> RuleResult:
    field, spec = line.fields["day-of-week"], line.spec("day-of-week")
    if not any(term.kind in ("value", "range") and term.last == 7 for term in field.terms):
        return None
    numbers = [spec.weekday_number(day) for day in field.values]
    return line.sentence(
        "{dialect} numbers the days of the week 0–6, and has been known to refuse 7. Write Sunday "
        "as 0."
    ), line.fix({field.name: format_numbers(numbers, spec, line.dialect)})


@warning("whole", "undocumented-rule", only=lambda dialect: "starred-day" in dialect.undocumented)
def undocumented_day_rule(whole: Whole) -> RuleResult:
    for line in whole.lines:
        for name in DAY_FIELDS if line.mixes_day_fields() else ():
            if "*" in line.fields[name].text:
                return line.sentence(
                    "{dialect} does not document how {value} combines with the other day field. "
                    "The runs shown assume that a match in either one is enough.",
                    line.fields[name],
                )
    return None


@warning("whole", "undocumented-rule", only=lambda dialect: dialect.undocumented)
def undocumented_clock_rule(whole: Whole) -> RuleResult:
    undocumented = whole.dialect.undocumented
    for hit in whole.case.hits:
        is_open = hit.effect in undocumented or any(
            applies(hit, whole.case) for kind, applies in _HITS.items() if kind in undocumented
        )
        is_listed = whole.case.runs and hit.change.begun <= whole.case.runs[-1]
        # A change past the listed runs counts if there is a warning about it.
        if is_open and (is_listed or not hit.keeps_rhythm):
            return whole.sentence(
                "{dialect} does not document what the clock change on {date} does to a schedule "
                "like this. What is shown for that change is an assumption.",
                date=whole.words.date(hit.first),
            )
    return None
