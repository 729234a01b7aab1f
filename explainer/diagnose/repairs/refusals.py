"""What helps most when text is refused: the cause in words, and a correction."""

from explainer.describe import Words
from explainer.describe.errors import put_in_words
from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract import MESSAGES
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


def explain_refusal(error: ScheduleError, words: Words) -> ScheduleError:
    """Word an error of the reading layer or below, and set its `fix` where one is plain."""
    put_in_words(error, words, MESSAGES)
    text, dialect = error.expression, DIALECTS.get(error.dialect or "")
    # Whoever raised the error mended just one fault, and the text may have more.
    if error.fix and dialect and not as_fix(error.fix, dialect):
        error.fix = None
    may_be_foreign = error.code in _FOREIGN_CODES
    wants_advice = may_be_foreign or error.code not in MESSAGES
    if text and dialect and wants_advice and len(text) <= MAX_EXPRESSION:
        from explainer.diagnose.repairs.advising import advise

        advise(error, text, dialect, words, may_be_foreign)
    return error
