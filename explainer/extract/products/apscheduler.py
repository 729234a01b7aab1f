"""Finds APScheduler's cron triggers, given as a crontab line or as keywords like `hour=3`."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain

from msgspec.structs import replace

from explainer.extract.job import Job, Trait, Zone, disabled_by, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.dates import with_dates
from explainer.extract.source.files import sources_mentioning, sources_near
from explainer.extract.source.jobs import (
    code_product,
    job_from_code,
    jobs_from_expression,
    with_seconds,
)
from explainer.extract.source.languages import PYTHON
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.source import SPREAD, Call, Code, Source, once_per_source
from explainer.extract.source.values import (
    entries_around,
    evaluate_field,
    evaluate_number,
    evaluate_string,
    is_null,
    is_word,
    resolved,
    with_spread,
)
from explainer.extract.source.zones import (
    agreed_zone,
    evaluate_zone,
    nearest_zone,
    zone_among,
    zone_of_date,
)
from explainer.syntax import Dialect
from explainer.syntax.fields import YEAR

# The keyword fields, largest first. An omitted field that is smaller than every given one takes
# this default, and any other is `*`: `month=6` runs at 00:00 on 1 June.
_FIELDS = {
    "year": "*",
    "month": "1",
    "day": "1",
    "week": "*",
    "day_of_week": "*",
    "hour": "0",
    "minute": "0",
    "second": "0",
}
_AS_IN_CRON = ("minute", "hour", "day", "month", "day_of_week")
_NTH_WEEKDAY = lazy_regex(r"(?i)(?:([1-5])(?:st|nd|rd|th)|last) +(mon|tue|wed|thu|fri|sat|sun)")
# Version 4 counts weekdays from Sunday, and accepts a range such as `sat-mon`.
_DIFFERS_IN_4 = lazy_regex(r"(?i)(?<![/#])\d|(?:fri|sat|sun)-")
_REQUIREMENT = (
    r"""(?im)^[^#\n]{0,200}?(?<![\w-])apscheduler(?:\[[^\]]*+\])?(?:[ =>~^"'{]|version)++(\d)"""
)
_SCHEDULERS = r"(?:Background|Blocking|AsyncIO|Gevent|Tornado|Twisted|Qt)Scheduler"
_ZONE_SETTING = (
    r'(?:SCHEDULER_TIMEZONE(?:"\]?)?|"apscheduler\.timezone"|(?:\bs|sched(?:uler)?)\.timezone)'
    r"\s*+[=:](?!=)"
)
_PAUSED = disabled_by("next_run_time=None")


def read(source: Source) -> Iterator[Job]:
    for job in _jobs(source):
        fields = (job.text or "").split()
        weekdays = "".join(fields[4:5] if len(fields) == 5 else fields[5:6])
        is_doubtful = _DIFFERS_IN_4.search(weekdays) and _is_version_4(source)
        yield mark_unsupported(job) if is_doubtful else job


@once_per_source
def _is_version_4(source: Source) -> bool:
    if source.has(r"\.add_schedule\(", r"from apscheduler import .*Scheduler"):
        return True
    lists = sources_near(source, "requirements*.txt", "pyproject.toml", "Pipfile", "setup.*")
    wanted = (found[1] for each in lists if (found := re.search(_REQUIREMENT, each.text)))
    return next(wanted, None) == "4"


def _jobs(source: Source) -> Iterator[Job]:
    if not source.has("Trigger", "from_crontab", r"_job\(", r"\.task\(", r"trigger[\"']"):
        return
    if source.may_use("apscheduler", "add_job"):
        for job in _triggers(source):
            # A `CronTrigger` object without a zone runs in the machine's, not the scheduler's.
            meant = None if job.zone else _schedulers_zone(source)
            is_misled = meant and not ((own := process_zone(source)) and own.name == meant.name)
            yield replace(job, traits=frozenset({Trait.TRIGGER_IGNORES_ZONE})) if is_misled else job
    for call in source.calls(r"\.(?:add_job|scheduled_job|reschedule_job|task)"):
        position = 1 if call.method == "add_job" else 0
        triggers = [call.argument(position, "trigger"), call.argument(position + 1)]
        if any(is_word(trigger, "cron") for trigger in triggers):
            options = with_spread(call.keywords)
            zone = evaluate_zone(options.get("timezone")) or _zone_of_called_scheduler(call)
            yield _with_respell(_job(call.code, options, zone), call)
    for trigger in source.values_after(r'"trigger"\s*+:'):  # Flask-APScheduler's list of jobs
        options = entries_around(trigger)
        if is_word(trigger, "cron") and "func" in options:
            zone = evaluate_zone(options.get("timezone")) or _schedulers_zone(source)
            yield _job(trigger, options, zone)


def _triggers(source: Source) -> Iterator[Job]:
    for call in source.calls("from_crontab|CronTrigger"):
        # One of several triggers that must all match says little about the runs.
        opening = max(source.opening_around(call.code.start), 0)
        around = source.masked[max(opening - 40, 0) : opening]
        is_part = around.removesuffix("triggers=").rstrip().endswith("AndTrigger(")
        beside = entries_around(call.code)
        for job in _trigger(call):
            job = replace(
                job,
                name=evaluate_string(beside.get("id")),
                disabled=_is_paused(beside),
                off_reason=_PAUSED,
            )
            yield mark_unsupported(job) if is_part else job


def _trigger(call: Call) -> Iterator[Job]:
    if call.name == "from_crontab":
        zone = evaluate_zone(call.argument(1, "timezone"))
        yield from jobs_from_expression(call.argument(0, "expr"), "apscheduler", zone)
    elif not call.positional:
        options = with_spread(call.keywords)
        zone = zone_among(options, "timezone")
        for date in (options.get("start_date"), options.get("end_date")):
            zone = zone or (zone_of_date(date) if date and not is_null(date) else None)
        yield _with_respell(_job(call.code, options, zone), call)
    elif call.code.source.language is PYTHON:  # Spring has a `CronTrigger("...")` too
        yield job_from_code(call.code, None, "apscheduler")


def _is_paused(options: dict[str, Code]) -> bool:
    return "next_run_time" in options and is_null(options["next_run_time"])


def _job(code: Code, options: dict[str, Code], zone: Zone | None) -> Job:
    name, jitter = evaluate_string(options.get("id")), evaluate_number(options.get("jitter")) or 0
    job = job_from_code(code, None, "apscheduler", zone, name=name, random_delay=jitter)
    job = _with_fields(replace(job, disabled=_is_paused(options), off_reason=_PAUSED), options)
    start, end = (options.get(f"{e}_date") or options.get(f"{e}_time") for e in ("start", "end"))
    return with_dates(job, start, end, zone)


def _with_fields(job: Job, options: dict[str, Code]) -> Job:
    """Return an APScheduler job with a cron expression built from keywords such as `hour=3`.

    It is returned unchanged if a keyword's value is unknown, and marked as unsupported if no
    expression can say the same, as with `week=2`.
    """
    given = {
        name: evaluate_field(options[name]) for name in _FIELDS if not is_null(options.get(name))
    }
    nth = _NTH_WEEKDAY.fullmatch(evaluate_string(options.get("day")) or "")
    if given.get("week", "*") != "*" or (nth and "day_of_week" in given):
        return mark_unsupported(job)
    if nth:
        given |= {"day": "*", "day_of_week": f"{nth[2]}#{nth[1]}" if nth[1] else f"{nth[2]}L"}
    if SPREAD in options or not all(given.values()):
        return job
    smallest = max(map(list(_FIELDS).index, given), default=len(_FIELDS))
    fields = {
        name: given.get(name) or (default if rank > smallest else "*")
        for rank, (name, default) in enumerate(_FIELDS.items())
    }
    line = " ".join(fields[name] for name in _AS_IN_CRON)
    if fields["second"] in ("0", "00") and fields["year"] == "*" and not nth:
        return replace(job, text=line)
    text = f"{fields['second']} {line} {fields['year']}".removesuffix(" *")
    return replace(job, text=text, dialect=_extended_dialect())


@cache
def _extended_dialect() -> Dialect:
    """Return APScheduler's dialect extended with seconds, years and "nth weekday" (`fri#2`)."""
    dialect = with_seconds("apscheduler")
    syntax = replace(dialect.syntax, forms=dialect.syntax.forms | {"dL", "d#k"})
    return replace(dialect, fields=(*dialect.fields, YEAR), optional=("year",), syntax=syntax)


def _with_respell(job: Job, call: Call) -> Job:
    """Give the job a function that writes a new expression back into its call, if possible.

    That needs a call whose time keywords are among the five ordinary cron fields.
    """
    is_plain = job.dialect == "apscheduler" and SPREAD not in call.keywords
    has_fields = not call.keywords.keys().isdisjoint(_AS_IN_CRON)
    return replace(job, respell=partial(_rewrite_call, call)) if is_plain and has_fields else job


def _rewrite_call(call: Call, line: str) -> str:
    """Return the call's source code with its keywords changed to match the cron `line`."""
    text, edits = call.code.source.file.text, []
    end = max(code.end for name, code in call.keywords.items() if name in _AS_IN_CRON)
    # Once `minute` or `hour` is given, the larger fields default to `*`.
    default_minute = "0" if "hour" in call.keywords and "second" not in call.keywords else None
    added = ""
    for name, field in zip(_AS_IN_CRON, line.split(), strict=False):
        value = str(int(field)) if field.isdecimal() else f'"{field}"'
        if code := call.keywords.get(name):
            edits += [] if evaluate_field(code) == field else [(code.start, code.end, value)]
        elif field != (default_minute if name == "minute" else "*"):
            added += f", {name}={value}"
    pieces: list[str] = []
    at = call.code.start
    for start, stop, value in sorted([*edits, (end, end, added)]):
        pieces += text[at:start], value
        at = stop
    return "".join(pieces) + text[at : call.code.end]


def _zone_of_called_scheduler(call: Call) -> Zone | None:
    made = resolved(call.receiver).only_call()
    if not made or not re.fullmatch(_SCHEDULERS, made.method):
        return _schedulers_zone(call.code.source)
    own = zone_among(with_spread(made.keywords), "timezone")
    return own or agreed_zone(_configured_zones(made.code.source, "configure"))


@once_per_source
def _schedulers_zone(source: Source) -> Zone | None:
    groups: Iterable[list[Source]] = [[source]]
    if not source.has(rf"{_SCHEDULERS}\("):
        groups = chain(groups, sources_mentioning(source, "scheduler", "timezone|TIMEZONE"))
    return nearest_zone(groups, lambda home: _configured_zones(home, rf"{_SCHEDULERS}|configure"))


@once_per_source
def _configured_zones(source: Source, calls: str) -> list[Zone | None]:
    values = [call.keywords.get("timezone") for call in source.calls(calls)]
    return [evaluate_zone(value) for value in (*values, *source.values_after(_ZONE_SETTING))]


_SIGNS = ("CronTrigger", "from_crontab", '"cron"', "'cron'")
PRODUCT = code_product(read, (PYTHON,), ("cron",), _SIGNS, r"\.(?:add|remove|pause|reschedule)_job")
