"""The timers of hosted functions: Azure Functions, Cloudflare Workers and Vercel."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.configs import in_own_syntax, known_text, schedule_at
from explainer.extract.file import File
from explainer.extract.formats import JSON, documents, mappings
from explainer.extract.job import Job, Product, Zone
from explainer.extract.source.configuration import setting
from explainer.inputs.zones import windows_zone


def read_azure_functions(file: File) -> Iterator[Job]:
    """The timer triggers in Azure Functions' `function.json`."""
    name = file.folder.rpartition("/")[2] or None
    for binding in mappings(file):
        if binding["type"].word != "timertrigger" or not binding["schedule"].text:
            continue
        found = schedule_at(binding["schedule"], "azure-functions", name=name)
        if reference := re.fullmatch("%(.+)%", binding["schedule"].text or ""):
            found = replace(found, text=setting(file, reference[1]))
        if re.fullmatch(r"[\d.]+:\d\d:\d\d", found.text or ""):
            found = in_own_syntax(found)  # a time span
        switch = setting(file, f"AzureWebJobs.{name}.Disabled") or ""
        is_off = binding.outer["disabled"].is_true or switch.lower() in ("true", "1")
        zone = setting(file, "WEBSITE_TIME_ZONE")
        yield replace(
            found, disabled=is_off, zone=Zone(windows_zone(zone) or zone) if zone else None
        )


def read_cloudflare(file: File) -> Iterator[Job]:
    """Cloudflare Workers' cron triggers, in Wrangler's configuration or in Terraform."""
    for each in mappings(file, "crons", "_cron_trigger"):
        if each.key == "triggers" or (each["crons"] and not file.path):
            crons = [item for item in each["crons"].items if not isinstance(item.value, dict)]
        elif each.outer.key.startswith("cloudflare_worker"):
            crons = [item["cron"] or item for item in each["schedules"].items]
        else:
            continue
        for cron in crons:
            yield schedule_at(cron, "cloudflare", name=known_text(each.outer["name"]))


def read_vercel(file: File) -> Iterator[Job]:
    for config in documents(file, '"crons"'):
        for job in config["crons"].items:
            if job["schedule"] and (job["path"] or not file.path):
                name = (job["path"].text or "").partition("?")[0] or None
                yield schedule_at(job["schedule"], "vercel", name=name)


AZURE_FUNCTIONS = Product(JSON, ("timertrigger",), read_azure_functions)
CLOUDFLARE = Product(("*.toml", *JSON, "*.tf"), ("crons", "cron_trigger"), read_cloudflare)
VERCEL = Product(JSON, ("crons",), read_vercel)
