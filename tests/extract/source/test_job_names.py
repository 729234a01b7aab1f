import pytest

from explainer import check_text

CRON = '"0 1 * * *"'
NODE = 'import cron from "node-cron";\n'
APS = "from apscheduler.triggers.cron import CronTrigger\n"


@pytest.mark.parametrize(
    ("filename", "text", "name"),
    [
        (
            "A.java",
            '@Scheduled(cron = "0 0 1 * * *")\n@Lock(a = "b")\npublic void tidy() {}',
            "tidy",
        ),
        (
            "A.java",
            'import org.quartz.*;\nt.withIdentity("tidy").with(cronSchedule("0 0 1 * * ?"));',
            "tidy",
        ),
        ("a.ts", f'import "@nestjs/schedule";\n@Cron({CRON})\nasync tidy() {{}}', "tidy"),
        ("a.js", f"{NODE}cron.schedule({CRON}, jobs.tidy);", "tidy"),
        ("a.js", f"{NODE}cron.schedule({CRON}, () => {{ console.log(1); tidy('hush') }});", "tidy"),
        ("a.js", f"{NODE}const tidy = cron.schedule({CRON}, () => {{}});", "tidy"),
        ("a.js", f"{NODE}const job = cron.schedule({CRON}, () => {{}}, 'hush');", None),
        ("a.py", f"{APS}s.add_job(tidy, CronTrigger.from_crontab({CRON}), args=['hush'])", "tidy"),
        ("a.py", f"{APS}@s.scheduled_job('cron', hour=1)\ndef tidy():\n    go()", "tidy"),
        ("a.py", f"from airflow.sdk import dag\n@dag(schedule={CRON})\ndef tidy(): ...", "tidy"),
        ("A.java", 'class Tidy { @Scheduled(cron = "0 0 1 * * *") void run() {} }', "Tidy"),
        ("A.cs", 'void Tidy([TimerTrigger("0 0 1 * * *")] TimerInfo timer) {}', "Tidy"),
    ],
)
def test_a_job_in_code_is_named_after_its_id_or_its_function(filename, text, name):
    assert [each.name for each in check_text(text, filename).schedules] == [name]
