import pickle
import subprocess
import sys
from copy import deepcopy
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice
from typing import get_args, get_type_hints
from zoneinfo import ZoneInfo

import pytest
import pytz
from dateutil import tz

import explainer
from explainer import DialectName, ScheduleError, compare, explain, is_valid, parse, why
from explainer.dialects import DIALECTS

DAILY = parse("30 2 * * *")
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("moment", "timezone", "matches"),
    [
        (datetime(2027, 1, 4, 2, 30), None, True),
        (datetime(2027, 1, 4, 2, 30, 0, 500), None, True),
        (datetime(2027, 1, 4, 2, 30, 1), None, False),
        (datetime(2027, 1, 4, 2, 30, tzinfo=BERLIN), None, True),
        (datetime(2027, 1, 4, 1, 30, tzinfo=UTC), BERLIN, True),
        ("2027-03-28 02:30", BERLIN, False),
        ("2027-03-28 03:00", BERLIN, True),
        (datetime(2027, 10, 31, 2, 30, tzinfo=BERLIN), None, True),
        (datetime(2027, 10, 31, 2, 30, tzinfo=BERLIN, fold=1), None, False),
    ],
)
def test_matches(moment, timezone, matches):
    assert DAILY.matches(moment, timezone) is matches


@pytest.mark.parametrize(
    "tokyo",
    [
        *(timezone(timedelta(hours=9), "JST"), pytz.FixedOffset(540), tz.tzoffset(None, 9 * 3600)),
        *(ZoneInfo("Asia/Tokyo"), tz.gettz("Asia/Tokyo")),
    ],
)
def test_an_aware_datetime_gives_the_zone(tokyo):
    noon, nine = datetime(2027, 1, 4, 12, tzinfo=tokyo), parse("0 9 * * *")
    assert (
        str(nine.next_run(noon)) == str(next(nine.iter_runs(noon))) == "2027-01-05 09:00:00+09:00"
    )
    assert str(nine.previous_run(noon)) == "2027-01-04 09:00:00+09:00"
    assert list(nine.runs_between(noon, "2027-01-05 10:00")) == [nine.next_run(noon)]
    assert nine.matches(noon.replace(hour=9))
    assert str(nine.next_run(noon, "UTC")) == "2027-01-04 09:00:00+00:00"


def test_dateutils_local_zone_is_the_machines():
    program = (
        "from datetime import datetime; from dateutil.tz import tzlocal; import explainer;"
        "print(explainer.parse('0 9 1 7 *').next_run(datetime(2027, 1, 1, tzinfo=tzlocal())))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], env={"TZ": "Europe/Berlin"})
    assert printed.strip() == b"2027-07-01 09:00:00+02:00"


def test_a_zone_whose_rules_are_unknown_is_refused_and_not_taken_for_utc():
    with pytest.raises(ScheduleError, match="tzstr"):
        DAILY.next_run(datetime(2027, 1, 1, tzinfo=tz.tzstr("EST5EDT")))


def test_is_valid_judges_the_text_and_raises_for_an_unknown_dialect():
    assert [is_valid("0 0 9 ? * MON", name) for name in (None, "quartz", "k8s")] == [1, 1, 0]
    assert not is_valid("0 9 * * 1 foo")
    with pytest.raises(ScheduleError, match="quartz"):
        is_valid("", "quarz")


def test_a_schedule_prints_as_its_expression():
    assert f"{parse(' 0  9 * * MON')}" == "0 9 * * MON"


def test_day_or_changes_the_sentence_too():
    assert (
        parse("0 9 13 * 5", day_or=False).describe() == parse("0 0 9 13 * 5", "spring").describe()
    )


@pytest.mark.parametrize(
    "name", ["parse", "is_valid", "explain", "why", "compare", "convert", "compose", "check_text"]
)
def test_a_dialect_is_typed_as_one_of_the_registrys_names_or_any_text(name):
    assert get_args(DialectName) == tuple(DIALECTS)
    hints = get_type_hints(getattr(explainer, name))
    dialects = [hint for key, hint in hints.items() if key.endswith("dialect") or key == "to"]
    assert dialects
    assert all({DialectName, str} <= set(get_args(hint)) for hint in dialects)


def test_an_interval_has_no_moments_to_match():
    with pytest.raises(ScheduleError, match="no fixed times"):
        parse("rate(5 minutes)").matches("2027-01-01")


def test_runs_are_lazy_and_between_takes_its_start_but_not_its_end():
    every_second = parse("* * * * * *")
    assert next(every_second.runs_between("2027-01-01", "9000-01-01")).isoformat() == (
        "2027-01-01T00:00:00+00:00"
    )
    assert len(list(islice(every_second.iter_runs(), 5000))) == 5000
    assert [run.day for run in DAILY.runs_between("2027-01-01 02:30", "2027-01-03 02:30")] == [1, 2]
    assert len(list(parse("0 0 9 1 * ? 2027").iter_runs("2026-01-01"))) == 12


def test_between_goes_by_instants_in_a_repeated_hour():
    end = datetime(2027, 10, 31, 2, 15, tzinfo=BERLIN, fold=1)
    runs = parse("*/30 * * * *").runs_between(datetime(2027, 10, 31, 2, tzinfo=BERLIN), end)
    assert [run.isoformat()[11:] for run in runs] == [
        "02:00:00+02:00",
        "02:30:00+02:00",
        "02:00:00+01:00",
    ]


@pytest.mark.parametrize(
    ("first", "second", "equal"),
    [
        (("0 9 * * MON-FRI",), ("0 9 * * 1-5",), True),
        (("@weekly",), ("0 0 * * 7",), True),
        (("0 9 1-31 * 0-6",), ("0 9 * * *",), True),
        (("0 0 9 ? * MON#1", "spring"), ("0 0 9 1-7 * MON", "spring"), True),
        (("0 0 9 29 2 ? 2027-2029",), ("0 0 9 L 2 ? 2028",), True),
        (("0 9 * * *\n0 10 * * *", "jenkins"), ("0 9,10 * * *", "jenkins"), True),
        (("0 0 30 2 *",), ("0 0 31 4 *",), True),
        (("rate(1 hour)",), ("rate(60 minutes)",), True),
        (("0 9 * * 1-5",), ("0 9 * * 1-6",), False),
        (("30 2 * * *", "unix"), ("30 2 * * *", "kubernetes"), False),
        (("09:00",), ("09:00 Asia/Tokyo",), False),
        (("H H * * *", "jenkins", "a"), ("H H * * *", "jenkins", "b"), False),
    ],
)
def test_schedules_that_fire_alike_are_equal(first, second, equal):
    assert (parse(*first) == parse(*second)) is equal
    assert len({parse(*first), parse(*second)}) == 2 - equal


@pytest.mark.parametrize("copy", [deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_every_result_can_be_pickled_and_copied(copy):
    overlap = {"timezone": BERLIN, "after": "2027-10-31"}
    for value in (
        parse("H H * * *", seed="nightly"),
        parse("cron(0 9 ? * 2-6 *)"),
        parse("0 9 13 * 5", day_or=False),
        parse("*/30 * * * *").next_runs(**overlap),
        explain("*/30 2 * * *", view_timezone="+05:30", **overlap),
        why("30 2 * * *", "2027-03-28 02:30", timezone=BERLIN),
        compare("30 2 * * *", "0 30 2 * * ?", **overlap),
    ):
        assert (copy(value), repr(copy(value))) == (value, repr(value))
    with pytest.raises(ScheduleError) as caught:
        parse("0 24 * * *")
    error, twin = caught.value, copy(caught.value)
    assert (str(twin), twin.code, twin.span, twin.fix) == (
        str(error),
        error.code,
        (2, 4),
        error.fix,
    )


def test_the_clock_may_be_a_number():
    assert parse("0 21 * * *").describe(clock=24) == "At 21:00 every day"
    assert explain("0 21 * * *", clock=24).description == "At 21:00 every day"


@pytest.mark.parametrize("wrong", [3.5, b"0 9 * * *", ["x"], object()])
@pytest.mark.parametrize(
    ("call", "good", "others"),
    [
        (parse, {"expression": "0 9 * * *"}, "dialect seed"),
        (is_valid, {"text": "0 9 * * *"}, "dialect"),
        (DAILY.next_run, {}, "after timezone"),
        (DAILY.previous_run, {}, "before timezone"),
        (DAILY.next_runs, {}, "after timezone count"),
        (DAILY.previous_runs, {}, "before timezone count"),
        (DAILY.iter_runs, {}, "after timezone"),
        (DAILY.runs_between, {"start": "2027-01-01", "end": "2027-02-01"}, "timezone"),
        (DAILY.matches, {"moment": "2027-01-01"}, "timezone"),
        (DAILY.describe, {}, "locale clock"),
        (explain, {"expression": "@daily"}, "dialect view_timezone locale after count seed clock"),
        (why, {"expression": "@daily", "at": "2027-01-01"}, "timezone"),
        (compare, {"first": "@daily", "second": "@daily"}, "second_dialect second_timezone"),
    ],
)
def test_a_wrong_type_is_named(call, good, others, wrong):
    for name, value in [
        *((n, None) for n in good),
        *((n, wrong) for n in [*good, *others.split()]),
    ]:
        with pytest.raises(TypeError, match=f"^{name} must be .*, not {type(value).__name__}$"):
            call(**good | {name: value})


@pytest.mark.parametrize(
    ("text", "cause", "fix"),
    [
        ("0,9,*,*,*", "not commas", "0 9 * * *"),
        ("0 9 * * MON WED FRI", "use commas", "0 9 * * MON,WED,FRI"),
    ],
)
def test_a_typo_is_named(text, cause, fix):
    with pytest.raises(ScheduleError, match=cause) as refusal:
        parse(text, "unix")
    assert (refusal.value.code, refusal.value.fix) == ("field-count", fix)
