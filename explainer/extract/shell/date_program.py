"""Simulates the `date` program, for the options and formats that date tests use."""

import re
from calendar import monthrange
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import cast
from zoneinfo import ZoneInfo

from explainer.engine.rhythms import Numbering, number_in_year
from explainer.engine.timing import DAY, HOUR, MINUTE
from explainer.engine.zones import offset_at, zone_named
from explainer.errors import ScheduleError
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.shell.columns import Column, apply, concatenate, to_numbers
from explainer.extract.shell.syntax import NotUnderstoodError
from explainer.syntax.fields import FULL_NAMES

_EPOCH = date(1970, 1, 1).toordinal()
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = [month.title() for month in FULL_NAMES[7:]]
# Each format's value, and the width to which it is padded.
_FORMATS: dict[str, tuple[Callable[[date], object], int]] = {
    "d": (lambda day: day.day, 2),
    "e": (lambda day: day.day, 2),
    "m": (lambda day: day.month, 2),
    "u": (date.isoweekday, 1),
    "w": (lambda day: day.isoweekday() % 7, 1),
    "a": (lambda day: _WEEKDAYS[day.weekday()][:3], 1),
    "A": (lambda day: _WEEKDAYS[day.weekday()], 1),
    "b": (lambda day: _MONTHS[day.month - 1][:3], 1),
    "B": (lambda day: _MONTHS[day.month - 1], 1),
    "V": (lambda day: number_in_year(day, "V"), 2),
    "W": (lambda day: number_in_year(day, "W"), 2),
    "U": (lambda day: number_in_year(day, "U"), 2),
    "j": (lambda day: number_in_year(day, "j"), 3),
    "Y": (lambda day: day.year, 4),
    "F": (date.isoformat, 1),
}
_FORMAT = lazy_regex(r"%([-_0^]?)(.?)|[^%]+", re.S)
_OPTION = lazy_regex(r"(-u?d|--date(?:=|$)|-v)(.*)")
_FIXED_DATE = lazy_regex(r"(\d{4})(-?)(\d\d)\2(\d\d)(?: (\d\d):(\d\d)(?::(\d\d))?)?(?= |$)")
_RELATIVE = lazy_regex(
    r" *+(?:(now|today|tomorrow|yesterday)|(12:00(?::00)?)(?! *[-+])"
    r"|(next|last|[-+]? *\d{1,3}|) *(day|week|fortnight|month)s?( ago)?"
    r"|(next|last) (mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday)?)(?![a-z\d])"
)
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_LONGEST_FORMAT = 20
_BSD_UNITS = {"d": "day", "w": "week"}


class DateProgram:
    """Simulates running `date` at one time of day on each of `days`, in the scheduler's zone.

    Every zone keeps the UTC offset that it has at `season`, so the caller tries both winter and
    summer. With `slips`, `tomorrow` means 24 hours later, as in GNU date, which can be the wrong
    date around a DST change.
    """

    def __init__(
        self, days: list[int], zone: ZoneInfo, time: int, season: datetime, slips: bool = False
    ) -> None:
        self._days, self._zone, self._time, self._season = days, zone, time, season
        self._slips = slips
        # These record what the simulated calls depended on.
        self.other_zones: set[ZoneInfo] = set()  # if there is one, the time of day can matter
        self.numberings: set[Numbering] = set()
        self.locales: set[str] = set()  # those in which a name was printed; "" if none was set
        self.may_slip = False  # a call counts days from the present time of day
        self.needs_gnu = False  # BusyBox's date has no `tomorrow`

    def run(self, arguments: list[Column], variables: Mapping[str, str]) -> Column:
        """Return what `date` prints on each day, given these arguments and environment variables.

        Raises NotUnderstoodError for an unsupported option or format.
        """
        zone_name, given, form = variables.get("TZ"), None, None
        words = iter(arguments)
        for word in words:
            text = word.text or ""
            if text in ("-u", "--utc") or text.startswith("-ud"):
                zone_name = "UTC"
            if text.startswith("+") and form is None:
                form = text[1:]
            elif (option := _OPTION.fullmatch(text)) and not given:
                given = Column([option[2]]) if option[2] else next(words, Column(["?"]))
                if option[1] == "-v":
                    step = re.fullmatch(r"([-+]\d+)([dw])", given.text or "")
                    given = Column([f"{step[1]} {_BSD_UNITS[step[2]]}" if step else "?"])
            elif text not in ("-u", "--utc"):
                raise NotUnderstoodError
        if not form or len(form) > _LONGEST_FORMAT:
            raise NotUnderstoodError
        zone = self._zone_named(zone_name)
        try:
            walls = self._wall_seconds(given, zone)
            if form == "%s":
                return self._since_epoch(walls, zone)
            days = apply(lambda wall: _EPOCH + wall // DAY, walls)
            return concatenate(
                [self._print(days, part, variables) for part in _FORMAT.finditer(form)]
            )
        except (ValueError, OverflowError):  # a date that does not exist
            raise NotUnderstoodError from None

    def days_in_month(self) -> Column:
        return Column([monthrange(d.year, d.month)[1] for d in map(date.fromordinal, self._days)])

    def _zone_named(self, name: str | None) -> ZoneInfo | int:
        """Return the zone for a value of `TZ`, or an offset in seconds for one like `GMT-24`."""
        if name is None:
            return self._zone
        if posix := re.fullmatch(r"[A-Za-z]{3,9}([-+]?(?:2[0-4]|[01]?\d))", name):
            return -int(posix[1]) * HOUR
        try:
            if (zone := zone_named(name)).key == name:
                return zone
        except ScheduleError:
            pass
        raise NotUnderstoodError

    def _offset(self, zone: ZoneInfo | int) -> int:
        if isinstance(zone, int):
            return zone
        return int(offset_at(zone, self._season).total_seconds())

    def _wall_seconds(self, given: Column | None, zone: ZoneInfo | int) -> Column:
        """Return the local time that `date -d GIVEN` means on each day, in seconds since 1970.

        `given` is None if there is no `-d`. `zone` is the one that `date` uses, or an offset in
        seconds.
        """
        first = str(given.values[0]) if given else ""
        if given and first.startswith("@"):
            offset, seconds = self._offset(zone), to_numbers(apply(lambda at: at[1:], given))
            return apply(offset.__add__, seconds)
        if given and _FIXED_DATE.match(first):
            self.needs_gnu |= not _FIXED_DATE.fullmatch(first)
            return apply(_parse_fixed, given)
        if given and given.text is None:
            raise NotUnderstoodError
        lead = self._time - _EPOCH * DAY
        if zone is not self._zone:
            self.other_zones.add(self._zone if isinstance(zone, int) else zone)
            lead += self._offset(zone) - self._offset(self._zone)
        now = Column([day * DAY + lead for day in self._days], grows=True)
        self.needs_gnu |= bool(first)
        months, days, weekday, is_noon = _parse_relative(first)
        if days and zone is self._zone and not (months or weekday or is_noon):
            self.may_slip = True
            if self._slips:
                return apply(lambda wall: self._add_elapsed_days(wall, days), now)
        return apply(lambda wall: _add_relative(wall, first), now) if first else now

    def _add_elapsed_days(self, wall: int, days: int) -> int:
        """Add `days` times 24 real hours to a local time, given in seconds since 1970."""
        new_year = datetime(1970, 1, 1, tzinfo=self._zone)
        later = (new_year + timedelta(0, wall)).timestamp() + days * DAY
        return int((datetime.fromtimestamp(later, self._zone) - new_year).total_seconds())

    def _since_epoch(self, walls: Column, zone: ZoneInfo | int) -> Column:
        offset = self._offset(zone)
        if isinstance(zone, ZoneInfo) and walls.text:  # a fixed date has its own season
            reading = datetime(1970, 1, 1, tzinfo=zone) + timedelta(0, walls.values[0])
            return Column([int(reading.timestamp())])
        if zone is self._zone:
            self.other_zones.add(self._zone)
        return apply((-offset).__add__, walls)

    def _print(self, days: Column, part: re.Match[str], variables: Mapping[str, str]) -> Column:
        flag, letter = part.groups()
        if letter is None:
            return Column([part[0]])
        if letter not in _FORMATS:
            raise NotUnderstoodError
        if letter in "VWUj":
            self.numberings.add(cast(Numbering, letter))
        if letter in "aAbB":
            set_ones = filter(None, map(variables.get, ("LC_ALL", "LC_TIME", "LANG")))
            self.locales.add(next(set_ones, ""))
        value, width = _FORMATS[letter]
        padding = {"-": "", "_": " ", "0": "0"}.get(flag, " " if letter == "e" else "0")

        @cache
        def pad(value: object) -> str:
            text = str(value).upper() if flag == "^" else str(value)
            return text.rjust(width, padding) if padding else text

        printed = list(map(pad, map(value, map(date.fromordinal, days.values))))
        return Column(printed, grows=days.grows and letter in "YF")


def _parse_fixed(text: str) -> int:
    """Parse a `date -d` argument like `2027-03-01 +1 month` to local seconds since 1970."""
    if not (found := _FIXED_DATE.match(text)):
        raise NotUnderstoodError
    day = date(int(found[1]), int(found[3]), int(found[4]))
    wall = (day.toordinal() - _EPOCH) * DAY
    if found[5]:
        wall += int(found[5]) * HOUR + int(found[6]) * MINUTE + int(found[7] or 0)
    rest = text[found.end() :]
    # After a time, GNU date takes `+1` for a time zone. After a date, it ignores a weekday.
    if rest and (found[5] or _parse_relative(rest)[2]):
        raise NotUnderstoodError
    return _add_relative(wall, rest) if rest else wall


@lru_cache(maxsize=16)
def _parse_relative(text: str) -> tuple[int, int, tuple[int, int] | None, bool]:
    """Parse a relative `date -d` argument such as `+1 month -1 day` or `next friday`.

    Returns the months and the days to add, the weekday to move to as (1 or -1, weekday) if any, and
    whether the time is set to noon.
    """
    text, at, months, days, weekday, is_noon = text.lower().rstrip(), 0, 0, 0, None, False
    while at < len(text):
        if not (item := _RELATIVE.match(text, at)):
            raise NotUnderstoodError
        at = item.end()
        named, noon, amount, unit, ago, way, name = item.groups()
        if unit:
            count = {"next": 1, "last": -1, "": 1}.get(amount) or int(amount.replace(" ", ""))
            count *= -1 if ago else 1
            months, days = months + count * (unit == "month"), days + count * _DAYS_IN.get(unit, 0)
        elif name:
            weekday = 1 if way == "next" else -1, [d[:3].lower() for d in _WEEKDAYS].index(name)
        days += {"tomorrow": 1, "yesterday": -1}.get(named, 0)
        is_noon |= bool(noon)
    return months, days, weekday, is_noon


def _add_relative(wall: int, relative: str) -> int:
    months, days, weekday, is_noon = _parse_relative(relative)
    number, time = divmod(wall, DAY)
    day = date.fromordinal(_EPOCH + number)
    if weekday:
        way, wanted = weekday
        day, time = day + timedelta(way * ((wanted - day.weekday()) * way % 7 or 7)), 0
    if months:  # as in GNU date, a month after 31 January is in March
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        day = date(year, month + 1, 1) + timedelta(day.day - 1)
    return (day.toordinal() - _EPOCH + days) * DAY + (12 * HOUR if is_noon else time)
