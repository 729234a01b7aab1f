"""Finds the schedules in Airflow's `DAG(...)`, `@dag(...)` and cron timetables."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.assumptions import CONDITION
from explainer.extract.file import File
from explainer.extract.job import Job, Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import looks_like_schedule
from explainer.extract.source.dates import with_dates
from explainer.extract.source.files import sources_near
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import PYTHON
from explainer.extract.source.source import SPREAD, Call, Code, Source, once_per_source
from explainer.extract.source.values import (
    branches,
    entries,
    entries_around,
    evaluate_string,
    read_options,
    resolved,
    with_spread,
)
from explainer.extract.source.zones import UNKNOWN_ZONE, evaluate_zone, zone_matching, zone_of_date

_DATES = ("start_date", "end_date")
_TIMETABLES = r"(?:Multiple)?Cron(?:Trigger|DataInterval|Partition)Timetable"
_SIGNS = (r"schedule(?:_interval)?[\"']?\s*+[=:]", "Timetable", r"DAG\((?:[^,=()]++,){2}\s*+[\"']")
# An interval, a list of assets or another timetable.
_NOT_CRON = lazy_regex(r"[\[(]|[\w.]*(?:delta|duration|[A-Z][a-z]\w*)\(|.*[|&]")
_WILDCARD = lazy_regex(r"\\.|\[.*?\]|\{.*?\}|\(\?.*|\(.*\)[?*]|\w[?*]")
_DEFAULT_ZONE = (
    r"(?im)^[ \t-]*+(?:AIRFLOW__CORE__)?default_timezone[ \t]*+[=:][ \t\"']*+([\w/+-]++)"
)


def read(source: Source) -> Iterator[Job]:
    for job in _read_dags(source):
        is_doubtful = source.file.parsed(_may_be_ignored)
        yield replace(job, assumed=(*job.assumed, CONDITION)) if is_doubtful else job


def _may_be_ignored(file: File) -> bool:
    """Return True if a pattern in an `.airflowignore` may match the file.

    A setting decides whether the patterns are globs or regexes, so only their plain words are
    compared with the path.
    """
    lines = (
        line.partition("#")[0] for each in file.nearest(".airflowignore") for line in each.lines
    )
    return any(
        all(word in file.own_path for word in re.findall(r"\w+", _WILDCARD.sub(" ", choice[:500])))
        for line in filter(str.strip, lines)
        for choice in line.split("|")
    )


def _read_dags(source: Source) -> Iterator[Job]:
    is_airflow = source.may_use("airflow", "schedule_interval", "dag_id", r"with DAG\(", r"@dag\(")
    if not (is_airflow and source.has(*_SIGNS)):
        return
    for call in source.calls(_TIMETABLES):
        is_several = call.name.startswith("Multiple")
        zone = evaluate_zone(call.argument(None if is_several else 1, "timezone"))
        dag = entries_around(call.code)
        for cron in call.positional if is_several else [call.argument(0, "cron")]:
            name, is_late = evaluate_string(dag.get("dag_id")), "DataInterval" in call.name
            for job in jobs_from_expression(
                cron, "airflow", zone, name=name, skips_first_run=is_late
            ):
                yield with_dates(job, *_dates(dag), _default_zone(source))
    dags = list(source.calls(r"\b(?:\w*DAG|\w*Dag|(?:\w+_)?dag)"))
    for call in dags:
        yield from _dag_jobs(call)
    if source.is_fragment and not dags:
        # A few lines from the middle of a call.
        start, end = (next(source.values_after(rf"\b{key}\b\"?\s*+[=:]"), None) for key in _DATES)
        zone = zone_of_date(start) if start else None
        for value in source.values_after(r"\bschedule_interval\s*+="):
            for job in _jobs(value, zone, None, is_version_2=True):
                yield with_dates(job, start, end, None)


def _dag_jobs(call: Call) -> Iterator[Job]:
    options = with_spread(call.keywords)
    third = call.argument(2) if call.name == "DAG" else None  # as Airflow 2 takes it
    if schedule := options.get("schedule") or options.get("schedule_interval") or third:
        start, end = _dates(options)
        # A project's own factory may set the date itself.
        is_factory = call.name not in ("DAG", "dag", "DbtDag")
        is_hidden = is_factory or SPREAD in options | read_options(options.get("default_args"))
        zone = zone_of_date(start) if start else UNKNOWN_ZONE if is_hidden else None
        name = evaluate_string(call.argument(0, "dag_id"))
        default_zone = _default_zone(call.code.source)
        is_version_2 = "schedule" not in options
        zone = zone or _zone_of_default_args(call, is_version_2) or default_zone
        for job in _jobs(schedule, zone, name, is_version_2):
            if call.name in ("DAG", "dag") or looks_like_schedule(job.text or ""):
                yield with_dates(job, start, end, default_zone)


def _zone_of_default_args(call: Call, is_version_2: bool) -> Zone | None:
    """Return the time zone of the `start_date` in a DAG's `default_args`, or None if none applies.

    Airflow 2 uses that zone, and Airflow 3 does not. If the zone would make a difference and the
    version is unclear, return `UNKNOWN_ZONE`.
    """
    source = call.code.source
    start = entries(with_spread(call.keywords).get("default_args")).get("start_date")
    zone = zone_of_date(start) if start else None
    if not zone or is_version_2:
        return zone
    is_same = zone.name == (_default_zone(source) or Zone("UTC")).name
    return None if is_same or source.has(r"airflow\.sdk") else UNKNOWN_ZONE


def _dates(options: dict[str, Code]) -> tuple[Code | None, Code | None]:
    settings = entries(options.get("default_args")) | options
    return settings.get("start_date"), settings.get("end_date")


def _jobs(schedule: Code, zone: Zone | None, name: str | None, is_version_2: bool) -> Iterator[Job]:
    """Yield the jobs for a DAG's `schedule` argument, skipping `@once`, timedeltas and assets.

    Airflow 2 starts a run only when its interval has ended, so its first match is skipped.
    """
    may_be_cron = not all(_NOT_CRON.match(resolved(b).masked) for b in branches(resolved(schedule)))
    for job in jobs_from_expression(
        schedule, "airflow", zone, name=name, skips_first_run=is_version_2
    ):
        if job.text not in ("@once", "@continuous") and (job.text or may_be_cron):
            yield job


@once_per_source
def _default_zone(source: Source) -> Zone | None:
    """Read Airflow's `default_timezone` setting from the project's config or Compose files.

    Return None if it is not set, or is `utc` or `system`.
    """
    files = sources_near(source, "airflow.cfg", "config/airflow.cfg", "*compose*.y*ml")
    zone = zone_matching(_DEFAULT_ZONE, files)
    return None if zone and zone.name in ("utc", "system") else zone


_NAMES = ("airflow", "schedule_interval", "DAG(", "@dag(", "Timetable")
PRODUCT = code_product(read, (PYTHON,), ("cron", "schedul"), _NAMES)
