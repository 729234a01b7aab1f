from explainer.runner.ledger import history
from tests.runner.processes import EVERY_SECOND, job

SENT, HOUR, DAY = "succeeded", 3600, 86400


def test_pruning_keeps_the_newest_runs_each_jobs_last_and_the_totals(bench, receiver):
    bench.configure(
        job("chatty", receiver.url, EVERY_SECOND),
        job("rare", receiver.url, "1 0 12 * * ?"),
        job("gone", receiver.url, "2 0 12 * * ?"),
    )
    for second in range(1, 21):
        bench.run_at(second)
    bench.cron.remove("gone")
    history.prune(bench.database, kept=5, kept_per_job=2)
    assert [at for at, _ in bench.rows("chatty")] == [16, 17, 18, 19, 20]
    assert (bench.rows("rare"), bench.rows("gone")) == ([(1, SENT)], [])
    assert sum(count for _, _, count, _ in history.count_runs(bench.database)) == 22


def test_waiting_runs_are_counted_once_whether_or_not_they_have_started(bench, receiver):
    failing = f"{receiver.url}/?status=500"
    bench.configure(job("a", failing, "* * * * *", retries=1, overlap="allow"))
    bench.run_at(60)
    bench.plan_at(120)
    counts = {row[:2]: row[2] for row in history.count_runs(bench.database)}
    assert counts == {("pending", 0.01): 1, ("pending", history.NEVER_STARTED): 1}
