"""Finds Quartz's cron triggers in Java, Kotlin and .NET."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from explainer.extract.job import Job, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.products.spring import jobs_with_settings
from explainer.extract.source.dates import with_dates
from explainer.extract.source.jobs import code_product, job_from_code
from explainer.extract.source.languages import CSHARP, JAVA, KOTLIN
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.source import Call, Code, Source
from explainer.extract.source.values import evaluate_string, is_null, resolved
from explainer.extract.source.zones import evaluate_zone, from_windows

# The builder's shortcuts, with their arguments by number.
_SHORTCUTS = {
    "dailyathourandminute": "0 {1} {0} ? * *",
    "weeklyondayandhourandminute": "0 {2} {1} ? * {0}",
    "monthlyondayandhourandminute": "0 {2} {1} {0} * ?",
    "athourandminuteongivendaysofweek": "0 {1} {0} ? * {2}",
}
_WEEKDAY = lazy_regex(r"(?i)(?:\w+\.)*(sun|mon|tue|wed|thu|fri|sat)[a-z]*day")
_TRIGGER = lazy_regex(r"CronTrigger\w*+ (\w++)|\b(\w++) = (?:new )?CronTrigger")
_LOOKS_AHEAD = 2000
_BOUND = lazy_regex(
    r"\.(?:(?P<start>[sS]tartAt|setStartTime)|(?P<end>[eE]ndAt|setEndTime)"
    r"|[mM]odifiedByCalendar|setCalendarName)\("
)
_BUILT = lazy_regex(r"\.[bB]uild\(\)|AddTrigger\(")
_OPEN_BUILDER = lazy_regex(
    rf"(?:newTrigger|TriggerBuilder\.Create|AddTrigger)\((?:(?!{_BUILT.pattern})[^;])*+\Z"
)


def read(source: Source) -> Iterator[Job]:
    for call, jobs in _jobs_by_call(source):
        for job in jobs:
            yield _with_bounds(replace(job, zone=from_windows(job.zone)), call.code)


def _with_bounds(job: Job, code: Code) -> Job:
    """Add a Quartz trigger's start and end dates to its job.

    The job is marked as unsupported if the trigger has a calendar of excluded days, or if the dates
    may be another trigger's.
    """
    source, at = code.source, code.start
    if not source.has(_BOUND.pattern):
        return job
    start = max(at - _LOOKS_AHEAD, 0)
    before = source.masked[start:at]
    # Inside a builder chain, only that chain counts. Otherwise any statement nearby may.
    if opened := _OPEN_BUILDER.search(before):
        start += opened.start()
    closed = opened and _BUILT.search(source.masked, at, at + _LOOKS_AHEAD)
    end = closed.end() if closed else at + _LOOKS_AHEAD
    bounds = {
        bound.lastgroup or "calendar": value
        for bound in _BOUND.finditer(source.masked, start, end)
        if not is_null(value := source.value_at(bound.end()))
    }
    job = with_dates(job, bounds.get("start"), bounds.get("end"), process_zone(source))
    # Outside a builder, a date may belong to another trigger.
    is_doubtful = not opened and (job.starts or job.ends)
    if is_doubtful or "calendar" in bounds:
        return mark_unsupported(replace(job, starts=None, ends=None))
    return job


def _jobs_by_call(source: Source) -> Iterator[tuple[Call, Iterable[Job]]]:
    if source.may_use(r"(?i)quartz|CronScheduleBuilder"):
        for call in source.calls(r"(?:With)?[cC]ronSchedule(?:NonvalidatedExpression)?"):
            yield call, jobs_with_settings(_expression(call), "quartz", _zone_after(call))
    for call in source.calls(f"(?i:{'|'.join(_SHORTCUTS)})"):
        template = _SHORTCUTS[call.name.lower()]
        values = [_number(each) for each in call.positional]
        if call.name.endswith("DaysOfWeek") and all(values):
            values[2:] = [",".join(filter(None, values[2:]))]
        is_known = all(values) and len(values) == template.count("{")
        text = template.format(*values) if is_known else None
        yield call, [job_from_code(call.code, text, "quartz", evaluate_zone(_zone_after(call)))]
    if source.has(r"CronTrigger(?:FactoryBean|Impl|Bean)"):
        triggers = {found[1] or found[2] for found in _TRIGGER.finditer(source.masked)}
        for call in source.calls(r"\.?setCronExpression"):
            owner = receiver.masked if (receiver := call.receiver) and call.name[0] == "." else ""
            if not owner or owner in triggers:
                yield (
                    call,
                    jobs_with_settings(_expression(call), "quartz", _zone_set_on(owner, call)),
                )


def _expression(call: Call) -> Code | None:
    cron = call.argument(0, "cronExpression")
    made = resolved(cron).only_call()
    return made.argument(0) if made and made.name == "CronExpression" else cron


def _number(code: Code) -> str | None:
    weekday = _WEEKDAY.fullmatch(resolved(code).masked)
    return weekday[1].upper() if weekday else evaluate_string(code)


def _zone_after(call: Call) -> Code | None:
    source, code = call.code.source, call.code
    for link in call.chain():
        if link.name.lower() == "intimezone":
            return link.argument(0)
    # .NET takes it in a lambda.
    if (at := source.masked.find(".InTimeZone(", code.start, code.end)) >= 0:
        return source.value_at(at + len(".InTimeZone("))
    owner = re.search(r"(\w++)\s*+=\s*+(?:CronScheduleBuilder\s*+\.)?\Z", code.before(100))
    return _zone_set_on(owner[1], call) if owner else None


def _zone_set_on(owner: str, call: Call) -> Code | None:
    """Find the argument of a nearby `setTimeZone` or `inTimeZone` call on the variable `owner`."""
    source, at = call.code.source, call.code.start
    opening = source.opening_around(at)
    start = max(opening, at - _LOOKS_AHEAD, 0)
    end = min(source.closing_bracket(opening), at + _LOOKS_AHEAD)
    setter = re.compile(rf"\b{re.escape(owner)}\.?(?:set|in|In)TimeZone\(")
    found = setter.search(source.masked, at, end) or setter.search(source.masked, start, at)
    return source.value_at(found.end()) if found else None


_SIGNS = ("ronSchedule", "HourAndMinute", "setCronExpression")
PRODUCT = code_product(read, (JAVA, KOTLIN, CSHARP), ("cron", "schedul", "hourandminute"), _SIGNS)
