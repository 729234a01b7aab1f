def test_a_command_in_a_workflows_step_and_a_timer_in_json(listed):
    files = {
        "a.yml": "steps:\n- run: kubectl create cronjob a --schedule='1 1 * * *'\n",
        "b.json": '{"units": [{"name": "a.timer", "contents": "[Timer]\\nOnCalendar=4:00"}]}',
    }
    assert listed(files) == ["Kubernetes | 1 1 * * *", "systemd | 4:00"]


def test_files_in_quoted_strings_as_kubectl_prints_them(listed):
    files = {
        "a.yml": 'kind: ConfigMap\ndata:\n  a.env: "A=b\\nA_CRON=1 1 * * *\\n"\n'
        '  crontab: "2 1 * * * /a\\n3 1 * * * /b\\n4 1 * * * /c\\n"'
    }
    assert listed(files) == [
        "? | 1 1 * * *",
        *(f"Unix cron | {minute} 1 * * *" for minute in (2, 3, 4)),
    ]


def test_files_within_yaml(listed):
    files = {
        "a.yml": "data:\n  a.properties: |\n    a.cron=1 1 * * *\n    b=2\n",
        "b.yml": "helm:\n  values: |\n    a:\n      enabled: false\n"
        "      job: {schedule: 2 1 * * *}\n",
        "c.yml": "units:\n- name: a.timer\n  contents: |\n    [Timer]\n    OnCalendar=01:03\n",
    }
    assert listed(files) == ["? | 1 1 * * *", "? | 2 1 * * * | off", "systemd | 01:03"]
