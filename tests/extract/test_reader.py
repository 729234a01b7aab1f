"""Each kind of file is read in its own dialect and zone."""

import pytest

from explainer import ScheduleError, check_text, explain
from explainer.usecases.check import MAX_SCHEDULES, MAX_TEXT

AFTER = "2027-01-04T00:00:00Z"


def table(text, filename=None, **options):
    """Line, then expression, dialect and zone, or status and cause."""
    return [
        (f.line, f.status, f.error.code)
        if f.error
        else (f.line, f.expression, f.dialect, f.timezone)
        for f in check_text(text, filename, after=AFTER, **options).schedules
    ]


def warnings(text, filename):
    return [[w.code for w in f.warnings] for f in check_text(text, filename, after=AFTER).schedules]


FILES = {
    "crontab": (
        """# m h dom mon dow
MAILTO = ops@example.com
12 3 * * * /opt/tidy
0 0 * * /opt/tidy
0 0 12 * * ? /opt/tidy
  --second-half
0 5 * * *
{{ minute }} 3 * * * /opt/tidy
0 9–17 * * * /opt/tidy
CRON_TZ=Asia/Seoul
@daily /opt/tidy
TZ=UTC 0 5 * * * /opt/tidy
""",
        [
            (3, "12 3 * * *", "unix", "UTC"),
            (4, "error", "missing-fields"),
            (5, "error", "extra-field"),
            (6, "error", "unreadable-line"),
            (7, "error", "missing-command"),
            (8, "unchecked", "placeholder"),
            (9, "error", "bad-character"),
            (11, "@daily", "unix", "Asia/Seoul"),
            (12, "error", "zone-prefix"),
        ],
    ),
    "etc/cron.d/shop": (
        "1 1 * * * root /opt/tidy\n1 1 * * * /opt/tidy\n1 1 * * * cd /opt\n1 1 * * * root\n",
        [
            (1, "1 1 * * *", "unix", "UTC"),
            (2, "error", "missing-user"),
            (3, "error", "missing-user"),
            (4, "error", "missing-command"),
        ],
    ),
    ".github/workflows/night.yml": (
        """on:
  schedule:
    - cron: '12 3 * * *'
      timezone: Asia/Seoul
    - cron: 12 4 * * *
    - cron: "@daily"
    - cron: ${{ vars.WHEN }}
    - cron:"12 5 * * *"
jobs:
  a:
    steps:
      - run: |
          - cron: '0 99 * * *'
""",
        [
            (3, "12 3 * * *", "github", "Asia/Seoul"),
            (5, "12 4 * * *", "github", "UTC"),
            (6, "error", "no-aliases"),
            (7, "unchecked", "placeholder"),
            (8, "error", "misplaced-schedule"),
        ],
    ),
    "no-dash.yml": (
        "on:\n  schedule:\n    cron: '1 1 * * *'\n",
        [(3, "error", "misplaced-schedule")],
    ),
    "star.yml": ("on:\n  schedule:\n    - cron: */5 * * * *\n", [(3, "error", "star-in-yaml")]),
    "tab.yml": ("on:\n schedule:\n\t- cron: '1 1 * * *'\n", [(3, "error", "bad-syntax")]),
    "jobs.yaml": (
        """spec:
  timeZone: Asia/Seoul
  schedule: &night "12 3 * * *"
  schedulerName: default
kind: CronJob
---
items:
- {kind: CronJob, spec: {schedule: 0 0 * * 7}}
- {kind: CronJob, spec: {schedule: every day}}
- {kind: Other, spec: {schedule: weekly, sizes: 1 2 3 4 5}}
""",
        [
            (3, "12 3 * * *", "kubernetes", "Asia/Seoul"),
            (8, "error", "out-of-range"),
            (9, "error", "field-count"),
        ],
    ),
    "templates/job.yaml": (
        """{{- if .Values.on }}
kind: CronJob
spec:
  schedule: {{ .Values.when | quote }}
---
kind: CronJob
spec:
  timeZone: {{ .Values.zone }}
  schedule: "12 3 * * *"
{{- end }}
""",
        [(4, "unchecked", "placeholder"), (9, "unchecked", "zone-placeholder")],
    ),
    "main.tf": (
        """resource "aws_scheduler_schedule" "a" {
  description = "Such as cron(0 99 * * ? *)"
  schedule_expression = "cron(12 3 * * ? *)"
  schedule_expression_timezone = "Asia/Seoul"
}
resource "aws_cloudwatch_event_rule" "b" { schedule_expression = var.when }
# schedule_expression = "cron(0 99 * * ? *)"
resource "google_cloud_scheduler_job" "c" { schedule = var.on ? "12 3 * * 7" : var.when }
resource "google_cloud_scheduler_job" "d" { schedule = "every 5 minutes" }
resource "aws_ssm_maintenance_window" "e" { schedule = "cron(0 12 3 ? * SUN *)" }
""",
        [
            (3, "12 3 * * ? *", "eventbridge", "Asia/Seoul"),
            (6, "unchecked", "placeholder"),
            (8, "12 3 * * 7", "cloud-scheduler", "UTC"),
            (9, "unchecked", "own-syntax"),
            (10, "unchecked", "own-syntax"),
        ],
    ),
    "stack.yaml": (
        """A: {Type: "AWS::Events::Rule", Properties: {ScheduleExpression: !Ref When}}
B: {Type: "AWS::Events::Rule", Properties: {ScheduleExpression: !If [P, rate(1 day), !Ref W]}}
C: {Type: "AWS::Events::Rule", Properties: {ScheduleExpression: !Join ["", [!Ref A, " * * ? *)"]]}}
D: {Type: "AWS::Events::Rule", Properties: {ScheduleExpression: "12 3 * * ? *"}}
""",
        [
            (1, "unchecked", "placeholder"),
            (2, "rate(1 day)", "eventbridge", "UTC"),
            (3, "unchecked", "placeholder"),
            (4, "error", "wrapper-needed"),
        ],
    ),
    "stack.json": (
        '{"A": {"Type": "AWS::Events::Rule", "Properties": {"ScheduleExpression": {"Ref": "W"}}},'
        "\n"
        '"B": {"ScheduleExpression": "rate(1 day)"}}',
        [(1, "unchecked", "placeholder"), (2, "rate(1 day)", "eventbridge", "UTC")],
    ),
    "serverless.yml": (
        """events:
  - schedule: ${self:custom.when}
  - schedule:
      rate:
        - cron(12 3 * * ? *)
      timezone: Asia/Seoul
      method: scheduler
""",
        [(2, "unchecked", "placeholder"), (5, "12 3 * * ? *", "eventbridge", "Asia/Seoul")],
    ),
    "Jobs.java": (
        """/** Isn't @Scheduled(cron = "0 99 * * * *") */
class Jobs {
  @Scheduled(zone = "Asia/Seoul",
      cron = "0 12 3 * * *") void a() { pool.schedule(task, 5); }
  // @Scheduled(cron = "0 99 * * * *")
  @Scheduled(cron = "${when}") void b() {}
  @Scheduled(cron = "-") void c() {}
  @Scheduled(cron = "12 3 * * *") void d() {}
}
""",
        [
            (4, "0 12 3 * * *", "spring", "Asia/Seoul"),
            (6, "unchecked", "placeholder"),
            (7, None, "spring", None),
            (8, "error", "field-count"),
        ],
    ),
    "Quarkus.kt": (
        'import io.quarkus.scheduler.Scheduled\n@Scheduled(cron = "0 12 3 ? * 2")\n',
        [(2, "0 12 3 ? * 2", "quartz", "UTC")],
    ),
    "Jenkinsfile": (
        """triggers {
  cron('''H 3 * * *
          H 99 * * *''')
  pollSCM 'H/15 * * * *'
  pollSCM('')
  cron(WHEN)
}
""",
        [
            (3, "error", "out-of-range"),
            (4, "H/15 * * * *", "jenkins", "UTC"),
            (6, "unchecked", "placeholder"),
        ],
    ),
    "tidy.timer": (
        "[Timer]\nOnCalendar=gone\nOnCalendar=\n;OnCalendar=x\nOnCalendar=Sat 3:12 Asia/Seoul\n"
        "OnCalendar=*:*/5\n",
        [(5, "Sat 3:12 Asia/Seoul", "systemd", "Asia/Seoul"), (6, "error", "bad-calendar-part")],
    ),
    "config/_production.json": (
        """{"cron": {"timezone": "Asia/Seoul", "jobs": [
  {"config": "0 0/60 * * * ?", "params": {"timezone": "other"}},
  {"config": "12 3 * * *", "timezone": "UTC"},
  {"config": "0 12 3 * * 1", "dialect": "spring"}]}}
""",
        [
            (2, "0 0/60 * * * ?", "runner", "Asia/Seoul"),
            (3, "12 3 * * *", "unix", "UTC"),
            (4, "0 12 3 * * 1", "spring", "Asia/Seoul"),
        ],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_schedule_in_a_file_is_found(name):
    text, expected = FILES[name]
    assert table(text, name) == expected
    assert table("\ufeff" + text.replace("\n", "\r\n").rstrip(), name) == expected


@pytest.mark.parametrize(
    "name", ["main.tf", "serverless.yml", "Jobs.java", "config/_production.json"]
)
def test_a_pasted_file_needs_no_name(name):
    text, expected = FILES[name]
    assert table(text) == expected


def test_a_pasted_crontab_is_held_to_the_rules_of_a_file():
    assert table("daily /z\n12 3 * * * /a\n5 /b\n0 9–17 * * * /c") == [
        (1, "error", "unreadable-line"),
        (2, "12 3 * * *", "unix", "UTC"),
        (3, "error", "missing-fields"),
        (4, "0 9-17 * * *", "unix", "UTC"),
    ]


@pytest.mark.parametrize(
    "text", ["0 5 * * * /a\n0 6 * * *\ndaily /opt/x\n", "0 0 * * /a\ndaily /opt/x\n"]
)
def test_a_pasted_crontab_agrees_with_its_file(text):
    assert table(text) == table(text, "crontab")
    assert table(f"$ crontab -l\n{text}")[-1][1:] == ("error", "unreadable-line")


def test_the_given_zone_is_the_machines_and_moves_no_cloud_schedule():
    assert table("1 1 * * * /a", "crontab", timezone="Asia/Seoul")[0][3] == "Asia/Seoul"
    assert table("- cron: '1 1 * * *'", timezone="Asia/Seoul")[0][3] == "UTC"


def test_windows_line_ends_are_a_warning_in_a_crontab_only():
    text = "1 1 * * * /a\r\n1 2 * * * /b\r\n"
    assert warnings(text, "crontab") == [["windows-line-ends"], []]
    assert warnings(text, None) == [[], []]


def test_a_comment_silences_one_warning_on_one_line():
    code = warnings("*/45 * * * * /a", "crontab")[0][0]
    text = (
        f"*/45 * * * * /a %x # cron-explainer: ignore {code}\n*/45 * * * * /b\n"
        "# cron-explainer: ignore\n*/45 * * * * /c %x\n"
    )
    assert warnings(text, "crontab") == [["unescaped-percent"], [code], []]


def test_an_error_is_silenced_only_by_its_own_code():
    line = "0 99 * * * /a # cron-explainer: ignore"
    text = f"{line}\n{line} out-of-range"
    assert [status for _, status, _ in table(text, "crontab")] == ["error", "unchecked"]


def test_text_that_is_not_utf_8_is_not_passed_over():
    text = "on:\n  schedule:\n  - cron: '1 1 * * *'".encode("utf-16").decode(errors="replace")
    assert table(text, "a.yml") == [(1, "error", "not-text")]


def test_aliases_are_never_expanded():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 60)]
    text = "\n".join(["l0: &l0 '1 1 * * *'", *levels, "kind: CronJob", "spec: {schedule: *l0}"])
    assert table(text, "a.yml") == [(62, "1 1 * * *", "kubernetes", "UTC")]


def test_deep_nesting_is_refused():
    text = "kind: CronJob\nspec: {schedule: '1 1 * * *'}\na: " + "[" * 20_000
    assert (3, "error", "bad-syntax") in table(text, "a.yml")


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("#" * (MAX_TEXT + 1), {}, "too-long"),
        ("1 1 * * * /a\n" * (MAX_SCHEDULES + 1), {}, "too-many-schedules"),
        ("1 1 * * * /a", {"timezone": "Asia/Soul"}, "unknown-timezone"),
    ],
    ids=range(3),
)
def test_a_limit_or_a_bad_option_is_an_error_in_words(text, options, code):
    with pytest.raises(ScheduleError) as caught:
        check_text(text, "crontab", **options)
    assert caught.value.code == code
    assert caught.value.message


@pytest.mark.parametrize("zone", ["Europe/Amsterdam", "America/Santiago", "Australia/Lord_Howe"])
def test_a_file_gets_the_warnings_and_the_run_that_explain_gives(zone):
    lines = ["30 2 * * *", "0 * * * *", "*/45 0-3 * * 0", "0 0 1 * 1", "0 0 * * */2", "0 23 * * 6"]
    codes = set()
    for line in lines:
        for dialect, name, text in [
            ("unix", "crontab", f"{line} /opt/a\n"),
            ("kubernetes", "a.yml", f"kind: CronJob\nspec: {{schedule: '{line}'}}"),
        ]:
            (found,) = check_text(text, name, timezone=zone, after=AFTER).schedules
            explained = explain(line, dialect, zone, after=AFTER, count=1)
            assert (found.warnings, found.next_run) == (explained.warnings, explained.runs[0].local)
            codes |= {warning.code for warning in found.warnings}
    assert len(codes) > 3


def test_a_zones_letter_case_where_it_is_not_known_to_matter(listed):
    files = {"a.yml": "on:\n  schedule:\n  - {cron: 1 1 * * *, timezone: asia/seoul}\n"}
    assert listed(files) == ["GitHub Actions | 1 1 * * * | Asia/Seoul"]


def test_calls_that_are_nested_too_deeply_are_refused(checked):
    start = "from celery.schedules import crontab\n"
    files = {"deep.py": start + "crontab(" * 1000, "flat.py": start + "crontab(minute=0)\n" * 60}
    checker = checked(files)
    assert [each.code for each in checker.skipped] == ["too-deep"]
    assert len(checker.findings) == 60
