import pytest

from explainer.runner.ledger.runs import AttemptResult
from tests.runner.processes import EVERY_SECOND, job

MINUTELY = "* * * * *"


@pytest.fixture
def watch(bench, receiver):
    def watch(config=MINUTELY, name="a", **options):
        watched = job(name, f"{receiver.url}/job", config, **options)
        bench.configure(watched, alert_url=f"{receiver.url}/alert")

    return watch


def events(receiver):
    return [request.body["event"] for request in receiver.at("/alert")]


def test_one_alert_after_the_retries_and_one_on_recovery(bench, receiver, watch):
    watch(EVERY_SECOND, retries=1)
    healths = [bench.cron.job("a").health]
    for second in range(1, 13):
        receiver.statuses["/job"] = 500 if 2 <= second <= 9 else 200
        bench.run_at(second)
        healths.append(bench.cron.job("a").health)
        assert second != 3 or events(receiver) == []
    assert healths == ["new", "ok", *["retrying"] * 2, *["failing"] * 6, *["ok"] * 3]
    assert events(receiver) == ["failing", "recovered"]
    alert = receiver.at("/alert")[0].body
    assert (alert["app"], alert["job"]) == ("shop", "a")
    assert alert["text"] == "The job shop/a is failing after 2 attempts: HTTP 500."


def test_a_retry_that_succeeds_alerts_nobody(bench, receiver, watch):
    watch(EVERY_SECOND, retries=1)
    receiver.statuses["/job"] = 500
    bench.run_at(1)
    assert bench.cron.job("a").next_attempt_at.timestamp() == bench.START + 3
    assert bench.cron.history()[0].next_attempt_at.timestamp() == bench.START + 3
    receiver.statuses.clear()
    for second in range(2, 6):
        bench.run_at(second)
    assert events(receiver) == []


def test_downtime_is_one_alert(bench, receiver, watch):
    watch(misfire="skip")
    bench.time += 630
    assert (bench.cron.job("a").health, bench.cron.job("a").lateness) == ("late", 570)
    bench.run_at(630, after_downtime=True)
    assert (events(receiver), bench.cron.job("a").health) == (["missed"], "late")
    bench.run_at(660)
    assert (events(receiver), bench.cron.job("a").health) == (["missed", "recovered"], "ok")


def test_a_pause_misses_nothing(bench, receiver, watch):
    watch()
    bench.cron.pause("a")
    bench.run_at(600)
    bench.cron.resume("a")
    bench.run_at(660)
    assert (events(receiver), bench.cron.job("a").health) == ([], "ok")


def test_a_job_that_always_outlasts_its_period_alerts_once(bench, receiver, watch):
    watch(EVERY_SECOND)
    for second in (1, 3, 5):
        bench.plan_at(second)
        (claim,) = bench.claim()
        bench.plan_at(second + 1)
        bench.run_sender.exchange([(claim, AttemptResult(200))], [])
    bench.drain(bench.notice_sender)
    assert (events(receiver), bench.cron.job("a").health) == (["missed"], "late")
    bench.run_at(7)
    assert events(receiver) == ["missed", "recovered"]


def test_a_starved_job_is_late_and_alerts(bench, receiver, watch):
    watch()
    bench.plan_at(60)
    bench.plan_at(120)
    bench.drain(bench.notice_sender)
    assert (events(receiver), bench.cron.job("a").health) == (["missed"], "late")


def test_alerts_wait_in_order_for_a_webhook_that_is_down(bench, receiver, watch):
    watch()
    receiver.statuses = {"/job": 500, "/alert": 503}
    bench.run_at(60)
    del receiver.statuses["/job"]
    bench.run_at(120)
    receiver.statuses.clear()
    bench.run_at(180)
    assert events(receiver) == ["failing"] * 3 + ["recovered"]
    assert len({request.id for request in receiver.at("/alert")}) == 2


def test_a_jobs_name_cannot_call_a_whole_channel(bench, receiver, watch):
    watch(name="<!channel> @everyone")
    receiver.statuses["/job"] = 500
    bench.run_at(60)
    assert "&lt;!channel&gt; @\u200beveryone" in receiver.at("/alert")[0].body["text"]


def test_a_ping_follows_each_finished_run(bench, receiver, watch, monkeypatch):
    monkeypatch.setenv("PING_URL", f"{receiver.url}/ping/key/?create=1")
    watch(ping_url="${PING_URL}", alert_url=False, retries=1)
    bench.run_at(60)
    receiver.statuses["/job"] = 500
    bench.run_at(120)
    bench.run_at(122)
    paths = [request.path for request in receiver.at("/ping")]
    assert (paths, events(receiver)) == (["/ping/key/?create=1", "/ping/key/fail?create=1"], [])


def test_pings_that_could_not_be_sent_do_not_pile_up(bench, receiver, watch):
    watch(ping_url=f"{receiver.url}/ping")
    for second in (60, 120, 180):
        bench.plan_at(second)
        bench.drain()
    bench.drain(bench.notice_sender)
    assert len(receiver.at("/ping")) == 1
