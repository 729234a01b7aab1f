"""Finds the timers of Azure Functions, Cloudflare Workers and Vercel in their config files."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.extract.config_jobs import job_from_node, known_text
from explainer.extract.file import File
from explainer.extract.formats import JSON, documents, mappings
from explainer.extract.job import Job, Product, Zone, dialect_variant, disabled_by, mark_unsupported
from explainer.extract.source.configuration import setting, setting_assumptions
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import JAVASCRIPT
from explainer.extract.source.source import Source
from explainer.extract.source.values import entries, entries_around, evaluate_string
from explainer.extract.source.zones import zone_among
from explainer.inputs.zones import windows_zone

_VERCEL_ZONED = dialect_variant("vercel", "Vercel", zone_place="setting", zone_setting="timezone")
_WORKFLOWS = dialect_variant(
    "cloudflare",
    "Cloudflare Workflows",
    undocumented=frozenset({"weekday-number"}),
    assumed_like=DIALECTS["cloudflare"],
)


def read_azure_functions(file: File) -> Iterator[Job]:
    """Yield a job for each timer trigger in an Azure Functions `function.json`."""
    name = file.folder.rpartition("/")[2] or None
    for binding in mappings(file):
        if binding["type"].word != "timertrigger" or not binding["schedule"].text:
            continue
        job = job_from_node(binding["schedule"], "azure-functions", name=name)
        if reference := re.fullmatch("%(.+)%", binding["schedule"].text or ""):
            assumed = tuple(setting_assumptions(file, reference[1]))
            job = replace(job, text=setting(file, reference[1]), assumed=assumed)
        if re.fullmatch(r"[\d.]+:\d\d:\d\d", job.text or ""):
            job = mark_unsupported(job)  # a time span
        switch = setting(file, f"AzureWebJobs.{name}.Disabled") or ""
        is_own = binding.outer["disabled"].is_true
        is_off = is_own or switch.lower() in ("true", "1")
        reason = disabled_by("disabled: true" if is_own else f"AzureWebJobs.{name}.Disabled")
        zone = setting(file, "WEBSITE_TIME_ZONE")
        yield replace(
            job,
            disabled=is_off,
            off_reason=reason,
            zone=Zone(windows_zone(zone) or zone) if zone else None,
        )


def read_cloudflare(file: File) -> Iterator[Job]:
    """Yield a job for each Cloudflare Workers cron trigger in Wrangler's config or Terraform."""
    for each in mappings(file, "crons", "_cron_trigger"):
        if each.key == "triggers" or (each["crons"] and not file.path):
            crons = [item for item in each["crons"].items if not isinstance(item.value, dict)]
        elif each.outer.key.startswith("cloudflare_worker"):
            crons = [item["cron"] or item for item in each["schedules"].items]
        else:
            continue
        for cron in crons:
            yield job_from_node(cron, "cloudflare", name=known_text(each.outer["name"]))
    for workflow in mappings(file, "class_name"):
        if workflow.key == "workflows" and workflow["class_name"]:
            for cron in workflow["schedules"].items:
                yield job_from_node(cron, _WORKFLOWS, name=known_text(workflow["name"]))


def read_vercel(file: File) -> Iterator[Job]:
    for config in documents(file, '"crons"'):
        for job in config["crons"].items:
            if job["schedule"] and (job["path"] or not file.path):
                name = (job["path"].text or "").partition("?")[0] or None
                yield job_from_node(job["schedule"], "vercel", name=name)
    for config in documents(file, '"schedules"'):
        for job in config["schedules"].items:
            if (cron := job["expression"]["cron"]) and job["target"]:
                yield job_from_node(cron, _VERCEL_ZONED, job["timezone"], name=job["name"].text)


def read_vercel_ts(source: Source) -> Iterator[Job]:
    """Yield the cron jobs of a Vercel configuration written in TypeScript (`vercel.ts`)."""
    if not (source.file.name.startswith("vercel.") or source.has("@vercel/config")):
        return
    for value in source.values_after(r"""\b(?:schedule|expression)["']?\s*+:"""):
        job = entries_around(value)
        if "path" in job:
            name = (evaluate_string(job["path"]) or "").partition("?")[0] or None
            yield from jobs_from_expression(value, "vercel", name=name)
        elif "target" in job:
            cron, zone = entries(value).get("cron"), zone_among(job, "timezone")
            yield from jobs_from_expression(
                cron, _VERCEL_ZONED, zone, name=evaluate_string(job.get("name"))
            )


AZURE_FUNCTIONS = Product(JSON, ("timertrigger",), read_azure_functions)
CLOUDFLARE = Product(
    ("*.toml", *JSON, "*.tf"), ("crons", "cron_trigger", "schedul"), read_cloudflare
)
VERCEL = Product(JSON, ("crons", "schedul"), read_vercel)
VERCEL_TS = code_product(read_vercel_ts, (JAVASCRIPT,), ("cron",), ("crons", "schedules"))
