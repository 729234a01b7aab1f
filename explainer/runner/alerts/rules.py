"""Updates each job's health after a run, and decides when to send an alert.

This happens in the transaction that records the run, so a crash loses no alert.
"""

from collections.abc import Sequence

from msgspec import Struct

from explainer.runner.config.definitions import ResolvedJob
from explainer.runner.ledger import Transaction, notices, standings
from explainer.runner.ledger.runs import AttemptResult, ClaimedRun, SkippedRun, UnfinishedRuns
from explainer.runner.ledger.standings import JobStanding
from explainer.runner.logs import escape_controls
from explainer.runner.planning.instants import rfc3339

LONG_RUN_SECONDS = 60
_OVERLAP_ALERT = "is missing runs, as each is due before the one before has finished."
# Chat services take <...> for a link or a call to everyone, and @name for a mention.
_CHAT_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@\u200b", "`": "'"})


class JobSkip(Struct, frozen=True):
    """A skipped run, with its job and the unfinished runs that the job had at the time."""

    job_id: int
    key: str
    job: ResolvedJob
    skip: SkippedRun
    unfinished: UnfinishedRuns


def record_results(
    ledger: Transaction, results: Sequence[tuple[ClaimedRun, AttemptResult]]
) -> None:
    """Update each job's health from runs that have ended and will not be retried.

    It queues an alert when a job starts failing or recovers, and a request to the job's `ping_url`
    for every run.
    """
    by_job = standings.read(ledger, {claim.job_id for claim, _ in results}, lock=True)
    for claim, outcome in results:
        standing, job = by_job[claim.job_id], claim.job
        standing.duration, standing.lateness = outcome.duration, claim.lateness
        if failure := outcome.failure:
            standing.failures += 1
            standing.cause, standing.cause_value = failure.code, failure.value
            # With overlap, a run that started before the recovery may fail after it. Ignore that.
            if standing.alerted != "failing" and claim.started_at >= (standing.recovered_at or 0):
                tries = f" after {claim.attempt} attempts" if claim.attempt > 1 else ""
                what = f"is failing{tries}: {failure.reason}."
                _alert(ledger, standing, claim.key, job, "failing", what)
        else:
            _record_success(ledger, standing, claim)
        if job.ping_url:
            event = "fail" if failure else "success"
            body = {"app": job.app, "job": claim.key, "reason": failure and failure.reason}
            notices.add(ledger, claim.job_id, "ping", event, body, job.ping_url)
    standings.save(ledger, by_job.values())


def _record_success(ledger: Transaction, standing: JobStanding, claim: ClaimedRun) -> None:
    standing.failures, standing.succeeded_at = 0, ledger.now()
    standing.cause = standing.cause_value = None
    # The job has caught up if it missed no instant after this run's.
    if standing.missed_at is not None and standing.missed_at <= claim.scheduled_at:
        standing.missed_at = None
    if standing.alerted == "failing" or (standing.alerted and standing.missed_at is None):
        standing.recovered_at = standing.succeeded_at
        _alert(ledger, standing, claim.key, claim.job, "recovered", "has recovered.")
        standing.alerted = None
    elif standing.missed_at is not None and not standing.alerted and not claim.failures:
        _alert(ledger, standing, claim.key, claim.job, "missed", _OVERLAP_ALERT)


def record_missed_runs(ledger: Transaction, skips: Sequence[JobSkip]) -> None:
    """Record that jobs missed runs, and queue a `missed` alert unless one is already open.

    A run counts as missed if the runner was down, or if an earlier run was still going. It does not
    count if that earlier run is being retried, since that one sends an alert if it fails for good.
    """
    misses = [
        each
        for each in skips
        if each.skip.reason == "misfire"
        or (each.skip.reason == "overlap" and not each.unfinished.failures)
    ]
    by_job = standings.read(ledger, {each.job_id for each in misses}, lock=True)
    for each in misses:
        standing, skip = by_job[each.job_id], each.skip
        standing.missed_at = skip.until or skip.at
        if standing.alerted:
            continue
        started = each.unfinished.last_start
        if skip.reason == "misfire":
            what = f"missed runs from {rfc3339(skip.at)} on, as the runner was not available."
        elif started is None:
            what = "is missing runs, as an earlier one is still waiting to be sent."
        elif ledger.now() - started > LONG_RUN_SECONDS:
            what = _OVERLAP_ALERT
        else:
            continue  # The run under way will soon tell whether the job is slow or failing.
        _alert(ledger, standing, each.key, each.job, "missed", what)
    standings.save(ledger, by_job.values())


def _alert(
    ledger: Transaction, standing: JobStanding, key: str, job: ResolvedJob, event: str, what: str
) -> None:
    """Queue an alert, if the job has an `alert_url`, and note it in the job's health, `standing`.

    `event` is the kind of alert, such as "failing". `what` ends the sentence that starts with "The
    job shop/sync".
    """
    if job.alert_url:
        standing.alerted = event
        body = alert_body(event, job.app, key, f"The job {job.app}/{key} {what}", ledger.now())
        notices.add(ledger, standing.job_id, "alert", event, body, job.alert_url)


def alert_body(event: str, app: str, key: str | None, text: str, now: float) -> dict[str, object]:
    text = escape_controls(text).translate(_CHAT_ESCAPES)
    return {"event": event, "app": app, "job": key, "text": text, "at": rfc3339(now)}
