"""Finds Spring's `@Scheduled` and `CronTrigger`, filling in `${...}` from the app's settings."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.assumptions import default_assumption
from explainer.extract.config_jobs import job_from_node
from explainer.extract.file import File
from explainer.extract.formats import mappings
from explainer.extract.job import Job, Product, Remark, Zone, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.placeholders import placeholder_name
from explainer.extract.source.configuration import setting, setting_assumptions
from explainer.extract.source.jobs import code_product, job_from_code, jobs_from_expression
from explainer.extract.source.languages import JAVA, KOTLIN
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import evaluate_string
from explainer.extract.source.zones import evaluate_zone

_INNERMOST = lazy_regex(r"\$\{([^${}:]*+)(?::([^${}]*+))?\}")
_SWITCHED_OFF = ("", "-", "off", "disabled")  # the words are Quarkus's


def read(source: Source) -> Iterator[Job]:
    dialect = _dialect_of_annotation(source)
    for call in source.calls(r"(?:@|\.|(?<=[\[ ]))Scheduled"):
        zone = call.argument(None, "zone", "zoneId", "timeZone")
        cron = call.keywords.get("cron")
        if cron and cron.masked.endswith("CRON_DISABLED"):
            yield job_from_code(
                cron, None, dialect, disabled=True, off_reason=disabled_by("CRON_DISABLED")
            )
        else:
            yield from jobs_with_settings(cron, dialect, zone)
    if source.has(r"springframework\.scheduling\.(?:support|config)|new CronTrigger\(\""):
        for call in source.calls("CronTrigger"):
            if 0 < len(call.positional) < 3 and not source.has(r"org\.quartz"):
                yield from jobs_with_settings(call.argument(0), "spring", call.argument(1))
        for call in source.calls("addCronTask"):
            yield from jobs_with_settings(call.argument(1), "spring", None)


def _dialect_of_annotation(source: Source) -> str | None:
    """Return the dialect of a file's `@Scheduled`: "spring", or "quartz" for Quarkus's default.

    Return None for Micronaut, and for Quarkus with another `cron-type`, whose rules are not known.
    """
    if source.has(r"import io\.micronaut\."):
        return None
    if not source.has(r"import io\.quarkus\."):
        return "spring"
    cron_type = setting(source.file, "quarkus.scheduler.cron-type") or "QUARTZ"
    return "quartz" if cron_type.upper() == "QUARTZ" else None


def jobs_with_settings(
    cron: Code | None, dialect: str | None, zone_code: Code | None
) -> Iterator[Job]:
    """Yield the job for a JVM schedule and zone, filling in `${...}` from the app's settings."""
    if not cron:
        return
    source, zone = cron.source, evaluate_zone(zone_code)
    if zone and zone.name and "{" in zone.name:
        name, assumed = _fill_placeholders(zone.name, source)
        zone = (
            None if name == "" else Zone(name, assumed=assumed, needs=placeholder_name(zone.name))
        )
    for job in jobs_from_expression(cron, dialect, zone, _text, assumed_by=_defaults):
        if job.text in _SWITCHED_OFF:
            reason = disabled_by(f'cron = "{job.text}"')
            job = replace(job, text=None, is_verbatim=False, disabled=True, off_reason=reason)
        yield job


def _text(value: Code) -> str | None:
    text = evaluate_string(value)
    return _fill_placeholders(text, value.source)[0] if text else None


def _defaults(value: Code) -> tuple[Remark, ...]:
    return _fill_placeholders(evaluate_string(value) or "", value.source)[1]


def _fill_placeholders(text: str, source: Source) -> tuple[str | None, tuple[Remark, ...]]:
    """Replace each `${name:default}` with its setting or default, and list what was assumed.

    The text is None if a placeholder has no value.
    """
    text = re.sub(r"^\{([\w.-]++)\}$", r"${\1}", text)  # Quarkus's short form
    assumed: list[Remark] = []
    for _ in range(10):
        if not (found := _INNERMOST.search(text)):
            return None if "{" in text else text, tuple(assumed)
        value = setting(source.file, found[1])
        if value is not None:
            assumed += setting_assumptions(source.file, found[1])
        elif (value := found[2]) is not None:
            assumed.append(default_assumption(found[1], value))
        if value is None or len(text) > 1000:
            break
        text = text[: found.start()] + value + text[found.end() :]
    return None, ()


_SIGNS = ("Scheduled", "CronTrigger", "addCronTask")
PRODUCT = code_product(read, (JAVA, KOTLIN), ("cron",), _SIGNS)


def read_xml(file: File) -> Iterator[Job]:
    for task in mappings(file, "task:scheduled"):
        if task.key == "task:scheduled" and task["cron"]:
            yield job_from_node(task["cron"], "spring", name=task["method"].text)


XML = Product(("*.xml",), ("task:scheduled",), read_xml)
