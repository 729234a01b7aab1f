from contextlib import closing

import pytest
from alembic.script import ScriptDirectory

from explainer.runner import Cron, RunnerError
from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger import jobs, open_ledger, queue
from explainer.runner.ledger.database import SCHEMA_VERSION
from explainer.runner.ledger.migrations import alembic_config
from explainer.runner.ledger.runs import AttemptResult


def test_the_first_schemas_ledger_opens_whole(stored):
    with Cron(stored) as cron:
        assert [(j.key, j.state, j.timezone, j.params) for j in cron.schedules()] == [
            ("refresh", "paused", "Asia/Kolkata", {"id": 123, "név": "✓"}),
            ("sync", "scheduled", "UTC", {}),
            ("sync-2", "scheduled", "UTC", {"type": "customer"}),
        ]
        assert [
            (f"{r.scheduled_for:%H:%M}", r.state, r.instants) for r in cron.history("sync")
        ] == [
            ("13:00", "running", 1),
            ("12:03", "skipped", 57),
            ("12:02", "succeeded", 1),
        ]
        assert cron.history("sync")[0].id == "run_5cd4ba664231c5a732435478efbd3ae6"
        assert len(cron.history()) == 7
        assert cron.resume("refresh")


def test_the_first_releases_ledger_is_upgraded_whole(released, bench_at):
    bench = bench_at(released("0.1.0"))
    listed = {
        job.key: (job.state, job.health, job.failures_in_a_row, job.last_failure)
        for job in bench.cron.schedules()
    }
    assert listed == {
        "good": ("scheduled", "ok", 0, None),
        "sync": ("scheduled", "failing", 2, AttemptFailure("status", "500")),
        "sync-2": ("paused", "failing", 1, AttemptFailure("redirect", "307")),
        "hung": ("scheduled", "failing", 1, AttemptFailure("timeout", "0.3")),
        "closed": ("scheduled", "failing", 1, AttemptFailure("refused")),
        "retry": ("scheduled", "retrying", 0, None),
        "off": ("disabled", "new", 0, None),
        "cut": ("scheduled", "new", 0, None),
        "coded": ("paused", "failing", 1, AttemptFailure("unset-variable", "CODED_SECRET")),
    }
    assert bench.cron.job("coded").params == {"név": "✓"}
    assert len(bench.cron.history()) == 10
    assert bench.cron.history("gone")[0].state == "succeeded"
    assert bench.cron.history("hung")[0].reason == "timeout: no complete answer in 0.3 s"
    assert [(claim.key, claim.attempt) for claim in bench.claim()] == [("retry", 2)]
    assert bench.cron.trigger("good")


def test_the_second_releases_ledger_is_upgraded_whole(released, bench_at):
    bench = bench_at(released("0.2.0"))
    bench.time = bench.cron.history("good")[0].finished_at.timestamp() + 10
    assert {job.key: (job.state, job.health, job.dialect) for job in bench.cron.schedules()} == {
        "good": ("scheduled", "ok", "runner"),
        "bad": ("scheduled", "failing", "runner"),
        "retry": ("scheduled", "retrying", "runner"),
        "behind": ("scheduled", "late", "runner"),
        "keyed": ("scheduled", "new", "runner"),
        "weekdays": ("paused", "new", "spring"),
    }
    assert bench.cron.job("weekdays").params == {"név": "✓", "big": 2**70}
    assert (len(bench.cron.history()), len(bench.notice_sender.ready())) == (6, 1)
    stored = jobs.read_app_jobs(bench.database, "shop")
    assert [each.key for each in stored if each.job.has_generated_secret] == ["good"]
    assert {each.definition.dialect for each in stored} == {None, "spring"}

    with bench.database.write() as ledger:
        assert queue.reclaim(ledger, float("inf")) == 1
    sent = []
    for _ in range(3):
        (claim,) = bench.claim()
        sent.append((claim.key, claim.scheduled_at))
        bench.run_sender.exchange([(claim, AttemptResult(200))], [])
    assert sent == [("behind", sent[0][1] + 3600 * hours) for hours in range(3)]
    assert bench.claim() == []
    bench.time += 3000
    assert [(claim.key, claim.attempt) for claim in bench.claim()] == [("retry", 2)]


def test_the_code_knows_the_newest_migration():
    assert ScriptDirectory.from_config(alembic_config()).get_current_head() == SCHEMA_VERSION


def test_a_newer_releases_ledger_is_left_alone(location):
    with closing(open_ledger(location)) as database, database.write() as ledger:
        ledger.run("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(RunnerError, match="newer release"):
        Cron(location)
