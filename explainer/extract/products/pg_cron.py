"""pg_cron's functions. Its zone is a setting of the server."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.job import Zone
from explainer.extract.line_shapes import looks_like_schedule
from explainer.extract.products.pg_cron_changes import SCHEMA, as_left, sql_in, targets_of
from explainer.extract.source.job import CodeJob, Reader, jobs_from
from explainer.extract.source.languages import CSHARP, JAVASCRIPT, PHP, PYTHON, RUBY, SQL
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.values import is_word, string_of
from explainer.extract.source.zones import zone_matching

_FUNCTIONS = rf'(?i:{SCHEMA}(?:schedule(?:_in_database)?|alter_job)"?)'
_ROW = re.compile(r"(?i)\s*+(?:values|,)\s*+\(")
_NO_COMMENT = r"^[^#\n-]{0,80}"
_ZONE = r"\bcron\.timezone\"?\s*+(?:=|to\b)\s*+'([^']++)'"


def read(source: Source) -> Iterator[CodeJob]:
    for call in source.calls(_FUNCTIONS):
        before = call.code.before(30).lower()
        if re.search(r"\b(?:function|exists)\s++\Z", before):
            continue
        is_sql = re.search(r"\b(?:select|perform|from)\s++\Z", before)
        if source.is_paste and not (is_sql or string_of(call.argument(1, "command"))):
            continue  # node-cron's, which takes a function
        count = len(call.positional) + len(call.keywords)
        is_cut_short = looks_like_schedule(string_of(call.argument(1)) or "")
        is_altering = "alter_job" in call.name.lower()
        has_name = count > 2 or is_cut_short or is_altering
        name = string_of(call.argument(0 if has_name else None, "job_name"))
        if is_altering and (targets := targets_of(call.argument(0, "job_id"))):
            name = targets[0] if isinstance(targets[0], str) else None
        is_off = is_word(call.argument(5, "active"), "false")
        yield from _jobs(call.argument(int(has_name), "schedule"), is_off, name, has_name)
    for table in source.calls(r"(?i:into cron\.job)"):
        columns = [column.masked.lower() for column in table.positional]
        at = table.code.end
        if "schedule" in columns and not _ROW.match(source.masked, at):
            yield CodeJob(table.code, None, "pg-cron")  # the rows come from a query
        while "schedule" in columns and (row := _ROW.match(source.masked, at)):
            at = source.close_of(row.end() - 1) + 1
            values = dict(zip(columns, source.items(row.end() - 1)[0], strict=False))
            is_off = is_word(values.get("active"), "false")
            named = values.get("jobname")
            yield from _jobs(values.get("schedule"), is_off, string_of(named), bool(named))


def _jobs(
    schedule: Code | None, is_off: bool, name: str | None, has_name: bool
) -> Iterator[CodeJob]:
    zone = _zone(schedule.source) if schedule else None
    return (as_left(job, has_name) for job in jobs_from(schedule, "pg-cron", zone, is_off, name))


@once_per_source
def _zone(source: Source) -> Zone | None:
    homes = (source, *source.project.near("postgresql.conf", "*/postgresql.conf"))
    return zone_matching("(?im)" + (_ZONE if source.is_paste else _NO_COMMENT + _ZONE), homes)


def _read_in_strings(source: Source) -> Iterator[CodeJob]:
    if source.is_paste or not source.has(r"(?i:select|perform)\s++cron\."):
        return
    for job in read(sql_in(source)):
        is_filled_in = re.search(r"[{%]|\$\w", job.text or "")
        yield replace(job, text=None) if is_filled_in else job


READERS = [
    Reader((SQL,), ("cron", "CRON"), read),
    Reader((PYTHON, JAVASCRIPT, RUBY, PHP, CSHARP), ("cron.schedule",), _read_in_strings),
]
