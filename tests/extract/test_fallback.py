import pytest

from explainer import check_text


def test_a_guessed_value_beside_a_known_one_on_one_line(listed):
    files = {"vercel.json": '{"crons":[{"path":"/","schedule":"1 1 * * *"}],"cron":"2 1 * * *"}\n'}
    assert listed(files) == ["Vercel | 1 1 * * *", "? | 2 1 * * *"]


def test_a_variable_is_guessed_in_the_zone_of_the_tz_beside_it(listed):
    files = {
        ".env": "A_CRON=1 1 * * *\nTZ=Asia/Seoul\nAPP_ENABLED=false\n",
        "Dockerfile": "FROM a\nENV TZ Asia/Seoul\nENV A_CRON='2 1 * * *'\n",
        "a.yml": "a:\n  environment: [TZ=Asia/Seoul, A_CRON=3 1 * * *]\n",
        "b.yml": "env:\n- {name: A_CRON, value: 4 1 * * *}\n- {name: TZ, value: Asia/Seoul}\n",
    }
    assert listed(files) == [f"? | {minute} 1 * * * | Asia/Seoul" for minute in (1, 2, 3, 4)]


def test_settings_that_name_no_scheduler(listed):
    files = {
        ".env": "BACKUP_CRON='* 1 * * *'\nMASK=1 1 * * *\n",
        "a.toml": '[functions.a]\nschedule = "0 1 L * *"\n',
        "b.yml": "environment:\n- SCHEDULE=0 99 * * *\nenv: [{name: CRON, value: '@daily'}]\n",
        "c.json": '{"a": {"enabled": false, "cron": "2 1 * * *", "timezone": "Asia/Seoul"}}',
    }
    assert listed(files) == [
        "? | * 1 * * * | stray-star",
        "? | 0 1 L * *",
        "? | 0 99 * * * | out-of-range",
        "? | @daily",
        "? | 2 1 * * * | Asia/Seoul | off",
    ]


def test_files_that_hold_no_schedule(listed):
    files = {
        "a.yml": "lr_schedule: 10 20 25 28 30\nschedule: cosine\ncron: '* soft nofile 4096'\n"
        "scheduler: {paths: ['* * *'], cron_example: 0 1 * * *}\n",
        "b.yml": "openapi: 3.1.0\ncron: {default: 0 1 * * *}\n",
        "c.sh": "echo 'Add this with crontab -e: 0 1 * * * /a'\n# echo '0 1 * * * a' | crontab -\n",
        "d.json": '{"dependencies": {"cron": "*", "scheduler": "^1"}, "crons": []}',
        "e.yml": "schedule: [\n",
        "cron.d/README.md": "Jobs go here.\n",
        "crontab.py": "import sys\n",
        "testdata/bad.yml": "cron: 0 99 * * *\n",
        "locales/en.json": '{"cron": "0 1 * * *"}',
    }
    assert listed(files) == []


def test_a_guess_names_no_scheduler_and_gives_no_fix(checked):
    text = "cron: ['* 1 * * *', '0 0 1 * 1', '0 1 * * 1#9', '0 1 *  *', '0 0 9 ? * 2']"
    findings = checked({"a.yml": text}).findings
    notes = [note for each in findings for note in (each.error, *each.warnings) if note]
    assert len(findings) == 5
    assert len(notes) >= 3
    assert all(each.guessed and not each.scheduler for each in findings)
    assert not any(note.fix or "Unix" in note.message or "Quartz" in note.message for note in notes)


def test_a_property_that_spring_uses_is_listed_once(listed):
    files = {
        "src/A.java": '@Scheduled(cron = "${a.cron}", zone = "GMT+05:30") void a() {}',
        "src/main/resources/application.properties": "a.cron=0 1 1 * * *\nb.cron=0 2 1 * * *\n",
    }
    assert listed(files) == ["Spring | 0 1 1 * * * | UTC+05:30", "? | 0 2 1 * * *"]


def test_files_that_may_hold_schedules_and_were_not_read_are_named(checked):
    checker = checked({"b.go": "// cron", "c.toml": 'cron = "0 1 * * *'})
    assert checker.findings == []
    assert [(each.file[-4:], each.code) for each in checker.skipped] == [("toml", "bad-syntax")]


FIVE, SIX = "0 1 * * *", "0 0 1 * * ?"
OSLO = "Europe/Oslo"
# A file's name and text, and the expression, zone and name of its one job.
ANY_TEXT = [
    ("crontab.xml", f'<job name="tidy">\n  <schedule>{FIVE}</schedule>\n</job>', FIVE, "UTC"),
    (
        "beans.xml",
        f'<bean id="tidy">\n<property name="cronExpression" value="{SIX}"/>\n'
        f'<property name="timeZone" value="{OSLO}"/>\n</bean>',
        SIX,
        OSLO,
    ),
    (
        "assets.py",
        f'import dagster\n@asset(a=Condition.on_cron("{FIVE}", "{OSLO}"))\ndef tidy(): 1',
        FIVE,
        OSLO,
    ),
    ("A.java", f'@Recurring(id = "tidy", cron = "{FIVE}", zoneId = "{OSLO}")', FIVE, OSLO),
    ("A.java", f'@Value("${{a.cron:{SIX}}}")\nprivate String tidy;', SIX, "UTC"),
    ("A.scala", f'val tidy = Cron.unsafeParse("{SIX}")', SIX, "UTC"),
    ("a.rs", f'let tidy = Job::new_tz("{SIX}", chrono_tz::Europe::Oslo, f); // cron', SIX, OSLO),
    (
        "config.exs",
        f'config :a, A,\n timezone: "{OSLO}",\n jobs: [\n  tidy: [schedule: "{FIVE}"]]',
        FIVE,
        OSLO,
    ),
    ("a.nix", f'services.cron.systemCronJobs = [\n  "{FIVE} ann /opt/tidy hush"\n];', FIVE, "UTC"),
    ("templates/a.j2", f"PATH=/bin\n{FIVE} root /opt/tidy {{{{ hush }}}}\n", FIVE, "UTC"),
    ("bin/setup", f'#!/bin/sh\ntidy="{FIVE}" # cron', FIVE, "UTC"),
    ("a.unheard", f"[tidy]\nschedule = {FIVE}\ntimezone = {OSLO}\n", FIVE, OSLO),
]


@pytest.mark.parametrize(("name", "text", "expression", "zone"), ANY_TEXT)
def test_any_text_file_is_searched(checked, name, text, expression, zone):
    (found,) = checked({name: text}).findings
    assert (found.expression, found.timezone, found.name) == (expression, zone, "tidy")
    assert found.guessed
    assert expression in text.split("\n")[found.line - 1]
    assert "hush" not in repr(found)


@pytest.mark.parametrize(("name", "text", "expression", "zone"), ANY_TEXT)
def test_its_text_gives_the_same_schedule_in_a_paste(name, text, expression, zone):
    (found,) = check_text(text).schedules
    assert (found.expression, found.timezone) == (expression, zone)


def test_values_without_the_usual_quotes(listed):
    files = {
        "Jobfile": f"cron {FIVE}\n",
        "a.exs": "jobs: [{~e[2 1 * * *], {A, :b, []}}]",
        "b.nix": "systemCronJobs = [\n  ''3 1 * * * root /opt/a''\n];",
    }
    assert listed(files) == [f"? | {FIVE}", "? | 2 1 * * *", "? | 3 1 * * *"]


def test_a_value_that_no_scheduler_takes_is_an_error(listed):
    assert listed({"a.xml": "<cron>0 35 * * *</cron>"}) == ["? | 0 35 * * * | out-of-range"]


def test_code_that_only_mentions_a_schedule(listed):
    setting = f'cron = "{FIVE}"\n'
    files = dict.fromkeys(
        ("tests/a.lua", "a_test.go", "docs/a.xml", "vendor/a.go", "a.min.js", "a.md"), setting
    )
    files |= {
        "a.py": f'"""Set\n{setting}"""\n# {setting}interval = 24 * 60 * 60\n',
        "b.lua": f"  -- {setting}--[[\n{setting}]]\n",
        "c.xml": f"<!--\n<cron>{FIVE}</cron> -->\n<schedule>1 2 3 4 5 6 7</schedule>",
        "d.rs": f"#[cfg(test)]\nmod tests {{\n{setting}}}",
        "e.js": f'if (cron === "{FIVE}") show({{label: "Nightly", value: "{FIVE}"}})',
        "f.go": f'switch cron {{\ncase "{FIVE}":\n}}\n/*\n * * * * * command\n */',
        "g.ts": f'cron = {{hourly: "0 * * * *", daily: "{FIVE}", weekly: "0 1 * * 1"}}',
        "j.ts": f'cron = {{"1h": "0 * * * *", "1d": "{FIVE}", "7days": "0 1 * * 1"}}',
        "k.py": f'crons = text.count("{FIVE}")',
        "i.rb": f"CRON = {{ '@daily' => '{FIVE}' }}",
        "h.j2": f"{{#\n{FIVE} root /opt/a\n#}}\n",
    }
    assert listed(files) == []


def test_a_constant_or_a_default_that_is_accounted_for_is_not_listed_again(listed):
    files = {
        "when.js": f'export const TIDY_CRON = "{FIVE}";',
        "a.js": 'import c from "node-cron";\nimport { TIDY_CRON } from "./when";\n'
        "c.schedule(TIDY_CRON, f);",
        "src/A.java": f'@Value("${{a.cron:{SIX}}}") String when;',
        "src/main/resources/application.properties": "a.cron=0 2 1 * * *\n",
    }
    assert listed(files) == [f"node-cron | {FIVE}", "? | 0 2 1 * * *"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cs", f'List<Plot> all;\nvar tidyCron = "{FIVE}";'),
        ("A.java", f'class Plots {{ static <T> T a() {{}}\nString tidyCron = "{FIVE}"; }}'),
        ("a.php", f"<?php\n#[AsCronTask('{FIVE}')]\nclass tidyCron {{}}"),
        ("a.sh", f'#!/bin/sh\ntidyCron=${{AT:-"{FIVE}"}}'),
        ("a.sh", f'#!/bin/sh\ntidyCron="${{AT:="{FIVE}"}}"'),
    ],
)
def test_generic_types_attributes_and_nested_quotes_hide_no_value(checked, name, text):
    (found,) = checked({name: text}).findings
    assert (found.line, found.expression, found.name) == (2, FIVE, "tidyCron")


def test_a_switch_with_the_keys_own_prefix_turns_it_off(listed):
    files = {".env": "A_ENABLED=false\nA_CRON=1 1 * * *\nB_CRON=2 1 * * *\nA_B_CRON=3 1 * * *\n"}
    assert listed(files) == ["? | 1 1 * * * | off", "? | 2 1 * * *", "? | 3 1 * * *"]


def test_a_terraform_variable_takes_the_zone_variable_of_its_file(checked):
    text = f'variable "time_zone" {{ default = "{OSLO}" }}\n'
    text += f'variable "tidy_cron" {{ default = "{FIVE}" }}\n'
    assert [each.timezone for each in checked({"variables.tf": text}).findings] == [OSLO]


def test_a_powershell_command_keeps_the_zone_on_its_next_line(listed):
    text = f'jobs create tidy `\n  --at=a `\n  --schedule="{FIVE}" `\n  --time-zone="{OSLO}"\n'
    assert listed({"a.ps1": text}) == [f"? | {FIVE} | {OSLO}"]
