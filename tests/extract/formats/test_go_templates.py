from tests.extract.manifests import CHART, cron_job


def test_a_helm_charts_loops_conditions_and_overrides(listed):
    files = CHART | {
        "templates/a.yaml": """{{- /* Jobs }} */ -}}
{{- $zone := .Values.zone | default "Asia/Seoul" }}
{{- range $name, $job := .Values.jobs }}
{{- if and $job.enabled (not $.Values.none) }}
---
{{- if semverCompare ">=1.21" $.Capabilities.KubeVersion.Version }}
apiVersion: batch/v1
{{- else }}
apiVersion: batch/v1beta1
{{- end }}
kind: CronJob
metadata:
  name: {{ include "name" $ }}-{{ $name }}
  labels: {{- include "labels" $ | nindent 4 }}
  annotations:
{{ toYaml $job.annotations | indent 4 }}
spec:
  schedule: "{{ $job.at }}"
  timeZone: {{ $zone }}
  suspend: {{ default false $job.suspend }}
{{- end }}
{{- end }}
""",
        "values.yaml": "jobs:\n  a: {enabled: true, at: 1 1 * * *}\n"
        "  b: {enabled: no, at: 2 1 * * *}\n"
        "  c: {enabled: true, suspend: true, at: 3 1 * * *}\nother: {cron: 4 1 * * *}\n",
        "values-prod.yaml": "jobs:\n  a: {at: 5 1 * * 7}\n",
    }
    assert listed(files) == [
        "Kubernetes | 5 1 * * 7 | out-of-range",
        "Kubernetes | 1 1 * * * | Asia/Seoul",
        "Kubernetes | 2 1 * * * | Asia/Seoul | off",
        "Kubernetes | 3 1 * * * | Asia/Seoul | off",
        "Kubernetes | 4 1 * * * | zone-placeholder",
    ]


def test_a_helm_template_that_drops_the_quotes_and_one_that_has_no_value(listed):
    files = CHART | {
        "templates/a.yaml": cron_job("schedule: {{ .Values.schedule }}"),
        "templates/b.yaml": cron_job("schedule: {{ .Values.missing | quote }}"),
        "values.yaml": "schedule: '*/5 * * * *'\n",
    }
    assert listed(files) == [
        "Kubernetes | */5 * * * * | unquoted-in-template",
        "Kubernetes | placeholder",
    ]


def test_a_helm_value_is_reported_where_it_is_written(checked):
    template = cron_job("schedule: {{ .Values.at | quote }}")
    files = CHART | {"templates/a.yaml": template, "values.yaml": "a: 1\nat: 1 1 * * *\n"}
    (finding,) = checked(files).findings
    assert (finding.file.rpartition("/")[2], finding.line) == ("values.yaml", 2)
