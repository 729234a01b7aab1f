"""Every fact about a job reaches every answer."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from explainer import ScheduleError, check_text, compare, convert, explain, why
from explainer.describe import get_translator
from explainer.diagnose.job_runs import job_runs
from explainer.diagnose.warnings.job_facts import list_assumed
from explainer.dialects import detect
from explainer.engine.wall_times import BACKWARD
from explainer.extract import Reading
from explainer.extract.job import Job, Remark

NOW = "2027-01-02T12:00:00Z"
CRONJOB = 'kind: CronJob\nmetadata:\n  name: dump\nspec:\n  schedule: "0 9 * * *"\n'
SUSPENDED = CRONJOB + "  suspend: true\n"
DELAYED = "[Timer]\nOnCalendar=*-*-* 09:00\nRandomizedDelaySec=30min\n"
GO = 'c.Register("{}", report)'
RENOVATE = '{"$schema": "https://docs.renovatebot.com/renovate-schema.json", "schedule": ["%s"]}'
OFFSET = (
    'resource "aws_ssm_maintenance_window" "a" {\n'
    '  schedule = "cron(0 9 ? * SUN *)"\n  schedule_offset = 2\n}'
)


def scheduled(expression="cron(0 9 * * ? *)", **dates):
    lines = "".join(f"      {key}Date: {day}T00:00:00Z\n" for key, day in dates.items())
    return (
        "Resources:\n  Job:\n    Type: AWS::Scheduler::Schedule\n    Properties:\n"
        f"      ScheduleExpression: {expression}\n{lines}"
    )


def short(runs):
    return [f"{run:%m-%d %H:%M}" for run in runs if run]


def codes(items):
    return [each.code for each in items]


@pytest.mark.parametrize(
    ("text", "runs", "warnings"),
    [
        (SUSPENDED, [], ["switched-off"]),
        ("# 30 2 * * 0 /opt/x\n", [], ["switched-off"]),
        (scheduled(End="2026-12-01"), [], ["switched-off"]),
        (scheduled(End="2027-01-03"), [], ["has-ended"]),
        (scheduled(End="2027-01-04"), ["01-03 09:00"], []),
        (scheduled(Start="2027-03-01"), ["03-01 09:00", "03-02 09:00"], []),
        (scheduled("rate(7 days)", Start="2027-03-01"), ["03-01 00:00", "03-08 00:00"], []),
        (scheduled("rate(5 hours)", Start="2027-01-01"), ["01-02 16:00", "01-02 21:00"], []),
        (scheduled("at(2027-03-01T09:00:00)", Start="2027-04-01"), ["03-01 09:00"], []),
        (OFFSET, ["01-05 09:00", "01-12 09:00"], ["schedule-offset"]),
        (DELAYED, ["01-03 09:00", "01-04 09:00"], ["random-delay"]),
        (RENOVATE % "* 0-4 * * *", [], []),
        (
            CRONJOB + "  timezone: Europe/Berlin\n",
            ["01-03 09:00", "01-04 09:00"],
            ["zone-not-read"],
        ),
        (
            "# Every day at 11am\n11 0 * * * /x\n",
            ["01-03 00:11", "01-04 00:11"],
            ["comment-disagrees"],
        ),
        ("# cron-explainer: ignore\n* 9 * * * /x\n", ["01-03 09:00", "01-03 09:01"], []),
        (GO.format("0 9 13 * 5"), ["01-08 09:00", "01-13 09:00"], []),
    ],
)
def test_explain_and_check_give_the_jobs_real_runs(text, runs, warnings):
    explained = explain(text, after=NOW, count=2)
    report = check_text(text, after=NOW)
    (found,) = report.schedules
    assert short(run.utc for run in explained.runs) == runs
    assert short([found.next_run]) == runs[:1]
    assert codes(explained.warnings) == codes(found.warnings) == warnings
    assert explained.disabled == found.disabled == ("switched-off" in warnings)
    for key in ("description", "guessed", "name", "scheduler", "assumed"):
        assert getattr(explained, key) == getattr(found, key)
    hours = [hour.start for hour in report.timeline.hours]
    week = [run.utc for run in explain(text, after=NOW, count=500).runs]
    assert [hour.runs for hour in report.timeline.hours] == [
        sum(run.replace(minute=0) == hour for run in week) for hour in hours
    ]


def test_airflow_2_runs_when_each_interval_ends():
    starts, ends = (datetime(2027, 3, day, tzinfo=UTC) for day in (1, 3))
    job = Job(starts=starts, ends=ends, skips_first_run=True)
    runs = job_runs(Reading(detect("0 0 * * *"), job=job), ZoneInfo("UTC"))
    expected = ["03-02 00:00", "03-03 00:00", "03-04 00:00"]
    assert short(runs.find(datetime(2027, 1, 1, tzinfo=UTC), 9)) == expected
    assert short(runs.find(datetime(2028, 1, 1, tzinfo=UTC), 9, BACKWARD)) == expected[::-1]


@pytest.mark.parametrize(
    ("text", "at", "fires", "reasons", "around"),
    [
        (SUSPENDED, "01-03 09:00", False, ["switched-off"], []),
        (scheduled(End="2027-01-04"), "01-05 09:00", False, ["switched-off"], ["01-03 09:00"]),
        (scheduled(End="2027-01-04"), "01-03 09:00", True, [], ["01-02 09:00"]),
        (scheduled(Start="2027-03-01"), "01-05 09:00", False, ["not-started"], ["03-01 09:00"]),
        (scheduled("rate(7 days)", Start="2027-03-01"), "03-01 00:00", True, [], ["03-08 00:00"]),
        (
            scheduled("rate(7 days)", Start="2027-03-01"),
            *("03-09 00:00", False, ["interval"], ["03-08 00:00", "03-15 00:00"]),
        ),
        (DELAYED, "01-03 09:30", True, ["random-delay"], ["01-03 09:00", "01-04 09:00"]),
        (DELAYED, "01-03 09:31", False, ["minute", "random-delay"], ["01-03 09:00", "01-04 09:00"]),
        (OFFSET, "01-12 09:00", True, ["schedule-offset"], ["01-05 09:00", "01-19 09:00"]),
        (RENOVATE % "* 0-4 * * *", "01-03 02:10:30", True, ["window"], []),
        (RENOVATE % "* 0-4 * * *", "01-03 05:10", False, ["hour", "window"], []),
    ],
)
def test_why_allows_for_the_facts(text, at, fires, reasons, around):
    verdict = why(text, f"2027-{at}")
    assert (verdict.fires, codes(verdict.reasons)) == (fires, reasons)
    assert short([verdict.previous_run, verdict.next_run]) == around


def test_why_names_another_reading_only_if_it_changes_the_answer():
    text = GO.format("0 0 9 ? * 2")
    assert "opposite" in why(text, "2027-01-04 09:00").description
    assert "opposite" not in why(text, "2027-01-07 09:00").description
    assert "opposite" not in why(text, "2027-01-04 09:00", "quartz").description


@pytest.mark.parametrize(
    ("first", "second", "same", "only_first", "only_second"),
    [
        (SUSPENDED, CRONJOB, False, [], ["01-03 09:00"]),
        (SUSPENDED, SUSPENDED, True, [], []),
        (scheduled(Start="2020-01-01"), scheduled(), True, [], []),
        (scheduled(Start="2027-01-03"), scheduled(), True, [], []),
        (scheduled(Start="2027-03-01"), scheduled(), False, [], ["01-03 09:00"]),
        (scheduled(), scheduled(End="2031-03-01"), False, ["03-01 09:00"], []),
        (DELAYED, "*-*-* 09:00", False, [], []),
        (OFFSET, "cron(0 9 ? * SUN *)", False, ["01-05 09:00"], ["01-03 09:00"]),
        (
            *(scheduled("rate(2 days)", Start=day) for day in ("2027-01-01", "2027-01-02")),
            *(False, ["01-03 00:00"], ["01-04 00:00"]),
        ),
    ],
)
def test_compare_allows_for_the_facts(first, second, same, only_first, only_second):
    compared = compare(first, second, after=NOW, count=1)
    assert compared.same == same
    assert (short(compared.only_first), short(compared.only_second)) == (only_first, only_second)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (SUSPENDED, "will run unless you switch it off"),
        (DELAYED, "leaves this out: Each run starts at a random time, up to 30 minutes"),
        (scheduled(End="2099-01-01"), "leaves this out: This job has no runs after"),
        (RENOVATE % "* 0-4 * * *", "leaves this out: These times are a window"),
        (GO.format("0 9 * * *"), "Scheduler unknown"),
    ],
)
def test_a_conversion_says_what_it_does_not_carry(text, note):
    assert note in " ".join(convert(text, "unix").notes)


def test_a_guess_gets_no_fix_and_no_schedulers_name():
    explained = explain(GO.format("* 2 * * *"), timezone="Europe/Berlin", after=NOW)
    assert (explained.guessed, explained.scheduler) == (True, None)
    assert "stray-star" in codes(explained.warnings)
    assert not any(each.fix for each in explained.warnings)
    assert "Schedulers differ" in explained.clock_changes[0].message
    with pytest.raises(ScheduleError) as refused:
        explain('cron: "0 24 * * 5"')
    assert (refused.value.fix, refused.value.dialect) == (None, None)


def test_a_borrowed_grammar_gets_no_fix_that_its_product_refuses():
    with pytest.raises(ScheduleError) as refused:
        explain(RENOVATE % "0 3 * * *")
    assert "Renovate" in str(refused.value)
    assert refused.value.fix == "* 3 * * *"
    with pytest.raises(ScheduleError) as refused:
        explain(RENOVATE % "0 24 * * *")
    assert refused.value.fix is None


def test_a_relative_timer_says_what_it_does():
    text = "[Timer]\nOnBootSec=15min\nOnUnitActiveSec=1h\n"
    with pytest.raises(ScheduleError) as refused:
        explain(text)
    assert "15 minutes after boot and 1 hour after its service last started" in str(refused.value)
    (found,) = check_text(text, "a.timer").schedules
    assert (found.status, found.error.message) == ("unchecked", str(refused.value))


def test_an_assumed_default_is_named():
    job = Job(assumed=(Remark("default-value", {"name": "CRON", "value": "0 9 * * *"}),))
    (sentence,) = list_assumed(job, get_translator())
    assert "“CRON”" in sentence
    assert "“0 9 * * *”" in sentence
