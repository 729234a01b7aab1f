"""Describes a single cron field: its name, its allowed values and what its text matches."""

from collections.abc import Sequence

from explainer.describe.day_clauses import day_clause, month_clause, year_clause
from explainer.describe.phrasing import day_phrase, named, year_phrase
from explainer.describe.time_clauses import every, hour_clause, marks_clause
from explainer.describe.time_phrasing import hours_phrase, marks_phrase
from explainer.describe.translator import Translator, message
from explainer.engine.days import Days
from explainer.engine.timing import ALL_MONTHS, HOUR, MINUTE
from explainer.syntax.dialect import Dialect
from explainer.syntax.parts import Field, ParsedField, Term

_LABELS = {
    # "The second field" would read as the field in second place.
    "second": message("field name", "seconds"),
    "minute": message("field name", "minute"),
    "hour": message("field name", "hour"),
    "day-of-month": message("field name", "day of month"),
    "month": message("field name", "month"),
    "day-of-week": message("field name", "day of week"),
    "year": message("field name", "year"),
}
_UNLIMITED = {
    "second": message("rhythm", "every second"),
    "minute": message("rhythm", "every minute"),
    "hour": message("rhythm", "every hour"),
    "day-of-month": message("field", "any day of the month"),
    "month": message("field", "every month"),
    "day-of-week": message("field", "any day of the week"),
    "year": message("field", "every year"),
}


def field_label(name: str, words: Translator) -> str:
    """Return a field's translated name, such as "day of month", for use inside a message.

    To label the field's own description, pass `words.for_descriptions`, so that both are in one
    language.
    """
    return words.say(*_LABELS[name])


def field_order(dialect: Dialect, words: Translator) -> str:
    return words.all_of([field_label(field.name, words) for field in dialect.fields])


def allowed_values(field: Field, words: Translator) -> str:
    """Format the values that a field accepts, such as `0–59` or `1–12 or JAN–DEC`."""
    allowed = [f"{field.low}–{field.high}"]
    if names := sorted(field.names, key=lambda name: (field.names[name], len(name))):
        allowed.append(f"{names[0]}–{names[-1][:3]}")
    return words.one_of([words.literal(text) for text in allowed])


def describe_field(field: ParsedField, words: Translator, is_example: bool = False) -> str:
    words = words.for_descriptions
    if is_example and (picks := _hashed_terms(field)):
        ranges = words.all_of([_picked_range(term, words) for term in picks])
        clause: str | None = _picked_rhythm([field], words) or words.say(
            "field", "Picked from {ranges} by the job's name", ranges=ranges
        )
    else:
        clause = _clause(field, words)
    return words.capitalized(clause or words.say("field", "matches nothing"))


def picked_times(fields: Sequence[ParsedField], words: Translator) -> str:
    """Describe the ranges from which hashed (`H`) fields pick their values.

    This is all that can be said when the job's name, which decides the values, is unknown.
    """
    ranges = dict.fromkeys(
        f"{field_label(field.name, words)} {_picked_range(term, words)}"
        for field in fields
        for term in _hashed_terms(field)
    )
    return _picked_rhythm(fields, words) or words.say(
        "sentence",
        "at times that the job's name picks from {ranges}",
        ranges=words.all_of(list(ranges)),
    )


def _hashed_terms(field: ParsedField) -> list[Term]:
    return [term for term in field.terms if term.kind == "hash"]


def _picked_rhythm(fields: Sequence[ParsedField], words: Translator) -> str | None:
    """Describe a hashed minute step such as `H/15`, where the job's name picks only the start.

    Return None if any other field is hashed, or if the step does not divide an hour.
    """
    match [field for field in fields if _hashed_terms(field)]:
        case [ParsedField(name="minute", terms=(Term(first=0, last=59, step=int(step)),))] if (
            60 % step == 0 and step < 60
        ):
            return words.say(
                "sentence",
                "{every}, from a minute between 0 and {last} that the job's name picks",
                every=every(step * MINUTE, words),
                last=step - 1,
            )
    return None


def _picked_range(term: Term, words: Translator) -> str:
    if not term.step:
        return words.literal(f"{term.first}–{term.last}")
    starts = words.literal(f"{term.first}–{term.first + term.step - 1}")
    steps = {"range": starts, "step": term.step, "last": term.last}
    return words.say("field", "{range} (then in steps of {step} up to {last})", **steps)


def _clause(field: ParsedField, words: Translator) -> str | None:
    values = field.values
    if field.text == "*":
        return words.say(*_UNLIMITED[field.name])
    if not values and not field.forms:
        return None
    match field.name:
        case "second":
            return marks_clause(marks_phrase(values), 1, words)
        case "minute":
            return marks_clause(marks_phrase(values), MINUTE, words)
        case "hour":
            return (
                every(HOUR, words)
                if len(values) == 24
                else hour_clause(hours_phrase(values), words)
            )
        case "month":
            if len(values) == 12:
                return words.say(*_UNLIMITED["month"])
            return month_clause(named(values, 12), words)
        case "year":
            return year_clause(year_phrase(values), words)
    if field.text == "?":
        return words.say("field", "no limit; the other day field decides")
    if field.name == "day-of-month":
        days = Days(dates=field.mask, date_forms=field.forms)
    else:
        days = Days(weekdays=field.mask, weekday_forms=field.forms)
    if not days.occur_in(1):
        return None
    phrase = day_phrase(days, ALL_MONTHS)
    return day_clause(phrase, words) if phrase else words.say(*_UNLIMITED[field.name])
