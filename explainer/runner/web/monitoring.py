"""`/healthz` and `/metrics`. Only the metrics that name jobs need the token."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from explainer.runner.errors import LedgerError
from explainer.runner.ledger import LedgerReader, history, overview, queue
from explainer.runner.web.access import has_bearer_token
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.replies import json_reply

_JOB_METRICS = {
    "cron_job_last_success_timestamp_seconds": "When a run of this job last succeeded.",
    "cron_job_consecutive_failures": "Runs in a row that failed, each after its retries.",
    "cron_job_last_duration_seconds": "How long the last attempt of the last finished run took.",
}


def monitoring(context: RunnerContext) -> Blueprint:
    routes = Blueprint("monitoring", __name__)

    @routes.get("/healthz")
    def healthz() -> Response:
        parts = context.health()
        report = {"status": all(parts.values()), **parts}
        words = {name: "ok" if well else "failing" for name, well in report.items()}
        return json_reply(words, 200 if report["status"] else 503)

    class MetricsCollector(Collector):
        def collect(self) -> Iterator[Metric]:
            yield _gauge(
                "cron_up", "1 while this part of this node works.", "part", context.health()
            )
            with suppress(LedgerError):
                yield from _run_metrics(context.database)
                if has_bearer_token(context.token):
                    yield from _job_metrics(context.database)

    @routes.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(MetricsCollector()), content_type=CONTENT_TYPE_LATEST)

    return routes


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for label_value, value in values.items():
        family.add_metric([label_value], value)
    return family


def _job_metrics(ledger: LedgerReader) -> Iterator[Metric]:
    figures = overview.read_job_metrics(ledger)
    for column, (name, meaning) in enumerate(_JOB_METRICS.items()):
        # Prometheus keeps the label `job` for the target that it scrapes.
        family = GaugeMetricFamily(name, meaning, labels=["app", "key"])
        for app, key, *values in figures:
            if (value := values[column]) is not None:
                family.add_metric([app, key], value)
        yield family


def _run_metrics(ledger: LedgerReader) -> Iterator[Metric]:
    """Yield totals from the ledger, so that they cover the whole cluster and outlast restarts."""
    tally, outlook, now = history.count_runs(ledger), queue.next_due_times(ledger), ledger.now()
    by_state: Counter[str] = Counter()
    by_bound: Counter[float] = Counter()
    for state, bound, count, _ in tally:
        by_state[state] += count
        by_bound[bound] += count
    outcomes = CounterMetricFamily("cron_runs", "Finished runs.", labels=["outcome"])
    for state in ("succeeded", "failed", "skipped"):
        outcomes.add_metric([state], by_state[state])
    yield outcomes
    backlog = {state: by_state[state] for state in ("pending", "running")}
    yield _gauge("cron_backlog_runs", "Unfinished runs.", "state", backlog)
    yield GaugeMetricFamily(
        "cron_backlog_age_seconds",
        "How long the oldest run that is ready has waited for a worker.",
        max(now - (outlook.ready_since or now), 0),
    )
    labels = [*(str(float(bound)) for bound in history.LATENESS_BOUNDS), "+Inf"]
    counts = accumulate(by_bound[bound] for bound in (*history.LATENESS_BOUNDS, history.UNBOUNDED))
    yield HistogramMetricFamily(
        "cron_lateness_seconds",
        "From a run's scheduled instant to the start of its first attempt.",
        buckets=list(zip(labels, counts, strict=True)),
        sum_value=sum(row[3] for row in tally),
    )
