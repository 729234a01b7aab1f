"""A paste names a framework by its surroundings, and takes a fix in its own spelling."""

import pytest

from explainer import check_text, explain
from explainer.extract import read_paste, rewrite
from explainer.extract.job import Trait
from tests.extract.refusals import refusal

SEOUL = "Asia/Seoul"


@pytest.mark.parametrize(
    ("paste", "expression", "dialect", "zone"),
    [
        ("crontab(hour=7, minute=30)", "30 7 * * *", "celery", "UTC"),
        ("It doesn't run: `crontab(hour=“7”, minute=30)`", "30 7 * * *", "celery", "UTC"),
        ("# 'schedule': crontab(0, 9, 1),", "0 9 * * 1", "celery", "UTC"),
        ("crontab(5) says that 0 9 * * * is daily", "0 9 * * *", "unix", "UTC"),
        ('CronTrigger.from_crontab("0 5 * * 0")', "0 5 * * 0", "apscheduler", "UTC"),
        ("CronTrigger(hour=5, timezone='Asia/Seoul')", "0 5 * * *", "apscheduler", SEOUL),
        ("```python\n@s.scheduled_job('cron', hour=5)\n```", "0 5 * * *", "apscheduler", "UTC"),
        ("schedule_interval='0 5 * * *',", "0 5 * * *", "airflow", "UTC"),
        ("with DAG('a', schedule='@daily',", "@daily", "airflow", "UTC"),
        ("@Cron('0 5 * * *', { timeZone: 'Asia/Seoul' })", "0 5 * * *", "nestjs", SEOUL),
        ("@Cron(CronExpression.EVERY_DAY_AT_NOON)", "0 12 * * *", "nestjs", "UTC"),
        ("CronExpression.EVERY_DAY_AT_NOON", "0 12 * * *", "nestjs", "UTC"),
        ("new CronJob('0 5 * * *', f, null, true, 'Asia/Seoul')", "0 5 * * *", "nestjs", SEOUL),
        ("cron.schedule('0 5 * * *', () => {", "0 5 * * *", "node-cron", "UTC"),
        ("{ repeat: { pattern: '0 5 * * *', tz: 'Asia/Seoul' } }", "0 5 * * *", "bullmq", SEOUL),
        ("SELECT cron.schedule('a', '0 5 * * *', 'VACUUM');", "0 5 * * *", "pg-cron", "UTC"),
        ("cron.schedule('0 5 * * *', $$VACUUM$$)", "0 5 * * *", "pg-cron", "UTC"),
        ("select cron.schedule('a', '0 5 * * *',", "0 5 * * *", "pg-cron", "UTC"),
        ("It won't run:\nselect cron.schedule('0 5 * * *', 'a')", "0 5 * * *", "pg-cron", "UTC"),
        ("import pendulum\nwith DAG('a', schedule='@daily'):", "@daily", "airflow", "UTC"),
        (
            "config.time_zone = 'Seoul'\njobs = { a: { cron: '0 5 * * *', class: 'A' } }",
            *("0 5 * * *", "fugit", SEOUL),
        ),
        ("->cron('0 5 * * *')", "0 5 * * *", "laravel", "UTC"),
        ("->timezone('Asia/Seoul')->weekdays()->at('5:00');", "0 5 * * 1-5", "laravel", SEOUL),
        ('[TimerTrigger("0 0 5 * * *")]', "0 0 5 * * *", "azure-functions", "UTC"),
        (
            '{"type": "timerTrigger", "schedule": "0 5 * * *"}',
            "0 5 * * *",
            "azure-functions",
            "UTC",
        ),
        ('RecurringJob.AddOrUpdate("a", () => A(), "0 5 * * *");', "0 5 * * *", "hangfire", "UTC"),
        ("Cron.Daily(5)", "0 5 * * *", "hangfire", "UTC"),
        ('crons = ["15 8 * * 2"]', "15 8 * * 2", "cloudflare", "UTC"),
        ('[triggers]\ncrons = [ "15 8 * * 2" ]', "15 8 * * 2", "cloudflare", "UTC"),
        ('{"triggers": {"crons": ["15 8 * * 2"]}}', "15 8 * * 2", "cloudflare", "UTC"),
        ('"crons": [{"path": "/a", "schedule": "0 5 * * *"}]', "0 5 * * *", "vercel", "UTC"),
        ("0 5 * * 1 Asia/Seoul", "0 5 * * 1 Asia/Seoul", "fugit", SEOUL),
        ('cron: "0 5 * * 1 Asia/Seoul"', "0 5 * * 1 Asia/Seoul", "fugit", SEOUL),
        ('tidy:\n  cron: "0 5 * * 1"\n  class: TidyJob', "0 5 * * 1", "fugit", "UTC"),
        ("tidy:\n  class: TidyJob\n  schedule: every day at 5am", "0 5 * * *", "fugit", "UTC"),
        ('RUN echo "0 5 * * * /a" >> /etc/crontabs/root', "0 5 * * *", "busybox", "UTC"),
        ("0 2 * * * run-parts /etc/periodic/daily", "0 2 * * *", "busybox", "UTC"),
        ("0 2 * * * docker run busybox true", "0 2 * * *", "unix", "UTC"),
        ("schedule: 0 2 * * *\nimage: busybox", "0 2 * * *", "kubernetes", "UTC"),
        (
            "name: Restart Sidekiq\non:\n schedule:\n  - cron: '0 5 * * *'",
            "0 5 * * *",
            "github",
            "UTC",
        ),
        ("Schedule.cron({ minute: '0', hour: '4' })", "0 4 * * ? *", "eventbridge", "UTC"),
        (
            "NAME   SCHEDULE    TIMEZONE     SUSPEND   ACTIVE   LAST SCHEDULE   AGE\n"
            "tidy   0 5 * * *   Asia/Seoul   False     0        <none>          5d",
            *("0 5 * * *", "kubernetes", SEOUL),
        ),
        ("shop   tidy   @hourly   <none>   False   0   3m   5d", "@hourly", "kubernetes", "UTC"),
        ("tidy 0 5 * * MON Asia/Seoul False 0 3m 5d", "0 5 * * MON", "kubernetes", SEOUL),
        ("cronjob.batch/a   0 5 * * *   False   0   3m   5d", "0 5 * * *", "kubernetes", "UTC"),
        ("http://a/?expression=0+5+*+*+*&view_timezone=Asia/Seoul", "0 5 * * *", "unix", "UTC"),
        (
            "curl 'http://a/api/explain?expression=Mon+05:00&timezone=Asia/Seoul&view_timezone=UTC'",
            *("Mon 05:00", "systemd", SEOUL),
        ),
        (
            "http://a/?expression=0+5+*+*+*%0A0+6+*+*+*&dialect=celery&timezone=Asia/Seoul",
            *("0 5 * * *\n0 6 * * *", "celery", SEOUL),
        ),
        ("http://a/?expression=0+5+*+*+*&timezone=UTC%2B05:30", "0 5 * * *", "unix", "UTC+05:30"),
    ],
)
def test_the_surroundings_name_the_scheduler(paste, expression, dialect, zone):
    found = explain(paste)
    assert (found.expression, found.dialect, found.timezone) == (expression, dialect, zone)


@pytest.mark.parametrize(
    ("paste", "traits"),
    [
        ("crontab(hour=9)", {Trait.OMITTED_MINUTE}),
        ("crontab(minute='*', hour=9)", set()),
        ("crontab()", set()),
        ("crontab(0, 9)", set()),
        ("crontab(0, 9, 1)", {Trait.POSITIONAL_DAYS}),
        (
            "BlockingScheduler(timezone='UTC').add_job(f, CronTrigger(hour=9))",
            {Trait.TRIGGER_IGNORES_ZONE},
        ),
        ("BlockingScheduler().add_job(f, CronTrigger(hour=9))", set()),
    ],
)
def test_traps_in_the_spelling_are_signalled(paste, traits):
    assert read_paste(paste).job.traits == traits


@pytest.mark.parametrize(
    ("paste", "new", "wanted"),
    [
        ("'at': crontab(hour='*/2'),", "0 */2 * * *", "'at': crontab(minute=0, hour=\"*/2\"),"),
        ("AT = '0 24 * * *'\n@Cron(AT)", "0 0 * * *", "AT = '0 0 * * *'\n@Cron(AT)"),
        ("@Cron(CronExpression.EVERY_5_HOURS)", "0 */6 * * *", "@Cron('0 */6 * * *')"),
        ("$schedule->job($a)->weekdays();", "0 0 * * 1", "$schedule->job($a)->cron('0 0 * * 1');"),
    ],
)
def test_a_fix_is_written_as_code(paste, new, wanted):
    assert rewrite(paste, new) == wanted


def test_a_bad_keyword_blames_its_call():
    paste = "at = crontab(hour=25)"
    error = refusal(paste)
    assert (error.dialect, paste[slice(*error.span)]) == ("celery", paste[5:])


def test_a_member_without_an_owner_is_not_known():
    report = check_text("<?php $schedule->command('a')->weeklyOn(..2);", "app/Console/Kernel.php")
    assert [each.expression for each in report.schedules] == [None]


def test_no_fix_is_written_in_a_form_that_only_keywords_can_say():
    warnings = explain("CronTrigger(day_of_week=1, minute='*', second=5)").warnings
    assert {each.code: each.fix for each in warnings}["stray-star"] is None


@pytest.mark.parametrize(
    "paste",
    [
        "CronTrigger(second=5, hour=3)",
        "Schedule::command('a')->everyFiveSeconds();",
        "Schedule::command('a')->everyFiveSeconds()->between('8:30', '17:10');",
    ],
)
def test_each_reading_of_a_call_shares_one_record(paste):
    """A new record for each paste would stay in the warnings' tables for good."""
    assert read_paste(paste).parsed.dialect is read_paste(paste).parsed.dialect
