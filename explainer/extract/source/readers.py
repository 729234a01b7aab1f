"""One module a library, whose `READERS` are picked up. A paste and a file go through the same."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from msgspec.structs import replace

from explainer.extract.source.job import CodeJob, Reader
from explainer.extract.source.languages import ANY, SQL
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.source import Source


@cache
def _readers() -> list[Reader]:
    package = import_module("explainer.extract.products")
    names = (module.name for module in iter_modules(package.__path__, f"{package.__name__}."))
    return [each for name in names for each in getattr(import_module(name), "READERS", ())]


def jobs_in_file(source: Source) -> list[CodeJob]:
    readers = (each for each in _readers() if source.language in each.languages)
    return _in_order(job for each in readers for job in each.jobs_in(source))


def jobs_in_paste(text: str) -> list[CodeJob]:
    sql, other = Source(text, SQL), Source(text, ANY)
    jobs = (job for r in _readers() for job in r.jobs_in(sql if SQL in r.languages else other))
    return _in_order(job for job in jobs if job.dialect)


def _in_order(jobs: Iterable[CodeJob]) -> list[CodeJob]:
    # Where two readers take the same code, the first to know its scheduler counts.
    unique: dict[tuple[int, str | None], CodeJob] = {}
    for job in sorted(jobs, key=lambda job: not job.dialect):
        unique.setdefault((job.code.start, job.text), job)
    return sorted(map(_in_process_zone, unique.values()), key=lambda job: job.code.start)


def _in_process_zone(job: CodeJob) -> CodeJob:
    follows_process = not job.zone and (scheduler := job.scheduler) and not scheduler.utc_by_default
    zone = process_zone(job.code.source) if follows_process else None
    return replace(job, zone=zone) if zone else job
