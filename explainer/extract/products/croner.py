"""Finds calls of the npm package Croner, whose major versions read a pattern differently."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.engine.timing import ClockRule, calendars_of
from explainer.errors import ScheduleError
from explainer.extract.job import Job, Remark, disabled_by, mark_unsupported
from explainer.extract.line_shapes import looks_like_schedule
from explainer.extract.source.dates import with_dates
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import JAVASCRIPT
from explainer.extract.source.source import Call, Code, Source, once_per_source
from explainer.extract.source.values import (
    entries,
    evaluate_string,
    is_word,
    read_options,
    resolved,
)
from explainer.extract.source.zones import zone_or_utc_offset
from explainer.syntax import Dialect, parse_as
from explainer.syntax.fields import DATES, WEEKDAYS
from explainer.syntax.grammar import Refusal

_TESTED_VERSION = 11
_IMPORT = r"""["'](?:[\w:@./]*[:/])?croner(?:@[\^~v]?(\d++)[^"']*+)?["']"""
_MANIFESTS = ("package.json", "deno.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock")
_VERSION = (
    r'"croner": "[\^~=]?(\d++)\b'  # package.json
    r'|/croner": \{\s++"version": "(\d++)'  # npm's lock file
    r'|\bcroner@[^\n]*+\n\s++version:? "?(\d++)'  # Yarn's
    r"|\bcroner@[\^~]?(\d++)"  # pnpm's, and deno.json
)
# Options that change the runs in ways that we do not work out.
_UNREAD_OPTIONS = ("maxRuns", "interval", "dayOffset", "alternativeWeekdays", "fixedTimeRule")
# A step from a value, and the marks that came or changed with version 10.
_DIFFERS_BY_VERSION = r"(?i)(?<![^ ,])\d*+/|[?+]|\w(?<!JU)L\b|[\dL]W|^(?:\S++ ++){6}\S"


def read(source: Source) -> Iterator[Job]:
    is_imported = source.has(_IMPORT)
    if not (is_imported or source.is_fragment):
        return
    is_plain_call = is_imported and not source.has("@Cron")
    for call in source.calls(r"new\s++(?:\w++\.)?Cron" + r"|(?<!new )(?<!\.)Cron" * is_plain_call):
        options = _options(call)
        zone = zone_or_utc_offset(options, "timezone")
        is_paused = is_word(options.get("paused"), "true") and not source.has(r"\.resume\(")
        name = evaluate_string(options.get("name"))
        if resolved(call.argument(0)).masked.startswith("new Date"):
            continue
        for job in jobs_from_expression(call.argument(0), None, zone, at=call.code, name=name):
            # Text with a colon is a date.
            if ":" not in (job.text or "") and (is_imported or looks_like_schedule(job.text or "")):
                job = replace(job, disabled=is_paused, off_reason=disabled_by("paused: true"))
                yield _with_options(job, options, source)


def _options(call: Call) -> dict[str, Code]:
    """Return the options of a `new Cron(...)` call, which may precede or follow the callback."""
    found = next(filter(None, map(entries, call.positional[1:3])), {})
    return found or (read_options(call.argument(1)) if len(call.positional) > 2 else {})


def _with_options(job: Job, options: dict[str, Code], source: Source) -> Job:
    version = _find_version(source)
    needs_both = is_word(options.get("domAndDow"), "true")
    needs_both |= is_word(options.get("legacyMode"), "false")
    is_sloppy = is_word(options.get("sloppyRanges"), "true")
    job = replace(
        job,
        dialect=_dialect(min(version or _TESTED_VERSION, _TESTED_VERSION), needs_both, is_sloppy),
    )
    if not version and _depends_on_version(job):
        remark = Remark("library-version", {"version": f"Croner {_TESTED_VERSION}"})
        job = replace(job, assumed=(*job.assumed, remark))
    if (
        "timezone" not in options
        and (key := "timeZone" if "timeZone" in options else "tz") in options
    ):
        job = replace(job, remarks=(Remark("zone-not-read", {"key": key, "setting": "timezone"}),))
    if any(not is_word(options[key], "false", "0") for key in _UNREAD_OPTIONS if key in options):
        return mark_unsupported(job)
    return with_dates(job, options.get("startAt"), options.get("stopAt"), job.zone)


@once_per_source
def _find_version(source: Source) -> int | None:
    if (imported := re.search(_IMPORT, source.text)) and imported[1]:
        return int(imported[1])
    matches = (re.search(_VERSION, file.text) for file in source.file.nearest(*_MANIFESTS))
    return next((int(found[found.lastindex or 0]) for found in matches if found), None)


def _depends_on_version(job: Job) -> bool:
    """Return True if Croner's versions may disagree about when this job runs.

    They differ on some syntax, and on runs in the hours when DST starts or ends.
    """
    if re.search(_DIFFERS_BY_VERSION, job.text or ""):
        return True
    if job.zone and job.zone.name == "UTC":
        return False
    with suppress(ScheduleError):
        (calendar,) = calendars_of(parse_as(job.text or "", DIALECTS["croner"]).timing)
        is_hourly_anywhere = len(calendar.hours) == 24 and not job.zone
        return not is_hourly_anywhere and not {1, 2, 3}.isdisjoint(calendar.hours)
    return False


@cache
def _dialect(version: int, needs_both_days: bool, is_sloppy: bool) -> Dialect:
    from explainer.dialects.defects import ClockDefect, Crossing

    dialect = DIALECTS["croner"]
    syntax = dialect.syntax
    if is_sloppy or version < 10:
        syntax = replace(syntax, step_from_value=True, step_alone=True)
        dialect = dialect.variant(syntax=syntax)
    if needs_both_days:
        dialect = dialect.variant(day_rule="both")
    if version == _TESTED_VERSION:
        return dialect
    # In 10, `?` is a restricted day field. Before, it is the time of start and `5L` any Friday.
    refusals = [Refusal(r"\?", "not-supported")]
    if version < 10:
        refusals += [
            Refusal(r"(?i)(?<![^,])[\w-]+L\b", "not-supported", WEEKDAYS),
            Refusal(r"(?i)\w+W", "unsupported-form", DATES),
            Refusal(r"\+", "bad-value"),
        ]
        dialect = dialect.variant(fields=dialect.fields[:-1], optional=("second",))
    # A time in a gap may be listed twice, and before 10 the zone decides which pass runs.
    doubts = (
        ClockDefect("runs-near-change", "gap", Crossing.is_touched),
        *(ClockDefect("runs-near-change", "overlap", Crossing.is_touched, 0),) * (version < 10),
    )
    return dialect.variant(
        title=f"Croner {version}",
        syntax=replace(syntax, refusals=(*refusals, *syntax.refusals)),
        clock_rule=ClockRule("shift", "first", shifts_all=True),
        follows_clock=None,
        defects={f"Croner {version}": doubts},
    )


PRODUCT = code_product(read, (JAVASCRIPT,), ("cron",), ("croner", "new Cron("))
