"""`cron-explainer check`, on real folders."""

import json
import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from explainer.cli import main
from explainer.extract.registry import known_products

GOOD, WARNED, BAD = "12 3 * * * /opt/tidy\n", "*/45 * * * * /opt/tidy\n", "0 99 * * * /opt/tidy\n"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments, stdin=None):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        arguments = ["check", "--after", "2027-01-04T00:00:00Z", *arguments]
        return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)

    return run


def files_in(result):
    return [Path(finding["file"]).as_posix() for finding in json.loads(result.stdout)["schedules"]]


def test_a_pipe_gets_an_aligned_line_a_job_and_the_problems_beside_the_summary(check):
    files = {
        "crontab": BAD + GOOD,
        "app.yaml": "cron: '* 1 * * *'\n",
        "z.yml": "cron: '0 1 * * *'\nb: [\n",
    }
    jobs, *_, problems, summary = check(files, "crontab", "app.yaml", "z.yml").stdout.split("\n\n")
    assert [re.split("  +", line) for line in jobs.splitlines()[:2]] == [
        ["crontab:1:", "tidy", "0 99 * * *", "error", "Unix cron"],
        [
            *("crontab:2:", "tidy", "12 3 * * *", "At 3:12 AM every day"),
            *("Mon, Jan 4, 2027, 3:12 AM (UTC)", "Unix cron"),
        ],
    ]
    assert len({re.search("error|Mon,", line).start() for line in jobs.splitlines()}) == 1
    assert re.findall(r"(?m)^\S+ \w+ \S+", problems) == [
        "app.yaml:1: warning [stray-star]",
        "crontab:1: error [out-of-range]",
    ]
    assert summary == (
        "Schedules: 3. Errors: 1. Warnings: 1. Unchecked: 0. Guessed: 1. Assumed: 0. Skipped: 1.\n"
    )


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (GOOD, ["--strict"], 0),
        (WARNED, [], 0),
        (WARNED, ["--strict"], 1),
        ("1 1 * * * date +%F\n", ["--strict", "--ignore", "unescaped-percent"], 0),
        ("{{ when }} /opt/tidy", ["--strict"], 0),
        (BAD, ["--json"], 1),
        (GOOD, ["--timezone", "Asia/Soul"], 2),
    ],
)
def test_exit_status(check, text, options, status):
    assert check({"crontab": text}, ".", *options).exit_code == status


def test_a_walk_leaves_out_what_git_ignores(check):
    names = ["crontab", "build/crontab", "app/old.cron", "app/kept.cron", "app/own/crontab"]
    files = dict.fromkeys([*names, "app/notes.txt", ".git/crontab"], GOOD) | {
        ".gitignore": "build/\n*.cron\n!\n",
        ".git/info/exclude": "own\n",
        "app/.gitignore": "!kept.cron\n!daily.cron\n",
        "app/daily.cron": "#!/bin/sh\ntidy\n",
    }
    assert files_in(check(files, ".", "crontab", "--json")) == ["crontab", "app/kept.cron"]
    assert files_in(check({}, "app", "--json")) == ["app/kept.cron"]
    assert files_in(check({}, "build/crontab", "--json")) == ["build/crontab"]


def test_standard_input_is_a_crontab_unless_it_is_plainly_something_else(check):
    assert "<stdin>:2: error [unreadable-line]" in check({}, stdin=GOOD + "tidy\n").stdout
    manifest = "kind: CronJob\nspec:\n  schedule: '@daily'\n"
    assert re.match("<stdin>:3:  @daily .* Kubernetes\n", check({}, "-", stdin=manifest).stdout)


def test_annotations_keep_names_and_messages_as_text(check):
    result = check({"a,b%.cron": GOOD + BAD + "1 1 * * * date +%F\n"}, ".", "--format", "github")
    error, warning = result.stdout.splitlines()
    assert error.startswith("::error file=a%2Cb%25.cron,line=2,title=out-of-range::")
    assert warning.startswith("::warning file=a%2Cb%25.cron,line=3,")
    assert "\\%25" in warning


def test_a_file_cannot_drive_the_terminal(check):
    assert "\a" not in check({"crontab": "0 9\a * * * /opt/tidy"}, ".").stdout


def test_a_file_past_the_limit_fails_only_where_it_was_named(check, monkeypatch):
    monkeypatch.setattr("explainer.check.walk.MAX_FILE", 10)
    assert check({"crontab": GOOD}, "crontab").exit_code == 1
    assert json.loads(check({}, ".", "--json").stdout)["skipped"][0]["code"] == "file-too-large"


def test_long_work_shows_progress_on_a_terminal_and_ends_on_ctrl_c(tmp_path):
    pty = pytest.importorskip("pty")
    (tmp_path / "crontab").write_text(GOOD * 200_000)
    terminal, its_other_end = pty.openpty()
    command = [sys.executable, "-m", "explainer", "check", str(tmp_path)]
    # Tests that run in the background would pass on that they ignore Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=its_other_end, preexec_fn=heed
    ) as process:
        shown = os.read(terminal, 100)
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == b""
    shown += os.read(terminal, 10_000)
    for end in (terminal, its_other_end):
        os.close(end)
    assert b"Checking" in shown
    assert b"Traceback" not in shown


def test_a_large_tree_gives_its_findings_in_order(check, tmp_path):
    files = {f"{n // 100:02}/{n}.yml": "" for n in range(2_100)}
    check(files | {"00/crontab": GOOD, "20/crontab": BAD, "10/a.toml": 'cron = "0 1 * * *'}, "00")
    command = [sys.executable, "-m", "explainer", "check", ".", "--json"]
    result = subprocess.run(command, capture_output=True, check=False)
    assert files_in(result) == ["00/crontab", "20/crontab"]
    assert [each["file"] for each in json.loads(result.stdout)["skipped"]] == ["10/a.toml"]


def test_workers_give_the_same_report_as_one_process(check, monkeypatch):
    files = {"a/crontab": "CRON_TZ=Asia/Seoul\n" + GOOD + BAD + WARNED, "b.cron": GOOD}
    alone = check(files | {"z.yml": "cron: '0 1 * * *'\nb: [\n"}, ".", "--json", "--locale", "de")
    monkeypatch.setattr("explainer.check.workers._MANY", 2)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1}, raising=False)
    assert check({}, ".", "--json", "--locale", "de").stdout == alone.stdout
    report = json.loads(alone.stdout)
    assert [len(each) for each in (report["skipped"], report["timeline"]["rows"])] == [1, 3]


def test_a_named_file_of_another_kind_is_no_crontab(check):
    result = check({"a.py": "import os\n", "a.c": "int a;\n"}, "a.py", "a.c")
    assert result.exit_code == 0
    assert "Schedules: 0." in result.stdout


@pytest.mark.parametrize("name", ["config/_production.json", "-"])
def test_a_secret_beside_a_dialect_is_never_printed(check, name):
    job = {"config": "0 0 9 * * ?", "params": {"secret": "0 hush * * *"}}
    text = json.dumps({"cron": {"dialect": "quartz", "secret": "hush 1 2 *", "jobs": [job]}})
    result = check({"config/_production.json": text}, name, "--json", stdin=text)
    assert "hush" not in result.stdout
    assert [each["status"] for each in json.loads(result.stdout)["schedules"]] == ["ok"]


def test_an_unknown_code_cannot_be_ignored(check):
    result = check({"crontab": GOOD}, ".", "--ignore", "stray-stars")
    assert result.exit_code == 2
    assert "Did you mean stray-star?" in result.stderr


def test_the_timeline_merges_days_and_lists_the_largest_group_whole(check):
    nightly = "".join(f"0 0 * * * root /opt/job{n}\n" for n in range(14))
    others = "0 0 * * 0 root /opt/weekly\n* 4 * * * root /opt/poll\n"
    text = check({"cron.d/all": nightly + others}, ".", "--timeline", "-q").stdout
    assert text.startswith(
        "This covers one week, from Mon, Jan 4, 2027, 12:00 AM (UTC). "
        "It leaves out 1 job that runs at least every 15 minutes.\n\n"
        "Busiest hours\n    12:00 AM  15 jobs (Sun), 14 jobs (Mon–Sat)\n\n"
        "Jobs that start together\n    Sun, Jan 10, 2027, 12:00 AM: 15 jobs, 1 time this week\n"
    )
    assert re.findall(r"(?m)^ +cron.d/all:\d+:  (\w+)", text) == [
        *(f"job{n}" for n in range(14)),
        "weekly",
    ]
    assert "14 jobs, 6 times this week\n      14 jobs listed above\n" in text


@pytest.mark.parametrize(("style", "lines"), [("markdown", 3), ("csv", 2)])
def test_a_document_is_all_of_standard_output(check, style, lines):
    result = check({"crontab": BAD, "z.yml": "cron: '0 1 * * *'\nb: [\n"}, ".", "--format", style)
    assert len(result.stdout.splitlines()) == lines
    assert "crontab:1" in result.stdout
    assert "z.yml" in result.stderr
    assert result.exit_code == 1


def test_sarif_places_each_error_and_warning(check):
    result = check({"a b.cron": GOOD + BAD + WARNED}, ".", "--format", "sarif")
    (run,) = json.loads(result.stdout)["runs"]
    places = [each["locations"][0]["physicalLocation"] for each in run["results"]]
    assert [(each["ruleId"], each["level"]) for each in run["results"]] == [
        ("out-of-range", "error"),
        ("step-restarts", "warning"),
    ]
    assert places[0] == {"artifactLocation": {"uri": "a%20b.cron"}, "region": {"startLine": 2}}
    error, warning = run["tool"]["driver"]["rules"]
    assert error["shortDescription"]["text"].startswith("A value is outside its field's range")
    assert "*/45 * * * *" in warning["fullDescription"]["text"]
    assert "`cron-explainer: ignore step-restarts`" in warning["help"]["markdown"]
    assert result.exit_code == 1


def test_since_lists_what_a_change_did_and_fails_only_on_that(check):
    chart = {
        "Chart.yaml": "",
        "templates/a.yaml": "kind: CronJob\nspec:\n"
        "  schedule: '@daily'\n  timeZone: {{ .Values.a }}",
        "values.yaml": "a: UTC",
    }
    before = "1 1 * * * /a\n2 1 * * * /b\n3 1 * * * /c\n" + BAD
    check(chart | {"crontab": before, "old.cron": "4 1 * * * /d\n"}, ".")
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@b commit -qm a"):
        subprocess.run(["git", *command.split()], check=True)
    Path("old.cron").rename("new.cron")
    after = BAD + "5 1 * * * /e\n2 2 * * * /b\n1 1 * * * /a --edited\n"
    result = check({"crontab": after, "values.yaml": "a: Asia/Seoul"}, "--since", "HEAD")
    assert re.findall(r"(?m)^ +((?:Added|Removed|Before|After): .*)", result.stdout) == [
        "Added: At 1:05 AM every day (5 1 * * *, UTC)",
        "Before: At 1:02 AM every day (2 1 * * *, UTC)",
        "After: At 2:02 AM every day (2 2 * * *, UTC)",
        "Removed: At 1:03 AM every day (3 1 * * *, UTC)",
        "Before: At midnight every day (@daily, UTC)",
        "After: At midnight every day (@daily, Asia/Seoul)",
    ]
    assert result.exit_code == 0
    assert check({"new.cron": BAD}, "--since", "HEAD").exit_code == 1
    assert check({}, "--since", "--all").exit_code == 2


def test_the_pre_commit_hook_takes_the_files_that_check_reads(check):
    (hook,) = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
    products = known_products()
    assert hook["files"].strip() == products.path_pattern(), "put this pattern in the hook"
    for glob in (glob for product in products.all for glob in product.paths):
        for path in (glob.replace("*", "a"), f"b/{glob.replace('*', 'a').title()}.j2"):
            assert products.matching_path(path)
            assert re.search(hook["files"], path)
    assert not any(
        re.search(hook["files"], path) for path in ("a.png", "cron.d/README", "Jenkinsfile.md")
    )
    assert check({"crontab": BAD}, *hook["entry"].split()[2:], "crontab").exit_code == 1
