"""What the runner's pages and endpoints know of the process that serves them."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from explainer.runner.config.folders import AppFolder
from explainer.runner.errors import ConfigError
from explainer.runner.ledger import Database


class Site(Struct, frozen=True, kw_only=True):
    database: Database
    folders: Mapping[str, AppFolder]
    token: str
    port: int
    development: bool
    reveal: bool = False  # whether the log gets the services' exceptions whole
    sends_runs: bool = True  # false if a broker's workers do
    wake: Callable[[], None]
    health: Callable[[], dict[str, bool]]
    refusals: Mapping[str, ConfigError] = {}  # the config edits that were refused, by app
