from datetime import date, datetime

import pytest

from explainer import ScheduleError, explain
from explainer.inputs import moment_from, zone_from

BERLIN = zone_from("Europe/Berlin")


@pytest.mark.parametrize(
    ("given", "utc"),
    [
        ("2027-03-01", "2027-02-28T23:00"),
        (date(2027, 3, 1), "2027-02-28T23:00"),
        (datetime(2027, 7, 1, 9), "2027-07-01T07:00"),
        ("2027-03-01 09:00", "2027-03-01T08:00"),
        (" 2027-3-1  9:05 ", "2027-03-01T08:05"),
        ("2027/03/01 9pm", "2027-03-01T20:00"),
        ("1.3.2027, 09:00", "2027-03-01T08:00"),
        ("1 March 2027 at 12:30 a.m.", "2027-02-28T23:30"),
        ("27/03/2027", "2027-03-26T23:00"),
        ("3/27/2027 9:00 AM", "2027-03-27T08:00"),
        ("27-03-2027 09:00", "2027-03-27T08:00"),
        ("04/04/2027", "2027-04-03T22:00"),
        ("March 1st, 2027", "2027-02-28T23:00"),
        ("Mon, Mar 1, 2027, 9:00\u202fAM UTC+05:30", "2027-03-01T03:30"),
        ("9am on 1 Sept 2027", "2027-09-01T07:00"),
        ("Mon Mar  1 09:00:00 UTC 2027", "2027-03-01T09:00"),
        ("Mon, 01 Mar 2027 09:00:00 -0500", "2027-03-01T14:00"),
        ("2027-03-01t09:00:00z", "2027-03-01T09:00"),
        ("2027-03-01T09:00:00 05:30", "2027-03-01T03:30"),
        ("2027-03-01T09:00:00.500 05:30", "2027-03-01T03:30:00.5"),
        ("2027-03-01 09:00 Asia/Tokyo", "2027-03-01T00:00"),
        ("2027-10-31 02:30", "2027-10-31T00:30"),
        (datetime(2027, 10, 31, 2, 30, fold=1), "2027-10-31T01:30"),
    ],
)
def test_a_moment_as_people_give_it(given, utc):
    assert moment_from(given, BERLIN) == datetime.fromisoformat(f"{utc}Z")


@pytest.mark.parametrize(
    ("typed", "field", "days"),
    [
        ("Sunday 02:30", "at", range(-6, 1)),
        ("2:30am on Sun", "after", range(7)),
        ("last sunday at 2:30", "after", range(-7, 0)),
        ("next Sunday 02:30", "at", range(1, 8)),
    ],
)
def test_a_weekday_is_one_of_the_days_around_today(typed, field, days):
    tokyo = zone_from("Asia/Tokyo")
    moment = moment_from(typed, tokyo, field).astimezone(tokyo)
    assert f"{moment:%a %H:%M}" == "Sun 02:30"
    assert (moment.date() - datetime.now(tokyo).date()).days in days


@pytest.mark.parametrize("typed", ["27 March", "March 27th at 9am", "27/3", "27.3.", "29 Feb"])
def test_a_date_without_a_year_is_the_coming_one_or_for_a_question_the_nearest(typed):
    today = datetime.now(BERLIN).date()
    coming, nearest = (moment_from(typed, BERLIN, f).astimezone(BERLIN) for f in ("after", "at"))
    wanted, longest = ((2, 29), 4 * 366) if "Feb" in typed else ((3, 27), 366)
    assert (coming.month, coming.day) == (nearest.month, nearest.day) == wanted
    assert 0 <= (coming.date() - today).days < longest
    assert abs((nearest.date() - today).days) <= longest / 2


def test_a_date_that_reads_both_ways_is_refused_with_both_readings():
    with pytest.raises(ScheduleError, match="either number could be the month") as caught:
        explain("0 9 * * *", after="03/04/2027 9:00")
    assert caught.value.code == "bad-moment"
    assert caught.value.values["choices"] == ("2027-03-04 09:00", "2027-04-03 09:00")


def test_a_start_that_the_clock_skips_loses_no_run():
    runs = explain("0 3 * * *", timezone="Europe/Berlin", after="2027-03-28 02:30").runs
    assert runs[0].local.isoformat() == "2027-03-28T03:00:00+02:00"


def test_a_wall_time_is_read_in_the_zone_that_the_expression_names():
    runs = explain("09:00 Asia/Tokyo", after="2027-03-01 08:00").runs
    assert runs[0].local.isoformat() == "2027-03-01T09:00:00+09:00"


@pytest.mark.parametrize(
    "typed",
    [
        "13/13/2027",
        "30 February",
        "27/03/27",
        "2027-02-30",
        "2027-03-01 25:00",
        "2027-03-01 13pm",
        "2027-03-01+02:00",
        "2027-03-01 09:00 nowhere",
        "9999-01-01",
        "soon",
        "1801011200000",
        "1" * 5000,
    ],
)
def test_an_unclear_moment_is_refused(typed):
    with pytest.raises(ScheduleError) as caught:
        explain("0 9 * * *", after=typed)
    assert (caught.value.code, caught.value.field) == ("bad-moment", "after")
