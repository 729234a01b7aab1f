"""Finds the schedules of the CI services Azure Pipelines and GitHub Actions."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.errors import ScheduleError
from explainer.extract.comments import comment_beside
from explainer.extract.config_jobs import job_from_node, known_text, warn_of_ignored_zone
from explainer.extract.file import File
from explainer.extract.formats import ABSENT, YAML, Node, documents
from explainer.extract.job import Job, Product, dialect_variant
from explainer.extract.shell.job_scripts import with_workflow

_AZURE = dialect_variant(
    "azure-functions",
    "Azure Pipelines",
    fields=DIALECTS["azure-functions"].fields[-5:],
    optional=(),
    zone_place="none",
    utc_by_default=True,
)
_FOREIGN_KEYS = ("class", "klass", "command", "job", "displayname", "branches")
_AZURE_KEYS = ("steps", "jobs", "stages", "pool", "extends", "trigger", "pr")


def read_azure_pipelines(file: File) -> Iterator[Job]:
    """Yield the jobs under `schedules:` in an Azure Pipelines file. They run in UTC."""
    for pipeline in documents(file, "cron"):
        for item in (pipeline["schedules"] or (ABSENT if file.path else pipeline)).items:
            is_pipeline = item.loosely("branches", "displayname") or pipeline.loosely(*_AZURE_KEYS)
            if item["cron"].text is not None and (is_pipeline or "pipeline" in file.name):
                yield job_from_node(item["cron"], _AZURE, name=known_text(item["displayName"]))


def read_github(file: File) -> Iterator[Job]:
    """Yield the jobs under `on.schedule` in a GitHub workflow, and report misplaced ones."""
    for workflow in documents(file) if "cron" in file.text or ".github" in file.own_path else ():
        schedule, name = (
            workflow["on"]["schedule"],
            known_text(workflow["name"]) or file.name or None,
        )
        if not (schedule or file.path or workflow["jobs"]):
            schedule = _items_in_snippet(workflow)
        for item in schedule.items:
            if item["cron"] and item is not schedule:
                remarks = warn_of_ignored_zone("timezone", item, workflow["on"])
                job = job_from_node(item["cron"], "github", item["timezone"], name=name)
                job = with_workflow(job, workflow)
                yield replace(job, remarks=remarks, comment=_comment(file, job, schedule))
            elif item.value and not item.loosely("timezone").text:
                error = ScheduleError("misplaced-schedule", example="- cron: '…'")
                yield replace(job_from_node(item["cron"] or item, "github", error=error), text=None)
        if workflow["on"] and workflow["jobs"]:
            beside = workflow["schedule"], *(n["schedule"] for _, n in workflow["on"].pairs())
            for cron in filter(None, (item["cron"] for node in beside for item in node.items)):
                error = ScheduleError("misplaced-setting", example="on.schedule")
                yield job_from_node(cron, "github", error=error)


def _items_in_snippet(top: Node) -> Node:
    """Return the `- cron:` items of a pasted GitHub workflow that lacks its `on:` line."""
    lists = (each for each in (top, top[""], top["schedule"]) if isinstance(each.value, list))
    items = (item for each in lists for item in each.items if item["cron"].text)
    # Ansible writes `- cron: name=tidy minute=5`, and other products have other keys beside it.
    own = [
        item
        for item in items
        if not re.match(r"[a-z_]+=", item["cron"].text or "") and not item.loosely(*_FOREIGN_KEYS)
    ]
    return Node(own, 1)


def _comment(file: File, job: Job, schedule: Node) -> str | None:
    """Return the comment for a GitHub workflow's only schedule, on its line or at `schedule:`.

    Return None if there is none, or unless the job is the only one and directly follows that line.
    """
    is_lone = len(schedule.items) == 1 and not job.file and job.line > 1
    if is_lone and file.lines[job.line - 2].lstrip().startswith("schedule:"):
        return comment_beside(file, job.line) or comment_beside(file, job.line - 1)
    return None


AZURE_PIPELINES = Product(YAML, ("schedules", "displayname"), read_azure_pipelines)
GITHUB = Product(YAML, ("schedul", "- cron"), read_github)
