"""Finds the schedules of Argo, Velero and CloudNativePG, which all use robfig/cron."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from explainer.extract.config_jobs import (
    job_from_node,
    manifests,
    warn_of_ignored_zone,
    with_zone_prefix,
)
from explainer.extract.file import File
from explainer.extract.formats import JSON, YAML, Node
from explainer.extract.job import Job, Product, dialect_variant, disabled_by
from explainer.extract.products.kustomize import patch_assumptions


def _read(
    kinds: tuple[str, ...], jobs_of: Callable[[Node, str | None], Iterator[Job]], file: File
) -> Iterator[Job]:
    for manifest, name in manifests(file, *kinds):
        for job in jobs_of(manifest, name):
            yield replace(job, assumed=(*job.assumed, *patch_assumptions(file, manifest)))


def _argo(manifest: Node, name: str | None) -> Iterator[Job]:
    """Yield the jobs of Argo's CronWorkflows, calendar event sources and sync windows."""
    spec = manifest["spec"]
    if manifest["kind"].text == "CronWorkflow":
        yield from _argo_jobs(spec, "Argo Workflows", "timezone", name)
    for event, calendar in spec["calendar"].pairs():
        yield from _argo_jobs(calendar, "Argo Events", "timezone", event)
    for window in spec["syncWindows"].items:
        yield from _argo_jobs(window, "Argo CD", "timeZone", name)


def _argo_jobs(owner: Node, title: str, zone_key: str, name: str | None) -> Iterator[Job]:
    dialect = dialect_variant(
        "kubernetes", title, zone_setting=zone_key, utc_by_default=title == "Argo CD"
    )
    for node in (*owner["schedule"].items, *owner["schedules"].items):
        if node.value:
            job = job_from_node(
                node,
                dialect,
                owner[zone_key],
                disabled=owner["suspend"].is_true,
                off_reason=disabled_by("suspend: true"),
                name=name,
                zone_is_exact=True,
                remarks=warn_of_ignored_zone(zone_key, owner),
            )
            yield with_zone_prefix(job)


def _velero(schedule: Node, name: str | None) -> Iterator[Job]:
    spec = schedule["spec"]
    if "velero.io" in schedule["apiVersion"].word and spec["schedule"]:
        job = job_from_node(
            spec["schedule"],
            dialect_variant("kubernetes", "Velero", zone_setting="CRON_TZ="),
            disabled=spec["paused"].is_true,
            off_reason=disabled_by("paused: true"),
            name=name,
            remarks=warn_of_ignored_zone("CRON_TZ=", spec),
        )
        yield with_zone_prefix(job)


def _cloudnative_pg(backup: Node, name: str | None) -> Iterator[Job]:
    """Yield the job of a CloudNativePG `ScheduledBackup`, whose first field is seconds."""
    spec = backup["spec"]
    if spec["schedule"]:
        yield job_from_node(
            spec["schedule"],
            dialect_variant("robfig-v1", "CloudNativePG", zone_setting=None, allows_repairs=True),
            disabled=spec["suspend"].is_true,
            off_reason=disabled_by("suspend: true"),
            name=name,
        )


_FILES, _ARGO_KINDS = (*YAML, *JSON), ("CronWorkflow", "EventSource", "AppProject")
ARGO = Product(_FILES, ("schedul",), partial(_read, _ARGO_KINDS, _argo))
VELERO = Product(_FILES, ("velero.io",), partial(_read, ("Schedule",), _velero))
CLOUDNATIVE_PG = Product(
    _FILES, ("scheduledbackup",), partial(_read, ("ScheduledBackup",), _cloudnative_pg)
)
