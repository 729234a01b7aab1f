"""Converts Laravel's frequency methods, such as `->weekdays()->at('5:00')`, to cron fields."""

import re
from collections.abc import Sequence
from contextlib import suppress

from explainer.dialects import DIALECTS
from explainer.engine.spacing import stretches
from explainer.engine.timing import calendars_of
from explainer.errors import ScheduleError
from explainer.extract.source.source import Call, Code
from explainer.extract.source.values import evaluate_field, evaluate_string, resolved
from explainer.syntax import parse_as
from explainer.syntax.fields import FULL_NAMES
from explainer.syntax.writer import list_text

_DAYS = FULL_NAMES[:7]
_NUMBERS = {"Two": 2, "Three": 3, "Four": 4, "Five": 5, "Six": 6, "Ten": 10, "Fifteen": 15}
_NUMBERS |= {"Twenty": 20, "Thirty": 30}
_SECONDS = {"everySecond": "*"} | {f"every{word}Seconds": f"*/{n}" for word, n in _NUMBERS.items()}
_AT = "{minute} {hour}"
# Each method's parameters with their defaults, and the fields that it sets. A dot sets nothing.
METHODS = {
    **dict.fromkeys(("everyMinute", *_SECONDS), ("", "* . . . .")),
    **{f"every{word}Minutes": ("", f"*/{n} . . . .") for word, n in _NUMBERS.items()},
    **{f"every{w}Hours": ("offset=0", f"{{offset}} */{n} . . .") for w, n in _NUMBERS.items()},
    **{f"{day}s": ("", f". . . . {number}") for number, day in enumerate(_DAYS)},
    "hourly": ("", "0 . . . ."),
    "hourlyAt": ("offset", "{offset} * . . ."),
    "everyOddHour": ("offset=0", "{offset} 1-23/2 . . ."),
    "daily": ("", "0 0 . . ."),
    "dailyAt": ("time", f"{_AT} . . ."),
    "at": ("time", f"{_AT} . . ."),
    "twiceDaily": ("first=1 second=13", "0 {first},{second} . . ."),
    "twiceDailyAt": ("first=1 second=13 offset=0", "{offset} {first},{second} . . ."),
    "weekly": ("", "0 0 . . 0"),
    "weeklyOn": ("dayOfWeek time=0", f"{_AT} . . {{dayOfWeek}}"),
    "monthly": ("", "0 0 1 . ."),
    "monthlyOn": ("dayOfMonth=1 time=0", f"{_AT} {{dayOfMonth}} . ."),
    "twiceMonthly": ("first=1 second=16 time=0", f"{_AT} {{first}},{{second}} . ."),
    "daysOfMonth": ("days", "0 0 {days} . ."),
    "lastDayOfMonth": ("time=0", f"{_AT} L . ."),
    "quarterly": ("", "0 0 1 1-12/3 ."),
    "quarterlyOn": ("dayOfQuarter=1 time=0", f"{_AT} {{dayOfQuarter}} 1-12/3 ."),
    "yearly": ("", "0 0 1 1 ."),
    "yearlyOn": ("month=1 dayOfMonth=1 time=0", f"{_AT} {{dayOfMonth}} {{month}} ."),
    "weekdays": ("", ". . . . 1-5"),
    "weekends": ("", ". . . . 6,0"),
    "days": ("days", ". . . . {days}"),
}
_DAY = 24 * 60


class Event:
    """A Laravel task's cron fields, which start as `* * * * *` and which each method changes."""

    def __init__(self) -> None:
        self.fields = ["*"] * 5  # empty once a value is not known
        self.seconds: str | None = None
        self.is_timed = False
        # `between` and `unlessBetween`: two minutes of the day, and whether runs lie inside them.
        self.windows: list[tuple[int, int, bool]] = []

    def apply(self, call: Call) -> None:
        method = call.method
        if method == "cron":
            line = evaluate_string(call.argument(0, "expression"))
            self.fields, self.is_timed = (line or "").split(), True
        elif method in ("between", "unlessBetween"):
            start, end = (_minute_of_day(call.argument(n)) for n in (0, 1))
            if start is None or end is None:
                self.fields = []
            else:
                self.windows.append((start, end, method == "between"))
        elif method in METHODS:
            pairs = zip(self.fields, _changes(call) or (), strict=False)
            self.fields = [old if new == "." else new for old, new in pairs]
            self.seconds, self.is_timed = _SECONDS.get(method, self.seconds), True

    @property
    def text(self) -> str | None:
        """Return the task's cron expression, or None if it is unknown.

        It has several lines if a `->between()` window starts or ends in the middle of an hour.
        """
        lead = f"{self.seconds} " if self.seconds else ""
        return "\n".join(lead + line for line in self._lines(self.fields) if line) or None

    def _lines(self, fields: list[str]) -> list[str]:
        line = " ".join(fields)
        if self.windows and len(fields) == 5:
            with suppress(ScheduleError):
                (calendar,) = calendars_of(parse_as(line, DIALECTS["laravel"]).timing)
                hours_by_minutes: dict[tuple[int, ...], list[int]] = {}
                for hour in calendar.hours:
                    kept = tuple(m for m in calendar.minutes if self._passes(hour * 60 + m))
                    hours_by_minutes.setdefault(kept, []).append(hour)
                return [
                    f"{fields[0] if kept == calendar.minutes else _listed(kept)} "
                    f"{_listed(hours)} {' '.join(fields[2:])}"
                    for kept, hours in hours_by_minutes.items()
                    if kept
                ]
        return [line]

    def _passes(self, minute: int) -> bool:
        # The clock is read just after the minute, so a run at a window's very end is outside.
        return all(
            ((minute - start) % _DAY < (end - start) % _DAY) == is_inside
            for start, end, is_inside in self.windows
        )


def _listed(values: Sequence[int]) -> str:
    return list_text(stretches(values), pairs_as_range=True)


def _changes(call: Call) -> list[str] | None:
    parameters, template = METHODS[call.method]
    if not set(call.keywords) <= set(re.findall(r"[A-Za-z]+", parameters)):
        return None  # PHP refuses a name that the method does not have
    values: dict[str, str] = {}
    for position, parameter in enumerate(parameters.split()):
        name, _, default = parameter.partition("=")
        given = call.argument(position, name)
        if name == "time":
            # PHP takes the digits that a part starts with, so "9:30 pm" is 09:30.
            text = evaluate_string(given) if given else default
            time = re.match(r"\s*([0-9]{1,4})[^:]*(?::([0-9]{1,4}))?", text or "")
            if not time:
                return None
            values |= {"hour": str(int(time[1])), "minute": str(int(time[2] or 0))}
        else:
            listed = call.positional if name == "days" and call.positional else [given]
            items = [_field(each) if each else default for each in listed]
            if not all(items):
                return None
            values[name] = ",".join(filter(None, items))
    return template.format(**values).split()


def _field(code: Code) -> str | None:
    """Convert a PHP argument to a cron field, with `Schedule::MONDAY` etc. as numbers."""
    names = re.sub(r"[\w\\]+::|[\[\]\s]", "", resolved(code).masked).lower().strip(",").split(",")
    if all(name in _DAYS for name in names) and "::" in resolved(code).masked:
        return ",".join(str(_DAYS.index(name)) for name in names)
    return evaluate_field(code)


def _minute_of_day(code: Code | None) -> int | None:
    time = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", evaluate_string(code) or "")
    return int(time[1]) * 60 + int(time[2]) if time else None
