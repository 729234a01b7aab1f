"""What to add to a refusal: its likely cause, what engines make of the text, and a fix."""

from explainer.errors import ScheduleError
from explainer.language import Words
from explainer.language.errors import add_suggestion
from explainer.language.fields import field_order
from explainer.language.words import message
from explainer.repairs.accepted_mistakes import what_engines_do
from explainer.repairs.other_schedulers import origins_and_fixes, starts_with_seconds
from explainer.repairs.refusals import FOREIGN_CODES
from explainer.repairs.search import bare, repairs_of
from explainer.syntax import Dialect

_LOOKS_FOREIGN = message("error", "This looks like an expression for {dialects}.")
_MOST_NAMED = 2


def advise(error: ScheduleError, text: str, dialect: Dialect, words: Words) -> None:
    text = bare(text, dialect)
    has_seconds = error.code in ("out-of-range", "bad-value") and starts_with_seconds(text, dialect)
    repairs = [] if has_seconds else repairs_of(text, dialect)
    fixes, sentences = [repair.text for repair in repairs], [error.message]
    if len(repairs) == 1 and repairs[0].cause:
        fields = field_order(dialect, words)
        sentences.append(words.say(*repairs[0].cause, dialect=dialect.title, fields=fields))
    if not repairs and (has_seconds or error.code in FOREIGN_CODES):
        origins, fixes = origins_and_fixes(text, dialect)
        if titles := [origin.title for origin in origins[:_MOST_NAMED]]:
            sentences.append(words.say(*_LOOKS_FOREIGN, dialects=words.one_of(titles)))
    error.message = words.joined(*sentences, *what_engines_do(text, dialect, words))
    suggestions = [repair.word for repair in repairs if repair.word] or fixes * (len(fixes) > 1)
    if suggestions and not any("\n" in each for each in suggestions):
        choices = words.one_of([words.quoted(each) for each in dict.fromkeys(suggestions)])
        add_suggestion(error, choices, words)
    if len(fixes) == 1:
        error.fix = error.fix or fixes[0]
