"""Cloudflare Workers' cron triggers, in Wrangler's configuration or in Terraform."""

from collections.abc import Iterator

from explainer.files.configs import known_text, schedule_at
from explainer.files.kind import Found, Kind
from explainer.files.project import File
from explainer.files.trees import JSON, mappings


def read(file: File) -> Iterator[Found]:
    for each in mappings(file, "triggers", "_cron_trigger"):
        if each.key == "triggers":
            crons = each["crons"].items
        elif each.outer.key.startswith("cloudflare_worker"):
            crons = [item["cron"] or item for item in each["schedules"].items]
        else:
            continue
        for cron in crons:
            yield schedule_at(cron, "cloudflare", name=known_text(each.outer["name"]))


KIND = Kind(("*.toml", *JSON, "*.tf"), ("crons", "cron_trigger"), read)
