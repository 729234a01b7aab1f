"""`convert --file`: each command must do in its new home what it did under cron."""

import codecs
import re
import shutil
import subprocess

import pytest
import yaml
from click.testing import CliRunner

from explainer.cli import main

CRONTAB = r"""MAILTO=ops@example.com
GREETING = "it's 100% $HOME \n"
# Say hello, 100% of the time
30 2 * * 1-5	printf '\%s|' "$GREETING" 'a "b" \c' '$$ $(GREETING) ${{ x }}' "$(echo d)"
0 0 13 * 5 cat%one%two \% $x
@reboot /usr/bin/true
"""
HELLO = 'it\'s 100% $HOME \\n|a "b" \\c|$$ $(GREETING) ${{ x }}|d|'


@pytest.fixture
def move(tmp_path):
    def run(text, to, *options, name="crontab"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        folder = tmp_path / "out"
        arguments = ["--file", tmp_path / name, "--to", to, "--output", folder, *options]
        result = CliRunner().invoke(main, ["convert", *map(str, arguments)])
        return result, {path.name: path.read_text() for path in folder.glob("*")}

    return run


def output_of(command, variables):
    environment = {"PATH": "/usr/bin:/bin", **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def unit_words(unit, key):
    lines = re.findall(rf"(?m)^{key}=(.*)", unit)
    words = [a or b for a, b in re.findall(r'"((?:\\.|[^"\\])*)"|(\S+)', " ".join(lines))]
    assert not any("%" in word.replace("%%", "") for word in words)
    return [codecs.decode(word, "unicode_escape").replace("%%", "%") for word in words]


def test_services_run_the_same_commands(move):
    result, files = move(CRONTAB, "systemd", "--user", "alice", "--timezone", "Europe/Berlin")
    assert result.exit_code == 0
    for name, printed in (("printf", HELLO), ("cat", "one\ntwo % $x\n")):
        service = files[f"cron-{name}.service"]
        command = unit_words(service, "ExecStart")
        assert not any("$" in word.replace("$$", "") for word in command)
        variables = dict(word.split("=", 1) for word in unit_words(service, "Environment"))
        assert output_of([word.replace("$$", "$") for word in command], variables) == printed
        assert "User=alice\n" in service
    assert "OnCalendar=Mon..Fri *-*-* 02:30:00 Europe/Berlin\n" in files["cron-printf.timer"]
    assert files["cron-cat.timer"].count("OnCalendar=") == 2
    assert "OnBootSec=" in files["cron-true.timer"]
    assert "MAILTO is not carried over" in result.stderr


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is missing")
def test_systemd_accepts_the_units(move, tmp_path):
    _, files = move(CRONTAB, "systemd", "--user", "root")
    for name in files:
        (tmp_path / "out" / name).chmod(0o644)
    verify = ["systemd-analyze", "verify", *(f"./{name}" for name in files)]
    checked = subprocess.run(verify, cwd=tmp_path / "out", capture_output=True, text=True)
    assert (len(files), checked.returncode) == (6, 0)
    assert "cron-" not in checked.stderr


def test_a_cron_job_runs_the_same_command(move):
    result, files = move(CRONTAB, "kubernetes")
    spec = yaml.safe_load(files["cron-printf.yaml"])["spec"]
    (container,) = spec["jobTemplate"]["spec"]["template"]["spec"]["containers"]

    def expanded(text):
        assert "$(" not in text.replace("$$", "")
        return text.replace("$$", "$")

    variables = {each["name"]: expanded(each["value"]) for each in container["env"]}
    assert output_of([*map(expanded, container["command"])], variables) == HELLO
    assert spec["schedule"] == "30 2 * * MON-FRI"
    assert result.exit_code == 1
    assert "Not carried over, line 6: Kubernetes has no schedule for system start" in result.stderr


def test_a_workflow_starts_each_job_on_its_own_line(move):
    _, files = move(CRONTAB, "github", "--timezone", "Asia/Kolkata", "--to-timezone", "UTC")
    workflow = yaml.safe_load(files["crontab.yml"])
    job = workflow["jobs"]["cron-printf"]
    assert {"cron": "0 21 * * SUN-THU"} in workflow["on"]["schedule"]
    assert job["if"] == "github.event.schedule == '0 21 * * SUN-THU'"
    (step,) = job["steps"]
    assert "${{" not in step["run"].replace("${{ '${{' }}", "")
    assert output_of(["sh", "-c", step["run"].replace("${{ '${{' }}", "${{")], step["env"]) == HELLO


@pytest.mark.parametrize(
    ("name", "options"), [("cron.d/app", ()), ("etc/crontab.bak", ()), ("copy", ("--system",))]
)
def test_a_system_crontab_names_each_jobs_user_and_zone(move, name, options):
    text = "\ufeff0 9 * * * ann /opt/a.sh\r\nCRON_TZ=Asia/Tokyo\r\n@daily bob /opt/a.sh\r\n"
    _, files = move(text, "systemd", *options, name=name)
    assert "User=ann\n" in files["cron-a.service"]
    assert 'ExecStart="/bin/sh" -c "/opt/a.sh"\n' in files["cron-a-2.service"]
    assert "Tokyo" not in files["cron-a.timer"]
    assert "00:00:00 Asia/Tokyo\n" in files["cron-a-2.timer"]


def test_nothing_is_overwritten_and_the_files_are_private(move, tmp_path):
    _, first = move("0 9 * * * a\n", "systemd")
    assert (tmp_path / "out/cron-a.service").stat().st_mode & 0o077 == 0
    result, second = move("0 8 * * * b\n0 7 * * * a\n", "systemd")
    assert (result.exit_code, second) == (1, first)
    assert "cron-a.service" in result.stderr


def test_a_faulty_line_is_listed_without_its_command(move):
    text = "0 25 * * * x hunter2\n  --password hunter2 a b c d\n0 9 * * *\n0 9 * * * fine\n"
    result, files = move(text, "systemd")
    assert set(files) == {"cron-fine.service", "cron-fine.timer"}
    assert "line 1: “25” is out of range" in result.stderr
    assert "lines 2, 3: This is not a schedule" in result.stderr
    assert "hunter2" not in result.output


@pytest.mark.parametrize(
    ("command", "printed", "is_noted"),
    [
        (r"cat%a\\%b%c\\d", "a\\%b\nc\\\\d\n", False),
        (r"printf \%s 'a\\b'", r"a\\b", True),
        (r"cat; echo \\%in", "in\n\\\n", True),
    ],
)
def test_two_backslashes_are_read_as_in_cronie(move, command, printed, is_noted):
    result, files = move(f"0 9 * * * {command}\n", "systemd")
    (service,) = (text for name, text in files.items() if name.endswith(".service"))
    assert output_of(unit_words(service, "ExecStart"), {}) == printed
    assert ("two backslashes" in result.output) == is_noted


def test_a_variable_that_systemd_would_ignore_is_named(move):
    result, files = move("my.name=1\nGOOD_1=2\n0 9 * * * backup\n", "systemd")
    assert unit_words(files["cron-backup.service"], "Environment") == ["GOOD_1=2"]
    assert "“my.name” is not carried over." in result.output
    assert "GOOD_1" not in result.output


@pytest.mark.parametrize("to", ["kubernetes", "github"])
def test_values_that_other_yaml_parsers_take_for_numbers_are_quoted(move, to):
    _, files = move("CONFIRM=y\nMONTH=08\nSIZE=1e6\nN=0o17\n0 9 * * * n\n", to)
    (text,) = files.values()
    styles = {
        token.value: token.style for token in yaml.scan(text) if isinstance(token, yaml.ScalarToken)
    }
    assert [styles[value] for value in ("y", "08", "1e6", "0o17", "n")] == ['"'] * 5


@pytest.mark.parametrize(
    ("above", "options", "offset"),
    [
        ("", ("--timezone", "Asia/Tokyo"), "+0900"),
        ("", ("--timezone", "Asia/Tokyo", "--to-timezone", "UTC"), "+0900"),
        ("", ("--timezone", "UTC+05:30"), "+0530"),
        ("", ("--timezone", "UTC-3"), "-0300"),
        ("CRON_TZ=Asia/Tokyo\n", (), "+0900"),
        ("TZ=Asia/Dubai\n", ("--timezone", "Asia/Tokyo"), "+0400"),
    ],
)
def test_a_container_sees_the_date_in_the_schedules_zone(move, above, options, offset):
    result, files = move(f"{above}0 1 * * * date +\\%z\n", "kubernetes", *options)
    spec = yaml.safe_load(files["cron-date.yaml"])["spec"]
    (container,) = spec["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    variables = {each["name"]: each["value"] for each in container["env"]}
    assert output_of(container["command"], variables) == f"{offset}\n"
    assert "tzdata" in result.stderr


def test_a_date_test_stays_in_the_command_and_the_line_stays_wide(move):
    _, files = move("24 0 8-14 * * [ $(date +\\%w) -eq 0 ] && /opt/scrub\n", "systemd")
    assert "OnCalendar=*-*-08..14 00:24:00\n" in files["cron-scrub.timer"]
    assert '"[ $$(date +%%w) -eq 0 ] && /opt/scrub"' in files["cron-scrub.service"]


def test_the_moved_lines_get_checks_warnings(move):
    text = "* 3 * * * a\r\n0 25 * * * b%\r\n0 4 * * * c hunter2 $(date +%F)"
    result, _ = move(text, "systemd", "--user", "ann")
    assert re.findall(r"Warning, line (\d): \[(.*?)\]", result.stderr) == [
        ("1", "stray-star"),
        ("3", "unescaped-percent"),
    ]
    assert "hunter2" not in result.output


@pytest.mark.parametrize("to", ["kubernetes", "github", "systemd"])
def test_comments_move_with_their_job_and_stay_comments(move, to):
    text = "# Nightly\n\nA=1\n# Saves the\n# shop\u2028x: \\\n0 3 * * * a\n0 4 * * * b\n# The end\n"
    _, files = move(text, to)
    first, last = files[min(files)], files[max(files)]
    assert "# Nightly\n# Saves the\n# shop x:\n" in re.sub(r"(?m)^ +", "", first)
    assert "# The end\n" in last


def test_units_are_named_after_the_program_behind_its_wrappers(move):
    text = "0 3 * * * cd /srv && flock -n /tmp/l nice python3 ./Tidy_Up.py hunter2\n"
    assert set(move(text, "systemd")[1]) == {"cron-tidy-up.service", "cron-tidy-up.timer"}
