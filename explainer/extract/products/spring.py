"""`@Scheduled` and `CronTrigger`, with placeholders filled from the application's settings."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.job import Zone
from explainer.extract.source.job import CodeJob, Reader, jobs_from
from explainer.extract.source.languages import JAVA, KOTLIN
from explainer.extract.source.source import Code, Source
from explainer.extract.source.zones import zone_of

_INNERMOST = re.compile(r"\$\{([^${}:]*+)(?::([^${}]*+))?\}")
_SWITCHED_OFF = ("", "-", "off", "disabled")  # the words are Quarkus's


def read(source: Source) -> Iterator[CodeJob]:
    dialect = _dialect_of_annotation(source)
    for call in source.calls(r"(?:@|\.|(?<=[\[ ]))Scheduled"):
        zone = call.argument(None, "zone", "zoneId", "timeZone")
        cron = call.keywords.get("cron")
        if cron and cron.masked.endswith("CRON_DISABLED"):
            yield CodeJob(cron, None, dialect, is_disabled=True)
        else:
            yield from filled_jobs(cron, dialect, zone)
    if source.has(r"springframework\.scheduling\.(?:support|config)|new CronTrigger\(\""):
        for call in source.calls("CronTrigger"):
            if 0 < len(call.positional) < 3 and not source.has(r"org\.quartz"):
                yield from filled_jobs(call.argument(0), "spring", call.argument(1))
        for call in source.calls("addCronTask"):
            yield from filled_jobs(call.argument(1), "spring", None)


def _dialect_of_annotation(source: Source) -> str | None:
    """Quarkus and Micronaut each have a `@Scheduled` too."""
    if source.has(r"import io\.micronaut\."):
        return None
    if not source.has(r"import io\.quarkus\."):
        return "spring"
    cron_type = source.project.setting("quarkus.scheduler.cron-type") or "QUARTZ"
    return "quartz" if cron_type.upper() == "QUARTZ" else None


def filled_jobs(
    cron: Code | None, dialect: str | None, zone_code: Code | None
) -> Iterator[CodeJob]:
    if not cron:
        return
    source, zone = cron.source, zone_of(zone_code)
    if zone and zone.name and (name := _filled(zone.name, source)) != zone.name:
        zone = None if name == "" else Zone(name)
    for job in jobs_from(cron, dialect, zone):
        text = _filled(job.text, source) if job.text else None
        is_off = text in _SWITCHED_OFF
        yield replace(job, text=None if is_off else text, is_disabled=is_off)


def _filled(text: str, source: Source) -> str | None:
    if "{" not in text:
        return text
    text = re.sub(r"^\{([\w.-]++)\}$", r"${\1}", text)  # Quarkus's short form
    for _ in range(10):
        if not (found := _INNERMOST.search(text)):
            return None if "{" in text else text
        value = source.project.setting(found[1])
        if (value is None and (value := found[2]) is None) or len(text) > 1000:
            break
        text = text[: found.start()] + value + text[found.end() :]
    return None


READERS = [Reader((JAVA, KOTLIN), ("Scheduled", "CronTrigger", "addCronTask"), read)]
