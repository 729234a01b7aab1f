"""Kustomize, whose patches may set a CronJob's schedule in one place and its zone in another."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION
from explainer.extract.configs import schedule_at
from explainer.extract.file import File, Project
from explainer.extract.formats import JSON, YAML, Node, documents
from explainer.extract.job import Job, Product, Remark, Zone, off_by
from explainer.extract.kustomizations import (
    NAMES,
    CronJob,
    Layer,
    cron_jobs,
    may_patch_jobs,
    patched_on_delivery,
    spec_of,
)
from explainer.extract.shell.hosts import with_container

_COMMAND = "kustomize build ."
_Source = tuple[str, int, str | None]  # the path, line and name of a manifest or a patch


def read(file: File) -> Iterator[Job]:
    distinct: dict[object, Job] = {}  # one patch may give many jobs the same runs
    is_component = any(top["kind"].text == "Component" for top in documents(file))
    for job in file.parsed(cron_jobs) if may_patch_jobs(file) else ():
        if where := _own_change(job, file):
            spec = spec_of(job.layers)
            found = _as_built(replace(where, value=spec["schedule"].value), job, file)
            # A kustomization that uses this component tells more of the same job.
            found = replace(found, is_spare=is_component and found.zone_is_unknown)
            distinct.setdefault((spec["schedule"], _circumstances(job.layers)), found)
    yield from distinct.values()


def read_patch(file: File) -> Iterator[Job]:
    """Read a file of JSON patch steps, so that the fallback does not guess at its schedule."""
    for top in documents(file):
        for step in top.items:
            if (path := step["path"].text) in ("/spec", "/spec/schedule"):
                schedule = step["value"]["schedule"] if path == "/spec" else step["value"]
                yield from built_from(file, top, schedule) or ()


def built_from(file: File, top: Node, schedule: Node) -> list[Job] | None:
    """Return the jobs that get their schedule from this manifest or patch, once it is built.

    None if no kustomization lists it. A schedule that a later patch replaces gives no job.
    """
    owner, source = file.parsed(_owner), _source(file, top)
    if not (owner and (jobs := owner.parsed(_jobs_by_source).get(source))):
        return None
    file.taken.add(schedule.line)
    distinct: dict[object, Job] = {}
    for job in jobs:
        origin = _origin(job)
        if origin and _source(origin.file, origin.top) == source and not job.is_deleted:
            distinct.setdefault(_circumstances(job.layers), _as_built(schedule, job, owner))
    return list(distinct.values())


def assumed_of_unlisted(file: File) -> tuple[Remark, ...]:
    """Return what a manifest's job rests on, if its kustomization does not build it."""
    if _is_patched_on_delivery(file):
        return (Remark("overlay"),)
    return (CONDITION,) if file.parsed(_owner) or any(file.beside(*NAMES)) else ()


def _is_patched_on_delivery(file: File) -> bool:
    return bool(file.project and file.path.startswith(patched_on_delivery(file.project)))


def _as_built(schedule: Node, job: CronJob, kustomization: File) -> Job:
    spec, origin = spec_of(job.layers), _origin(job)
    found = schedule_at(
        schedule,
        "kubernetes",
        spec["timeZone"],
        disabled=spec["suspend"].is_true and not _is_doubtful(job.layers),
        off_reason=off_by("suspend: true"),
        name=job.names[0] or None,
        zone_is_exact=True,
        rendered_by=_COMMAND,
    )
    found = with_container(found, spec["jobTemplate"]["spec"]["template"]["spec"])
    if spec["timeZone"].text == "":
        found = replace(found, zone=Zone(""))  # which Kubernetes refuses
    if _is_doubtful(job.layers):
        return replace(found, error=ScheduleError("placeholder", command=_COMMAND))
    changed = _changed_by_overlays(kustomization.project) if kustomization.project else set()
    if origin and (
        (kustomization.path, _source(origin.file, origin.top)) in changed
        or _is_patched_on_delivery(origin.file)
    ):
        return replace(found, assumed=(*found.assumed, Remark("overlay")))
    return found


def _own_change(job: CronJob, file: File) -> Node | None:
    """Return the node at which this kustomization gives a job other runs than its base does."""
    if job.is_deleted or not (origin := _origin(job)):
        return None
    if origin.is_own_patch:
        return origin.spec["schedule"]
    if (owner := _owner(origin.file)) and owner.path == file.path:
        return None  # its manifest is reported with these patches already
    inherited = [layer for layer in job.layers if not layer.is_own_patch]
    before, after = spec_of(inherited), spec_of(job.layers)
    if _is_doubtful(job.layers) and not _is_doubtful(inherited):
        return next(layer.top for layer in job.layers if layer.is_doubtful)
    if after["suspend"].is_true or _circumstances(inherited) == _circumstances(job.layers):
        return None
    return after["timeZone" if before["timeZone"].text != after["timeZone"].text else "suspend"]


def _origin(job: CronJob) -> Layer | None:
    return next((layer for layer in reversed(job.layers) if "schedule" in layer.spec), None)


def _is_doubtful(layers: list[Layer]) -> bool:
    return any(layer.is_doubtful for layer in layers)


def _circumstances(layers: list[Layer]) -> tuple[str | None, bool, bool]:
    spec = spec_of(layers)
    return spec["timeZone"].text, spec["suspend"].is_true, _is_doubtful(layers)


@lru_cache(2)
def _changed_by_overlays(project: Project) -> set[tuple[str, _Source]]:
    """List the jobs that an overlay changes, each as its base's path and its schedule's source."""
    changed: set[tuple[str, _Source]] = set()
    paths = project.paths_under(project.root or "/", lambda path: path.endswith(NAMES))
    for file in filter(None, map(project.file, paths)):
        with suppress(ScheduleError):
            for job in file.parsed(cron_jobs) if may_patch_jobs(file) else ():
                if any(layer.is_own_patch for layer in job.layers):
                    sources = [_source(layer.file, layer.top) for layer in job.layers]
                    changed.update((base, each) for base in job.bases[:-1] for each in sources)
    return changed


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


PRODUCT = Product(
    tuple(name.lower() for name in NAMES),
    ("patch", "components", "replacements", "transformers"),
    read,
)
PATCH = Product((*YAML, *JSON), ("/spec/schedule", "path: /spec"), read_patch)
