from tests.extract.manifests import cron_job


def test_a_jinja_template(listed):
    files = {
        "a.yml.j2": "{% if a %}\n"
        + cron_job("schedule: {{ a | default('1 1 * * *') }}")
        + "{% endif %}"
    }
    assert listed(files) == ["Kubernetes | 1 1 * * *"]
