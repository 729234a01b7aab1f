"""The state of the running process that the web views need."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from explainer.runner.config.folders import AppFolder
from explainer.runner.errors import ConfigError
from explainer.runner.ledger import Database


class RunnerContext(Struct, frozen=True, kw_only=True):
    database: Database
    folders: Mapping[str, AppFolder]
    token: str
    port: int
    development: bool
    reveal: bool = False  # whether to log the services' exceptions without masking
    sends_runs: bool = True  # false if a broker's workers do
    wake: Callable[[], None]
    health: Callable[[], dict[str, bool]]
    refusals: Mapping[str, ConfigError] = {}  # the config edits that were refused, by app
