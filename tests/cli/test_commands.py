import json
import socket
import subprocess
import sys

from click.testing import CliRunner

from explainer.cli import main

SPRING = ["--timezone", "Europe/Amsterdam", "--after", "2027-03-27T12:00:00Z", "--count", "2"]


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


def test_explain_prints_the_sentence_the_runs_and_the_clock_change():
    output = run("explain", "30 2 * * *", *SPRING).stdout
    assert output.startswith("At 2:30 AM every day\n")
    assert "Sun, Mar 28, 2027, 3:00 AM UTC+02:00   moved by a clock change" in output
    assert output.count("On March 28, 2027, clocks in Europe/Amsterdam jump") == 1


def test_commands_that_take_no_english_point_to_compose():
    for command in (["explain"], ["why", "--at", "2027-01-04"], ["convert", "--to", "systemd"]):
        result = run(*command, "every weekday at 9am")
        assert result.exit_code == 1
        refusal, hint = result.stderr.splitlines()
        assert refusal.startswith("No schedule was found")
        assert "`cron-explainer compose`" in hint
    (refusal,) = run("compare", '{"a": 1}', "@daily").stderr.splitlines()
    assert "No schedule was found" in refusal


def test_json_is_the_apis_json(client):
    query = "expression=30 2 * * *&timezone=Europe/Amsterdam&after=2027-03-27T12:00:00Z&count=2"
    printed = json.loads(run("explain", "30 2 * * *", *SPRING, "--json").stdout)
    assert printed == client.get(f"/api/explain?{query}").json


def test_a_paste_may_start_with_a_dash_or_come_from_standard_input():
    line = "- cron: '0 9 * * 1-5' # the weekday build"
    assert "(GitHub Actions)" in run("explain", line).stdout
    assert "(GitHub Actions)" in run("explain", "-", input=line).stdout


def test_a_refusal_underlines_its_cause():
    result = run("explain", "0 25 * * * backup --password=hunter2")
    assert result.exit_code == 1
    assert "  0 25 * * *\n    ^^\n" in result.stderr
    assert "hunter2" not in result.output
    assert json.loads(run("explain", "0 25 * * *", "--json").stdout)["span"] == [2, 4]


def test_explain_loads_neither_the_web_nor_the_runner_stack():
    command = [sys.executable, "-X", "importtime", "-m", "explainer", "explain", "@daily"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "explainer.dialects" in imports
    assert not [name for name in (" flask", " sqlalchemy", " yaml", "pofile") if name in imports]


def test_serve_refuses_a_port_that_is_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", str(taken.getsockname()[1]))
    assert result.exit_code == 1
    assert "Cannot listen on 127.0.0.1" in result.stderr


def test_why_gives_the_reason_and_the_runs_on_either_side():
    lines = run("why", "- cron: '0 9 * * 1-5'", "--at", "2027-01-03 09:00").output.splitlines()
    assert lines[0].startswith("No, ")
    assert "rules out Sunday" in lines[1]
    assert lines[2:] == [
        "Previous run: Fri, Jan 1, 2027, 9:00 AM",
        "Next run: Mon, Jan 4, 2027, 9:00 AM",
    ]


def test_compare_lists_the_runs_that_only_one_has():
    arguments = "compare", "0 9 * * 1-5", "cron(0 9 ? * 1-5 *)", "--after", "2027-01-02"
    assert "> Sun, Jan 3, 2027, 9:00 AM\n" in run(*arguments).output
    assert json.loads(run(*arguments, "--json").output)["only_first"][0] == "2027-01-08T09:00:00Z"


def test_a_bad_moment_is_refused():
    result = run("why", "0 9 * * *", "--at", "soon", "--json")
    assert (result.exit_code, json.loads(result.output)["field"]) == (1, "at")
