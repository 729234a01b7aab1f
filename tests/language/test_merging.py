"""Several lines get one sentence where one is true of them."""

from itertools import product

import pytest

from explainer import parse
from explainer.language import words_for
from explainer.language.phrasing import phrases_for
from explainer.language.sentence import describe_timing
from explainer.schedule.timing import Union
from tests.language.test_faithfulness import DAYS, covers, times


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
    assert describe_timing(union(*lines.split("; ")), words_for()) == sentence


def test_the_merged_phrase_means_the_lines():
    clocks = ["0 9", "30 */8", "0 1-23/2", "*/30 10-13"]
    days = ["* * *", "1 * *", "L,3 * *", "* * 1", "* * 5#2,6", "13 * 5", "1-31 * 2"]
    lines = [f"0 {clock} {day}" for clock, day in product(clocks, days)]
    calendars = [parse(line, "spring").parsed.timing for line in lines]
    calendars += [parse(line, "unix").parsed.timing for line in ("0 9 13 * 5", "0 9 1-31 * 2")]
    for pair in product(calendars, repeat=2):
        parts = phrases_for(Union(pair))
        for day in DAYS[:15]:
            said = {time for part in parts if covers(part.days, day) for time in times(part.time)}
            assert said == {t for line in pair if line.runs_on(day) for t in line.times_of_day()}
