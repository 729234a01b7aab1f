"""Works out whether later SQL statements remove, pause or change a pg_cron job.

The server assigns job ids, so we can tell which job an id means only if it is looked up by name.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from posixpath import normpath, splitext

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.assumptions import CONDITION
from explainer.extract.file import File
from explainer.extract.job import Job, Remark
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.files import open_source
from explainer.extract.source.languages import SQL
from explainer.extract.source.source import Code, Source, once_per_source
from explainer.extract.source.values import evaluate_string, is_null, is_word, resolved


class Effect(Enum):
    REMOVES = auto()  # or gives it another schedule, which is listed as a job of its own
    REPLACES = auto()  # a job of the same name
    PAUSES = auto()
    RESUMES = auto()
    UNKNOWN = auto()


class Target(Enum):
    EVERY = auto()
    SOME = auto()
    NUMBERED = auto()  # some job, but not one that is known to have another id
    ANY = auto()  # recorded for every change, since any may hit a job whose name is computed


Targets = list[str | Target]  # a string is a name or an id
Changes = dict[tuple[Effect, str | Target], int]  # each with the offset where it is last made
SCHEMA = r'"?cron"?\s*+\.\s*+"?'
_TABLE = rf'{SCHEMA}job\b"?'
_FUNCTIONS = rf'(?i:{SCHEMA}(?:unschedule|alter_job|schedule(?:_in_database)?)"?)'
_EDIT = lazy_regex(rf"(?i)\b(?:delete\s++from|(update))\s++{_TABLE}")
_COLUMN = lazy_regex(r"(?i)(?:\(\s*+select\s++)?(?:\w++\.)?job(?:id|name)\b")
_TEST = lazy_regex(r"(?i)(?:\w++\.)?job(?:id|name)\s*+(?:=|in\b)")
# SQL that the migration does not run: a function's body, and the rollback section.
_NOT_RUN = lazy_regex(
    r"(?ims)\bas\s*+(\$\w*+\$).*?(?:\1|\Z)|^--[ /@+]*+(?:\w++[: ])?(?:down|undo)[ \w]{0,12}+$.*"
)
_EXECUTED = lazy_regex(
    r'(?i:execute|query|sql|statement|unprepared|raw|text)(?:\(\s*+(?:sql=)?| )?("[^"]*+")'
)
_ROLLBACK = lazy_regex(r"(?i)\b(?:def|function|async|void|exports\.) ?down(?:grade)?\b")
_ROLLBACK_PATH = lazy_regex(
    r"(?i:[/._-](?:down|rollback|revert|undo)(?:\.|/[^/]++$))|/U\d[\d._]*__"
)
_LONGEST_QUERY = 2000
_MOST_MIGRATIONS = 50


@once_per_source
def embedded_sql(source: Source) -> Source:
    """Extract the SQL strings that a Python, Ruby or other migration runs, but not its rollback."""
    if source.language is SQL:
        return source
    forward = _ROLLBACK.split(source.masked, maxsplit=1)[0]
    sql, at = [], 0
    for string in _EXECUTED.finditer(forward):
        start, end = string.span(1)
        inside = source.text[start:end].lstrip("rf$@")
        # The quotes around the string would hide all that is in it.
        inside = re.sub(r"""\A(?:"{3}|'{3}|["'`])""", "", inside)
        start = end - len(inside)
        sql += [" " * (start - at), inside.rstrip("\"'`").ljust(end - start)]
        at = end
    return Source(source.file, SQL, text="".join(sql))


def apply_later_changes(job: Job, schedule: Code, has_name: bool) -> Job:
    """Mark a pg_cron job as disabled or uncertain if later SQL unschedules or alters it.

    This looks at the rest of the job's file and at later migrations. A job in a rollback or in a
    function's body is only assumed to be scheduled. `schedule` is the code of the job's schedule,
    and `has_name` says that the job was given a name, even one whose value is unknown.
    """
    source, start, name = schedule.source, schedule.start, job.name
    last = _last_changes(source)
    is_run = _executed(source).text.startswith(source.text[start : start + 1], start)
    if _is_rollback(source.file) or not is_run:
        return replace(job, assumed=(*job.assumed, CONDITION))

    def when(effect: Effect, *targets: str | Target) -> int:
        return max(start, *(last.get((effect, each), 0) for each in targets))

    own: Targets = [name, Target.EVERY] if name else [Target.EVERY]
    unsure = [Target.SOME] if name and name.isdigit() else [Target.SOME, Target.NUMBERED]
    if has_name and not name:
        unsure = [Target.ANY]
    if when(Effect.REMOVES, *own) > start or when(Effect.REPLACES, *own) > len(source.text):
        return replace(job, disabled=True, off_reason=Remark("later-statement"))
    paused, resumed = when(Effect.PAUSES, *own), when(Effect.RESUMES, *own)
    is_off = job.disabled if paused == resumed else paused > resumed
    may_flip = when(Effect.RESUMES if is_off else Effect.PAUSES, *unsure) > max(paused, resumed)
    may_differ = max(when(Effect.REMOVES, *unsure), when(Effect.UNKNOWN, *own, *unsure)) > start
    # In one file, the two statements may be alternatives, as in the branches of an `if`.
    is_repeated = when(Effect.REPLACES, *own) > start and CONDITION not in job.assumed
    is_unknown = may_flip or is_repeated or (may_differ and not is_off)
    if is_unknown:
        return replace(job, disabled=False, error=ScheduleError("may-be-changed"))
    reason = Remark("later-statement") if paused > resumed else job.off_reason
    return replace(job, disabled=is_off, off_reason=reason)


@once_per_source
def _last_changes(source: Source) -> Changes:
    """Find where each change to a pg_cron job is last made, in this file or later migrations.

    Offsets count as if the later migrations were appended to this file.
    """
    last: Changes = {}
    offset = 0
    for each in (source, *map(embedded_sql, _later_migrations(source.file))):
        last |= {change: offset + at for change, at in _collect_changes(each).items()}
        offset += len(each.text) + 1
    return last


def _later_migrations(file: File) -> list[Source]:
    """Return the migrations that run after this file and mention `cron`.

    They are in its folder or, as with Prisma's `2_name/migration.sql`, in the folders beside it.
    """
    up = "" if _version(file.name) else "../"
    home = normpath(f"{file.folder}/{up}")
    own = _version(file.path[len(home) + 1 :])
    if not (own and file.project and home.startswith(file.project.root)):
        return []
    paths = file.project.files_containing((splitext(file.name)[1],), ("cron",), home)
    names = [path[len(home) + 1 :] for path in paths if path.count("/") == file.path.count("/")]
    later = [up + name for name in sorted(names, key=_version) if _version(name) > own]
    return [open_source(each) for each in file.beside(*later[-_MOST_MIGRATIONS:])]


@lru_cache(4096)  # every migration is compared with all the others
def _version(name: str) -> list[int]:
    """Parse the version numbers at the start of a migration's file name: `V1_2__a.sql` is `[1, 2]`.

    The list is empty for a rollback, or for a name without a version.
    """
    found = re.match(r"V?(\d[\d._-]{0,30})(?!.*(?i:down|rollback|revert|undo)\.)", name)
    return [int(number) for number in re.findall(r"\d+", found[1])] if found else []


def _is_rollback(file: File) -> bool:
    return bool(_ROLLBACK_PATH.search(file.own_path))


@once_per_source
def _executed(source: Source) -> Source:
    """Blank out the SQL that running the migration does not execute."""
    executed = _NOT_RUN.sub(lambda found: " " * len(found[0]), source.text)
    return source if executed == source.text else Source(source.file, SQL, text=executed)


@once_per_source
def _collect_changes(source: Source) -> Changes:
    changes = sorted(_statements(_executed(source)), key=lambda change: change[0])
    return {
        (effect, each): at for at, effect, targets in changes for each in (*targets, Target.ANY)
    }


def _statements(source: Source) -> Iterator[tuple[int, Effect, Targets]]:
    for call in source.calls(_FUNCTIONS):
        at, function, job = (
            call.code.start,
            call.name.lower(),
            call.argument(0, "job_name", "job_id"),
        )
        if "unschedule" in function:
            yield at, Effect.REMOVES, resolve_targets(job)
        elif "alter_job" not in function:
            yield at, Effect.REPLACES, [name] if (name := evaluate_string(job)) else []
        elif not is_null(call.argument(1, "schedule")):
            yield at, Effect.REMOVES, resolve_targets(job)
        elif not is_null(active := call.argument(5, "active")):
            yield at, _switch(active), resolve_targets(job)
    for edit in _EDIT.finditer(source.masked):
        at, rest = edit.start(), _rest_of_query(source, edit.end())
        settings = rest.split(r"(?i:\bwhere\b)")[0]
        if not edit[1]:
            yield at, Effect.REMOVES, _selected_jobs(rest)
        elif re.search(r'(?i)\bschedule\b"?\s*+[=,)]', settings.masked):
            yield at, Effect.UNKNOWN, _selected_jobs(rest)
        elif after := settings.split(r'(?i:\bactive\b"?\s*+=)')[1:]:
            yield at, _switch(after[0].split(",")[0]), _selected_jobs(rest)


def _switch(active: Code | None) -> Effect:
    if is_word(active, "false", "f"):
        return Effect.PAUSES
    return Effect.RESUMES if is_word(active, "true", "t") else Effect.UNKNOWN


def resolve_targets(job: Code | None) -> Targets:
    """Work out which pg_cron jobs an argument refers to, be it a literal, column or variable.

    The result has job names, or a `Target` such as `SOME` where the jobs cannot be identified.
    """
    if not job:
        return []
    if evaluate_string(job):
        return _named(job)
    masked, variable = job.source.masked, re.escape(job.masked.partition(".")[0])
    fills = re.compile(
        rf"(?i)\b(?:into\s++{variable}|(?:for {variable} in\b|{variable}\s*+:=)[^;]{{0,200}}?)"
        rf"\s++from\s++{_TABLE}"
    )
    queries = list(fills.finditer(masked, max(job.start - _LONGEST_QUERY, 0), job.start))
    reads = re.compile(rf"(?i)[^;]{{0,200}}?\bfrom\s++{_TABLE}")
    query = (job.match(_COLUMN) and reads.match(masked, job.start)) or (queries and queries[-1])
    return _selected_jobs(_rest_of_query(job.source, query.end())) if query else [Target.SOME]


def _rest_of_query(source: Source, at: int) -> Code:
    end = min(source.closing_bracket(source.opening_around(at)), at + _LONGEST_QUERY)
    return source.code(at, end).split(r"(?i:;|\b(?:loop|into|returning)\b)")[0]


def _selected_jobs(rest: Code) -> Targets:
    """Work out which jobs a query on `cron.job` selects, from the SQL after the table's name."""
    head, *conditions = rest.split(r"(?i:\bwhere\b)")
    if not conditions:
        return [Target.SOME if re.search(r"(?i)\b(?:limit|join)\b", head.masked) else Target.EVERY]
    targets: Targets = []
    for choice in conditions[0].split(r"(?i:\blimit\b)")[0].split(r"(?i:\bor\b)"):
        if not (test := choice.match(_TEST)):
            return [Target.SOME]
        wanted = rest.source.code(test.end(), choice.end)
        is_list = rest.source.closing_bracket(wanted.start) == wanted.end - 1
        for each in rest.source.items(wanted.start)[0] if is_list else [wanted]:
            targets += _named(each)
    return targets


def _named(job: Code) -> Targets:
    if not (name := evaluate_string(job)):
        return [Target.SOME]
    return [name] if resolved(job).is_string else [name, Target.NUMBERED]
