"""Reading the date test in a job's command."""

import msgspec
import pytest

from explainer import ScheduleError, check_text, compare, compose, convert, explain, why
from tests.false_clock import listed_runs, needs_shells, real_runs, starts_of

LAST_DAY, LAST_FRIDAY = "on the last day of the month", "on the last Friday of the month"
FIRST_MONDAY = "on the first Monday of the month"
# The day fields, a POSIX command as the shell gets it, and the days that it selects.
FORMS = [
    ("8-14 * *", "[ $(date +%w) -eq 0 ] && job", "on the second Sunday of the month"),
    ("* * 1", "if [ -x /bin/sh ] && [ $(date +%d) -le 7 ]; then job; fi", FIRST_MONDAY),
    ("1-7 * *", "test `/bin/date '+%u'` = 1 && cd /tmp && job", FIRST_MONDAY),
    ("1-7 * *", '[ "$(LC_ALL=C date +%a)" != Mon ] || job', FIRST_MONDAY),
    ("1-7 * *", '[ "$(date +%A)" = "Monday" ] || exit 0; job', FIRST_MONDAY),
    ("* * 1", "d=$(date +%d); [ $(( (${d#0} - 1) / 7 )) -eq 0 ] && job", FIRST_MONDAY),
    ("* * 1", "d=$(date +%-d); d=$((d - 1)); [ $d -lt 7 ] && job", FIRST_MONDAY),
    ("* * 1", "if ! [ $(date +%e) -gt 7 ]; then job; else echo skipped; fi", FIRST_MONDAY),
    ("* * 1", "case $(date +%d) in 0[1-7]) job;; esac", FIRST_MONDAY),
    ("* * 5", "[ $(date +%-d) -ge 15 -a $(date +%_d) -le 21 ] && job", "the third Friday"),
    ("28-31 * *", '[ "$(date +%d -d tomorrow)" = 01 ] && job', LAST_DAY),
    ("28-31 * *", "[ $(date --date='+1 day' +%m) != $(date +%m) ] && job || true", LAST_DAY),
    ("28-31 * *", "[ $(TZ=GMT-24 date +%d) -eq 1 ] && job", LAST_DAY),
    ("28-31 * *", "[ $(date -d @$(( $(date +%s) + 86400 )) +%d) = 01 ] && job", LAST_DAY),
    (
        "* * *",
        '[ $(date +%F) = $(date -d "$(date +%Y-%m-01) +1 month -1 day" +%F) ] && job',
        LAST_DAY,
    ),
    ("* * 5", "[ $(date +%b) != $(date -d 7days +%b) ] && job", LAST_FRIDAY),
    ("* * 5", '[ $(date -d "next friday" +%d) -le 7 ] && job', LAST_FRIDAY),
    ("* * 2", "expr `date +%W` % 2 > /dev/null || job", "in even-numbered weeks (%W)"),
    ("* * 0", "[ $(expr $(date +%U) % 3) = 1 ] && job", "in weeks 1, 4, 7, … (%U)"),
    ("* * 5", "[ $(( $(date +%-V) & 1 )) -eq 1 ] && job", "in odd-numbered weeks (ISO)"),
    ("* * *", "[ $(( $(date +%-j) % 2 )) = 0 ] && job", "on days 2, 4, 6, … of the year"),
    ("* * 2", r"expr \( `date +%s` / 604800 + 1 \) % 2 >/dev/null || job", "every 2 weeks on Tue"),
    ("* * *", "[ $(( $(date +%s) / 60 / 60 / 24 % 3 )) -eq 1 ] && job", "every 3 days"),
    ("* * 1", "{ [ $(date +%d) -le 7 ] || [ $(date +%m) = 13 ]; } && job", FIRST_MONDAY),
]
BASH_FORMS = [
    ("1-7 * *", '[[ "$(date +%u)" == 1 && $(date +%-d) -lt 8 ]] && job', FIRST_MONDAY),
    ("* * 5", "(( 10#$(date +%V) % 2 )) && job", "in odd-numbered weeks (ISO)"),
]
ZFS = r"24 0 8-14 * * root [ $(date +\%w) -eq 0 ] && /opt/scrub --key hunter2"
FORTNIGHTLY = r"0 6 * * 2 expr `date +\%s` / 604800 \% 2 >/dev/null || /opt/job"


def line_for(days, command):
    return f"0 9 {days} " + command.replace("%", r"\%")


def codes(paste, **options):
    return [warning.code for warning in explain(paste, after="2027-01-02", **options).warnings]


@pytest.mark.parametrize(("days", "command", "said"), FORMS + BASH_FORMS)
def test_the_sentence_gives_the_days_that_the_test_selects(days, command, said):
    found = explain(line_for(days, command))
    assert said in found.description
    assert "date test" in found.aside
    assert "conditional-runs" not in [warning.code for warning in found.warnings]


@needs_shells
@pytest.mark.parametrize(("days", "command", "said"), FORMS + BASH_FORMS)
def test_real_shells_run_the_job_on_the_listed_days(days, command, said):
    starts = starts_of(f"0 9 {days}")
    listed = listed_runs(line_for(days, command), starts)
    for shell in ["bash"] + ["dash"] * ((days, command, said) in FORMS):
        assert real_runs(command, starts, shell) == listed


@pytest.mark.parametrize(
    "command",
    [
        "[ $(date +%H) -ne 21 ] && job",
        "[ $(date +%F) != 2027-12-25 ] && job",
        "[ $(date +%s) -lt 9900000000 ] && job",
        "[ $(date +%Y) -eq 2090 ] && job",
        "[ $(date +%u) -ge 6 ] && weekend || workday",
        "backup; [ $(date +%u) = 1 ] && report",
        "[ $(date +%u) = 1 ]; job",
        "date +%u | grep -q 1 && job",
        "[ -f /done/$(date +%F) ] || job",
        "[ -f /force ] || [ $(date +%u) = 1 ] && job",
        "pgrep other || [ $(date +%u) = 1 ] && job",
        '[ $(date +%d) -eq "$DAY" ] && job',
        "[ $(date -d 'first monday' +%d) -eq 1 ] && job",
        "[ $(( $(date +%-d) / 0 )) -eq 1 ] && job",
        "ssh host '[ $(date +%u) = 1 ] && job'",
        "[ $(date +%u) = 1 ] && job 'unclosed",
        "a=$(date +%F); " + "a=$a$a; " * 35 + "[ $a = 1 ] && job",
        "[ $(date +%u) = 1 ] && " + "( " * 50 + "job" + " )" * 50,
    ],
)
def test_a_test_that_is_not_understood_makes_the_runs_conditional(command):
    paste = "# every Monday\n" + line_for("* * *", command)
    assert codes(paste) == ["conditional-runs"]
    assert explain(paste).description == "At 9:00 AM every day"


@pytest.mark.parametrize(
    "command",
    [
        "[ -x /opt/job ] && /opt/job",
        "test -x /opt/job && /opt/job > /log/$(date +%F).log",
        "test -d /log && date >> /log/a && /opt/job --day $(date +%d)",
        "if [ -x /opt/update ]; then /opt/update --date today; fi",
        "npm test > /log/$(date +%F).log",
        'echo "[$(date +%F)] start" >> /log/a; /opt/job',
        "cat /log/$(date +%F) | grep ERROR | mail root",
        "notify 'test the date parser'",
    ],
)
def test_other_uses_of_date_and_test_change_nothing(command):
    found = explain(line_for("* * *", command))
    assert (found.description, found.warnings, found.aside) == ("At 9:00 AM every day", [], None)


@pytest.mark.parametrize(
    ("paste", "expected"),
    [
        ("0 9 * * 5 [ $(date +%d) -le 7 ] && job", ["unescaped-percent"]),
        (r"0 9 * * 5 [ $(( $(date +\%d) - 1 )) -lt 7 ] && job", ["date-test-octal"]),
        (r"0 9 15-21 * * [ $(( $(date +\%d) \% 2 )) -eq 1 ] && job", []),
        (r"0 9 1-7 * * [[ $(date +\%u) = 1 ]] && job", ["date-test-needs-bash"]),
        (r"0 9 1-7 * * [ $(date +\%u) == 1 ] && job", ["date-test-needs-bash"]),
        ("SHELL=/bin/bash\n" + r"0 9 1-7 * * [[ $(date +\%u) == 1 ]] && job", []),
        (r"0 9 1-7 * * root flock /l bash -c '[[ $(date +\%u) == 1 ]] && job'", []),
        (r"0 9 1-7 * * [ $(date +\%a) = Mon ] && job", ["date-test-locale"]),
        (r"0 9 1-7 * * [ $(date +\%a) = Mo ] && job", ["conditional-runs", "date-test-locale"]),
        (
            "LANG=de_DE.UTF-8\n" + r"0 9 1-7 * * [ $(date +\%a) = Mon ] && job",
            ["conditional-runs", "date-test-locale"],
        ),
        (r"0 9 * * 1 [ $(( $(date +\%-V) \% 2 )) = 1 ] && job", ["date-test-new-year"]),
        (
            "# /etc/crontabs/root\n0 9 28-31 * * [ $(date -d tomorrow +%d) = 01 ] && job",
            ["date-test-needs-gnu"],
        ),
        (r"0 9 1-7 * * [ $(date +\%u) = 01 ] && job", ["never-runs"]),
    ],
)
def test_a_tests_own_traps(paste, expected):
    assert codes(paste) == expected


@needs_shells
def test_real_shells_slip_on_the_day_that_the_warning_names():
    command, zone = "[ $(date -d tomorrow +%d) = 01 ] && job", "Europe/Berlin"
    paste = "30 23 28-31 * * " + command.replace("%", r"\%")
    (warning,) = explain(paste, timezone=zone, after="2027-01-02").warnings
    assert warning.code == "date-test-clock-change"
    assert "2030-03-30" in warning.message
    starts = [s for s in starts_of("30 23 28-31 * *", zone) if str(s).startswith("2030-03-30")]
    assert len(real_runs(command, starts, "dash", zone)) == 1
    assert not real_runs(command.replace("tomorrow", "'tomorrow 12:00'"), starts, "dash", zone)
    assert not codes(paste.replace("tomorrow", "'tomorrow 12:00'"), timezone=zone)


def test_seconds_since_1970_count_the_days_of_utc():
    paste = r"30 1 * * * [ $(( $(date +\%s) / 86400 \% 3 )) -eq 0 ] && job"
    zones = ("UTC", "Asia/Tokyo")
    days = [explain(paste, timezone=z, after="2027-01-02").runs[0].local.day for z in zones]
    assert days == [2, 3]
    # In Berlin, 01:30 is on one day of UTC in winter and on another in summer.
    assert codes(paste, timezone="Europe/Berlin") == ["conditional-runs"]


def test_every_question_follows_the_test_and_none_shows_the_command():
    (finding,) = (report := check_text(f"# The second Sunday of every month\n{ZFS}\n")).schedules
    assert finding.description == "At 12:24 AM on the second Sunday of the month"
    assert finding.warnings == []
    verdict = why(ZFS, "2027-01-09 00:24")
    assert (verdict.fires, [reason.code for reason in verdict.reasons]) == (False, ["date-test"])
    assert verdict.next_run.day == 10
    assert why(ZFS, "2027-01-10 00:24").fires
    assert [reason.code for reason in why(ZFS, "2027-01-17 00:24").reasons] == ["day-of-month"]
    assert compare(ZFS, "24 0 8-14 * */7").same
    assert not compare(ZFS, "24 0 8-14 * *").same
    conversion = convert(ZFS, "quartz")
    assert conversion.expressions == ["0 24 0 ? * SUN#2"]
    shown = msgspec.json.encode([report, verdict, conversion, explain(ZFS)])
    assert b"hunter2" not in shown
    assert b"%w" not in shown


def test_rhythms_are_compared_by_their_days():
    by_days = r"0 6 * * * [ $(( $(date +\%s) / 86400 \% 14 )) = 5 ] && job"
    assert compare(FORTNIGHTLY, by_days).same
    assert not compare(FORTNIGHTLY, by_days.replace("= 5", "= 12")).same
    by_week = r"0 6 * * 2 [ $(( $(date +\%-V) \% 2 )) = 1 ] && job"
    # They agree until the next year of 53 weeks is over.
    assert compare(FORTNIGHTLY, by_week, after="2027-01-02").only_second[0].year == 2033


def test_a_rhythm_is_never_converted_to_its_wider_line():
    for to in ("unix", "quartz"):
        with pytest.raises(ScheduleError, match="every 2 weeks on Tuesdays") as refusal:
            convert(FORTNIGHTLY, to)
        assert bool(refusal.value.workaround) == (to == "unix")


def test_the_classic_mistake_for_the_first_monday():
    (warning,) = explain("0 9 1-7 * 1").warnings
    assert "Jenkins" not in warning.message
    assert r"$(date +\%d)" in warning.message
    assert explain(warning.fix).description.endswith(FIRST_MONDAY)
    assert explain("0 9 1-7 * 1", dialect="airflow").warnings[0].fix == "0 9 * * 1#1"
    assert codes("0 9 1-7 * 1", dialect="celery") == []


def test_why_does_not_promise_a_run_of_a_broken_command():
    def ask(command, day="04"):
        verdict = why(f"0 9 1-7 * * {command}", f"2027-01-{day} 09:00")
        return verdict, [reason.code for reason in verdict.reasons]

    verdict, reasons = ask("[ $(date +%u) = 1 ] && job")
    assert (verdict.fires, verdict.next_run, reasons) == (False, None, ["unescaped-percent"])
    # The first backslash escapes the second, so cron still cuts the command.
    verdict, reasons = ask(r"[ $(date +\\%u) != 1 ] && job")
    assert (verdict.fires, verdict.next_run) == (False, None)
    assert "unescaped-percent" in reasons
    for command, reason in [
        (r"[[ $(date +\%u) = 1 ]] && job", "date-test-needs-bash"),
        (r"[ $(date +\%u) = 1 ] && job --keep 5%", "unescaped-percent"),
        ("tar cf $(date +%F).tar /srv", "unescaped-percent"),
    ]:
        verdict, reasons = ask(command)
        assert "may fail" in verdict.description
        assert reasons == [reason]
    # Under dash this test fails every day, and so does not stop the job.
    assert ask(r"[[ $(date +\%u) = 1 ]] || job")[1] == ["date-test", "date-test-needs-bash"]
    assert ask(r"[[ $(date +\%u) = 1 ]] && job", day="11")[1] == ["day-of-month"]


MONDAY_TEST = r"[ $(date +\%u) = 1 ] && /opt/hush"


@pytest.mark.parametrize(
    ("filename", "text"),
    [
        (
            "tasks/main.yml",
            f"- cron:\n    minute: 0\n    hour: 2\n    day: 1-7\n    job: '{MONDAY_TEST}'\n",
        ),
        (
            "init.pp",
            f"cron {{ 'a':\n  command => '{MONDAY_TEST}',\n"
            "  minute => 0, hour => 2, monthday => '1-7',\n}\n",
        ),
        (
            "default.rb",
            f"cron 'a' do\n  minute '0'\n  hour '2'\n  day '1-7'\n  command '{MONDAY_TEST}'\nend\n",
        ),
        (None, f"My line is `0 2 1-7 * * {MONDAY_TEST}` and it fails."),
        (None, f"I use this: 0 2 1-7 * * root {MONDAY_TEST}"),
        (None, f'"0 2 1-7 * * {MONDAY_TEST}"'),
    ],
)
def test_a_test_is_read_wherever_a_crontab_line_is_written(filename, text):
    (finding,) = check_text(text, filename).schedules
    assert finding.description == explain(text).description == f"At 2:00 AM {FIRST_MONDAY}"
    assert "hush" not in repr(finding)


@pytest.mark.parametrize(
    "text",
    [
        "kubectl create cj a --schedule='0 2 1-7 * *' \\\n -- sh -c '[ $(date +%u) = 1 ] && x'",
        "0 2 1-7 * * perl -e 'exit((localtime)[6] != 1)' && job",
        "0 2 * * * python3 -c 'import datetime as d; exit(d.date.today().day - 1)' && job",
        r"0 2 * * 1 [ $($DATE +\%d) -le 7 ] && job",
        "every '0 2 1-7 * *' do\n  command '[ $(date +%u) = 1 ] && x'\nend\n",
        "kind: CronJob\n...\nspec:\n  schedule: 0 2 1-7 * *\n  ...\n"
        "    args:\n    - |\n      [ $(date +%u) = 1 ] && x\n",
    ],
)
def test_a_test_that_is_not_read_is_not_passed_over(text):
    assert codes(text) == ["conditional-runs"]


@pytest.mark.parametrize("dialect", ["unix", "busybox", "kubernetes", "github"])
def test_a_workaround_of_several_lines_pastes_back(dialect):
    with pytest.raises(ScheduleError) as refusal:
        compose("last day of the month at 9:15 and 17:45", dialect)
    snippet = refusal.value.workaround.snippet
    assert explain(snippet).description == f"At 9:15 AM and 5:45 PM {LAST_DAY}"
    with pytest.raises(ScheduleError, match="several schedules"):
        explain(f"0 2 1-7 * * {MONDAY_TEST}\n0 3 1-7 * * {MONDAY_TEST}-too")
