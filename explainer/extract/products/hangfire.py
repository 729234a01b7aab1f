"""Finds Hangfire's `AddOrUpdate(...)` jobs, including those that use helpers like `Cron.Daily`."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.extract.job import Job, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.jobs import code_product, job_from_code, jobs_from_expression
from explainer.extract.source.languages import CSHARP
from explainer.extract.source.source import Call, Code, Source
from explainer.extract.source.values import entries, evaluate_string, resolved
from explainer.extract.source.zones import evaluate_zone, from_windows
from explainer.syntax.fields import FULL_NAMES

# Each helper's parameters, in order, and what it writes.
_HELPERS = {
    "Minutely": ("", "* * * * *"),
    "Hourly": ("minute", "{minute} * * * *"),
    "Daily": ("hour minute", "{minute} {hour} * * *"),
    "Weekly": ("dayOfWeek hour minute", "{minute} {hour} * * {dayOfWeek}"),
    "Monthly": ("day hour minute", "{minute} {hour} {day} * *"),
    "Yearly": ("month day hour minute", "{minute} {hour} {day} {month} *"),
    "Never": ("", "0 0 31 2 *"),
    "MinuteInterval": ("interval", "*/{interval} * * * *"),
    "HourInterval": ("interval", "0 */{interval} * * *"),
    "DayInterval": ("interval", "0 0 */{interval} * *"),
    "MonthInterval": ("interval", "0 0 1 */{interval} *"),
}
_DEFAULTS = {"minute": "0", "hour": "0", "day": "1", "month": "1", "dayOfWeek": "1"}
_WEEKDAYS = [day.title() for day in FULL_NAMES[:7]]
_HELPER = lazy_regex(rf"(?:Hangfire\.)?Cron\.({'|'.join(_HELPERS)})\b")
_MANAGER = lazy_regex(
    r"IRecurringJobManager\w*+\s++(\w++)|\b(\w++) = [^;]{0,100}RecurringJobManager"
)
_LOCAL = DIALECTS["hangfire"].variant(utc_by_default=False)
_METHOD = lazy_regex(r"(?:async\s++)?(?:\([^()]*+\)|\w++)\s*+=>\s*+|Job\.From|new Job\b")


def read(source: Source) -> Iterator[Job]:
    calls = [call for call in source.calls(r"\.AddOrUpdate") if _is_hangfire_call(call)]
    for call in calls:
        method = next((n for n, each in enumerate(call.positional) if each.match(_METHOD)), 1)
        name = evaluate_string(call.argument(0 if method else None, "recurringJobId"))
        if cron := call.argument(method + 1, "cronExpression"):
            value = _zone_argument(call.argument(method + 2, "timeZone", "options"))
            is_local = resolved(value).masked.endswith("TimeZoneInfo.Local")
            zone = None if is_local else from_windows(evaluate_zone(value))
            for job in _jobs(cron):
                yield replace(
                    job, dialect=_LOCAL if is_local else job.dialect, zone=zone, name=name
                )
    if source.is_fragment and not calls:
        for helper in _HELPER.finditer(source.masked):
            yield from _jobs(source.value_at(helper.start()))


def _is_hangfire_call(call: Call) -> bool:
    """Return True if an `AddOrUpdate` call is Hangfire's, not a `ConcurrentDictionary`'s."""
    source, before = call.code.source, call.code.before(60).rpartition(";")[2]
    name = receiver.masked if (receiver := call.receiver) else before
    managers = source.once(_MANAGER, lambda: set(map("".join, _MANAGER.findall(source.masked))))
    is_named = re.search(r"(?i)recurring|job_?manager", name) or name.rpartition(".")[2] in managers
    return bool(is_named or any(each.match(_HELPER) for each in call.positional))


def _jobs(cron: Code) -> Iterator[Job]:
    lambda_start = cron.match(_METHOD)
    value = cron.source.code(lambda_start.end(), cron.end) if lambda_start else cron
    if helper := _HELPER.match(resolved(value).masked):
        text, is_never = (
            _helper_expression(helper[1], resolved(value).only_call()),
            helper[1] == "Never",
        )
        yield job_from_code(
            cron,
            text,
            "hangfire",
            disabled=is_never,
            off_reason=disabled_by("Cron.Never"),
            respell=lambda line: f'"{line}"',
        )
    else:
        yield from jobs_from_expression(value, "hangfire")


def _helper_expression(helper: str, call: Call | None) -> str | None:
    names, template = _HELPERS[helper]
    values = {}
    for position, name in enumerate(names.split()):
        given = call.argument(position, name) if call else None
        weekday = resolved(given).masked.rpartition("DayOfWeek.")[2]
        number = str(_WEEKDAYS.index(weekday)) if weekday in _WEEKDAYS else evaluate_string(given)
        values[name] = number if given else _DEFAULTS.get(name)
    return template.format(**values) if all(values.values()) else None


def _zone_argument(code: Code | None) -> Code | None:
    if not code or evaluate_string(code):  # a string is the queue
        return None
    is_options = re.match(r"new\b\s*+(?:[\w.]*Options|\()", resolved(code).masked)
    return entries(code).get("TimeZone") if is_options else code


PRODUCT = code_product(
    read,
    (CSHARP,),
    ("cron", "recurringjob", "schedul"),
    (".AddOrUpdate", "Cron."),
    r"\.(?:AddOrUpdate|RemoveIfExists)",
)
