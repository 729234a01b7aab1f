"""Finds the Serverless Framework's schedule events, whose syntax depends on the cloud provider."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem

from msgspec.structs import replace

from explainer.extract.assumptions import default_assumption
from explainer.extract.config_jobs import job_from_node
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, YAML, Node, documents, mappings
from explainer.extract.job import Job, Product, dialect_variant
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.products.aws import aws_jobs

_OWN_SETTING = lazy_regex(r"""\$\{self:([\w.-]++)(?:, *+["']([^"']*+)["'])?\}""")


def read(file: File) -> Iterator[Job]:
    for event in mappings(file, "events"):
        if event.key != "events" or not event["schedule"] or event.outer["events"] is event:
            continue
        # Functions are often kept in files of their own, beside the service's.
        tops = (each for f in (file, *file.nearest("serverless.y*ml")) for each in documents(f))
        top = next((each for each in tops if each["provider"]), ABSENT)
        provider = top["provider"]["name"].word or top["provider"].word
        if provider or event.outer["handler"] or re.search(r"(?:cron|rate)\(", file.text):
            yield from _event_jobs(event, top, provider or "aws")


def _event_jobs(event: Node, top: Node, provider: str) -> Iterator[Job]:
    schedule = event["schedule"].filled(lambda node: _setting(top, node))
    name = event.outer.key
    has_zones = schedule["method"].word == "scheduler" or any(
        "local-schedule" in plugin.word for plugin in top["plugins"].items
    )
    for rate in schedule["rate"].items or [schedule]:
        if provider == "aws":
            service = "scheduler" if has_zones else "events::rule"
            yield from aws_jobs(rate, service, schedule, name, "method: scheduler")
        elif rate.text:
            alarms = dialect_variant("nestjs", "OpenWhisk", utc_by_default=True)
            job = job_from_node(rate, alarms if provider == "openwhisk" else None, name=name)
            yield replace(job, text=job.text and re.sub(r"^cron\((.*)\).*", r"\1", job.text))


def _setting(top: Node, node: Node) -> Node | None:
    if not (found := _OWN_SETTING.fullmatch(node.text or "")):
        return None
    value = reduce(getitem, found[1].split("."), top)
    return value or (
        Node(found[2], 1, assumed=(default_assumption(found[1], found[2]),)) if found[2] else None
    )


PRODUCT = Product((*YAML, "serverless*.json"), ("schedul",), read)
