"""A value in a configuration file is stated, assumed or unknown, and the report says which."""

import json
from pathlib import Path

import pytest

from explainer import check_text
from tests.extract.manifests import CHART, RULE, cron_job, named_job, stack

CONDITION = "This schedule applies only under a condition, which is assumed to hold."
AT = "1 1 * * *"
TEMPLATE = {"templates/a.yaml": cron_job("schedule: {{ .Values.at | quote }}")}
TASK = {"roles/a/tasks/main.yml": '- cron: {job: a, minute: 1, hour: "{{ h }}"}\n'}


def default(name, value=None):
    which = f", which is “{value}”" if value else ""
    return f"This assumes the default of “{name}”{which}. A deployment can override it."


def chart(values, template):
    return CHART | {"values.yaml": values, "templates/a.yaml": template}


def under(condition, *settings):
    return f"{{{{- if {condition} }}}}\n{cron_job(f'schedule: {AT}', *settings)}{{{{- end }}}}\n"


@pytest.mark.parametrize(
    ("files", "assumed"),
    [
        ({"a.yaml": cron_job(f"schedule: {AT}")}, []),
        ({"a.yaml": cron_job(f"schedule: ${{AT:-{AT}}}")}, [default("AT", AT)]),
        ({"a.yaml": cron_job(f"schedule: {AT}", "timeZone: ${Z:-UTC}")}, [default("Z", "UTC")]),
        ({"a.yaml": cron_job(f"schedule: {AT}", "suspend: ${OFF}")}, [CONDITION]),
        ({"a.yaml.j2": cron_job(f"schedule: {{{{ a | default('{AT}') }}}}")}, [default("a", AT)]),
        (
            {"a.yaml": cron_job(f'schedule: {{{{ .Values.a | default "{AT}" | quote }}}}')},
            [default(".Values.a", AT)],
        ),
        (CHART | TEMPLATE | {"values.yaml": f"at: {AT}"}, [default(".Values.at", AT)]),
        (chart("a: true", under(".Values.a")), []),
        (chart("a: false", under(".Values.a")), [default(".Values.a", "false")]),
        (chart("stage: ''", under('eq .Values.stage "live"')), [CONDITION]),
        (chart("a: 1", under('eq .Values.stage "live"')), [CONDITION]),
        (chart("a: 1", under('.Capabilities.APIVersions.Has "a"')), [CONDITION]),
        ({"a.tf": 'locals { a = "rate(1 day)" }\n' + RULE.format("local.a")}, []),
        (
            {"a.tf": 'variable "a" { default = "rate(1 day)" }\n' + RULE.format("var.a")},
            [default("var.a", "rate(1 day)")],
        ),
        ({"a.tf": RULE.format('"rate(1 day)"\n  count = var.on ? 1 : 0')}, [CONDITION]),
        (
            {
                "a.yaml": stack(
                    "Parameters: {At: {Type: String, Default: rate(1 day)}}",
                    ["ScheduleExpression: !Ref At"],
                )
            },
            [default("At", "rate(1 day)")],
        ),
        (TASK | {"roles/a/defaults/main.yml": "h: 3"}, [default("h", "3")]),
        (TASK | {"roles/a/vars/main.yml": "h: 3"}, []),
        (
            {
                "roles/a/tasks/main.yml": "- {include_tasks: b.yml, when: c}",
                "roles/a/tasks/b.yml": "- cron: {job: a, minute: 1}",
            },
            [CONDITION],
        ),
        ({"a.pp": "class a ($m = 1) {\n  cron { 'a':\n minute => $m }\n}"}, [default("$m", "1")]),
        (
            {
                "attributes/default.rb": "default['m'] = '1'",
                "recipes/a.rb": "cron 'a' do\n  minute node['m']\n  command 'b'\nend\n",
            },
            [default("node.m", "1")],
        ),
        ({"a.yml": "- cron: {job: a, minute: 1}\n  when: a is defined\n"}, [CONDITION]),
    ],
)
def test_what_a_job_assumes(checked, files, assumed):
    (finding,) = checked(files).findings
    assert (finding.status, finding.assumed) == ("ok", assumed)
    assert finding.disabled == ("false" in "".join(assumed))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.yaml": cron_job("schedule: ${AT}")}, "The value of “AT” is needed."),
        ({"a.tf": RULE.format('"cron(${var.at})"')}, "The value of “var.at” is needed."),
        ({"a.yaml": stack("", ["ScheduleExpression: !Ref At"])}, "The value of “At” is needed."),
        (
            TASK | {"roles/a/defaults/main.yml": "h: 3", "group_vars/db.yml": "h: 4"},
            "The value of “h” is needed.",
        ),
        (
            CHART | TEMPLATE,
            "The value of “.Values.at” is needed. "
            "For an exact answer, run: helm template . | cron-explainer check -",
        ),
        (
            {
                "a.yaml": named_job("a", f"schedule: {AT}"),
                "kustomization.yaml": "resources: [a.yaml]\ntransformers: [missing.yaml]",
            },
            "This job depends on something that is not evaluated. "
            "For an exact answer, run: kustomize build . | cron-explainer check -",
        ),
    ],
)
def test_an_unchecked_job_says_what_it_needs(checked, files, message):
    (finding,) = checked(files).findings
    assert (finding.status, finding.error.message) == ("unchecked", message)


def test_a_default_that_is_no_time_stays_private(checked):
    files = chart("key: hunter2", under('eq .Values.key "other"'))
    assert checked(files).findings[0].assumed == [default(".Values.key")]
    report = check_text(f"JOB_CRON=${{LINE:-{AT} /bin/login hunter2}}")
    assert report.schedules
    assert "hunter2" not in repr(report)


def test_a_file_of_values_that_switches_a_job_on(checked):
    files = chart("enabled: false", under(".Values.enabled")) | {"values-b.yaml": "enabled: true"}
    found = {Path(each.file).name: each.disabled for each in checked(files).findings}
    assert found == {"a.yaml": True, "values-b.yaml": False}


def test_values_that_no_template_is_seen_to_use_get_kubernetes_rules(listed):
    values = "a: {schedule: 1 1 * * 7}\nenv: {schedule: 2 1 * * 7}\nb: {cron: 0 3 1 * * *}\n"
    template = cron_job('schedule: {{ include "at" . }}')
    assert listed(chart(values, template)) == [
        "Kubernetes | 1 1 * * 7 | out-of-range",
        "? | 2 1 * * 7",
        "? | 0 3 1 * * *",
        "Kubernetes | placeholder",
    ]
    assert listed(chart(values, "kind: Service"))[0] == "? | 1 1 * * 7"


def test_a_helm_release(listed):
    values = {
        "a": {"cronjob": {"schedule": "1 1 * * 7"}},
        "b": {"cronjob": {"schedule": "2 1 * * *", "timeZone": "Asia/Seoul", "suspend": True}},
        "c": {"schedule": "3 1 * * 7"},
    }
    release = f"kind: HelmRelease\nspec:\n  values: {json.dumps(values, indent=3)}"
    assert listed({"a.yaml": release}) == [
        "Kubernetes | 1 1 * * 7 | out-of-range",
        "Kubernetes | 2 1 * * * | Asia/Seoul | off",
        "? | 3 1 * * 7",
    ]


def test_for_each_gives_one_job_for_each_member(checked):
    members = "".join(f'j{n} = {{ schedule = "rate({n + 2} days)" }}\n' for n in range(1000))
    files = {
        "a.tf": RULE.format("each.value.schedule\n  for_each = local.jobs"),
        "b.tf": f"locals {{\n  jobs = {{\n{members}  }}\n}}\n",
    }
    found = [each.expression for each in checked(files).findings]
    assert found == [f"rate({n + 2} days)" for n in range(1000)]


def test_each_named_file_of_variables_gives_its_job_once(checked):
    files = {
        "app/a.tf": RULE.format("var.at") + RULE.format('"rate(9 days)"\n  name = var.at'),
        "app/b.tf": 'variable "at" {\n  default = "rate(1 day)"\n}\n',
        "envs/dev.tfvars": 'at = "rate(2 days)"\n',
        "envs/live.tfvars": 'at = "0 8 * * *"\n',
    }
    found = [(Path(f.file).name, f.dialect, f.status) for f in checked(files).findings]
    assert sorted(found) == [
        ("a.tf", "eventbridge", "ok"),
        ("dev.tfvars", "eventbridge", "ok"),
        ("live.tfvars", "eventbridge", "error"),
    ]


def test_a_template_that_ansible_installs_as_a_crontab(listed):
    files = {
        "tasks/main.yml": "- template: {src: tidy.j2, dest: /etc/cron.d/tidy}\n",
        "templates/tidy.j2": "1 1 * * * root /bin/tidy {{ depth }}\n",
    }
    assert listed(files) == ["Unix cron | 1 1 * * *"]
