"""Applies the apps' config files to the ledger, at the start and whenever one changes."""

from explainer.runner.config.files import AppConfig, read_config
from explainer.runner.config.folders import AppFolder, Stamp, stamp
from explainer.runner.config.rollout import ConfigRollout
from explainer.runner.errors import ConfigError
from explainer.runner.ledger import Database, settings
from explainer.runner.logs import log


class ConfigWatcher:
    def __init__(self, folders: dict[str, AppFolder], env: str, *, cluster: bool) -> None:
        """Read every config, and raise ConfigError if one is invalid."""
        self._folders, self._env, self._cluster = folders, env, cluster
        self._tried = {app: self._stamps(app) for app in folders}
        self._first = {app: self._read(app) for app in folders}
        self.refusals: dict[str, ConfigError] = {}  # by app: why its config file was refused

    def start(self, database: Database) -> None:
        served = {app: None if self._cluster else each.path for app, each in self._folders.items()}
        with database.write() as ledger:
            settings.save_folders(ledger, served)
        self._rollouts = {app: ConfigRollout(database) for app in self._folders}
        for app, rollout in self._rollouts.items():
            rollout.offer(self._first.pop(app))

    def poll(self) -> None:
        """Apply the configs that have changed. An invalid one is logged and put in `refusals`."""
        for app, rollout in self._rollouts.items():
            stamps, tried = self._stamps(app), self._tried[app]
            # Also retry a refused config when a service is added, as it may have lacked that one.
            if stamps[0] != tried[0] or (app in self.refusals and stamps != tried):
                try:
                    rollout.offer(self._read(app))
                    self.refusals.pop(app, None)
                except ConfigError as error:
                    log.error("%s (nothing was changed)", error)
                    self.refusals[app] = error
                self._tried[app] = stamps
            rollout.renew()

    def _stamps(self, app: str) -> tuple[Stamp, Stamp]:
        return stamp(self._folders[app].config_file(self._env)), stamp(self._folders[app].services)

    def _read(self, app: str) -> AppConfig:
        return read_config(self._folders[app], self._env, self._folders, cluster=self._cluster)
