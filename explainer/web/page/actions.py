"""Applies the page's buttons and the field builder's edits to the form's state."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.errors import translate_error
from explainer.dialects import DIALECTS
from explainer.extract import Surroundings
from explainer.web.page.builder.editing import MESSAGES, buildable_line, edit, is_buildable
from explainer.web.page.builder.posted import Posted
from explainer.web.page.builder.shown import (
    CANNOT_EDIT,
    shown_in_builder,
    with_expression,
    would_lose_paste,
)
from explainer.web.page.marks import corrected
from explainer.web.page.outcome import as_written_alone, named_by, parse_text_box
from explainer.web.page.sources import (
    after_pasting,
    carried_over,
    carrying,
    drop_weak_dialect,
    has_new_text,
    without_carried,
)
from explainer.web.page.state import OPTIONS, State

_UNDONE = (
    "expression",
    "dialect",
    "timezone",
    "carried_dialect",
    "carried_timezone",
    "to",
    "to_timezone",
)


class Step(Struct, frozen=True):
    state: State
    named: Surroundings
    refusals: dict[str, str] = {}  # why a field of the builder could not be applied
    undo: str | None = None  # the value of the Undo button, for a browser without JavaScript


def restored(form: Mapping[str, str]) -> dict[str, str] | None:
    """Return the form fields that Undo or the browser's Back button asks to restore, or None."""
    try:
        return msgspec.json.decode(form["restore"], type=dict[str, str])
    except (KeyError, msgspec.DecodeError):
        return None


def step_as_given(state: State) -> Step:
    """Return the form's state as a `Step`, without applying any button or edit to it.

    This is for a state from a link or from history. The `Step` adds the dialect and zone that the
    text in the box names.
    """
    return Step(state, drop_weak_dialect(state, named_by(state.expression)))


def step_from(
    typed: State, form: Mapping[str, str], posted: Posted | None, words: Translator
) -> Step:
    """Apply the user's action on the page to the posted form, `typed`, and return the result.

    A new paste is applied first, then any button, and then the edits in the builder (the controls
    for each field, `posted`), unless a button replaced the text.
    """
    named = step_as_given(typed).named
    before = after_pasting(typed, named, form)
    state = _after_buttons(before, form)
    refusals: dict[str, str] = {}
    is_replaced = state.expression != before.expression or "convert" in form
    if posted and not is_replaced:
        state, refusals = _after_building(state, posted, not has_new_text(typed, form), words)
        if state.expression != before.expression:
            reading = parse_text_box(before)
            alone = as_written_alone(reading.parsed) if reading else None
            is_replaced = not (alone and is_buildable(alone))
    undo = None
    if is_replaced and before.expression:
        undo = msgspec.json.encode({name: getattr(before, name) for name in _UNDONE}).decode()
    is_read = (state.expression, state.dialect) == (typed.expression, typed.dialect)
    return Step(state, named if is_read else step_as_given(state).named, refusals, undo)


def _after_buttons(state: State, form: Mapping[str, str]) -> State:
    if options := {
        name: form[f"set-{name}"].replace("\r", "") for name in OPTIONS if f"set-{name}" in form
    }:
        return replace(state, **options)
    if "example" in form:
        return replace(without_carried(state), expression=form["example"], dialect="")
    if has_new_text(state, form):
        # The text has changed, so ignore any button: it was for the earlier text.
        return state if form.get("change") == "keys" else _after_pasting_back(state, form)
    if "fix" in form:
        dialect, _, expression = form["fix"].replace("\r", "").partition(" ")
        return _with_expression(state, expression, dialect)
    if "correct" in form:
        return replace(state, expression=corrected(state.expression, form["correct"]))
    if "convert" in form:
        return _with_conversion(state, *_split_conversion(form["convert"]))
    return state


def _with_conversion(state: State, dialect: str, zone: str, lines: str) -> State:
    converted = replace(state, expression=lines, to="", to_timezone="")
    converted = carrying(converted, "timezone", zone, "chosen" if state.to_timezone else "paste")
    if state.to == dialect:
        return carrying(converted, "dialect", dialect, "chosen")
    return _read_as(converted, dialect)


def _split_conversion(value: str) -> tuple[str, str, str]:
    """Split a `convert` button's value into its dialect, its zone and its lines."""
    dialect, _, rest = value.replace("\r", "").partition(" ")
    zone, _, lines = rest.partition(" ")
    return dialect, zone, lines


def _after_pasting_back(state: State, form: Mapping[str, str]) -> State:
    """Recognise lines that the page itself last showed as a conversion to another scheduler.

    If the text box holds them, return the state with that scheduler and its time zone selected.
    """
    dialect, zone, lines = _split_conversion(form.get("shown-conversion", ""))
    if dialect not in DIALECTS:
        return state
    named, pasted = named_by(state.expression), parse_text_box(replace(state, dialect=dialect))
    if not pasted or named.timezone or named.dialect not in (None, dialect):
        return state
    if not set(pasted.parsed.as_pasted.splitlines()) <= set(lines.splitlines()):
        return state
    state = carrying(state, "timezone", zone)
    return state if named.dialect and not state.dialect else carrying(state, "dialect", dialect)


def _after_building(
    state: State, posted: Posted, is_same_text: bool, words: Translator
) -> tuple[State, dict[str, str]]:
    """Apply the edits made in the builder, the page's controls for each field, to the expression.

    Return the new state and error messages by field name. `is_same_text` is False if the user also
    changed the text box; the messages are then dropped.
    """
    refusals = {
        name: words.say(
            "builder", "Use a whole number from {low} to {high}.", low=limits[0], high=limits[-1]
        )
        for name, field in posted.fields.items()
        if (limits := field.exceeded)
    }
    dialect, seed, touched = posted.dialect, state.seed or None, posted.touched
    before_typing = buildable_line(posted.line_before_typing, dialect, seed)
    if not (touched or (refusals and before_typing)):
        return state, refusals if is_same_text else {}
    # Without JavaScript, fields and another dialect arrive together. The fields come first.
    is_switched = state.dialect not in ("", dialect.name)
    start = replace(state, dialect=dialect.name) if is_switched else state
    reading = parse_text_box(start)
    if reading and reading.parsed.dialect.name != dialect.name:
        return state, {}
    shown = shown_in_builder(start, reading, posted, dialect)
    earlier = before_typing.fields if before_typing and is_same_text else ()
    taken_back: dict[str, str] = {
        f.name: f.text for f in earlier if f.name in touched or f.name in refusals
    }
    after, refused = edit(edit(shown, taken_back, seed)[0], touched, seed)
    refusals |= {name: str(translate_error(e, words, MESSAGES)) for name, e in refused.items()}
    if len(refused) < len(touched) or after.expression != shown.expression:
        if would_lose_paste(start, reading, after):
            refusals |= dict.fromkeys(touched, words.say(*CANNOT_EDIT))
        else:
            built = _with_expression(start, after.expression, dialect.name)
            state = replace(built, dialect=state.dialect) if is_switched else built
    # With a new text, the user has gone back to typing in the box.
    return state, refusals if is_same_text else {}


def _with_expression(state: State, expression: str, dialect: str) -> State:
    """Replace the expression in the text box, keeping the given dialect and the current zone."""
    text = with_expression(state, expression, dialect)
    before = named_by(state.expression)
    return _read_as(carried_over(replace(state, expression=text), before, named_by(text)), dialect)


def _read_as(state: State, dialect: str) -> State:
    """Return the form's state, set so that its text is parsed as `dialect`.

    The setting lasts only until the next paste. Nothing changes if the text is already parsed so.
    """
    reading = parse_text_box(state)
    is_read_so = reading and reading.parsed.dialect.name == dialect
    return state if is_read_so or not dialect else carrying(state, "dialect", dialect)
