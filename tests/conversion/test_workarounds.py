"""The date tests that `compose` and `convert` hand out."""

from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from explainer import ScheduleError, compare, compose, convert, explain
from explainer.cli import main
from tests.false_clock import gaps_in_days, listed_runs, needs_shells, real_runs, starts_of

TARGETS = ("unix", "busybox", "kubernetes", "github", "systemd")
MONTHLY = {
    "last day of the month at 11:30pm": "0 30 23 L * ?",
    "last friday at 9am": "0 0 9 ? * 6L",
    "last weekday of the month": "0 0 0 LW * ?",
    "the 15th and the last day of the month": "0 0 0 15,L * ?",
    "weekday nearest the 15th": "0 0 0 15W * ?",
    "last day of february": "0 0 0 L 2 ?",
}
RHYTHMS = {
    "every other Thursday at 9am": {14},
    "every 3 days at 11:30pm": {3},
    "every other weekend at 10am": {1, 13},
    "every 3 weeks on monday and friday at 00:15": {4, 17},
}


def refusal(call, *arguments, **options):
    with pytest.raises(ScheduleError) as caught:
        call(*arguments, **options)
    return caught.value


@pytest.mark.parametrize("to", TARGETS[:-1])
@pytest.mark.parametrize("phrase", MONTHLY)
def test_a_snippet_pastes_back_as_the_same_schedule(phrase, to):
    zone = "America/New_York"
    workaround = refusal(compose, f"{phrase} New York time", to).workaround
    wanted = explain(MONTHLY[phrase], "spring" if "15,L" in MONTHLY[phrase] else "quartz", zone)
    found = explain(workaround.snippet, timezone=zone)
    assert (found.dialect, found.expression) == (to, workaround.expression)
    assert (found.description, found.runs) == (wanted.description, wanted.runs)
    assert found.warnings == []


@pytest.mark.parametrize("to", TARGETS)
@pytest.mark.parametrize("phrase", RHYTHMS)
def test_a_rhythm_is_even_and_starts_with_the_next_occurrence(phrase, to):
    error, zone = refusal(compose, f"{phrase} Berlin time", to), "Europe/Berlin"
    runs = explain(error.workaround.snippet, timezone=zone, count=300).runs
    assert gaps_in_days(runs) == RHYTHMS[phrase]
    assert runs[0].utc == explain(error.workaround.expression, to, zone).runs[0].utc
    assert f"{runs[0].local:%B} {runs[0].local.day}, {runs[0].local.year}" in str(error)


@needs_shells
@pytest.mark.parametrize("phrase", [*MONTHLY, *RHYTHMS])
def test_real_shells_pass_the_test_on_the_listed_days(phrase):
    zone = "Europe/Berlin"
    workaround = refusal(compose, f"{phrase} Berlin time", "kubernetes").workaround
    starts = starts_of(workaround.expression, zone)
    listed, command = listed_runs(workaround.snippet, starts), f"{workaround.test} && job"
    assert real_runs(command, starts, "dash") == listed
    assert real_runs(command, starts, "bash") == listed
    assert real_runs(command, starts, "busybox sh", date="busybox date") == listed


def test_without_a_dialect_the_answer_has_a_crontabs_workaround_too():
    found = compose("last day of the month at 6pm")
    assert (found.dialect, found.workaround.expression) == ("quartz", "0 18 28-31 * *")
    assert "A crontab will not take this line." in found.notes
    assert compare(found.workaround.snippet, found.expressions[0]).same


def test_an_exact_line_or_a_scheduler_without_a_shell_gets_none():
    assert compose("first monday of the month", "unix").workaround is None
    assert compose("last friday", "systemd").workaround is None
    assert refusal(compose, "every other friday", "quartz").workaround is None
    assert refusal(compose, "every 7 minutes", "unix").workaround is None


def test_convert_offers_a_test_in_the_schedules_zone():
    workaround = refusal(convert, "0 0 9 ? * 6L", "github", timezone="Asia/Tokyo").workaround
    assert workaround.expression == "0 9 * * FRI"
    assert "TZ=Asia/Tokyo date" in workaround.test
    runs = explain(refusal(convert, "rate(3 days)", "unix").workaround.snippet).runs
    assert gaps_in_days(runs) == {3}
    assert (runs[0].utc - datetime.now(UTC)).days == 0


def test_the_command_line_fails_and_keeps_the_wider_line_off_standard_output():
    result = CliRunner().invoke(main, ["compose", "last friday", "--dialect", "unix"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "0 0 * * FRI [" in result.stderr


def test_a_workflow_whose_steps_do_not_all_wait_for_the_test_is_conditional():
    snippet = refusal(compose, "last friday", "github").workaround.snippet
    found = explain(f"{snippet}\n      - run: /opt/always")
    assert [warning.code for warning in found.warnings] == ["conditional-runs"]


def test_a_containers_date_is_in_utc_unless_it_is_told():
    snippet = refusal(compose, "last day of the month at 1am Tokyo time", "kubernetes").workaround
    assert explain(snippet.snippet.replace("TZ=Asia/Tokyo ", "")).runs == []


def test_check_finds_the_test_in_the_service_beside_a_timer(tmp_path):
    snippet = refusal(compose, "every other thursday at 9am", "systemd").workaround.snippet
    timer, service = snippet.split("# my-job.service\n")
    (tmp_path / "my-job.timer").write_text(timer)
    (tmp_path / "my-job.service").write_text(service)
    assert "every 2 weeks on Thursdays" in CliRunner().invoke(main, ["check", str(tmp_path)]).stdout
