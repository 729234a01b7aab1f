"""What the front ends ask of a paste.

A bare expression is answered here. Anything more loads the modules that search, whose patterns
take time to compile.
"""

from explainer.dialects import detect
from explainer.errors import ScheduleError
from explainer.extract.file import MAX_PASTE
from explainer.extract.reading import Reading, Surroundings
from explainer.syntax import Dialect, parse_as
from explainer.syntax.fields import WEEKDAY_NAMES
from explainer.syntax.line import whole_span


def read_expression(text: str, dialect: Dialect | None = None, seed: str | None = None) -> Reading:
    """Read text that must be an expression alone, with no command and nothing around it."""
    parsed = parse_as(text, dialect, seed) if dialect else detect(text, seed)
    is_named = not dialect and bool(parsed.dialect.wrapper) and "(" in text
    return Reading(parsed, names_dialect=is_named, span=whole_span(text))


def read_paste(text: str, dialect: Dialect | None = None, seed: str | None = None) -> Reading:
    """Raises ScheduleError. Its span, like the reading's, counts in `text`."""
    if len(text) > MAX_PASTE:
        raise ScheduleError("too-long", limit=MAX_PASTE)
    # Text with `=` or several lines is searched first: Jenkins would accept it for its own.
    if "\n" not in text and "=" not in text:
        try:
            return read_expression(text, dialect, seed)
        except ScheduleError as error:
            if dialect and error.code == "bad-character" and error.fix == text.strip(" "):
                raise  # the scheduler refuses the very spaces that a paste would lose
            if error.code == "hours-or-date" and text[:3].upper() in WEEKDAY_NAMES:
                raise

    from explainer.extract.surrounded import Paste

    return Paste(text, dialect, seed).read()


def holds_several(text: str, dialect: Dialect | None = None) -> bool:
    """Whether a paste has more than one schedule, or so many lines that it must be a whole file."""
    if len(text) < 200 and not any(mark in text for mark in "\n\r\"'`(<"):
        return False
    if len(text) > MAX_PASTE:
        return "\n" in text.strip()

    from explainer.extract.surrounded import Paste

    return Paste(text, dialect).holds_several


def surroundings_of(text: str, dialect: Dialect | None = None) -> Surroundings:
    """What the paste itself names, even if it is refused. `dialect` only helps to find the span."""
    if len(text) > MAX_PASTE:
        return Surroundings()

    from explainer.extract.surrounded import Paste

    return Paste(text, dialect).surroundings()


def rewrite(text: str, expression: str, dialect: Dialect | None = None) -> str:
    """The paste with `expression`, of one line or several, in the place of its own.

    Where the paste cannot hold it, the expression alone.
    """
    if len(text) > MAX_PASTE:
        return expression

    from explainer.extract.rewriting import rewritten

    return rewritten(text, expression, dialect)
