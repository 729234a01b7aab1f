"""Croner, node-schedule, croniter and Snowflake, in files and in pastes."""
# ruff: noqa: E501

import pytest

from explainer import ScheduleError, explain

CRONER = "import { Cron } from 'croner';\n"
NODE = "const schedule = require('node-schedule');\n"
CRONITER = "from croniter import croniter\n"
TASK = "CREATE OR REPLACE TASK tidy\n  WAREHOUSE = small\n  SCHEDULE = '{}'\nAS CALL tidy();\n"
FILES = [
    ("a.ts", CRONER + "new Cron('0 9 13 * +5', { timezone: 'Asia/Seoul' }, f);", "Croner | 0 9 13 * +5 | Asia/Seoul"),
    ("a.ts", CRONER + "new Cron('0 9 * * *', f, { utcOffset: 540 });", "Croner | 0 9 * * * | Etc/GMT-9"),
    ("a.ts", CRONER + "Cron('0 9 * * *', { paused: true }, f);", "Croner | 0 9 * * * | off"),
    ("a.ts", CRONER + "new Cron('0 9 * * *', { tz: 'Asia/Seoul' }, f);", "Croner | 0 9 * * * | zone-not-read"),
    ("a.ts", CRONER + "new Cron('0 9 * * *', { maxRuns: 2 }, f);", "Croner | own-syntax"),
    ("a.ts", CRONER + "new Cron('0/5 * * * *', f);\nnew Cron('2030-01-01T09:00:00', f);", "Croner | 0/5 * * * * | step-needs-range"),
    ("a.ts", CRONER + "new Cron('0/5 * * * *', { sloppyRanges: true }, f);", "Croner | 0/5 * * * *"),
    ("a.js", NODE + "schedule.scheduleJob('tidy', '0 9 * * *', f);", "node-schedule | 0 9 * * *"),
    ("a.js", NODE + "schedule.scheduleJob({ rule: '0 9 * * *', tz: 'Asia/Seoul' }, f);", "node-schedule | 0 9 * * * | Asia/Seoul"),
    ("a.js", NODE + "schedule.scheduleJob('0 9 * * SAT-SUN', f);\nschedule.scheduleJob({ hour: 9 }, f);\nschedule.scheduleJob(date, f);", "node-schedule | 0 9 * * SAT-SUN | backwards-range"),
    ("a.py", CRONITER + "croniter('0 9 * * *', datetime.now(ZoneInfo('Asia/Seoul')))\ncroniter(typed)", "croniter | 0 9 * * * | Asia/Seoul"),
    ("a.py", CRONITER + "croniter('0 */6 * * * *')", "croniter | 0 */6 * * * * | seconds-last"),
    ("a.py", CRONITER + "croniter('0 */5 * * * *', second_at_beginning=True)", "croniter | 0 */5 * * * *"),
    ("a.py", CRONITER + "croniter('H 9 * * *', hash_id='a')", "croniter | own-syntax"),
    ("a.sql", TASK.format("USING CRON 30 6 L * * Asia/Seoul"), "Snowflake | 30 6 L * * Asia/Seoul | Asia/Seoul"),
    ("a.sql", "-- " + TASK.format("USING CRON 0 1 * * * UTC").replace("\n", " ") + "\n" + TASK.format("10 MINUTES"), "Snowflake | 10 MINUTES"),
    ("a.sql", TASK.format("USING CRON 0 9 * * *"), "Snowflake | 0 9 * * * | zone-needed"),
    ("a.sql", TASK.format("USING CRON 0 9 * * * asia/seoul"), "Snowflake | 0 9 * * * asia/seoul | unknown-timezone"),
    ("a.sql", TASK.format("USING CRON {{ cron }} UTC"), "Snowflake | placeholder"),
    ("a.py", 'run("""' + TASK.format("using cron 0 9 * * 5L UTC") + '""")', "Snowflake | 0 9 * * 5L UTC"),
    ("a.tf", 'resource "snowflake_task" "a" {\n  schedule {\n    using_cron = "0 9 * * * UTC"\n  }\n}\n', "Snowflake | 0 9 * * * UTC"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "text", "wanted"), FILES, ids=range(len(FILES)))
def test_a_file_and_its_paste(listed, checked, name, text, wanted):
    assert listed({name: text}) == [wanted]
    (found,) = checked({}).findings
    if found.error:
        with pytest.raises(ScheduleError) as refusal:
            explain(text)
        assert refusal.value.code == found.error.code
    else:
        pasted = explain(text)
        assert (pasted.dialect, pasted.timezone) == (found.dialect, found.timezone)
        assert not pasted.guessed


@pytest.mark.parametrize(
    "code",
    [
        CRONER + "new Cron('0 9 13 * 5', { domAndDow: true }, f);",
        CRONITER + "croniter('0 9 13 * 5', day_or=False)",
    ],
)
def test_an_option_makes_both_day_fields_match(code):
    assert f"{explain(code, after='2027-01-01').runs[0].utc:%F}" == "2027-08-13"


@pytest.mark.parametrize(
    ("manifests", "run", "is_assumed"),
    [
        ({}, "03:00", True),
        ({"package.json": '{"dependencies": {"croner": "^11.0.0"}}'}, "03:00", False),
        ({"package.json": '{"dependencies": {"croner": "^9.1.0"}}'}, "03:30", False),
        ({"package.json": '{"dependencies": {"croner": "*"}}', "yarn.lock": 'croner@*:\n  version "10.0.1"\n'}, "03:30", False),
    ],
)  # fmt: skip
def test_croners_version_decides_a_run_in_a_gap(checked, manifests, run, is_assumed):
    code = CRONER + "new Cron('30 2 28 3 *', { timezone: 'Europe/Berlin' }, f);"
    (found,) = checked({"a.js": code, **manifests}).findings
    assert (f"{found.next_run:%H:%M}", bool(found.assumed)) == (run, is_assumed)


def test_no_version_is_named_where_all_agree():
    assert explain(CRONER + "new Cron('*/5 9-17 * JUL MON', f);").assumed == []


def test_a_suspended_task_is_off():
    task = "create task t schedule = 'USING CRON 0 9 * * * UTC' as select 1;\n"
    suspended = task + "alter task t suspend;\n"
    assert explain(suspended).disabled
    assert not explain(suspended + "alter task t resume;\n").disabled
    assert not explain("alter task t suspend;\n" + task).disabled
    resource = 'resource "snowflake_task" "t" {\n  schedule {\n    using_cron = "0 9 * * * UTC"\n'
    assert explain(resource + "  }\n  started = false\n}\n").disabled
    assert not explain(resource + "  }\n  started = true\n}\n").disabled


def test_croniters_start_time_is_no_name():
    assert explain('it = croniter("0 9 * * *", base)').name is None
