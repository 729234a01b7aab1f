"""Locates each field and each error in the pasted text, for highlighting."""

import re
from typing import NamedTuple

from explainer.describe import Translator
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.usecases.explain import FieldLine
from explainer.web.page.builder.rows import Labels, builder_labels
from explainer.web.page.outcome import PageOutcome

_CONTEXT = 40  # characters shown on each side of a mistake
_LONGEST_MARK = 200


class FieldTag(NamedTuple):
    field: FieldLine
    labels: Labels
    span: str  # start and end as JavaScript counts them, or blank


def field_tags(outcome: PageOutcome, text: str, words: Translator) -> list[FieldTag]:
    error, parsed = outcome.error, outcome.parsed
    if outcome.answer and parsed:
        if len(parsed.fields) > len(parsed.dialect.fields):
            return []  # the fields of several lines would push the sentence off the screen
        span = outcome.answer.case.reading.span
        start = span[0] if span and not (parsed.stands_for or outcome.composition) else -1
        fields = outcome.answer.explanation.fields
        return _tags(fields, builder_labels(parsed.dialect, words), text, start)
    if not (error and error.expression and (dialect := DIALECTS.get(error.dialect or ""))):
        return []
    # Help is most wanted while the expression is half typed.
    bare = error.expression.strip().removeprefix(f"{dialect.wrapper}(").removesuffix(")")
    if not dialect.is_cron or not bare or bare[0] not in "0123456789*?H":
        return []
    texts = bare.split(maxsplit=len(dialect.fields))
    texts += [""] * (dialect.fewest_fields - len(texts))
    specs = dialect.layouts.get(len(texts), dialect.fields)
    fields = [FieldLine(spec.name, word, "") for spec, word in zip(specs, texts, strict=False)]
    return _tags(fields, builder_labels(dialect, words), text, text.find(bare))


def _tags(fields: list[FieldLine], labels: dict[str, Labels], text: str, at: int) -> list[FieldTag]:
    """Return a label for each cron field, with the field's position in `text`.

    `at` is where the first field starts, or -1 if the fields do not appear in the text.
    """
    tags = []
    for field in fields:
        span, word = "", field.text
        # The field that is yet to be typed starts after the next space.
        if at >= 0 and (at := text.find(word, at) if word else at + 1) >= 0:
            span = f"{_utf16(text, at)} {_utf16(text, at) + len(word)}"
            at = at + len(word) if word else -1
        tags.append(FieldTag(field, labels[field.name], span))
    return tags


def _utf16(text: str, at: int) -> int:
    """Convert an offset in `text` to UTF-16 units, in which JavaScript counts an emoji as two."""
    head = "" if text.isascii() else text[:at]
    return at + len(head.encode("utf-16-le", "replace")) // 2 - len(head)


def around_mistake(error: ScheduleError, text: str) -> tuple[str, str, str] | None:
    """Return an error's line in three short parts: before the bad text, that text, and after.

    Return None if the error points at no part of `text`.
    """
    if not error.span or not (mark := text[slice(*error.span)]):
        return None
    before = text[: error.span[0]].rpartition("\n")[2]
    after = text[error.span[1] :].partition("\n")[0]
    return (
        before if len(before) <= _CONTEXT else f"…{before[-_CONTEXT:]}",
        _cut(mark, _LONGEST_MARK),
        _cut(after, _CONTEXT),
    )


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def corrections(error: ScheduleError, text: str) -> dict[str, str]:
    """Map each name that an error suggests, such as a time zone, to a button value that applies it.

    The value is `START END NAME`, with offsets in `text`. The result is empty if the error has a
    `fix` of its own, or points at no value.
    """
    wrong = error.values.get("value")
    if error.fix or not (error.span and isinstance(wrong, str)):
        return {}
    start = text.find(wrong, *error.span)
    names = error.values.get("choices") or [error.values.get("suggestion")]
    return {name: f"{start} {start + len(wrong)} {name}" for name in names if name and start >= 0}


def corrected(text: str, correction: str) -> str:
    """Apply a `correct` button's value, `START END NAME`, to the text."""
    found = re.fullmatch(r"([0-9]{1,9}) ([0-9]{1,9}) (.+)", correction)
    return text[: int(found[1])] + found[3] + text[int(found[2]) :] if found else text
