"""Program source gives each schedule with its scheduler and zone, and raises no false alarm."""
# ruff: noqa: E501

from contextlib import suppress
from random import Random

import pytest

from explainer import ScheduleError, check_text, explain
from explainer.extract import rewrite

CELERY = "from celery.schedules import crontab\n"
AIRFLOW = "from airflow import DAG\n"
APS = "from apscheduler.triggers.cron import CronTrigger\n"
NEST = "import { Cron, CronExpression } from '@nestjs/schedule';\n"
NODE = "const cron = require('node-cron');\n"
CRON = "import { CronJob } from 'cron';\n"
CDK = "import * as events from 'aws-cdk-lib/aws-events';\n"
SEOUL = "Asia/Seoul"


def cases(name, dialect, head, *rows):
    """A row is the code, then each schedule as its expression or as (expression, zone)."""
    for code, *wanted in rows:
        pairs = [each if isinstance(each, tuple) else (each, "UTC") for each in wanted]
        yield pytest.param(
            {name: head + code}, [f"{a} | {dialect} | {b}" for a, b in pairs], id=code[:50]
        )


UNKNOWN = (None, "placeholder")
ONE_FILE = [
    *cases(
        "a.py", "celery", CELERY,
        ("s = crontab(minute=30, hour=7, day_of_week='mon-fri')", "30 7 * * mon-fri"),
        ("s = crontab(0, 9, 1)", "0 9 * * 1"),
        ("s = crontab()", "* * * * *"),
        ("HOUR = 4\ns = crontab(\n  minute=range(0, 60, 20),  # it's (often\n  hour=HOUR,\n)", "0,20,40 4 * * *"),
        ("s = crontab(minute=int(os.getenv('M', '5')), hour={1, 2})", "5 1,2 * * *"),
        ("s = crontab(*'0 9 1 * *'.split())", "0 9 * * 1"),
        ("AT = {'minute': 1, 'hour': 2}\ns = crontab(**AT)", "1 2 * * *"),
        ("s = crontab.from_string('0 9 1 * *')", "0 9 1 * *"),
        ("h = 3\ndef f(h):\n    return crontab(minute=0, hour=h)", UNKNOWN),
        ("h = 3\nif x:\n    h = 4\ns = crontab(minute=0, hour=h)", UNKNOWN),
        ("s = crontab(minute=1 + 2)", UNKNOWN),
        ("h, m = 1, 2\ns = crontab(minute=m)", UNKNOWN),
        ("s = crontab(minute=parser.get('jobs', 'minute'))", UNKNOWN),
        ("def f():\n    m = 1\nclass A:\n    def g(self):\n        crontab(minute=self.m)", UNKNOWN),
        ("class Settings(Base):\n    m: int = 5\nsettings = Settings()\ncrontab(minute=settings.m)", "5 * * * *"),
        ("TIME_ZONE = 'Asia/Seoul'\nCELERY_TIMEZONE = TIME_ZONE\ns = crontab(0, 1)", ("0 1 * * *", SEOUL)),
        ("app.conf.timezone = tz()\ns = crontab(0, 1)", ("0 1 * * *", "zone-placeholder")),
        ("user = {'timezone': 'Asia/Seoul'}\ns = crontab(0, 1)", "0 1 * * *"),
        ('"""crontab(0, 1)"""\n# crontab(0, 2)\nx = "crontab(0, 3)"',),
    ),
    *cases(
        "a.py", "airflow", AIRFLOW,
        ("DAG('a', schedule='@daily', start_date=days_ago(1))", "@daily"),
        ("tz = pendulum.timezone('Asia/Seoul')\nargs = {'start_date': datetime(2020, 1, 1, tzinfo=tz)}\n"
         "DAG('a', default_args=args, schedule_interval='0 1 * * *')", ("0 1 * * *", SEOUL)),
        ("DAG('a', schedule='0 1 * * *', start_date=pendulum.today('Asia/Seoul').add(days=-1))", ("0 1 * * *", SEOUL)),
        ("DAG('a', schedule='0 1 * * *', start_date=datetime.now() - timedelta(days=1))", "0 1 * * *"),
        ("DAG('a', schedule='0 1 * * *', start_date=start())", ("0 1 * * *", "zone-placeholder")),
        ("DAG('a', schedule='0 1 * * *' if PROD else None)", "0 1 * * *"),
        ("H = 5\nDAG('a', schedule=f'0 {H} * * *')", "0 5 * * *"),
        ("make_dag('a', schedule='0 1 * * *')\nmake_dag('b', schedule='nightly')", ("0 1 * * *", "zone-placeholder")),
        ("DAG('a', schedule=os.getenv('AT', ''))", UNKNOWN),
        ("DAG('a', schedule=Variable.get('when'))", UNKNOWN),
        ("DAG('a', schedule=MultipleCronTriggerTimetable('0 1 * * *', '0 2 * * *', timezone='UTC'))", "0 1 * * *", "0 2 * * *"),
        ("DAG('a', schedule=None)\nDAG('b', schedule='@once')\nDAG('c', schedule=timedelta(days=1))\n"
         "d = Dataset('d')\nDAG('d', schedule=d)\nDAG('e', schedule=(a | b))",),
    ),
    *cases(
        "a.py", "apscheduler", APS,
        ("s.add_job(f, 'cron', month=6)", "0 0 1 6 *"),
        ("s.add_job(f, trigger='cron', day=5, minute=20)", "20 * 5 * *"),
        ("s.add_job(f, 'cron', day_of_week='sun')", "0 0 * * sun"),
        ("s.add_job(f, 'cron', second='*/10')", "*/10 * * * * *"),
        ("s.add_job(f, 'cron', year=2028, hour=3)", "0 0 3 * * * 2028"),
        ("s.add_job(f, 'cron', day='2nd fri', hour=3)", "0 0 3 * * fri#2"),
        ("s.add_job(f, 'cron', day='last sun')", "0 0 0 * * sunL"),
        ("s.add_job(f, 'cron', week=2)", (None, "own-syntax")),
        ("s = BackgroundScheduler(timezone=ZoneInfo('Asia/Seoul'))\ns.add_job(f, 'cron', hour=1)\n"
         "s.add_job(f, CronTrigger(hour=2))", ("0 1 * * *", SEOUL), "0 2 * * *"),
        ("s.add_job(f, 'cron', hour=1, next_run_time=None)", ("0 1 * * *", "off")),
        ("JOBS = [{'func': 'a:b', 'trigger': 'cron', 'hour': 4}]", "0 4 * * *"),
        ("s.add_job(f, 'interval', hours=1)\nlog(trigger='cron')",),
    ),
    *cases(
        "a.ts", "nestjs", NEST,
        ("class A { @Cron(CronExpression.EVERY_DAY_AT_1PM) a() {} }", "0 13 * * *"),
        ("class A { @Cron(process.env.AT || CronExpression.EVERY_5_MINUTES) a() {} }", "0 */5 * * * *"),
        ("enum At { Night = '0 1 * * *' }\nclass A { @Cron(At.Night, { utcOffset: 540 }) a() {} }", ("0 1 * * *", "Etc/GMT-9")),
        ("const AT = { night: '0 1 * * *' } as const;\nclass A { @Cron(AT.night, options) a() {} }", ("0 1 * * *", "zone-placeholder")),
        ("class A { at = '0 1 * * *';\n@Cron(this.at) a() {} }", "0 1 * * *"),
        ("class A { @Cron(new Date(1)) a() {} }",),
    ),
    *cases(
        "a.js", "nestjs", CRON,
        ("const timeZone = 'Asia/Seoul';\nCronJob.from({ cronTime: '0 1 * * *', timeZone, onTick() {} })", ("0 1 * * *", SEOUL)),
        ("new CronJob('0 1 * * *', () => { s.replace(/['(]/g, `${`)`}`) }, null, true, 'Asia/Seoul')", ("0 1 * * *", SEOUL)),
        ("const at = '0 1 * * *';\nfunction run(at) { new CronJob(at, f) }", UNKNOWN),
        ("new CronJob('0 1 * * *', f, null, false)", ("0 1 * * *", "off")),
    ),
    *cases(
        "a.js", "node-cron", NODE,
        ("function a() { const at = '0 1 * * *'; cron.schedule(at, f) }\n"
         "function b() { const at = '0 2 * * *'; cron.schedule(at, f) }", "0 1 * * *", "0 2 * * *"),
        ("let at = '0 1 * * *';\nif (dev) { at = '* * * * *' }\ncron.schedule(at, f)", UNKNOWN),
        ("const h = 3\ncron.schedule(`0 ${h} * * *`, f, { timezone: process.env.TZ ?? 'Asia/Seoul' })", ("0 3 * * *", SEOUL)),
        ("cron\n  .schedule('0 1 * * *', f)\n  .start()", "0 1 * * *"),
        ("cron.validate('0 1 * * *'); meeting.schedule('monday')",),
    ),
    *cases(
        "a.ts", "bullmq", "import { Queue } from 'bullmq';\n",
        ("const repeat = { pattern: '0 1 * * *' };\nq.add('a', {}, { repeat: repeat })", "0 1 * * *"),
        ("q.add('a', {}, { repeat: { every: 1000 } });\ntype A = { repeat: { pattern: string } }",),
    ),
    *cases(
        "a.ts", "eventbridge", CDK,
        ("new Rule(this, 'a', { schedule: events.Schedule.cron({ minute: '0', hour: '4', weekDay: 'MON' }) })", "0 4 ? * MON *"),
        ("new Rule(this, 'a', { enabled: false, schedule: Schedule.rate(cdk.Duration.hours(2)) })", ("rate(2 hours)", "off")),
        ("ScheduleExpression.cron({ minute: '0', day: '1', timeZone: TimeZone.ASIA_SEOUL })", ("0 * 1 * ? *", SEOUL)),
    ),
    *cases(
        "routes/console.php", "laravel", "<?php\n",
        ("Schedule::command('a')->weekdays()->at('9:30');", "30 9 * * 1-5"),
        ("Schedule::job(new A)->days([Schedule::SUNDAY, Schedule::WEDNESDAY])->hourly();", "0 * * * 0,3"),
        ("Schedule::call(function () { a('}'); })->monthlyOn(time: '15:00');", "0 15 1 * *"),
        ("Schedule::command('a')->hourly()->between('8:00', '17:00');", "0 8-16 * * *"),
        ("Schedule::command('a')->everyThirtyMinutes()->between('8:30', '10:00');", "30 8 * * *\n*/30 9 * * *"),
        ("Schedule::command('a')->everyTenSeconds();", "*/10 * * * * *"),
        ("Schedule::daily()->timezone('Asia/Seoul')->group(function () {\nSchedule::command('a');\n});\n"
         "Schedule::command('b')->hourly();", ("0 0 * * *", SEOUL), "0 * * * *"),
        ("Artisan::command('a', fn () => 1)->purpose('a')->hourly();\nArtisan::command('b', fn () => 1);", "0 * * * *"),
        ("$event = Schedule::command('a');\nSchedule::command('b')->{$often}();", UNKNOWN, UNKNOWN),
        ("Schedule::where('a', 1)->days(2); $schedule->save(); $report->daily();",),
    ),
    *cases(
        "a.rb", "fugit", "",
        ("Sidekiq::Cron::Job.create name: 'a', cron: '0 1 * * *', class: 'A'", "0 1 * * *"),
        ("Sidekiq.set_schedule('a', { 'cron' => 'every weekday at 5:30 pm', 'class' => 'A' })", "30 17 * * 1-5"),
        ("config.time_zone = 'Seoul'\nconfig.good_job.cron = { a: { cron: '0 1 * * *', class: 'A' } }", ("0 1 * * *", SEOUL)),
        ("Sidekiq::Cron::Job.create(cron: 'every other blue moon', class: 'A')", (None, "own-syntax")),
        ("Sidekiq::Cron::Job.create(:cron => '0 1 * * *', :class => 'A', :status => 'disabled')", ("0 1 * * *", "off")),
        ("validates :a, cron: true\nTask.new(cron: params[:cron])",),
    ),
    *cases(
        "a.cs", "hangfire", "using Hangfire;\n",
        ("RecurringJob.AddOrUpdate(() => A.Run(1, 2), Cron.Daily);", "0 0 * * *"),
        ('RecurringJob.AddOrUpdate<A>("a", x => x.Run(), Cron.Weekly(DayOfWeek.Friday, 12, 5));', "5 12 * * 5"),
        ('RecurringJob.AddOrUpdate<A>("a", "queue", x => x.Run(), Cron.Monthly(day: 2, hour: 3));', "0 3 2 * *"),
        ('var zone = TZConvert.GetTimeZoneInfo("Korea Standard Time");\nvar options = new RecurringJobOptions { TimeZone = zone };\n'
         'RecurringJob.AddOrUpdate("a", () => Run(), "0 1 * * *", options);', ("0 1 * * *", SEOUL)),
        ('RecurringJob.AddOrUpdate("a", () => Run(), Cron.Never());', ("0 0 31 2 *", "off")),
        ('void A(IRecurringJobManager all) { all.AddOrUpdate("a", () => Run(), "0 1 * * *", TimeZoneInfo.Local); }', "0 1 * * *"),
        ('jobs.AddOrUpdate("a", key => 1, (key, old) => old + 1);',),
    ),
    *cases(
        "a.cs", "azure-functions", "",
        ('[Disable]\n[FunctionName("A")]\nvoid A([TimerTrigger("0 0 1 * * *")] TimerInfo t) {}', ("0 0 1 * * *", "off")),
        ('void A([TimerTrigger("%At%")] TimerInfo t) {}', UNKNOWN),
        ('void A([TimerTrigger("01:00:00")] TimerInfo t) {}', (None, "own-syntax")),
    ),
    *cases(
        "a.java", "spring", "",
        ('@Scheduled(cron = "0 0 " + "1 * * *", zone = "${zone:Asia/Seoul}") void a() {}', ("0 0 1 * * *", SEOUL)),
        ('@Scheduled(cron = "${a:${b:-}}") void a() {}', (None, "off")),
        ('@Scheduled(cron = "#{@at}") void a() {}', UNKNOWN),
        ("@Scheduled(fixedRate = 1000) void a() {}",),
    ),
    *cases(
        "a.java", "quartz", "import org.quartz.*;\n",
        ('class A { @Value("${at:0 0 1 * * ?}") private String at;\nvoid a() { cronSchedule(at); } }', "0 0 1 * * ?"),
        ('b = CronScheduleBuilder.cronSchedule("0 0 1 * * ?");\nb.inTimeZone(TimeZone.getTimeZone(ZoneId.of("Asia/Seoul")));', ("0 0 1 * * ?", SEOUL)),
        ("CronScheduleBuilder.weeklyOnDayAndHourAndMinute(DateBuilder.MONDAY, 9, 30);", "0 30 9 ? * MON"),
        ('job.setCronExpression(form.getCron());',),
    ),
    *cases(
        "a.sql", "pg-cron", "",
        ("SELECT cron.schedule('0 1 * * *', $$SELECT cron.schedule('a', 'b')$$);", "0 1 * * *"),
        ("select cron.schedule(job_name => 'a', command => 'it''s', schedule => '0 1 * * *');", "0 1 * * *"),
        ("DO $x$ DECLARE at text := '0 1 * * *'; BEGIN PERFORM cron.schedule('a', at, 'b'); END $x$;", "0 1 * * *"),
        ("ALTER SYSTEM SET cron.timezone = 'Asia/Seoul';\nSELECT cron.schedule('a', '0 1 * * *', 'b');", ("0 1 * * *", SEOUL)),
        ("-- SELECT cron.schedule('a', '0 1 * * *', 'b');\nSELECT cron.unschedule('a');",),
    ),
    *cases(
        "a.js", "guessed", "",
        ("schedule.scheduleJob('0 1 * * *', f); schedule.scheduleJob(date, f)", "0 1 * * *"),
        ("new k8s.batch.v1.CronJob('a', {}); const presets = [{ cron: '0 1 * * *' }]",),
    ),
    *cases(
        "a.kt", "spring", "",
        ('class A { @Scheduled(cron = AT) fun a() {}\ncompanion object { const val AT = "0 0 1 * * *" } }', "0 0 1 * * *"),
    ),
    *cases("test_a.py", "", f"import pytest\n{CELERY}", ("crontab(minute=99)",)),
    *cases("a.py", "", "from huey import crontab  # not celery\n", ("crontab(minute='1')",)),
]  # fmt: skip


@pytest.mark.parametrize(("files", "wanted"), ONE_FILE)
def test_a_file_gives_its_schedules(found_in, files, wanted):
    assert found_in(files) == wanted


SCHEDULED = '@Scheduled(cron = "${shop.tidy-up.cron}", zone = "${shop.zone}") void a() {}'
PROJECTS = [
    {
        "manage.py": "",
        "shop/settings.py": "TIME_ZONE = 'Asia/Seoul'",
        "shop/times.py": "NIGHT = 1",
        "tidy/tasks.py": f"{CELERY}from shop.times import NIGHT\ns = crontab(0, NIGHT)",
    },
    {
        "a/pyproject.toml": "",
        "a/app.py": "from celery import Celery\napp.conf.timezone = 'Asia/Seoul'",
        "a/beat.py": f"{CELERY}s = crontab(0, 1)",
        "b/app.py": "from celery import Celery\napp.conf.timezone = 'Europe/Oslo'",
    },
    {
        "a/celeryconfig.py": "timezone = 'Asia/Seoul'",
        "a/beat.py": f"{CELERY}s = crontab(0, 1)",
    },
    {
        "config.py": "SCHEDULER_TIMEZONE = 'Asia/Seoul'",
        "jobs.py": "scheduler = APScheduler()\n@scheduler.task('cron', hour=1)\ndef a(): ...",
    },
    {
        "appsettings.json": '{"Jobs": {"At": "0 1 * * *", "Zone": "Asia/Seoul"}}',
        "A.cs": 'RecurringJob.AddOrUpdate(() => Run<A, B>(), config["Jobs:At"] ?? "0 2 * * *",'
        ' TimeZoneInfo.FindSystemTimeZoneById(config.GetValue<string>("Jobs:Zone", "UTC")));',
    },
    {
        "airflow.cfg": "[core]\ndefault_timezone = Asia/Seoul",
        "dags/a.py": f"{AIRFLOW}DAG('a', schedule='0 1 * * *')",
    },
    {
        "src/config.js": "module.exports = { at: '0 1 * * *', zone: 'Asia/Seoul' };",
        "src/jobs/a.js": f"{NODE}const config = require('../config');\n"
        "cron.schedule(config.at, f, { timezone: config.zone });",
    },
    {
        "config/app.php": "<?php\nreturn ['timezone' => env('APP_TIMEZONE', 'Asia/Seoul')];",
        "config/shop.php": "<?php\nreturn ['tidy' => ['at' => '01:00']];",
        "routes/console.php": "<?php\nSchedule::command('a')->dailyAt(config('shop.tidy.at'));",
    },
    {
        "config/application.rb": "# config.time_zone = 'Tokyo'\nconfig.time_zone = 'Seoul'",
        "config/initializers/a.rb": "Sidekiq::Cron::Job.create(cron: '0 1 * * *', class: 'A')",
    },
    {
        "src/main/java/A.java": SCHEDULED,
        "src/main/resources/application.yml": "spring.profiles.active: live\n"
        "shop:\n  zone: Europe/Oslo\n  tidyUp:\n    cron: ${AT:0 0 1 * * *}",
        "src/main/resources/application-live.properties": "shop.zone=Asia/Seoul",
    },
    {
        "src/main/java/shop/Times.java": 'class Times { static final String AT = "0 0 1 * * *"; }',
        "src/main/java/shop/jobs/A.java": "import shop.Times;\n"
        '@Scheduled(cron = Times.AT, zone = "Asia/Seoul") void a() {}',
    },
    {
        "local.settings.json": '{"Values": {"At": "0 0 1 * * *",'
        ' "WEBSITE_TIME_ZONE": "Korea Standard Time"}}',
        "A.cs": 'void A([TimerTrigger("%At%")] TimerInfo t) {}',
    },
]


@pytest.mark.parametrize("files", PROJECTS)
def test_values_and_zones_come_from_elsewhere_in_the_project(found_in, files):
    (found,) = found_in(files)
    expression, _, zone = found.split(" | ")
    assert (expression[-9:], zone) == ("0 1 * * *", SEOUL)


def test_a_zone_key_in_another_librarys_spelling_is_a_warning():
    code = f"{NODE}cron.schedule('0 1 * * *', f, {{ timeZone: 'Asia/Seoul' }})"
    (found,) = check_text(code, "a.js").schedules
    assert (found.timezone, [each.code for each in found.warnings]) == ("UTC", ["zone-not-read"])


def test_damaged_code_ends_in_an_answer_or_a_refusal():
    random, answers = Random(1), 0
    for case in ONE_FILE * 4:
        ((name, code),) = case.values[0].items()
        at = random.randrange(len(code))
        code = (
            code[:at]
            + random.choice(["", *"(){}[]'\"`,:=$\n\\9"])
            + code[at + random.randrange(4) :]
        )
        answers += len(check_text(code, name).schedules)
        with suppress(ScheduleError):
            explain(rewrite(code, "1 2 * * *"), count=1)
    assert answers > len(ONE_FILE) * 2


@pytest.mark.parametrize(("day", "date"), [("2nd fri", 8), ("last sun", 31), ("1st mon", 4)])
def test_apschedulers_weekday_of_the_month(day, date):
    found = explain(f"CronTrigger(day='{day}')", after="2027-01-01T00:00Z", count=1)
    assert found.runs[0].utc.day == date
