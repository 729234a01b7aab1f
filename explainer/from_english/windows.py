"""Works out the time ranges in an English phrase: "from 9am to 5pm", "until noon", "after 6pm"."""

from msgspec import Struct

from explainer.engine.timing import DAY, HOUR, MINUTE
from explainer.from_english.clock import TimeReading, is_guess, resolve_times
from explainer.from_english.facts import CLOSING, OPENING, Clause, Fact, ambiguous, misfit

_WEEKS = ((1, 7), (8, 14), (15, 21))  # the dates of a month's first three weeks


class Window(Struct, frozen=True):
    """A range of times in seconds since midnight, including both ends.

    If it passes midnight, `last` is greater than `DAY`.
    """

    first: int
    last: int
    is_assumed: bool = False  # the words left an end open


def find_windows(clause: Clause, is_daily: bool) -> list[Window]:
    """Return the time ranges to which a clause limits its runs.

    "Starting at 8am" with no end gives no range here. `TimesOfDay` handles it, since its meaning
    depends on the step. `is_daily` says that the schedule runs every day, so a range may safely
    pass midnight.
    """
    closed = clause.all("window")
    if ends := clause.all("after", *CLOSING):
        if closed:
            raise ambiguous(*closed, *ends)
        return _from_ends(clause, is_daily)
    # Several windows must stand side by side, or each might be for other days.
    at = clause.facts.index(closed[0]) if closed else 0
    if clause.facts[at : at + len(closed)] != closed:
        raise ambiguous(*closed)
    return [closed_window(fact, clause, is_daily) for fact in closed]


def closed_window(fact: Fact, clause: Clause, is_daily: bool) -> Window:
    daypart = clause.one("daypart")
    if not daypart and _is_office_day(fact.value):
        return Window(fact.value[0].choices[0], fact.value[1].choices[1], is_assumed=True)
    first, last = resolve_times(fact, daypart)
    may_be_minutes = _may_be_minutes(fact, clause)
    if may_be_minutes and first % (5 * HOUR) == last % (5 * HOUR) == 0:
        raise ambiguous(fact)
    # Midnight belongs to the next day, which may not be among the days named.
    if last == 0 and (first == 0 or not is_daily):
        return Window(first, DAY - 1, is_assumed=first > 0)
    if first == last or (first > last and not is_daily):
        raise ambiguous(fact)
    last = _whole_minute(last, fact.value[1], clause) + DAY * (first > last)
    return Window(first, last, is_assumed=may_be_minutes or bool(clause.all("office")))


def are_plain_hours(windows: list[Window], clause: Clause) -> bool:
    """Return whether time ranges with no interval can be taken to mean every hour in them.

    "Mon-fri 9-17" is cron's own `9-17`. But "daily from 2 to 4" may be one run at any time, and
    "mon 8-14" the second Monday of the month.
    """
    if not (clause.all("window") and clause.all("days")) or clause.all("period", "count"):
        return False
    hours = [(window.first / HOUR, window.last / HOUR) for window in windows]
    return all(
        first.is_integer() and last - first > 2 and (first, last) not in _WEEKS
        for first, last in hours
    )


def _may_be_minutes(window: Fact, clause: Clause) -> bool:
    """Return whether a range's numbers could be minutes, as in "every 2 minutes from 10 to 20"."""
    first, last = (reading.choices[0] // HOUR for reading in window.value)
    steps = [rhythm.value for rhythm in clause.all("rhythm")]
    return all(r.is_bare for r in window.value) and any(s <= (last - first) * MINUTE for s in steps)


def _is_office_day(readings: tuple[TimeReading, TimeReading]) -> bool:
    """Return whether a range without am or pm is clearly a working day, like "from 9 to 5".

    A later start, as in "from 10 to 6", is as likely to be a night.
    """
    first, last = (reading.choices[0] // HOUR for reading in readings)
    return is_guess(readings) and 7 <= first <= 9 and last <= 6


def _whole_minute(last: int, reading: TimeReading, clause: Clause) -> int:
    """Return a time range's end `last`, in seconds since midnight, moved to second 59 if meant.

    It is meant in "to 16:59", or if the phrase lists seconds, unless the end itself gives seconds.
    """
    is_whole = last % HOUR == HOUR - MINUTE or clause.all("seconds")
    return last + MINUTE - 1 if is_whole and not reading.has_seconds else last


def _from_ends(clause: Clause, is_daily: bool) -> list[Window]:
    opening, closing = clause.all(*OPENING), clause.all(*CLOSING)
    if extra := opening[1:] + closing[1:]:
        raise misfit(extra[0])
    first = _edge(opening[0], clause) if opening else 0
    last = DAY - 1
    if closing and (end := _edge(closing[0], clause)):
        is_included = closing[0].kind == "until"
        last = _whole_minute(end, closing[0].value[0], clause) if is_included else end - 1
    if first < last:
        return [Window(first, last, is_assumed=True)]
    # "Before 9am and after 5pm" is two stretches, but "from 10pm on Fridays until 2am" is a night.
    are_listed = "and" in (opening[0].link, closing[0].link) and opening[0].kind == "after"
    if first == last or not (is_daily or are_listed):
        raise ambiguous(*opening, *closing)
    return [Window(0, last, is_assumed=True), Window(first, DAY - 1, is_assumed=True)]


def _edge(fact: Fact, clause: Clause) -> int:
    """Return the time of "until 5pm" or "after 9am", in seconds since midnight.

    Raise an ambiguity error for "until 5" (am or pm?) and "after 15" (an hour or a minute?).
    """
    if not clause.one("daypart") and (is_guess(fact.value) or fact.value[0].is_bare):
        raise ambiguous(fact)
    return resolve_times(fact, clause.one("daypart"))[0]
