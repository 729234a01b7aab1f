"""Finds Dependabot's schedules. One without a `time` is left out, as Dependabot picks the time."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from explainer.dialects import DIALECTS
from explainer.engine.timing import calendars_of
from explainer.errors import ScheduleError
from explainer.extract.config_jobs import job_from_node, known_text, warn_of_ignored_zone
from explainer.extract.file import File
from explainer.extract.formats import YAML, mappings
from explainer.extract.job import Job, Product, dialect_variant
from explainer.extract.products.rails import convert_fugit_phrase
from explainer.syntax import parse_as

_DAYS = {
    "daily": "* * MON-FRI",
    "weekly": "* * {day}",
    "monthly": "1 * *",
    "quarterly": "1 1,4,7,10 *",
    "semiannually": "1 1,7 *",
    "yearly": "1 1 *",
}


def read(file: File) -> Iterator[Job]:
    for schedule in mappings(file):
        update, interval = schedule.outer, schedule["interval"].word
        if schedule.key != "schedule" or not interval:
            continue
        time = re.fullmatch(r"(\d\d?):(\d\d)", schedule["time"].word)
        if not (node := schedule["cronjob" if interval == "cron" else "time"]):
            continue
        job = job_from_node(
            node,
            dialect_variant("fugit", "Dependabot", utc_by_default=True, zone_setting="timezone"),
            schedule["timezone"],
            name=known_text(update["package-ecosystem"]),
            remarks=warn_of_ignored_zone("timezone", schedule, update),
        )
        if interval == "cron":
            yield _at_most_daily(convert_fugit_phrase(job))
        elif time and interval in _DAYS:
            days = _DAYS[interval].format(day=schedule["day"].word[:3].upper() or "MON")
            yield replace(job, text=f"{int(time[2])} {int(time[1])} {days}", comment="")


def _at_most_daily(job: Job) -> Job:
    """Return the job, with an error if it runs more than once a day, which Dependabot rejects."""
    with suppress(ScheduleError):
        timing = parse_as(job.text or "", DIALECTS["fugit"]).timing
        if any(len(c.hours) * len(c.minutes) * len(c.seconds) > 1 for c in calendars_of(timing)):
            return replace(job, error=job.error or ScheduleError("more-than-daily"))
    return job


PRODUCT = Product(YAML, ("package-ecosystem",), read)
