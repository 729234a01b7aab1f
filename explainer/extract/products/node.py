"""Finds the jobs of Node's node-cron, `cron`, NestJS, BullMQ and node-schedule."""

import re
from collections.abc import Iterator
from datetime import MAXYEAR

from msgspec.structs import replace

from explainer.engine.zones import SECOND
from explainer.extract.job import Job, Remark, Zone, disabled_by, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import looks_like_schedule
from explainer.extract.products.nest_presets import preset
from explainer.extract.source.dates import with_dates
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import JAVASCRIPT
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import (
    entries,
    evaluate_string,
    is_null,
    is_word,
    read_options,
    resolved,
)
from explainer.extract.source.zones import zone_or_utc_offset

_IMPORT = lazy_regex(
    r"(?:\b(?:import|const|let|var)|\),)\s([\w\s,*{}:$]{1,100}?)"
    r"(?:from|=[^;\n]{0,30}\() ?.node-cron\b"
)
_ZONE_KEYS = {"node-cron": "timezone", "nestjs": "timeZone", "bullmq": "tz", "node-schedule": "tz"}
_ENUM_MEMBER = r'(?:\w+\.)?(\w+)(?:\.|\[")(\w+)(?:"\])?'
_REPEAT = r'\brepeat(?:(?:: \w++)? =|"?\s*+:)'
_SQL = r"(?i)\b(?:select|perform)\s++(?:\* from )?cron\.|\$\$"


def _read_node_cron(source: Source) -> Iterator[Job]:
    if source.is_fragment and source.has(_SQL):
        return
    imported = " ".join(_IMPORT.findall(source.text)[:5])
    names = set(re.findall(r"[\w$]+", imported)) - {"as", "type", "default"}
    if source.is_fragment:
        names |= {"cron", "nodeCron"}
    methods = [rf"{re.escape(name)}(?:\.default)?\s*+\.(?:schedule|createTask)" for name in names]
    alone = re.findall(r"\b(?:schedule|createTask)(?:\s*+(?:as|:)\s*+(\w+))?(?=[^{]*\})", imported)
    methods += [rf"(?<!\.)(?:{alias or 'schedule|createTask'})" for alias in alone]
    methods += [r'require\("node-cron"\)\.schedule']
    for call in source.calls("|".join(methods)):
        if evaluate_string(call.argument(1)) and source.is_fragment:
            continue  # pg_cron's, which takes a second string
        options = read_options(call.argument(2))
        is_off = _is_never_started(source, options.get("scheduled"))
        yield from _jobs(call.argument(0), "node-cron", options, is_off)


def _is_never_started(source: Source, starts: Code | None) -> bool:
    may_start = source.may_use(r"\.start\b|\bexport|\breturn\b|addCronJob")
    return is_word(starts, "false") and not may_start


def _read_cron(source: Source) -> Iterator[Job]:
    if source.may_use("@nestjs/"):
        for call in source.calls("@Cron"):
            options = read_options(call.argument(1))
            is_off = is_word(options.get("disabled"), "true")
            yield from _jobs(call.argument(0), "nestjs", options, is_off)
    if source.is_fragment and not source.has(r"@Cron|CronJob"):
        for member in source.values_after(r"(?=\bCronExpression\.[A-Z_]{5})"):
            yield from _jobs(member, "nestjs", {})
    if source.may_use(r"""cron["'](?<=["':]cron.)""", "@nestjs/schedule"):
        names = ["CronJob", *re.findall(r"\b(\w++) = require\(.cron.\)\.CronJob", source.text)[:1]]
        made = rf"new\s++(?:\w++\.)?(?:{'|'.join(names)})|CronJob\.from|cron\.job"
        for call in source.calls(made):
            keys = ("cronTime", "onTick", "onComplete", "start", "timeZone", "", "", "utcOffset")
            options = entries(call.argument(0)) or dict(zip(keys, call.positional, strict=False))
            is_off = _is_never_started(source, options.get("start"))
            yield from _jobs(options.get("cronTime"), "nestjs", options, is_off)


def _read_bullmq(source: Source) -> Iterator[Job]:
    is_named = source.has("upsertJobScheduler", r"bull(?:mq)?[\"']")
    is_like = source.may_use("ueue")
    if not (is_named or (is_like and source.has(r"repeat[\"']?:[^;]{0,200}\b(?:pattern|cron)\b"))):
        return
    repeats = [
        (call.argument(1), evaluate_string(call.argument(0)))
        for call in source.calls(r"\.upsertJobScheduler")
    ]
    repeats += [(each, None) for each in source.values_after(_REPEAT)]
    for repeat, name in repeats:
        options = entries(repeat)
        cron = options.get("pattern") or options.get("cron")
        if cron and cron.masked != "string":  # `pattern: string` declares a type
            start, end = options.get("startDate"), options.get("endDate")
            for job in _jobs(cron, "bullmq", options, at=repeat):
                in_utc = Zone("UTC") if is_word(options.get("utc"), "true") else None
                job = replace(job, zone=job.zone or in_utc, name=name or job.name)
                yield _with_bullmq_dates(job, start, end, source)


def _with_bullmq_dates(job: Job, start: Code | None, end: Code | None, source: Source) -> Job:
    """Set a job's start and end from BullMQ's `startDate` and `endDate`, read in local time.

    A start given as a string is also read in the job's `tz`, and the later result counts. The first
    run comes after the start, never on it.
    """
    dated = with_dates(job, start, end, process_zone(source), days_in_utc=True)
    if not (first := dated.starts):
        return dated
    if job.zone and resolved(start).is_string:
        first = max(first, with_dates(job, start, None, job.zone).starts or first)
    return replace(dated, starts=first + SECOND if first.year < MAXYEAR else first)


def _read_node_schedule(source: Source) -> Iterator[Job]:
    is_imported = source.has(r"node-schedule[\"']")
    if not (is_imported or source.is_fragment):
        return
    for call in source.calls("scheduleJob"):
        first, second = call.argument(0), call.argument(1)
        # With three arguments, a string comes first as the job's name.
        is_named = len(call.positional) > 2 and not entries(first)
        spec = second if is_named else first
        options = entries(spec)
        rule = options.get("rule") if options else spec
        name = evaluate_string(first) if is_named else None
        for job in _jobs(rule, "node-schedule", options, at=call.code):
            if _is_cron_rule(job.text, rule, is_imported):
                job = replace(job, name=name or job.name)
                start, end = options.get("start"), options.get("end")
                yield with_dates(job, start, end, process_zone(source), days_in_utc=True)


def _is_cron_rule(text: str | None, rule: Code | None, is_imported: bool) -> bool:
    """Return True if node-schedule's argument is cron text, not a date or a `RecurrenceRule`.

    `rule` is the argument, and `text` its value if that is a known string. `is_imported` says that
    the file imports node-schedule; without that, the text must look like a schedule.
    """
    if text is not None:
        is_date = re.search(r":|^\d{4}|^\S++$(?<!ly)", text)
        return looks_like_schedule(text) or (is_imported and not is_date)
    value = resolved(rule).masked
    is_setting = re.search(r"(?i)cron|expr|env\.|pattern|schedule(?!\.)", value)
    return is_imported and bool(is_setting) and not value.startswith(("new ", "{"))


def _jobs(
    cron: Code | None,
    dialect: str,
    options: dict[str, Code],
    is_off: bool = False,
    at: Code | None = None,
) -> Iterator[Job]:
    if not cron or re.match(r"new Date\b|DateTime\.|moment\(", resolved(cron).masked):
        return
    setting, name = _ZONE_KEYS[dialect], evaluate_string(options.get("name"))
    zone = zone_or_utc_offset(options, setting)
    # Each library has its own spelling of the zone's key, and ignores the others.
    unread = next((key for key in _ZONE_KEYS.values() if key != setting and key in options), None)
    remarks: tuple[Remark, ...] = ()
    if unread and not zone:
        remarks = (Remark("zone-not-read", {"key": unread, "setting": setting}),)
    # If the number of runs is limited, the code cannot show how many are left.
    is_endless = is_null(options.get("limit") or options.get("maxExecutions"))
    has_switch = is_word(options.get("disabled"), "true")
    reason = disabled_by("disabled: true") if has_switch else Remark("never-started")
    respell = (lambda line: f"'{line}'") if _preset_expression(resolved(cron)) else None
    for job in jobs_from_expression(cron, dialect, zone, _text, at, name=name, respell=respell):
        job = replace(job, disabled=is_off, off_reason=reason, remarks=remarks)
        yield job if is_endless else mark_unsupported(job)


def _text(value: Code) -> str | None:
    return _preset_expression(value) or evaluate_string(value)


def _preset_expression(value: Code) -> str | None:
    """Return the expression for a NestJS constant like `CronExpression.EVERY_HOUR`, or None."""
    member = re.fullmatch(_ENUM_MEMBER, value.masked)
    enum = member and value.source.aliases.get(member[1], member[1])
    return preset(member[2]) if member and enum == "CronExpression" else None


NODE_CRON = code_product(
    _read_node_cron, (JAVASCRIPT,), ("cron",), ("node-cron", "ron.schedule", "ron.createTask")
)
CRON = code_product(
    _read_cron,
    (JAVASCRIPT,),
    ("cron",),
    ("@Cron", "Cron as ", "CronJob", "cron.job", "CronExpression."),
)
NODE_SCHEDULE = code_product(_read_node_schedule, (JAVASCRIPT,), ("schedul",), ("scheduleJob",))
BULLMQ = code_product(
    _read_bullmq,
    (JAVASCRIPT,),
    ("cron", "schedul", "repeat"),
    ("upsertJobScheduler", "repeat:", 'repeat"', "repeat ="),
    r"\.(?:upsert|remove)JobScheduler",
)
