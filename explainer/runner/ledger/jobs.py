"""Reads and writes the stored apps and jobs."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from explainer.runner.config.definitions import (
    AppSettings,
    JobDefinition,
    ResolvedJob,
    RunnerApp,
    resolve,
)
from explainer.runner.ledger import runs, settings
from explainer.runner.ledger.database import LedgerReader, Transaction, json_text, placeholders
from explainer.runner.planning.instants import build_timetable, build_timetable_or_empty
from explainer.runner.planning.policies import MAX_LISTED_INSTANTS, skip_instants

JobSource = Literal["config", "code"]
_COLUMNS = "definition, resolved, paused, removed, id, key, source, next_at, previous_at"
_decode_definition = msgspec.json.Decoder(JobDefinition).decode


class StoredJob(Struct, frozen=True):
    definition: JobDefinition
    job: ResolvedJob
    paused: bool
    removed: bool
    id: int
    key: str
    source: JobSource
    next_at: int | None
    previous_at: int | None

    @property
    def active(self) -> bool:
        return self.job.enabled and not self.paused and not self.removed


def read_app_jobs(ledger: LedgerReader, app: str, *, lock: bool = False) -> list[StoredJob]:
    """Return the app's jobs, including removed ones."""
    return _select(ledger, "app = ? FOR UPDATE" if lock else "app = ?", app)


def by_ids(ledger: LedgerReader, ids: Sequence[int]) -> list[StoredJob]:
    return _select(ledger, f"id IN ({placeholders(ids)})", *ids)


def by_key(ledger: LedgerReader, app: str, key: str, *, lock: bool = False) -> StoredJob | None:
    condition = "app = ? AND key = ?" + (" FOR UPDATE" if lock else "")
    return next(iter(_select(ledger, condition, app, key)), None)


def find_by_name(ledger: LedgerReader, app: str | None, key: str) -> list[StoredJob]:
    """Return the jobs whose key or `app/key` is `key`, including removed ones."""
    if app:
        return _select(ledger, "app = ? AND key IN (?, ?)", app, key, key.removeprefix(f"{app}/"))
    return _select(ledger, "key = ? OR app || '/' || key = ?", key, key)


def read_with_own_secret(ledger: LedgerReader, app: str) -> list[StoredJob]:
    return _select(ledger, "app = ? AND removed = 0 AND definition LIKE ?", app, '%"secret":%')


def lock_without_next_instant(ledger: Transaction) -> list[StoredJob]:
    return _select(ledger, "active = 1 AND next_at IS NULL FOR UPDATE")


def apps_with_jobs(ledger: LedgerReader) -> list[str]:
    return [app for (app,) in ledger.rows("SELECT DISTINCT app FROM jobs WHERE removed = 0")]


def lock_due(
    ledger: Transaction, limit: int, latest_first: bool
) -> list[tuple[int, str, ResolvedJob, int]]:
    """Lock up to `limit` active jobs whose next run is due, skipping those locked by others.

    Returns each one's id, key, settings and due time, the longest overdue first unless
    `latest_first` is set.
    """
    rows = ledger.rows(
        f"""SELECT id, key, resolved, next_at FROM jobs WHERE active = 1 AND next_at <= ?
        ORDER BY next_at {"DESC" if latest_first else "ASC"} LIMIT ? FOR UPDATE SKIP LOCKED""",
        *(int(ledger.now()), limit),
    )
    return [(job_id, key, runs.decode_job(job), at) for job_id, key, job, at in rows]


def planned_after(ledger: LedgerReader, moment: int, *, lock: bool = False) -> list[StoredJob]:
    return _select(ledger, "planned_at > ?" + (" FOR UPDATE SKIP LOCKED" if lock else ""), moment)


def _select(ledger: LedgerReader, condition: str, *values: object) -> list[StoredJob]:
    rows = ledger.rows(f"SELECT {_COLUMNS} FROM jobs WHERE {condition}", *values)
    return [
        StoredJob(_decode_definition(own), runs.decode_job(job), bool(paused), bool(removed), *rest)
        for own, job, paused, removed, *rest in rows
    ]


def lock_app(ledger: Transaction, name: str) -> RunnerApp:
    """Lock and return the app, creating it if needed. The lock serializes edits to its jobs."""
    zone = settings.default_zone(ledger)
    # Hex digits are valid base64, and need no escaping in `?secret=`.
    ledger.run(
        "INSERT INTO apps VALUES (?, '{}', ?, NULL) ON CONFLICT DO NOTHING",
        *(name, f"whsec_{secrets.token_hex(24)}"),
    )
    (row,) = ledger.rows(
        "SELECT settings, generated_secret FROM apps WHERE name = ? FOR UPDATE", name
    )
    return RunnerApp(name, msgspec.json.decode(row[0], type=AppSettings), row[1], zone)


def read_apps(ledger: LedgerReader) -> dict[str, RunnerApp]:
    rows = ledger.rows(
        """SELECT name, settings, generated_secret,
            (SELECT value FROM settings WHERE name = 'default_zone') FROM apps"""
    )
    return {
        name: RunnerApp(name, msgspec.json.decode(stored, type=AppSettings), *rest)
        for name, stored, *rest in rows
    }


def save_app(ledger: Transaction, app: RunnerApp) -> None:
    """Stores the app. The caller must then update its jobs, which inherit from it."""
    ledger.run("UPDATE apps SET settings = ? WHERE name = ?", json_text(app.settings), app.name)


def put(
    ledger: Transaction,
    app: RunnerApp,
    key: str,
    definition: JobDefinition,
    source: JobSource,
    old: StoredJob | None,
    paused: bool = False,
) -> tuple[int, ResolvedJob]:
    """Add a job under `key`, or redefine `old` and keep its history and whether it is paused.

    `source` says whether it comes from a config file or code, and `paused` applies only to a new
    job. Returns its id, and the job with its app's settings filled in.
    """
    job = resolve(definition, app)
    if old:
        new = replace(old, key=key, source=source, definition=definition, job=job, removed=False)
        change(ledger, old, new)
        return old.id, job
    now = ledger.now()
    job_id = ledger.value(
        """INSERT INTO jobs (uid, app, key, source, definition, resolved, paused, removed, active,
            next_at, planned_at) VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?) RETURNING id""",
        *(secrets.token_hex(16), app.name, key, source, json_text(definition), json_text(job)),
        *(int(paused), int(job.enabled and not paused), build_timetable(job).after(now), now),
    )
    return job_id, job


def free_key(ledger: Transaction, old: StoredJob) -> None:
    """Change the job's key to `key~id`, so that another job can take the key."""
    ledger.run("UPDATE jobs SET key = ? WHERE id = ?", f"{old.key}~{old.id}", old.id)


def retire(ledger: Transaction, old: StoredJob) -> None:
    """Remove a job and free its key. Its history stays under `key~id`."""
    change(ledger, old, replace(old, removed=True))
    free_key(ledger, old)


def change(ledger: Transaction, old: StoredJob, new: StoredJob) -> None:
    """Stores `new` in place of `old`, whose row the caller has locked."""
    if json_text(new) == json_text(old):  # In Python, 1 == True; in params they differ.
        return
    now, next_at = ledger.now(), old.next_at
    reason = _reason_to_replan(old, new)
    if reason:
        if next_at is not None and next_at <= now and not old.removed:
            due = build_timetable_or_empty(old.job).due(next_at, now, MAX_LISTED_INSTANTS)
            runs.record_skips(ledger, [(old.id, skip) for skip in skip_instants(due, reason)])
        next_at = build_timetable_or_empty(new.job).after(max(now, old.previous_at or 0))
    if new.removed:
        runs.cancel_waiting(ledger, old.id)
    elif old.removed:
        ledger.run("DELETE FROM standings WHERE job_id = ?", old.id)  # It starts as a new job.
    ledger.run(
        """UPDATE jobs SET key = ?, source = ?, definition = ?, resolved = ?, paused = ?,
            removed = ?, active = ?, next_at = ?, planned_at = COALESCE(?, planned_at)
        WHERE id = ?""",
        *(new.key, new.source, json_text(new.definition), json_text(new.job), int(new.paused)),
        *(int(new.removed), int(new.active), next_at, now if reason else None, old.id),
    )


def _reason_to_replan(old: StoredJob, new: StoredJob) -> str | None:
    """Return None if editing a job from `old` to `new` leaves its stored next run time valid.

    Otherwise that time must be computed again, and runs that were already due are skipped. The
    result is then the reason to record for them, such as "paused" or "rescheduled".
    """
    retimed = old.job.timing != new.job.timing or old.removed != new.removed
    if not retimed and old.job.name != new.job.name:  # The name decides what `H` stands for.
        retimed = build_timetable_or_empty(old.job) != build_timetable_or_empty(new.job)
    if not retimed and (old.active or not new.active):
        return None
    if not old.active:
        return "paused" if old.paused else "disabled"
    return "removed" if new.removed else "rescheduled"


def advance(ledger: Transaction, steps: Iterable[tuple[int, int | None, int | None]]) -> None:
    """Store the previous and next run times of some jobs, as Unix times.

    Each step is (job id, previous run, next run). A previous run of None keeps the stored one, and
    a next run of None means that there are no more.
    """
    now = ledger.now()
    ledger.run_many(
        """UPDATE jobs SET previous_at = COALESCE(?, previous_at), next_at = ?, planned_at = ?
        WHERE id = ?""",
        [(previous, following, now, job_id) for job_id, previous, following in steps],
    )


def rewind(ledger: Transaction, stored: StoredJob, now: int) -> None:
    """Compute a job's next run again after the system clock was set back to `now`.

    Its skipped runs after `now` are deleted, and its later retry and alert times become `now`.
    """
    skipped_run = "job_id = ? AND state = 'skipped'"
    ledger.run(f"DELETE FROM runs WHERE {skipped_run} AND scheduled_at > ?", stored.id, now)
    for capping in (
        f"runs SET until_at = ?, instants = NULL WHERE {skipped_run} AND until_at > ?",
        "runs SET due_at = ? WHERE job_id = ? AND due_at > ?",
        "notices SET due_at = ? WHERE job_id = ? AND due_at > ?",
        "standings SET missed_at = ? WHERE job_id = ? AND missed_at > ?",
        "standings SET recovered_at = ? WHERE job_id = ? AND recovered_at > ?",
    ):
        ledger.run(f"UPDATE {capping}", now, stored.id, now)
    ledger.run("UPDATE jobs SET previous_at = NULL WHERE id = ?", stored.id)
    advance(ledger, [(stored.id, None, build_timetable_or_empty(stored.job).after(now))])
