"""Finds pg_cron's jobs in SQL and in migrations. Their time zone is a setting of the server."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.deployment_files import deployment_files_containing
from explainer.extract.job import Job, Zone, disabled_by
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import looks_like_schedule
from explainer.extract.products.pg_cron_changes import (
    SCHEMA,
    apply_later_changes,
    embedded_sql,
    resolve_targets,
)
from explainer.extract.source.files import sources_near
from explainer.extract.source.jobs import code_product, job_from_code, jobs_from_expression
from explainer.extract.source.languages import ANY, CSHARP, JAVASCRIPT, PHP, PYTHON, RUBY, SQL
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.values import evaluate_string, is_word
from explainer.extract.source.zones import UNKNOWN_ZONE, zone_matching

_FUNCTIONS = rf'(?i:{SCHEMA}(?:schedule(?:_in_database)?|alter_job)"?)'
_ROW = lazy_regex(r"(?i)\s*+(?:values|,)\s*+\(")
# A setting in a comment is not in force, but our own snippet says in one what the server needs.
_ZONE = r"(?im)^(?:-- In postgresql\.conf: |[^#\n-]{0,80})"
_ZONE += r"\bcron\.timezone\"?\s*+(?:=|to\b)\s*+'([^']++)'"
_OTHER_ZONE = lazy_regex(
    r"(?im)^(?![ \t]*+(?:#|-- )).{0,300}?(?<!show )(?<!setting\(')\bcron\.timezone\b"
    r"(?!\W++(?:(?:to|value)\W++)?(?:UTC|GMT)(?![-+\d]))"
)


def read(source: Source) -> Iterator[Job]:
    if source.language is SQL:
        yield from _read_sql(source)
    elif source.language is ANY:
        yield from _read_sql(Source(source.file, SQL, is_fragment=True))
    elif source.has(r"(?i:select|perform)\s++cron\."):
        for job in _read_sql(embedded_sql(source)):
            is_interpolated = re.search(r"[{%]|\$\w", job.text or "")
            yield replace(job, text=None, is_verbatim=False) if is_interpolated else job


def _read_sql(source: Source) -> Iterator[Job]:
    for call in source.calls(_FUNCTIONS):
        before = call.code.before(30).lower()
        if re.search(r"\b(?:function|exists)\s++\Z", before):
            continue
        is_sql = re.search(r"\b(?:select|perform|from)\s++\Z", before)
        if source.is_fragment and not (is_sql or evaluate_string(call.argument(1, "command"))):
            continue  # node-cron's, which takes a function
        count = len(call.positional) + len(call.keywords)
        is_cut_short = looks_like_schedule(evaluate_string(call.argument(1)) or "")
        is_altering = "alter_job" in call.name.lower()
        has_name = count > 2 or is_cut_short or is_altering
        name = evaluate_string(call.argument(0 if has_name else None, "job_name"))
        if is_altering and (targets := resolve_targets(call.argument(0, "job_id"))):
            name = targets[0] if isinstance(targets[0], str) else None
        is_off = is_word(call.argument(5, "active"), "false")
        yield from _jobs(call.argument(int(has_name), "schedule"), is_off, name, has_name)
    for table in source.calls(r"(?i:into cron\.job)"):
        columns = [column.masked.lower() for column in table.positional]
        at = table.code.end
        if "schedule" in columns and not _ROW.match(source.masked, at):
            yield job_from_code(table.code, None, "pg-cron")  # the rows come from a query
        while "schedule" in columns and (row := _ROW.match(source.masked, at)):
            at = source.closing_bracket(row.end() - 1) + 1
            values = dict(zip(columns, source.items(row.end() - 1)[0], strict=False))
            is_off = is_word(values.get("active"), "false")
            named = values.get("jobname")
            yield from _jobs(values.get("schedule"), is_off, evaluate_string(named), bool(named))


def _jobs(schedule: Code | None, is_off: bool, name: str | None, has_name: bool) -> Iterator[Job]:
    if schedule:
        zone = _zone(schedule.source)
        for job in jobs_from_expression(
            schedule,
            "pg-cron",
            zone,
            disabled=is_off,
            off_reason=disabled_by("active = false"),
            name=name,
        ):
            yield apply_later_changes(job, schedule, has_name)


@once_per_source
def _zone(source: Source) -> Zone | None:
    homes = (source, *sources_near(source, "postgresql.conf", "*/postgresql.conf"))
    zone = zone_matching(_ZONE, homes)
    if not zone and _is_zone_set_elsewhere(source):
        return UNKNOWN_ZONE
    # PostgreSQL reads `UTC+8` as POSIX does: eight hours west, like IANA's `Etc/GMT+8`.
    posix = (
        re.fullmatch(r"(?i)(?:UTC|GMT)([-+])0?(\d\d?)(?::00)?", zone.name or "") if zone else None
    )
    return Zone(f"Etc/GMT{posix[1]}{posix[2]}") if posix else zone


def _is_zone_set_elsewhere(source: Source) -> bool:
    """Return True if a Compose, SQL or config file may set `cron.timezone` to a non-UTC zone."""
    files = (
        *deployment_files_containing(source.file, "cron.timezone"),
        *source.file.anywhere((".sql", ".conf", ".toml"), "cron.timezone"),
    )
    return any(_OTHER_ZONE.search(each.text) for each in files)


_LANGUAGES = (SQL, PYTHON, JAVASCRIPT, RUBY, PHP, CSHARP)
PRODUCT = code_product(read, _LANGUAGES, ("cron",), ("cron", "CRON"))
