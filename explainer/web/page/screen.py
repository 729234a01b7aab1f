"""Builds the values that the page's templates need, from the form's state and its outcome."""

from functools import partial
from typing import Any

import msgspec
from msgspec.structs import asdict

from explainer.describe import Translator
from explainer.describe.sentence import describe
from explainer.diagnose.warnings.registry import Advice
from explainer.dialects import DETECTED, DIALECTS
from explainer.engine.search import effective_zone
from explainer.engine.timing import calendars_of
from explainer.engine.wall_times import BACKWARD
from explainer.extract import Surroundings
from explainer.syntax import Dialect, Parsed
from explainer.usecases.explain import DEFAULT_COUNT, MAX_COUNT, Answer
from explainer.web.page.actions import Step
from explainer.web.page.builder.posted import Posted
from explainer.web.page.builder.rows import build_rows
from explainer.web.page.builder.shown import (
    CANNOT_EDIT,
    shown_in_builder,
    would_lose_paste,
    would_replace_paste,
)
from explainer.web.page.builder.tested_days import date_test_row, is_replaceable
from explainer.web.page.marks import around_mistake, corrections, field_tags
from explainer.web.page.outcome import PageOutcome, as_written_alone, named_by
from explainer.web.page.pictures.day import draw_day_strip
from explainer.web.page.pictures.night import announcements
from explainer.web.page.pictures.timeline import draw_timeline
from explainer.web.page.pictures.year import months_ahead
from explainer.web.page.questions import (
    buttons_for_other,
    comparison_asked,
    conversion_asked,
    why_asked,
)
from explainer.web.page.runs import next_rows, previous_rows
from explainer.web.page.sources import SettingSource, setting_source
from explainer.web.page.state import State, parse_count

_MAX_PREVIOUS = 100
_NO_RUNS = dict.fromkeys(
    ("next_rows", "previous_rows", "more", "more_previous", "announcements", "months", "strip")
)


def build_screen(
    step: Step, outcome: PageOutcome, posted: Posted | None, words: Translator
) -> dict[str, Any]:
    state, named, refusals = step.state, step.named, step.refusals
    answer, error = outcome.answer, outcome.error
    dialect = _dialect_in_use(state.dialect or named.dialect, state, outcome, posted)
    alone = as_written_alone(outcome.parsed) if outcome.parsed else None
    reading = answer.case.reading if answer else None
    built = shown_in_builder(state, reading, posted, dialect)
    is_in_step = bool(alone and alone.expression == built.expression)
    is_pasted = not (outcome.report or outcome.composition)
    is_locked = is_pasted and would_lose_paste(state, reading, built)
    other_named = named_by(state.other)
    offers_date_test = outcome.composition or is_replaceable(state.expression, outcome.parsed)
    compared = comparison_asked(outcome, state, other_named)
    return {
        **(_runs(answer, state) if answer and not outcome.bad_options else _NO_RUNS),
        **_sources(state, outcome, named, dialect),
        **asdict(outcome),
        **asdict(step),
        "options": _as_json(state),
        "explanation": answer.explanation if answer else None,
        "to_copy": outcome.to_copy,
        "warnings": _by_fix(answer.explanation.warnings) if answer else [],
        "would_replace_paste": partial(would_replace_paste, state, reading),
        "other_readings": _by_description(answer.case.other_readings, words) if answer else {},
        "mistake": around_mistake(error, state.expression) if error else None,
        "corrections": corrections(error, state.expression) if error else {},
        **(draw_timeline(outcome.report, words) if outcome.report else {}),
        "dialect": dialect,
        "takes_seed": dialect.takes_seed or bool(state.seed),
        "tags": field_tags(outcome, state.expression, words),
        "built": built,
        "refusal": next(iter(refusals.values()), error),
        "built_description": answer.explanation.description
        if answer and is_in_step
        else describe(built, words),
        "is_in_step": is_in_step,
        "replaces_text": not is_in_step and bool(state.expression.strip()),
        "date_test": date_test_row(dialect, outcome.parsed, outcome.zone_given(state), words)
        if offers_date_test
        else None,
        "rows": [] if is_locked else build_rows(built, posted, refusals, words),
        "builder_lock": words.say(*CANNOT_EDIT) if is_locked else None,
        "is_answered": bool(answer and not outcome.bad_options),
        "why": why_asked(outcome, state),
        "compared": compared,
        "other_buttons": buttons_for_other(compared, state),
        "other_named": other_named,
        "converted": conversion_asked(state, outcome),
    }


def _as_json(state: State) -> str:
    """Encode the form's options as JSON for the browser's history, without the text box."""
    options = asdict(state)
    del options["expression"]
    return msgspec.json.encode(options).decode()


def _sources(
    state: State, outcome: PageOutcome, named: Surroundings, dialect: Dialect
) -> dict[str, object]:
    """Return template values that say where the dialect and the time zone come from.

    They also say whether the zone is fixed, so that the user cannot choose it. `named` holds the
    dialect and zone that the pasted text names.
    """
    zone, in_use = named.timezone, None
    is_utc_only = dialect.zone_place == "none" and not outcome.report
    # In a report each job's own setting wins, as a zone within an expression does.
    is_pastes_own = bool(outcome.report and zone)
    if answer := outcome.answer:
        zone, in_use = zone or answer.case.reading.timezone, answer.explanation.timezone
        calendars = calendars_of(answer.case.reading.parsed.timing)
        is_pastes_own = bool(calendars) and all(calendar.zone for calendar in calendars)
    is_guessed = (
        answer.explanation.guessed if answer else bool(outcome.error and outcome.error.guessed)
    )
    is_fixed = is_utc_only or is_pastes_own
    return {
        "is_utc_only": is_utc_only,
        "is_zone_fixed": is_fixed,
        "dialect_source": setting_source(state, "dialect", None if is_guessed else named.dialect),
        "is_guessed": is_guessed,
        "zone_source": SettingSource("paste")
        if is_fixed
        else setting_source(state, "timezone", zone),
        "zone_in_use": "UTC" if is_utc_only else in_use or zone or "UTC",
    }


def _by_description(readings: list[Parsed], words: Translator) -> dict[str, list[Dialect]]:
    groups: dict[str, list[Dialect]] = {}
    for parsed in readings:
        groups.setdefault(describe(parsed, words.for_embedding), []).append(parsed.dialect)
    return groups


def _by_fix(warnings: list[Advice]) -> list[list[Advice]]:
    """Group the warnings that have the same fix, so that each group gets one button."""
    groups: dict[object, list[Advice]] = {}
    for warning in warnings:
        groups.setdefault(warning.fix or warning, []).append(warning)
    return list(groups.values())


def _dialect_in_use(
    known: str | None, state: State, outcome: PageOutcome, posted: Posted | None
) -> Dialect:
    if outcome.parsed:
        return DIALECTS[outcome.parsed.dialect.name]
    if dialect := DIALECTS.get(known or ""):
        return dialect
    # Half-typed text fits no dialect, and the builder should not jump from guess to guess.
    if posted and state.expression:
        return posted.dialect
    refused_by = outcome.error.dialect if outcome.error else None
    return DIALECTS[refused_by or next(iter(DETECTED))]


def _runs(answer: Answer, state: State) -> dict[str, object]:
    case = answer.case
    count = parse_count(state)
    previous = min(int(state.previous), _MAX_PREVIOUS) if state.previous.isdecimal() else 0
    calendars = calendars_of(case.reading.parsed.timing)
    # The pictures are of one wall clock, and the lines of a Jenkins trigger can have two.
    is_drawn = bool(case.runs) and all(effective_zone(c, case.zone) is case.zone for c in calendars)
    has_more = len(case.runs) == count < MAX_COUNT
    earlier = previous_rows(answer, previous)
    is_timed = bool(case.job_runs.find(case.after, 1, BACKWARD))
    has_earlier = is_timed and previous <= len(earlier) and previous < _MAX_PREVIOUS
    return {
        "next_rows": next_rows(answer, count),
        "previous_rows": earlier,
        "more": min(count + DEFAULT_COUNT, MAX_COUNT) if has_more else None,
        "more_previous": previous + DEFAULT_COUNT if has_earlier else None,
        "announcements": announcements(answer),
        "months": months_ahead(case, answer.words) if is_drawn else [],
        "strip": draw_day_strip(answer) if is_drawn else None,
    }
