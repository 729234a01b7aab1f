"""Settings and limits that were confirmed against each product's own source or documentation."""

import pytest

from explainer import check_text

AFTER = "2027-01-02T12:00:00Z"
CELERY = "from celery.schedules import crontab\n{}\nnine = crontab(minute=0, hour=9)\n"
DAG = "from {} import DAG\nDAG('a', {}='0 9 * * *', start_date={})\n"
TOKYO_ARGS = (
    "datetime(2025, 1, 1), default_args={'start_date': pendulum.datetime(2025, 1, 1, "
    "tz='Asia/Tokyo')}"
)
BULLMQ = "import 'bullmq';\nqueue.upsertJobScheduler('a', {{ pattern: '0 * * * *', {} }});\n"
QUARTZ = (
    'import org.quartz.*;\nclass A {{ Trigger t = newTrigger().withSchedule(cronSchedule("0 0 * * '
    '* ?")).startAt({}).build(); }}\n'
)
RATE = (
    "Resources:\n  A:\n    Type: AWS::Scheduler::Schedule\n    Properties:\n"
    "      ScheduleExpression: {}\n      StartDate: {}\n"
)


@pytest.mark.parametrize(
    ("name", "text", "next_run"),
    [
        ("a.yml", RATE.format("rate(7 days)", "2027-03-01T00:00:00Z"), "2027-03-01T00:00:00+00:00"),
        ("a.yml", RATE.format("rate(5 hours)", "2027-01-01T00:00:00"), "2027-01-02T16:00:00+00:00"),
        # These three were recorded from BullMQ 6.9.0.
        ("a.js", BULLMQ.format("startDate: '2030-01-01'"), "2030-01-01T01:00:00+00:00"),
        (
            "a.js",
            BULLMQ.format("tz: 'America/New_York', startDate: '2030-01-01T09:30'"),
            "2030-01-01T15:00:00+00:00",
        ),
        (
            "a.js",
            BULLMQ.format("tz: 'America/New_York', startDate: new Date('2030-01-01T09:30')"),
            "2030-01-01T10:00:00+00:00",
        ),
        (
            "A.java",
            QUARTZ.format(
                'Date.from(LocalDateTime.parse("2030-01-01T09:00").atZone(ZoneId.of("Asia/Tokyo"))'
                ".toInstant())"
            ),
            "2030-01-01T00:00:00+00:00",
        ),
        (
            "a.py",
            DAG.format(
                "airflow",
                "schedule_interval",
                "datetime(2027, 1, 2), end_date=datetime(2027, 1, 2, 9)",
            ),
            "2027-01-03T09:00:00+00:00",
        ),
        (
            "a.sql",
            "set cron.timezone = 'UTC+8';\nselect cron.schedule('a', '0 9 * * *', 'select 1');",
            "2027-01-02T17:00:00+00:00",
        ),
        (
            "console.php",
            "<?php\nSchedule::command('a')->everyTwoHours(offset: 15);",
            "2027-01-02T12:15:00+00:00",
        ),
    ],
)
def test_the_next_run(name, text, next_run):
    (job,) = check_text(text, name, after=AFTER, view_timezone="UTC").schedules
    assert job.next_run.isoformat() == next_run


@pytest.mark.parametrize(
    ("module", "key", "start", "zone"),
    [
        ("airflow", "schedule", "datetime(2025, 1, 1)", "America/New_York"),
        ("airflow", "schedule", "pendulum.datetime(2025, 1, 1)", "UTC"),
        ("airflow", "schedule", "pendulum.parse('2025-01-01')", "UTC"),
        ("pendulum import datetime\nfrom airflow", "schedule", "datetime(2025, 1, 1)", "UTC"),
        ("airflow", "schedule", "datetime(2025,1,1,0,0,0,0,ZoneInfo('Asia/Baku'))", "Asia/Baku"),
        ("airflow", "schedule_interval", TOKYO_ARGS, "Asia/Tokyo"),
        ("airflow.sdk", "schedule", TOKYO_ARGS, "America/New_York"),
        ("airflow", "schedule", TOKYO_ARGS, "zone-placeholder"),
    ],
)
def test_a_dags_zone(states_in, module, key, start, zone):
    files = {"airflow.cfg": "[core]\ndefault_timezone = America/New_York\n"}
    assert states_in(files | {"dags/a.py": DAG.format(module, key, start)}) == [zone]


@pytest.mark.parametrize(
    ("setting", "elsewhere", "zone"),
    [
        ("", "", "UTC"),
        ("app.conf.enable_utc = False", "", "Asia/Tokyo"),
        ("app.conf.update(enable_utc=False)", "", "Asia/Tokyo"),
        ("app.conf.update(enable_utc=False, timezone='Asia/Baku')", "", "Asia/Baku"),
        ("", "CELERY_ENABLE_UTC = False", "Asia/Tokyo"),
        ("app.conf.enable_utc = True", "", "UTC"),
    ],
)
def test_celery_follows_its_machine_without_enable_utc(states_in, setting, elsewhere, zone):
    files = {"Dockerfile": "FROM python\nENV TZ=Asia/Tokyo\n", "settings.py": elsewhere}
    assert states_in(files | {"beat.py": CELERY.format(setting)}) == [zone]


@pytest.mark.parametrize(
    ("value", "zone"),
    [('"Europe/Paris"', "Europe/Paris"), ('"Astana"', "Asia/Almaty"), ("nil", "UTC")],
)
def test_solid_queues_own_zone_wins(states_in, value, zone):
    settings = f'config.time_zone = "Tokyo"\nconfig.solid_queue.time_zone = {value}\n'
    jobs = "production:\n  tidy:\n    class: TidyJob\n    schedule: 0 9 * * *\n"
    assert states_in({"config/application.rb": settings, "config/recurring.yml": jobs}) == [zone]


def test_a_python_function_on_azure_is_disabled_by_its_name(states_in):
    timer = '@app.timer_trigger(schedule="0 0 9 * * *", arg_name="t")\n'
    code = (
        f'import azure.functions\n@app.function_name(name="renamed")\n{timer}def a(t):\n    pass\n'
        f"{timer}def nightly(t):\n    pass\n{timer}def live(t):\n    pass\n"
    )
    off = ", ".join(f'"AzureWebJobs.{name}.Disabled": true' for name in ("nightly", "renamed"))
    files = {"function_app.py": code, "local.settings.json": f'{{"Values": {{{off}}}}}'}
    assert states_in(files) == ["off", "off", "UTC"]


@pytest.mark.parametrize(
    ("cron", "state"),
    [("*/5 * * * *", "more-than-daily"), ("0 9,21 * * 1", "more-than-daily"), ("0 9 * * *", "UTC")],
)
def test_dependabot_runs_at_most_daily(states_in, cron, state):
    text = (
        f'updates:\n- package-ecosystem: npm\n  schedule: {{interval: cron, cronjob: "{cron}"}}\n'
    )
    assert states_in({".github/dependabot.yml": text}) == [state]


def test_vercels_typescript_and_schedules(listed):
    zoned = (
        '"schedules": [{"name": "a", "expression": {"cron": "0 9 * * *"}, '
        '"target": {"function": "a"}, "timezone": "Asia/Tokyo"}]'
    )
    code = (
        f"export const config = {{\ncrons: [{{ path: '/a', schedule: '0 0 * * MON' }}],\n{zoned}}};"
    )
    assert listed({"vercel.json": f"{{{zoned}}}", "vercel.ts": code}) == [
        "Vercel | 0 9 * * * | Asia/Tokyo",
        "Vercel | 0 0 * * MON | bad-value",
        "Vercel | 0 9 * * * | Asia/Tokyo",
    ]


def test_a_cloudflare_workflows_weekday_number_is_an_assumption(listed):
    text = '[[workflows]]\nclass_name = "A"\nschedules = ["0 9 * * 3", "0 9 * * MON"]\n'
    assert listed({"wrangler.toml": text}) == [
        "Cloudflare Workflows | 0 9 * * 3 | weekday-numbers | undocumented-rule",
        "Cloudflare Workflows | 0 9 * * MON",
    ]
