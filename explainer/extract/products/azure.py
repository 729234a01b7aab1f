"""Finds Azure Functions' timer triggers in code. Their time zone is an application setting."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.job import Job, Remark, Zone, disabled_by, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.configuration import setting, setting_assumptions
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import CSHARP, JAVA, JAVASCRIPT, KOTLIN, PYTHON
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.values import entries, evaluate_string
from explainer.extract.source.zones import from_windows, zone_matching

_ZONE_SETTING = (
    r"""WEBSITE_TIME_ZONE["' ]*+[=:]["' ]*+([A-Z][\w. ]{1,40} Time|[A-Z]\w++/[\w/+-]++|UTC\b)"""
)
_FUNCTION_NAME = lazy_regex(r'Function(?:Name)?\((?:nameof\(|")([\w-]++)[^;{}]*\Z')
_DEF, _NAMING = re.compile(r"\bdef (\w++)"), re.compile(r"function_name\(")
_DECORATORS = 1000  # how many characters of decorators a function may have on either side
_TIME_SPAN = lazy_regex(r"(?:\d+\.)?\d+:\d\d(?::\d\d)?")


def _read_attributes(source: Source) -> Iterator[Job]:
    for call in source.calls("TimerTrigger"):
        before = call.code.before(400)
        if re.search(r"[\[@](?:[\w.]+\.)?\Z", before):
            is_disabled = bool(re.search(r"\bDisable(?:\(\))?\][^;{}]*\Z", before))
            schedule = call.argument(0, "schedule", "scheduleExpression")
            named = _FUNCTION_NAME.search(before)
            yield from _jobs(schedule, named[1] if named else None, is_disabled)


def _read_registrations(source: Source) -> Iterator[Job]:
    for call in source.calls(r"\.(?:timer_trigger|schedule)"):
        if call.method == "timer_trigger" or "arg_name" in call.keywords:
            yield from _jobs(call.argument(1, "schedule"), _python_function_name(call.code))
    if source.may_use("@azure/functions"):
        for call in source.calls(r"\.timer"):
            options = entries(call.positional[-1]) if call.positional else {}
            yield from _jobs(options.get("schedule"), evaluate_string(call.argument(0)))


def _python_function_name(decorator: Code) -> str | None:
    """Return the name that `@app.function_name` gives the decorated function, or else its own."""
    source = decorator.source
    if not (defined := _DEF.search(source.masked, decorator.end, decorator.end + _DECORATORS)):
        return None
    start = max(decorator.start - _DECORATORS, 0)
    start = max(source.masked.rfind("def ", start, decorator.start), start)
    if at := _NAMING.search(source.masked, start, defined.start()):
        return evaluate_string(
            source.call("function_name", at.start(), at.end() - 1).argument(0, "name")
        )
    return defined[1]


def _jobs(schedule: Code | None, name: str | None, is_disabled: bool = False) -> Iterator[Job]:
    if not schedule:
        return
    source, file = schedule.source, schedule.source.file
    configured = setting(file, "WEBSITE_TIME_ZONE")
    zone = from_windows(Zone(configured) if configured else _zone_in_text(source))
    switch = "[Disable]" if is_disabled else f"AzureWebJobs.{name}.Disabled"
    is_disabled = is_disabled or (setting(file, switch) or "").lower() in ("true", "1")
    for job in jobs_from_expression(
        schedule, "azure-functions", zone, _schedule_text, assumed_by=_defaults, name=name
    ):
        job = replace(job, disabled=is_disabled, off_reason=disabled_by(switch))
        yield mark_unsupported(job) if _TIME_SPAN.fullmatch(job.text or "") else job


@once_per_source
def _zone_in_text(source: Source) -> Zone | None:
    return zone_matching(_ZONE_SETTING, [source])


def _defaults(value: Code) -> list[Remark]:
    named = re.fullmatch(r"%(.+)%", evaluate_string(value) or "")
    return setting_assumptions(value.source.file, named[1]) if named else []


def _schedule_text(value: Code) -> str | None:
    """Return a timer's schedule string, looking up `%Name%` in the application's settings.

    Return None if the value is not known.
    """
    text = evaluate_string(value)
    named = re.fullmatch(r"%(.+)%", text or "")
    return setting(value.source.file, named[1]) if named else text


ATTRIBUTES = code_product(
    _read_attributes, (CSHARP, JAVA, KOTLIN), ("timertrigger",), ("TimerTrigger",)
)
REGISTRATIONS = code_product(
    _read_registrations,
    (PYTHON, JAVASCRIPT),
    ("schedul",),
    ("timer_trigger", "arg_name=", ".timer("),
)
