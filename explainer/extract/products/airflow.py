"""Airflow's `DAG(...)`, `@dag(...)` and cron timetables."""

import re
from collections.abc import Iterator

from explainer.extract.job import Zone
from explainer.extract.line_shapes import looks_like_schedule
from explainer.extract.source.job import CodeJob, Reader, dated, jobs_from, options_in
from explainer.extract.source.languages import PYTHON
from explainer.extract.source.source import SPREAD, Call, Code, Source, once_per_source
from explainer.extract.source.values import (
    branches,
    entries,
    entries_around,
    resolved,
    string_of,
    with_spread,
)
from explainer.extract.source.zones import UNKNOWN, zone_matching, zone_of, zone_of_date

_TIMETABLES = r"(?:Multiple)?Cron(?:Trigger|DataInterval|Partition)Timetable"
_SIGNS = (r"schedule(?:_interval)?[\"']?\s*+[=:]", "Timetable", r"DAG\((?:[^,=()]++,){2}\s*+[\"']")
# An interval, a list of assets or another timetable.
_NOT_CRON = re.compile(r"[\[(]|[\w.]*(?:delta|duration|[A-Z][a-z]\w*)\(|.*[|&]")
_DEFAULT_ZONE = (
    r"(?im)^[ \t-]*+(?:AIRFLOW__CORE__)?default_timezone[ \t]*+[=:][ \t\"']*+([\w/+-]++)"
)


def read(source: Source) -> Iterator[CodeJob]:
    if not (source.may_use("airflow", "schedule_interval", "dag_id") and source.has(*_SIGNS)):
        return
    for call in source.calls(_TIMETABLES):
        is_several = call.name.startswith("Multiple")
        zone = zone_of(call.argument(None if is_several else 1, "timezone"))
        for cron in call.positional if is_several else [call.argument(0, "cron")]:
            for job in jobs_from(cron, "airflow", zone):
                yield dated(job, *_dates(entries_around(call.code)))
    dags = list(source.calls(r"\b(?:\w*DAG|\w*Dag|(?:\w+_)?dag)"))
    for call in dags:
        yield from _dag(call)
    if source.is_paste and not dags:
        for value in source.values_after(r"\bschedule_interval\s*+="):
            yield from _jobs(value, None, None)


def _dag(call: Call) -> Iterator[CodeJob]:
    options = with_spread(call.keywords)
    third = call.argument(2) if call.name == "DAG" else None  # as Airflow 2 takes it
    if schedule := options.get("schedule") or options.get("schedule_interval") or third:
        start, end = _dates(options)
        # A project's own factory may set the date itself.
        is_factory = call.name not in ("DAG", "dag", "DbtDag")
        is_hidden = is_factory or SPREAD in options | options_in(options.get("default_args"))
        zone = zone_of_date(start) if start else UNKNOWN if is_hidden else None
        name = string_of(call.argument(0, "dag_id"))
        for job in _jobs(schedule, zone or _default_zone(call.code.source), name):
            if call.name in ("DAG", "dag") or looks_like_schedule(job.text or ""):
                yield dated(job, start, end)


def _dates(options: dict[str, Code]) -> tuple[Code | None, Code | None]:
    settings = entries(options.get("default_args")) | options
    return settings.get("start_date"), settings.get("end_date")


def _jobs(schedule: Code, zone: Zone | None, name: str | None) -> Iterator[CodeJob]:
    may_be_cron = not all(_NOT_CRON.match(resolved(b).masked) for b in branches(resolved(schedule)))
    for job in jobs_from(schedule, "airflow", zone, name=name):
        if job.text not in ("@once", "@continuous") and (job.text or may_be_cron):
            yield job


@once_per_source
def _default_zone(source: Source) -> Zone | None:
    files = source.project.near("airflow.cfg", "config/airflow.cfg", "*compose*.y*ml")
    zone = zone_matching(_DEFAULT_ZONE, files)
    return None if zone and zone.name in ("utc", "system") else zone


READERS = [Reader((PYTHON,), ("airflow", "schedule_interval", "DAG(", "@dag(", "Timetable"), read)]
