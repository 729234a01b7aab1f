"""Finds the jobs in the config file of our own runner, without touching the secrets in it."""

import json
from collections.abc import Iterator

from explainer.dialects import DIALECTS, canonical_name
from explainer.dialects.runner import default_dialect
from explainer.errors import ScheduleError
from explainer.extract.config_jobs import job_from_node, known_text
from explainer.extract.file import File
from explainer.extract.formats import JSON, documents
from explainer.extract.job import Job, Product, disabled_by


def read(file: File) -> Iterator[Job]:
    apps = [config["cron"] for config in documents(file, '"jobs"')]
    jobs = [
        (app, job) for app in apps for job in app["jobs"].items if job["config"].text is not None
    ]
    for app, job in jobs:
        named = canonical_name((job["dialect"] or app["dialect"]).text or "")
        is_known = not named or named in DIALECTS
        yield job_from_node(
            job["config"],
            named if named in DIALECTS else default_dialect(job["config"].word),
            job["timezone"] or app["timezone"],
            disabled=app["enabled"].is_false or job["enabled"].is_false,
            off_reason=disabled_by("enabled: false"),
            name=known_text(job["name"]),
            error=None if is_known else ScheduleError("unknown-dialect", value=named),
        )
    try:
        if jobs and file.path:
            json.loads(file.text)  # the runner takes no comments or trailing commas
    except json.JSONDecodeError as error:
        yield Job(error.lineno, None, error=ScheduleError("bad-syntax", format="JSON"))


PRODUCT = Product(JSON, ('"cron"',), read)
