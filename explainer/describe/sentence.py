"""Renders a phrase tree as a sentence.

The templates that join the clauses are translated too, so a language can change their order.
"""

from datetime import date

from explainer.describe.day_clauses import (
    cycle_clause,
    date_clause,
    day_clause,
    month_clause,
    only_date,
    weekdays_of_a_rhythm,
    year_clause,
    year_count_clause,
)
from explainer.describe.fields import picked_times
from explainer.describe.phrases import (
    BothDays,
    Cycle,
    EitherDay,
    Listed,
    MonthDays,
    Recurring,
    RoundTheClock,
    Times,
    Weekdays,
)
from explainer.describe.phrasing import build_phrases
from explainer.describe.time_clauses import every, time_clause
from explainer.describe.translator import Translator
from explainer.engine.rhythms import DayCycle, YearCount
from explainer.engine.timing import Calendar, Interval, Reboot, Timing
from explainer.syntax.dialect import Parsed

# Beyond this, naming the months for each kind of day is longer than it is clear.
_MAX_MONTHS_SAID_TWICE = 2


def describe(parsed: Parsed, words: Translator) -> str:
    """Describe a parsed schedule in one sentence, in the user's language.

    To embed the sentence in another message, pass `words.for_embedding` as the translator.
    """
    words = words.for_descriptions
    clause = _clause(parsed.timing, words)
    if parsed.is_example:
        picked = picked_times(parsed.fields, words)
        clause = words.say(
            "sentence", "{picked}; for example, {schedule}", picked=picked, schedule=clause
        )
    return words.capitalized(clause)


def describe_timing(timing: Timing, words: Translator) -> str:
    return words.for_descriptions.capitalized(_clause(timing, words.for_descriptions))


def _clause(timing: Timing, words: Translator) -> str:
    said = ""
    for phrase in build_phrases(timing):
        part = _recurring(phrase, words)
        if phrase.zone:
            zone = words.literal(phrase.zone)
            part = words.say("sentence", "{schedule} ({zone})", schedule=part, zone=zone)
        said = words.say("sentence", "{one}; also {other}", one=said, other=part) if said else part
    return said or _without_calendar_runs(timing, words)


def _without_calendar_runs(timing: Timing, words: Translator) -> str:
    match timing:
        case Interval():
            rhythm = every(timing.seconds, words)
            return words.say("sentence", "{every}, counted from the schedule's start", every=rhythm)
        case Reboot():
            return words.say("sentence", "once each time the system starts")
        case Calendar(runs_a_day=0):
            return words.say("sentence", "never runs: no time of day matches")
    return words.say("sentence", "never runs: no date matches")


def _recurring(phrase: Recurring, words: Translator) -> str:
    days, months, years = phrase.days, phrase.months, phrase.years
    time, is_rhythm = time_clause(phrase.time, words), not isinstance(phrase.time, Times)
    count = phrase.rhythm if isinstance(phrase.rhythm, YearCount) else None
    if isinstance(phrase.rhythm, DayCycle):
        clause = cycle_clause(phrase.rhythm, days, words)
        if is_rhythm:
            schedule = words.say("sentence", "{rhythm}, {days}", rhythm=time, days=clause)
        else:
            schedule = words.say("sentence", "{time} {days}", time=time, days=clause)
    elif days is None and count and count.numbering == "j":
        schedule = time
    elif days is None:
        schedule = time if is_rhythm else words.say("sentence", "{time} every day", time=time)
    else:
        if years and (day := _only_day(phrase)):
            clause, months, years = date_clause(day, words), None, None
        elif isinstance(days, Weekdays):
            if is_rhythm and isinstance(days.weekdays, tuple):
                clause = weekdays_of_a_rhythm(days.weekdays, words)
            else:
                clause = day_clause(days, words)
        elif isinstance(months, tuple) and not (
            isinstance(days, EitherDay) and len(months) > _MAX_MONTHS_SAID_TWICE
        ):
            clause, months = day_clause(days, words, months), None
        else:
            clause = day_clause(days, words)
        schedule = _join_time_and_days(phrase, time, clause, words)
    if not (months or years or count):
        return schedule

    limits = [year_count_clause(count, words)] if count else []
    limits += [month_clause(months, words)] if months else []
    limits += [year_clause(years, words)] if years else []
    if not isinstance(days, EitherDay | BothDays):
        return _append_limits(schedule, limits, words)
    parts = {"schedule": schedule, "limit": _append_limits(limits[0], limits[1:], words)}
    return words.say("sentence", "{schedule}; all of this only {limit}", **parts)


def _append_limits(schedule: str, limits: list[str], words: Translator) -> str:
    for limit in limits:
        # Translators: {limit} is months or years.
        schedule = words.say("sentence", "{schedule}, {limit}", schedule=schedule, limit=limit)
    return schedule


def _join_time_and_days(phrase: Recurring, time: str, clause: str, words: Translator) -> str:
    times, days = phrase.time, phrase.days
    if isinstance(days, EitherDay):
        # Translators: the time holds for both kinds of day, so keep it apart from the second.
        return words.say("sentence with two kinds of day", "{time} {days}", time=time, days=clause)
    if isinstance(days, BothDays) or (isinstance(days, MonthDays) and days.some_months_lack_it):
        # Translators: {days} ends in a condition, which the time must not join.
        return words.say("sentence with a condition", "{time} {days}", time=time, days=clause)
    is_range = isinstance(days, Weekdays) and isinstance(days.weekdays, Cycle)
    if isinstance(times, Times):
        if is_range:
            return words.say("sentence", "{time}, {weekday_range}", time=time, weekday_range=clause)
        return words.say("sentence", "{time} {days}", time=time, days=clause)
    if is_range or isinstance(times, RoundTheClock):
        return words.say("sentence", "{rhythm}, {days}", rhythm=time, days=clause)
    return words.say("sentence", "{rhythm} {days}", rhythm=time, days=clause)


def _only_day(phrase: Recurring) -> date | None:
    """Return the date of a schedule that runs on exactly one day, or else None."""
    match phrase:
        case Recurring(days=MonthDays() as days, months=(month,), years=Listed(((year, last),))):
            if year == last and (day := only_date(days)):
                return date(year, month, day)
    return None
