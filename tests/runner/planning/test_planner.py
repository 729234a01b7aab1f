from datetime import datetime

import pytest

from explainer import convert, explain
from explainer.dialects import DIALECTS
from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger import queue, runs
from explainer.runner.planning.planner import replan_after_clock_rollback
from tests.runner.processes import EVERY_SECOND, job

SENT, HOUR, DAY = "succeeded", 3600, 86400
MINUTELY = "* * * * *"


@pytest.mark.parametrize(
    ("overlap", "expected"),
    [
        (None, [SENT, "overlap", "overlap"]),
        ("queue", [SENT, SENT, "overlap"]),
        ("allow", [SENT, SENT, SENT]),
    ],
)
def test_overlap_policy_while_the_first_run_is_unfinished(bench, receiver, overlap, expected):
    bench.configure(job("a", receiver.url, EVERY_SECOND, overlap=overlap))
    for second in (1, 2, 3):
        bench.plan_at(second)
    bench.drain()
    assert bench.rows() == list(enumerate(expected, 1))
    assert len(receiver.requests) == expected.count(SENT)


def test_a_queued_or_triggered_run_waits_for_the_one_before(bench, receiver):
    bench.configure(job("a", receiver.url, EVERY_SECOND, overlap="queue"))
    bench.plan_at(2)
    bench.cron.trigger("a")
    for _ in range(3):
        (claim,) = bench.claim()
        assert bench.claim() == []
        bench.run_sender.exchange([(claim, runs.AttemptResult(200))], [])
    assert bench.rows() == [(1, SENT), (2, SENT), (2, SENT)]


@pytest.mark.parametrize(
    ("misfire", "expected"),
    [
        (None, [((60, DAY - 60), "misfire"), (DAY, SENT)]),
        ("skip", [((60, DAY), "misfire")]),
        ("all", [((60, DAY - 6000), "misfire"), *((DAY - 60 * n, SENT) for n in range(100)[::-1])]),
    ],
)
def test_a_day_of_downtime_is_one_summary_row(bench, receiver, misfire, expected):
    bench.configure(job("a", receiver.url, MINUTELY, misfire=misfire))
    bench.run_at(DAY + 30, after_downtime=True)
    assert bench.rows() == expected
    assert sum(run.instants for run in bench.cron.history()) == 1440
    assert [request.instant - bench.START for request in receiver.requests] == [
        at for at, result in expected if result == SENT
    ]


def test_years_of_downtime_are_not_walked_second_by_second(bench, receiver):
    bench.configure(job("a", receiver.url, "0/5 * * * * ?"))
    bench.run_at(3650 * DAY + 3, after_downtime=True)
    assert bench.rows() == [((5, 3650 * DAY - 5), "misfire"), (3650 * DAY, SENT)]


def test_a_run_that_waits_for_a_thread_is_never_dropped(bench, receiver):
    bench.configure(job("a", receiver.url, "0 1 12 1 3 ? 2027", misfire="skip"))
    bench.plan_at(60)
    bench.run_at(30 * DAY)
    assert bench.rows() == [(60, SENT)]
    assert bench.cron.job("a").state == "finished"


def test_higher_priority_goes_first(bench, receiver):
    bench.configure(*(job(f"p{n}", receiver.url, MINUTELY, priority=n) for n in (1, 9, -3, 5)))
    bench.run_at(60)
    assert [request.body["job"] for request in receiver.requests] == ["p9", "p5", "p1", "p-3"]


def test_a_job_can_name_any_scheduler(sqlite_bench, receiver):
    for name in DIALECTS:
        text = convert("30 * * * *", to=name).expressions[0]
        added = sqlite_bench.cron.schedule(name, text, receiver.url, dialect=name, timezone="UTC")
        assert (added.dialect, added.next_fire_time.minute) == (name, 30)
    sqlite_bench.run_at(1800)
    assert {request.body["job"] for request in receiver.requests} == set(DIALECTS)


def test_run_now_passes_a_waiting_retry_and_never_overlaps_it(bench, receiver):
    receiver.statuses["/a?retry-after=600"] = 503
    bench.configure(job("a", f"{receiver.url}/a?retry-after=600", "0 1 12 * * ?", retries=1))
    bench.run_at(60)
    bench.cron.trigger("a")
    (triggered,) = bench.claim()
    assert triggered.attempt == 1
    bench.time += 700
    assert bench.claim() == []
    bench.run_sender.exchange([(triggered, runs.AttemptResult(200))], [])
    assert [claim.attempt for claim in bench.claim()] == [2]


def test_retries_back_off_and_keep_their_id(bench, receiver):
    bench.configure(job("a", f"{receiver.url}/?status=503", retries=3))
    bench.cron.trigger("a")
    for second in range(40):
        bench.run_at(second)
    sent = receiver.requests
    assert [int(each.headers["webhook-timestamp"]) - bench.START for each in sent] == [0, 2, 6, 14]
    assert [each.headers["Cron-Attempt"] for each in sent] == ["1", "2", "3", "4"]
    (run,) = bench.cron.history()
    assert {each.id for each in sent} == {run.id}
    assert (run.state, run.attempts, run.http_status) == ("failed", 4, 503)


def test_a_late_result_does_not_overwrite_the_attempt_that_took_over(bench, receiver):
    bench.configure(job("a", receiver.url, timeout=10))
    bench.cron.trigger("a")
    (stale,) = bench.claim(leased=True)
    with bench.database.write() as ledger:
        assert queue.reclaim(ledger, bench.time + 14) == 0
        assert queue.reclaim(ledger, bench.time + 16) == 1
    bench.drain()
    bench.run_sender.exchange(
        [(stale, runs.AttemptResult(500, AttemptFailure("status", "500")))], []
    )
    assert bench.cron.job("a").health == "ok"
    assert bench.rows() == [(0, SENT)]
    assert receiver.requests[0].id == stale.webhook_id


def test_a_clock_set_back_repeats_nothing(bench, receiver):
    bench.configure(job("a", receiver.url, MINUTELY))
    for seconds in (60, 120, 30, 60, 120, 180):
        bench.run_at(seconds)
    assert bench.rows() == [(60, SENT), (120, SENT), (180, SENT)]
    assert len(receiver.requests) == 3


def test_a_clock_that_was_a_year_ahead_does_not_stop_jobs_for_a_year(bench, receiver):
    bench.configure(job("a", receiver.url, MINUTELY))
    bench.run_at(365 * DAY)
    bench.time = bench.START + 200
    replan_after_clock_rollback(bench.database)
    bench.run_at(240)
    assert bench.rows() == [((60, 200), "misfire"), (240, SENT), (365 * DAY, SENT)]


@pytest.mark.parametrize(
    ("config", "dialect", "start"),
    [
        ("0 30 2 * * ?", "runner", "2027-03-26T12:00:00Z"),  # 02:30 is missing on 28 March
        ("0 30 2 * * ?", "runner", "2027-10-29T12:00:00Z"),  # and comes twice on 31 October
        ("0 0/60 * * * ?", "runner", "2027-10-30T22:30:00Z"),
        ("30 2 * * *", "unix", "2027-03-26T12:00:00Z"),
        ("0 30 2 * * ?", "quartz", "2027-03-26T12:00:00Z"),
        ("rate(7 minutes)", "eventbridge", "2027-10-31T00:45:10Z"),
        ("H H * * *", "jenkins", "2027-03-26T12:00:00Z"),
    ],
)
def test_a_job_fires_when_the_explainer_says(bench, receiver, config, dialect, start):
    zone = "Europe/Amsterdam"
    bench.time = datetime.fromisoformat(start).timestamp()
    bench.configure(job("a", receiver.url, config, dialect=dialect, timezone=zone))
    for _ in range(6):
        bench.run_at(bench.cron.job("a").next_fire_time.timestamp() - bench.START + 0.25)
    shown = explain(config, dialect, zone, after=start, count=6, seed="a").runs
    assert [each.instant for each in receiver.requests] == [run.utc.timestamp() for run in shown]
