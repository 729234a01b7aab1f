"""The surroundings of an expression give its dialect and its zone."""

import pytest

from explainer import check_text, explain
from explainer.dialects import DIALECTS
from explainer.extract import MAX_PASTE, holds_several, read_paste
from tests.extract.refusals import refusal

# paste, expression, dialect, zone
CRONTAB_LINES = [
    ("12 3 * * * /opt/tidy --all", "12 3 * * *", "unix", None),
    ("12\t3 * * sat\tpostgres\tvacuumdb", "12 3 * * sat", "unix", None),
    ("12 3 * * * jan /opt/tidy", "12 3 * * *", "unix", None),
    ("12 3 * * * 7z a old.7z old", "12 3 * * *", "unix", None),
    ("12 3 * * * $HOME/tidy", "12 3 * * *", "unix", None),
    ("12 3 * * * TZ=Asia/Seoul /opt/tidy", "12 3 * * *", "unix", None),
    ("12 3 * * * - tidy up", "12 3 * * *", "unix", None),
    ("# tidy\n12 3 1 * 1", "12 3 1 * 1", "unix", None),
    ("#12 3 * * * /opt/tidy", "12 3 * * *", "unix", None),
    ("# 1 1 * * * /old\r\nPATH=/bin\r\n@weekly /opt/tidy\r\n", "@weekly", "unix", None),
    ("CRON_TZ=Asia/Seoul\n12 3 * * * /opt/tidy", "12 3 * * *", "unix", "Asia/Seoul"),
    ("12 3 * * * /opt/tidy\nCRON_TZ=Asia/Seoul", "12 3 * * *", "unix", None),
    ("TZ=Asia/Seoul\n12 3 * * * /opt/tidy", "12 3 * * *", "unix", None),
    ("TZ=Asia/Seoul 12 3 * * *", "12 3 * * *", "unix", "Asia/Seoul"),
    ('(crontab -l; echo "12 3 * * * /opt/tidy") | crontab -', "12 3 * * *", "unix", None),
]
CHAT = [
    ("１２　３　＊　＊　１－５", "12 3 * * 1-5", "unix", None),
    ("«12\u202f3 ∗ ∗ 1—5»", "12 3 * * 1-5", "unix", None),
    ("\ufeff12 3\u200b \\* \\* \\*", "12 3 * * *", "unix", None),
    ("&quot;12 3 * * *&quot;", "12 3 * * *", "unix", None),
    ("```cron\n12 3 * * *\n```", "12 3 * * *", "unix", None),
    ("**12 3 * * 1**", "12 3 * * 1", "unix", None),
    ("→ 12 3 * * 1", "12 3 * * 1", "unix", None),
    ("+12 3 * * 1 /opt/tidy", "12 3 * * 1", "unix", None),
    ("12 3 * * 1 (Asia/Seoul)", "12 3 * * 1", "unix", "Asia/Seoul"),
    ("rate(5 minutes),", "rate(5 minutes)", "eventbridge", None),
    ("It runs at 12 3 * * 1, weekly.", "12 3 * * 1", "unix", None),
    ("| `12 3 * * 1` | Mondays |", "12 3 * * 1", "unix", None),
    ("0 12 3 * * ?\tFire at night", "0 12 3 * * ?", "quartz", None),
    ("https://cron.example/#*/5_3_*_*_*", "*/5 3 * * *", "unix", None),
    (
        "https://cron.example/?expression=12+3+*+*+*&dialect=github&timezone=America%2FNew_York",
        *("12 3 * * *", "github", "America/New_York"),
    ),
]
CONFIG = [
    ("- cron: 12 3 * * *", "12 3 * * *", "github", None),
    ("# - cron: '12 3 * * *'", "12 3 * * *", "github", None),
    ("on: {schedule: [{cron: '12 3 * * *'}]}", "12 3 * * *", "github", None),
    (
        "on:\n schedule:\n - timezone: Asia/Seoul\n   cron: '12 3 * * *'\n"
        "jobs:\n a:\n  if: github.event.schedule == '1 1 * * *'",
        *("12 3 * * *", "github", "Asia/Seoul"),
    ),
    (
        "spec:\n  schedule: >-\n    12 3 * * *\n  timeZone: Asia/Seoul\nkind: CronJob",
        *("12 3 * * *", "kubernetes", "Asia/Seoul"),
    ),
    (
        "schedule: 12 3 * * *\nenv:\n- name: TZ\n  value: Asia/Seoul",
        "12 3 * * *",
        "kubernetes",
        None,
    ),
    ('schedule = "1 3 * * *"\ntime_zone = "UTC"', "1 3 * * *", "cloud-scheduler", "UTC"),
    ("schedule: '12 3 * * 7'", "12 3 * * 7", "unix", None),
    ('schedule: {{ default "12 3 * * *" .Values.when }}', "12 3 * * *", "kubernetes", None),
    ("TIDY_AT=${TIDY_AT:-12 3 * * *}", "12 3 * * *", "unix", None),
    ("shop.tidy.cron=0 12 3 ? * 2", "0 12 3 ? * 2", "spring", None),
    ("<cron-expression>0 12 3 ? * 2</cron-expression>", "0 12 3 ? * 2", "quartz", None),
    ('"ScheduleExpression": "rate(1 day)",', "rate(1 day)", "eventbridge", None),
    (
        'resource "google_cloud_scheduler_job" "a" {\n schedule = "12 3 * * 7"\n'
        ' zone = "us-east1-b"\n}',
        *("12 3 * * 7", "cloud-scheduler", None),
    ),
    ("[Timer]\nOnCalendar=\nOnCalendar=Sat 03:12\nPersistent=true", "Sat 03:12", "systemd", None),
    (
        '{"cron": {"timezone": "Asia/Seoul", "jobs": [{"config": "0 12 3 * * ?"}]}}',
        *("0 12 3 * * ?", "runner", "Asia/Seoul"),
    ),
]
CODE = [
    ('@Scheduled(zone = "UTC", cron =\n "0 12 3 ? * 2")', "0 12 3 ? * 2", "spring", "UTC"),
    ('@Scheduled(cron = "@daily", zone = "JST")', "@daily", "spring", "Asia/Tokyo"),
    ('@Scheduled(cron = "@daily", zone = "GMT+8")', "@daily", "spring", "Etc/GMT-8"),
    (
        r'@Scheduled(cron = "\${a:0 12 3 * * *}", zone = "\${b:Asia/Seoul}")',
        *("0 12 3 * * *", "spring", "Asia/Seoul"),
    ),
    (
        'cronSchedule("0 12 3 ? * 2").inTimeZone(TimeZone.getTimeZone("Asia/Seoul"))',
        *("0 12 3 ? * 2", "quartz", "Asia/Seoul"),
    ),
    ("run('12 3 * * *', () => {}, {timezone: 'Asia/Seoul'})", "12 3 * * *", "unix", "Asia/Seoul"),
    ("$a->cron('1 3 * * *')->timezone('Asia/Seoul');", "1 3 * * *", "laravel", "Asia/Seoul"),
    ("triggers { cron '12 3 * * *' }", "12 3 * * *", "jenkins", None),
    ("cron(branch == 'main' ? '@daily' : '')", "@daily", "jenkins", None),
    (r"cron('TZ=Asia/Seoul\nH 3 * * *')", "TZ=Asia/Seoul\nH 3 * * *", "jenkins", None),
    (
        "parameterizedCron('''\n H 3 * * * %A=1\n H 4 * * * %A=2''')",
        "H 3 * * *\nH 4 * * *",
        "jenkins",
        None,
    ),
    ("H 3 * * *\r\n# later\r\nH 4 * * *", "H 3 * * *\nH 4 * * *", "jenkins", None),
]
COMMANDS = [
    (
        'gcloud scheduler jobs create http a \\\n --schedule "12 3 * * *" '
        "\\\n --time-zone=Asia/Seoul",
        *("12 3 * * *", "cloud-scheduler", "Asia/Seoul"),
    ),
    ('kubectl create cronjob a --schedule="12 3 * * *" -- date', "12 3 * * *", "kubernetes", None),
    ("""kubectl patch cj a -p '{"spec":{"schedule":"@daily"}}'""", "@daily", "kubernetes", None),
    (
        "aws scheduler create-schedule --schedule-expression 'cron(12 3 * * ? *)' "
        "--schedule-expression-timezone Asia/Seoul",
        *("12 3 * * ? *", "eventbridge", "Asia/Seoul"),
    ),
    ("systemd-run --on-calendar='Sat 03:12' /opt/tidy", "Sat 03:12", "systemd", None),
]


@pytest.mark.parametrize(
    ("paste", "expression", "dialect", "zone"), CRONTAB_LINES + CHAT + CONFIG + CODE + COMMANDS
)
def test_a_paste_gives_its_expression_dialect_and_zone(paste, expression, dialect, zone):
    reading = read_paste(paste)
    assert (reading.parsed.expression, reading.parsed.dialect.name) == (expression, dialect)
    assert reading.timezone == zone
    assert not holds_several(paste)


def test_a_chosen_dialect_overrides_the_surroundings():
    assert explain('@Scheduled(cron = "0 0 12 ? * 2")', dialect="quartz").dialect == "quartz"
    assert explain("12 3 * * * /opt/tidy", dialect="kubernetes").expression == "12 3 * * *"


@pytest.mark.parametrize(
    ("paste", "variable", "inline"),
    [
        ("CRON_TZ=Asia/Seoul 12 3 * * * /a", "CRON_TZ", True),
        ("CRON_TZ=Asia/Seoul\n12 3 * * * /a", "CRON_TZ", False),
        ("TZ=Asia/Seoul\n12 3 * * * /a", "TZ", False),
        ("12 3 * * * /a", None, False),
    ],
)
def test_a_zone_variable_and_the_command_are_kept_for_the_warnings(paste, variable, inline):
    reading = read_paste(paste)
    assert (reading.zone_prefix, reading.zone_prefix_inline) == (variable, inline)
    assert reading.command == "/a"


@pytest.mark.parametrize(
    "paste",
    [
        "1 1 * * * /a\n2 2 * * * /b",
        "1 1 * * * # one\n2 2 * * * # another",
        "[Timer]\nOnCalendar=01:00\n[Timer]\nOnCalendar=02:00",
        "- cron: '1 1 * * *'\n- cron: '2 2 * * *'",
        '["1 1 * * *", "2 2 * * *"]',
        "# a long file\n" * MAX_PASTE,
    ],
    ids=range(6),
)
def test_several_schedules_are_noticed(paste):
    assert holds_several(paste)


def test_the_lines_of_a_jenkins_trigger_are_one_schedule():
    assert not holds_several("1 1 * * *\n2 2 * * *", DIALECTS["jenkins"])


@pytest.mark.parametrize("dialect", [None, "unix", "fugit"])
@pytest.mark.parametrize(
    ("paste", "zone"),
    [
        ("runs at 0 9 * * * America/Los_Angeles", "America/Los_Angeles"),
        ("I am using cron 0 9 * * * America/Los_Angeles", "America/Los_Angeles"),
        ("We use `0 9 * * *` in Asia/Seoul, every day.", "Asia/Seoul"),
        ("runs at 0 9 * * * (Asia/Seoul).", "Asia/Seoul"),
        ("runs at 0 9 * * * Scripts/Backup", "UTC"),
    ],
)
def test_a_zone_after_the_fields_counts_in_prose(paste, zone, dialect):
    found = explain(paste, dialect=dialect)
    assert (found.expression, found.timezone) == ("0 9 * * *", zone)


@pytest.mark.parametrize("dialect", [None, "unix"])
def test_a_zone_after_the_fields_is_no_command(dialect):
    assert explain("0 9 * * 1 Europe/Oslo", dialect).timezone == "Europe/Oslo"


@pytest.mark.parametrize("dialect", [None, "unix"])
@pytest.mark.parametrize(
    ("written", "first_run"),
    [
        ("UTC+2", "07:00"),
        ("[CET]", "08:00"),
        ("- CET", "08:00"),
        ("in Europe/Paris", "08:00"),
        ("(Berlin time)", "08:00"),
        ("Eastern Time", "14:00"),
        ("est", "14:00"),
        ("(GMT-3)", "12:00"),
        ("EST", "14:00"),
        ("(CET)", "08:00"),
        ("+05:30", "03:30"),
    ],
)
def test_an_offset_or_abbreviation_after_the_fields_is_a_zone(written, first_run, dialect):
    found = explain(f"0 9 * * 1-5 {written}", dialect, after="2027-01-04T00:00Z")
    assert f"{found.runs[0].utc:%d %H:%M}" == f"04 {first_run}"


def test_an_ambiguous_zone_after_the_fields_is_refused():
    error = refusal(paste := "0 9 * * * IST")
    assert (error.code, paste[slice(*error.span)]) == ("unknown-timezone", "IST")
    assert "Asia/Kolkata" in error.message
    assert refusal("0 9 * * * (CET)", "kubernetes").code == "trailing-text"


def test_a_pasted_program_may_have_lost_some_of_its_imports():
    found = explain("from shop import tasks\nwhen = crontab(minute=0, hour=1)")
    assert (found.expression, found.dialect) == ("0 1 * * *", "celery")


def test_a_guessed_value_that_few_schedulers_take_is_explained_but_fails_no_check():
    error = refusal(paste := 'schedule: "0 24 * * *"')
    assert (error.code, error.fix) == ("out-of-range", None)
    assert check_text(paste, "a.yml").schedules[0].status == "unchecked"


def test_a_misspelt_zone_after_the_fields_is_no_command():
    error = refusal(paste := "0 9 * * * America/NewYork")
    assert (error.code, paste[slice(*error.span)]) == ("unknown-timezone", "America/NewYork")
    assert "America/New_York" in error.message
    assert explain("0 9 * * * europe/oslo").timezone == "Europe/Oslo"
    assert explain("0 9 * * * us/report.sh").timezone == "UTC"


def test_a_phrase_alone_is_read_if_fugit_is_chosen():
    assert explain("every 30m", "fugit").expression == "*/30 * * * *"
