"""Messages about an English phrase: why it was rejected, and what was assumed about it."""

from explainer.describe import Translator
from explainer.describe.errors import shown, translate_error
from explainer.describe.translator import message
from explainer.engine.timing import HOUR, MINUTE
from explainer.errors import ScheduleError
from explainer.from_english.meaning import ParsedPhrase

_EXAMPLE = "every weekday at 9:30am"

MESSAGES = {
    "unknown-word": message(
        "composing", "{value} is not understood. Describe a schedule in English, like {example}."
    ),
    "does-not-fit": message(
        "composing", "{value} is not valid here, or does not fit with the rest of the schedule."
    ),
    "ambiguous-words": message(
        "composing",
        "{value} can mean more than one schedule. Name the exact days and times, with am or pm.",
    ),
    "uneven-rhythm": message(
        "composing",
        "Cron's fields start over each hour, day, month or year, so they cannot keep the even "
        "rhythm of {value}.",
    ),
}
_NOT_ENGLISH = {
    "unknown-word": message(
        "composing", "A schedule in words is understood in English only, like {example}."
    )
}
_ASSUMPTIONS = {
    "24-hour-clock": message("composing", "A time without am or pm is on the 24-hour clock."),
    "first-and-last": message(
        "composing", "The day's first run was taken to be at {first}, and its last at {last}."
    ),
    "through-the-night": message(
        "composing",
        "The rhythm was taken to go on through the night, so the day's first run is at {first}. "
        "Name an end time to stop it earlier.",
    ),
    "pause": message("composing", "The runs were taken to go on as soon as the pause ends."),
    "hourly": message("composing", "No rhythm is named, so it was taken to be every hour."),
    "weeknights": message("composing", "Weeknights were taken to be Monday to Friday."),
}


def translate_phrase_error(error: ScheduleError, text: str, words: Translator) -> None:
    """Set the translated message of an error in the phrase `text`, quoting the bad words."""
    error.values |= {"value": text[slice(*error.span or (0, None))]}
    error.values |= {"example": shown(_EXAMPLE, words)}
    translate_error(error, words, _NOT_ENGLISH if "is_foreign" in error.values else MESSAGES)


def notes_on_assumptions(wish: ParsedPhrase, words: Translator) -> list[str]:
    def time(seconds: int) -> str:
        return words.time(seconds // HOUR, seconds % HOUR // MINUTE, seconds % MINUTE or None)

    notes = [
        words.say(*_ASSUMPTIONS[name], first=time(first), last=time(last))
        for name, first, last in wish.assumptions
    ]
    if year := wish.counts_from_year:
        notes.append(
            words.say("composing", "The months are counted from January {year}.", year=year)
        )
    return list(dict.fromkeys(notes))
