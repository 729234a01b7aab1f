"""Reads the field builder's controls from the posted form.

Each field's controls are posted with `NAME-was`: the mode and the text that they stood for when
they were drawn. A field is "touched" when they now stand for other text, so the server needs no
session.
"""

import re
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from explainer.dialects import DIALECTS
from explainer.syntax import Dialect
from explainer.web.page.builder.controls import SHOWN, Controls, FieldBuilder, field_builders

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}")


class PostedField(Struct, frozen=True):
    controls: Controls
    text: str
    was: str
    is_new_mode: bool
    exceeded: range | None = None  # the limits of a number that was typed past them


class Posted(Struct, frozen=True):
    dialect: Dialect
    line: str  # the expression that it was drawn for
    fields: dict[str, PostedField]
    shown_text: str = ""  # the fingerprint of the text that it was drawn for
    # While a value is being typed, the expression from before the first key. The `2` of `24` is
    # applied as it is typed, and must leave no trace when `24` is refused.
    line_before_typing: str = ""

    @property
    def touched(self) -> dict[str, str]:
        return {name: field.text for name, field in self.fields.items() if field.text != field.was}


def posted_builder(given: Mapping[str, str], form: MultiDict[str, str]) -> Posted | None:
    """Read the page's controls for each cron field from a posted form, or None if it has none.

    `given` has the first value of each name in `form`.
    """
    if not (dialect := DIALECTS.get(given.get("builder-dialect", ""))):
        return None
    fields: dict[str, PostedField] = {
        builder.name: _posted_field(builder, given, set(form.getlist(builder.name)))
        for builder in field_builders(dialect)
        if f"{builder.name}-was" in given
    }
    line, before_typing = given.get("builder-line", ""), given.get("line-before-typing", "")
    return Posted(dialect, line, fields, given.get("shown-text", ""), before_typing)


def _posted_field(builder: FieldBuilder, given: Mapping[str, str], ticked: set[str]) -> PostedField:
    name = builder.name
    old_mode, _, was = given[f"{name}-was"].partition(" ")
    mode = next((mode for mode in builder.modes if mode == given.get(f"{name}-mode")), "every")
    typed = {control: given.get(f"{name}-{control}", "") for control in (*builder.limits, "nth")}
    numbers = {key: int(text) for key, text in typed.items() if _WHOLE_NUMBER.fullmatch(text)}
    if (nth := numbers.get("nth", -1)) // 10 not in range(7) or nth % 10 not in builder.nths:
        numbers["nth"] = builder.blank.nth
    controls = replace(
        builder.blank,
        mode=mode,
        values=frozenset(n for n in builder.grid if str(n) in ticked) if ticked else frozenset(),
        text="".join(given.get(f"{name}-text", "").split()) or "*",
        **numbers,
    )
    is_new_mode = mode != old_mode
    if is_new_mode and mode == "step" and controls.first == controls.last:
        controls = replace(controls, last=builder.grid[-1])  # one value leaves no room to step
    for control in SHOWN.get(mode, ()):
        if (limits := builder.limits.get(control)) and numbers.get(control, -1) not in limits:
            return PostedField(controls, was, was, is_new_mode, limits)
    return PostedField(controls, builder.write(controls), was, is_new_mode)
