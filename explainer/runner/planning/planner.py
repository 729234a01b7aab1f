"""Turns the instants that have come due into runs. Any number of planners can share a ledger."""

from explainer import ScheduleError
from explainer.runner.alerts.rules import Skipped, note_skips
from explainer.runner.config.definitions import Job
from explainer.runner.ledger import Database, Transaction, jobs, runs
from explainer.runner.ledger.runs import Send, Skip, Unfinished
from explainer.runner.logs import log
from explainer.runner.planning.instants import rfc3339, timetable_of
from explainer.runner.planning.policies import LISTED, decide

BATCH = 500
CLOCK_CORRECTION = 3 * 3600
"""A clock that goes back this far was wrong before, as Unix cron assumes too."""
_NONE_UNFINISHED = Unfinished()


def plan(database: Database, running_since: float) -> int:
    """Plans every job that is due and that no other planner holds; returns how many."""
    total = 0
    while True:
        with database.write(durable=False) as ledger:
            planned, skips = _plan_batch(ledger, running_since)
        for each in skips:
            skip = each.skip
            when = rfc3339(skip.at) + (f" to {rfc3339(skip.until)}" if skip.until else "")
            log.info("%s/%s for %s: skipped (%s)", each.job.app, each.key, when, skip.reason)
        total += planned
        if planned < BATCH:
            return total


def _plan_batch(ledger: Transaction, running_since: float) -> tuple[int, list[Skipped]]:
    rows, now = jobs.lock_due(ledger, BATCH), ledger.now()
    if not rows:
        return 0, []
    unfinished = runs.unfinished(ledger, [row[0] for row in rows])
    sends: list[tuple[int, Job, Send]] = []
    skips: list[Skipped] = []
    steps: list[tuple[int, int | None, int | None]] = []
    for job_id, key, job, next_at in rows:
        earlier, previous = unfinished.get(job_id, _NONE_UNFINISHED), None
        try:
            due = timetable_of(job).due(next_at, now, LISTED)
            decided, following = decide(job, due, earlier.count, now, running_since), due.following
        except ScheduleError as error:  # Stored by another release; it must not stop the rest.
            decided, following = [Skip(next_at, f"unreadable schedule: {error}")], None
        for decision in decided:
            if isinstance(decision, Send):
                sends.append((job_id, job, decision))
                previous = decision.at
            else:
                skips.append(Skipped(job_id, key, job, decision, earlier))
        steps.append((job_id, previous, following))
    runs.record_sends(ledger, sends)
    runs.record_skips(ledger, [(each.job_id, each.skip) for each in skips])
    note_skips(ledger, skips)
    jobs.advance(ledger, steps)
    return len(rows), skips


def return_from_the_future(database: Database) -> None:
    """Plans afresh the jobs that a clock which was far ahead has left waiting for that date."""
    now = int(database.now())
    if not jobs.planned_after(database, now + CLOCK_CORRECTION):
        return
    log.warning("The clock went back by more than 3 hours; planning from %s", rfc3339(now))
    with database.write() as ledger:
        for stored in jobs.planned_after(ledger, now + CLOCK_CORRECTION, lock=True):
            jobs.rewind(ledger, stored, now)
