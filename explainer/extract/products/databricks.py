"""Finds the schedules of Databricks jobs in a bundle, the API's JSON or Terraform."""

from collections.abc import Iterator

from explainer.extract.config_jobs import job_from_node, known_text
from explainer.extract.file import File
from explainer.extract.formats import JSON, YAML, Node, documents, mappings
from explainer.extract.job import Job, Product, dialect_variant, disabled_by


def read(file: File) -> Iterator[Job]:
    for schedule in mappings(file):
        if schedule["quartz_cron_expression"] and not schedule["quartz_cron_expression"]["type"]:
            filled = schedule.filled(lambda node: file.parsed(_variables).get(node.text or ""))
            yield job_from_node(
                filled["quartz_cron_expression"],
                dialect_variant(
                    "quartz", "Databricks", shortest_interval=10, zone_setting="timezone_id"
                ),
                filled["timezone_id"],
                disabled=filled["pause_status"].word == "paused",
                off_reason=disabled_by("pause_status: PAUSED"),
                name=known_text(schedule.outer["name"]),
            )


def _variables(file: File) -> dict[str, Node]:
    """Map each `${var.NAME}` reference of a Databricks bundle to that variable's default."""
    bundles = (*file.nearest("databricks.yml"), file)
    variables = (
        pair for each in bundles for top in documents(each) for pair in top["variables"].pairs()
    )
    return {f"${{var.{name}}}": each["default"] for name, each in variables}


PRODUCT = Product((*YAML, *JSON, "*.tf"), ("quartz_cron_expression",), read)
