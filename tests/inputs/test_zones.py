from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
import pytz
from dateutil.tz import gettz

from explainer import ScheduleError, explain, parse
from explainer.engine.zones import iana_name
from explainer.inputs import zone_from


@pytest.mark.parametrize(
    ("given", "key"),
    [
        (" europe/berlin ", "Europe/Berlin"),
        ("America/New York", "America/New_York"),
        ("utc", "UTC"),
        ("Z", "UTC"),
        ("+00:00", "UTC"),
        ("UTC+2", "UTC+02:00"),
        ("gmt -8", "UTC-08:00"),
        ("UTC−3:30", "UTC-03:30"),
        ("+05:30", "UTC+05:30"),
        ("+0545", "UTC+05:45"),
        ("UTC+530", "UTC+05:30"),
        (" 05:30", "UTC+05:30"),
        ("Etc/GMT+5", "Etc/GMT+5"),
        ("W. Europe Standard Time", "Europe/Berlin"),
        ("india standard time", "Asia/Kolkata"),
        ("Pacific Standard Time", "America/Los_Angeles"),
        ("india", "Asia/Kolkata"),
        ("Argentina", "America/Argentina/Buenos_Aires"),
        ("Indianapolis", "America/Indiana/Indianapolis"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Berlin time", "Europe/Berlin"),
        ("Japan time", "Asia/Tokyo"),
        ("Mumbai", "Asia/Kolkata"),
        ("JST", "Asia/Tokyo"),
        (ZoneInfo("Asia/Tokyo"), "Asia/Tokyo"),
        (pytz.timezone("Asia/Tokyo"), "Asia/Tokyo"),
        (pytz.utc, "UTC"),
        (UTC, "UTC"),
        (pytz.FixedOffset(-30), "UTC-00:30"),
        (timezone(timedelta(hours=5, minutes=30)), "UTC+05:30"),
    ],
)
def test_a_zone_as_people_give_it(given, key):
    assert explain("0 9 * * *", timezone=given).timezone == key
    assert zone_from(key) is zone_from(given)


@pytest.mark.parametrize(("typed", "offset"), [("UTC+2", "+02:00"), ("-00:30", "-00:30")])
def test_an_offset_has_its_everyday_sign(typed, offset):
    (run,) = parse("0 9 * * *").next_runs("2027-07-01", typed, 1)
    assert run.isoformat() == f"2027-07-01T09:00:00{offset}"


@pytest.mark.parametrize(
    ("typed", "name"), [("UTC+2", "Etc/GMT-2"), ("+05:30", None), ("utc", "UTC"), ("CET", "CET")]
)
def test_the_name_for_a_schedulers_setting(typed, name):
    assert iana_name(zone_from(typed)) == name


@pytest.mark.parametrize(
    ("typed", "choices"),
    [
        ("IST", {"Asia/Kolkata", "Asia/Jerusalem", "Europe/Dublin"}),
        ("cst", {"America/Chicago", "Asia/Shanghai", "America/Havana"}),
        ("Spain", {"Europe/Madrid", "Atlantic/Canary"}),
    ],
)
def test_an_ambiguous_name_is_refused_with_its_choices(typed, choices):
    with pytest.raises(ScheduleError) as caught:
        explain("0 9 * * *", view_timezone=typed)
    assert (caught.value.field, set(caught.value.values["choices"])) == ("view_timezone", choices)


@pytest.mark.parametrize(
    "typed", ["UTC+25", "+05:70", "5", "../zone.tab", "東京", "a\0", "x" * 9999]
)
def test_what_is_no_zone_is_refused(typed):
    with pytest.raises(ScheduleError) as caught:
        explain("0 9 * * *", timezone=typed)
    assert caught.value.code == "unknown-timezone"


@pytest.mark.parametrize(
    ("after", "first"),
    [
        (datetime(2027, 7, 1, tzinfo=ZoneInfo("Europe/Berlin")), "09:00:00+02:00"),
        (pytz.timezone("Asia/Tokyo").localize(datetime(2027, 7, 1)), "09:00:00+09:00"),
        (datetime(2027, 7, 1, tzinfo=gettz("Europe/Berlin")), "09:00:00+02:00"),
        (datetime.fromisoformat("2027-07-01T03:00+02:00"), "09:00:00+02:00"),
    ],
)
def test_an_aware_moment_gives_the_schedule_its_zone(after, first):
    assert parse("0 9 * * *").next_runs(after)[0].isoformat() == f"2027-07-01T{first}"
