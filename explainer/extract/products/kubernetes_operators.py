"""Finds the schedules of Argo, Velero and CloudNativePG, which all use robfig/cron."""

from collections.abc import Iterator

from explainer.extract.config_jobs import (
    job_from_node,
    manifests,
    warn_of_ignored_zone,
    with_zone_prefix,
)
from explainer.extract.file import File
from explainer.extract.formats import JSON, YAML, Node
from explainer.extract.job import Job, Product, dialect_variant, disabled_by


def read_argo(file: File) -> Iterator[Job]:
    """Yield the jobs of Argo's CronWorkflows, calendar event sources and sync windows."""
    for workflow, name in manifests(file, "CronWorkflow"):
        yield from _argo_jobs(workflow["spec"], "Argo Workflows", "timezone", name)
    for source, _ in manifests(file, "EventSource"):
        for name, calendar in source["spec"]["calendar"].pairs():
            yield from _argo_jobs(calendar, "Argo Events", "timezone", name)
    for project, name in manifests(file, "AppProject"):
        for window in project["spec"]["syncWindows"].items:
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


def read_velero(file: File) -> Iterator[Job]:
    for schedule, name in manifests(file, "Schedule"):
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


def read_cloudnative_pg(file: File) -> Iterator[Job]:
    """Yield a job for each CloudNativePG `ScheduledBackup`, whose first field is seconds."""
    for backup, name in manifests(file, "ScheduledBackup"):
        spec = backup["spec"]
        if not spec["schedule"]:
            continue
        dialect = dialect_variant(
            "robfig-v1", "CloudNativePG", zone_setting=None, allows_repairs=True
        )
        yield job_from_node(
            spec["schedule"],
            dialect,
            disabled=spec["suspend"].is_true,
            off_reason=disabled_by("suspend: true"),
            name=name,
        )


ARGO = Product((*YAML, *JSON), ("schedul",), read_argo)
VELERO = Product((*YAML, *JSON), ("velero.io",), read_velero)
CLOUDNATIVE_PG = Product((*YAML, *JSON), ("scheduledbackup",), read_cloudnative_pg)
