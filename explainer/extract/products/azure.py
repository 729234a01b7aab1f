"""The timer trigger of Azure Functions. Its zone is a setting of the application."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.job import Zone
from explainer.extract.source.job import CodeJob, Reader, jobs_from
from explainer.extract.source.languages import CSHARP, JAVA, JAVASCRIPT, KOTLIN, PYTHON
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import entries, string_of
from explainer.extract.source.zones import from_windows, zone_matching

_PASTED_ZONE = r"""WEBSITE_TIME_ZONE["' ]*+[=:]["' ]*+([^"'\n]++)"""
_FUNCTION_NAME = re.compile(r'Function(?:Name)?\((?:nameof\(|")([\w-]++)[^;{}]*\Z')
_TIME_SPAN = re.compile(r"(?:\d+\.)?\d+:\d\d(?::\d\d)?")


def read(source: Source) -> Iterator[CodeJob]:
    for call in source.calls("TimerTrigger"):
        before = call.code.before(400)
        if re.search(r"[\[@](?:[\w.]+\.)?\Z", before):
            is_disabled = bool(re.search(r"\bDisable(?:\(\))?\][^;{}]*\Z", before))
            schedule = call.argument(0, "schedule", "scheduleExpression")
            named = _FUNCTION_NAME.search(before)
            yield from _jobs(schedule, named[1] if named else None, is_disabled)
    for call in source.calls(r"\.(?:timer_trigger|schedule)"):
        if call.method == "timer_trigger" or "arg_name" in call.keywords:
            yield from _jobs(call.argument(1, "schedule"), None)
    if source.may_use("@azure/functions"):
        for call in source.calls(r"\.timer"):
            options = entries(call.positional[-1]) if call.positional else {}
            yield from _jobs(options.get("schedule"), string_of(call.argument(0)))


def _jobs(schedule: Code | None, name: str | None, is_disabled: bool = False) -> Iterator[CodeJob]:
    if not schedule:
        return
    source, setting = schedule.source, schedule.source.project.setting
    zone = zone_matching(_PASTED_ZONE, [source]) if source.is_paste else None
    if configured := setting("WEBSITE_TIME_ZONE"):
        zone = Zone(configured)
    is_disabled |= (setting(f"AzureWebJobs.{name}.Disabled") or "").lower() in ("true", "1")
    for job in jobs_from(schedule, "azure-functions", from_windows(zone), is_disabled, name):
        if job.text and (named := re.fullmatch(r"%(.+)%", job.text)):
            job = replace(job, text=setting(named[1]))
        yield replace(job, is_supported=not _TIME_SPAN.fullmatch(job.text or ""))


_WORDS = ("TimerTrigger", "timer_trigger", "arg_name=", ".timer(")
READERS = [Reader((CSHARP, PYTHON, JAVASCRIPT, JAVA, KOTLIN), _WORDS, read)]
