"""The jobs in pasted code, as candidates like any other."""

from msgspec.structs import replace

from explainer.extract.candidates import Candidate
from explainer.extract.clues import naming
from explainer.extract.job import Job
from explainer.extract.source.job import CodeJob
from explainer.extract.source.readers import jobs_in_paste


def candidates_in_code(text: str) -> list[Candidate]:
    return [_candidate(job) for job in jobs_in_paste(text)]


def _candidate(job: CodeJob) -> Candidate:
    at, refusal = _offset_of_text(job), job.refusal
    if job.ends:  # runs after the end would be listed
        refusal = "own-syntax"
    elif job.is_disabled and job.text is None and not refusal:
        refusal = "no-schedule"
    return Candidate(
        job.text or "",
        job.code.start if at is None else at,
        is_literal=job.text is not None,
        clue=naming(job.scheduler) if job.scheduler else None,
        zone=replace(job.zone, at=job.zone.at or job.code.start) if job.zone else None,
        code_end=job.code.end if at is None else None,
        respell=job.respell,
        job=Job(traits=job.traits, is_conditional=job.is_conditional),
        is_disabled=job.is_disabled,
        refusal=refusal,
    )


def _offset_of_text(job: CodeJob) -> int | None:
    """Where it stands as it is: in a string, or as a placeholder's default."""
    if not (value := job.value) or job.text is None:
        return None
    at = value.source.text.find(job.text, value.start + value.is_string, value.end)
    return at if at >= 0 else None
