"""Each operation against the runs themselves, listed one by one."""

from datetime import UTC, date, datetime, timedelta
from itertools import islice, takewhile
from random import Random

import pytest

from explainer import ScheduleError, parse
from explainer.dialects import DIALECTS
from explainer.engine.matching import find_mismatched_fields, fires_at, runs_from
from explainer.engine.search import find_runs
from explainer.engine.sets.comparing import find_differences
from explainer.engine.sets.shifting import find_seasons, fingerprint, shift_timing, subtract_timing
from explainer.engine.timing import Union, calendars_of
from explainer.engine.zones import changes_between
from explainer.inputs import zone_from
from tests.engine import reference

START = datetime(2027, 1, 1, tzinfo=UTC)
SECOND = timedelta(seconds=1)
ZONES = [
    "UTC",
    "Europe/Berlin",
    "Europe/London",
    "America/New_York",
    "America/Santiago",
    "Asia/Kolkata",
    "Australia/Lord_Howe",
    "Africa/Cairo",
    "America/Nuuk",
    "Africa/Casablanca",
    "Pacific/Chatham",
]
VALUES = {
    "second": ["0", "0", "0", "30", "10,20,50"],
    "minute": ["0", "30", "15,45", "0,30", "*/30", "59"],
    "hour": ["0", "1", "2", "3", "23", "1-3", "0,23", "*/12"],
    "day-of-month": ["*", "*", "?", "1", "13", "28", "31", "25-31", "L", "1,15", "LW", "2-31"],
    "month": ["*", "*", "*", "3", "2", "3,10", "1,12"],
    "day-of-week": ["*", "*", "?", "?", "1", "1-5", "6", "1#1", "5L"],
    "year": ["*", "*", "2027", "2028,2029", "2027-2031"],
}
CRON_DIALECTS = [name for name in DIALECTS if DIALECTS[name].is_cron]


def some_timing(random, like=None):
    """One or two lines of any scheduler; with `like`, mostly the same fields as those."""
    while True:
        dialect = DIALECTS[random.choice(CRON_DIALECTS)]
        texts = {name: random.choice(values) for name, values in VALUES.items()}
        texts |= {name: text for name, text in (like or {}).items() if random.random() < 0.93}
        try:
            timing = parse(
                " ".join(texts[f.name] for f in dialect.fields), dialect.name
            ).parsed.timing
        except ScheduleError:
            continue
        if random.random() < 0.15:
            timing = Union((timing, *calendars_of(some_timing(random)[0])))
        return timing, texts


def listed(timing, zone, start=START, days=800):
    runs = (run.astimezone(UTC) for run in runs_from(timing, zone, start))
    return list(takewhile((start + timedelta(days)).__gt__, runs))


@pytest.mark.parametrize("seed", range(4))
def test_a_moment_matches_just_where_the_search_has_a_run(seed):
    random, fired = Random(seed), 0
    for _ in range(60):
        timing, zone = some_timing(random)[0], zone_from(random.choice(ZONES[1:5] + ZONES[6:9]))
        change = random.choice(list(changes_between(zone, START, START + timedelta(700))))
        start = change.at - timedelta(hours=27)
        runs = set(listed(timing, zone, start, 2))
        near = {change.at + timedelta(minutes=15 * step) for step in range(-12, 12)}
        for moment in near | runs | {run + SECOND for run in runs}:
            assert fires_at(timing, zone, moment) == (moment in runs), (timing, zone, moment)
        fired += len(runs)
    assert fired > 30


def test_runs_found_in_batches_are_those_found_at_once():
    random = Random(1)
    for _ in range(150):
        timing, zone = some_timing(random)[0], zone_from(random.choice(ZONES))
        changes = list(changes_between(zone, START, START + timedelta(400)))
        start = (
            random.choice(changes).at - timedelta(hours=random.randint(2, 50)) if changes else START
        )
        at_once = [run.timestamp() for run in find_runs(timing, zone, start, 30)]
        in_batches = [
            run.timestamp() for run in islice(runs_from(timing, zone, start), len(at_once))
        ]
        assert in_batches == at_once, (timing, zone, start)


def test_no_field_is_against_a_wall_time_just_where_it_matches():
    random, matched = Random(2), 0
    for _ in range(3000):
        calendar = calendars_of(some_timing(random)[0])[0]
        day = date(2027, 1, 1) + timedelta(random.randrange(800))
        wall = datetime(
            day.year, day.month, day.day, random.choice([0, 2]), 30, calendar.seconds[0]
        )
        assert (not find_mismatched_fields(calendar, wall)) == reference.matches(calendar, wall)
        matched += reference.matches(calendar, wall)
    assert matched > 30


@pytest.mark.parametrize("seed", range(4))
def test_the_differences_are_those_of_the_listed_runs(seed):
    random, verdicts = Random(seed), []
    for _ in range(40):
        timing, texts = some_timing(random)
        zone = zone_from(random.choice(ZONES))
        other_zone = zone if random.random() < 0.6 else zone_from(random.choice(ZONES))
        first, second = (timing, zone), (some_timing(random, texts)[0], other_zone)
        start = START + timedelta(random.choice([0, 0, 4000, 26500]), random.randrange(86400))
        ours, theirs = set(listed(*first, start)), set(listed(*second, start))
        found = find_differences(first, second, start, 50)
        for runs, expected in zip(found, (ours - theirs, theirs - ours), strict=True):
            within = [run for run in runs if run < start + timedelta(800)]
            assert within == sorted(expected)[:50], (first, second, start)
            assert all(fires_at(*first, run) != fires_at(*second, run) for run in runs)
        verdicts.append(any(found))
    assert 2 <= sum(verdicts) <= 38


@pytest.mark.parametrize("seed", range(3))
def test_a_shift_moves_each_run_once(seed):
    random, utc, answered = Random(seed), zone_from("UTC"), 0
    for _ in range(40):
        timing = some_timing(random)[0]
        shift = timedelta(minutes=random.choice([-330, 345, 60, -60, -780, 1500, 30]))
        try:
            moved = shift_timing(timing, int(shift.total_seconds()))
        except ScheduleError:
            continue
        answered += 1
        start = START - timedelta(3)
        expected = [run + shift for run in listed(timing, utc, start - shift, 1500)]
        assert listed(moved, utc, start, 1500) == expected, (timing, shift)
        if isinstance(moved, Union) and not isinstance(timing, Union):
            each = [listed(calendar, utc, start, 1500) for calendar in moved.calendars]
            assert sum(map(len, each)) == len(expected)
    assert answered >= 32


@pytest.mark.parametrize(
    ("expression", "minutes", "lines"),
    [
        ("0 2 * * 1-5", -330, ["30 20 * * 0-4"]),
        ("*/15 * * * *", 330, ["*/15 * * * *"]),
        ("0 2 1,15 * *", -180, ["0 0 23 14,L * ?"]),
        ("0 0 23 L * ?", 120, ["0 1 1 * *"]),
        ("0 0 9 15W * ?", 60, ["0 0 10 15W * ?"]),
        ("0 2,12 * * 1", -180, ["0 9 * * 1", "0 23 * * 0"]),
        ("0 0 23 31 12 ? 2027", 60, ["0 0 0 1 1 ? 2028"]),
        ("0 0 23 28 2 ? 2027", 60, ["0 0 0 1 3 ? 2027"]),
    ],
)
def test_a_shift_is_spelled_plainly(expression, minutes, lines):
    def spelling(c):
        return c.minutes, c.hours, c.days, c.months, c.years

    moved = calendars_of(shift_timing(parse(expression).parsed.timing, minutes * 60))
    assert set(map(spelling, moved)) == {spelling(parse(line).parsed.timing) for line in lines}


@pytest.mark.parametrize("expression", ["0 23 28 * *", "0 23 29 2 *"])
def test_no_calendar_says_the_first_of_march_in_some_years(expression):
    with pytest.raises(ScheduleError):
        shift_timing(parse(expression).parsed.timing, 3600)


def test_subtracting_and_fingerprints_agree_with_the_listed_runs():
    random, utc, answered = Random(3), zone_from("UTC"), 0
    for _ in range(60):
        first, texts = some_timing(random)
        second = some_timing(random, texts)[0]
        ours, theirs = (set(listed(timing, utc, days=1500)) for timing in (first, second))
        assert ours == theirs or fingerprint(first) != fingerprint(second)
        try:
            rest = Union(tuple(subtract_timing(first, second)))
        except ScheduleError:
            continue
        answered += 1
        assert listed(rest, utc, days=1500) == sorted(ours - theirs)
    assert answered >= 40


@pytest.mark.parametrize(
    ("zone", "to", "hours"),
    [
        ("Asia/Kolkata", "UTC", [-5.5]),
        ("Europe/London", "Europe/Berlin", [1]),
        ("Europe/Berlin", "UTC", [-1, -2, -1]),
        ("America/New_York", "Europe/Berlin", [6, 5, 6, 5, 6]),
    ],
)
def test_the_seasons_of_two_zones(zone, to, hours):
    found = find_seasons(zone_from(zone), zone_from(to), START)
    assert [season.seconds / 3600 for season in found] == hours
