import pytest

from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger import queue
from explainer.runner.ledger.runs import AttemptResult
from explainer.runner.planning.planner import replan_after_clock_rollback
from tests.runner.processes import EVERY_SECOND, job

URL, MINUTELY, DAY = "http://127.0.0.1:9/", "* * * * *", 86_400


def catch_up(bench, count, *others, **settings):
    """Leaves `count` jobs with 100 missed runs each."""
    behind = (job(f"j{n}", URL, MINUTELY, misfire="all", **settings) for n in range(count))
    bench.configure(*behind, *others)
    bench.plan_at(DAY + 30, after_downtime=True)


def sqlite_steps(bench):
    """How many instructions SQLite executes for the queries that are made each second."""
    steps = []
    with bench.database.write() as ledger:
        connection = ledger._cursor.connection
        connection.set_progress_handler(lambda: steps.append(1), 10)
        queue.ready(ledger), queue.next_due_times(ledger), queue.release_due_retries(ledger)
        connection.set_progress_handler(None, 0)
    return len(steps)


@pytest.mark.parametrize(
    ("overlap", "are_retrying"), [("skip", False), ("allow", False), ("allow", True)]
)
def test_finding_work_costs_the_same_in_a_longer_backlog(
    bench_at, tmp_path, monkeypatch, overlap, are_retrying
):
    monkeypatch.setattr(queue, "MOST_URGENT", 4)
    monkeypatch.setattr(queue, "RUNS_PER_SERVER", 4)
    costs = []
    for count in (4, 24):
        bench = bench_at(tmp_path / str(count))
        catch_up(bench, count, overlap=overlap)
        while are_retrying and (claims := bench.claim()):
            failed = AttemptResult(503, AttemptFailure("status", "503"), retry_in=60)
            bench.run_sender.exchange([(claim, failed) for claim in claims], [])
        costs.append(sqlite_steps(bench))
    assert costs[1] <= 1.5 * costs[0] + 5


def test_one_servers_backlog_does_not_hide_the_runs_for_others(bench):
    others = [job(f"o{n}", f"http://127.0.0.1:{n}/", MINUTELY, priority=0) for n in (1, 90, 91)]
    catch_up(bench, 15, *others, overlap="allow")
    servers = [server for _, server in bench.run_sender.ready()]
    assert servers[queue.MOST_URGENT :] == [f"127.0.0.1:{n}" for n in (1, 90, 91)]


def test_a_punctual_run_goes_before_missed_ones_of_its_priority(bench):
    catch_up(bench, 2)
    bench.cron.schedule("punctual", EVERY_SECOND, URL)
    bench.plan_at(DAY + 31)
    first, _ = bench.run_sender.ready()[0]
    assert bench.run_sender.exchange([], [first])[first].key == "punctual"


def test_a_catch_up_that_starts_with_a_finished_run_goes_on(bench, receiver):
    bench.configure(job("a", receiver.url, "0 1-3 12 2 3 ?", misfire="all"))
    bench.run_at(DAY + 60)
    bench.time = bench.START
    replan_after_clock_rollback(bench.database)
    bench.run_at(DAY + 300, after_downtime=True)
    assert bench.rows() == [(DAY + seconds, "succeeded") for seconds in (60, 120, 180)]
