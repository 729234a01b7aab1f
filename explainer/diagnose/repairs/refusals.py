"""Turns a parse error into a helpful message, with its likely cause and a fix."""

from explainer.describe import Translator
from explainer.describe.errors import MESSAGES as SYNTAX_MESSAGES
from explainer.describe.errors import translate_error
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract.messages import MESSAGES, TIMER_TRIGGERS
from explainer.syntax.corrections import as_fix
from explainer.syntax.parser import MAX_EXPRESSION

# Errors that may mean that the text is valid, but for another scheduler.
_FOREIGN_CODES = {
    "field-count",
    "unknown-alias",
    "no-aliases",
    "bad-calendar",
    "unsupported-form",
    "no-question-mark",
    "misplaced-question-mark",
    "extra-field",
}


def explain_refusal(
    error: ScheduleError, words: Translator, name_others: bool = True
) -> ScheduleError:
    """Set a parse error's translated message, and its `fix` if one is clear. Return the error.

    Without `name_others`, the message does not say what other schedulers make of the text.
    """
    if error.code == "relative-timer":
        error.values["times"] = _describe_triggers(error.values["triggers"], words)
    if error.guessed:
        # Neither a fix nor one scheduler's rule can be given for a scheduler that is not known.
        _, template = MESSAGES.get(error.code) or SYNTAX_MESSAGES[error.code]
        if "{dialect}" in template or error.code == "extra-field":
            error.code = "unknown-syntax"
            error.args = (error.code,)
        error.fix = error.dialect = None
    translate_error(error, words, MESSAGES)
    if error.code in ("placeholder", "zone-placeholder"):
        _say_what_is_needed(error, words)
    # A product that borrows a grammar has the original's name, so only its record tells them apart.
    scheduler = error.values.get("scheduler")
    variant = scheduler if scheduler and scheduler.is_variant and not error.guessed else None
    text, dialect = error.expression, variant or DIALECTS.get(error.dialect or "")
    # The code that raised the error corrected only one mistake, and the text may have more.
    if error.fix and dialect and not as_fix(error.fix, dialect):
        error.fix = None
    may_be_foreign = error.code in _FOREIGN_CODES
    wants_advice = may_be_foreign or error.code not in MESSAGES
    # A product that borrows a grammar may have further rules, which a repair could break.
    is_repairable = not variant or variant.allows_repairs
    if text and dialect and is_repairable and wants_advice and len(text) <= MAX_EXPRESSION:
        from explainer.diagnose.repairs.advising import advise

        advise(error, text, dialect, words, may_be_foreign, name_others)
    if job := error.values.get("job"):  # what was assumed may be the cause
        from explainer.diagnose.warnings.job_facts import list_assumed

        error.message = words.joined(error.message, *list_assumed(job, words))
    return error


def _say_what_is_needed(error: ScheduleError, words: Translator) -> None:
    """Reword an error about an unresolved value, to name the variable that is missing.

    If a command can supply the value, such as `helm template`, the message names that too.
    """
    variable, command = error.values.get("variable"), error.values.get("command")
    if variable and error.code == "placeholder":
        error.message = words.say(
            "error", "The value of {name} is needed.", name=words.quoted(variable)
        )
    elif variable:
        error.message = words.say(
            "error", "The value of {name} is needed for the time zone.", name=words.quoted(variable)
        )
    elif command and error.code == "placeholder":
        error.message = words.say("error", "This job depends on something that is not evaluated.")
    if command:
        error.message = words.say(
            "error",
            "{error} For an exact answer, run: {command}",
            error=error.message,
            command=words.literal(f"{command} | cron-explainer check -"),
        )


def _describe_triggers(triggers: tuple[tuple[str, int | None], ...], words: Translator) -> str:
    # Translators: stands for {duration} in "{duration} after boot", where that is not known.
    unknown = words.say("timer", "some time")
    phrases = [
        words.say(*TIMER_TRIGGERS[key], duration=unknown if span is None else words.duration(span))
        for key, span in triggers
    ]
    return words.all_of(phrases)
