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
    files = {
        "a.lua": 'add("0 1 * * *", f) -- cron',
        "b.go": "// cron",
        "c.toml": 'cron = "0 1 * * *',
    }
    checker = checked(files)
    assert checker.findings == []
    assert [(each.file[-4:], each.code) for each in checker.skipped] == [
        (".lua", "no-reader"),
        ("toml", "bad-syntax"),
    ]
