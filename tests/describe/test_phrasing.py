"""A phrase tree, evaluated back to a set of times, is the schedule, of one line or of several."""

from calendar import monthrange
from datetime import date
from itertools import product

import pytest
from hypothesis import given, settings

from explainer import parse
from explainer.describe import get_translator
from explainer.describe import phrases as p
from explainer.describe.phrasing import build_phrases
from explainer.describe.sentence import describe_timing
from explainer.engine.timing import Union
from tests.engine.reference import is_form, runs_on
from tests.strategies import dialects_and_expressions

# Between them, these years have a leap day and months that start on every weekday.
DAYS = [
    date(year, month, day)
    for year in (2027, 2028, 2032)
    for month in range(1, 13)
    for day in range(1, monthrange(year, month)[1] + 1)
]


def values(marks):
    if isinstance(marks, p.Progression):
        assert (marks.last - marks.first) % marks.step == 0
        return set(range(marks.first, marks.last + 1, marks.step))
    return {value for first, last in marks.stretches for value in range(first, last + 1)}


def marks(numbers):
    """Those that go round are said as just "every 15 minutes"."""
    if isinstance(numbers, p.Progression) and numbers.goes_round:
        assert 60 % numbers.step == 0
        return set(range(0, 60, numbers.step))
    return values(numbers)


def times(phrase):
    match phrase:
        case p.Times(listed):
            return set(listed)
        case p.AllDay(step):
            assert 3600 % step == 0
            return set(range(0, 86400, step))
        case p.RoundTheClock(step, first):
            assert 86400 % step == 0
            assert first < step
            return set(range(first, 86400, step))
        case p.Hourly(minute):
            return set(range(minute * 60, 86400, 3600))
        case p.Windows(step, windows):
            return {time for ends in windows for time in values(p.Progression(step, *ends))}
    minutes, seconds = marks(phrase.minutes), marks(phrase.seconds)
    hours = values(phrase.hours) if phrase.hours else range(24)
    return {h * 3600 + m * 60 + s for h in hours for m in minutes for s in seconds}


def names(named, value):
    if not isinstance(named, p.Cycle):
        return value in named
    if named.first <= named.last:
        return named.first <= value <= named.last
    return value >= named.first or value <= named.last


def covers(phrase, day):
    match phrase:
        case None:
            return True
        case p.Weekdays(weekdays):
            return names(weekdays, day.weekday())
        case p.EitherDay(one, other):
            return covers(one, day) or covers(other, day)
        case p.BothDays(one, other):
            return covers(one, day) and covers(other, day)
        case p.MonthDays("odd" | "even" as parity):
            return day.day % 2 == (parity == "odd")
    return day.day in values(phrase.dates) or any(is_form(form, day) for form in phrase.forms)


@settings(max_examples=300)
@given(dialects_and_expressions())
def test_the_phrase_means_the_schedule(written):
    calendar = parse(written[1], written[0]).parsed.timing
    phrases = build_phrases(calendar)
    run_days = [day for day in DAYS if runs_on(calendar, day)]
    if not phrases:
        assert not (run_days and calendar.runs_a_day)
        return
    (phrase,) = phrases
    years = values(phrase.years) if phrase.years else None
    assert years == (calendar.years and set(calendar.years))
    assert times(phrase.time) == set(calendar.times_of_day())
    assert run_days == [
        day
        for day in DAYS
        if (years is None or day.year in years)
        and (phrase.months is None or names(phrase.months, day.month))
        and covers(phrase.days, day)
    ]


def union(*lines, dialect="unix"):
    return Union(tuple(parse(line, dialect).parsed.timing for line in lines))


@pytest.mark.parametrize(
    ("lines", "sentence"),
    [
        (
            "0,45 0-21/3 * * *; 30 1-22/3 * * *; 15 2-23/3 * * *",
            "Every 45 minutes, starting at midnight",
        ),
        ("0 0-21/3 * * *; 30 1-22/3 * * *", "Every 90 minutes, starting at midnight"),
        (
            "30 9 * * 1-5; */30 10-16 * * 1-5; 0 17 * * 1-5",
            "Every 30 minutes from 9:30 AM to 5:00 PM, Monday through Friday",
        ),
        ("0 * * * *; 30 * * * *", "Every 30 minutes"),
        ("15 9 * * *; 40 17 * * *", "At 9:15 AM and 5:40 PM every day"),
        ("0 9 * * 1; 0 9 * * 5", "At 9:00 AM every Monday and Friday"),
        ("0 9 1 * *; 0 9 15 * *; 0 0 30 2 *", "At 9:00 AM on the 1st and 15th of the month"),
        ("0 9 * * 1; 0 10 * * 5", "At 9:00 AM every Monday; also at 10:00 AM every Friday"),
        ("*/5 * * * *; 7 3 * * *", "Every 5 minutes; also at 3:07 AM every day"),
    ],
)
def test_lines_are_merged(lines, sentence):
    assert describe_timing(union(*lines.split("; ")), get_translator()) == sentence


def test_the_merged_phrase_means_the_lines():
    clocks = ["0 9", "30 */8", "0 1-23/2", "*/30 10-13"]
    days = ["* * *", "1 * *", "L,3 * *", "* * 1", "* * 5#2,6", "13 * 5", "1-31 * 2"]
    lines = [f"0 {clock} {day}" for clock, day in product(clocks, days)]
    calendars = [parse(line, "spring").parsed.timing for line in lines]
    calendars += [parse(line, "unix").parsed.timing for line in ("0 9 13 * 5", "0 9 1-31 * 2")]
    for pair in product(calendars, repeat=2):
        parts = build_phrases(Union(pair))
        for day in DAYS[:15]:
            said = {time for part in parts if covers(part.days, day) for time in times(part.time)}
            assert said == {t for line in pair if line.runs_on(day) for t in line.times_of_day()}
