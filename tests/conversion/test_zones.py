"""Moving a schedule to another zone's clock."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explainer import ScheduleError, convert, parse
from explainer.conversion.moving import move_to_zone
from explainer.dialects import DIALECTS
from explainer.engine.search import find_runs
from explainer.engine.zones import change_around, zone_named
from tests.strategies import expressions

START = datetime(2027, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("expression", "zone", "to", "to_zone", "lines"),
    [
        ("0 9 * * 1-5", "Asia/Kolkata", "github", "UTC", ["30 3 * * MON-FRI"]),
        ("0 2 * * 1-5", "Asia/Kolkata", "unix", "UTC", ["30 20 * * SUN-THU"]),
        ("0 2,9 * * 1", "Asia/Kolkata", "unix", "UTC", ["30 20 * * SUN", "30 3 * * MON"]),
        ("0 1 1 * *", "Asia/Tokyo", "quartz", "UTC", ["0 0 16 L * ?"]),
        ("0 9 * * *", "Europe/Berlin", "unix", "Europe/London", ["0 8 * * *"]),
        ("0 9 * 7 *", "Europe/Berlin", "github", "UTC", ["0 7 * 7 *"]),
        ("0 9 * * 1", "Asia/Tokyo", "cloudflare", None, ["0 0 * * MON"]),
        ("0 9 * * *", "+05:30", "kubernetes", None, ["30 3 * * *"]),
    ],
)
def test_the_times_move_and_a_note_says_so(expression, zone, to, to_zone, lines):
    conversion = convert(expression, to, timezone=zone, to_timezone=to_zone)
    assert sorted(conversion.expressions) == lines
    assert conversion.timezone == (to_zone or "UTC")
    assert "The times are moved from" in conversion.notes[0]


def test_where_the_clocks_change_differently_the_targets_own_zone_setting_is_used():
    conversion = convert("0 9 * * *", "github", timezone="Europe/Berlin", to_timezone="UTC")
    assert (conversion.expressions, conversion.timezone) == (["0 9 * * *"], "Europe/Berlin")
    assert 'timezone: "Europe/Berlin"' in conversion.snippet
    assert "the times stay those of Europe/Berlin" in conversion.notes[0]
    timer = convert("0 9 * * *", "systemd", timezone="Europe/Berlin", to_timezone="UTC")
    assert timer.expressions == ["*-*-* 09:00:00 Europe/Berlin"]


def test_times_that_stay_as_they_are_get_no_note():
    conversion = convert("*/15 * * * *", "github", timezone="Europe/Berlin", to_timezone="UTC")
    assert (conversion.expressions, conversion.notes) == (["*/15 * * * *"], [])


def test_eventbridge_in_utc_gets_a_line_for_each_season_since_a_rule_takes_no_zone():
    conversion = convert("0 9 * * *", "eventbridge", timezone="Europe/Berlin", to_timezone="UTC")
    assert conversion.expressions == ["cron(0 7 * 4-10 ? *)", "cron(0 8 * 1-3,11,12 ? *)"]
    assert conversion.timezone == "UTC"


def test_without_a_setting_each_season_gets_a_line_and_the_days_off_are_named():
    conversion = convert("0 9 * * *", "vercel", timezone="Europe/Berlin")
    assert conversion.expressions == ["0 7 * 4-10 *", "0 8 * 1-3,11,12 *"]
    assert any("March" in note and "1 hour late" in note for note in conversion.notes)
    assert any("October" in note and "1 hour early" in note for note in conversion.notes)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Sydney"])
@pytest.mark.parametrize(
    "text", ["0 9 * * *", "30 23 * * 0", "0 12 28 * *", "0 0 1 * *", "30 1,19 * * *", "0 0 * * 1"]
)
def test_every_run_is_right_or_among_the_misses(text, zone):
    timing, zone, utc = parse(text).parsed.timing, zone_named(zone), zone_named("UTC")
    moved = move_to_zone(timing, zone, utc, START)
    written = set(find_runs(moved.timing, utc, START, 900))
    for run in find_runs(timing, zone, START + timedelta(1), 700):
        # The clock's own changes, and the seams between seasons, have notes of their own.
        nearby = (run.astimezone(utc) + timedelta(hours=hours) for hours in (-2, 2))
        is_at_seam = len(months := {time.month for time in nearby}) > 1 and months & {*moved.seams}
        if run.year < 2033 and not change_around(zone, run) and not is_at_seam:
            off = sum(miss.seconds for miss in moved.misses if miss.first <= run <= miss.last)
            assert run.astimezone(utc) + timedelta(0, off) in written


@pytest.mark.parametrize(
    ("expression", "to", "to_zone", "code"),
    [
        ("0 1 1 * *", "unix", "UTC", "cannot-shift"),
        ("0 9 * * *", "vercel", "Asia/Dubai", "only-utc"),
    ],
)
def test_what_cannot_be_moved_exactly_is_refused(expression, to, to_zone, code):
    with pytest.raises(ScheduleError, match=DIALECTS[to].title) as refusal:
        convert(expression, to, timezone="Asia/Tokyo", to_timezone=to_zone)
    assert refusal.value.code == code


def test_moved_lines_have_the_same_instants_and_none_twice():
    moved = []
    zones = st.sampled_from(["UTC", "Asia/Kolkata", "Asia/Kathmandu", "Pacific/Honolulu"])

    @settings(max_examples=120)
    @given(expressions("unix"), zones, zones, st.sampled_from(["unix", "spring", "systemd"]))
    def check(text, zone, to_zone, to):
        try:
            conversion = convert(text, to, "unix", zone, to_timezone=to_zone)
        except ScheduleError:
            moved.append(False)
            return
        moved.append(conversion.timezone == to_zone)
        wanted = parse(text, "unix").next_runs(START, zone, 40)
        lines = (parse(line, to) for line in conversion.expressions)
        runs = [run for line in lines for run in line.next_runs(START, conversion.timezone, 40)]
        assert sorted(run.timestamp() for run in runs)[:40] == [run.timestamp() for run in wanted]

    check()
    assert sum(moved) > len(moved) * 0.6


def test_a_repeated_hour_that_only_one_side_has_is_noted():
    def notes(expression):
        return convert(expression, "github", timezone="Europe/Berlin", to_timezone="UTC").notes

    note = "The runs differ while the clocks change in Europe/Berlin."
    assert note in notes("*-*-* *:15:00")  # systemd runs that hour once
    assert note not in notes("15 * * * *")


def test_a_weekday_that_moves_across_midnight_still_takes_one_line_a_season():
    conversion = convert("0 0 * * 1", "vercel", timezone="Europe/Berlin")
    assert conversion.expressions == ["0 22 * 4-10 0", "0 23 * 1-3,11,12 0"]


def test_a_run_that_changes_its_day_with_the_season_is_warned_of():
    conversion = convert("30 1 * * 1", "vercel", timezone="Europe/Berlin")
    assert conversion.expressions == ["30 23 * 4-10 0", "30 0 * 1-3,11,12 1"]
    assert any("change over on April 1 and November 1" in note for note in conversion.notes)


def test_lines_that_a_gap_always_skips_add_no_misses_and_hide_none():
    def misses(text):
        zones = zone_named("Europe/Berlin"), zone_named("America/Santiago")
        return move_to_zone(parse(text, "jenkins").parsed.timing, *zones, START).misses

    assert misses("0 2 25-31 3 0") == []
    assert misses("0 2 25-31 3 0\n0 9 * * *") == misses("0 9 * * *") != []
