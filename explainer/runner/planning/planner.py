"""Turns the instants that have come due into runs. Any number of planners can share a ledger."""

import time
from collections.abc import Callable
from itertools import cycle

from explainer import ScheduleError
from explainer.runner.alerts.rules import JobSkip, record_missed_runs
from explainer.runner.background import BackgroundThread, RunExecutor
from explainer.runner.config.definitions import ResolvedJob
from explainer.runner.errors import LedgerError
from explainer.runner.ledger import Database, Transaction, jobs, queue, runs
from explainer.runner.ledger.runs import PlannedRun, SkippedRun, UnfinishedRuns
from explainer.runner.logs import ThrottledWarning, log
from explainer.runner.planning.instants import build_timetable, rfc3339
from explainer.runner.planning.policies import MAX_LISTED_INSTANTS, decide_runs

BATCH = 500
MAX_BATCH_RUNS = 2000
"""A batch ends early at this many runs, so that a catch-up never locks the ledger for long."""
CLOCK_CORRECTION = 3 * 3600
"""A clock that goes back this many seconds is taken to have been wrong, as in Unix cron."""
STARVED_AFTER = 3.0
STALLED_AFTER = 5.0
_NONE_UNFINISHED = UnfinishedRuns()


class Planner(BackgroundThread):
    """Each second, records the runs that are due and wakes the threads that send them."""

    def __init__(
        self, database: Database, executor: RunExecutor, notifier: BackgroundThread
    ) -> None:
        """`executor` sends the runs, and `notifier` the alerts and pings."""
        super().__init__("planner")
        self._database, self._executor, self._notifier = database, executor, notifier
        self._warn_of_waiting = ThrottledWarning()
        self._last_now = float("inf")
        self._progress_at = time.monotonic()
        self._trouble: Exception | None = None

    def health(self) -> dict[str, bool]:
        """Return, for `/healthz`, whether this thread and the database each work.

        If the thread has stalled both are False, as only the database can stall it.
        """
        stalled = time.monotonic() - self._progress_at > STALLED_AFTER
        return {
            "planner": self.is_alive() and not stalled and not self._trouble,
            "database": not stalled and not isinstance(self._trouble, LedgerError),
        }

    def run(self) -> None:
        running_since = self._database.now()
        while not self._stopping:
            began = self._database.now()
            try:
                self._tick(running_since)
            except Exception as error:  # Whatever went wrong, the next tick starts afresh.
                self._warn.log_error("Cannot plan, and will try again: %s", error)
                self._trouble = error
            else:
                if self._trouble:
                    log.info("Planning again")
                self._trouble, self._progress_at = None, time.monotonic()
            self._woken.wait(min(max(int(began) + 1.0005 - self._database.now(), 0), 1))

    def _tick(self, running_since: float) -> None:
        database = self._database
        database.check_still_there()
        outlook, now = queue.next_due_times(database), database.now()
        if now < self._last_now - CLOCK_CORRECTION:
            replan_after_clock_rollback(database)
        self._last_now = now
        ready = outlook.ready_since is not None
        if outlook.next_instant is not None and outlook.next_instant <= now:
            plan(database, running_since, self._after_batch)
        if outlook.first_retry_due is not None and outlook.first_retry_due <= now:
            with database.write(durable=False) as ledger:
                queue.release_due_retries(ledger)
            ready = True
        if outlook.first_lease_end is not None and outlook.first_lease_end < now:
            with database.write(durable=False) as ledger:
                if lost := queue.reclaim(ledger, now):
                    log.warning("Handing out again %d run(s) whose worker is gone", lost)
            ready = True
        if ready:
            self._executor.wake()
        if outlook.first_notice_due is not None and outlook.first_notice_due <= now:
            self._notifier.wake()
        if (waited := now - max(outlook.ready_since or now, running_since)) > STARVED_AFTER:
            cause = self._executor.why_runs_wait()
            self._warn_of_waiting("A run has been waiting for %d s: %s", waited, cause)

    def _after_batch(self) -> None:
        self._progress_at = time.monotonic()
        self._executor.wake()


def plan(
    database: Database, running_since: float, after_batch: Callable[[], None] = lambda: None
) -> None:
    """Queue the due runs of all jobs in the database, or record them as skipped.

    Jobs that another process has locked are left to it. `running_since` is the Unix time at which
    this runner started; earlier runs count as missed. `after_batch` is called after each commit.

    Batches take the longest overdue and the most recently due jobs in turn, so that a job which has
    just come due does not wait while thousands catch up.
    """
    for latest_first in cycle((False, True)):
        with database.write(durable=False) as ledger:
            has_more, skips = _plan_batch(ledger, running_since, latest_first)
        after_batch()
        for each in skips:
            skip = each.skip
            when = rfc3339(skip.at) + (f" to {rfc3339(skip.until)}" if skip.until else "")
            log.info("%s/%s for %s: skipped (%s)", each.job.app, each.key, when, skip.reason)
        if not has_more:
            return


def _plan_batch(
    ledger: Transaction, running_since: float, latest_first: bool
) -> tuple[bool, list[JobSkip]]:
    """Queue or skip the due runs of one batch of jobs, and store each job's next run time.

    The batch has the longest overdue jobs or, with `latest_first`, the most recently due.
    `running_since` is when this runner started. Returns whether more jobs may be due, and the
    skipped runs.
    """
    rows, now = jobs.lock_due(ledger, BATCH, latest_first), ledger.now()
    exclusive = [job_id for job_id, _, job, _ in rows if job.overlap != "allow"]
    unfinished = runs.unfinished(ledger, exclusive)
    sends: list[tuple[int, ResolvedJob, PlannedRun]] = []
    skips: list[JobSkip] = []
    steps: list[tuple[int, int | None, int | None]] = []
    for job_id, key, job, next_at in rows:
        earlier, previous = unfinished.get(job_id, _NONE_UNFINISHED), None
        try:
            due = build_timetable(job).due(next_at, now, MAX_LISTED_INSTANTS)
            decided, following = (
                decide_runs(job, due, earlier.count, now, running_since),
                due.following,
            )
        except ScheduleError as error:  # Another release stored it. Plan the other jobs anyway.
            decided, following = [SkippedRun(next_at, f"unreadable schedule: {error}")], None
        for decision in decided:
            if isinstance(decision, PlannedRun):
                sends.append((job_id, job, decision))
                previous = decision.at
            else:
                skips.append(JobSkip(job_id, key, job, decision, earlier))
        steps.append((job_id, previous, following))
        if len(sends) >= MAX_BATCH_RUNS:
            break
    runs.record_sends(ledger, sends)
    runs.record_skips(ledger, [(each.job_id, each.skip) for each in skips])
    record_missed_runs(ledger, skips)
    jobs.advance(ledger, steps)
    return len(rows) == BATCH or len(steps) < len(rows), skips


def replan_after_clock_rollback(database: Database) -> None:
    """Recompute the next run of each job for which the clock has since gone back over 3 hours."""
    now = int(database.now())
    if not jobs.planned_after(database, now + CLOCK_CORRECTION):
        return
    log.warning("The clock went back by more than 3 hours; planning from %s", rfc3339(now))
    with database.write() as ledger:
        for stored in jobs.planned_after(ledger, now + CLOCK_CORRECTION, lock=True):
            jobs.rewind(ledger, stored, now)
