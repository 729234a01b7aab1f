"""Schedules in text that no parser of whole files takes, found as they are in a paste."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.candidates import Candidate, candidates_among
from explainer.extract.file import File
from explainer.extract.job import Job
from explainer.extract.scanner import scan


def scanned(file: File, root: str = "file") -> list[Job]:
    """Scans the text, and keeps only values whose keys mark them as schedules."""
    settings = scan(file.text, root, is_paste=False)
    return as_found(file, candidates_among(settings, False, file.text))


def as_found(file: File, candidates: Iterable[Candidate]) -> list[Job]:
    return [_as_found(file, candidate) for candidate in candidates]


def _as_found(file: File, candidate: Candidate) -> Job:
    clue, zone = candidate.clue, candidate.zone
    error = ScheduleError(candidate.refusal) if candidate.refusal else None
    if clue and clue.is_certain and clue.proper_form:
        error = ScheduleError("misplaced-schedule", example=clue.proper_form)
    elif clue and clue.own_syntax and re.match(clue.own_syntax, candidate.text[:200]):
        error = ScheduleError("own-syntax")
    return Job(
        file.line_at(candidate.at),
        candidate.text if candidate.is_literal and not error else None,
        candidate.dialect,
        replace(zone, name=None) if zone and candidate.zone_is_unknown else zone,
        disabled=candidate.is_disabled,
        error=error,
        traits=candidate.job.traits,
        is_conditional=candidate.job.is_conditional,
        is_line=candidate.is_line,
        likely_dialect=clue.dialect if clue else None,
    )
