from datetime import datetime

import pytest

from explainer import ScheduleError, parse

AMSTERDAM, NEW_YORK = "Europe/Amsterdam", "America/New_York"


def at(text):
    return datetime.fromisoformat(text)


def written(runs):
    return [run.isoformat(timespec="minutes") for run in runs]


# In Amsterdam, 02:00 to 02:59 is removed on 28 March 2027 and repeated on 31 October.
@pytest.mark.parametrize(
    ("dialect", "expression", "in_gap", "in_overlap"),
    [
        ("unix", "30 2 * * *", ["03:00+02:00"], ["02:30+02:00"]),
        ("unix", "*/60 2 * * *", [], ["02:00+02:00", "02:00+01:00"]),
        ("quartz", "0 30 2 * * ?", [], ["02:30+01:00"]),
        ("eventbridge", "cron(30 2 * * ? *)", [], ["02:30+02:00"]),
        ("spring", "0 30 2 * * *", [], ["02:30+02:00", "02:30+01:00"]),
        ("kubernetes", "30 2 * * *", [], ["02:30+02:00", "02:30+01:00"]),
        ("github", "30 2 * * *", ["03:00+02:00"], ["02:30+02:00"]),
        ("systemd", "02:30", [], ["02:30+02:00"]),
        ("runner", "0 30 2 * * ?", ["03:00+02:00"], ["02:30+02:00"]),
        ("runner", "0 0/30 2 * * ?", ["03:00+02:00"], ["02:00+02:00", "02:30+02:00"]),
    ],
)
def test_each_scheduler_follows_its_own_clock_change_rule(dialect, expression, in_gap, in_overlap):
    schedule = parse(expression, dialect)
    for day, expected in (("2027-03-28", in_gap), ("2027-10-31", in_overlap)):
        runs = written(schedule.next_runs(at(f"{day}T00:00+03:00"), AMSTERDAM))
        assert [run[11:] for run in runs if run.startswith(day)] == expected


def test_a_runner_job_in_every_hour_keeps_its_rhythm():
    runs = parse("0 0/60 0-23 * * ?", "runner").next_runs(at("2027-10-30T22:30Z"), AMSTERDAM, 4)
    assert [run.timestamp() - runs[0].timestamp() for run in runs] == [0, 3600, 7200, 10800]


@pytest.mark.parametrize(
    ("dialect", "expression", "after", "first"),
    [
        ("quartz", "0 30 1 * * ?", "2027-11-07T01:40-04:00", "2027-11-08T01:30-05:00"),
        ("quartz", "0 30 1 * * ?", "2027-11-07T01:20-04:00", "2027-11-07T01:30-05:00"),
        ("systemd", "01:30", "2027-11-07T01:20-05:00", "2027-11-07T01:30-05:00"),
        ("unix", "30 1 * * *", "2027-11-07T01:20-05:00", "2027-11-08T01:30-05:00"),
    ],
)
def test_a_search_that_starts_inside_an_overlap(dialect, expression, after, first):
    assert written(parse(expression, dialect).next_runs(at(after), NEW_YORK, 1)) == [first]


def test_summer_time_holds_after_2037():
    runs = parse("0 12 1 1,7 *").next_runs(at("2050-01-01T00:00Z"), AMSTERDAM, 2)
    assert written(runs) == ["2050-01-01T12:00+01:00", "2050-07-01T12:00+02:00"]


@pytest.mark.parametrize(
    "expression",
    [
        "0 0 30 2 *",
        "0 22-2 * * *",
        "0 0 0 1 1 ? 2005",
        "@reboot",
        "0 30 2 ? 3 1L",
        "0 0 0 L-40 * *",
    ],
)
def test_a_schedule_that_never_runs_is_an_answer(expression):
    assert parse(expression).next_runs(at("2027-01-01T00:00Z"), AMSTERDAM) == []


@pytest.mark.parametrize(("year", "found"), [(2097, []), (2099, ["2104-02-29T00:00+00:00"])])
def test_kubernetes_searches_five_years(year, found):
    runs = parse("0 0 29 2 *", "kubernetes").next_runs(at(f"{year}-01-01T00:00Z"), count=1)
    assert written(runs) == found


def test_runs_are_strictly_past_the_given_moment():
    schedule = parse("0 9 * * *")
    assert schedule.next_runs(at("2027-01-05T09:00Z"))[0].day == 6
    assert schedule.previous_runs(at("2027-01-05T09:00Z"))[0].day == 4
    assert schedule.previous_runs(at("2027-01-05T09:00:00.001Z"))[0].day == 5


def test_an_interval_counts_elapsed_time():
    schedule, start = parse("rate(1 day)"), at("2027-03-27T12:00+01:00")
    assert written(schedule.next_runs(start, AMSTERDAM, 1)) == ["2027-03-28T13:00+02:00"]
    assert written(schedule.previous_runs(start, AMSTERDAM, 1)) == ["2027-03-26T12:00+01:00"]


@pytest.mark.parametrize("expression", ["0 0 * * *", "rate(999999999 days)", "rate(1 day)"])
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Adak", "Asia/Manila"])
def test_the_search_stops_at_the_ends_of_time(expression, zone):
    schedule = parse(expression)
    assert len(schedule.next_runs(at("9997-12-31T23:00Z"), zone)) < 2
    assert len(schedule.previous_runs(at("0003-01-01T01:00Z"), zone)) < 2


@pytest.mark.parametrize("moment", ["0001-01-01T00:00Z", "9999-12-31T00:00Z"])
def test_an_extreme_moment_is_refused(moment):
    with pytest.raises(ScheduleError, match="9997"):
        parse("0 0 * * *").next_runs(at(moment))


def test_a_time_that_is_nearly_always_in_a_gap_is_still_found():
    # In 2007, New York's gap moved from the first Sunday of April to the second of March.
    second_sunday = parse("0 30 2 ? 3 SUN#2", "quartz")
    assert second_sunday.next_runs("2007-01-01", NEW_YORK, count=1) == []
    assert second_sunday.previous_runs("2027-01-01", NEW_YORK, count=1)[0].year == 2006
    first_of_april = parse("0 30 2 ? 4 SUN#1", "quartz")
    assert first_of_april.next_runs("1987-01-01", NEW_YORK, count=1)[0].year == 2007
