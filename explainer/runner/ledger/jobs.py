"""Stored apps and jobs, and every change to them."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from explainer.runner.config.definitions import App, AppSettings, Definition, Job, resolve
from explainer.runner.ledger import runs, settings
from explainer.runner.ledger.database import Reader, Transaction, json_text, placeholders
from explainer.runner.planning.instants import timetable_if_readable, timetable_of
from explainer.runner.planning.policies import LISTED, skipped

Source = Literal["config", "code"]
_COLUMNS = "definition, resolved, paused, removed, id, key, source, next_at, previous_at"
_decode_definition = msgspec.json.Decoder(Definition).decode


class Stored(Struct, frozen=True):
    definition: Definition
    job: Job
    paused: bool
    removed: bool
    id: int
    key: str
    source: Source
    next_at: int | None
    previous_at: int | None

    @property
    def active(self) -> bool:
        return self.job.enabled and not self.paused and not self.removed


def of_app(ledger: Reader, app: str, *, lock: bool = False) -> list[Stored]:
    """The app's jobs, including removed ones."""
    return _select(ledger, "app = ? FOR UPDATE" if lock else "app = ?", app)


def by_ids(ledger: Reader, ids: Sequence[int]) -> list[Stored]:
    return _select(ledger, f"id IN ({placeholders(ids)})", *ids)


def by_key(ledger: Reader, app: str, key: str, *, lock: bool = False) -> Stored | None:
    condition = "app = ? AND key = ?" + (" FOR UPDATE" if lock else "")
    return next(iter(_select(ledger, condition, app, key)), None)


def named(ledger: Reader, app: str | None, key: str) -> list[Stored]:
    """The jobs that have this key, or this `app/key`; removed ones too."""
    if app:
        return _select(ledger, "app = ? AND key IN (?, ?)", app, key, key.removeprefix(f"{app}/"))
    return _select(ledger, "key = ? OR app || '/' || key = ?", key, key)


def with_own_secret(ledger: Reader, app: str) -> list[Stored]:
    return _select(ledger, "app = ? AND removed = 0 AND definition LIKE ?", app, '%"secret":%')


def lock_without_next_instant(ledger: Transaction) -> list[Stored]:
    return _select(ledger, "active = 1 AND next_at IS NULL FOR UPDATE")


def apps_with_jobs(ledger: Reader) -> list[str]:
    return [app for (app,) in ledger.rows("SELECT DISTINCT app FROM jobs WHERE removed = 0")]


def lock_due(
    ledger: Transaction, limit: int, latest_first: bool
) -> list[tuple[int, str, Job, int]]:
    """Lock due jobs that no other planner holds. Return each one's id, key, job and due instant."""
    rows = ledger.rows(
        f"""SELECT id, key, resolved, next_at FROM jobs WHERE active = 1 AND next_at <= ?
        ORDER BY next_at {"DESC" if latest_first else "ASC"} LIMIT ? FOR UPDATE SKIP LOCKED""",
        *(int(ledger.now()), limit),
    )
    return [(job_id, key, runs.decode_job(job), at) for job_id, key, job, at in rows]


def planned_after(ledger: Reader, moment: int, *, lock: bool = False) -> list[Stored]:
    return _select(ledger, "planned_at > ?" + (" FOR UPDATE SKIP LOCKED" if lock else ""), moment)


def _select(ledger: Reader, condition: str, *values: object) -> list[Stored]:
    rows = ledger.rows(f"SELECT {_COLUMNS} FROM jobs WHERE {condition}", *values)
    return [
        Stored(_decode_definition(own), runs.decode_job(job), bool(paused), bool(removed), *rest)
        for own, job, paused, removed, *rest in rows
    ]


def lock_app(ledger: Transaction, name: str) -> App:
    """The app, made if it is new. Its lock puts all changes to its jobs in one order."""
    zone = settings.default_zone(ledger)
    # Hex digits are valid base64, and need no escaping in `?secret=`.
    ledger.run(
        "INSERT INTO apps VALUES (?, '{}', ?, NULL) ON CONFLICT DO NOTHING",
        *(name, f"whsec_{secrets.token_hex(24)}"),
    )
    (row,) = ledger.rows(
        "SELECT settings, generated_secret FROM apps WHERE name = ? FOR UPDATE", name
    )
    return App(name, msgspec.json.decode(row[0], type=AppSettings), row[1], zone)


def read_apps(ledger: Reader) -> dict[str, App]:
    rows = ledger.rows(
        """SELECT name, settings, generated_secret,
            (SELECT value FROM settings WHERE name = 'default_zone') FROM apps"""
    )
    return {
        name: App(name, msgspec.json.decode(stored, type=AppSettings), *rest)
        for name, stored, *rest in rows
    }


def save_app(ledger: Transaction, app: App) -> None:
    """Stores the app. The caller must then update its jobs, which inherit from it."""
    ledger.run("UPDATE apps SET settings = ? WHERE name = ?", json_text(app.settings), app.name)


def put(
    ledger: Transaction,
    app: App,
    key: str,
    definition: Definition,
    source: Source,
    old: Stored | None,
    paused: bool = False,
) -> tuple[int, Job]:
    """Adds a job or redefines `old`, which keeps its pause, its history and its next instant."""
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
        *(int(paused), int(job.enabled and not paused), timetable_of(job).after(now), now),
    )
    return job_id, job


def free_key(ledger: Transaction, old: Stored) -> None:
    """Moves the row to `key~id`, so that another job can have its key."""
    ledger.run("UPDATE jobs SET key = ? WHERE id = ?", f"{old.key}~{old.id}", old.id)


def retire(ledger: Transaction, old: Stored) -> None:
    """Removes a job whose key passes to another. Its history stays apart."""
    change(ledger, old, replace(old, removed=True))
    free_key(ledger, old)


def change(ledger: Transaction, old: Stored, new: Stored) -> None:
    """Stores `new` in place of `old`, whose row the caller has locked."""
    if json_text(new) == json_text(old):  # In Python, 1 == True; in params they differ.
        return
    now, next_at = ledger.now(), old.next_at
    reason = _why_time_restarts(old, new)
    if reason:
        if next_at is not None and next_at <= now and not old.removed:
            due = timetable_if_readable(old.job).due(next_at, now, LISTED)
            runs.record_skips(ledger, [(old.id, skip) for skip in skipped(due, reason)])
        next_at = timetable_if_readable(new.job).after(max(now, old.previous_at or 0))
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


def _why_time_restarts(old: Stored, new: Stored) -> str | None:
    """If the edit restarts the job's planning: the skip reason for instants not yet planned."""
    retimed = old.job.timing != new.job.timing or old.removed != new.removed
    if not retimed and old.job.name != new.job.name:  # The name decides what `H` stands for.
        retimed = timetable_if_readable(old.job) != timetable_if_readable(new.job)
    if not retimed and (old.active or not new.active):
        return None
    if not old.active:
        return "paused" if old.paused else "disabled"
    return "removed" if new.removed else "rescheduled"


def advance(ledger: Transaction, steps: Iterable[tuple[int, int | None, int | None]]) -> None:
    """Each step is a job's id, the instant just planned to be sent (if any), and its next one."""
    now = ledger.now()
    ledger.run_many(
        """UPDATE jobs SET previous_at = COALESCE(?, previous_at), next_at = ?, planned_at = ?
        WHERE id = ?""",
        [(previous, following, now, job_id) for job_id, previous, following in steps],
    )


def rewind(ledger: Transaction, stored: Stored, now: int) -> None:
    """Plans a job afresh from `now`. Instants that were written off as missed lie ahead again."""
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
    advance(ledger, [(stored.id, None, timetable_if_readable(stored.job).after(now))])
