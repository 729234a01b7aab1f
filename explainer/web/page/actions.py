"""What the form's buttons and the builder do to the state, before it is explained."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import Words
from explainer.describe.errors import put_in_words
from explainer.dialects import DIALECTS
from explainer.extract import Surroundings, rewrite
from explainer.web.page.builder.editing import edit, is_buildable, shown_in_builder
from explainer.web.page.builder.posted import Posted
from explainer.web.page.outcome import as_written_alone, good_fields_of, named_by, reading_of
from explainer.web.page.sources import after_pasting, carried_over, has_new_text, named_for_sure
from explainer.web.page.state import OPTIONS, State

_UNDONE = ("expression", "dialect", "timezone", "to", "to_timezone")


class Step(Struct, frozen=True):
    state: State
    named: Surroundings
    refusals: dict[str, str] = {}  # why a field of the builder could not be applied
    undo: str | None = None  # the value of a `restore` button


def restored(form: Mapping[str, str]) -> dict[str, str] | None:
    """The fields that Undo or the browser's history puts back."""
    try:
        return msgspec.json.decode(form["restore"], type=dict[str, str])
    except (KeyError, msgspec.DecodeError):
        return None


def step_as_given(state: State) -> Step:
    """A state that comes from a link or from history is taken as it is."""
    return Step(state, named_for_sure(state, named_by(state.expression)))


def step_from(typed: State, form: Mapping[str, str], posted: Posted | None, words: Words) -> Step:
    """The paste comes first, then a button, and the builder only if no button rewrote the box."""
    named = step_as_given(typed).named
    before = after_pasting(typed, named, form)
    state = _after_buttons(before, form)
    refusals: dict[str, str] = {}
    is_replaced = state.expression != before.expression or "convert" in form
    if posted and not is_replaced:
        state, refusals = _after_building(state, posted, not has_new_text(typed, form), words)
        if state.expression != before.expression:
            reading = reading_of(before)
            alone = as_written_alone(reading.parsed) if reading else None
            is_replaced = not (alone and is_buildable(alone))
    undo = None
    if is_replaced and before.expression:
        undo = msgspec.json.encode({name: getattr(before, name) for name in _UNDONE}).decode()
    is_read = (state.expression, state.dialect) == (typed.expression, typed.dialect)
    return Step(state, named if is_read else step_as_given(state).named, refusals, undo)


def _after_buttons(state: State, form: Mapping[str, str]) -> State:
    if options := {name: form[f"set-{name}"] for name in OPTIONS if f"set-{name}" in form}:
        return replace(state, **options)
    if "example" in form:
        return replace(state, expression=form["example"], dialect="")
    if has_new_text(state, form):
        return state  # the button was for the text that was shown before
    if "fix" in form:
        dialect, _, expression = form["fix"].replace("\r", "").partition(" ")
        return _with_expression(state, expression, dialect)
    if "convert" in form:
        dialect, _, rest = form["convert"].replace("\r", "").partition(" ")
        zone, _, lines = rest.partition(" ")
        converted = replace(state, expression=lines, dialect=dialect, timezone=zone)
        return replace(converted, to="", to_timezone="")
    return state


def _after_building(
    state: State, posted: Posted, is_same_text: bool, words: Words
) -> tuple[State, dict[str, str]]:
    """The state with the touched fields rewritten, and why any of them could not be."""
    refusals = {
        name: words.say(
            "builder", "Use a whole number from {low} to {high}.", low=limits[0], high=limits[-1]
        )
        for name, field in posted.fields.items()
        if (limits := field.exceeded)
    }
    if not (touched := posted.touched):
        return state, refusals if is_same_text else {}
    reading = reading_of(state)
    # Without JavaScript, fields and another dialect arrive together. The fields come first.
    is_switched = state.dialect not in ("", posted.dialect.name)
    if is_switched:
        reading = reading_of(replace(state, dialect=posted.dialect.name))
    elif reading and reading.parsed.dialect.name != posted.dialect.name:
        return state, {}
    dialect, seed = posted.dialect, state.seed or None
    parsed = as_written_alone(reading.parsed) if reading else good_fields_of(state, dialect)
    after, refused = edit(shown_in_builder(parsed, posted, dialect, seed), touched, seed)
    if len(refused) < len(touched):
        start = replace(state, dialect=dialect.name) if is_switched else state
        built = _with_expression(start, after.expression, dialect.name)
        state = replace(built, dialect=state.dialect) if is_switched else built
    if not is_same_text:
        return state, {}  # the user has gone back to typing in the box
    return state, refusals | {name: str(put_in_words(e, words)) for name, e in refused.items()}


def _with_expression(state: State, expression: str, dialect: str) -> State:
    """Put another expression in the box, keeping the paste around it where that can be done."""
    text = rewrite(state.expression, expression, DIALECTS.get(state.dialect))
    before = named_by(state.expression)
    is_foreign = before.dialect not in (None, dialect)
    if is_foreign and not reading_of(replace(state, expression=text, dialect="")):
        text = expression  # the file's own scheduler would refuse it
    state = carried_over(replace(state, expression=text), before, named_by(text))
    # The dialect becomes a choice only where the text alone would be read as another's.
    reading = reading_of(state)
    is_read_so = reading and reading.parsed.dialect.name == dialect
    return state if is_read_so or not dialect else replace(state, dialect=dialect)
