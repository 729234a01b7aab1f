"""Our own sentences read back as the same schedule, and no text ends in anything but an answer."""

from collections import Counter
from itertools import product
from statistics import mean

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from explainer import ScheduleError, compose, parse
from explainer.engine.timing import Calendar, Union, calendars_of, same_wall_times
from explainer.from_english.meaning import parse_phrase
from explainer.from_english.tokens import MAX_PHRASE
from tests.strategies import dialects_and_expressions

quick = settings(
    max_examples=300, derandomize=True, deadline=None, suppress_health_check=HealthCheck
)
PIECES = (
    "every|at|on|the|of|from|to|and|,|;|-|except|only|between|starting|past|last|first|second|"
    "other|half|quarter|minute|hours|day|week|month|year|weekday|monday|fri|june|feb|noon|"
    "midnight|am|pm|night|morning|twice a|daily|monthly|odd|0|1|5|15|30|90|1.5|9:30|:15|2030|"
    "31st|3rd|at 9am|every 10 minutes|every 2 hours|of the month|from 9am to 5pm|at minute 7|"
    "until 5pm|after 9am|before|UTC|Berlin time|weeknights|business hours|starting at 8am"
)
jumbles = st.lists(st.sampled_from(PIECES.split("|")), max_size=7).map(" ".join)
phrases = (
    st.tuples(
        st.sampled_from(["hourly", "every 10 minutes", "every 3 hours", "every 30 seconds"]),
        st.sampled_from(["", "until 5pm", "after 9am", "from 9am to 5pm", "starting at 8am"]),
        st.sampled_from(["", "on weekdays", "on the 1st", "on the last friday of the month"]),
        st.sampled_from(["", "in june", "UTC"]),
    )
    .flatmap(st.permutations)
    .map(" ".join)
)


def runs_by_month(timing):
    dates = Counter()
    for calendar in calendars_of(timing):
        times = calendar.seconds, calendar.minutes, calendar.hours
        for year, month in product(range(2020, 2048), range(1, 13)):
            dates[times, year, month] |= calendar.dates_in(year, month)
    return dates


def test_a_description_reads_back_as_its_schedule_and_few_are_refused():
    was_read = []

    @quick
    @given(dialects_and_expressions())
    def read_back(case):
        dialect, expression = case
        schedule = parse(expression, dialect)
        try:
            wish = parse_phrase(schedule.describe())
        except ScheduleError:
            was_read.append(False)
            return
        meant = schedule.parsed.timing
        if isinstance(meant, Calendar):
            assert wish.timezone == meant.zone
            meant = replace(meant, zone=None)
        timing = wish.timing
        assert same_wall_times(timing, meant) or (
            isinstance(timing, Union) and runs_by_month(timing) == runs_by_month(meant)
        ), schedule.describe()
        was_read.append(True)

    read_back()
    assert mean(was_read) > 0.85


def test_any_text_gives_lines_that_parse_or_a_refusal_in_words():
    was_read = []

    @quick
    @given(jumbles | st.text() | phrases)
    def read(text):
        try:
            composition = compose(text)
        except ScheduleError as error:
            start, end = error.span or (0, 0)
            assert error.message  # noqa: PT017
            assert 0 <= start <= end <= min(len(text), MAX_PHRASE)
            return
        for line in composition.expressions:
            assert parse(line, composition.dialect).expression
        was_read.append(text)

    read()
    assert len(was_read) >= 50
