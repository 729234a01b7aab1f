"""Azure Pipelines, which reads five fields as NCrontab does, in UTC."""

from collections.abc import Iterator

from explainer.files.configs import borrowed, known_text, schedule_at
from explainer.files.kind import Found, Kind
from explainer.files.project import File
from explainer.files.trees import YAML, documents
from explainer.schedulers import DIALECTS

_DIALECT = borrowed(
    "azure-functions",
    "Azure Pipelines",
    fields=DIALECTS["azure-functions"].fields[-5:],
    optional=(),
    zone_place="none",
    utc_by_default=True,
)
_OWN_KEYS = ("steps", "jobs", "stages", "pool", "extends", "trigger", "pr")


def read(file: File) -> Iterator[Found]:
    for pipeline in documents(file, "cron"):
        for item in pipeline["schedules"].items:
            is_pipeline = item.loosely("branches", "displayname") or pipeline.loosely(*_OWN_KEYS)
            if item["cron"] and (is_pipeline or "pipeline" in file.name):
                yield schedule_at(item["cron"], _DIALECT, name=known_text(item["displayName"]))


KIND = Kind(YAML, ("schedules",), read)
