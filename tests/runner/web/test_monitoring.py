from prometheus_client.parser import text_string_to_metric_families

from tests.runner.processes import job
from tests.runner.web.conftest import BEARER


def test_metrics_give_outcomes_lateness_and_backlog(serve, bench, receiver):
    good, bad = receiver.url, f"{receiver.url}/?status=500"
    bench.configure(job("good", good, "* * * * *"), job("bad", bad, "* * * * *"))
    bench.run_at(60.2)
    bench.plan_at(120)
    bench.plan_at(180)
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(serve().get("/metrics", headers=BEARER).text)
        for sample in family.samples
    }
    assert samples["cron_job_consecutive_failures", "shop", "bad"] == 1
    assert samples["cron_job_last_success_timestamp_seconds", "shop", "good"] == bench.START + 60.2
    assert samples["cron_job_last_duration_seconds", "shop", "good"] > 0
    assert [samples["cron_runs_total", s] for s in ("succeeded", "failed", "skipped")] == [1, 1, 2]
    assert [samples["cron_lateness_seconds_bucket", b] for b in ("0.1", "0.25", "+Inf")] == [
        0,
        2,
        2,
    ]
    assert (samples["cron_backlog_runs", "pending"], samples["cron_backlog_age_seconds",]) == (
        2,
        60,
    )


def test_only_the_token_gets_the_names_of_apps_and_jobs(serve):
    for headers in ({}, {"Authorization": "Bearer wrong"}, BEARER):
        text = serve().get("/metrics", headers=headers).text
        assert "cron_runs_total" in text
        assert ("shop" in text) == ("mine" in text) == (headers is BEARER)
