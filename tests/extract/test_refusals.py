"""A paste that cannot be read names its cause, points at it, and keeps its command to itself."""

import msgspec
import pytest

from explainer import ScheduleError, check_text, explain, parse
from explainer.extract import MAX_PASTE
from tests.extract.refusals import refusal


@pytest.mark.parametrize(
    ("paste", "code", "blamed", "fix"),
    [
        ("*/5****", "joined-fields", "*/5****", "*/5 * * * *"),
        ("0 9 * * 1, 3 /opt/tidy", "space-in-field", ", ", "0 9 * * 1,3"),
        ("0 9 * * 1 - 5", "space-in-field", " - ", "0 9 * * 1-5"),
        ("0 *\\2 * * *", "backslash-step", "\\", "0 */2 * * *"),
        ("7:05 * * * *", "clock-time", "7:05", "5 7 * * *"),
        ("0 9 * /opt/tidy", "missing-fields", "0 9 *", None),
        ("0 9 * * cat /opt/list", "missing-fields", "0 9 * *", None),
        ("0 9 * * MOM /opt/tidy", "bad-value", "MOM", "0 9 * * MON"),
        ("0 9 * * Mondy /opt/tidy", "bad-value", "Mondy", "0 9 * * Mon"),
        ("0 0 12 * * ? /opt/tidy", "extra-field", "?", "0 12 * * *"),
        ("0 0 12 ? * 2 php tidy", "extra-field", "2", None),
        ("@daily 9:30", "trailing-text", "9:30", "@daily"),
        ("- cron: '0 9 * * * tidy'", "trailing-text", "tidy", "0 9 * * *"),
        (
            "kind: CronJob\nspec:\n  schedule: TZ=UTC 0 9 * * *",
            *("zone-prefix-setting", "TZ=UTC", "0 9 * * *"),
        ),
        (
            'aws events put-rule --schedule-expression "0 9 * * ? *"',
            *("wrapper-needed", "0 9 * * ? *", "cron(0 9 * * ? *)"),
        ),
        ("@Scheduled(cron = WHEN)", "placeholder", "WHEN", None),
        ("schedule = var.when", "placeholder", "var.when", None),
        ("ScheduleExpression: !Ref When", "placeholder", "!Ref When", None),
        ("1 1 * * * /a\n2 2 * * * /b", "several-schedules", "2 2 * * * /b", None),
    ],
)
def test_a_slip_is_named_and_repaired(paste, code, blamed, fix):
    error = refusal(paste)
    assert (error.code, paste[slice(*error.span)], error.fix) == (code, blamed, fix)
    if fix:
        parse(fix, error.dialect)


@pytest.mark.parametrize(
    ("paste", "blamed"),
    [
        ("\ufeff“0\u200b ９９ \\* \\* \\*”", "９９"),
        ("\\*\\/5 \\* 99 \\* \\*", "99"),
        ("x: 1\r\nschedule: 'cron(0 99 * * ? *)'", "99"),
        ("https://cron.example/?expression=%2A%2099%20*%20*%20*", "99"),
        ("cron('''H 1 * * *\n  H 99 * * *''')", "99"),
        ("- cron: '0 9 * * *'\n  timezone: Asia/Soul", "Asia/Soul"),
        ("0 ٩ * * * /opt/tidy", "٩"),
    ],
)
def test_a_span_counts_in_the_text_as_sent(paste, blamed):
    assert paste[slice(*refusal(paste).span)] == blamed


def test_the_error_keeps_the_bare_expression_for_fixes():
    error = refusal("- cron: '0 24 * * *'")
    assert (error.dialect, error.expression, error.expression_span) == (
        "github",
        "0 24 * * *",
        (2, 4),
    )


@pytest.mark.parametrize(
    ("dialect", "expression"),
    [
        ("unix", "0 0 12 * * *"),
        ("unix", "0 0 12 * * ?"),
        ("unix", "@every 1h"),
        ("unix", "TZ=UTC 0 9 * * *"),
        ("kubernetes", "0 0 1 * * 2027"),
        ("kubernetes", "CRON_TZ=UTC 0 9 * * *"),
        ("kubernetes", "@every 1h 30m"),
        ("spring", "@daily x"),
        ("spring", "0\t0 9 * * *"),
        ("quartz", "0 0 0 1 1 ? * x"),
        ("quartz", "cron(0 9 * * ? *)"),
        ("eventbridge", "rate(5 minutes) x"),
        ("jenkins", "H 9 * * * # morning"),
        ("jenkins", "\nTZ=UTC\nH 9 * * *"),
        ("systemd", "Mon 9:00 UTC x"),
    ],
)
def test_what_a_scheduler_refuses_is_not_read_as_a_paste(dialect, expression):
    with pytest.raises(ScheduleError):
        parse(expression, dialect)
    assert refusal(expression, dialect).message


def test_kubernetes_points_to_its_own_setting():
    assert "spec.timeZone" in refusal("CRON_TZ=UTC 0 9 * * *", "kubernetes").message


@pytest.mark.parametrize(
    ("paste", "code"),
    [(" \n", "empty"), ("tar czf a.tgz /srv", "no-schedule"), ("*" * (MAX_PASTE + 1), "too-long")],
    ids=range(3),
)
def test_text_without_a_schedule(paste, code):
    assert refusal(paste).code == code


STARTS = [
    *(
        "0 9 * * *",
        "0 99 * * *",
        "0 9 * *",
        "0 9",
        "0 0 9 * * ?",
        "0, 30 9 * * *",
        "0 9 * * monday",
    ),
    *("@daily", "@dayly", "H 9 * * *", "TZ=UTC 0 9 * * *", "{{ m }} 9 * * *", "* * * * * *", ""),
]


@pytest.mark.parametrize("dialect", [None, "unix", "quartz", "kubernetes", "jenkins", "systemd"])
@pytest.mark.parametrize("command", ["mysql -phunter2 shop", "/bin/login hunter2", "login hunter2"])
def test_a_command_reaches_no_result_and_no_error(command, dialect):
    for start in STARTS:
        for form in (
            "{}",
            'echo "{}"',
            "# {}\nH 99 * * *",
            "- cron: '{}'",
            "H 1 * * *\n{}",
            "'''H 1 * * *\n{}'''",
        ):
            paste = form.format(f"{start} {command}") if start else command
            try:
                shown = repr(explain(paste, dialect=dialect, count=1))
            except ScheduleError as error:
                shown = repr((vars(error), error.__context__ and vars(error.__context__)))
            assert "hunter2" not in shown, paste
    crontab = "\n".join(f"{start} {command}" for start in STARTS)
    for name in (None, "crontab"):
        assert b"hunter2" not in msgspec.json.encode(check_text(crontab, name, dialect))


@pytest.mark.parametrize("text", ["mon-fri 9-17", "9-17", "Sat 10-14 UTC", "mon..fri 8-12"])
@pytest.mark.parametrize("ask", [explain, parse])
def test_hours_are_not_taken_for_a_date(ask, text):
    with pytest.raises(ScheduleError, match="range of hours"):
        ask(text)
    assert ask(text, "systemd").dialect == explain(f"OnCalendar={text}").dialect == "systemd"


def test_clock_times_with_a_dash_get_no_fix_that_makes_them_minutes():
    error = refusal("mon-fri 9:00-17:00")
    assert "range of hours" in error.message
    assert ".." not in (error.fix or "")


@pytest.mark.parametrize("secret", ["hunter2", "1 2 3 4 hunter2"])
def test_a_value_beside_a_dialect_is_no_schedule(secret):
    config = f'{{"cron": {{"dialect": "quartz", "secret": "{secret}", "jobs": [{{"config": "0 0 1 * * ?"}}]}}}}'  # noqa: E501
    assert explain(config).dialect == "quartz"
    assert "hunter2" not in repr(check_text(config).schedules)


JOB = "0 1 * * * /opt/tidy"


@pytest.mark.parametrize(
    "line",
    [
        *("*/5 /opt/b", "*/5**** /opt/b", "*/5 * php b", "0,30 /opt/b", "30 2 backup.sh"),
        *("09:30 /opt/b", "9am ~/bin/b", "@dayly backup", "@midnite", "{{ when }} /opt/b"),
    ],
)
@pytest.mark.parametrize("form", [f"{JOB}\n{{}}", f"MAILTO=a\r\n{{}}\r\n{JOB}\r\n"])
def test_a_mistyped_second_job_is_not_passed_over(form, line):
    error = refusal(paste := form.format(line))
    assert (error.code, paste[slice(*error.span)]) == ("several-schedules", line)


@pytest.mark.parametrize(
    "line",
    [
        *("Why does this not run?", "1. Install it", "2 jobs", "* a note", "@david look"),
        *("2027-01-01 12:00 tidy failed", "$ crontab -l", "*****", "# */5 /opt/b"),
    ],
)
def test_prose_beside_a_job_is_no_job(line):
    assert explain(f"{line}\n{JOB}").expression == "0 1 * * *"
