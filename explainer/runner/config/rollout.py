"""Puts an app's config in force, also while the nodes of a cluster hold different ones.

The ledger remembers every config that was in force, and when a running planner last held each.
So an old one is not put back by a node that merely restarts, and a job is not removed while some
planner still has it on disk.
"""

from msgspec.structs import replace

from explainer.runner.config import messages
from explainer.runner.config.definitions import App, inherit
from explainer.runner.config.files import AppConfig
from explainer.runner.config.identity import Match, identify
from explainer.runner.errors import ConfigError, blaming
from explainer.runner.ledger import Database, Transaction, configs, jobs
from explainer.runner.ledger.jobs import Stored
from explainer.runner.logs import log

HOLD_SECONDS = 5.0
ROLLBACK_SECONDS = 30.0


class Rollout:
    """One node's part in the rollout of one app's config."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: AppConfig | None = None
        self._held_since = 0.0
        self._steady_since = self._renewed_at = 0.0

    def offer(self, config: AppConfig) -> None:
        """This node has started with `config`, or its file has changed to that."""
        with self._database.write() as ledger:
            app = jobs.lock_app(ledger, config.app)
            _refuse_accidental_removal(ledger, config)
            in_force = configs.in_force(ledger, app.name)
            # A node that held the config in force, and now holds another, was changed on purpose.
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
        """In a cluster, each second: reports this node's config; drops jobs or rolls back."""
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
    """Raise if the config would remove all of the app's jobs without saying `"jobs": []`."""
    if not config.has_jobs_list and any(
        stored.source == "config" and not stored.removed
        for stored in jobs.of_app(ledger, config.app)
    ):
        with blaming(file=config.settings.file):
            raise ConfigError(messages.NO_JOBS, example='"jobs": []')


def _apply(ledger: Transaction, app: App, config: AppConfig, alone: bool) -> None:
    app = replace(app, settings=config.settings)
    jobs.save_app(ledger, app)
    stored = jobs.of_app(ledger, app.name, lock=True)
    matches = identify(config.jobs, stored, configs.keys_in_force(ledger, app.name))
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
            _inherit_afresh(ledger, app, old)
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


def _log_identity(app: str, match: Match, made_in_code: set[str]) -> None:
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


def _inherit_afresh(ledger: Transaction, app: App, old: Stored) -> None:
    # A new default dialect must not give a job that the file does not list another meaning.
    definition = replace(old.definition, dialect=old.job.dialect)
    jobs.change(ledger, old, replace(old, definition=definition, job=inherit(definition, app)))


def _remove(ledger: Transaction, old: Stored) -> None:
    if not old.removed:
        jobs.change(ledger, old, replace(old, removed=True))
        log.info("%s/%s: removed, as the config no longer has it", old.job.app, old.key)


def _remove_unheld(ledger: Transaction, app: str, in_force: str, held_after: float) -> None:
    """Removes the jobs of earlier configs that no running planner holds any longer."""
    if configs.release_unheld(ledger, app, in_force, held_after):
        keys = configs.held_keys(ledger, app)
        for old in jobs.of_app(ledger, app, lock=True):
            if old.source == "config" and old.key not in keys:
                _remove(ledger, old)


def suspend_absent_apps(database: Database, present: list[str]) -> None:
    """For a lone runner: an app whose folder it was not given keeps its jobs, disabled."""
    with database.write() as ledger:
        for name in jobs.read_apps(ledger).keys() - present:
            app = jobs.lock_app(ledger, name)
            if configs.in_force(ledger, name):
                log.warning("%s: its folder was not given, so its jobs are disabled for now", name)
                app = replace(app, settings=replace(app.settings, absent=True))
                jobs.save_app(ledger, app)
            for old in jobs.of_app(ledger, name):
                if not old.removed:
                    _inherit_afresh(ledger, app, old)
