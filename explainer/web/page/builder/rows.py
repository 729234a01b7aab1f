"""The builder's rows, ready for the template."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from explainer.describe import Translator
from explainer.describe.fields import allowed_values, describe_field, field_label
from explainer.describe.translator import message
from explainer.syntax import Dialect, Parsed
from explainer.syntax.parts import ParsedField
from explainer.web.page.builder.controls import SHOWN, Controls, FieldBuilder, Mode, field_builders
from explainer.web.page.builder.posted import Posted, PostedField
from explainer.web.page.formats import weekday_order

_OPTION = Markup('<option value="{value}"{state}>{label}</option>')
_CHECKBOX = Markup(
    '<label><input type="checkbox" name="{name}" value="{value}"{state}>{label}</label>'
)
_MODE_LABELS = {
    "step": message("builder mode", "Every n (in steps)"),
    "range": message("builder mode", "A range"),
    "values": message("builder mode", "Chosen values"),
    "last": message("builder mode", "Last day of the month"),
    "before": message("builder mode", "Days before the last day"),
    "nearest": message("builder mode", "Nearest weekday (Monday to Friday)"),
    "last-weekday": message("builder mode", "Last weekday (Monday to Friday)"),
    "nth": message("builder mode", "Nth or last of the month"),
    "text": message("builder mode", "As text"),
}


class Choices:
    """The HTML for a list of options or checkboxes, pre-rendered both selected and unselected."""

    def __init__(self, items: Iterable[tuple[object, object]], checkboxes: str = "") -> None:
        markup, on = (_CHECKBOX, " checked") if checkboxes else (_OPTION, " selected")
        self._off: dict[object, str] = {}
        self._on: dict[object, str] = {}
        for value, label in items:
            self._off[value] = markup.format(name=checkboxes, value=value, label=label, state="")
            self._on[value] = markup.format(name=checkboxes, value=value, label=label, state=on)

    def among(self, chosen: Iterable[object]) -> Markup:
        items = self._off | {value: self._on[value] for value in chosen if value in self._on}
        return Markup("".join(items.values()))

    def at(self, chosen: object) -> Markup:
        return self.among((chosen,))


class Labels(Struct, frozen=True):
    """The translated labels and choices for one cron field's row of controls on the page."""

    title: str
    own_title: str  # the title in the language of descriptions, which more languages have
    allowed: str
    modes: Choices
    grid: Choices
    names: Choices | None  # for the ends of a range, where values have names
    nths: Choices | None
    has_long_names: bool  # too long for a week in one row on a phone


class BuilderRow(Struct, frozen=True):
    builder: FieldBuilder
    labels: Labels
    field: ParsedField
    controls: Controls
    was: str
    is_as_posted: bool  # the browser already shows these controls
    refusal: str | None

    @property
    def is_uneven(self) -> bool:
        values = self.field.values
        return self.controls.mode == "step" and bool(values) and self.builder.is_uneven(values)

    @property
    def is_unsettled(self) -> bool:
        """Whether the row has an error or settings that redrawing it from text would lose."""
        fresh = self.builder.read(self.field)
        return bool(self.refusal) or replace(self.controls, text=fresh.text) != fresh


def build_rows(
    parsed: Parsed, posted: Posted | None, refusals: Mapping[str, str], words: Translator
) -> list[BuilderRow]:
    fields = {field.name: field for field in parsed.fields}
    posted_fields = posted.fields if posted and posted.dialect is parsed.dialect else {}
    rows = []
    for builder in field_builders(parsed.dialect):
        name = builder.name
        field = fields.get(name) or _default_field(builder)
        sent, refusal = posted_fields.get(name), refusals.get(name)
        if sent and refusal:
            fresh = builder.read(field)
            controls, was = _with_shown(fresh, sent.controls), builder.write(fresh)
        else:
            controls = _controls(builder, field, sent)
            was = builder.write(controls)
        is_as_posted = bool(sent and sent.controls == controls and not sent.is_new_mode)
        labels = _labels(builder, words)
        rows.append(BuilderRow(builder, labels, field, controls, was, is_as_posted, refusal))
    return rows


def _controls(builder: FieldBuilder, field: ParsedField, sent: PostedField | None) -> Controls:
    """Choose the control values to show for a cron field: those posted (`sent`), or from its text.

    A mode is a way to fill in the field, such as a range or a list. Every mode is filled with the
    values of the last edit, so a change of mode loses nothing.
    """
    fresh = builder.read(field)
    if not sent or sent.exceeded or sent.text not in (field.text, builder.write(fresh)):
        return fresh
    if sent.is_new_mode or sent.text == sent.was:
        return sent.controls
    # Ticking 1, 2 and 3 writes `1-3`, which must not turn the grid into a range.
    return _with_shown(fresh, sent.controls)


def _with_shown(fresh: Controls, sent: Controls) -> Controls:
    """Return `fresh` with the mode of `sent`, such as range or list, and that mode's values.

    `fresh` holds the controls as read from a field's text, and `sent` as the user posted them.
    """
    shown = ("mode", *SHOWN.get(sent.mode, ()))
    return replace(fresh, **{name: getattr(sent, name) for name in shown})


def _default_field(builder: FieldBuilder) -> ParsedField:
    """Return the default for a field that the expression omits: 0 for a time, `*` for a date."""
    return builder.spec.literals["0" if builder.name in ("hour", "minute", "second") else "*"]


def builder_labels(dialect: Dialect, words: Translator) -> dict[str, Labels]:
    return {builder.name: _labels(builder, words) for builder in field_builders(dialect)}


@lru_cache(maxsize=64)
def _labels(builder: FieldBuilder, words: Translator) -> Labels:
    short, wide = _names(builder, words, "abbreviated"), _names(builder, words, "wide")
    return Labels(
        words.capitalized(field_label(builder.name, words)),
        words.for_descriptions.capitalized(field_label(builder.name, words.for_descriptions)),
        allowed_values(builder.spec, words),
        Choices((mode, _mode_label(mode, builder, words)) for mode in builder.modes),
        Choices(short or [(number, number) for number in builder.grid], checkboxes=builder.name),
        Choices(wide) if wide else None,
        Choices(_nths(builder, words)) if "nth" in builder.modes else None,
        any(len(name.rstrip(".")) > 3 for _, name in short),
    )


def _names(builder: FieldBuilder, words: Translator, width: str) -> list[tuple[int, str]]:
    if builder.name == "month":
        return sorted(words.locale.months["stand-alone"][width].items())
    if builder.is_weekday:
        names = words.locale.days["stand-alone"][width]
        return [(day, names[day]) for day in weekday_order(words)]
    return []


def _nths(builder: FieldBuilder, words: Translator) -> list[tuple[int, str]]:
    phrases = words.names.nth_weekdays
    return [
        (10 * day + nth, words.capitalized(phrases[nth - 1][day]))
        for day in weekday_order(words)
        for nth in builder.nths
    ]


def _mode_label(mode: Mode, builder: FieldBuilder, words: Translator) -> str:
    if mode == "every":
        return describe_field(builder.spec.literals["*"], words.for_embedding)
    return words.say(*_MODE_LABELS[mode])
