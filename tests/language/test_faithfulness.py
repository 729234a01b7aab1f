"""A phrase tree, evaluated back to a set of times, is the schedule."""

from calendar import monthrange
from datetime import date

from hypothesis import given, settings

from explainer import parse
from explainer.language import phrases as p
from explainer.language.phrasing import phrases_for
from tests.schedule.reference import is_form, runs_on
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
    phrases = phrases_for(calendar)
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
