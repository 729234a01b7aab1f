"""The search agrees with a walk along the clock, in every zone and across its oddest changes."""

import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
import pytz
from hypothesis import given, settings
from hypothesis import strategies as st

from explainer import parse
from explainer.engine.zones import changes_between, zone_named
from tests.engine.reference import runs_on, walk
from tests.strategies import dialects_and_expressions

SECOND = timedelta(seconds=1)
TEMPLATES = {
    "unix": "{minute} {hour} {day} * *",
    "kubernetes": "{minute} {hour} {day} * *",
    "quartz": "{second} {minute} {hour} {day} * ?",
    "runner": "{second} {minute} {hour} {day} * ?",
    "eventbridge": "{minute} {hour} {day} * ? *",
    "apscheduler": "{minute} {hour} {day} * *",
    "airflow": "{minute} {hour} {day} * * {second}",
    "nestjs": "{second} {minute} {hour} {day} * *",
    "fugit": "{second} {minute} {hour} {day} * *",
}
ODD_CHANGES = [
    ("Australia/Lord_Howe", "2027-04-03T15:00Z"),  # half an hour back
    ("Australia/Lord_Howe", "2027-10-02T15:30Z"),  # half an hour forward
    ("America/Santiago", "2027-09-05T04:00Z"),  # midnight is removed
    ("America/Santiago", "2027-04-04T03:00Z"),  # the hour before midnight repeats
    ("America/St_Johns", "2009-11-01T02:31Z"),  # back across the start of a month
    ("Antarctica/Troll", "2027-03-28T01:00Z"),  # two hours
    ("Antarctica/Casey", "2019-03-16T16:00Z"),  # three hours back
    ("Pacific/Apia", "2011-12-30T10:00Z"),  # a whole day is skipped
    ("Pacific/Kiritimati", "1994-12-31T10:00Z"),  # the year's last day is skipped
    ("Pacific/Kwajalein", "1969-09-30T13:00Z"),  # 23 hours repeat
    ("Europe/Amsterdam", "2099-10-25T01:00Z"),  # past the listed transitions
]


def transitions(name):
    """pytz's own list, as a source that is independent of our probing."""
    zone = pytz.timezone(name)
    listed = zip(
        getattr(zone, "_utc_transition_times", []),
        getattr(zone, "_transition_info", []),
        strict=True,
    )
    return [
        at.replace(tzinfo=UTC)
        for (_, old), (at, new) in pairwise(listed)
        if old[0] != new[0] and at.year >= 1980
    ]


def schedule_near(wall, dice):
    hour = dice.choice(["*", "0-23", "*/2", *(str((wall.hour + n) % 24) for n in (-1, 0, 0, 1))])
    dialect = dice.choice(list(TEMPLATES))
    text = TEMPLATES[dialect].format(
        second=dice.choice(["0", "0,59"]),
        minute=dice.choice(["0", "30", "*/15", "0,1,59", "10-50/20"]),
        hour=hour,
        day=dice.choice(["*", "*", "*", wall.day]),
    )
    return parse(text, dialect)


def check_around(name, at, margin, dice):
    zone = zone_named(name)
    schedule = schedule_near((at - SECOND).astimezone(zone) + SECOND, dice)
    start, end = at - margin, at + margin
    expected = walk(schedule.parsed.timing, zone, start, end)

    def within(runs):
        return [utc for run in runs if start <= (utc := run.astimezone(UTC)) < end]

    count = len(expected) + 1
    assert within(schedule.next_runs(start - SECOND, name, count)) == expected, (schedule, name, at)
    assert within(schedule.previous_runs(end, name, count)) == expected[::-1], (schedule, name, at)
    # Setting out from any run, as a scheduler does, finds its neighbours.
    for earlier, later in pairwise(expected):
        assert within(schedule.next_runs(earlier, name, 1)) == [later], (schedule, name, earlier)
        assert within(schedule.previous_runs(later, name, 1)) == [earlier], (schedule, name, later)


def test_every_zone_agrees_at_its_last_change_and_at_another():
    dice = random.Random(1)
    for name in pytz.all_timezones:
        known = transitions(name) or [datetime(2027, 1, 1, tzinfo=UTC)]
        for at in (known[-1], dice.choice(known)):
            check_around(name, at, timedelta(hours=8), dice)


@pytest.mark.parametrize(("name", "at"), ODD_CHANGES)
def test_odd_changes_agree(name, at):
    dice, moment = random.Random(2), datetime.fromisoformat(at)
    assert list(changes_between(zone_named(name), moment - SECOND, moment))
    for _ in range(25):
        check_around(name, moment, timedelta(hours=26), dice)


def test_probing_finds_every_listed_transition():
    for name in pytz.all_timezones:
        zone = zone_named(name)
        for earlier, later in pairwise(transitions(name)):
            if later - earlier < timedelta(days=60):
                found = changes_between(zone, earlier - SECOND, later)
                assert [change.at for change in found] == [earlier, later], name


@settings(max_examples=200)
@given(dialects_and_expressions(), st.integers(2024, 2032))
def test_the_days_of_a_year_agree(written, year):
    calendar = parse(written[1], written[0]).parsed.timing
    days = [datetime(year, 1, 1).date() + timedelta(n) for n in range(365)]
    found = [
        day
        for day in days
        if day.month in calendar.months
        and year in (calendar.years or [year])
        and day.day in calendar.days.in_month(year, day.month)
    ]
    assert found == [day for day in days if runs_on(calendar, day)]
