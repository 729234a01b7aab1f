"""One module a library. A paste and a file go through the same ones."""

from collections.abc import Iterable

from msgspec.structs import replace

from explainer.pastes.code.job import Job, Reader
from explainer.pastes.code.languages import ANY, SQL
from explainer.pastes.code.process_zone import process_zone
from explainer.pastes.code.readers import (
    airflow,
    apscheduler,
    azure,
    cdk,
    celery,
    hangfire,
    laravel,
    node,
    others,
    pg_cron,
    quartz,
    ruby,
    spring,
)
from explainer.pastes.code.source import Source

_LIBRARIES = (
    *(airflow, apscheduler, azure, cdk, celery, hangfire, laravel),
    *(node, pg_cron, quartz, ruby, spring, others),
)
_READERS: list[Reader] = [reader for library in _LIBRARIES for reader in library.READERS]


def jobs_in_file(source: Source) -> list[Job]:
    readers = [each for each in _READERS if source.language in each.languages]
    return _in_order(job for each in _called_for(readers, source.text) for job in each.read(source))


def jobs_in_paste(text: str) -> list[Job]:
    sources = {SQL: Source(text, SQL), ANY: Source(text, ANY)}
    return _in_order(
        job
        for reader in _called_for(_READERS, text)
        for job in reader.read(sources.get(reader.languages[0], sources[ANY]))
        if job.dialect
    )


def _called_for(readers: Iterable[Reader], text: str) -> list[Reader]:
    return [reader for reader in readers if any(word in text for word in reader.words)]


def _in_order(jobs: Iterable[Job]) -> list[Job]:
    """Where two readers take the same code, the earlier one counts."""
    unique: dict[tuple[int, str | None], Job] = {}
    for job in jobs:
        unique.setdefault((job.code.start, job.text), job)
    return sorted(map(_in_process_zone, unique.values()), key=lambda job: job.code.start)


def _in_process_zone(job: Job) -> Job:
    if job.zone or not job.scheduler or job.scheduler.utc_by_default:
        return job
    return replace(job, zone=process_zone(job.code.source))
