"""Reads a moment from text, a date or a datetime. With no offset, it is the scheduler's time."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from explainer.engine.timing import FIRST_YEAR, LAST_YEAR
from explainer.engine.zones import change_around
from explainer.errors import ScheduleError, wrong_type
from explainer.inputs.zones import zone_from
from explainer.syntax.fields import MONTH_NAMES, WEEKDAY_NAMES

Moment = str | date  # a datetime is a date too

_LONGEST = 100
_TIME = (
    r"(?:\bAT |(?<=\d)T|\b)(\d\d?)(?=:| ?[AP]\.?M\b)(?::(\d\d))?(?::(\d\d)(?:[.,](\d+))?)?"
    r"(?: ?([AP])\.?M\b\.?)?"
)
_WEEKDAY = r"(MON|TUE|WED|THU|FRI|SAT|SUN)(?:S|NES|R|RS|UR)?(?:DAY)?\.?"
_MONTH = r"(?P<month>[A-Z]{3})(?:UARY|RUARY|CH|IL|E|Y|UST|T|TEMBER|OBER|EMBER)?\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:ST|ND|RD|TH|\.)?", r"(?P<year>\d{4})"
# `03/01/2027` is missing on purpose: it is March in one country and January in the next.
_DATES = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
    rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
    rf"{_DAY}[- /](?:OF )?{_MONTH},?[- /]{_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
)
_LATE_YEAR = r"(?:(.+) )?(\d{4})"
_DAYS_FROM_TODAY = {"YESTERDAY": -1, "TODAY": 0, "TOMORROW": 1}


def moment_from(given: Moment | None, zone: ZoneInfo, field: str = "after") -> datetime:
    """The instant in UTC; now, if none is given. Raises ScheduleError, not yet in words.

    A wall time that `zone` has twice is the first. One that it skips lies just before the jump.
    """
    moment = moment_as_given(given, zone, field)
    if moment.tzinfo is None:
        change = change_around(zone, moment)
        if change and change.is_gap:
            return change.at - timedelta.resolution
        moment = moment.replace(tzinfo=zone)
    return moment.astimezone(UTC)


def moment_as_given(given: Moment | None, zone: ZoneInfo, field: str) -> datetime:
    """Naive for a wall time, which may be one that a clock change removes or repeats."""
    if isinstance(given, datetime):
        moment: datetime | None = given
    elif given is None:
        return datetime.now(UTC)
    elif isinstance(given, str):
        moment = _read(" ".join(given.upper().split()), zone, field)
    elif isinstance(given, date):
        moment = datetime.combine(given, time())
    else:
        raise wrong_type(field, given, "a datetime, a date or a str")
    if moment is None or not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ScheduleError("bad-moment", field=field, value=str(given))
    return moment


def _read(text: str, zone: ZoneInfo, field: str) -> datetime | None:
    if text in ("", "NOW"):
        return datetime.now(UTC)
    # Python takes any character after the date, so it would read `2027-03-01+02:00` as 2 AM.
    if re.match(r"[-\dW]{8,10}([T ]|$)", text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if len(text) > _LONGEST:
        return None
    day, clock, place = text, time(), ""
    try:
        if found := re.search(_TIME, text):
            day, clock, place = text[: found.start()], _time(found), text[found.end() :].strip()
            if not day:
                day, place = place.removeprefix("ON ") or "TODAY", ""
            elif not re.search(_YEAR, day) and (late_year := re.fullmatch(_LATE_YEAR, place)):
                day, place = day + late_year[2], late_year[1]  # as `date` prints it
        moment = datetime.combine(_date(day.strip(" ,"), zone, field == "at"), clock)
    except ValueError:
        return None
    try:
        return moment.replace(tzinfo=zone_from(place.strip("()"), field)) if place else moment
    except ScheduleError as error:
        if error.values["choices"]:
            raise
        return None


def _time(found: re.Match[str]) -> time:
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if half := found[5]:
        if not 1 <= hour <= 12:
            raise ValueError(found[0])
        hour = hour % 12 + 12 * (half == "P")
    return time(hour, minute, second, int((found[4] or "")[:6].ljust(6, "0")))


def _date(text: str, zone: ZoneInfo, looks_back: bool) -> date:
    """A weekday alone is today or the coming one; in a question about a run, the latest one."""
    today = datetime.now(zone).date()
    if text in _DAYS_FROM_TODAY:
        return today + timedelta(_DAYS_FROM_TODAY[text])
    if found := re.fullmatch(f"(LAST |NEXT )?{_WEEKDAY}", text):
        ahead = (WEEKDAY_NAMES.index(found[2]) - today.weekday()) % 7
        plain = ahead - 7 if ahead and looks_back else ahead
        return today + timedelta({"LAST ": ahead - 7, "NEXT ": ahead or 7}.get(found[1], plain))
    text = re.sub(f"^{_WEEKDAY},? ", "", text)
    for pattern in _DATES:
        if found := re.fullmatch(pattern, text):
            month = found["month"]
            number = int(month) if month.isdigit() else MONTH_NAMES.index(month) + 1
            return date(int(found["year"]), number, int(found["day"]))
    raise ValueError(text)
