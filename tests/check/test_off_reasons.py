"""A job that is off says why."""

import pytest

from explainer import explain

CRONJOB = "kind: CronJob\nspec:\n  schedule: '@daily'\n"
RULE = 'resource "aws_cloudwatch_event_rule" "a" {\n  schedule_expression = "rate(1 day)"\n  %s\n}'
CHART = {
    "Chart.yaml": "name: a",
    "values.yaml": "enabled: false",
    "templates/a.yaml": "{{- if .Values.enabled }}\n" + CRONJOB + "{{- end }}\n",
}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.yaml": CRONJOB + "  suspend: true"}, "“suspend: true”"),
        ({"a.tf": RULE % "count = 0"}, "“count = 0”"),
        ({"a.tf": RULE % 'state = "DISABLED"'}, "“state: DISABLED”"),
        ({"a.yaml": "job:\n  cron: 0 1 * * *\n  enabled: false"}, "“enabled: false”"),
        ({"a.yaml": "job:\n  cron: 0 1 * * *\n  paused: true"}, "“paused: true”"),
        ({"a.yaml": "- cron: {name: a, job: b, hour: 1, disabled: yes}"}, "“disabled: true”"),
        ({"A.java": 'class A { @Scheduled(cron = "-") void a() {} }'}, '“cron = "-"”'),
        (
            {"a.sql": "select cron.schedule('a', '0 1 * * *', 'b');\nselect cron.unschedule('a');"},
            "later statement",
        ),
        (CHART, "chart's values"),
    ],
)
def test_a_files_job_names_what_switches_it_off(checked, files, reason):
    (finding,) = checked(files).findings
    assert finding.disabled
    assert reason in finding.off_reason


def test_a_live_job_has_no_reason(checked):
    (finding,) = checked({"a.yaml": CRONJOB + "  suspend: false"}).findings
    assert (finding.disabled, finding.off_reason) == (False, None)


def test_a_pasted_comment_is_off_because_it_is_one():
    assert "commented out" in explain("# 0 1 * * * /opt/a").warnings[0].message
