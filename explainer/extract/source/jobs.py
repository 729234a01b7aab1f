"""Helpers to define a `Product` for a library that is called in code, and to build its jobs."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.extract.assumptions import CONDITION
from explainer.extract.conditions import has_computed_switch, is_code_conditional
from explainer.extract.file import File
from explainer.extract.job import Job, Product, Remark, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.files import is_test, open_source
from explainer.extract.source.job_names import find_job_name
from explainer.extract.source.languages import ANY, BY_EXTENSION, Language
from explainer.extract.source.origins import defaults_behind, missing_variable
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.source import Code, Source
from explainer.extract.source.values import branches, evaluate_string, is_null, resolved
from explainer.syntax import Dialect
from explainer.syntax.fields import SECOND

# A manifest or a workflow may mention any code, but only its own schedule counts.
_MANIFEST = lazy_regex(r"(?m)^(?:apiVersion|kind|on):|^[ \t]*+- cron:")


def code_product(
    read: Callable[[Source], Iterable[Job]],
    languages: tuple[Language, ...],
    words: tuple[str, ...],
    signs: tuple[str, ...],
    changed_by: str | None = None,
) -> Product:
    """Create a `Product` that calls `read` on source files in `languages` and on pasted code.

    A text is read only if it has one of `words` (in any case) and one of `signs` (in exact case).
    Every file of a repository is searched for `words`, so keep to a few that other products use
    too. `changed_by` is a regex for the calls that replace or remove a job by its id.
    """

    def read_file(file: File) -> list[Job]:
        if not file.has(*signs):
            return []
        source = open_source(file)
        is_other_language = source.language not in (*languages, ANY)
        if is_other_language or (source.is_fragment and _MANIFEST.search(file.text)):
            return []
        jobs = {(job.line, job.span, job.text): job for job in read(source)}
        # A test's schedules never run, and some are wrong on purpose. A pasted test is read.
        if jobs and file.path and is_test(file):
            return []
        changes = _last_lines_by_id(source, changed_by) if jobs and changed_by else {}
        return [
            _finish(replace(job, assumed=(*job.assumed, CONDITION)), source)
            if job.name and changes.get(job.name, 0) > job.line
            else _finish(job, source)
            for job in jobs.values()
        ]

    extensions = (name for name, language in BY_EXTENSION.items() if language in languages)
    return Product(tuple(f"*.{name}" for name in extensions), words, read_file)


def _last_lines_by_id(source: Source, calls: str) -> dict[str | None, int]:
    """Map each job id to the last line on which one of the `calls` is given that id."""
    return {
        evaluate_string(call.argument(0, "id", "job_id")): source.file.line_at(call.code.start)
        for call in source.calls(calls)
    }


def _finish(job: Job, source: Source) -> Job:
    """Fill in a job's missing zone and name, and drop a zone offset that is in another file."""
    file, zone = source.file, job.zone
    if not zone and (scheduler := job.scheduler) and not scheduler.utc_by_default:
        zone = process_zone(source)
    if zone and zone.at and file.project and not file.text.startswith(zone.name or "", zone.at):
        zone = replace(zone, at=None)
    is_elsewhere = job.file and job.file.path != file.path
    name = job.name or (None if is_elsewhere else find_job_name(source, job))
    return replace(job, zone=zone, name=name, file=job.file if is_elsewhere else None)


def job_from_code(
    code: Code,
    text: str | None,
    dialect: str | Dialect | None,
    zone: Zone | None = None,
    value: Code | None = None,
    origin: Code | None = None,
    **facts: Any,
) -> Job:
    """Build a `Job` with the schedule `text`, located at `code`.

    `facts` are more `Job` fields. `value` is the string literal that the code resolves to. If
    `text` appears unchanged in it, in the same file, the job's span is that text; otherwise the
    span is `code`. `origin` is the expression that gives the schedule, if that is not `code`.
    """
    file, span, is_verbatim = code.source.file, (code.start, code.end), False
    if value and text is not None and value.source.file is file:
        at = file.text.find(text, value.start + value.is_string, value.end)
        if is_verbatim := at >= 0:
            span = at, at + len(text)
    origin = origin or code
    is_conditional = is_code_conditional(code.source, code.start) or has_computed_switch(code)
    assumed = (*facts.pop("assumed", ()), *defaults_behind(origin))
    return Job(
        file.line_at(code.start),
        text,
        dialect,
        zone,
        file=file,
        span=span,
        is_verbatim=is_verbatim,
        assumed=(*assumed, CONDITION) if is_conditional else assumed,
        needs=missing_variable(origin) if text is None else None,
        **facts,
    )


def jobs_from_expression(
    code: Code | None,
    dialect: str | Dialect | None,
    zone: Zone | None = None,
    read_text: Callable[[Code], str | None] = evaluate_string,
    at: Code | None = None,
    assumed_by: Callable[[Code], Iterable[Remark]] = lambda _: (),
    **facts: Any,
) -> Iterator[Job]:
    """Yield the job whose schedule is the string expression `code`; two for `test ? a : b`.

    `read_text` evaluates the expression, and `assumed_by` lists the defaults that it uses. `at` is
    the place to report if `code` was imported from another file.
    """
    if code:
        place = at if at and at.source is not code.source else code
        choices = branches(resolved(code))
        given = (*defaults_behind(code), CONDITION) if choices[1:] else ()
        for origin in choices if choices[1:] else [code]:
            if not is_null(value := resolved(origin)):
                assumed = (*given, *assumed_by(value))
                text = read_text(value)
                yield job_from_code(
                    place, text, dialect, zone, value, origin, assumed=assumed, **facts
                )


@cache  # other modules cache by dialect, so each call must return the same object
def with_seconds(name: str) -> Dialect:
    """Return the dialect `name` with a seconds field added, for code that can set seconds."""
    return DIALECTS[name].variant(fields=(SECOND, *DIALECTS[name].fields), code_only=True)


def format_keywords(line: str, keys: tuple[str, ...], spell: Callable[[str], str]) -> str:
    """Format a cron line as keyword arguments, like `minute=0, hour=9`, omitting `*` fields.

    `minute` is always included. `spell` formats each value.
    """
    fields = zip(keys, line.split(), strict=False)
    return ", ".join(
        f"{key}={spell(text)}" for key, text in fields if text != "*" or key == "minute"
    )
