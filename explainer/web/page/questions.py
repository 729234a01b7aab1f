"""Answers the page's follow-up questions about a schedule: why, compare and convert.

Each answer is None if the question was not asked. An error is returned and not raised, so that it
can be shown in the answer's place.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from explainer.conversion import Conversion
from explainer.describe import Translator
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract import Reading, Surroundings, rewrite
from explainer.syntax import Dialect
from explainer.usecases.compare import Comparison, compare
from explainer.usecases.convert import convert_reading
from explainer.usecases.why import Verdict, why
from explainer.web.page.builder.shown import would_replace_paste
from explainer.web.page.marks import corrected, corrections
from explainer.web.page.outcome import PageOutcome, parse_text_box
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
    """Compare the page's schedule with the one in its second box, or return None if that is empty.

    `named` is the dialect and zone that the second text names, which override the chosen ones.
    """
    asked, answer = outcome.question, outcome.answer
    if not (state.other.strip() and asked and answer):
        return None
    assumed = "UTC" if implies_zone(named, state.other) else None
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


def buttons_for_other(
    compared: Comparison | ScheduleError | None, state: State
) -> list[tuple[str, str, str]]:
    """Return a button for each suggested fix of the second schedule in a failed comparison.

    Each is a label, the form field to set, and its new value.
    """
    if not isinstance(compared, ScheduleError) or compared.argument != "second":
        return []
    error, text = compared, state.other
    if error.field == "second_timezone":
        names = error.values.get("choices") or [error.values.get("suggestion")]
        return [(name, "other_timezone", name) for name in names if name]
    fixes = [error.fix] if error.fix else error.values.get("fixes", ())
    other = State(expression=text, dialect=state.other_dialect)
    mended = {
        fix: rewrite(text, fix, DIALECTS.get(other.dialect))
        for fix in fixes
        if not would_replace_paste(other, None, fix, error.dialect or "")
    }
    mended |= {name: corrected(text, edit) for name, edit in corrections(error, text).items()}
    return [(label, "other", value) for label, value in mended.items()]


def _passed_on(state: State) -> dict[str, Any]:
    return {"locale": state.locale, "seed": state.seed, "clock": state.clock}


class Converted(Struct, frozen=True):
    source: Dialect
    to: Dialect
    conversion: Conversion | None
    refusal: ScheduleError | None = None
    # The source's zone, if the lines go by season and the target could be set to that zone instead.
    exact_zone: str | None = None

    @property
    def form_value(self) -> str:
        """The conversion as a `convert` button posts it: `DIALECT ZONE LINES`."""
        if not self.conversion:
            return ""
        lines = "\n".join(self.conversion.expressions)
        return f"{self.to.name} {self.conversion.timezone or ''} {lines}"


def _converted(
    reading: Reading,
    to: Dialect,
    zone: str | None,
    to_zone: str | None,
    words: Translator,
    by_season: bool = False,
) -> Converted:
    source = reading.parsed.dialect
    try:
        return Converted(source, to, convert_reading(reading, to, zone, to_zone, words, by_season))
    except ScheduleError as error:
        return Converted(source, to, None, error)


def conversion_asked(state: State, outcome: PageOutcome) -> Converted | None:
    if outcome.bad_options or not (outcome.answer and (to := DIALECTS.get(state.to))):
        return None
    reading, words = outcome.answer.case.reading, outcome.answer.words
    to_zone = None if to.zone_place == "none" else state.to_timezone
    zone = outcome.zone_given(state)
    usual = _converted(reading, to, zone, to_zone, words)
    if not (to_zone and usual.conversion) or usual.conversion.timezone != zone or zone == to_zone:
        return usual
    # The target has kept the source's zone, to stay exact. The lines under a zone must be in it.
    return replace(_converted(reading, to, zone, to_zone, words, by_season=True), exact_zone=zone)


def shown_conversion(
    converted: Converted | None, outcome: PageOutcome, form: Mapping[str, str]
) -> str:
    """Return the value of the hidden field that remembers the last conversion shown.

    It lets the page recognize a converted line that is pasted back, even after the box was emptied.
    """
    if not outcome.answer:
        return form.get("shown-conversion", "")
    return converted.form_value if converted else ""


def conversion_offered(
    state: State, named: Surroundings, form: Mapping[str, str], words: Translator
) -> Converted | None:
    """Return a conversion to offer if the user picks another dialect for the same text, or None.

    `named` holds the dialect and zone that the text itself names.
    """
    origin, to = form.get("origin-dialect", ""), DIALECTS.get(state.dialect)
    is_answered = not form.keys().isdisjoint(("set-dialect", "convert", "fix"))
    if not to or origin not in DIALECTS or origin == to.name or is_answered:
        return None
    reading = parse_text_box(replace(state, dialect=origin))
    zone = state.timezone or named.timezone
    return _converted(reading, to, zone, None, words) if reading else None
