"""Each job's recent results, from which its health follows.

They have their own table, so that recording a result never waits for the planner's lock on a job.
"""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import astuple

from explainer.runner.ledger.database import LedgerReader, Transaction, placeholders


class JobStanding(Struct):
    job_id: int
    failures: int = 0
    """Runs in a row that failed, each after its retries."""
    cause: str | None = None
    cause_value: str | None = None
    succeeded_at: float | None = None
    duration: float | None = None
    lateness: float | None = None
    missed_at: int | None = None
    """The last instant missed, until a later one succeeds."""
    alerted: str | None = None
    """The last alert, `failing` or `missed`, until the job recovers."""
    recovered_at: float | None = None


_FIELDS = JobStanding.__struct_fields__
_SAVE = f"""INSERT INTO standings ({", ".join(_FIELDS)}) VALUES ({placeholders(_FIELDS)})
    ON CONFLICT (job_id) DO UPDATE SET {", ".join(f"{f} = excluded.{f}" for f in _FIELDS[1:])}"""


def read(
    ledger: LedgerReader, ids: Collection[int], *, lock: bool = False
) -> dict[int, JobStanding]:
    if not ids:
        return {}
    # Locks are taken in one order, so that two nodes cannot deadlock.
    rows = ledger.rows(
        f"""SELECT {", ".join(_FIELDS)} FROM standings WHERE job_id IN ({placeholders(ids)})
        ORDER BY job_id{" FOR UPDATE" if lock else ""}""",
        *ids,
    )
    stored = {row[0]: JobStanding(*row) for row in rows}
    return {job_id: stored.get(job_id) or JobStanding(job_id) for job_id in sorted(ids)}


def save(ledger: Transaction, standings: Collection[JobStanding]) -> None:
    ledger.run_many(_SAVE, [astuple(standing) for standing in standings])
