"""An overlay's jobs are reported where it changes their runs, and each in its own zone."""

from pathlib import Path

import pytest

from tests.extract.manifests import named_job

SEOUL = "timeZone: Asia/Seoul"


def job(spec, metadata="name: a"):
    return f"{{kind: CronJob, metadata: {{{metadata}}}, spec: {{{spec}}}}}"


def base(folder, spec, metadata="name: a", more=""):
    return {
        f"{folder}/kustomization.yaml": f"resources: [a.yaml]\n{more}",
        f"{folder}/a.yaml": job(spec, metadata),
    }


def overlay(resources, patch, target=None):
    entry = (
        f"{{path: p.yaml, target: {{kind: CronJob, {target}}}}}"
        if target is not None
        else "{path: p.yaml}"
    )
    return {
        "z/kustomization.yaml": f"resources: [{resources}]\npatches: [{entry}]",
        "z/p.yaml": patch,
    }


@pytest.fixture
def in_overlay(checked):
    def lines(files):
        checker = checked(files)
        assert not checker.skipped
        return [
            f"{each.expression} {each.error.code if each.error else each.timezone}"
            for each in checker.findings
            if Path(each.file).parent.name == "z"
        ]

    return lines


@pytest.mark.parametrize(
    ("own", "patch", "target", "zone"),
    [
        ("", job(SEOUL), None, "Asia/Seoul"),
        ("timeZone: Asia/Dubai", job(SEOUL), None, "Asia/Seoul"),
        ("", "- {op: add, path: /spec/timeZone, value: Asia/Seoul}", "", "Asia/Seoul"),
        ("", job(SEOUL, "name: any"), "name: 'x|a.*'", "Asia/Seoul"),
        ("", job(SEOUL), "labelSelector: app=shop", "Asia/Seoul"),
        ("", job(SEOUL), "labelSelector: 'app in (shop)'", "zone-placeholder"),
        ("", job(SEOUL), "name: '[a-c]'", "zone-placeholder"),
        ("", job("timeZone: asia/seoul"), None, "unknown-timezone"),
        (SEOUL, "- {op: remove, path: /spec/timeZone}", "name: a", "UTC"),
        (SEOUL, job("timeZone: null"), None, "UTC"),
        (f"{SEOUL}, suspend: true", job("suspend: false"), None, "Asia/Seoul"),
        (SEOUL, job(SEOUL), None, None),
        ("", job(SEOUL), "name: b", None),
        ("", job(SEOUL), "labelSelector: app=other", None),
        ("", job(f"{SEOUL}, suspend: true"), None, None),
    ],
)
def test_a_patch_without_a_schedule(in_overlay, own, patch, target, zone):
    files = base("b", f"schedule: 1 1 * * *, {own}", more="commonLabels: {app: shop}")
    expected = [f"1 1 * * * {zone}"] if zone else []
    assert in_overlay(files | overlay("../b", patch, target)) == expected


def test_a_zone_from_a_component_over_a_patched_schedule(in_overlay):
    patch = f"patchesStrategicMerge: ['{job('schedule: 2 1 * * *')}']"
    files = base("b", "schedule: 1 1 * * *", more=patch) | {
        "c/kustomization.yaml": "resources: [../b]\ncomponents: [../z]",
        "z/kustomization.yaml": f"kind: Component\npatches: [{{patch: '{job(SEOUL)}'}}]",
    }
    assert in_overlay(files) == ["2 1 * * * Asia/Seoul"]


@pytest.mark.parametrize(
    ("more", "metadata", "target", "zones"),
    [
        ("namespace: {}", "name: a, namespace: b", None, ["Asia/Seoul"]),
        ("namespace: {}", "name: a, namespace: c", None, ["UTC"]),
        ("namespace: {}", "name: any", "name: a, namespace: c", ["UTC"]),
        ("namespace: {}", "name: a", "name: a", ["Asia/Seoul", "UTC"]),
        ("namePrefix: {}-", "name: b-a", None, ["Asia/Seoul"]),
        ("nameSuffix: -{}", "name: a-c", None, ["UTC"]),
    ],
)
def test_jobs_of_one_name_in_two_bases(in_overlay, more, metadata, target, zones):
    files = base("b", f"schedule: 1 1 * * *, {SEOUL}", more=more.format("b"))
    files |= base("c", "schedule: 2 1 * * *", more=more.format("c"))
    files |= overlay("../b, ../c", job("schedule: 3 1 * * *", metadata), target)
    assert in_overlay(files) == [f"3 1 * * * {zone}" for zone in zones]


def test_jobs_of_one_name_in_one_kustomization(in_overlay):
    files = {
        "z/kustomization.yaml": "resources: [a.yaml, b.yaml]",
        "z/a.yaml": job(f"schedule: 1 1 * * *, {SEOUL}", "name: a, namespace: a"),
        "z/b.yaml": job("schedule: 2 1 * * *", "name: a, namespace: b"),
    }
    assert in_overlay(files) == ["1 1 * * * Asia/Seoul", "2 1 * * * UTC"]


def test_bases_that_multiply_are_given_up(checked):
    files = {f"{n}/kustomization.yaml": f"resources: [../{n + 1}, ../{n + 1}]" for n in range(40)}
    skipped = checked(files | overlay("../0", job(SEOUL))).skipped
    assert [each.code for each in skipped] == ["too-deep"]


def test_a_patch_takes_the_zone_of_the_job_that_it_patches(listed):
    files = {
        "base/kustomization.yaml": "resources: [a.yaml, ../prod]\n",
        "base/a.yaml": named_job("a", "schedule: 1 1 * * *", "timeZone: Asia/Seoul")
        + "---\n"
        + named_job("b", "schedule: 2 1 * * *"),
        "prod/kustomization.yaml": "resources: [../base]\npatches:\n- path: p.yaml\n"
        "- target: {kind: CronJob, name: b}\n  path: q.yaml\n",
        "prod/p.yaml": named_job("a", "schedule: 3 1 * * *"),
        "prod/q.yaml": "- {op: replace, path: /spec/schedule, value: 4 1 * * *}\n",
    }
    assert listed(files) == [
        "Kubernetes | 1 1 * * * | Asia/Seoul",
        "Kubernetes | 2 1 * * *",
        "Kubernetes | 3 1 * * * | Asia/Seoul",
        "Kubernetes | 4 1 * * *",
    ]


def test_patches_written_out_in_a_kustomization(listed):
    files = {
        "a.yaml": named_job("a", "schedule: 1 1 * * *"),
        "kustomization.yaml": "resources: [a.yaml]\npatches:\n- target: {kind: CronJob}\n"
        "  patch: |-\n    - {op: add, path: /spec/timeZone, value: Asia/Seoul}\n",
        "z/kustomization.yaml": "resources: [..]\npatchesStrategicMerge:\n- |\n"
        "  kind: CronJob\n  metadata: {name: a}\n"
        "  spec: {schedule: 2 1 * * *, suspend: true}\n",
    }
    assert listed(files) == [
        "Kubernetes | 1 1 * * * | Asia/Seoul",
        "Kubernetes | 2 1 * * * | Asia/Seoul | off",
    ]


@pytest.mark.parametrize("base", ["https://example.com/jobs", "../missing"])
def test_the_zone_of_a_base_that_is_not_there_is_unknown(in_overlay, base):
    assert in_overlay(overlay(base, job("schedule: 2 1 * * *"))) == ["2 1 * * * zone-placeholder"]
    patch = job(f"schedule: 2 1 * * *, {SEOUL}")
    assert in_overlay(overlay(base, patch)) == ["2 1 * * * Asia/Seoul"]


@pytest.mark.parametrize("users", ["a", "zz"])  # read before the component, and after it
def test_a_components_schedule_runs_in_the_zone_of_each_user(in_overlay, users):
    files = {
        "z/kustomization.yaml": "kind: Component\npatches: [{path: p.yaml}]",
        "z/p.yaml": job("schedule: 2 1 * * *"),
    }
    assert in_overlay(files) == ["2 1 * * * zone-placeholder"]
    for city in ("Dubai", "Seoul"):
        files |= base(
            users + city, f"schedule: 1 1 * * *, timeZone: Asia/{city}", more="components: [../z]"
        )
    assert sorted(in_overlay(files)) == ["2 1 * * * Asia/Dubai", "2 1 * * * Asia/Seoul"]
