"""Applies an app's config to the ledger, also while a cluster's nodes have different versions.

The ledger remembers each config that was applied, and when a running planner last reported having
it. So a node that restarts with an old config does not bring it back, and a job is not removed
while some planner's config still has it.
"""

from msgspec.structs import replace

from explainer.runner.config import messages
from explainer.runner.config.definitions import RunnerApp, inherit
from explainer.runner.config.files import AppConfig
from explainer.runner.config.identity import JobMatch, match_jobs
from explainer.runner.errors import ConfigError, error_context
from explainer.runner.ledger import Database, Transaction, configs, jobs
from explainer.runner.ledger.jobs import StoredJob
from explainer.runner.logs import log

HOLD_SECONDS = 5.0
ROLLBACK_SECONDS = 30.0


class ConfigRollout:
    """Stores one app's config in the database, and keeps it in step with a cluster's runners."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: AppConfig | None = None
        self._held_since = 0.0
        self._steady_since = self._renewed_at = 0.0

    def offer(self, config: AppConfig) -> None:
        """Store the config that this runner has just read, unless its cluster has a newer one."""
        with self._database.write() as ledger:
            app = jobs.lock_app(ledger, config.app)
            _refuse_accidental_removal(ledger, config)
            in_force = configs.in_force(ledger, app.name)
            # If this node had the current config before, its new one is a deliberate edit.
            up_to_date = in_force in (config.digest, self._held and self._held.digest)
            if not self._database.shared:
                _apply(ledger, app, config, alone=True)
            elif config.settings.revision < app.settings.revision:
                log.warning("%s: a config with a higher revision stays in force", app.name)
            elif up_to_date or not configs.is_known(ledger, app.name, config.digest):
                _apply(ledger, app, config, alone=False)
            else:
                log.warning(
                    "%s: this node's config was replaced by a newer one, which stays in force "
                    "until no planner has held it for %d s",
                    *(app.name, ROLLBACK_SECONDS),
                )
        self._held, self._held_since = config, self._database.now()

    def renew(self) -> None:
        """Tell the cluster which config this runner has. Call it once a second.

        It also removes the jobs that are in no running runner's config, and rolls back to this
        runner's config if none has had the current one for `ROLLBACK_SECONDS`.
        """
        if not (self._database.shared and (config := self._held)):
            return
        with self._database.write(durable=False) as ledger:
            app, now = jobs.lock_app(ledger, config.app), ledger.now()
            configs.hold(ledger, app.name, config.digest)
            # After an outage, wait until the other planners have had time to report theirs.
            if abs(now - self._renewed_at) > HOLD_SECONDS / 2:
                self._steady_since = now
            ours_in_force = configs.in_force(ledger, app.name) == config.digest
            if ours_in_force and now - self._steady_since > HOLD_SECONDS:
                _remove_unheld(ledger, app.name, config.digest, now - HOLD_SECONDS)
            elif (
                not ours_in_force
                and now - self._steady_since > ROLLBACK_SECONDS
                and config.settings.revision >= app.settings.revision
                and configs.is_abandoned(ledger, app.name, now - ROLLBACK_SECONDS, self._held_since)
            ):
                log.warning("%s: rolling back to this node's config", app.name)
                _apply(ledger, app, config, alone=False)
        self._renewed_at = now


def _refuse_accidental_removal(ledger: Transaction, config: AppConfig) -> None:
    """Raise ConfigError if a config has no `jobs` list, though the app's last config had jobs.

    Removing them all takes an explicit `"jobs": []`.
    """
    if not config.has_jobs_list and any(
        stored.source == "config" and not stored.removed
        for stored in jobs.read_app_jobs(ledger, config.app)
    ):
        with error_context(file=config.settings.file):
            raise ConfigError(messages.NO_JOBS, example='"jobs": []')


def _apply(ledger: Transaction, app: RunnerApp, config: AppConfig, alone: bool) -> None:
    """Store a config's settings and jobs as the app's current ones.

    With `alone`, for a runner outside a cluster, jobs that the config dropped are removed now. In a
    cluster, `renew` removes them once they are in no running runner's config.
    """
    app = replace(app, settings=config.settings)
    jobs.save_app(ledger, app)
    stored = jobs.read_app_jobs(ledger, app.name, lock=True)
    matches = match_jobs(config.jobs, stored, configs.keys_in_force(ledger, app.name))
    keys = [match.key for match in matches]
    wanted, new_keys = set(keys), {match.old.id: match.key for match in matches if match.old}
    for old in stored:
        if old.id in new_keys:
            if new_keys[old.id] != old.key:
                jobs.free_key(ledger, old)
        elif old.key in wanted:
            jobs.retire(ledger, old)
        elif alone and old.source == "config":
            _remove(ledger, old)
        elif not old.removed:
            _apply_app_settings(ledger, app, old)
    made_in_code = {
        old.key
        for old in stored
        if old.source == "code" and not old.removed and old.id not in new_keys
    }
    for match in matches:
        _log_identity(app.name, match, made_in_code)
        jobs.put(ledger, app, match.key, match.definition, "config", match.old, match.starts_paused)
    configs.put_in_force(ledger, app.name, config.digest, keys, forget_others=alone)
    log.info("%s: config in force, with %d job(s)", app.name, len(keys))


def _log_identity(app: str, match: JobMatch, made_in_code: set[str]) -> None:
    name = match.definition.name
    if name in made_in_code:
        log.warning(
            "%s: a job made in code or on the dashboard is also named %r. Both run, and the "
            "config's job has the key %r",
            *(app, name, match.key),
        )
    elif match.key != name:
        log.info("%s: the name %r is repeated, so this job's key is %r", app, name, match.key)
    if match.old and not match.old.removed and match.old.key != match.key:
        log.info(
            "%s/%s: renamed from %r, with its pause and history", app, match.key, match.old.key
        )
    if match.starts_paused:
        log.warning("%s/%s: starts paused, as it may be a job that was paused", app, match.key)


def _apply_app_settings(ledger: Transaction, app: RunnerApp, old: StoredJob) -> None:
    """Update what a job inherits from its app, for a job that the config does not list."""
    # Pin the dialect, so that a new default cannot change when this job runs.
    definition = replace(old.definition, dialect=old.job.dialect)
    jobs.change(ledger, old, replace(old, definition=definition, job=inherit(definition, app)))


def _remove(ledger: Transaction, old: StoredJob) -> None:
    if not old.removed:
        jobs.change(ledger, old, replace(old, removed=True))
        log.info("%s/%s: removed, as the config no longer has it", old.job.app, old.key)


def _remove_unheld(ledger: Transaction, app: str, in_force: str, held_after: float) -> None:
    """Remove the app's jobs that are only in old configs which no runner uses any longer.

    `in_force` is the current config's hash. Another config is in use if a runner has reported it
    since the Unix time `held_after`.
    """
    if configs.release_unheld(ledger, app, in_force, held_after):
        keys = configs.held_keys(ledger, app)
        for old in jobs.read_app_jobs(ledger, app, lock=True):
            if old.source == "config" and old.key not in keys:
                _remove(ledger, old)


def suspend_absent_apps(database: Database, present: list[str]) -> None:
    """Disable the jobs of apps whose config was loaded before, but that are not `present` now.

    `present` names the apps that the runner was started with. This is not for use in a cluster.
    """
    with database.write() as ledger:
        for name in jobs.read_apps(ledger).keys() - present:
            app = jobs.lock_app(ledger, name)
            if configs.in_force(ledger, name):
                log.warning("%s: its folder was not given, so its jobs are disabled for now", name)
                app = replace(app, settings=replace(app.settings, absent=True))
                jobs.save_app(ledger, app)
            for old in jobs.read_app_jobs(ledger, name):
                if not old.removed:
                    _apply_app_settings(ledger, app, old)
