"""A found schedule and its zone, read as strictly as its scheduler would."""

import re
from contextlib import suppress

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.engine.timing import same_wall_times
from explainer.errors import ScheduleError
from explainer.extract import Reading
from explainer.extract.candidates import Candidate
from explainer.extract.clues import Clue, naming
from explainer.extract.interpret import read_candidate
from explainer.extract.job import Job
from explainer.extract.line_shapes import split_line
from explainer.extract.placeholders import PLACEHOLDER
from explainer.syntax import Dialect, parse_as

_JAVA_OFFSET = re.compile(r"GMT[-+]\d\d?(?::?\d\d)?")


def dialect_of(found: Job) -> Dialect | None:
    return DIALECTS[found.dialect] if isinstance(found.dialect, str) else found.dialect


def scheduler_of(found: Job, chosen: Dialect | None) -> Dialect | None:
    """A chosen scheduler wins over a crontab's daemon, but not over what another file names."""
    is_crontab_line = (found.is_line or found.command) and not found.likely_dialect
    return chosen if chosen and is_crontab_line else dialect_of(found) or chosen


def reading_of(found: Job, chosen: Dialect | None) -> Reading:
    """`chosen` is for a schedule whose file does not settle its dialect. Raises ScheduleError."""
    text, named = found.text, dialect_of(found)
    if text is None:
        raise found.error or ScheduleError("placeholder")
    if not named:
        candidate = Candidate(text, 0, is_line=found.is_line, clue=_clue(found))
        return _in_any_dialect(candidate) if not chosen else read_candidate(candidate, chosen, None)
    if (found.is_line or (chosen and found.command)) and not found.likely_dialect:
        line = text if found.is_line else f"{text} {found.command}"
        return read_candidate(Candidate(line, 0, is_line=True), chosen or named, None)
    if not found.likely_dialect:
        try:
            return Reading(parse_as(text, named), command=found.command or None)
        except ScheduleError:
            if named.fields is not DIALECTS[named.name].fields and not PLACEHOLDER.search(text):
                raise
    # Read it again as a paste, which gives better error messages than the bare parser.
    clue = naming(DIALECTS[named.name])
    reading = read_candidate(Candidate(text, 0, is_line=found.is_line, clue=clue), None, None)
    if named is DIALECTS[named.name]:
        return reading
    return replace(reading, parsed=parse_as(text, named))


def _in_any_dialect(candidate: Candidate) -> Reading:
    """Where no scheduler is named, only what all of them refuse is an error."""
    try:
        return read_candidate(candidate, None, None)
    except ScheduleError:
        readings = []
        for dialect in DIALECTS.values() if not split_line(candidate.text.strip()).command else ():
            with suppress(ScheduleError):
                readings.append(parse_as(candidate.text, dialect))
        if not readings:
            raise
    # A reading that only one rare scheduler has, or that they dispute, is no fair guess.
    for reading in readings:
        agreeing = sum(same_wall_times(reading.timing, other.timing) for other in readings)
        if agreeing > max(len(readings) / 2, 1):
            return Reading(reading)
    error = ScheduleError("own-syntax")
    error.expression = readings[0].expression
    raise error


def _clue(found: Job) -> Clue | None:
    return replace(naming(found.likely_dialect), is_certain=False) if found.likely_dialect else None
