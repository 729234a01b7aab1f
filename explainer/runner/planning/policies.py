"""What becomes of each instant that has come due: it is sent, or skipped for a named reason."""

from explainer.runner.config.definitions import Job
from explainer.runner.ledger.runs import Send, Skip
from explainer.runner.planning.instants import Due

GRACE = 60
"""A planner that is running but held up counts as down only after this long."""
CATCH_UP_CAP = 100
LISTED = CATCH_UP_CAP + 1
"""How many of the due instants `decide` needs: those it may send, and the last one before them."""


def decide(
    job: Job, due: Due, unfinished: int, now: float, running_since: float
) -> list[Send | Skip]:
    """Covers each instant of `due` exactly once. The job already has `unfinished` runs."""
    instants = due.latest
    after_downtime = due.first < max(now - GRACE, min(running_since, now) - 1)
    if job.misfire == "all" and (after_downtime or len(instants) > 1):
        # Runs left over from an earlier catch-up count, so that restarts cannot pile them up.
        room = CATCH_UP_CAP if job.overlap == "allow" else max(CATCH_UP_CAP - unfinished, 0)
        kept = instants[max(len(instants) - room, 0) :]
        decisions: list[Send | Skip] = [
            Send(at, job.overlap != "allow", catching_up=at <= now - GRACE) for at in kept
        ]
    elif job.misfire == "once" and after_downtime:
        # A run that a crash left unfinished must not cost the job its one run after downtime.
        kept = instants[-1:]
        decisions = _without_overlap(job, kept, unfinished, may_wait=True)
    else:
        kept = [at for at in instants if not after_downtime or at > now - 1]
        decisions = _without_overlap(job, kept, unfinished, may_wait=job.overlap == "queue")
    return [*skipped(due, "misfire", spared=len(kept)), *decisions]


def _without_overlap(
    job: Job, instants: list[int], unfinished: int, may_wait: bool
) -> list[Send | Skip]:
    if job.overlap == "allow":
        return [Send(at) for at in instants]
    room = 2 if may_wait else 1
    return [
        Send(at, in_turn=ahead > 0) if ahead < room else Skip(at, "overlap")
        for ahead, at in enumerate(instants, unfinished)
    ]


def skipped(due: Due, reason: str, spared: int = 0) -> list[Skip]:
    """Skips all but the last `spared` instants: a row each if they are few, else one summary."""
    instants = due.latest[: len(due.latest) - spared]
    if not instants:
        return []
    if instants[0] == due.first and instants[-1] - due.first < GRACE / 2:
        return [Skip(at, reason) for at in instants]
    return [Skip(due.first, reason, instants[-1], due.count and due.count - spared)]
