"""Finds scheduling calls of libraries that have no dialect here, such as `Deno.cron(...)`."""

import re
from collections.abc import Iterator

from explainer.extract.job import Job, mark_unsupported
from explainer.extract.line_shapes import looks_like_schedule, split_line
from explainer.extract.source.jobs import code_product, jobs_from_expression
from explainer.extract.source.languages import ELIXIR, JAVASCRIPT, PYTHON, RUBY
from explainer.extract.source.source import Source
from explainer.extract.source.values import entries, entries_around
from explainer.extract.source.zones import evaluate_zone

_CALLS = (
    r"Deno\.cron|agenda\.every|onSchedule|pubsub\.schedule"
    r"|aiocron\.crontab|modal\.Cron|CronSchedule"
)
# Calls that another product handles, if the file imports the library named here.
_SHARED_CALLS = {
    "@Cron": "@nestjs/",
    "scheduleJob": "node-schedule",
    "new Cron": "croner",
    r"cron\.schedule": "node-cron",
    r"scheduler\.cron": "[Rr]ufus",
}
_ZONE_KEYS = ("tz", "timezone", "timeZone", "execution_timezone")
_CRON_IN_STRING = (r" \* [\d*?A-Za-z,-]++[\"'` ]", r" \*[\"'`]", r"@[a-z]+ly\b")


def read(source: Source) -> Iterator[Job]:
    if not source.has(*_CRON_IN_STRING):
        return
    shared = [call for call, library in _SHARED_CALLS.items() if not source.has(library)]
    for call in source.calls("|".join([_CALLS, *shared])):
        options = dict(call.keywords)
        options |= {link.name: link.positional[0] for link in call.chain()[1:] if link.positional}
        for argument in call.positional[:3]:
            options |= entries(argument)
        keyed = [options[key] for key in ("rule", "schedule", "cron") if key in options]
        zone = evaluate_zone(next((options[key] for key in _ZONE_KEYS if key in options), None))
        for value in (*call.positional[:2], *keyed):
            yield from filter(_is_schedule, jobs_from_expression(value, None, zone, at=call.code))
    for value in source.values_after(r"\bcron_schedule\s*+="):  # Dagster
        zone = evaluate_zone(entries_around(value).get("execution_timezone"))
        yield from filter(_is_schedule, jobs_from_expression(value, None, zone))


def _read_quantum(source: Source) -> Iterator[Job]:
    """Report Elixir Quantum jobs with a wrapping range, such as `18-6`, as unsupported.

    Otherwise the search for cron-like values would guess their dialect, and wrongly say that they
    never run.
    """
    if source.has(r"\bjobs: \["):
        for value in source.values_after(r'(?:\{|\bschedule: )(?=")'):
            for job in filter(_is_schedule, jobs_from_expression(value, None)):
                ranges = re.findall(r"\b([0-9]{1,2})-([0-9]{1,2})\b", job.text or "")
                if any(int(first) > int(last) for first, last in ranges):
                    yield mark_unsupported(job)


def _is_schedule(job: Job) -> bool:
    text = (job.text or "").strip()
    return bool(text) and looks_like_schedule(text) and not split_line(text).rest


_SIGNS = (
    *("scheduleJob(", "Cron(", "cron(", "ub.schedule(", "ron.schedule(", "agenda.every"),
    *("onSchedule(", "aiocron", "CronSchedule(", "cron_schedule"),
)
PRODUCT = code_product(read, (JAVASCRIPT, PYTHON, RUBY), ("cron", "schedul"), _SIGNS)
QUANTUM = code_product(_read_quantum, (ELIXIR,), ("cron", "schedul"), ("jobs: [",))
