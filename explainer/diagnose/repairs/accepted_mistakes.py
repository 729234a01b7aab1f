"""Tells the user what real cron engines do with invalid text that they accept without an error."""

from collections.abc import Iterator
from contextlib import suppress

from explainer.describe import Translator
from explainer.describe.errors import shown
from explainer.describe.sentence import describe
from explainer.dialects.defects import AcceptedMistakes, whole_item
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed, parse_as
from explainer.syntax.grammar import Rewrite

_TILDES = (whole_item(r"(\w+)~(\w+)", r"\1-\2"), whole_item(r"\w*~\w*", "*"))


def _parse_rewritten(text: str, dialect: Dialect, rewrites: tuple[Rewrite, ...]) -> Parsed | None:
    words = text.split()
    for position, spec in enumerate(dialect.layouts.get(len(words), ())):
        for rewrite in rewrites:
            words[position] = rewrite.applied(words[position], spec)
    try:
        return None if words == text.split() else parse_as(" ".join(words), dialect)
    except ScheduleError:
        return None


def silent_readings(text: str, dialect: Dialect) -> Iterator[tuple[str, Parsed | None]]:
    """Yield each cron implementation that accepts this invalid text, and the schedule it reads.

    The schedule is None if the implementation accepts the text but never runs the job.
    """
    for engine, mistakes in dialect.find_defects(AcceptedMistakes):
        parsed = _parse_rewritten(text, dialect, mistakes.readings)
        if parsed or _parse_rewritten(text, dialect, mistakes.dead_ends):
            yield engine, parsed
    if dialect.short_line_padded_by and 2 < (count := len(text.split())) < 5:
        with suppress(ScheduleError):
            yield dialect.short_line_padded_by, parse_as("* " * (5 - count) + text, dialect)
    if dialect.long_line_cut_by and len(words := text.split()) > len(dialect.fields):
        with suppress(ScheduleError):
            kept = " ".join(words[: len(dialect.fields)])
            yield dialect.long_line_cut_by, parse_as(kept, dialect)


def what_engines_do(text: str, dialect: Dialect, words: Translator) -> Iterator[str]:
    """Yield a sentence on what each cron implementation that accepts this invalid text does."""
    for engine, parsed in silent_readings(text, dialect):
        if parsed is None:
            yield words.say(
                "error",
                "{engine} accepts this without complaint, but never runs it.",
                engine=engine,
            )
        else:
            yield words.say(
                "error",
                "{engine} accepts this without complaint, but silently reads it as {meaning}: "
                "{description}.",
                engine=engine,
                meaning=shown(parsed.expression, words),
                description=describe(parsed, words.for_embedding),
            )
    if dialect.tilde_randomized_by and _parse_rewritten(text, dialect, _TILDES):
        yield words.say(
            "error",
            "{engine} takes a tilde (~) for one random value, drawn each time it reads the "
            "crontab.",
            engine=dialect.tilde_randomized_by,
        )
