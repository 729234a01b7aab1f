"""`Cron`, which lists and changes jobs for the dashboard, the API, the command line and Python."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, get_args

from msgspec.structs import replace

from explainer.runner.config import messages
from explainer.runner.config.credentials import check_environment
from explainer.runner.config.definitions import JobDefinition, ResolvedJob, RunnerApp
from explainer.runner.config.files import check_service
from explainer.runner.config.folders import AppFolder
from explainer.runner.config.identity import request_identity
from explainer.runner.config.reading import (
    JOB_SETTINGS,
    is_storable,
    read_definition,
    validate_name,
)
from explainer.runner.errors import ConfigError, DisabledJobError, error_context
from explainer.runner.ledger import has_runner, history, jobs, open_ledger, overview, runs, settings
from explainer.runner.ledger.database import Database, LedgerReader, Transaction
from explainer.runner.ledger.jobs import StoredJob
from explainer.runner.search import JobSearch, fold_case
from explainer.runner.views import JobView, RunView, Show, job_view, run_view

DEFAULT_APP = "default"
HEALTHS: tuple[str, ...] = get_args(overview.JobHealth)
RUN_STATES: tuple[str, ...] = get_args(history.RunState)
DOUBLE_CLICK_SECONDS = 2


class Cron:
    """Lists and changes the jobs in a data folder or at a database URL.

    A running runner sees each change within a second. With `app`, only that app's jobs are visible.
    Without it all are, and a key may be written `app/key`. `remove`, `pause`, `resume` and
    `trigger` return False if there is no such job. In the jobs that are returned, `show="values"`
    masks credentials, `"names"` masks all text that could be one, and `"all"` masks nothing.
    """

    def __init__(
        self,
        data: str | os.PathLike[str] | Database = "data",
        app: str | None = None,
        *,
        show: Show = "values",
    ) -> None:
        self.app = None if app is None else validate_name(app)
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
        """True if a runner process is running on this data folder or database."""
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
        """Add a job named `key`, or redefine the one with that name, and return it.

        `config` is the cron expression. Each run calls `url` with `params`. `options` are a job's
        other settings in the config file, such as `timezone`. Raises ConfigError if one is invalid.
        """
        with error_context(job=repr(str(key)[:200])):
            definition = _define_job(key, config, url, params, **options)
            with self._database.write() as ledger:
                app = jobs.lock_app(ledger, self.app or _only_app(ledger))
                return self._views(ledger, [save_job(ledger, app, definition)], "en")[0]

    def remove(self, key: str) -> bool:
        """Remove a job but keep its history. Return False if there is no such job.

        A job from a config file comes back when that file is next loaded.
        """

        def removed(old: StoredJob) -> StoredJob:
            return replace(old, removed=True, paused=old.paused and old.source == "config")

        return self._change(key, removed, any_case=False)

    def pause(self, key: str) -> bool:
        """Stop scheduling new runs of a job. Return False if there is no such job.

        Runs that are already queued or under way still finish.
        """
        return self._change(key, lambda old: replace(old, paused=True))

    def resume(self, key: str) -> bool:
        """Resume a paused job from its next run. Return False if there is no such job.

        The runs that fell in the pause are recorded as skipped.
        """
        return self._change(key, lambda old: replace(old, paused=False))

    def trigger(self, key: str, *, unless_just_triggered: bool = False) -> bool:
        """Queue one run of a job now, even if it is paused. Return False if there is no such job.

        `unless_just_triggered` guards against a double click: it adds no run, but still returns
        True, if one was triggered in the last two seconds or has yet to start. Raises ConfigError
        if the job is disabled.
        """
        with self._database.write() as ledger:
            if not (stored := self._lock(ledger, key)):
                return False
            if not stored.job.enabled:
                with error_context(job=repr(stored.key)):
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
        """List the jobs, sorted by app and key or, with `worst_first`, unhealthy ones first.

        `search` filters by app and key, ignoring case, accents and punctuation. `health` keeps one
        status, such as "late". `locale` is the language of the schedules' descriptions.
        """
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
        """List the runs of the job `key` (even a removed one) or of all jobs, newest first.

        `state` keeps only the runs in that state, such as "failed". An unknown key gives no runs.
        """
        _check_choice("state", state, RUN_STATES)
        stored = None if key is None else self._find(self._database, key)
        if key is not None and not stored:
            return []
        wanted = {"app": self.app, "job_id": stored and stored.id, "state": state}
        found = history.newest_first(self._database, limit, offset, **wanted)
        return [run_view(run) for run in found]

    def _views(self, ledger: LedgerReader, ids: list[int], locale: str) -> list[JobView]:
        found, apps = overview.read_details(ledger, ids), jobs.read_apps(ledger)
        return [job_view(each, apps[each.stored.job.app], locale, self._show) for each in found]

    def _change(
        self, key: str, changed: Callable[[StoredJob], StoredJob], any_case: bool = True
    ) -> bool:
        with self._database.write() as ledger:
            if old := self._lock(ledger, key, any_case):
                jobs.change(ledger, old, changed(old))
        return old is not None

    def _lock(self, ledger: Transaction, key: str, any_case: bool = True) -> StoredJob | None:
        found = self._find(ledger, key, any_case)
        locked = found and jobs.by_key(ledger, found.job.app, found.key, lock=True)
        return locked if locked and not locked.removed else None

    def _find(self, ledger: LedgerReader, key: str, any_case: bool = True) -> StoredJob | None:
        """Return the job with this key or `app/key`, even a removed one, or None.

        With `any_case`, letter case is ignored if nothing matches exactly. Raises ConfigError if
        several jobs match.
        """
        if not is_storable(key):
            return None
        found = jobs.find_by_name(ledger, self.app, key)
        found = [each for each in found if not each.removed] or found
        found = [each for each in found if each.key == key] or found
        if not found and any_case:
            entries, wanted = overview.read_summaries(ledger, self.app), fold_case(key)
            alike = [e.id for e in entries if wanted in map(fold_case, (e.key, f"{e.app}/{e.key}"))]
            found = jobs.by_ids(ledger, alike) if alike else []
        if len(found) > 1:
            choices = ", ".join(sorted(f"{each.job.app}/{each.key}" for each in found))
            raise ConfigError(f"{key!r} could be any of {choices}; name one in full")
        return found[0] if found else None

    def _matching(self, search: str) -> list[overview.JobSummary]:
        self._database.reach()  # Refresh the database's clock, on which health depends.
        entries, wanted = overview.read_summaries(self._database, self.app), JobSearch(search)
        return [each for each in entries if not search or wanted.matches(each.app, each.key)]


def _define_job(
    key: str, config: str, url: str, /, params: Mapping[str, Any] | None = None, **options: Any
) -> JobDefinition:
    if unknown := options.keys() - JOB_SETTINGS:
        raise ConfigError(f"there is no option {min(unknown)!r}")
    written = {**options, "name": key, "config": config, "url": url}
    written["params"] = dict(params) if isinstance(params, Mapping) else params
    return read_definition(written)


def check_job_variables(
    key: str, config: str, url: str, options: Mapping[str, Any], *, sends_runs: bool
) -> None:
    """Raise ConfigError if a job, as given to `Cron.schedule`, names a variable that is unset here.

    `schedule` does not check that, as its caller's environment need not be the runner's.
    """
    with error_context(job=repr(key[:200])):
        definition = _define_job(key, config, url, **options)
        if definition.enabled is not False:
            check_environment(definition, sends_runs=sends_runs)


def save_job(ledger: Transaction, app: RunnerApp, definition: JobDefinition) -> int:
    """Add or redefine a job that comes from code or the dashboard, and return its id.

    The caller must have locked the app's row.
    """
    old = jobs.by_key(ledger, app.name, definition.name, lock=True)
    if old and old.removed and request_identity(old.definition) != request_identity(definition):
        jobs.retire(ledger, old)
        old = None
    job_id, job = jobs.put(ledger, app, definition.name, definition, "code", old)
    _check_service_if_known(ledger, job)
    return job_id


def _check_choice(setting: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise ConfigError(messages.NOT_A_CHOICE, setting=setting, choices=list(choices))


def apps_in_use(ledger: LedgerReader) -> list[str]:
    """List the names of the apps that a runner serves or that have jobs.

    If there are none, it lists all stored apps, or else just the default app.
    """
    in_use = {*settings.read_folders(ledger), *jobs.apps_with_jobs(ledger)}
    return sorted(in_use or jobs.read_apps(ledger)) or [DEFAULT_APP]


def _only_app(ledger: Transaction) -> str:
    names = list(jobs.read_apps(ledger))
    if len(names) != 1 and len(names := apps_in_use(ledger)) > 1:
        raise ConfigError(f"say which app it belongs to: {', '.join(names)}")
    return names[0]


def _check_service_if_known(ledger: Transaction, job: ResolvedJob) -> None:
    """Raise ConfigError if the job's relative URL leads to no service file of its app.

    Nothing is checked if no runner has served the app, or if its folder is on another machine.
    """
    noted = settings.read_folders(ledger)
    folders = {app: AppFolder(Path(path)) if path else None for app, path in noted.items()}
    if job.app in folders and ((own := folders[job.app]) is None or os.path.isdir(own.path)):
        check_service(job, own, folders)
