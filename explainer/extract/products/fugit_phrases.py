"""Converts English such as "every day at 9am" to cron, as Ruby's fugit library does.

Only phrases with one clear meaning are supported.
"""

import re

from explainer.extract.job import Job
from explainer.extract.lazy_regex import lazy_regex
from explainer.syntax import Dialect

_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_DAY = r"(?:(?:sun|mon|tues|wednes|thurs|fri|satur)day|sun|mon|tue|wed|thu|fri|sat)"
_WEEKDAYS = rf"{_DAY}(?:(?:-| to | through ){_DAY}|(?:(?:, ?|,? and ){_DAY})*)"
_TIME = r"(?:noon|midnight|(\d\d?)(?::([0-5]\d))? ?([ap]m)?)"
_AT = lazy_regex(rf"(?:^| )at ({_TIME}(?:(?:, ?| and ){_TIME})*)(?= |$)")
_ZONE = lazy_regex(r"(?: in)? (UTC|[A-Z][a-z]++/[A-Z][\w/+-]*+)$")
_RHYTHM = lazy_regex(
    r"every (?:(\d\d?) ?)?((?:second|minute|hour)s?|sec|min|[smh])(?: at minute (\d\d?))?"
)
_RHYTHMS = {"s": "{} * * * * *", "m": "{} * * * *", "h": "{minute} {} * * *"}
_PERIODS = {
    **dict.fromkeys(("", "every day", "every 1 day", "every 1d"), "* * *"),
    "every week": "* * 0",
    "every weekday": "* * 1-5",
    "every month": "1 * *",
    "every year": "1 1 *",
}
_DATE = lazy_regex(
    r"every (?:month on (?:day |the )(\d\d?)(?:st|nd|rd|th)?|(\d\d?)\w\w of the month)"
)


def phrase_as_job(text: str, chosen: Dialect | None) -> list[Job]:
    """Return a pasted phrase such as `every 30m` as a job, if the user has chosen fugit.

    Otherwise the list is empty. fugit is the Ruby library that parses such phrases.
    """
    line = phrase_to_cron(text) if chosen and chosen.name == "fugit" and is_phrase(text) else None
    return [Job(1, line, "fugit", span=(0, len(text)), is_verbatim=False)] if line else []


def is_phrase(text: str) -> bool:
    return bool(re.match(r"(?i)\s*+(?:every|at|on|from)\s", text))


def names_zone(line: str | None) -> bool:
    """Return True if a fugit schedule ends in its own time zone, as in `0 9 * * * UTC`."""
    return bool(re.search(r" (?:UTC|[A-Z]\w++/\S++|[-+]\d\d:?\d\d)$", line or ""))


def phrase_to_cron(phrase: str) -> str | None:
    """Convert a fugit phrase such as "every day at 9am" to cron, or None if unsupported."""
    phrase = " ".join(phrase[:256].split())
    if re.search(r"[\d ]M\b", phrase):
        return None  # a capital M is months
    zone = _ZONE.search(phrase)
    line = _line((phrase[: zone.start()] if zone else phrase).lower())
    return f"{line} {zone[1]}" if line and zone else line


def _line(phrase: str) -> str | None:
    if rhythm := _RHYTHM.fullmatch(phrase):
        count, unit, minute = rhythm.groups()
        step = "*" if count in (None, "1") else f"*/{count}"
        return (
            None
            if minute and unit[0] != "h"
            else _RHYTHMS[unit[0]].format(step, minute=minute or 0)
        )
    at = _AT.search(phrase)
    times = _times(at[1]) if at else "0 0"
    days = _days(_AT.sub("", phrase, count=1).strip())
    return f"{times} {days}" if times and days and phrase else None


def _times(text: str) -> str | None:
    hours, minutes = [], set()
    for time in re.finditer(_TIME, text):
        hour = int(time[1]) if time[1] else 12 * (time[0] == "noon")
        if hour > (12 if time[3] else 23):
            return None
        hours.append(hour % 12 + 12 * (time[3] == "pm") if time[3] else hour)
        minutes.add(int(time[2] or 0))
    return f"{minutes.pop()} {','.join(map(str, hours))}" if len(minutes) == 1 else None


def _days(text: str) -> str | None:
    if found := re.fullmatch(rf"(?:every week on|every|on) ({_WEEKDAYS})", text):
        numbers = [str(_DAYS.index(day[:3])) for day in re.findall(_DAY, found[1])]
        return "* * " + ("-" if re.search("-| to | through ", found[1]) else ",").join(numbers)
    if date := _DATE.fullmatch(text):
        return f"{date[1] or date[2]} * *"
    if every := re.fullmatch(r"every ([2-9]|[12]\d)(?: days| ?d)", text):
        return f"*/{every[1]} * *"
    return _PERIODS.get(text)
