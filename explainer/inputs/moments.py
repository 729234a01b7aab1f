"""Parses a point in time from text, a date or a datetime."""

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
_DATES = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}?",
    rf"(?:THE )?{_DAY}[- /]?(?:OF )?{_MONTH}(?:,?[- /]?{_YEAR})?",
    rf"{_MONTH} {_DAY}(?:,? {_YEAR})?",
)
# `03/01/2027` is March in one country and January in the next, but `27/03/2027` is clear.
_EITHER_ORDER = re.compile(rf"(\d\d?)(?:/|-(?=\d+-))(\d\d?)(?:[-/]{_YEAR})?")
_LEAP_YEAR_GAP = 8  # the most years from one 29 February to the next
_LATE_YEAR = r"(?:(.+) )?(\d{4})"
_DAYS_FROM_TODAY = {"YESTERDAY": -1, "TODAY": 0, "TOMORROW": 1}


def moment_from(given: Moment | None, zone: ZoneInfo, field: str = "after") -> datetime:
    """Turn text, a date or a datetime into a UTC datetime. None means now.

    A time without an offset is local time in `zone`. If DST repeats it, the first is taken; if DST
    skips it, the instant just before the jump. Raises ScheduleError for the argument `field`.
    """
    moment = moment_as_given(given, zone, field)
    if moment.tzinfo is None:
        change = change_around(zone, moment)
        if change and change.is_gap:
            return change.at - timedelta.resolution
        moment = moment.replace(tzinfo=zone)
    return moment.astimezone(UTC)


def moment_as_given(given: Moment | None, zone: ZoneInfo, field: str) -> datetime:
    """Turn text, a date or a datetime into a datetime, which stays naive if it has no offset.

    `zone` only decides what "today" means. Raises ScheduleError for the argument `field`.
    """
    if isinstance(given, datetime):
        moment: datetime | None = given
    elif given is None:
        return datetime.now(UTC)
    elif isinstance(given, str):
        moments = _parse_moment(" ".join(given.upper().split()), zone, field)
        if moments[1:]:
            choices = tuple(map(format_moment, moments))
            raise ScheduleError("bad-moment", field=field, value=given, choices=choices)
        moment = next(iter(moments), None)
    elif isinstance(given, date):
        moment = datetime.combine(given, time())
    else:
        raise wrong_type(field, given, "a datetime, a date or a str")
    if moment is None or not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ScheduleError("bad-moment", field=field, value=str(given))
    return moment


def format_moment(moment: datetime) -> str:
    """Format a datetime as `2027-03-01 09:00`, with seconds only if it has any."""
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")


def _parse_moment(text: str, zone: ZoneInfo, field: str) -> list[datetime]:
    """Return each moment that the text can mean: none, one, or two for a date like `03/04/2027`."""
    if text in ("", "NOW"):
        return [datetime.now(UTC)]
    # Python takes any character after the date, so it would read `2027-03-01+02:00` as 2 AM.
    if re.match(r"[-\dW]{8,10}([T ]|$)", text):
        with suppress(ValueError):
            return [datetime.fromisoformat(text)]
    if len(text) > _LONGEST:
        return []
    day, clock, place = text, time(), ""
    try:
        if found := re.search(_TIME, text):
            day, clock, place = (
                text[: found.start()],
                _parse_time(found),
                text[found.end() :].strip(),
            )
            if not day:
                day, place = place.removeprefix("ON ") or "TODAY", ""
            elif not re.search(_YEAR, day) and (late_year := re.fullmatch(_LATE_YEAR, place)):
                day, place = f"{day} {late_year[2]}", late_year[1]  # as `date` prints it
        dates = _parse_dates(" ".join(day.split()).strip(" ,"), zone, field == "at")
    except ValueError:
        return []
    try:
        own_zone = zone_from(place.strip("()"), field) if place else None
    except ScheduleError as error:
        if error.values["choices"]:
            raise
        return []
    return [datetime.combine(each, clock, own_zone) for each in dates]


def _parse_time(found: re.Match[str]) -> time:
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if half := found[5]:
        if not 1 <= hour <= 12:
            raise ValueError(found[0])
        hour = hour % 12 + 12 * (half == "P")
    return time(hour, minute, second, int((found[4] or "")[:6].ljust(6, "0")))


def _parse_dates(text: str, zone: ZoneInfo, looks_back: bool) -> list[date]:
    """Return the dates that upper-case text can mean: none, one, or two for `03/04/2027`.

    A weekday such as `MONDAY` is today or the next one. With `looks_back`, it is today or the
    previous one.
    """
    today = datetime.now(zone).date()
    if text in _DAYS_FROM_TODAY:
        return [today + timedelta(_DAYS_FROM_TODAY[text])]
    if found := re.fullmatch(f"(LAST |NEXT )?{_WEEKDAY}", text):
        ahead = (WEEKDAY_NAMES.index(found[2]) - today.weekday()) % 7
        plain = ahead - 7 if ahead and looks_back else ahead
        return [today + timedelta({"LAST ": ahead - 7, "NEXT ": ahead or 7}.get(found[1], plain))]
    text = re.sub(f"^{_WEEKDAY},? ", "", text)
    if found := _EITHER_ORDER.fullmatch(text):
        orders = {(int(found[1]), int(found[2])), (int(found[2]), int(found[1]))}
        year = found["year"]
        return [_complete_date(year, m, d, today, looks_back) for m, d in sorted(orders) if m <= 12]
    for pattern in _DATES:
        if found := re.fullmatch(pattern, text):
            month = found["month"]
            number = int(month) if month.isdigit() else MONTH_NAMES.index(month) + 1
            return [_complete_date(found["year"], number, int(found["day"]), today, looks_back)]
    return []


def _complete_date(year: str | None, month: int, day: int, today: date, looks_back: bool) -> date:
    """Make a date from a month, a day and an optional year.

    Without a year it is the next such date or, with `looks_back`, the nearest in either direction.
    """
    if year:
        return date(int(year), month, day)
    dates = []
    for near in range(today.year - _LEAP_YEAR_GAP, today.year + _LEAP_YEAR_GAP + 1):
        with suppress(ValueError):
            dates.append(date(near, month, day))
    # If no year has such a day, `min` raises ValueError, as `date` does.
    return min((d for d in dates if looks_back or d >= today), key=lambda d: abs(d - today))
