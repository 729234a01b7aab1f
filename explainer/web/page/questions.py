"""What may be asked of a schedule: why (not) at a moment, is another the same, how to convert it.

Each is None while it is not asked. A refusal is given back, to be drawn in the answer's place.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from explainer.conversion import Conversion
from explainer.describe import Words
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract import Reading, Surroundings
from explainer.syntax import Dialect
from explainer.usecases.compare import Comparison, compare
from explainer.usecases.convert import conversion_for
from explainer.usecases.why import Verdict, why
from explainer.web.page.outcome import PageOutcome, reading_of
from explainer.web.page.sources import implies_zone
from explainer.web.page.state import State


def why_asked(outcome: PageOutcome, state: State) -> Verdict | ScheduleError | None:
    if not (state.at and (asked := outcome.question)):
        return None
    try:
        return why(asked.expression, state.at, asked.dialect, asked.timezone, **_passed_on(state))
    except ScheduleError as error:
        return error


def comparison_asked(
    outcome: PageOutcome, state: State, named: Surroundings
) -> Comparison | ScheduleError | None:
    """Compare with the other schedule. `named` is that text's own dialect and zone, which win."""
    asked, answer = outcome.question, outcome.answer
    if not (state.other.strip() and asked and answer):
        return None
    dialect = named.dialect or state.other_dialect
    other = reading_of(State(expression=state.other, dialect=dialect))
    scheduler = other.parsed.dialect if other else DIALECTS.get(dialect)
    # The first's zone was set for its own scheduler, and does not reach one that defaults to UTC.
    is_utc = scheduler and scheduler.utc_by_default and scheduler.name != answer.explanation.dialect
    assumed = "UTC" if is_utc or implies_zone(named, state.other) else None
    try:
        return compare(
            asked.expression,
            state.other,
            asked.dialect,
            None if named.dialect else state.other_dialect,
            answer.explanation.timezone,
            named.timezone or state.other_timezone or assumed,
            answer.case.after,
            count=3,
            **_passed_on(state),
        )
    except ScheduleError as error:
        return error


def _passed_on(state: State) -> dict[str, Any]:
    return {"locale": state.locale, "seed": state.seed, "clock": state.clock}


class Converted(Struct, frozen=True):
    source: Dialect
    to: Dialect
    conversion: Conversion | None
    refusal: ScheduleError | None = None


def _converted(
    reading: Reading, to: Dialect, zone: str | None, to_zone: str | None, words: Words
) -> Converted:
    source = reading.parsed.dialect
    try:
        return Converted(
            source, to, conversion_for(reading, to, zone, to_zone, words, by_season=True)
        )
    except ScheduleError as error:
        return Converted(source, to, None, error)


def conversion_asked(state: State, outcome: PageOutcome) -> Converted | None:
    if outcome.bad_options or not (outcome.answer and (to := DIALECTS.get(state.to))):
        return None
    reading, words = outcome.answer.case.reading, outcome.answer.words
    to_zone = None if to.zone_place == "none" else state.to_timezone
    return _converted(reading, to, outcome.zone_given(state), to_zone, words)


def conversion_offered(
    state: State, named: Surroundings, form: Mapping[str, str], words: Words
) -> Converted | None:
    """The text was written for one dialect and another is now chosen: it may want converting."""
    origin, to = form.get("origin-dialect", ""), DIALECTS.get(state.dialect)
    is_answered = not form.keys().isdisjoint(("set-dialect", "convert", "fix"))
    if not to or origin not in DIALECTS or origin == to.name or is_answered:
        return None
    reading = reading_of(replace(state, dialect=origin))
    zone = state.timezone or named.timezone
    return _converted(reading, to, zone, None, words) if reading else None
