import pytest

from explainer import ScheduleError, compare

AFTER = "2027-01-02"
BERLIN = {"timezone": "Europe/Berlin"}
BOTH_IN_BERLIN = BERLIN | {"second_timezone": "Europe/Berlin"}


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ("0 9 * * 1-5", "cron(0 9 ? * 2-6 *)", BOTH_IN_BERLIN),
        ("0 9 * * 1-5", "cron(0 9 ? * 2-6 2020-2199)", BOTH_IN_BERLIN),
        ("30 2 * * *", "0 30 2 * * ?", {}),
        ("0 0 9 ? * MON#1", "Mon *-*-1..7 09:00", BERLIN),
        ("0 9 13 * 5", "0 9 13 * *\n0 9 * * 5", {}),
        ("0 2 1 * *", "0 30 20 L * ?", {"timezone": "india", "second_timezone": "UTC"}),
        ("0 9 * * *", "08:00 Europe/London", BERLIN),
        ("* * * * * *", "0-59 * * * * *", BERLIN),
        ("*/15 * * * *", "*/15 * * * *", BERLIN | {"second_timezone": "Asia/Kathmandu"}),
        ("0 0 30 2 *", "0 0 31 4 *", {}),
        ("rate(1 hour)", "@every 60m", {}),
    ],
)
def test_the_same_however_written(first, second, options):
    found = compare(first, second, after=AFTER, **options)
    assert (found.same, found.only_first, found.only_second) == (True, [], [])


@pytest.mark.parametrize(
    ("first", "second", "options", "only_first", "only_second"),
    [
        ("0 9 * * 1-5", "cron(0 9 ? * 1-5 *)", {}, "2027-01-08T09:00", "2027-01-03T09:00"),
        ("30 2 * * *", "0 30 2 * * ?", BERLIN, "2027-03-28T03:00", "2027-10-31T02:30"),
        ("0 9 * * *", "08:00 UTC", BERLIN, "2027-03-28T09:00", "2027-03-28T08:00"),
        ("0 9 * * *", "0 0 9 * * ? 2020-2150", {}, "2151-01-01T09:00", None),
        ("0 0 9 29 2 MON", "0 0 30 2 *", {}, "2044-02-29T09:00", None),
        (
            "at(2199-12-31T09:00)",
            "at(9000-01-01T09:00)",
            {},
            "2199-12-31T09:00",
            "9000-01-01T09:00",
        ),
        ("rate(2 hours)", "rate(1 hour)", {}, None, "2027-01-02T01:00"),
        ("0 * * * *", "rate(1 hour)", {}, None, None),
        ("@reboot", "0 0 30 2 *", {}, None, None),
    ],
)
def test_the_first_runs_that_differ(first, second, options, only_first, only_second):
    found = compare(first, second, after=AFTER, **options)
    nearest = [
        runs[0].isoformat()[:16] if runs else None for runs in (found.only_first, found.only_second)
    ]
    assert (found.same, nearest) == (False, [only_first, only_second])


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (
            "0 9 * * 1-5",
            "cron(0 9 ? * 1-5 *)",
            "Only in the first: “At 9:00 AM every Friday”. "
            "Only in the second: “At 9:00 AM every Sunday”.",
        ),
        ("30 2 * * *", "0 30 2 * * ?", "only when the clocks change. In the first: On March 28"),
        ("0 9 * * *", "08:00 UTC", "Europe/Berlin and UTC do not change together"),
        ("H 9 * * *", "0 9 * * *", "depend on the job's name"),
    ],
)
def test_the_difference_in_words(first, second, said):
    assert said in compare(first, second, after=AFTER, **BOTH_IN_BERLIN).description


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"second": "0 25 * * *"}, "hour"),
        ({"second_dialect": "nope"}, "second_dialect"),
        ({"second_timezone": "nope"}, "second_timezone"),
    ],
)
def test_an_error_says_which_of_the_two_it_is_about(options, field):
    with pytest.raises(ScheduleError, match=r"^In the second: ") as caught:
        compare(**{"first": "0 9 * * *", "second": "0 9 * * *"} | options)
    assert (caught.value.argument, caught.value.field) == ("second", field)


def test_lines_with_too_many_different_seconds_are_refused():
    lines = [f"{second} {second} 9 * * ?" for second in range(5)]
    assert not compare("\n".join(lines[:3]), lines[3]).same
    with pytest.raises(ScheduleError, match="The limit is 4"):
        compare("\n".join(lines[:4]), lines[4])


def test_english_is_compared_in_the_zone_that_it_names():
    assert compare("0 9 * * 1-5", "every weekday at 9am").same
    assert compare("every day at 9am Tokyo time", "0 0 * * *").same
    assert not compare("0 9 * * *", "every day at 9am Tokyo time").same
    with pytest.raises(ScheduleError, match=r"^In the second: .*monday"):
        compare("0 9 * * 1", "every mondey at 9am")


@pytest.mark.parametrize(
    ("first", "second", "dialect", "zone"),
    [
        ("0 9 * * *", "cron(0 9 * * ? *)", None, "UTC"),
        ("0 9 * * *", "0 9 * * *", "github", "UTC"),
        ("0 9 * * *", "0 9 * * *", "vercel", "UTC"),
        ("0 9 * * *", "crontab(minute=0, hour=9)", None, "UTC"),
        ("0 9 * * *", "0 9 * * *", "kubernetes", "Europe/Berlin"),
        ("crontab(0, 9)", "crontab(minute=0, hour=9)", None, "Europe/Berlin"),
    ],
)
def test_the_zone_does_not_reach_another_scheduler_that_is_in_utc(first, second, dialect, zone):
    found = compare(first, second, second_dialect=dialect, **BERLIN)
    assert (found.second.timezone, found.same) == (zone, zone != "UTC")


def test_a_difference_says_why_the_second_is_in_utc():
    found = compare("0 9 * * *", "cron(0 9 * * ? *)", **BERLIN)
    assert "EventBridge runs in UTC unless it is given a time zone." in found.description
    assert not compare("CRON_TZ=Europe/Berlin 0 9 * * *", "cron(0 9 * * ? *)").same
