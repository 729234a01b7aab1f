"""`Cron`: the one way to look at jobs and change them. Every front end calls it."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, get_args

from msgspec.structs import replace

from explainer.runner.config import messages
from explainer.runner.config.definitions import App, Definition, Job
from explainer.runner.config.files import check_service
from explainer.runner.config.folders import AppFolder
from explainer.runner.config.identity import request_of
from explainer.runner.config.reading import JOB_SETTINGS, checked_name, is_storable, read_definition
from explainer.runner.errors import ConfigError, DisabledJobError, blaming
from explainer.runner.ledger import has_runner, history, jobs, open_ledger, overview, runs, settings
from explainer.runner.ledger.database import Database, Reader, Transaction
from explainer.runner.ledger.jobs import Stored
from explainer.runner.search import JobSearch, fold_case
from explainer.runner.views import JobView, RunView, Show, job_view, run_view

DEFAULT_APP = "default"
HEALTHS: tuple[str, ...] = get_args(overview.Health)
RUN_STATES: tuple[str, ...] = get_args(history.RunState)
DOUBLE_CLICK_SECONDS = 2


class Cron:
    """The jobs in a data folder or at a database URL. A running runner sees changes in a second.

    With `app`, it sees only that app's jobs. Without, it sees all, and a key may be `app/key`.
    Methods that take a key return False if there is no such job. `show` says how much of each
    job's URL, params and headers it gives.
    """

    def __init__(
        self,
        data: str | os.PathLike[str] | Database = "data",
        app: str | None = None,
        *,
        show: Show = "values",
    ) -> None:
        self.app = None if app is None else checked_name(app)
        _check_choice("show", show, get_args(Show))
        self._show = show
        self._database = data if isinstance(data, Database) else open_ledger(data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def has_runner(self) -> bool:
        """Whether a runner is up to plan these jobs."""
        return has_runner(self._database)

    def schedule(
        self,
        /,
        key: str,
        config: str,
        url: str,
        params: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> JobView:
        """Adds a job, or redefines the one with this key. `options` are as in the config file."""
        written = {**options, "name": key, "config": config, "url": url}
        written["params"] = dict(params) if isinstance(params, Mapping) else params
        with blaming(job=repr(str(key)[:200])):
            if unknown := options.keys() - JOB_SETTINGS:
                raise ConfigError(f"there is no option {min(unknown)!r}")
            definition = read_definition(written)
            with self._database.write() as ledger:
                app = jobs.lock_app(ledger, self.app or _only_app(ledger))
                return self._views(ledger, [save_job(ledger, app, definition)], "en")[0]

    def remove(self, key: str) -> bool:
        """Keeps its history. A job from the config file returns when that is next loaded."""

        def removed(old: Stored) -> Stored:
            return replace(old, removed=True, paused=old.paused and old.source == "config")

        return self._change(key, removed, any_case=False)

    def pause(self, key: str) -> bool:
        return self._change(key, lambda old: replace(old, paused=True))

    def resume(self, key: str) -> bool:
        """The job goes on from its next instant; those of the pause are recorded as skipped."""
        return self._change(key, lambda old: replace(old, paused=False))

    def trigger(self, key: str, *, unless_just_triggered: bool = False) -> bool:
        """Runs the job once now, even if it is paused. A disabled one raises ConfigError."""
        with self._database.write() as ledger:
            if not (stored := self._lock(ledger, key)):
                return False
            if not stored.job.enabled:
                with blaming(job=repr(stored.key)):
                    raise DisabledJobError(messages.DISABLED)
            lately = ledger.now() - DOUBLE_CLICK_SECONDS
            if not (unless_just_triggered and runs.was_triggered(ledger, stored.id, lately)):
                runs.record_trigger(ledger, stored.id, stored.job, by_hand=True)
        return True

    def schedules(
        self,
        *,
        search: str = "",
        health: str | None = None,
        worst_first: bool = False,
        limit: int | None = None,
        offset: int = 0,
        locale: str = "en",
    ) -> list[JobView]:
        """The jobs, by app and key; with `search`, those whose `app/key` contains it."""
        _check_choice("health", health, HEALTHS)
        found = [entry for entry in self._matching(search) if health in (None, entry.health)]
        if worst_first:
            # New and healthy jobs stay mixed, so that a first run does not move a job.
            found.sort(key=lambda entry: min(HEALTHS.index(entry.health), HEALTHS.index("new")))
        return self._views(self._database, [entry.id for entry in found[offset:][:limit]], locale)

    def count(self, search: str = "") -> int:
        return len(self._matching(search))

    def count_by_health(self, search: str = "") -> Counter[str]:
        return Counter(entry.health for entry in self._matching(search))

    def job(self, key: str, locale: str = "en") -> JobView | None:
        stored = self._find(self._database, key)
        if not stored or stored.removed:
            return None
        return self._views(self._database, [stored.id], locale)[0]

    def history(
        self,
        key: str | None = None,
        limit: int | None = None,
        *,
        state: str | None = None,
        offset: int = 0,
    ) -> list[RunView]:
        """Runs, newest first: of one job (also a removed one), or of all."""
        _check_choice("state", state, RUN_STATES)
        stored = None if key is None else self._find(self._database, key)
        if key is not None and not stored:
            return []
        wanted = {"app": self.app, "job_id": stored and stored.id, "state": state}
        found = history.newest_first(self._database, limit, offset, **wanted)
        return [run_view(run) for run in found]

    def _views(self, ledger: Reader, ids: list[int], locale: str) -> list[JobView]:
        found, apps = overview.details(ledger, ids), jobs.read_apps(ledger)
        return [job_view(each, apps[each.stored.job.app], locale, self._show) for each in found]

    def _change(self, key: str, changed: Callable[[Stored], Stored], any_case: bool = True) -> bool:
        with self._database.write() as ledger:
            if old := self._lock(ledger, key, any_case):
                jobs.change(ledger, old, changed(old))
        return old is not None

    def _lock(self, ledger: Transaction, key: str, any_case: bool = True) -> Stored | None:
        found = self._find(ledger, key, any_case)
        locked = found and jobs.by_key(ledger, found.job.app, found.key, lock=True)
        return locked if locked and not locked.removed else None

    def _find(self, ledger: Reader, key: str, any_case: bool = True) -> Stored | None:
        """By its key, else by `app/key`; in another letter case only if no job ever had either."""
        if not is_storable(key):
            return None
        found = jobs.named(ledger, self.app, key)
        found = [each for each in found if not each.removed] or found
        found = [each for each in found if each.key == key] or found
        if not found and any_case:
            entries, wanted = overview.entries(ledger, self.app), fold_case(key)
            alike = [e.id for e in entries if wanted in map(fold_case, (e.key, f"{e.app}/{e.key}"))]
            found = jobs.by_ids(ledger, alike) if alike else []
        if len(found) > 1:
            choices = ", ".join(sorted(f"{each.job.app}/{each.key}" for each in found))
            raise ConfigError(f"{key!r} could be any of {choices}; name one in full")
        return found[0] if found else None

    def _matching(self, search: str) -> list[overview.Entry]:
        self._database.reach()  # Health goes by the clock, and this object may have been idle.
        entries, wanted = overview.entries(self._database, self.app), JobSearch(search)
        return [each for each in entries if not search or wanted.matches(each.app, each.key)]


def save_job(ledger: Transaction, app: App, definition: Definition) -> int:
    """Add or redefine a job as made in code, and return its id. The caller has locked the app."""
    old = jobs.by_key(ledger, app.name, definition.name, lock=True)
    if old and old.removed and request_of(old.definition) != request_of(definition):
        jobs.retire(ledger, old)
        old = None
    job_id, job = jobs.put(ledger, app, definition.name, definition, "code", old)
    _check_service_if_known(ledger, job)
    return job_id


def _check_choice(setting: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise ConfigError(messages.NOT_A_CHOICE, setting=setting, choices=list(choices))


def apps_in_use(ledger: Reader) -> list[str]:
    """An app that no runner has had and whose jobs are gone, as after a typo, is left out."""
    in_use = {*settings.noted_folders(ledger), *jobs.apps_with_jobs(ledger)}
    return sorted(in_use or jobs.read_apps(ledger)) or [DEFAULT_APP]


def _only_app(ledger: Transaction) -> str:
    names = list(jobs.read_apps(ledger))
    if len(names) != 1 and len(names := apps_in_use(ledger)) > 1:
        raise ConfigError(f"say which app it belongs to: {', '.join(names)}")
    return names[0]


def _check_service_if_known(ledger: Transaction, job: Job) -> None:
    """Checks the job's service, unless no runner has had the app or its folder is elsewhere."""
    noted = settings.noted_folders(ledger)
    folders = {app: AppFolder(Path(path)) if path else None for app, path in noted.items()}
    if job.app in folders and ((own := folders[job.app]) is None or os.path.isdir(own.path)):
        check_service(job, own, folders)
