"""The whole text of a file gets the same answer from `explain` and from `check_text`."""

import pytest

from explainer import ScheduleError, check_text, explain
from tests.extract import test_pastes, test_reader
from tests.extract.source import test_programs

AFTER = "2027-01-04T00:00:00Z"
CRON_JOB = (
    "apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  name: a\nspec:\n  schedule: 0 9 * * *\n"
)
AWS = (
    "Resources:\n  A:\n    Type: AWS::{}\n    Properties:\n      ScheduleExpression: {}\n      {}\n"
)

# The file's name and text; then its scheduler (`?` if guessed), zone, next run and warnings.
EXAMPLES = [
    (
        "crontab",
        "MAILTO=a\n# every hour\n0 10 * * * /a\n",
        "unix UTC 01-04T10:00 comment-disagrees",
    ),
    ("crontab", "# cron-explainer: ignore\n* 9 * * * /a\n", "unix UTC 01-04T09:00"),
    ("a.yaml", f"{CRON_JOB}  timeZone: Europe/Berlin\n", "kubernetes Europe/Berlin 01-04T09:00"),
    (
        "a.yaml",
        f"{CRON_JOB}  timezone: Europe/Berlin\n",
        "kubernetes UTC 01-04T09:00 zone-not-read",
    ),
    ("a.yaml", f"{CRON_JOB}  suspend: true\n", "kubernetes UTC off switched-off"),
    (
        "a.yaml",
        "kind: CronWorkflow\nspec:\n  schedule: 0 9 * * *\n  timezone: Asia/Dubai\n",
        "kubernetes Asia/Dubai 01-04T09:00",
    ),
    (
        ".github/workflows/a.yml",
        "on:\n  schedule:\n    - cron: '7 9 * * 2'\n      timeZone: Asia/Dubai\njobs: {}\n",
        "github UTC 01-05T09:07 zone-not-read",
    ),
    (
        "a.yaml",
        AWS.format("Events::Rule", "cron(0 9 * * ? *)", "State: DISABLED"),
        "eventbridge UTC off switched-off",
    ),
    (
        "a.yaml",
        AWS.format("Scheduler::Schedule", "cron(0 9 * * ? *)", "StartDate: 2027-02-01T00:00:00Z"),
        "eventbridge UTC 02-01T09:00",
    ),
    (
        "main.tf",
        'variable "at" {\n  default = "0 9 * * 2"\n}\n'
        'resource "google_cloud_scheduler_job" "a" {\n  schedule = var.at\n'
        '  time_zone = "Asia/Dubai"\n}\n',
        "cloud-scheduler Asia/Dubai 01-05T09:00",
    ),
    (
        "tasks/main.yml",
        "- name: Tidy\n  ansible.builtin.cron:\n    minute: '5'\n    hour: '2'\n    job: /a\n",
        "unix UTC 01-04T02:05",
    ),
    (
        "a.pp",
        "cron { 'a':\n  command => '/a',\n  hour => 3,\n}\n",
        "unix UTC 01-04T03:00 stray-star",
    ),
    ("a.rb", "cron 'a' do\n  minute '2'\n  hour '3'\n  command 'a'\nend\n", "unix UTC 01-04T03:02"),
    (
        "a.timer",
        "[Timer]\nOnCalendar=Tue 09:00\nRandomizedDelaySec=1h\n",
        "systemd UTC 01-05T09:00 random-delay",
    ),
    (
        "Dockerfile",
        "FROM alpine\nRUN echo '0 9 * * * /a' >> /etc/crontabs/root\n",
        "busybox UTC 01-04T09:00",
    ),
    ("a.sh", "kubectl create cronjob a --schedule='0 9 * * *'\n", "kubernetes UTC 01-04T09:00"),
    ("Jenkinsfile", "pipeline {\n  triggers { cron('0 9 * * *') }\n}\n", "jenkins UTC 01-04T09:00"),
    ("wrangler.toml", '[triggers]\ncrons = ["0 9 * * TUE"]\n', "cloudflare UTC 01-05T09:00"),
    (
        "vercel.json",
        '{"crons": [{"path": "/a", "schedule": "0 9 * * *"}]}',
        "vercel UTC 01-04T09:00",
    ),
    (
        "config/schedule.yml",
        "tidy:\n  cron: every day at 5pm\n  class: TidyJob\n",
        "fugit UTC 01-04T17:00",
    ),
    (
        "jobs.xml",
        '<beans>\n<task:scheduled ref="a" method="b" cron="0 0 9 * * TUE"/>\n</beans>\n',
        "spring UTC 01-05T09:00",
    ),
    (
        "dag.py",
        "from airflow import DAG\nfrom datetime import datetime\n"
        "DAG('a', schedule_interval='0 9 * * *', start_date=datetime(2027, 2, 1))\n",
        "airflow UTC 02-02T09:00",
    ),
    (
        "app.properties",
        "shop.tidy.cron=0 0 9 * * *\nshop.zone=Asia/Dubai\nother.zone=Asia/Seoul\n",
        "? Asia/Dubai 01-04T09:00",
    ),
]


def summary(answer, next_run):
    when = "off" if answer.disabled else f"{next_run:%m-%dT%H:%M}" if next_run else "none"
    codes = [each.code for each in answer.warnings if each.code != "example-runs"]
    return " ".join(["?" if answer.guessed else answer.dialect, answer.timezone, when, *codes])


def explained(text):
    answer = explain(text, after=AFTER, count=1)
    return summary(answer, answer.runs[0].local if answer.runs else None)


def checked(text, name=None):
    findings = check_text(text, name, after=AFTER).schedules
    return [
        each.error.code
        if each.error
        else summary(each, each.next_run)
        if each.expression
        else "no-schedule"
        for each in findings
    ]


@pytest.mark.parametrize(("name", "text", "wanted"), EXAMPLES)
def test_a_file_and_its_paste_get_the_right_answer(name, text, wanted):
    assert checked(text, name) == checked(text) == [wanted]
    assert explained(text) == explained(text.replace("\n", "\r\n")) == wanted


def test_a_second_job_changes_nothing_about_the_first():
    first = f"{CRON_JOB}  timezone: Europe/Berlin\n"
    assert checked(f"{first}---\n{CRON_JOB}")[0] == explained(first)


def test_every_other_example_gets_one_answer():
    pastes = (*test_pastes.CRONTAB_LINES, *test_pastes.CONFIG, *test_pastes.CODE)
    texts = [row[0] for row in (*pastes, *test_pastes.COMMANDS, *test_reader.FILES.values())]
    texts += [text for row in test_programs.ONE_FILE for text in row.values[0].values()]
    with_runs = 0
    for text in texts:
        findings = checked(text)
        try:
            answer = explained(text)
        except ScheduleError as error:
            answer = error.code
        if len(findings) == 1 and findings != ["zone-placeholder"]:
            assert findings == [answer], text
            with_runs += " " in answer
        elif len(findings) > 1:
            assert answer == "several-schedules", text
    assert with_runs > 80
