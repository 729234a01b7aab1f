"""Which schedule the builder shows for the text in the box, and whether it may edit that text."""

from msgspec.structs import replace

from explainer.describe.translator import message
from explainer.dialects import DIALECTS
from explainer.extract import Reading, rewrite
from explainer.extract.characters import LINK
from explainer.from_english.tokens import looks_like_words
from explainer.syntax import Dialect, Parsed
from explainer.web.page.builder.editing import buildable_line, hourly, in_dialect, is_buildable
from explainer.web.page.builder.posted import Posted
from explainer.web.page.outcome import (
    as_written_alone,
    named_by,
    parse_text_box,
    parse_valid_fields,
)
from explainer.web.page.sources import fingerprint
from explainer.web.page.state import State

CANNOT_EDIT = message(
    "builder",
    "The builder cannot edit this paste without losing part of it. Change the text above instead.",
)


def shown_in_builder(
    state: State, reading: Reading | None, posted: Posted | None, dialect: Dialect
) -> Parsed:
    """Return the schedule for the builder, the page's controls for each field, to show.

    That is the one in the text box (`reading`, or None if it is invalid), or else the last one
    shown (in `posted`), or else an hourly one. Text that `dialect` rejects may be valid for another
    scheduler, and is then converted.
    """
    seed = state.seed or None
    own = as_written_alone(reading.parsed) if reading else None
    if own and is_buildable(own):
        return own
    last = buildable_line(posted.line, posted.dialect, seed) if posted else None
    is_same_text = posted and posted.shown_text == fingerprint(state.expression)
    if reading and not is_same_text:
        return hourly(dialect)  # what the builder showed has nothing to do with this schedule
    if not reading and state.expression.strip() and not (last and is_same_text):
        foreign = parse_text_box(replace(state, dialect="")) if state.dialect else None
        found = as_written_alone(foreign.parsed) if foreign else parse_valid_fields(state, dialect)
        last = found if found and is_buildable(found) else last
    return in_dialect(last, dialect, seed) if last else hourly(dialect)


def with_expression(state: State, expression: str, dialect: str) -> str:
    """Return the text box's content with its expression replaced by another.

    If the text around it cannot hold the new expression, return that expression alone.
    """
    text = rewrite(state.expression, expression, DIALECTS.get(state.dialect))
    is_foreign = named_by(state.expression).dialect not in (None, dialect)
    if is_foreign and not parse_text_box(replace(state, expression=text, dialect="")):
        return expression  # the file's own scheduler would refuse it
    return text


def would_lose_paste(state: State, reading: Reading | None, built: Parsed) -> bool:
    """Whether writing `built` into the box would drop the code or the file around the schedule.

    `built` is the schedule as edited in the page's field controls. `reading` is the parsed text
    box, or None if that is invalid.
    """
    if reading and not as_written_alone(reading.parsed):
        return True
    return would_replace_paste(state, reading, built.expression, built.dialect.name)


def would_replace_paste(
    state: State, reading: Reading | None, expression: str, dialect: str
) -> bool:
    """Whether the box has code or a file around its schedule that cannot hold `expression`.

    For example, a CronJob has room for one line only. `reading` is the parsed text box, or None if
    that is invalid.
    """
    text = state.expression
    if (reading and reading.parsed.as_pasted == text.strip()) or LINK.fullmatch(text):
        return False
    named = named_by(text)
    # A call such as `crontab(hour=9)` is all schedule too, but unlike `cron(...)` it is code.
    is_code = named.dialect and not DIALECTS[named.dialect].wrapper and "(" in text
    unquoted = text.strip().strip("\"'`")
    is_bare = not is_code and named.span and text[slice(*named.span)] in (text.strip(), unquoted)
    is_half_typed = not (reading or named.dialect or "\n" in text.strip() + expression)
    if is_bare or is_half_typed or (not reading and looks_like_words(text)):
        return False
    return with_expression(state, expression, dialect) == expression
