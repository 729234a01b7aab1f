"""Finds AWS schedules in code: the CDK's `Schedule`, and any setting that is given `cron(...)`."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.dialects.eventbridge import rate_text
from explainer.extract.formats.node import normalize_key
from explainer.extract.job import Job, Trait, Zone, disabled_by
from explainer.extract.source.dates import with_dates
from explainer.extract.source.jobs import code_product, job_from_code, jobs_from_expression
from explainer.extract.source.languages import ANY, CSHARP, JAVA, JAVASCRIPT, KOTLIN, PYTHON
from explainer.extract.source.source import SPREAD, Call, Code, Source
from explainer.extract.source.values import (
    entries,
    entries_around,
    evaluate_field,
    evaluate_number,
    evaluate_string,
    is_word,
    read_options,
    resolved,
    with_spread,
)
from explainer.extract.source.zones import evaluate_zone, find_zone_by_suffix

_SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}
_FIELDS = ("minute", "hour", "day", "month", "weekday", "year")
_SETTING = r'(?<![\w-])(?:[sS]chedule(?:_?[eE]xpression)?|rate)"?\s*+[=:](?![=:])'


def read(source: Source) -> Iterator[Job]:
    if source.may_use("aws[-_.]?cdk", r"Amazon\.CDK"):
        for call in source.calls(r"Schedule(?:Expression)?\.(?:[cC]ron|[rR]ate|[eE]xpression)"):
            yield from (_with_sibling_properties(job, call.code) for job in _jobs(call))
    # In text of no known language, such a setting may as well be YAML or HCL.
    if source.language is not ANY and source.has(r"cron\([\d*{$]", r"rate\([\d{$]", r"at\(\d{4}"):
        for value in source.values_after(_SETTING):
            for job in jobs_from_expression(value, "eventbridge"):
                if re.match(r"cron\(\S+ |rate\([1-9]|at\(\d", job.text or ""):
                    yield _with_sibling_properties(job, value)


def _jobs(call: Call) -> Iterator[Job]:
    method, first = call.method.lower(), call.argument(0, "expression", "duration")
    if method == "expression":
        jobs = jobs_from_expression(first, "eventbridge", _zone(call.argument(1, "time_zone")))
        # A canary with a rate of 0 runs once.
        yield from (job for job in jobs if not (job.text or "").startswith("rate(0 "))
    elif method == "rate":
        yield job_from_code(call.code, _rate(first), "eventbridge")
    else:
        yield _cron(call, _options(call))


def _options(call: Call) -> dict[str, Code]:
    first = call.argument(0)
    builder = first.calls() if first else []
    if len(builder) > 1:  # Java's `CronOptions.builder().minute("0").build()`
        options = {each.method: each.positional[0] for each in builder if each.positional}
    else:
        options = read_options(first) | with_spread(call.keywords)
    return {normalize_key(key): value for key, value in options.items()}


def _cron(call: Call, options: dict[str, Code]) -> Job:
    given = {name: evaluate_field(options[name]) for name in _FIELDS if name in options}
    job = job_from_code(call.code, None, "eventbridge", _zone(options.get("timezone")))
    if SPREAD in options or not all(given.values()):
        return job
    job = replace(job, traits=frozenset(() if "minute" in given else [Trait.OMITTED_MINUTE]))
    if _is_auto_scaling(call):
        line = " ".join(given.get(name) or "*" for name in _FIELDS[:5])
        return replace(job, text=line, dialect=None)
    unset = {"day" if "weekday" in given else "weekday": "?"}
    line = " ".join(given.get(name) or unset.get(name, "*") for name in _FIELDS)
    return replace(job, text=f"cron({line})")


def _is_auto_scaling(call: Call) -> bool:
    """Return True if the call is on EC2 Auto Scaling's `Schedule` class, not EventBridge's.

    Auto Scaling uses five fields, with Sunday as 0.
    """
    if (before := call.code.before(40)).endswith("."):
        return bool(re.search(r"(?<![a-z])(?<!app_)(?:autoscaling|asg)\.\Z", before))
    written = re.escape(call.code.masked.partition(".")[0])
    return call.code.source.has(
        rf"\b{written}\b(?! as)[^;'\"]{{0,200}}['\"][^'\"]*aws-autoscaling",
        rf"aws_autoscaling import (?:\([^)]*|.*)\b{written}\b(?! as)",
    )


def _rate(duration: Code | None) -> str | None:
    seconds = _seconds(duration)
    return None if seconds is None else rate_text(seconds)


def _seconds(duration: Code | None) -> int | None:
    """Convert a CDK duration such as `Duration.hours(2)` to seconds, or None if it is unknown."""
    call = resolved(duration).only_call()
    count = evaluate_number(call.argument(0, "amount")) if call else None
    unit = _SECONDS.get(call.method.lower()) if call else None
    return count * unit if unit and count is not None else None


def _flexible_window(window: Code | None) -> int:
    """Return the length in seconds of an EventBridge flexible time window; 0 if off or unknown."""
    call = resolved(window).only_call()
    if call and call.method.lower() == "flexible":
        return _seconds(call.argument(0, "max_window")) or 0
    given = entries(window) or (call.keywords if call else {})
    options = {normalize_key(key): value for key, value in given.items()}
    minutes = evaluate_number(options.get("maximumwindowinminutes")) or 0
    return 0 if is_word(options.get("mode"), "off") else minutes * 60


def _zone(code: Code | None) -> Zone | None:
    member = re.search(r"TimeZone\.([A-Z][A-Z_0-9]++)\Z", resolved(code).masked)
    return Zone(find_zone_by_suffix(member[1])) if member else evaluate_zone(code)


def _with_sibling_properties(job: Job, value: Code) -> Job:
    """Add to a job the name, zone, dates and on/off state set next to its schedule `value`."""
    beside = {normalize_key(key): each for key, each in entries_around(value).items()}
    is_not_enabled = is_word(beside.get("enabled"), "false")
    is_off = is_not_enabled or is_word(beside.get("state"), "disabled")
    reason = disabled_by("enabled: false" if is_not_enabled else "state: DISABLED")
    zone = job.zone or _zone(beside.get("timezone") or beside.get("scheduleexpressiontimezone"))
    start, end = (beside.get(key) or beside.get(f"{key}date") for key in ("start", "end"))
    name = evaluate_string(
        beside.get("schedulename") or beside.get("rulename") or beside.get("name")
    )
    delay = _flexible_window(beside.get("timewindow") or beside.get("flexibletimewindow"))
    job = replace(job, zone=zone, name=name, disabled=is_off, off_reason=reason, random_delay=delay)
    return with_dates(job, start, end, Zone("UTC"))


_CALLS = ("Schedule.", "Schedule as ", "ScheduleExpression", "cron(")
_QUOTED = ('"rate(', "'rate(", '"at(', "'at(")
_LANGUAGES = (JAVASCRIPT, PYTHON, JAVA, KOTLIN, CSHARP)
PRODUCT = code_product(read, _LANGUAGES, ("cron", "schedul"), _CALLS + _QUOTED)
