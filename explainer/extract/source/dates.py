"""Reads a job's start and end dates from program source."""

from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.job import Job, Zone, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.source import Code
from explainer.extract.source.values import evaluate_string, is_null, resolved
from explainer.extract.source.zones import zone_of_date
from explainer.inputs import zone_from

_PARTS = ("year", "month", "day", "hour", "minute", "second")
_WRAPPERS = ("from", "localize", "make_aware")  # they take a date, as Java's `Date.from` does
_ARITHMETIC = lazy_regex(r"(?i)add|subtract|plus|minus|set|start_?of|end_?of")


def with_dates(
    job: Job, start: Code | None, end: Code | None, zone: Zone | None, days_in_utc: bool = False
) -> Job:
    """Return the job with its start and end dates, parsed from the code `start` and `end`.

    A date without a time zone is in `zone`. If `zone` is None too, the date stays naive, or is in
    UTC if the job has a zone.

    A computed start is assumed to be in the past; a computed end makes the job's runs unknown.
    `days_in_utc` is JavaScript's rule: "2030-01-01" is in UTC, but "2030-01-01T00:00" is local.
    """

    def parse(code: Code | None) -> datetime | None:
        with suppress(ValueError, OverflowError, ScheduleError):
            date = _unwrapped(resolved(code))
            text = _iso_text(date)
            moment = datetime.fromisoformat(text + "T00:00Z" * (days_in_utc and ":" not in text))
            written = (zone_of_date(each) for each in (code, date) if each)
            zones = (*written, zone, job.zone and Zone("UTC"))
            name = next((each.name for each in zones if each and each.name), None)
            return moment.replace(tzinfo=zone_from(name)) if name and not moment.tzinfo else moment
        return None

    job = replace(job, starts=parse(start), ends=parse(end))
    return job if job.ends or is_null(end) else mark_unsupported(job)


def _unwrapped(date: Code) -> Code:
    wrapper = date.only_call()
    return resolved(wrapper.argument(0)) if wrapper and wrapper.method in _WRAPPERS else date


def _iso_text(date: Code) -> str:
    """Return the ISO text of a date literal like `datetime(2030, 1, 1)`; "" if it is computed."""
    calls = date.calls()
    if any(_ARITHMETIC.match(c.method) for c in calls) or len(date.split(r"\s[-+]\s")) > 1:
        return ""
    if calls and calls[0].method == "datetime":
        given = filter(None, (calls[0].argument(n, name) for n, name in enumerate(_PARTS)))
        numbers = [int(evaluate_string(each) or "") for each in given]
        return "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*numbers, *[0] * 6)
    return evaluate_string(calls[0].argument(0) if calls else date) or ""
