"""Argo, Velero and CloudNativePG, which take Kubernetes' grammar and a `CRON_TZ=` prefix."""

from collections.abc import Iterator

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.extract.configs import (
    borrowed,
    manifests,
    schedule_at,
    unread_zone,
    with_zone_prefix,
)
from explainer.extract.file import File
from explainer.extract.formats import JSON, YAML, Node
from explainer.extract.job import Job, Product, Remark
from explainer.syntax.fields import SECOND


def read_argo(file: File) -> Iterator[Job]:
    """Its cron workflows, calendar events and sync windows."""
    for workflow, name in manifests(file, "CronWorkflow"):
        yield from _in_argo(workflow["spec"], "Argo Workflows", "timezone", name)
    for source, _ in manifests(file, "EventSource"):
        for name, calendar in source["spec"]["calendar"].pairs():
            yield from _in_argo(calendar, "Argo Events", "timezone", name)
    for project, name in manifests(file, "AppProject"):
        for window in project["spec"]["syncWindows"].items:
            yield from _in_argo(window, "Argo CD", "timeZone", name)


def _in_argo(owner: Node, title: str, zone_key: str, name: str | None) -> Iterator[Job]:
    dialect = borrowed(
        "kubernetes", title, zone_setting=zone_key, utc_by_default=title == "Argo CD"
    )
    for node in (*owner["schedule"].items, *owner["schedules"].items):
        if node.value:
            found = schedule_at(
                node,
                dialect,
                owner[zone_key],
                disabled=owner["suspend"].is_true,
                name=name,
                zone_is_exact=True,
                remarks=unread_zone(zone_key, owner),
            )
            yield with_zone_prefix(found)


def read_velero(file: File) -> Iterator[Job]:
    for schedule, name in manifests(file, "Schedule"):
        spec = schedule["spec"]
        if "velero.io" in schedule["apiVersion"].word and spec["schedule"]:
            found = schedule_at(
                spec["schedule"],
                borrowed("kubernetes", "Velero", zone_setting="CRON_TZ="),
                disabled=spec["paused"].is_true,
                name=name,
                remarks=unread_zone("CRON_TZ=", spec),
            )
            yield with_zone_prefix(found)


def read_cloudnative_pg(file: File) -> Iterator[Job]:
    """In robfig/cron 1, seconds come first and the weekday is optional."""
    for backup, name in manifests(file, "ScheduledBackup"):
        spec = backup["spec"]
        if not spec["schedule"]:
            continue
        found = schedule_at(spec["schedule"], None, disabled=spec["suspend"].is_true, name=name)
        text = (found := with_zone_prefix(found)).text or ""
        # An alias stands for five fields, so it keeps the record without seconds.
        fields = (SECOND,) * (not text.startswith("@")) + DIALECTS["kubernetes"].fields
        dialect = borrowed("kubernetes", "CloudNativePG", fields=fields, shortest_interval=1)
        if len(words := text.split()) == 5:
            remark = Remark("seconds-come-first", fix=" ".join(["0", *words]))
            found = replace(found, text=f"{text} *", remarks=(remark,))
        yield replace(found, dialect=dialect)


ARGO = Product((*YAML, *JSON), ("schedul",), read_argo)
VELERO = Product((*YAML, *JSON), ("velero.io",), read_velero)
CLOUDNATIVE_PG = Product((*YAML, *JSON), ("scheduledbackup",), read_cloudnative_pg)
