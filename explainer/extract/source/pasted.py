"""Turns the jobs in pasted code into candidates."""

import re

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.candidates import Candidate
from explainer.extract.clues import naming
from explainer.extract.file import File
from explainer.extract.job import Job
from explainer.extract.products.fugit_words import cron_for, is_phrase
from explainer.extract.registry import known_kinds, mentioned_in

_CLASS_IN_YAML = r"""(?m)^[ \t]*+class: ++["']?[A-Z][\w:]*+["']?[ \t\r]*+$"""
_KEY_IN_YAML = r"""(?m)^[ \t]*+(?:cron|schedule): ++["']?((?:[^"'#\r\n]|(?<! )#)++)(?!["'],)"""


def candidates_in_code(text: str) -> list[Candidate]:
    if re.search(_CLASS_IN_YAML, text) and (keys := list(re.finditer(_KEY_IN_YAML, text))):
        return [_candidate(_in_yaml(key)) for key in keys]
    file = File("", text)
    file.text = text  # with its carriage returns, so that offsets hold
    kinds = [each for each in known_kinds().all if each.read.__module__.endswith("source.jobs")]
    found = [
        job
        for kind in mentioned_in(text.encode(errors="replace"), kinds)
        for job in kind.read(file)
    ]
    unique: dict[tuple[int, str | None], Job] = {}
    for job in sorted(found, key=lambda job: not job.dialect):
        unique.setdefault((job.line, job.text), job)
    return [_candidate(job) for job in sorted(unique.values(), key=lambda job: job.line)]


def _in_yaml(key: re.Match[str]) -> Job:
    written = key[1].strip()
    line = cron_for(written) if is_phrase(written) else written
    error = None if line else ScheduleError("own-syntax")
    return Job(1, line, "fugit", span=key.span(1), is_verbatim=line == written, error=error)


def _candidate(job: Job) -> Candidate:
    start, end = job.span or (0, 0)
    refusal = job.error.code if job.error else None
    if job.disabled and job.text is None and not refusal:
        refusal = "no-schedule"
    return Candidate(
        job.text or "",
        start,
        is_literal=job.text is not None,
        clue=naming(job.scheduler) if job.scheduler else None,
        zone=replace(job.zone, at=job.zone.at or start) if job.zone else None,
        code_end=None if job.is_verbatim else end,
        respell=job.respell,
        job=job,
        is_disabled=job.disabled,
        refusal=refusal,
    )
