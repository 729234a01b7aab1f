"""Applies `misfire` and `overlap`: each due instant is either sent or skipped with a reason."""

from explainer.runner.config.definitions import ResolvedJob
from explainer.runner.ledger.runs import PlannedRun, SkippedRun
from explainer.runner.planning.instants import DueInstants

MISFIRE_GRACE = 60
"""A running planner that falls this many seconds behind counts as having been down."""
CATCH_UP_CAP = 100
MAX_LISTED_INSTANTS = CATCH_UP_CAP + 1
"""`decide_runs` needs the instants that it may send, and the one before them."""


def decide_runs(
    job: ResolvedJob, due: DueInstants, unfinished: int, now: float, running_since: float
) -> list[PlannedRun | SkippedRun]:
    """Decide which of a job's due times to run or skip, by its `misfire` and `overlap` settings.

    `unfinished` counts its runs that are still queued or running. `running_since` is the Unix time
    at which the runner started, which shows whether the times were missed while it was down.
    """
    instants = due.latest
    after_downtime = due.first < max(now - MISFIRE_GRACE, min(running_since, now) - 1)
    if job.misfire == "all" and (after_downtime or len(instants) > 1):
        # Runs left from an earlier catch-up count toward the cap, so restarts cannot pile them up.
        room = CATCH_UP_CAP if job.overlap == "allow" else max(CATCH_UP_CAP - unfinished, 0)
        kept = instants[max(len(instants) - room, 0) :]
        decisions: list[PlannedRun | SkippedRun] = [
            PlannedRun(at, job.overlap != "allow", catching_up=at <= now - MISFIRE_GRACE)
            for at in kept
        ]
    elif job.misfire == "once" and after_downtime:
        # The one run after downtime may wait behind a run that the crash left unfinished.
        kept = instants[-1:]
        decisions = _without_overlap(job, kept, unfinished, may_wait=True)
    else:
        kept = [at for at in instants if not after_downtime or at > now - 1]
        decisions = _without_overlap(job, kept, unfinished, may_wait=job.overlap == "queue")
    return [*skip_instants(due, "misfire", spared=len(kept)), *decisions]


def _without_overlap(
    job: ResolvedJob, instants: list[int], unfinished: int, may_wait: bool
) -> list[PlannedRun | SkippedRun]:
    if job.overlap == "allow":
        return [PlannedRun(at) for at in instants]
    room = 2 if may_wait else 1
    return [
        PlannedRun(at, in_turn=ahead > 0) if ahead < room else SkippedRun(at, "overlap")
        for ahead, at in enumerate(instants, unfinished)
    ]


def skip_instants(due: DueInstants, reason: str, spared: int = 0) -> list[SkippedRun]:
    """Build the records that skip a job's due times for `reason`, except for the last `spared`.

    Times that span less than 30 seconds get a record each. A longer period gets one for all.
    """
    instants = due.latest[: len(due.latest) - spared]
    if not instants:
        return []
    if instants[0] == due.first and instants[-1] - due.first < MISFIRE_GRACE / 2:
        return [SkippedRun(at, reason) for at in instants]
    return [SkippedRun(due.first, reason, instants[-1], due.count and due.count - spared)]
