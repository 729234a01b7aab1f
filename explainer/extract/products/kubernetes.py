"""Kubernetes' CronJob, in a manifest, a Helm template or Terraform."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.configs import known_text, schedule_at, unread_zone
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, JSON, UNKNOWN, YAML, Node, documents, mappings
from explainer.extract.job import Job, Product, Zone
from explainer.extract.products.kustomize import patched_specs


def read(file: File) -> Iterator[Job]:
    for job in mappings(file, "CronJob", "kubernetes_cron_job"):
        if not job["spec"]:
            continue
        is_terraform = job.outer.key.startswith("kubernetes_cron_job")
        if not (is_terraform or job["kind"].text == "CronJob"):
            continue
        spec, setting = job["spec"], "timezone" if is_terraform else "timeZone"
        if job.key == "objects":
            spec = spec.filled(file.parsed(_parameters))
        inner = spec["jobTemplate"]["spec"]
        if not (schedule := spec["schedule"]):
            if misplaced := job["schedule"] or inner["schedule"] or spec["jobTemplate"]["schedule"]:
                error = ScheduleError("misplaced-setting", example="spec.schedule")
                yield schedule_at(misplaced, "kubernetes", error=error)
            continue
        remarks = unread_zone(f"spec.{setting}", spec, job, inner, inner["template"]["spec"])
        as_written = known_text(job["metadata"]["name"]), spec
        for name, final in patched_specs(file, job) or [as_written]:
            zone = final[setting] or file.parsed(_included_zone)
            found = schedule_at(
                schedule,
                "kubernetes",
                zone,
                disabled=final["suspend"].is_true,
                name=name,
                zone_is_exact=True,
                remarks=remarks,
            )
            is_empty = zone.text == "" and not is_terraform
            yield replace(found, zone=Zone("")) if is_empty else found


def _included_zone(file: File) -> Node:
    """A chart's helpers are not followed, and one of them may write the zone."""
    helpers = file.beside("*.tpl") if "include" in file.text else ()
    return Node(UNKNOWN, 1) if any("timeZone:" in each.text for each in helpers) else ABSENT


def _parameters(file: File) -> Callable[[Node], Node | None]:
    """The parameters of an OpenShift template."""
    given = (each for top in documents(file) for each in top["parameters"].items)
    values = {f"${{{each['name'].text}}}": each["value"] for each in given if each["value"].value}
    return lambda node: values.get(node.text or "")


PRODUCT = Product((*YAML, *JSON, "*.tf"), ("cronjob", "cron_job"), read)
