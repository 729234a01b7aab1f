"""The functions that the page, the API and the command line call on pasted text.

A bare expression is parsed here directly. The modules that search longer text are imported only
when needed, because their regexes are slow to compile.
"""

from explainer.dialects import detect
from explainer.errors import ScheduleError
from explainer.extract.file import MAX_PASTE
from explainer.extract.reading import Reading, Surroundings
from explainer.syntax import Dialect, parse_as
from explainer.syntax.fields import WEEKDAY_NAMES
from explainer.syntax.line import whole_span


def read_expression(text: str, dialect: Dialect | None = None, seed: str | None = None) -> Reading:
    """Read text that must be an expression alone, with no command and nothing around it.

    Without a `dialect`, it is detected. `seed` is a Jenkins job's name. Raises ScheduleError.
    """
    parsed = parse_as(text, dialect, seed) if dialect else detect(text, seed)
    is_named = not dialect and bool(parsed.dialect.wrapper) and "(" in text
    return Reading(parsed, names_dialect=is_named, span=whole_span(text))


def read_paste(text: str, dialect: Dialect | None = None, seed: str | None = None) -> Reading:
    """Find and parse the one schedule in pasted text: an expression, a crontab line or a snippet.

    Raises ScheduleError. Spans, in the result and in an error, are offsets in `text`.
    """
    if len(text) > MAX_PASTE:
        raise ScheduleError("too-long", limit=MAX_PASTE)
    # Text with `=` or several lines skips this shortcut, as it could parse as a Jenkins trigger.
    if "\n" not in text and "=" not in text:
        try:
            return read_expression(text, dialect, seed)
        except ScheduleError as error:
            if dialect and error.code == "bad-character" and error.fix == text.strip(" "):
                raise  # the scheduler rejects outer spaces, which the search would strip
            if error.code == "hours-or-date" and text[:3].upper() in WEEKDAY_NAMES:
                raise

    from explainer.extract.pasted_schedule import Paste

    return Paste(text, dialect, seed).read()


def holds_several(text: str, dialect: Dialect | None = None) -> bool:
    """Return True if a paste has several schedules, or is so long that it must be a whole file."""
    if len(text) < 200 and not any(mark in text for mark in "\n\r\"'`(<"):
        return False
    if len(text) > MAX_PASTE:
        return "\n" in text.strip()

    from explainer.extract.pasted_schedule import Paste

    return Paste(text, dialect).holds_several


def read_surroundings(text: str, dialect: Dialect | None = None) -> Surroundings:
    """Return the dialect, time zone and position of a paste's schedule, even if it is invalid.

    `dialect` only helps to find the position.
    """
    if len(text) > MAX_PASTE:
        return Surroundings()

    from explainer.extract.pasted_schedule import Paste

    return Paste(text, dialect).surroundings()


def rewrite(text: str, expression: str, dialect: Dialect | None = None) -> str:
    """Return the pasted text with its schedule replaced by `expression`, of one or more lines.

    If the expression cannot be written into the text, return the expression alone.
    """
    if len(text) > MAX_PASTE:
        return expression

    from explainer.extract.rewriting import replace_schedule

    return replace_schedule(text, expression, dialect)
