import pytest

from explainer import ScheduleError, explain

AMSTERDAM = "Europe/Amsterdam"
SPRING, AUTUMN = "2027-03-27T12:00:00Z", "2027-10-30T12:00:00Z"


def changes(expression, after="2027-01-02T00:00:00Z", **options):
    notes = explain(expression, after=after, **options).clock_changes
    return [(f"{note.utc:%m-%d}", note.kind, note.effect) for note in notes]


@pytest.mark.parametrize(
    ("dialect", "expression", "in_gap", "in_overlap"),
    [
        ("unix", "30 2 * * *", "moved", "once"),
        ("quartz", "0 30 2 * * ?", "skipped", "once"),
        ("kubernetes", "30 2 * * *", "skipped", "twice"),
    ],
)
def test_a_change_months_past_the_last_run_is_announced(dialect, expression, in_gap, in_overlap):
    assert changes(expression, dialect=dialect, timezone=AMSTERDAM) == [
        ("03-28", "gap", in_gap),
        ("10-31", "overlap", in_overlap),
    ]


@pytest.mark.parametrize("expression", ["0 9 * * *", "30 2 * * 1-5", "@reboot", "rate(5 minutes)"])
def test_a_change_that_touches_no_run_is_not_mentioned(expression):
    assert changes(expression, timezone=AMSTERDAM) == []


@pytest.mark.parametrize(
    ("expression", "timezone", "view_timezone", "drifts"),
    [
        ("0 9 * * *", "UTC", AMSTERDAM, True),
        ("0 9 * * *", AMSTERDAM, "Asia/Kolkata", True),
        ("rate(1 day)", AMSTERDAM, AMSTERDAM, True),
        ("0 9 * * *", "Europe/London", AMSTERDAM, False),
        ("*/5 * * * *", "UTC", AMSTERDAM, False),
        ("0 9 1 1 *", "UTC", AMSTERDAM, False),
    ],
)
def test_runs_drift_when_their_hour_changes_for_the_viewer(
    expression, timezone, view_timezone, drifts
):
    expected = [("03-28", "gap", "drifts"), ("10-31", "overlap", "drifts")] if drifts else []
    assert changes(expression, timezone=timezone, view_timezone=view_timezone) == expected


@pytest.mark.parametrize(
    ("dialect", "after", "marks"),
    [
        ("unix", SPRING, ["moved", None, None]),
        ("unix", AUTUMN, ["first-pass", None, None]),
        ("kubernetes", AUTUMN, ["first-pass", "second-pass", None]),
    ],
)
def test_a_moved_or_repeated_run_is_marked(dialect, after, marks):
    runs = explain("30 2 * * *", dialect, AMSTERDAM, after=after, count=3).runs
    assert [run.dst for run in runs] == marks


def test_a_zone_within_the_expression_is_the_schedulers_zone():
    assert explain("09:00 Asia/Tokyo", timezone=AMSTERDAM).timezone == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("argument", "value", "suggestion"),
    [
        ("timezone", "Europe/Amsterdm", AMSTERDAM),
        ("view_timezone", "Europe/Kolkata", "Asia/Kolkata"),
        ("timezone", "Asia/Mumbai", "Asia/Kolkata"),
        ("timezone", "Lond", "Europe/London"),
        ("dialect", "quarts", "quartz"),
        ("locale", "Dutch", "nl"),
    ],
)
def test_an_unknown_name_gets_the_nearest_match(argument, value, suggestion):
    with pytest.raises(ScheduleError, match=f"Did you mean {suggestion}") as caught:
        explain("0 9 * * *", **{argument: value})
    assert caught.value.field == argument


def test_an_unknown_city_gets_no_suggestion_of_another_place():
    with pytest.raises(ScheduleError) as caught:
        explain("0 9 * * *", timezone="San Antonio")
    assert "Did you mean" not in str(caught.value)


def test_a_keyword_in_capitals_gets_its_own_error():
    with pytest.raises(ScheduleError) as caught:
        explain("Rate(5 Minutes)")
    assert caught.value.code == "bad-rate"


def test_a_scheduler_without_zones_runs_in_utc_whatever_is_asked():
    found = explain("0 9 * * *", "cloudflare", AMSTERDAM, after=SPRING)
    assert (found.timezone, found.runs[0].local.isoformat()) == ("UTC", "2027-03-28T09:00:00+00:00")
    assert "always-utc" in [warning.code for warning in found.warnings]


def test_only_the_runs_that_a_defect_can_touch_are_doubtful():
    runs = explain("0 3 * * *", "nestjs", AMSTERDAM, after="2027-10-29 12:00", count=3).runs
    assert [run.doubtful for run in runs] == [False, True, False]
