"""Uses the code around a cron-like value to tell whether it is a job, and its zone and name."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.extract.crontabs.daemons import Daemon
from explainer.extract.crontabs.lines import crontab_jobs
from explainer.extract.fallback.scope import CRONTAB_LINE
from explainer.extract.file import File
from explainer.extract.formats import TAG, Node
from explainer.extract.job import Job, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import CRONTAB, split_line
from explainer.extract.source.job_names import find_name_at
from explainer.extract.source.languages import OTHER
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import entries_around
from explainer.extract.source.zones import evaluate_zone

_LINE = 200  # how much of a line is looked at, on each side of a value
# The value is compared, translated or printed, and not given to a scheduler.
_NOT_SET_BEFORE = lazy_regex(
    r"(?i)(?:\b(?:case|when|in)|@[a-z]++\W\s*+(?::|=>)"
    r"|cron\.job set .*|[=!]=|\bcase\b.*|\b(?:echo|print\w*|puts|log\w*)"
    r"|(?:\.(?:includes|contains|count|index_?of|equals|replace|(?:starts|ends)_?with"
    r"|info|debug|warn)|valid\w*|assert\w*|expect|describe|explain)\()[\s(\[]*+[\"'`]\Z"
)
_NOT_SET_AFTER = lazy_regex(r"""["'`]\s*+(?:[=!]=|=>|->|:\s*+["'`]|\.equals)""")
_ASSIGNED = lazy_regex(r'=\s*+"\Z')
_CHOICES = lazy_regex(
    r"(?i)preset|choice|suggest|alias|macro|nickname|predefined|shortcut|example|prompt"
)
_RHYTHM = lazy_regex(
    r"(?i)(?:cron_?)?(?:every\w*|(?:minute|hour|dai|night|week|month|quarter|year|annual)ly\w*"
    r"|midnight|minute|hour|day|week|month|year|\d++[_-]?[smhdw][a-z]{0,6})"
)
_ZONE_KEY = lazy_regex(r"(?i)(?!view|display)\w*(?:zone(?:_?id|_?info)?|tz|location)")
_ZONE_NAME = lazy_regex(
    r"\b(?:Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)(?:(?:/|::)[\w+-]++)++"
)
_SETS_ZONE = lazy_regex(r"(?i)zone|tz|location")


def is_only_mentioned(source: Source, node: Node, start: int, end: int) -> bool:
    """Return True if a cron-like value in code is only compared, printed or offered as a choice.

    `node` is the parsed value, and `start` and `end` are its offsets in `source`.
    """
    before = source.text[max(start - _LINE, 0) : start].rpartition("\n")[2]
    after = source.text[end : end + _LINE].partition("\n")[0]
    if source.language is not OTHER and source.masked[start - 1] not in '"\0':
        return True  # without quotes it is arithmetic
    is_installed = re.search(r"crontab|>.*cron", after)
    if (_NOT_SET_BEFORE.search(before) and not is_installed) or _NOT_SET_AFTER.match(after):
        return True
    owner = node.outer
    if owner.loosely("label") or any(_CHOICES.search(n.key) for n in (node, owner, owner.outer)):
        return True
    # A table such as `{hourly: ..., daily: ..., weekly: ...}` offers choices too.
    keys = (key for key, _ in islice(owner.pairs(), 50))
    return bool(_RHYTHM.fullmatch(node.key)) and sum(1 for k in keys if _RHYTHM.fullmatch(k)) > 2


def may_feed_product(source: Source, at: int, taken: set[int]) -> bool:
    """Return True if the value at offset `at` may belong to a job that was already found.

    That is so if it is assigned to a variable, or is in a call that spans one of the `taken` lines.
    """
    opening = source.opening_around(at)
    if opening >= 0 and source.masked[opening] == "(":
        first, last = map(source.file.line_at, (opening, source.closing_bracket(opening)))
        return not taken.isdisjoint(range(first, min(last, first + 20) + 1))
    return bool(_ASSIGNED.search(source.masked, max(at - _LINE, 0), at))


def with_code_facts(job: Job, source: Source, at: int) -> Job:
    """Return the job with the time zone passed to the same call, and a name taken from the code."""
    beside = entries_around(Code(source, at, at))
    zone = next((evaluate_zone(beside[key]) for key in beside if _ZONE_KEY.fullmatch(key)), None)
    if not (zone and zone.name) and (arguments := _arguments_around(source, at)):
        zone = _only_zone(arguments) or zone
    zone = replace(zone, at=None) if zone and not (job.zone and job.zone.name) else job.zone
    # Rust's libraries agree on a last field for the year, but not on the weekdays' numbers.
    fields = (job.text or "").split()
    if source.file.name.endswith(".rs") and len(fields) == 7 and not re.search(r"\d", fields[5]):
        job = replace(job, likely_dialect=DIALECTS["rust-cron"])
    is_markup = source.text.lstrip().startswith("<") and not source.text.startswith("<?php")
    return replace(job, zone=zone, name=(not is_markup and find_name_at(source, at)) or job.name)


def _arguments_around(source: Source, at: int) -> str:
    """Return the text of the call around offset `at` and any chained calls, without callbacks."""
    opening = source.opening_around(at)
    if opening < 0 or source.masked[opening] != "(" or at - opening > _LINE:
        return ""
    close = min(source.closing_bracket(opening), at + 2 * _LINE)
    chained = re.match(r"\)\s*+\.[^\n]*+", source.text[close : close + _LINE])
    return source.text[opening:close].partition("{")[0] + (chained[0] if chained else "")


def _only_zone(text: str) -> Zone | None:
    names = {name.replace("::", "/") for name in _ZONE_NAME.findall(text)}
    return Zone(names.pop()) if len(names) == 1 else None


def zone_above(source: Source, line: int) -> Zone | None:
    """Return the time zone set in the 30 lines above `line`, if exactly one is set there."""
    lines = source.file.lines[max(line - 30, 0) : line - 1]
    settings = (each[:_LINE] for each in lines if _SETS_ZONE.search(each, 0, _LINE))
    return _only_zone("\n".join(e for e in settings if not re.search("(?i)view|display", e)))


def crontab_lines(file: File, lines: list[tuple[int, str]]) -> Iterator[Job]:
    """Yield a guessed job for each numbered line that is shaped like a crontab line."""
    entries = [
        (number, TAG.sub(lambda tag: tag[0] * tag[0].startswith(("{{", "<%=")), text))
        for number, line in lines
        if ("*" in line or "@" in line or "TZ=" in line)
        and (_is_real_job(text := line.strip()[:1000]) or text.startswith("CRON_TZ="))
    ]
    has_users = file.name.endswith(".nix")  # NixOS writes its jobs to the system's crontab
    for job in crontab_jobs(entries, Daemon(None, has_users, path="/etc/crontab")):
        # Without its command, the line no longer counts as naming cron as its scheduler.
        shape = split_line(job.text or "")
        schedule = shape.schedule if shape.fields == 5 or shape.schedule.startswith("@") else None
        yield Job(job.line, schedule, zone=job.zone, name=job.name, likely_dialect=CRONTAB)


def _is_real_job(line: str) -> bool:
    """Return True for a crontab line, but not for a banner of stars or a `/path/to` example."""
    has_substance = "/" in line or not re.match(r"[*\s]++[a-z]|@", line)
    return bool(CRONTAB_LINE.match(line)) and has_substance and "/path/to" not in line
