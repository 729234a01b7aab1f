"""Kustomize, whose patches may set a CronJob's schedule in one place and its zone in another."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.configs import schedule_at
from explainer.extract.file import File
from explainer.extract.formats import Node, documents
from explainer.extract.job import Job, Product
from explainer.extract.kustomizations import NAMES, CronJob, cron_jobs, may_patch_jobs, spec_of

_Source = tuple[str, int, str | None]  # the path, line and name of a manifest or a patch


def read(file: File) -> Iterator[Job]:
    distinct: dict[object, Job] = {}  # one patch may give many jobs the same runs
    is_component = any(top["kind"].text == "Component" for top in documents(file))
    for job in file.parsed(cron_jobs) if may_patch_jobs(file) else ():
        spec = spec_of(job.layers)
        for schedule, where in _changes(job, file):
            found = schedule_at(
                replace(where, value=schedule.value),
                "kubernetes",
                spec["timeZone"],
                disabled=spec["suspend"].is_true,
                name=job.names[0] or None,
                zone_is_exact=True,
            )
            # A kustomization that uses this component tells more of the same job.
            found = replace(found, is_spare=is_component and found.zone_is_unknown)
            distinct.setdefault((schedule, _circumstances(spec)), found)
    yield from distinct.values()


def patched_specs(file: File, manifest: Node) -> list[tuple[str | None, Node]]:
    """The name and spec of each job that the kustomization which lists this file makes of it."""
    owner = file.parsed(_owner)
    jobs = owner.parsed(_jobs_by_source).get(_source(file, manifest), []) if owner else []
    distinct: dict[object, tuple[str | None, Node]] = {}
    for job in jobs:
        spec = spec_of(job.layers)
        distinct.setdefault(_circumstances(spec), (job.names[0] or None, spec))
    return list(distinct.values())


def _changes(job: CronJob, file: File) -> list[tuple[Node, Node]]:
    """Each schedule that this kustomization gives a job or runs differently, and where it does."""
    own = [layer.spec for layer in job.layers if layer.is_own_patch]
    if schedules := [each["schedule"] for each in own if "schedule" in each]:
        return [(each, each) for each in schedules]
    origin = next((layer for layer in reversed(job.layers) if "schedule" in layer.spec), None)
    if not origin or ((owner := _owner(origin.file)) and owner.path == file.path):
        return []  # its manifest is reported with these patches already
    before = spec_of([layer for layer in job.layers if not layer.is_own_patch])
    after = spec_of(job.layers)
    if after["suspend"].is_true or _circumstances(before) == _circumstances(after):
        return []
    is_moved = before["timeZone"].text != after["timeZone"].text
    return [(after["schedule"], after["timeZone" if is_moved else "suspend"])]


def _circumstances(spec: Node) -> tuple[str | None, bool]:
    return spec["timeZone"].text, spec["suspend"].is_true


def _owner(file: File) -> File | None:
    return next((each for each in file.nearest(*NAMES) if file.name in each.text), None)


def _jobs_by_source(kustomization: File) -> dict[_Source, list[CronJob]]:
    jobs: dict[_Source, list[CronJob]] = {}
    with suppress(ScheduleError):  # the kustomization is then listed as skipped
        for job in kustomization.parsed(cron_jobs):
            for layer in job.layers:
                jobs.setdefault(_source(layer.file, layer.top), []).append(job)
    return jobs


def _source(file: File, top: Node) -> _Source:
    return file.path, top.line, top["metadata"]["name"].text


PRODUCT = Product(NAMES, ("patch", "components"), read)
