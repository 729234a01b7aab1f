import pytest

from explainer import ScheduleError, explain
from explainer.dialects import DIALECTS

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


@pytest.mark.parametrize("dialect", [None, "unix"])
@pytest.mark.parametrize(
    "text", ["0 9 * * 1 foo", "'0 9 * * 1'", "cron: 0 9 * * 1", "0 9 * * 1 # note", "@daily job"]
)
def test_bare_takes_an_expression_and_nothing_else(text, dialect):
    assert explain(text, dialect).runs
    with pytest.raises(ScheduleError):
        explain(text, dialect, bare=True)
    assert explain(" 0 9 * * 1\n", dialect, bare=True).description == "At 9:00 AM every Monday"


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("0 0 9 * * ?", "unix"),
        ("0 9 L * *", "unix"),
        ("0 9 * * *", "quartz"),
        ("0 0 9 1 * 1 2030", None),
        ("mon-fri 9-17", None),
    ],
)
def test_under_bare_an_error_names_no_other_scheduler(text, dialect):
    def others_named(bare):
        with pytest.raises(ScheduleError) as refusal:
            explain(text, dialect, bare=bare)
        others = (each for each in DIALECTS.values() if each.name != (dialect or "unix"))
        return [each.name for each in others if each.title in str(refusal.value)]

    assert others_named(bare=False)
    assert not others_named(bare=True)


@pytest.mark.parametrize(("text", "codes"), [("0 9 * * *", []), ("0 0 30 2 *", ["never-runs"])])
def test_a_count_of_zero_lists_no_runs_and_keeps_the_warnings_true(text, codes):
    explanation = explain(text, count=0)
    assert explanation.runs == []
    assert [warning.code for warning in explanation.warnings] == codes


@pytest.mark.parametrize(
    ("text", "viewer", "sentence"),
    [
        ("0 9 * * *", "Asia/Tokyo", "At 9:00 AM every day (Europe/Amsterdam)"),
        ("0 9 * * *", AMSTERDAM, "At 9:00 AM every day"),
        ("0 * * * *", "Asia/Kolkata", "Every hour, on the hour (Europe/Amsterdam)"),
        ("0 * * * *", "Asia/Tokyo", "Every hour, on the hour"),
        ("*/5 * * * *", "Asia/Kolkata", "Every 5 minutes"),
        ("Mon 09:00 Asia/Tokyo", "UTC", "At 9:00 AM every Monday (Asia/Tokyo)"),
        ("@reboot", "UTC", "Once each time the system starts"),
    ],
)
def test_the_sentence_names_its_clock_where_the_viewers_differs(text, viewer, sentence):
    assert explain(text, timezone=AMSTERDAM, view_timezone=viewer).description == sentence
