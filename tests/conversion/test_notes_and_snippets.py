"""What comes with the lines, through the library and the command."""

import json

import pytest
import yaml
from click.testing import CliRunner

from explainer import convert, explain
from explainer.cli import main
from explainer.dialects import DIALECTS


@pytest.mark.parametrize(
    ("expression", "to", "options", "said"),
    [
        ("30 2 * * *", "quartz", {}, "Quartz skips that run, while Unix cron makes it up"),
        ("30 2 * * *", "quartz", {}, "Quartz runs only the second time"),
        ("30 2 * * *", "kubernetes", {"timezone": "Europe/Paris"}, "Kubernetes runs both times"),
        ("0 30 2 * * ?", "unix", {}, "Quartz skips that run, while Unix cron makes it up"),
        ("30 2 * * *", "cloud-scheduler", {}, "does not fully document"),
        ("*/2 * * * *", "github", {}, "at least 5 minutes between runs"),
        ("*/7 * * * *", "github", {}, "at least 5 minutes between runs"),
        ("0 9 * * *", "github", {}, "runs in UTC unless"),
        ("0 9 * * *", "github", {"timezone": "asia/tokyo"}, "Asia/Tokyo only when told to"),
        ("cron(0 9 * * ? *)", "unix", {}, "machine must be set to UTC"),
        ("9:00 Asia/Tokyo", "unix", {}, "machine must be set to Asia/Tokyo"),
        ("H H * * *", "unix", {}, "only an example"),
        ("0 0 9 ? * MON#1", "unix", {}, "require both day fields"),
        ("0 0 9,17 15W * *", "quartz", {}, "nearest weekday (W)"),
        ("0 0 12 ? * 2", "unix", {}, "Spring reads the same text differently"),
        ("0 0 13 * 5", "systemd", {}, "use all of these lines"),
        ("30 2 * * *", "celery", {"timezone": "Europe/Paris"}, "Celery runs it later"),
        ("15,45 2 * * *", "node-schedule", {"dialect": "bullmq"}, "The runs differ"),
        ("0 9 * * *", "vercel", {}, "Vercel always runs in UTC"),
        ("0 0 9 1W * ?", "eventbridge", {}, "nearest weekday (W)"),
        ("0 9 * * *", "kubernetes", {"timezone": "Australia/Lord_Howe"}, "has a defect"),
    ],
)
def test_a_difference_beyond_wall_times_is_a_note(expression, to, options, said):
    assert any(said in note for note in convert(expression, to, **options).notes)


@pytest.mark.parametrize(
    ("expression", "to", "timezone"),
    [
        ("*/5 * * * *", "kubernetes", None),
        ("30 2 * * *", "runner", None),
        ("30 2 * * *", "eventbridge", "UTC"),
        ("*/5 * * * *", "github", "UTC"),
        ("0 9 * * 1-5", "quartz", None),
        ("30 2 * * 3", "quartz", None),
    ],
)
def test_no_difference_is_no_note(expression, to, timezone):
    assert convert(expression, to, timezone=timezone).notes == []


def test_a_run_that_no_clock_change_touches_gets_no_note_on_them():
    notes = convert("0 9 * * *", "quartz", timezone="Europe/Berlin").notes
    assert [note for note in notes if "clocks" in note] == []


@pytest.mark.parametrize(
    "to", [name for name, each in DIALECTS.items() if each.zone_place not in ("machine", "none")]
)
def test_a_snippet_pasted_back_gives_the_same_schedule_and_zone(to):
    snippet = convert("30 9 * * 1-5", to, timezone="Asia/Tokyo").snippet
    explanation = explain(snippet)
    can_say_zone = "Tokyo" in snippet
    assert can_say_zone or DIALECTS[to].zone_place in ("none", "machine")
    assert explanation.dialect == to
    assert explanation.timezone == ("Asia/Tokyo" if can_say_zone else "UTC")
    assert explanation.description.startswith("At 9:30 AM, Monday through Friday")


def test_each_of_several_lines_gets_a_job_of_its_own():
    conversion = convert("0 0 18 L 3,6,9,12 ?", "kubernetes")
    jobs = list(yaml.safe_load_all(conversion.snippet))
    assert [job["spec"]["schedule"] for job in jobs] == conversion.expressions
    assert [job["metadata"]["name"] for job in jobs] == ["my-job-1", "my-job-2"]


@pytest.mark.parametrize("to", DIALECTS)
def test_a_pasted_command_appears_nowhere(to):
    assert "hunter2" not in repr(convert("0 9 * * * backup --password hunter2", to))


def run(*arguments):
    return CliRunner().invoke(main, ["convert", *arguments])


def test_the_command_keeps_notes_out_of_its_output():
    result = run("0 9 * * 1-5", "--to", "eventbridge")
    assert result.stdout == "cron(0 9 ? * MON-FRI *)\n"
    assert "UTC" in result.stderr


def test_the_command_prints_a_snippet_or_json():
    assert "OnCalendar=*-*-* 00:00:00\n" in run("@daily", "--to", "systemd", "--snippet").stdout
    answer = json.loads(run("@daily", "--to", "quartz", "--json").stdout)
    assert answer["expressions"] == ["0 0 0 * * ?"]


def test_the_command_fails_with_a_refusal():
    result = run("0 0 9 L * ?", "--to", "unix")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "last day" in result.stderr
