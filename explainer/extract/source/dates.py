"""The start and end dates of a job in program source."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from msgspec.structs import replace

from explainer.errors import ScheduleError
from explainer.extract.job import Job, Zone
from explainer.extract.source.jobs import unsupported
from explainer.extract.source.source import Code
from explainer.extract.source.values import is_null, resolved, string_of
from explainer.extract.source.zones import zone_of_date
from explainer.inputs import zone_from

_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
_PARTS = ("year", "month", "day", "hour", "minute", "second")
_WRAPPERS = ("from", "localize", "make_aware")  # they take a date, as Java's `Date.from` does
_ARITHMETIC = re.compile(r"(?i)add|subtract|plus|minus|set|start_?of|end_?of")


def with_dates(job: Job, start: Code | None, end: Code | None, zone: Zone | None) -> Job:
    """Set the job's start and end. A date that names no zone is in `zone`, or else in UTC.

    A computed start is taken to be in the past. With a computed end, the runs are not known.
    """
    job = replace(job, starts=_parse_date(start, zone), ends=_parse_date(end, zone))
    return job if job.ends or is_null(end) else unsupported(job)


def _parse_date(code: Code | None, zone: Zone | None) -> datetime | None:
    if code:
        with suppress(ValueError, OverflowError, ScheduleError):
            moment, is_utc = _as_written(resolved(code))
            if not moment.tzinfo:
                names = (each.name for each in (zone_of_date(code), zone) if each and each.name)
                moment = moment.replace(tzinfo=UTC if is_utc else zone_from(next(names, "UTC")))
            return max(moment, _EARLIEST).astimezone(UTC)
    return None


def _as_written(date: Code, depth: int = 0) -> tuple[datetime, bool]:
    """Return a literal date, and whether JavaScript takes it as UTC. Raises ValueError."""
    calls = date.calls()
    is_shifted = any(_ARITHMETIC.match(call.method) for call in calls)
    if is_shifted or len(date.split(r"\s[-+]\s")) > 1 or depth > 2:
        raise ValueError("a computed date")
    if not calls:
        return datetime.fromisoformat(string_of(date) or ""), False
    call = calls[0]
    if call.method in _WRAPPERS:
        return _as_written(resolved(call.argument(0)), depth + 1)
    if call.method == "datetime":
        given = filter(None, (call.argument(n, name) for n, name in enumerate(_PARTS)))
        numbers = [int(string_of(each) or "") for each in given]
        year, month, day, hour, minute, second = (*numbers, 0, 0, 0)[:6]
        return datetime(year, month, day, hour, minute, second), False
    text = string_of(call.argument(0)) or ""
    # `new Date("2030-01-01")` is in UTC, but `new Date("2030-01-01T00:00")` is in local time.
    return datetime.fromisoformat(text), call.name == "Date" and len(text) == len("2030-01-01")
