"""The timeline counts exactly the runs that the search would list."""

from datetime import UTC, datetime, timedelta

import pytest

from explainer import check_text, parse

SCHEDULES = {
    "unix": ["30 2 * * *", "*/20 * * * *", "0,30 0-3 * * 0", "0 0 30 2 *", "59 23 * * *"],
    "quartz": ["5,40 */30 0-3 * * ?", "0 15 2 L * ?"],
    "kubernetes": ["15 1,2 * * *", "@every 100m"],
    "systemd": ["*:0/30", "2:30 America/New_York"],
    "jenkins": ["0 1 * * *\n0 1,2 * * *"],
}


@pytest.mark.parametrize(
    ("zone", "after"),
    [
        ("UTC", "2027-01-30T02:00:20Z"),
        ("Europe/Amsterdam", "2027-03-25T12:34:56Z"),
        ("Europe/Amsterdam", "2027-10-28T23:00:00Z"),
        ("Australia/Lord_Howe", "2027-04-01T00:10:00Z"),
        ("America/Santiago", "2027-09-02T00:00:00Z"),
    ],
)
@pytest.mark.parametrize("dialect", SCHEDULES)
def test_each_hour_has_the_runs_of_the_search(dialect, zone, after):
    for expression in SCHEDULES[dialect]:
        text = f"cron('''{expression}''')" if dialect == "jenkins" else f"'{expression}'"
        options = {"timezone": zone, "view_timezone": "Asia/Kolkata", "after": after}
        timeline = check_text(text, dialect=dialect, **options).timeline
        start = timeline.hours[0].start.astimezone(UTC)
        expected = [0] * 168
        for run in parse(expression, dialect).next_runs(datetime.fromisoformat(after), zone, 600):
            if (hour := (run.astimezone(UTC) - start) // timedelta(hours=1)) < 168:
                expected[hour] += 1
        assert timeline.rows[0].runs == expected, expression
        assert timeline.hours[0].start.minute == 0


def test_jobs_that_start_in_the_same_minute_are_grouped_largest_first():
    text = "0 3 * * * /a\n0 99 * * * /b\n0 3 * * 2 /c\n0 * * * * /d\n7 7 * * * /e\n@reboot /f"
    timeline = check_text(text, after="2027-01-04T00:00:00Z").timeline
    assert [(g.schedules, g.first.isoformat(), g.times) for g in timeline.together] == [
        ([0, 2, 3], "2027-01-05T03:00:00+00:00", 1),
        ([0, 3], "2027-01-04T03:00:00+00:00", 7),
    ]
    busiest = timeline.hours[timeline.busiest[0]]
    assert (busiest.start.isoformat(), busiest.runs) == ("2027-01-05T03:00:00+00:00", 3)


def test_a_job_for_every_second_is_counted_not_listed():
    timeline = check_text("* * * * * *", after="2027-01-04T00:00:00Z").timeline
    assert sum(hour.runs for hour in timeline.hours) == 7 * 86400 - 1
    assert timeline.busiest == []


def test_hours_are_ranked_by_their_jobs_and_frequent_ones_are_left_out():
    lines = ["* 4 * * *", "*/5 * * * *", "30 * * * *", "0 0 * * *", "9 0 * * *", "0 9 * * 1-5"]
    text = "".join(f"{line} /opt/job\n" for line in lines)
    timeline = check_text(text, after="2027-01-04T00:20:00Z").timeline
    assert timeline.frequent == [0, 1]
    assert [(peak.hour, peak.jobs) for peak in timeline.peaks] == [
        (0, [3] * 7),
        (9, [2, 2, 2, 2, 2, 1, 1]),
    ]
    assert timeline.busiest == [24, 9]
    assert timeline.together == []
    assert (timeline.hours[4].runs, timeline.hours[4].jobs) == (73, 3)
