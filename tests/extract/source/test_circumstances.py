"""What stands around a schedule in a program can move it, end it or put it in doubt."""
# ruff: noqa: E501

import pytest

from explainer import check_text

APS = "from apscheduler.triggers.cron import CronTrigger\n"
NODE = "const cron = require('node-cron');\ncron.schedule('0 1 * * *', f);\n"
SPRING = 'class A { @Scheduled(cron = "0 0 1 * * *") void a() {} }'
SET_ZONE = 'TimeZone.setDefault(TimeZone.getTimeZone("Asia/Seoul"));'
TIDY = "select cron.schedule('tidy', '0 1 * * *', 'VACUUM');\n"


@pytest.mark.parametrize(
    ("name", "code", "wanted"),
    [
        ("a.py", "from apscheduler.triggers.cron import CronTrigger as At\nAt(hour=1, week='*')", "0 1 * * * | apscheduler | UTC"),
        ("a.py", "from airflow import DAG as Flow\nFlow('a', schedule='0 1 * * *')", "0 1 * * * | airflow | UTC"),
        ("a.py", "from airflow.timetables.trigger import (\n  CronTriggerTimetable as At,\n)\nAt('0 1 * * *', timezone='UTC')", "0 1 * * * | airflow | UTC"),
        ("a.py", "from aws_cdk.aws_events import Schedule as When\nfrom aws_cdk.aws_autoscaling import Signals\nWhen.cron(minute='0')", "0 * * * ? * | eventbridge | UTC"),
        ("a.ts", "import { Cron as Job, CronExpression as At } from '@nestjs/schedule';\n@Job(At.EVERY_DAY_AT_NOON) a() {}", "0 12 * * * | nestjs | UTC"),
        ("a.js", "const { CronJob: Job } = require('cron');\nJob.from({ cronTime: '0 1 * * *' })", "0 1 * * * | nestjs | UTC"),
        ("a.ts", "import { Schedule } from 'aws-cdk-lib/aws-autoscaling';\nimport { Schedule as When } from 'aws-cdk-lib/aws-events';\nWhen.cron({ minute: '0' })", "0 * * * ? * | eventbridge | UTC"),
        ("a.php", "<?php\nuse Illuminate\\Support\\Facades\\Schedule as Plan;\nPlan::command('a')->daily();", "0 0 * * * | laravel | UTC"),
    ],
)  # fmt: skip
def test_an_import_may_have_any_name(found_in, name, code, wanted):
    assert found_in({name: code}) == [wanted]


def test_a_zone_in_one_of_two_spreads_is_not_lost(states_in):
    code = NODE.replace("f)", "f, { ...a, ...b })")
    options = "const a = { timezone: 'Asia/Seoul' };\nconst b = { name: 'x' };\n"
    assert states_in({"a.js": options + code}) == ["zone-placeholder"]


@pytest.mark.parametrize(
    ("dates", "state"),
    [
        ("end_date=datetime(2023, 6, 1)", "off"),
        ("default_args={'end_date': pendulum.datetime(year=2023, month=6, day=1)}", "off"),
        ("end_date=datetime(2030, 6, 1)", "UTC"),
        ("end_date=None", "UTC"),
        ("start_date=datetime(1, 1, 1)", "UTC"),
        ("end_date=datetime(2023, 6, 1) + timedelta(days=9000)", "own-syntax"),
    ],
)
@pytest.mark.parametrize("schedule", ["'0 1 * * *'", "CronTriggerTimetable('0 1 * * *')"])
def test_a_dag_runs_only_between_its_dates(states_in, schedule, dates, state):
    code = f"from airflow import DAG\nDAG('a', schedule={schedule}, {dates})"
    assert states_in({"a.py": code}) == [state]


def test_a_job_that_has_yet_to_start_waits_for_its_date():
    code = APS + "CronTrigger(hour=1, timezone='Asia/Seoul', start_date='2090-03-04 00:30')"
    (found,) = check_text(code, "a.py").schedules
    assert found.next_run.isoformat() == "2090-03-04T01:00:00+09:00"


def test_other_libraries_jobs_end_too(states_in):
    files = {
        "a.py": APS + "CronTrigger(hour=1, end_date='2023-05-30')",
        "b.ts": "q.upsertJobScheduler('a', { pattern: '0 1 * * *', endDate: new Date('2023-05-30') })",
        "c.ts": "import 'aws-cdk-lib';\nnew S({ schedule: ScheduleExpression.cron({ minute: '0' }), end: new Date('2023-05-30') })",
    }
    assert states_in(files) == ["off"] * 3


@pytest.mark.parametrize(
    ("code", "others", "state"),
    [
        ("s.add_schedule(f, CronTrigger(day_of_week=1))", {}, "own-syntax"),
        ("s.add_schedule(f, CronTrigger(day_of_week='sat-mon'))", {}, "own-syntax"),
        ("s.add_schedule(f, CronTrigger(day_of_week='mon-fri', hour=1))", {}, "UTC"),
        ("CronTrigger.from_crontab('0 1 * * 7')", {"requirements.txt": "APScheduler>=4.0.0a5"}, "own-syntax"),
        ("CronTrigger(day_of_week=1, second=5)", {"pyproject.toml": 'apscheduler = {version = "^4.0"}'}, "own-syntax"),
        ("CronTrigger(day_of_week=1)", {"requirements.txt": "# apscheduler==4\napscheduler>=3.10,<4"}, "UTC"),
        ("AndTrigger([CronTrigger(hour=1), IntervalTrigger(days=2)])", {}, "own-syntax"),
        ("OrTrigger([CronTrigger(hour=1), IntervalTrigger(days=2)])", {}, "UTC"),
    ],
)  # fmt: skip
def test_apschedulers_doubtful_triggers_are_unchecked(states_in, code, others, state):
    assert states_in({"a.py": APS + code, **others}) == [state]


@pytest.mark.parametrize(
    ("files", "state"),
    [
        ({"a.js": "process.env.TZ = 'Asia/Seoul';\n" + NODE}, "Asia/Seoul"),
        ({"jobs/a.js": NODE, "server.js": "process.env.TZ ||= 'Asia/Seoul'"}, "Asia/Seoul"),
        ({"a.js": NODE, "Dockerfile": "FROM node\nENV A=1 \\\n  TZ=Asia/Seoul"}, "Asia/Seoul"),
        ({"a.js": NODE, "Dockerfile": "FROM node\nENV TZ Asia/Seoul\nFROM node"}, "UTC"),
        ({"a.py": "from celery.schedules import crontab\ncrontab(0)", "Dockerfile": "ENV TZ=Asia/Seoul"}, "UTC"),
        ({"a.rb": "config.time_zone = 'Oslo'\nSidekiq::Cron::Job.create(cron: '0 1 * * *')", "Dockerfile": "ENV TZ=Asia/Seoul"}, "Asia/Seoul"),
        ({"jobs/A.java": SPRING, "ShopApplication.java": f"void main() {{ {SET_ZONE} S.run(a); }}"}, "Asia/Seoul"),
        ({"A.java": SPRING, "ShopApplication.java": f"void main() {{ S.run(a); {SET_ZONE} }}"}, "zone-placeholder"),
        ({"A.java": SPRING, "ShopApplication.java": f"static {{ if (x) {{ {SET_ZONE} }} }}"}, "zone-placeholder"),
    ],
)  # fmt: skip
def test_a_job_without_a_zone_follows_its_process(states_in, files, state):
    assert states_in(files) == [state]


def test_quarkus_in_another_syntax_is_not_held_to_quartzs(found_in):
    files = {
        "A.java": 'import io.quarkus.scheduler.Scheduled;\n@Scheduled(cron = "0 1 * * *") void a() {}',
        "application.properties": "quarkus.scheduler.cron-type=unix",
    }
    assert found_in(files) == ["0 1 * * * | guessed | UTC"]


CELERY = "from celery.schedules import crontab\n"
DAG = "from airflow import DAG\n"
REQUIRE = "const cron = require('node-cron');\nconst at = '0 1 * * *';\n"


@pytest.mark.parametrize(
    ("name", "code", "state"),
    [
        ("a.py", DAG + "a = {}\na['start_date'] = datetime(2024, 1, 1, tz='Asia/Seoul')\nDAG('a', default_args=a, schedule='@daily')", "Asia/Seoul"),
        ("a.py", DAG + "a = {}\na.update(more)\nDAG('a', default_args=a, schedule='@daily')", "zone-placeholder"),
        ("a.py", DAG + "at = '@daily'\nfor at in load():\n    DAG('a', schedule=at)", "placeholder"),
        ("a.py", CELERY + "AT = [1]\nAT.append(2)\ncrontab(0, AT)", "placeholder"),
        ("a.js", REQUIRE + "const o = { timezone: 'UTC' };\no.timezone = 'Asia/Seoul';\ncron.schedule(at, f, o)", "zone-placeholder"),
        ("a.js", REQUIRE + "function a() { const o = {}; o.timezone = z }\nfunction b() { const o = {}; cron.schedule(at, f, o) }", "UTC"),
        ("a.js", REQUIRE + "all.forEach(at => cron.schedule(at, f))", "placeholder"),
        ("a.js", REQUIRE + "function a(job) { const { at } = job; cron.schedule(at, f) }", "placeholder"),
        ("a.cs", 'var o = new RecurringJobOptions();\no.TimeZone = FindSystemTimeZoneById("Asia/Seoul");\nRecurringJob.AddOrUpdate("a", () => A(), "0 1 * * *", o);', "Asia/Seoul"),
        ("a.cs", 'void A([TimerTrigger(\n#if DEBUG\n"0 * * * * *"\n#else\n"0 0 1 * * *"\n#endif\n)] T t) {}', "placeholder"),
        ("a.php", "<?php\n$e = Schedule::command('a')->daily();\n$e->timezone($z);", "placeholder"),
    ],
)  # fmt: skip
def test_a_value_may_change_after_it_is_set(states_in, name, code, state):
    assert states_in({name: code}) == [state]


@pytest.mark.parametrize(
    ("files", "zone"),
    [
        ({"a.py": DAG + "DAG('a', schedule='@daily', start_date=parse('2024-01-01T00:00+09:00'))"}, "Etc/GMT-9"),
        ({"a.py": APS + "CronTrigger(hour=1, start_date=datetime(2024, 1, 1, tzinfo=ZoneInfo('Asia/Seoul')))"}, "Asia/Seoul"),
        ({"a.py": "scheduler.timezone = ZoneInfo('Asia/Seoul')\nscheduler.add_job(f, 'cron', hour=1)"}, "Asia/Seoul"),
        ({"a.py": CELERY + "class C:\n    timezone: str = 'Asia/Seoul'\n    beat_schedule = [crontab(0)]"}, "Asia/Seoul"),
        ({"a.php": "<?php Schedule::command('a')->daily();", ".env.example": "APP_TIMEZONE=Asia/Seoul", "config/app.php": "<?php\nreturn ['timezone' => env('APP_TIMEZONE', 'UTC')];"}, "Asia/Seoul"),
    ],
)  # fmt: skip
def test_rarer_places_for_a_zone(states_in, files, zone):
    assert states_in(files) == [zone]


PG = "0 1 * * * | pg-cron | UTC"
RUN = TIDY.strip()


@pytest.mark.parametrize(
    ("name", "code", "wanted"),
    [
        ("a.py", f'op.execute("""\n{RUN}\n""")\ndef downgrade():\n    op.execute("{RUN}")', [PG]),
        ("a.ts", f"await runner.query(`{RUN}`);", [PG]),
        ("a.rb", f"execute <<~SQL\n  {RUN}\nSQL\n", [PG]),
        ("a.cs", f'builder.Sql(@"{RUN}");', [PG]),
        ("a.py", """op.execute(f"select cron.schedule('a', '{at}', 'VACUUM')")""", ["None | pg-cron | placeholder"]),
        ("a.sql", "INSERT INTO cron.job (command, schedule)\nVALUES ('VACUUM', '0 1 * * *');", [PG]),
        ("a.py", f'HELP = "Try {RUN}"', []),
        ("a.js", "const a = require('a'),\n  cron = require('node-cron');\ncron.schedule('0 1 * * *', f)", ["0 1 * * * | node-cron | UTC"]),
        ("a.ts", "import 'bullmq';\nconst repeat: Options = { pattern: CronExpression['EVERY_DAY_AT_NOON'] }", ["0 12 * * * | bullmq | UTC"]),
        ("a.py", CELERY + "import huey\ncrontab(0, 1)", ["0 1 * * * | celery | UTC"]),
        ("A.java", "class A { T t = atHourAndMinuteOnGivenDaysOfWeek(1, 0, MONDAY, FRIDAY); } // scheduler", ["0 0 1 ? * MON,FRI | quartz | UTC"]),
    ],
)  # fmt: skip
def test_rarer_places_for_a_schedule(found_in, name, code, wanted):
    assert found_in({name: code}) == wanted


CRON = 'withSchedule(cronSchedule("0 0 1 * * ?"))'


@pytest.mark.parametrize(
    ("name", "code", "wanted"),
    [
        ("A.java", f"newTrigger().{CRON}.endAt(end).build(); newTrigger().{CRON}.build();", ["own-syntax", "UTC"]),
        ("A.kt", f"newTrigger().{CRON}.build()\nnewTrigger().startAt(day).{CRON}.build()", ["UTC", "UTC"]),
        ("A.java", f"newTrigger().startAt(new Date()).{CRON}.endAt(null).build();", ["UTC"]),
        ("A.java", 'var s = cronSchedule("0 0 1 * * ?"); newTrigger().withSchedule(s).modifiedByCalendar("a");', ["own-syntax"]),
        ("A.cs", 'q.AddTrigger(t => t.WithCronSchedule("0 0 1 * * ?")); q.AddTrigger(t => t.EndAt(e).WithCronSchedule("0 0 2 * * ?"));', ["UTC", "own-syntax"]),
        ("a.ts", "q.upsertJobScheduler('a', { pattern: '0 1 * * *', limit: 3 })", ["own-syntax"]),
        ("a.js", NODE.replace("f)", "f, { maxExecutions: 1 })"), ["own-syntax"]),
    ],
)  # fmt: skip
def test_a_job_whose_runs_are_bounded_is_unchecked(states_in, name, code, wanted):
    assert states_in({name: f"// Quartz\n{code}"}) == wanted


def test_a_dags_schedule_may_be_given_by_position(found_in):
    code = "from airflow import DAG\nDAG('a', 'A nightly cron job', '0 1 * * *')"
    assert found_in({"a.py": code}) == ["0 1 * * * | airflow | UTC"]
