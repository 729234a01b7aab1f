from tests.extract.manifests import CHART


def test_a_crontab_that_a_templates_loop_writes(listed):
    files = {
        **CHART,
        "values.yaml": "at: [1, 2, 3, 4, 5, 6]\n",
        "templates/a.yaml": "kind: ConfigMap\ndata:\n  crontab: |\n"
        "    {{- range .Values.at }}\n    {{ . }} 1 * * * /a\n    {{- end }}",
    }
    assert listed(files) == [f"Unix cron | {minute} 1 * * *" for minute in range(1, 7)]


def test_crontabs_within_yaml(listed):
    files = {
        "a.yml": "kind: ConfigMap\nmetadata: {name: m}\ndata:\n  j: |\n    1 1 * * * root /a\n"
        "    1 99 * * * root /a\n",
        "b.yml": "containers: [{volumeMounts: [{name: v, mountPath: /etc/cron.d}]}]"
        "\nvolumes: [{name: v, configMap: {name: m}}]\n",
        "c.yml": "image: busybox\ncommand: sh -c \"echo '2 1 * * * b' | crontab - && crond\"\n",
        "d.yml": "write_files:\n- path: /etc/cron.d/a\n  content: |\n    3 1 * * * /a\n",
    }
    assert listed(files) == [
        "Unix cron | 1 1 * * *",
        "Unix cron | 1 99 * * * | out-of-range",
        "BusyBox | 2 1 * * *",
        "Unix cron | 3 1 * * * | missing-user",
    ]
