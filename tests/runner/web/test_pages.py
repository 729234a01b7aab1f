import re

from explainer.describe import get_translator
from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger.runs import AttemptResult
from tests.runner.processes import EVERY_SECOND, FAR_OFF, job, write_app

URL = "http://127.0.0.1:9/hook"


def keys(page):
    return re.findall(r"shop/</span>(.*?)<", page)


def test_failing_jobs_come_first_and_can_be_filtered(bench, visit, receiver):
    bad = f"{receiver.url}/?status=500"
    bench.configure(job("a", receiver.url), job("b", bad, retries=1), job("c", bad), job("d", URL))
    for key in "abc":
        bench.cron.trigger(key)
    bench.drain()
    assert keys(visit("/")) == ["c", "b", "a", "d"]
    assert "Failing</span> 1" in visit("/")
    assert keys(visit("/?health=retrying")) == ["b"]
    assert "Next retry" in visit("/?health=retrying")
    assert "The server answered HTTP 500." in visit("/?health=retrying")
    assert "The server answered HTTP 500." in visit("/?health=failing")
    assert AttemptFailure("status", "500").translate(get_translator("de")) in visit(
        "/", language="de"
    )


def test_history_filters_and_pages(bench, visit):
    bench.configure(job("a", URL, EVERY_SECOND))
    for second in range(1, 121):
        bench.plan_at(second)
    queries = "", "&page=2", "&state=skipped&page=2", "&state=failed"
    assert [visit(f"/job?app=shop&key=a{q}").count("<td>") // 3 for q in queries] == [
        100,
        20,
        19,
        0,
    ]


def test_a_double_click_runs_a_job_once(bench, visit, receiver):
    bench.configure(job("a", receiver.url), job("off", receiver.url, enabled=False))
    for seconds in (0.9, 1.2, 9):
        bench.time = bench.START + seconds
        visit("/trigger?app=shop&key=a", {})
        bench.drain()
    assert "it is disabled" in visit("/trigger?app=shop&key=off", {})
    assert bench.rows() == [(0, "succeeded"), (9, "succeeded")]


def test_a_jobs_page_says_where_it_is_from_and_what_is_wrong_there(bench, visit, watcher):
    write_app(bench.folder, [job("a", URL, retrys=3)])
    watcher.poll()
    write_app(bench.folder, [job("a", URL, retries="many")])
    watcher.poll()
    page = visit("/job?app=shop&key=a")
    assert "job 1 'a': `retries` must be a whole number from 0 to 100" in page
    assert "“retrys” is unknown, and has no effect. Did you mean “retries”?" in page
    assert f"defined in {bench.folder / 'config' / '_production.json'}" in page
    assert "There is no such job." in visit("/edit?app=shop&key=a")


def test_only_another_servers_reply_is_shown_in_every_language(bench, visit, receiver):
    def shown():
        return ["<samp" in visit("/job?app=shop&key=a", None, tag) for tag in ("en-GB", "ar")]

    bench.cron.schedule("a", FAR_OFF, f"{receiver.url}/?status=500")
    bench.cron.trigger("a")
    bench.drain()
    assert shown() == [True, True]
    (services := bench.folder / "server" / "services" / "jobs").mkdir(parents=True, exist_ok=True)
    (services / "a.py").touch()
    bench.cron.schedule("a", FAR_OFF, "/services/jobs/a")
    assert shown() == [True, False]


def test_a_late_job_says_why(bench, visit):
    def finish(claims):
        bench.run_sender.exchange([(claim, AttemptResult(200)) for claim in claims], [])

    bench.configure(job("a", URL, "0 * * * *", overlap="queue"))
    bench.time += 3700
    assert "is waiting to be sent" in visit("/")
    bench.plan_at(3700, after_downtime=True)
    finish(bench.claim())
    assert "The runner was not available" in visit("/")
    bench.plan_at(7200)
    bench.time += 100
    finish(bench.claim())
    assert "had to wait for other runs" in visit("/")
    bench.plan_at(3 * 3600)
    running = bench.claim()
    bench.plan_at(4 * 3600)
    bench.plan_at(5 * 3600)
    assert "waiting for the previous one" in visit("/")
    finish(running)
    bench.claim()
    assert "A run was skipped, because the previous one" in visit("/")


def test_a_mended_alert_url_ends_the_warning(bench, visit):
    bench.configure(job("a", URL, alert_url=URL))
    bench.cron.trigger("a")
    bench.run_at(0)
    assert "The server refused the connection." in visit("/")
    bench.configure(job("a", URL, alert_url=f"{URL}/other"))
    assert "Alerts cannot be delivered" not in visit("/")
