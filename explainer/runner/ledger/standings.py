"""How each job has fared. It is a table of its own, so that results never lock a job's row."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import astuple

from explainer.runner.ledger.database import Reader, Transaction, placeholders


class Standing(Struct):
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
    """The alert that still stands: `failing` or `missed`."""
    recovered_at: float | None = None


_FIELDS = Standing.__struct_fields__
_SAVE = f"""INSERT INTO standings ({", ".join(_FIELDS)}) VALUES ({placeholders(_FIELDS)})
    ON CONFLICT (job_id) DO UPDATE SET {", ".join(f"{f} = excluded.{f}" for f in _FIELDS[1:])}"""


def read(ledger: Reader, ids: Collection[int], *, lock: bool = False) -> dict[int, Standing]:
    if not ids:
        return {}
    # Locks are taken in one order, so that two nodes cannot deadlock.
    rows = ledger.rows(
        f"""SELECT {", ".join(_FIELDS)} FROM standings WHERE job_id IN ({placeholders(ids)})
        ORDER BY job_id{" FOR UPDATE" if lock else ""}""",
        *ids,
    )
    stored = {row[0]: Standing(*row) for row in rows}
    return {job_id: stored.get(job_id) or Standing(job_id) for job_id in sorted(ids)}


def save(ledger: Transaction, standings: Collection[Standing]) -> None:
    ledger.run_many(_SAVE, [astuple(standing) for standing in standings])
