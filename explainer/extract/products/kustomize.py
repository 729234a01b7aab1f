"""Finds the CronJobs that Kustomize builds, whose schedule and zone may be in separate patches."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION
from explainer.extract.config_jobs import job_from_node
from explainer.extract.file import File, Project
from explainer.extract.formats import JSON, YAML, Node, documents
from explainer.extract.job import Job, Product, Remark, Zone, disabled_by
from explainer.extract.kustomizations import (
    NAMES,
    CronJob,
    Layer,
    cron_jobs,
    may_be_patched,
    may_patch_jobs,
    merged_spec,
    patched_by_gitops,
)
from explainer.extract.shell.job_scripts import with_container

_COMMAND = "kustomize build ."
_Source = tuple[str, int, str | None]  # the path, line and name of a manifest or a patch


def read(file: File) -> Iterator[Job]:
    distinct: dict[object, Job] = {}  # one patch may give many jobs the same runs
    is_component = any(top["kind"].text == "Component" for top in documents(file))
    for cron_job in file.parsed(cron_jobs) if may_patch_jobs(file) else ():
        if where := _own_change(cron_job, file):
            spec = merged_spec(cron_job.layers)
            job = _as_built(replace(where, value=spec["schedule"].value), cron_job, file)
            # A kustomization that uses this component tells more of the same job.
            job = replace(job, drop_if_used_elsewhere=is_component and job.zone_is_unknown)
            distinct.setdefault((spec["schedule"], _timing_settings(cron_job.layers)), job)
    yield from distinct.values()


def read_patch(file: File) -> Iterator[Job]:
    """Yield the jobs whose schedule is set by a JSON patch file that a kustomization lists."""
    for top in documents(file):
        for step in top.items:
            if (path := step["path"].text) in ("/spec", "/spec/schedule"):
                schedule = step["value"]["schedule"] if path == "/spec" else step["value"]
                yield from kustomized_jobs(file, top, schedule) or ()


def kustomized_jobs(file: File, top: Node, schedule: Node) -> list[Job] | None:
    """Return the jobs, as Kustomize builds them, whose schedule is in this manifest or patch.

    Returns None if no kustomization lists the file. A schedule that a later patch replaces gives no
    job.
    """
    owner, source = file.parsed(_owner), _source(file, top)
    if not (owner and (jobs := owner.parsed(_jobs_by_source).get(source))):
        return None
    file.claimed_lines.add(schedule.line)
    distinct: dict[object, Job] = {}
    for cron_job in jobs:
        origin = _origin(cron_job)
        if origin and _source(origin.file, origin.top) == source and not cron_job.is_deleted:
            distinct.setdefault(
                _timing_settings(cron_job.layers), _as_built(schedule, cron_job, owner)
            )
    return list(distinct.values())


def unlisted_manifest_assumptions(file: File) -> tuple[Remark, ...]:
    """Return a note if a CronJob manifest that no kustomization builds may not run as written.

    If Flux or Argo CD may patch it, the note says so. Otherwise, if a kustomization is beside it or
    mentions it, the note says that it is conditional. With neither, the result is empty.
    """
    if _is_patched_by_gitops(file):
        return (Remark("overlay"),)
    return (CONDITION,) if file.parsed(_owner) or any(file.beside(*NAMES)) else ()


def patch_assumptions(file: File, manifest: Node) -> tuple[Remark, ...]:
    """Return a note if a kustomization may change when an object other than a CronJob runs."""
    is_patched = file.project and may_be_patched(file.project, manifest)
    return (Remark("overlay"),) if is_patched else ()


def _is_patched_by_gitops(file: File) -> bool:
    return bool(file.project and file.path.startswith(patched_by_gitops(file.project)))


def _as_built(schedule: Node, cron_job: CronJob, kustomization: File) -> Job:
    spec, origin = merged_spec(cron_job.layers), _origin(cron_job)
    job = job_from_node(
        schedule,
        "kubernetes",
        spec["timeZone"],
        disabled=spec["suspend"].is_true and not _is_doubtful(cron_job.layers),
        off_reason=disabled_by("suspend: true"),
        name=cron_job.names[0] or None,
        zone_is_exact=True,
        rendered_by=_COMMAND,
    )
    job = with_container(job, spec["jobTemplate"]["spec"]["template"]["spec"])
    if spec["timeZone"].text == "":
        job = replace(job, zone=Zone(""))  # which Kubernetes refuses
    if _is_doubtful(cron_job.layers):
        return replace(job, error=ScheduleError("placeholder", command=_COMMAND))
    annotations = (layer.top["metadata"]["annotations"] for layer in cron_job.layers)
    if any(
        each["config.kubernetes.io/local-config"].word not in ("", "false") for each in annotations
    ):
        job = replace(job, assumed=(*job.assumed, CONDITION))  # Kustomize leaves it out
    changed = _changed_by_overlays(kustomization.project) if kustomization.project else set()
    if origin and (
        (kustomization.path, _source(origin.file, origin.top)) in changed
        or _is_patched_by_gitops(origin.file)
    ):
        return replace(job, assumed=(*job.assumed, Remark("overlay")))
    return job


def _own_change(cron_job: CronJob, file: File) -> Node | None:
    """Return the node where this kustomization changes when a base's CronJob runs, or None."""
    if cron_job.is_deleted or not (origin := _origin(cron_job)):
        return None
    if origin.is_own_patch:
        return origin.spec["schedule"]
    if (owner := _owner(origin.file)) and owner.path == file.path:
        return None  # its manifest is reported with these patches already
    inherited = [layer for layer in cron_job.layers if not layer.is_own_patch]
    before, after = merged_spec(inherited), merged_spec(cron_job.layers)
    if _is_doubtful(cron_job.layers) and not _is_doubtful(inherited):
        return next(layer.top for layer in cron_job.layers if layer.is_doubtful)
    if after["suspend"].is_true or _timing_settings(inherited) == _timing_settings(cron_job.layers):
        return None
    return after["timeZone" if before["timeZone"].text != after["timeZone"].text else "suspend"]


def _origin(cron_job: CronJob) -> Layer | None:
    return next((layer for layer in reversed(cron_job.layers) if "schedule" in layer.spec), None)


def _is_doubtful(layers: list[Layer]) -> bool:
    return any(layer.is_doubtful for layer in layers)


def _timing_settings(layers: list[Layer]) -> tuple[str | None, bool, bool]:
    spec = merged_spec(layers)
    return spec["timeZone"].text, spec["suspend"].is_true, _is_doubtful(layers)


@lru_cache(2)
def _changed_by_overlays(project: Project) -> set[tuple[str, _Source]]:
    """Return a lookup set for the CronJobs that an overlay patches.

    It pairs the path of each base kustomization that a job passes through with the path, line and
    name of each manifest or patch that the job is built from.
    """
    changed: set[tuple[str, _Source]] = set()
    paths = project.paths_under(project.root or "/", lambda path: path.endswith(NAMES))
    for file in filter(None, map(project.file, paths)):
        with suppress(ScheduleError):
            for cron_job in file.parsed(cron_jobs) if may_patch_jobs(file) else ():
                if any(layer.is_own_patch for layer in cron_job.layers):
                    sources = [_source(layer.file, layer.top) for layer in cron_job.layers]
                    changed.update((base, each) for base in cron_job.bases[:-1] for each in sources)
    return changed


def _owner(file: File) -> File | None:
    return next((each for each in file.nearest(*NAMES) if file.name in each.text), None)


def _jobs_by_source(kustomization: File) -> dict[_Source, list[CronJob]]:
    jobs: dict[_Source, list[CronJob]] = {}
    with suppress(ScheduleError):  # the kustomization is then listed as skipped
        for cron_job in kustomization.parsed(cron_jobs):
            for layer in cron_job.layers:
                jobs.setdefault(_source(layer.file, layer.top), []).append(cron_job)
    return jobs


def _source(file: File, top: Node) -> _Source:
    return file.path, top.line, top["metadata"]["name"].text


PRODUCT = Product(
    tuple(name.lower() for name in NAMES),
    ("patch", "components", "replacements", "transformers"),
    read,
)
PATCH = Product((*YAML, *JSON), ("/spec/schedule", "path: /spec"), read_patch)
