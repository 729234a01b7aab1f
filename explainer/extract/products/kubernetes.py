"""Finds Kubernetes CronJobs in a manifest, a Helm template, Terraform or `kubectl` text."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.assumptions import default_assumption
from explainer.extract.config_jobs import job_from_node, known_text, warn_of_ignored_zone
from explainer.extract.file import File
from explainer.extract.formats import (
    ABSENT,
    JSON,
    SCRIPTS,
    UNKNOWN,
    YAML,
    Node,
    commands,
    documents,
    mappings,
)
from explainer.extract.job import Job, Product, Zone, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.products.kustomize import kustomized_jobs, unlisted_manifest_assumptions
from explainer.extract.shell import looks_like_date_test
from explainer.extract.shell.job_scripts import with_container

# A row of `kubectl get cronjob`. Older versions have no column for the zone.
_ROW = lazy_regex(
    r"(?m)^[ \t]*+(?:(?P<name>[a-z\d][\w./-]*+)[ \t]++){1,2}?"
    r"(?P<schedule>[\d*?@CT]\S*+(?: \S++){0,5}?)[ \t]++"
    r"(?:(?:<none>|(?P<zone>UTC|GMT|[A-Z]\w++/[\w/+-]++))[ \t]++)??(?P<suspend>True|False)[ \t]++\d"
)


def read(file: File) -> Iterator[Job]:
    for manifest in mappings(file, "CronJob", "kubernetes_cron_job", "jobTemplate"):
        is_terraform = manifest.outer.key.startswith("kubernetes_cron_job")
        # A paste may have lost the lines above its spec, but only a CronJob has a job template.
        is_spec = (
            not (file.path or manifest.outer["kind"] or manifest["kind"])
            and manifest["jobTemplate"]
        )
        spec = manifest if is_spec and manifest["schedule"] else manifest["spec"]
        if not (spec and (is_terraform or manifest["kind"].text == "CronJob" or spec is manifest)):
            continue
        setting = "timezone" if is_terraform else "timeZone"
        if manifest.key == "objects":
            spec = spec.filled(file.parsed(_parameters))
        inner = spec["jobTemplate"]["spec"]
        if not (schedule := spec["schedule"]):
            if (
                misplaced := manifest["schedule"]
                or inner["schedule"]
                or spec["jobTemplate"]["schedule"]
            ):
                error = ScheduleError("misplaced-setting", example="spec.schedule")
                yield job_from_node(misplaced, "kubernetes", error=error)
            continue
        remarks = warn_of_ignored_zone(
            f"spec.{setting}", spec, manifest, inner, inner["template"]["spec"]
        )
        if (built := kustomized_jobs(file, manifest, schedule)) is not None:
            yield from (replace(each, remarks=remarks) for each in built)
            continue
        # A block of a Helm template that is not followed may set the zone.
        hidden = Node(UNKNOWN, 1) if spec[UNKNOWN] else file.parsed(_included_zone)
        zone = spec[setting] or hidden
        job = job_from_node(
            schedule,
            "kubernetes",
            zone,
            disabled=spec["suspend"].is_true,
            off_reason=disabled_by("suspend: true"),
            name=known_text(manifest["metadata"]["name"]) or _name_in_chart(file, manifest),
            zone_is_exact=True,
            remarks=remarks,
        )
        job = with_container(job, inner["template"]["spec"])
        if not (is_terraform or job.disabled):
            job = replace(job, assumed=(*job.assumed, *file.parsed(unlisted_manifest_assumptions)))
        yield replace(job, zone=Zone("")) if zone.text == "" and not is_terraform else job


def _name_in_chart(file: File, manifest: Node) -> str | None:
    """Name a Helm chart's job: `fines` for `{{ .Release.Name }}-fines`, or else the chart."""
    fixed = re.sub(
        r"\$\{[^{}]*+\}|\{\{.*?\}\}|\$[A-Za-z]\w*+", "", manifest["metadata"]["name"].text or ""
    )
    chart = re.search(r"([^/]++)/templates(?:/|$)", file.folder)
    return fixed.strip("-. ") or (chart[1] if chart else None)


def read_commands(file: File) -> Iterator[Job]:
    @cache  # one line may hold many commands
    def has_date_test(line: int) -> bool:
        rest = "\n".join(file.lines[line - 1 : line + 20]).replace("\\\n", " ")
        return looks_like_date_test(rest.partition("\n")[0])

    for command in commands(file, r"\b(?:kubectl|oc)\b"):
        name = re.search(r"\b(?:cronjob|cj)[ /]([\w.-]+)", command.key)
        for spec in (each for each in command.mappings() if each["schedule"]):
            job = job_from_node(
                spec["schedule"],
                "kubernetes",
                spec["timeZone"],
                disabled=spec["suspend"].is_true,
                off_reason=disabled_by("suspend: true"),
                zone_is_exact=True,
                name=name and name[1],
            )
            yield replace(job, is_conditional=has_date_test(job.line))


def read_listing(file: File) -> Iterator[Job]:
    for row in _ROW.finditer(file.text):
        line, zone = file.line_at(row.start()), Zone(row["zone"]) if row["zone"] else None
        is_off = row["suspend"] == "True"
        job = Job(line, row["schedule"], "kubernetes", zone, row["name"])
        yield replace(job, disabled=is_off, off_reason=disabled_by("suspend: true"))


def _included_zone(file: File) -> Node:
    """Return a node with the value UNKNOWN if a Helm `.tpl` helper may set `timeZone` for the file.

    Otherwise return `ABSENT`.
    """
    helpers = file.beside("*.tpl") if "include" in file.text else ()
    return Node(UNKNOWN, 1) if any("timeZone:" in each.text for each in helpers) else ABSENT


def _parameters(file: File) -> Callable[[Node], Node | None]:
    """Return a function that resolves `${NAME}` to its default in an OpenShift template."""
    given = (each for top in documents(file) for each in top["parameters"].items)
    values = {
        f"${{{name}}}": replace(value, assumed=(default_assumption(name, value.text),))
        for name, value in ((each["name"].text, each["value"]) for each in given)
        if value.value
    }
    return lambda node: values.get(node.text or "")


PRODUCT = Product((*YAML, *JSON, "*.tf"), ("cronjob", "cron_job", "jobtemplate"), read)
KUBECTL = Product(SCRIPTS, ("schedule",), read_commands)
LISTING = Product((), ("true", "false"), read_listing)
