"""Code gives the same jobs with a file name and without, each with its place and its facts."""
# ruff: noqa: E501

from datetime import UTC

import pytest

from explainer import check_text, explain
from explainer.extract.file import File
from explainer.extract.job import Product
from explainer.extract.products import (
    airflow,
    apscheduler,
    cdk,
    celery,
    node,
    other_libraries,
    quartz,
    ruby,
)
from explainer.extract.source.languages import Language
from tests.extract.source.test_programs import ONE_FILE

PRODUCTS = [
    value
    for module in (airflow, apscheduler, cdk, celery, node, other_libraries, quartz, ruby)
    for value in vars(module).values()
    if isinstance(value, Product)
]


def jobs_in(text, path=""):
    file = File(path, text)
    return [job for product in PRODUCTS for job in product.read(file)]


def test_a_whole_file_needs_no_name():
    def facts(jobs):
        return [(job.line, job.span, job.text, job.dialect, job.zone, job.disabled) for job in jobs]

    files = [each for case in ONE_FILE for each in case.values[0].items()]
    whole = [(name, text) for name, text in files if "import " in text or "require(" in text]
    named = [facts(jobs_in(text, name)) for name, text in whole if name != "test_a.py"]
    assert named == [facts(jobs_in(text)) for name, text in whole if name != "test_a.py"]
    assert sum(map(len, named)) > 50


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("import pytest\nfrom celery.schedules import crontab\ncrontab(0, 1)", [("0 1 * * *", "celery")]),
        ("def setup(app):\n    app.add(crontab(0, 1))", [("0 1 * * *", "celery")]),
        ("h = 1\ndef setup(h):\n    crontab(0, h)", [(None, "celery")]),
        ("import os\ncrontab(0, 1)", []),
        ("kind: Job\nargs: [python, -c, crontab(0, 1)]", []),
        ("```js\nimport cron from 'node-cron';\ncron.schedule('0 1 * * *', f)\n```", [("0 1 * * *", "node-cron")]),
        ("Deno.cron('tidy', '0 1 * * *', f)", [("0 1 * * *", None)]),
        ("Job.create name: 'a',\n  cron: '0 1 * * *',\n  class: 'A'", [("0 1 * * *", "fugit")]),
        ("tidy:\n  cron: '0 1 * * *'\n  class: Tidy", []),
    ],
)  # fmt: skip
def test_a_text_without_a_name(text, wanted):
    assert [(job.text, job.dialect) for job in jobs_in(text)] == wanted


@pytest.mark.parametrize(
    ("text", "line", "written", "is_verbatim"),
    [
        ("AT = '0 1 * * *'\nDAG('a', schedule=AT)", 2, "0 1 * * *", True),
        ("DAG('a', schedule='0 1 ' + '* * *')", 1, "'0 1 ' + '* * *'", False),
        ("\nat = crontab(0, 1)", 2, "crontab(0, 1)", False),
    ],
)
def test_the_span_is_the_text_or_else_the_code(text, line, written, is_verbatim):
    (job,) = jobs_in(text)
    assert (job.line, text[slice(*job.span)], job.is_verbatim) == (line, written, is_verbatim)


SEOUL = "timezone='Asia/Seoul'"
TRIGGER = 'newTrigger().withSchedule(cronSchedule("0 0 1 * * ?"))'


@pytest.mark.parametrize(
    ("code", "ends"),
    [
        ("DAG('a', schedule='@daily', end_date=DATE)", "2030-01-02 00:00"),
        ("DAG('a', schedule='@daily', start_date=now('Asia/Seoul'), end_date=DATE)", "2030-01-02 00:00"),
        (f"DAG('a', schedule=CronTriggerTimetable('0 1 * * *', {SEOUL}), end_date=DATE)", "2030-01-02 00:00"),
        ("DAG('a', schedule='@daily', end_date=pendulum.datetime(2030, 1, 2, tz='Asia/Seoul'))", "2030-01-01 15:00"),
        ("schedule_interval='@daily',\nend_date=datetime(2030, 1, 2, tzinfo=utc),", "2030-01-02 00:00"),
        (f"CronTrigger(hour=1, {SEOUL}, end_date='2030-01-02')", "2030-01-01 15:00"),
        (f"s.add_job(f, 'cron', hour=1, {SEOUL}, end_date=DATE)", "2030-01-01 15:00"),
        ("process.env.TZ = 'Asia/Seoul';\nq.upsertJobScheduler('a', { pattern: '0 1 * * *', endDate: '2030-01-02' })", "2030-01-02 00:00"),
        ("process.env.TZ = 'Asia/Seoul';\nq.upsertJobScheduler('a', { pattern: '0 1 * * *', endDate: new Date('2030-01-02T00:00') })", "2030-01-01 15:00"),
        ("new S({ schedule: ScheduleExpression.cron({ minute: '0', timeZone: TimeZone.ASIA_SEOUL }), end: new Date('2030-01-02') })", "2030-01-02 00:00"),
        (f'{TRIGGER}.endAt(Date.from(Instant.parse("2030-01-02T03:00:00Z"))).build()', "2030-01-02 03:00"),
    ],
)  # fmt: skip
def test_a_date_is_in_the_zone_that_its_library_gives_it(code, ends):
    (job,) = jobs_in(code.replace("DATE", "datetime(2030, 1, 2)"))
    in_utc = job.ends.astimezone(UTC) if job.ends.tzinfo else job.ends
    assert (f"{in_utc:%Y-%m-%d %H:%M}", job.error) == (ends, None)


def test_a_naive_date_follows_the_machines_zone_as_the_job_does():
    code = "CronTrigger(hour=1, start_date='2090-03-04', end_date='2090-03-05')"
    runs = explain(code, timezone="Asia/Seoul").runs
    assert [run.utc.isoformat() for run in runs] == ["2090-03-03T16:00:00+00:00"]
    (invalid,) = check_text("CronTrigger(hour=99, end_date='2020-03-05')").schedules
    assert invalid.disabled


@pytest.mark.parametrize(
    "date", ["later", "datetime(2030, 1, 2).add(days=9)", "datetime(2030, 1, d)", "datetime(2030)"]
)
def test_a_computed_start_is_past_and_a_computed_end_is_unsupported(date):
    (starting,) = jobs_in(f"s.add_job(f, 'cron', hour=1, start_date={date})")
    (ending,) = jobs_in(f"s.add_job(f, 'cron', hour=1, end_date={date})")
    assert (starting.text, starting.starts, ending.error.code) == ("0 1 * * *", None, "own-syntax")


SCHEDULE = "schedule: ScheduleExpression.cron({ minute: '0' })"
WHOLE = "import aws_cdk\nCfnSchedule(self, 'a', schedule_expression='rate(1 day)', flexible_time_window="


@pytest.mark.parametrize(
    ("code", "fact", "value"),
    [
        ("DAG('a', schedule_interval='@daily')", "skips_first_run", True),
        ("DAG('a', schedule=CronDataIntervalTimetable('0 1 * * *', 'UTC'))", "skips_first_run", True),
        ("DAG('a', schedule=CronTriggerTimetable('0 1 * * *'))", "skips_first_run", False),
        ("DAG('a', schedule='@daily')", "skips_first_run", False),
        ("s.add_job(f, 'cron', hour=1, jitter=120)", "random_delay", 120),
        ("CronTrigger(hour=1, jitter=5 * 60)", "random_delay", 300),
        (f"new S({{ {SCHEDULE}, timeWindow: TimeWindow.flexible(Duration.hours(1)) }})", "random_delay", 3600),
        (f"new S({{ {SCHEDULE}, timeWindow: TimeWindow.off() }})", "random_delay", 0),
        (WHOLE + "Window(mode='FLEXIBLE', maximum_window_in_minutes=15))", "random_delay", 900),
        (WHOLE + "{'mode': 'OFF', 'maximumWindowInMinutes': 15})", "random_delay", 0),
        ("s.add_job(f, CronTrigger(hour=1), next_run_time=None)", "disabled", True),
        ("s.add_job(f, CronTrigger.from_crontab('0 1 * * *'), id='tidy')", "name", "tidy"),
        ("q.upsertJobScheduler('tidy', { pattern: '0 1 * * *' })", "name", "tidy"),
        (f"new S({{ {SCHEDULE}, scheduleName: 'tidy' }})", "name", "tidy"),
    ],
)  # fmt: skip
def test_the_code_around_a_schedule_gives_its_facts(code, fact, value):
    (job,) = jobs_in(code)
    assert getattr(job, fact) == value


def test_a_file_is_masked_once_for_all_products(monkeypatch):
    masked, mask = [], Language.mask
    monkeypatch.setattr(Language, "mask", lambda *both: masked.append(both) or mask(*both))
    code = (
        "import airflow, celery, apscheduler\nDAG('a', schedule='@daily'); crontab(); CronTrigger()"
    )
    assert len(jobs_in(code, "a.py")) == 3
    assert [text for _, text in masked if text] == [code]
