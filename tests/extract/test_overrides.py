"""A value is not stated as a fact if another part of the project changes it or leaves it out."""

import pytest

from tests.extract.manifests import CHART, RULE, cron_job, named_job

AT, OTHER = "0 3 * * *", "0 5 * * *"
CELERY = "from celery.schedules import crontab\n"
BEAT = 'CELERY_BEAT_SCHEDULE = {"a": {"task": "t", "schedule": crontab(0, 3)}}\n'
OSLO = 'TIME_ZONE = "Europe/Oslo"\n'
NODE = "const cron = require('node-cron');\n"
NODE_JOB = {"index.js": f"{NODE}cron.schedule('{AT}', run);\n"}
SPRING = "import org.springframework.scheduling.annotation.Scheduled;\n"
PROPERTY = {
    "src/main/java/A.java": SPRING + 'class A { @Scheduled(cron = "${report.cron}") void a() {} }',
    "src/main/resources/application.properties": f"report.cron=0 {AT}\n",
}
GO = 'package main\nimport "github.com/robfig/cron/v3"\n'
GO_JOB = f'var spec = "{AT}"\nfunc main() {{\n\tc := cron.New()\n\tc.AddFunc(spec, run)\n}}\n'
KERNEL = (
    "<?php\nnamespace App;\nuse Illuminate\\Console\\Scheduling\\Schedule;\nclass Base {\n"
    "const AT = '03:00';\nfunction schedule(Schedule $schedule) {\n"
    "$schedule->command('a')->dailyAt(static::AT);\n}\n}\n"
)
DAILY, LATER = '"cron(0 3 * * ? *)"', '"cron(0 5 * * ? *)"'
MODULE = {"m/main.tf": f'variable "at" {{ default = {DAILY} }}\n' + RULE.format("var.at")}
JOB = named_job("a", f"schedule: {AT}")


@pytest.fixture
def verdicts(checked):
    """Each job of a named scheduler, as `unchecked` or as its expression, zone and marks."""

    def verdict(job):
        marks = job.timezone != "UTC" and job.timezone, job.disabled and "off"
        words = filter(None, (job.expression, *marks, job.assumed and "assumed"))
        return job.status if job.error else " ".join(words)

    return lambda files: [verdict(each) for each in checked(files).findings if not each.guessed]


@pytest.mark.parametrize(
    ("files", "change"),
    [
        (
            {"config.py": "HOUR = 3\n", "a.py": f"{CELERY}import config\ncrontab(0, config.HOUR)"},
            {"main.py": "import config\nconfig.HOUR = 5\n"},
        ),
        (
            {
                "config.js": f"module.exports = {{ at: '{AT}' }};\n",
                "a.js": f"{NODE}const config = require('./config');\ncron.schedule(config.at, a);",
            },
            {"main.js": "require('./config').at = process.argv[2];\n"},
        ),
        (
            {
                "p/settings/base.py": "HOUR = 3\n",
                "a.py": f"{CELERY}from django.conf import settings\ncrontab(0, settings.HOUR)",
            },
            {"p/settings/live.py": "from .base import *\nHOUR = 5\n"},
        ),
        ({"Base.php": KERNEL}, {"A.php": "<?php\nclass A extends Base { const AT = '05:00'; }"}),
        ({"main.go": GO + GO_JOB}, {"a.go": f'package main\nfunc init() {{ spec = "{OTHER}" }}'}),
        ({"main.go": GO + GO_JOB}, {"a.go": 'package main\nfunc a() { flag.Var(&spec, "at") }'}),
        ({"a.go": GO + GO_JOB}, {"main.go": "package main\nfunc init() { time.Local = zone }"}),
        (
            {"p/settings/base.py": f'{CELERY}TIME_ZONE = "UTC"\n{BEAT}'},
            {"p/settings/live.py": f"from .base import *\n{OSLO}"},
        ),
        (
            NODE_JOB | {"compose.yaml": "services: {app: {build: ., environment: {TZ: UTC}}}"},
            {"compose.override.yaml": "services: {app: {environment: {TZ: Asia/Tokyo}}}"},
        ),
    ],
)
def test_what_another_file_changes_is_unknown(verdicts, files, change):
    assert verdicts(files) == [AT]
    assert verdicts(change) == ["unchecked"]


@pytest.mark.parametrize(
    ("files", "change"),
    [
        (PROPERTY, {"compose.yaml": "services: {a: {environment: [REPORT_CRON]}}"}),
        (PROPERTY, {"Dockerfile": "FROM a\nCMD java -jar a.jar --report.cron=$AT\n"}),
        (PROPERTY, {"src/main/resources/application.yml": "spring.config.import: more.yml"}),
        (
            {"p/settings/base.py": CELERY + BEAT},
            {"p/settings/live.py": 'from .base import *\ndel CELERY_BEAT_SCHEDULE["a"]\n'},
        ),
        (
            {"settings.py": CELERY + BEAT},
            {"settings.py": f"{CELERY}{BEAT}CELERY_BEAT_SCHEDULE = {{}}"},
        ),
        ({"m/a.tf": RULE.format(DAILY)}, {"a.tf": 'module "m" {\nsource = "./m"\ncount = 0\n}'}),
        (CHART | {"templates/old.yaml": JOB}, {".helmignore": "templates/old*\n"}),
        (
            CHART | {"charts/b/Chart.yaml": "name: b", "charts/b/templates/a.yaml": JOB},
            {"Chart.yaml": "name: a\ndependencies: [{name: b, tags: [ops]}]"},
        ),
        (
            {"a.yaml": JOB, "kustomization.yaml": "resources: [a.yaml]"},
            {"kustomization.yaml": "resources: []  # a.yaml"},
        ),
        (
            {"apps/a.yaml": JOB, "apps/kustomization.yaml": "resources: [a.yaml]"},
            {
                "flux.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nspec:\n  path: ./apps\n"
                "  patches: [{patch: '[{op: add, path: /spec/suspend, value: true}]'}]"
            },
        ),
        (
            {"roles/a/tasks/main.yml": "- cron: {job: a, minute: 0, hour: 3}"},
            {"site.yml": "- {hosts: all, roles: [a], module_defaults: {cron: {weekday: 1}}}"},
        ),
    ],
)
def test_what_a_deployment_may_change_is_assumed(verdicts, files, change):
    [stated] = verdicts(files)
    assert stated.endswith("*")
    assert verdicts(change) == [f"{stated} assumed"]


@pytest.mark.parametrize(
    ("after", "local", "verdict"),
    [
        ("", "", f"{AT} Europe/Oslo"),
        ("from .local import *", "", f"{AT} Europe/Oslo assumed"),
        ("try:\n  from local import TIME_ZONE\nexcept: pass", "", f"{AT} Europe/Oslo assumed"),
        ("from .local import *", 'TIME_ZONE = "Asia/Tokyo"', "unchecked"),
        ('if DEBUG:\n  TIME_ZONE = "Asia/Tokyo"', "", "unchecked"),
    ],
)
def test_djangos_zone_may_be_replaced_further_down(verdicts, after, local, verdict):
    files = {"settings.py": OSLO + after, "local.py": local, "a.py": f"{CELERY}crontab(0, 3)"}
    assert verdicts(files) == [verdict]


def test_settings_that_only_add_a_job_leave_the_others_certain(verdicts):
    added = 'CELERY_BEAT_SCHEDULE["b"] = {"task": "t", "schedule": crontab(0, 5)}'
    assert verdicts({"settings.py": CELERY + BEAT + added}) == [AT, OTHER]


@pytest.mark.parametrize(
    ("files", "zone"),
    [
        (NODE_JOB | {"package.json": '{"scripts": {"start": "TZ=Asia/Tokyo node ."}}'}, True),
        (NODE_JOB | {"package.json": '{"scripts": {"test": "TZ=Asia/Tokyo jest"}}'}, False),
        (NODE_JOB | {"package.json": '{"scripts": {"start": "a", "b": "TZ=Asia/Tokyo b"}}'}, False),
        (NODE_JOB | {"ecosystem.config.js": "exports.env = { TZ: 'Asia/Tokyo' }"}, True),
        (PROPERTY | {"Dockerfile": 'CMD ["java", "-Duser.timezone=Asia/Tokyo"]'}, True),
    ],
)
def test_a_start_command_gives_an_assumed_zone(verdicts, files, zone):
    [verdict] = verdicts(files)
    assert verdict.endswith(f"{AT} Asia/Tokyo assumed" if zone else AT)


def test_compiled_typescript_is_listed_once(verdicts):
    files = {"tsconfig.json": '{"compilerOptions": {"outDir": "lib"}}'}
    assert verdicts(files | {"lib/a.js": NODE_JOB["index.js"]}) == [AT]
    assert verdicts({"src/a.ts": NODE_JOB["index.js"]}) == [AT]


def test_kotlins_comments_nest(verdicts):
    old, new = (f'@Scheduled(cron = "0 {each}") fun a() {{}}\n' for each in (AT, OTHER))
    assert verdicts({"A.kt": f"/* old\n/** A report. */\n{old}*/\n{new}"}) == [f"0 {OTHER}"]


def call(name, at):
    return f'module "{name}" {{\n  source = "./m"\n  at = {at}\n}}\n'


FILTERED = RULE.format("each.value\n  for_each = { for k, v in local.all : k => v if false }")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.tf": f"locals {{\n  all = {{ a = {DAILY} }}\n}}\n{FILTERED}"}, ["unchecked"]),
        (
            {
                "a.tf": FILTERED,
                "b.tf": 'variable "given" {}\nlocals {\n  all = merge(var.given)\n}\n',
                "live.tfvars": f"given = {{\n  schedule = {DAILY}\n}}\n",
            },
            ["unchecked"],
        ),
        (
            {
                "a.tf": f'variable "at" {{\n  default = [{DAILY}]\n}}\n'
                + RULE.format("var.at[count.index]")
            },
            ["unchecked"],
        ),
        (MODULE | {"a.tf": call("a", LATER)}, ["0 5 * * ? *"]),
        (MODULE | {"a.tf": call("a", LATER) + call("b", LATER)}, ["0 5 * * ? *"] * 2),
        (
            MODULE
            | {"a.tf": f"locals {{\n  schedule = {LATER}\n}}\n" + call("a", "local.schedule")},
            ["unchecked"],
        ),
        (
            {
                "a.tf": 'variable "at" {}\n' + RULE.format("var.at"),
                "terraform.tfvars": f"at = {DAILY}\n",
                "z.auto.tfvars": f"at = {LATER}\n",
            },
            ["0 5 * * ? *"],
        ),
        (
            {
                "a.tf": 'resource "databricks_job" "a" {\ndynamic "schedule" {\nfor_each = []\n'
                'content {\nquartz_cron_expression = "0 0 3 * * ?"\n}\n}\n}\n'
            },
            ["0 0 3 * * ? assumed"],
        ),
    ],
)
def test_terraforms_values_are_no_jobs_of_their_own(verdicts, files, expected):
    assert verdicts(files) == expected


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        (
            "{{ if .Values.on }}{{ .Values.a.schedule }}{{ else }}" + OTHER + "{{ end }}",
            f"{OTHER} assumed",
        ),
        ('{{ $_ := set .Values.a "schedule" "@daily" }}{{ .Values.a.schedule }}', "unchecked"),
    ],
)
def test_a_charts_value_that_is_not_rendered_is_no_job(found_in, verdicts, schedule, expected):
    template = cron_job(f"schedule: {schedule}")
    files = CHART | {
        "values.yaml": f"'on': false\na:\n  schedule: {AT}",
        "templates/a.yaml": template,
    }
    assert verdicts(files) == [expected]
    assert len(found_in({})) == 1


def test_a_subchart_without_template_actions_is_switched_off_too(verdicts):
    files = {
        "Chart.yaml": "name: a\ndependencies: [{name: b, condition: b.enabled}]",
        "values.yaml": "b: {enabled: false}",
        "charts/b/Chart.yaml": "name: b",
        "charts/b/templates/a.yaml": JOB,
    }
    assert verdicts(files) == [f"{AT} off assumed"]


@pytest.mark.parametrize(
    ("path", "value", "target", "verdict"),
    [
        ("labels", "{idle: x}", "labelSelector: idle=x", "unchecked"),
        ("name", "fresh", "name: fresh", "unchecked"),
        ("namespace", "live", "namespace: live", "unchecked"),
        ("name", "fresh", "name: other", AT),
        ("labels", "{idle: x}", "name: a", f"{AT} off"),
    ],
)
def test_a_target_is_in_doubt_after_a_patch_of_metadata(verdicts, path, value, target, verdict):
    kustomization = f"""resources: [a.yaml]
patches:
  - target: {{kind: CronJob}}
    patch: "- {{op: add, path: /metadata/{path}, value: {value}}}"
  - target: {{kind: CronJob, {target}}}
    patch: "- {{op: add, path: /spec/suspend, value: true}}"
"""
    assert verdicts({"a.yaml": JOB, "kustomization.yaml": kustomization}) == [verdict]


def test_ansibles_module_defaults_fill_omitted_fields(verdicts):
    play = "- module_defaults: {cron: {minute: 0, hour: 5}}\n  tasks: [{cron: {job: a, hour: 3}}]"
    assert verdicts({"site.yml": play}) == [AT]


def test_a_modules_job_replaces_the_guess_at_its_argument(verdicts):
    module = 'variable "schedule" {}\nresource "google_cloud_scheduler_job" "a" {\n'
    module += '  name = "report"\n  schedule = var.schedule\n}\n'
    caller = f'module "report" {{\n  source = "./m"\n  schedule = "{AT}"\n}}\n'
    assert verdicts({"a.tf": caller, "m/a.tf": module}) == [AT]


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ("", f"{AT} Europe/Oslo"),
        ('app.conf.timezone = "Europe/Oslo"', f"{AT} Europe/Oslo"),
        ('app.conf.update(timezone="Asia/Tokyo")', "unchecked"),
    ],
)
def test_celerys_app_may_replace_the_zone_of_its_settings(verdicts, change, verdict):
    app = f'app = Celery()\napp.config_from_object("django.conf:settings")\n{change}'
    files = {"p/settings.py": f"{CELERY}CELERY_{OSLO.replace('_', '')}{BEAT}", "p/celery.py": app}
    assert verdicts(files) == [verdict]


@pytest.mark.parametrize(
    ("name", "frame", "job"),
    [
        ("a.py", CELERY + "beat_schedule = {\n%s}", '"%s": {"schedule": crontab(0, %d)},\n'),
        ("a.py", "import apscheduler\n%s", 's.add_job(f, "cron", id="%s", hour=%d)\n'),
        (
            "a.cs",
            "using Hangfire;\n%s",
            'RecurringJob.AddOrUpdate("%s", () => F(), "0 %d * * *");\n',
        ),
        ("a.js", "%s", "queue.upsertJobScheduler('%s', { pattern: '0 %d * * *' });\n"),
        ("a.sql", "%s", "select cron.schedule('%s', '0 %d * * *', 'vacuum');\n"),
        ("a.yml", "%s", "- cron: {name: %s, job: a, minute: 0, hour: %d}\n"),
    ],
)
def test_a_later_job_of_the_same_name_puts_the_first_in_doubt(verdicts, name, frame, job):
    assert verdicts({name: frame % (job % ("a", 3) + job % ("b", 5))}) == [AT, OTHER]
    doubtful = "unchecked" if name.endswith((".sql", ".yml")) else f"{AT} assumed"
    assert verdicts({name: frame % (job % ("a", 3) + job % ("a", 5))}) == [doubtful, OTHER]


@pytest.mark.parametrize(("hosts", "verdict"), [("db", "unchecked"), ("web", AT)])
def test_a_later_ansible_task_removes_a_job_only_from_its_hosts(verdicts, hosts, verdict):
    plays = "- {hosts: db, tasks: [{cron: {name: a, job: a, minute: 0, hour: 3}}]}\n"
    plays += f"- {{hosts: {hosts}, tasks: [{{cron: {{name: a, state: absent}}}}]}}\n"
    assert verdicts({"site.yml": plays}) == [verdict]


@pytest.mark.parametrize(
    ("pattern", "is_ignored"),
    [("old", True), ("**/ol?/*", True), (r"x|a\.py$", True), ("# old", False), ("test_.*", False)],
)
def test_a_dag_that_airflow_may_ignore_is_assumed(verdicts, pattern, is_ignored):
    dag = f'from airflow import DAG\nDAG("a", schedule="{AT}")'
    files = {"dags/old/a.py": dag, "dags/.airflowignore": f"{pattern}\n"}
    assert verdicts(files) == [AT + " assumed" * is_ignored]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("{0} do\n  run\nend if live?\n{1}", [f"{AT} assumed", OTHER]),
        ("{0}\nreturn unless live?\n{1}", [AT, f"{OTHER} assumed"]),
        ("def a\n  return if off?\n  {0}\nend\n{1}", [f"{AT} assumed", OTHER]),
        ("{0} do\n  next if off?\n  run\nend\n{1}", [AT, OTHER]),
    ],
)
def test_rubys_trailing_condition_covers_a_block(verdicts, code, expected):
    jobs = code.format(*(f"scheduler.cron('{each}')" for each in (AT, OTHER)))
    assert verdicts({"a.rb": f"require 'rufus-scheduler'\n{jobs}\n"}) == expected


PG_JOB = f"select cron.schedule('a', '{AT}', 'vacuum');\n"


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"1_a.down.sql": PG_JOB}, f"{AT} assumed"),
        ({"1_a/down.sql": PG_JOB}, f"{AT} assumed"),
        ({"U1__a.sql": PG_JOB}, f"{AT} assumed"),
        ({"1_countdown.sql": PG_JOB}, AT),
        ({"1_a.sql": f"-- +goose Down\n{PG_JOB}"}, f"{AT} assumed"),
        ({"a.sql": f"create function a() returns void as $$ {PG_JOB} $$;"}, f"{AT} assumed"),
        ({"a.sql": f"do $$ begin {PG_JOB} end $$;"}, AT),
        ({"1_a/up.sql": PG_JOB, "2_b/up.sql": "select cron.unschedule('a');"}, f"{AT} off"),
        ({"1_a/up.sql": PG_JOB, "2_b/down.sql": "select cron.unschedule('a');"}, AT),
        ({"a.sql": PG_JOB, "compose.yml": "command: -c cron.timezone=Asia/Tokyo"}, "unchecked"),
        ({"a.sql": PG_JOB, "compose.yml": "command: -c cron.timezone=UTC"}, AT),
        ({"a.sql": PG_JOB, "b.sql": "alter system set cron.timezone to 'EST';"}, "unchecked"),
        ({"a.sql": PG_JOB, "b.sql": "show cron.timezone;"}, AT),
    ],
)
def test_a_database_job_depends_on_where_it_is_written(verdicts, files, verdict):
    assert verdicts(files) == [verdict]


@pytest.mark.parametrize(
    ("config", "is_doubtful"),
    [
        ('{"packageRules": [{%s}]}', False),
        ('{"packageRules": [{"enabled": false, %s}]}', True),
        ('{"lockFileMaintenance": {%s}}', True),
        ('{"lockFileMaintenance": {"enabled": true, %s}}', False),
    ],
)
def test_a_window_in_a_disabled_part_of_renovate_is_assumed(verdicts, config, is_doubtful):
    files = {"renovate.json": config % '"schedule": ["* 3 * * *"]'}
    assert verdicts(files) == ["* 3 * * *" + " assumed" * is_doubtful]


def test_a_terragrunt_input_is_assumed_to_be_used(verdicts):
    inputs = f"inputs = {{\n  schedule = {DAILY}\n  wanted = false\n}}\n"
    assert verdicts({"terragrunt.hcl": inputs}) == ["0 3 * * ? * assumed"]


def test_kustomizes_local_config_is_assumed(verdicts):
    job = JOB.replace(
        "name: a", "name: a, annotations: {config.kubernetes.io/local-config: 'true'}"
    )
    assert verdicts({"a.yaml": job, "kustomization.yaml": "resources: [a.yaml]"}) == [
        f"{AT} assumed"
    ]


@pytest.mark.parametrize("kind", ["CronWorkflow", "Schedule"])
@pytest.mark.parametrize(
    ("change", "is_changed"),
    [
        ("patches: [{target: {kind: KIND}, patch: '- {op: remove, path: /spec/timezone}'}]", True),
        ("patches: [{patch: '{kind: KIND, metadata: {name: a}, spec: {suspend: true}}'}]", True),
        ("replacements: [{targets: [{select: {name: a}, fieldPaths: [spec.schedule]}]}]", True),
        ("patches: [{target: {name: b}, patch: '- {op: remove, path: /spec/timezone}'}]", False),
        ("patches: [{target: {kind: KIND}, patch: '- {op: remove, path: /spec/ttl}'}]", False),
    ],
)
def test_kustomize_may_patch_an_operators_job(verdicts, kind, change, is_changed):
    job = JOB.replace("CronJob", kind) + "apiVersion: velero.io/v1\n" * (kind == "Schedule")
    kustomization = f"resources: [a.yaml]\n{change.replace('KIND', kind)}"
    files = {"a.yaml": job, "kustomization.yaml": kustomization}
    assert verdicts(files) == [AT + " assumed" * is_changed]
