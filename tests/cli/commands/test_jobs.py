import json

import pytest
from click.testing import CliRunner

from explainer.cli import main
from tests.runner.conftest import location, postgres  # noqa: F401 (fixtures)

URL = "http://127.0.0.1:9/hook"


def test_the_jobs_command_hides_values_unless_asked(tmp_path):
    def jobs(*arguments):
        return CliRunner().invoke(main, ["jobs", "--data", str(tmp_path), *arguments]).output

    url = "https://hush1:@shop.example/hooks/T0hush2XYZ?code=hush3"
    options = ["--params", '{"dsn": "hush4"}', "--header", "X-Key: hush5"]
    options += ["--alert-url", "https://chat.example/hush", "--ping-url", "https://hc.example/hush"]
    shown = jobs("add", "a", "@daily", url, *options, "--json") + jobs("list")
    assert "hush" not in shown
    assert all(name in shown for name in ("dsn", "X-Key", "?code=***", "No runner is up"))
    assert jobs("list", "--json", "--reveal").count("hush") == 7


def test_adding_in_the_wrong_folder_makes_no_ledger_unnoticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add = ["jobs", "add", "a", "@daily", URL]
    assert "There is no ledger" in CliRunner().invoke(main, add).stderr
    assert list(tmp_path.iterdir()) == []
    assert "Making a new ledger" in CliRunner().invoke(main, [*add, "--data", "data"]).stderr


def test_the_jobs_command(location):  # noqa: F811
    def jobs(*arguments, status=0):
        result = CliRunner().invoke(main, ["jobs", "--database", location, *arguments])
        assert result.exit_code == status, result.output
        return result.output if status else result.stdout

    jobs("add", "a\x1b[2J", "@daily", URL, "--params", '{"id": 1}', "--retries", "2")
    assert "a\\x1b[2J" in jobs("list")
    for action, state in (("pause", "paused"), ("resume", "scheduled"), ("trigger", "scheduled")):
        jobs(action, "a\x1b[2J")
        (listed,) = json.loads(jobs("list", "--json"))
        assert (listed["state"], listed["params"], listed["retries"]) == (state, {"id": 1}, 2)
    assert "pending" in jobs("history")
    jobs("remove", "default/a\x1b[2J")
    assert json.loads(jobs("list", "--json")) == []
    assert "There is no job 'b'" in jobs("pause", "b", status=1)
    assert "25" in jobs("add", "b", "0 25 * * *", URL, status=1)


def test_listing_a_mistyped_folder_creates_nothing(tmp_path):
    result = CliRunner().invoke(main, ["jobs", "list", "--data", str(tmp_path / "typo")])
    assert "There is no ledger" in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("before", "after", "used"),
    [("", "", "env"), ("--data a", "", "a"), ("", "--data b", "b"), ("--data a", "--data b", "b")],
)
def test_a_typed_option_outranks_the_environment(tmp_path, monkeypatch, before, after, used):
    monkeypatch.chdir(tmp_path)
    arguments = f"jobs {before} add a @daily {URL} {after}".split()
    assert CliRunner().invoke(main, arguments, env={"CRON_EXPLAINER_DATA": "env"}).exit_code == 0
    assert [folder.name for folder in tmp_path.iterdir()] == [used]


@pytest.mark.parametrize(
    "option",
    [
        "--database=host=127.0.0.1 password=hush",
        "--database=cron:hush@127.0.0.1/db",
        "--data=postgresql://cron:hush@127.0.0.1:9/db",
    ],
)
def test_a_databases_address_is_never_taken_for_a_folder(tmp_path, monkeypatch, option):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["jobs", "add", "a", "@daily", URL, option])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "hush" not in result.output


def test_adding_a_job_points_out_an_unset_variable(tmp_path):
    add = ["jobs", "add", "a", "@daily", URL, "--secret-env", "HOOK", "--data", str(tmp_path)]
    for value in (None, "hush"):
        result = CliRunner().invoke(main, add, env={"HOOK": value})
        assert result.exit_code == 0
        assert ("HOOK is not set" in result.stderr) == (value is None)
