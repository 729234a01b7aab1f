"""The message for each error code. It names the field, the bad value and what is allowed."""

from collections.abc import Iterable, Mapping

from explainer.describe.fields import allowed_values, field_label, field_order
from explainer.describe.locales import available_tags
from explainer.describe.translator import Translator, message
from explainer.dialects import DIALECTS
from explainer.engine.timing import FIRST_YEAR, LAST_YEAR
from explainer.errors import ScheduleError

_SHOWN_CHARACTERS = 60
_ALONE = message("error", "{value} must stand alone in the {field} field, not in a list.")

# Besides an error's own values, a message can use {dialect} and, about a field, {field} and
# {allowed}.
MESSAGES = {
    "empty": message("error", "There is no schedule here. Try one such as {example}."),
    "too-long": message("error", "This text is too long. The limit in characters is {limit}."),
    "too-many-lines": message("error", "There are too many lines. The limit is {limit}."),
    "bad-character": message("error", "The character {value} ({codepoint}) cannot be used here."),
    "unclosed-bracket": message("error", "This bracket is never closed."),
    "field-count": message(
        "error", "Wrong number of fields: found {found}, but {dialect} needs {expected}: {fields}."
    ),
    "unknown-alias": message("error", "{dialect} has no alias {value}. It has {aliases}."),
    "no-aliases": message("error", "{dialect} has no aliases such as {value}. Write the fields."),
    "out-of-range": message(
        "error", "{value} is out of range in the {field} field: use {allowed}."
    ),
    "bad-value": message("error", "{value} is not valid in the {field} field: use {allowed}."),
    "leading-zero": message(
        "error", "{dialect} refuses {value} in the {field} field. Remove the leading zero."
    ),
    "empty-item": message(
        "error", "The list {value} in the {field} field has a comma with no value beside it."
    ),
    "bad-step": message(
        "error", "{value} is not a valid step in the {field} field: use a whole number from 1."
    ),
    "step-too-large": message(
        "error", "The step of {value} is too large in the {field} field: {dialect} allows {cap}."
    ),
    "step-needs-range": message(
        "error",
        "{value} is not valid in the {field} field: {dialect} takes a step only after a range "
        "or a star.",
    ),
    "step-never-repeats": message(
        "error", "The step of {value} never reaches a second value in the {field} field."
    ),
    "backwards-range": message(
        "error",
        "The range {value} in the {field} field must go from low to high, within {allowed}.",
    ),
    "mixed-range": message(
        "error", "The range {value} in the {field} field must have two names or two numbers."
    ),
    "misplaced-question-mark": message(
        "error",
        "A question mark is not valid here in the {field} field: it can only be a whole day field.",
    ),
    "no-question-mark": message(
        "error", "{dialect} has no question mark. In the {field} field, use a star or {allowed}."
    ),
    "question-mark-needed": message(
        "error",
        "{dialect} needs a question mark (?) as either the day of month or the day of week.",
    ),
    "two-question-marks": message(
        "error", "Only one of the day of month and the day of week can be a question mark (?)."
    ),
    "unsupported-form": message(
        "error", "{dialect} does not support {value} in the {field} field: use {allowed}."
    ),
    "lower-case-form": message(
        "error", "{dialect} needs {value} in capitals in the {field} field."
    ),
    "form-out-of-range": message(
        "error", "The number in {value} is out of range in the {field} field: use {limits}."
    ),
    "form-in-list": _ALONE,
    "star-in-list": _ALONE,
    "repeated-value": message(
        "error", "{dialect} refuses {value} in the {field} field, because it gives a value twice."
    ),
    "both-day-fields": message(
        "error", "{dialect} needs a star (*) as either the day of month or the day of week."
    ),
    "impossible-date": message("error", "{dialect} refuses this, because the date never occurs."),
    "not-supported": message(
        "error", "{dialect} takes {value}, but its runs cannot be worked out here."
    ),
    "bad-duration": message("error", "{value} is not a valid interval. Write it like {example}."),
    "bad-rate": message(
        "error",
        "{value} is not a valid rate. Use a whole number from 1 of minutes, hours or days, "
        "like {example}.",
    ),
    "bad-at": message("error", "{value} is not a valid date and time. Write it like {example}."),
    "misplaced-zone-line": message(
        "error", "{dialect} takes a time zone only alone on the very first line, like {example}."
    ),
    "bad-calendar": message(
        "error", "{dialect} needs weekdays, a date and a time, in that order, like {example}."
    ),
    "bad-calendar-part": message(
        "error",
        "{value} is not valid in the {field} field: use a lone star, or numbers like {example}.",
    ),
    "fraction-of-second": message(
        "error", "{value} has a fraction of a second. Only whole seconds can be explained here."
    ),
    "unknown-timezone": message(
        "error", "The time zone {value} is unknown. Use an IANA name such as {example}."
    ),
    "ambiguous-timezone": message(
        "error", "{value} can mean more than one time zone. Use {choices}."
    ),
    "unknown-dialect": message("error", "The dialect {value} is unknown. Use {dialects}."),
    "unknown-locale": message("error", "The language {value} is not available. Use {locales}."),
    "bad-moment": message(
        "error", "{value} is not a clear date in the years {limits}. Write it like {example}."
    ),
    "ambiguous-moment": message(
        "error", "In {value}, either number could be the month. Use {choices}."
    ),
    "bad-count": message("error", "The count {value} is not a whole number in the range {limits}."),
    "bad-clock": message("error", "The clock {value} is unknown. Use 12 or 24."),
}
# An error with several `choices` keeps its code, and gets the message that lists them.
_AMBIGUOUS = {"unknown-timezone": "ambiguous-timezone", "bad-moment": "ambiguous-moment"}
_EXAMPLES = {
    "empty": "0 9 * * 1-5",
    "bad-duration": "@every 1h30m",
    "bad-rate": "rate(5 minutes)",
    "bad-at": "at(2030-01-31T09:00:00)",
    "misplaced-zone-line": "TZ=Europe/London",
    "bad-calendar": "Mon..Fri *-*-* 09:30",
    "bad-calendar-part": "5 | 1,15 | 9..17 | 0/15",
    "unknown-timezone": "Europe/Amsterdam",
    "bad-moment": "2030-01-31 09:00",
}


def translate_error(
    error: ScheduleError, words: Translator, messages: Mapping[str, tuple[str, str]] = MESSAGES
) -> ScheduleError:
    """Set `error.message` to the translated message for its code, and return the error.

    A package that has error codes of its own passes their texts as `messages`. Each maps a code to
    its gettext context and English text.
    """
    is_ambiguous = error.code in _AMBIGUOUS and error.values.get("choices")
    code = _AMBIGUOUS[error.code] if is_ambiguous else error.code
    context, text = messages.get(code) or MESSAGES[code]
    error.message = words.say(context, text, **_placeholder_values(error, words))
    if not is_ambiguous and (suggestion := error.values.get("suggestion")):
        add_suggestion(error, words.literal(suggestion), words)
    return error


def add_suggestion(error: ScheduleError, suggestion: str, words: Translator) -> None:
    error.message = words.say(
        "error", "{error} Did you mean {suggestion}?", error=error.message, suggestion=suggestion
    )


def shown(text: str, words: Translator) -> str:
    """Quote a user's text for use in a message, shortened and with control characters escaped."""
    if len(text) > _SHOWN_CHARACTERS:
        text = f"{text[:_SHOWN_CHARACTERS]}…"
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return words.quoted(printable)


def _placeholder_values(error: ScheduleError, words: Translator) -> dict[str, object]:
    def choices(names: Iterable[str]) -> str:
        return words.one_of([words.literal(name) for name in names])

    values = dict(error.values)
    values.setdefault("example", words.literal(_EXAMPLES.get(error.code, "")))
    low, high = values.get("low", FIRST_YEAR), values.get("high", LAST_YEAR)
    values["limits"] = words.literal(f"{low}–{high}")
    if "value" in values:
        values["value"] = shown(str(values["value"]), words)
    if spec := values.get("spec"):
        values |= {"field": field_label(spec.name, words), "allowed": allowed_values(spec, words)}
    if dialect := error.values.get("scheduler") or DIALECTS.get(error.dialect or ""):
        values["dialect"] = dialect.title
        if error.code == "field-count":
            values["expected"] = choices(map(str, sorted(dialect.layouts)))
            values["fields"] = field_order(dialect, words)
        elif error.code == "unknown-alias":
            names = [*dialect.aliases, *(name for name in dialect.keywords if name[0] == "@")]
            values["aliases"] = words.all_of([words.literal(name) for name in names])
    if error.code in _AMBIGUOUS:
        values["choices"] = choices(values.get("choices") or ())
    elif error.code == "unknown-dialect":
        values["dialects"] = choices(DIALECTS)
    elif error.code == "unknown-locale":
        values["locales"] = choices(available_tags())
    return values
