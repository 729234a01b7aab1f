from tests.extract.manifests import cron_job


def test_an_openshift_template(listed):
    files = {
        "a.yaml": "objects:\n- kind: CronJob\n  spec: {schedule: '${AT}', timeZone: '${IN}'}\n"
        "parameters:\n- {name: AT, value: 1 1 * * *}\n- {name: IN, value: Asia/Seoul}\n"
    }
    assert listed(files) == ["Kubernetes | 1 1 * * * | Asia/Seoul"]


def test_values_that_another_tool_fills_in(listed):
    files = {
        "a.yaml": cron_job("schedule: CRON_SCHEDULE"),
        "b.yaml": cron_job("schedule: 1 1 * * *", "timeZone: #@ data.values.zone"),
        "c/Chart.yaml": "name: c\n",
        "c/values.yaml": "jobs: {a: {at: 2 1 * * *}}\n",
        "c/templates/_a.tpl": '{{ define "zone" }}timeZone: Asia/Seoul{{ end }}\n',
        "c/templates/a.yaml": cron_job(
            'schedule: {{ dig "a" "at" "@daily" .Values.jobs }}', '{{ include "zone" . }}'
        ),
    }
    assert listed(files) == [
        "Kubernetes | placeholder",
        "Kubernetes | 1 1 * * * | zone-placeholder",
        "Kubernetes | 2 1 * * * | zone-placeholder",
    ]


def test_a_cronjobs_zone(listed):
    files = {
        "a.yml": "---\n".join(
            cron_job("schedule: 1 1 * * *", zone)
            for zone in (
                "timezone: Asia/Seoul",
                "timeZone: asia/seoul",
                "timeZone: ''",
                "timeZone:",
            )
        )
    }
    assert listed(files) == [
        "Kubernetes | 1 1 * * * | zone-not-read",
        "Kubernetes | 1 1 * * * | unknown-timezone",
        "Kubernetes | 1 1 * * * | unknown-timezone",
        "Kubernetes | 1 1 * * *",
    ]


def test_a_suspended_cronjob_and_a_patch_without_a_schedule(listed):
    files = {"a.yml": cron_job("schedule: 0 0 30 2 *", "suspend: true"), "b.yml": cron_job("a: 1")}
    assert listed(files) == ["Kubernetes | 0 0 30 2 * | off"]
