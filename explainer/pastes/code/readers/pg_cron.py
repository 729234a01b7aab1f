"""pg_cron's functions. Its zone is a setting of the server."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.pastes.code.job import Job, Reader, jobs_from
from explainer.pastes.code.languages import CSHARP, JAVASCRIPT, PHP, PYTHON, RUBY, SQL
from explainer.pastes.code.source import Call, Source, once_per_source
from explainer.pastes.code.values import is_word, string_of
from explainer.pastes.code.zones import zone_matching
from explainer.pastes.line_shapes import looks_like_schedule
from explainer.pastes.zones import Zone

_FUNCTIONS = r'(?i:"?cron"?\s*+\.\s*+"?(?:schedule(?:_in_database)?|alter_job)"?)'
_ROW = re.compile(r"(?i)\s*+(?:values|,)\s*+\(")
_VERBS = ("schedule", "unschedule")
_NAMING_CALL = re.compile(
    r"(?i)cron\.((?:un)?schedule)\s*+\(\s*+(?:(?:job_name\s*+(?::=|=>)\s*+)?'([^']++)'"
    r"|jobid\)\s++from cron\.job\s++where jobname ?= ?'([^']++)')"
)
# A function's body, and the part of a migration that takes it back.
_NOT_RUN = re.compile(
    r"(?ims)\bas\s*+(\$\w*+\$).*?(?:\1|\Z)|^--[ /@+]*+(?:\w++[: ])?(?:down|undo)[ \w]{0,12}+$.*"
)
_EXECUTED = re.compile(
    r'(?i:execute|query|sql|statement|unprepared|raw|text)(?:\(\s*+(?:sql=)?| )?("[^"]*+")'
)
_WAY_BACK = re.compile(r"(?i)\b(?:def|function|async|void|exports\.) ?down(?:grade)?\b")
_NO_COMMENT = r"^[^#\n-]{0,80}"
_ZONE = r"\bcron\.timezone\"?\s*+(?:=|to\b)\s*+'([^']++)'"


def read(source: Source) -> Iterator[Job]:
    for call in source.calls(_FUNCTIONS):
        before = call.code.before(30).lower()
        if re.search(r"\b(?:function|exists)\s++\Z", before):
            continue
        is_sql = re.search(r"\b(?:select|perform|from)\s++\Z", before)
        if source.is_paste and not (is_sql or string_of(call.argument(1, "command"))):
            continue  # node-cron's, which takes a function
        count = len(call.positional) + len(call.keywords)
        is_cut_short = looks_like_schedule(string_of(call.argument(1)) or "")
        has_name = count > 2 or is_cut_short or "alter_job" in call.name.lower()
        name = string_of(call.argument(0 if has_name else None, "job_name"))
        is_off = is_word(call.argument(5, "active"), "false") or _is_undone(name, call)
        schedule = call.argument(int(has_name), "schedule")
        yield from jobs_from(schedule, "pg-cron", _zone(source), is_off, name)
    for table in source.calls(r"(?i:into cron\.job)"):
        columns = [column.masked.lower() for column in table.positional]
        at = table.code.end
        if "schedule" in columns and not _ROW.match(source.masked, at):
            yield Job(table.code, None, "pg-cron")  # the rows come from a query
        while "schedule" in columns and (row := _ROW.match(source.masked, at)):
            at = source.close_of(row.end() - 1) + 1
            values = dict(zip(columns, source.items(row.end() - 1)[0], strict=False))
            is_off = is_word(values.get("active"), "false")
            yield from jobs_from(values.get("schedule"), "pg-cron", _zone(source), is_off)


def _is_undone(name: str | None, call: Call) -> bool:
    """Whether the job is removed further down, or removed or replaced by a later migration."""
    source = call.code.source
    if not name or source.is_paste:
        return False
    is_removed = _last_calls(source).get(("unschedule", name), 0) > call.code.start
    later = source.once("later", lambda: [_last_calls(s) for s in source.project.later("cron")])
    return is_removed or any((verb, name) in each for each in later for verb in _VERBS)


@once_per_source
def _last_calls(source: Source) -> dict[tuple[str, str], int]:
    """Where each job is last scheduled or unscheduled, when the file is run."""
    text = _NOT_RUN.sub(lambda found: " " * len(found[0]), source.text)
    return {
        (found[1].lower(), found[2] or found[3]): found.start()
        for found in _NAMING_CALL.finditer(text)
        if source.masked[found.start()] == text[found.start()]  # in no comment or string
    }


@once_per_source
def _zone(source: Source) -> Zone | None:
    homes = (source, *source.project.near("postgresql.conf", "*/postgresql.conf"))
    return zone_matching("(?im)" + (_ZONE if source.is_paste else _NO_COMMENT + _ZONE), homes)


def _read_in_strings(source: Source) -> Iterator[Job]:
    """The SQL that a migration in another language runs, up to the part that undoes it."""
    if source.is_paste or not source.has(r"(?i:select|perform)\s++cron\."):
        return
    forward = _WAY_BACK.split(source.masked, maxsplit=1)[0]
    sql, at = [], 0
    for string in _EXECUTED.finditer(forward):
        start, end = string.span(1)
        inside = source.text[start:end].lstrip("rf$@")
        # The quotes around the string would hide all that is in it.
        inside = re.sub(r"""\A(?:"{3}|'{3}|["'`])""", "", inside)
        start = end - len(inside)
        sql += [" " * (start - at), inside.rstrip("\"'`").ljust(end - start)]
        at = end
    for job in read(Source("".join(sql), SQL, source.project)):
        is_filled_in = re.search(r"[{%]|\$\w", job.text or "")
        yield replace(job, text=None) if is_filled_in else job


READERS = [
    Reader((SQL,), ("cron", "CRON"), read),
    Reader((PYTHON, JAVASCRIPT, RUBY, PHP, CSHARP), ("cron.schedule",), _read_in_strings),
]
