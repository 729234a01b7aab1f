"""The log: one line an event, whatever the names and messages hold."""

import logging
import re
import time
from collections.abc import Collection

from explainer.runner.errors import LedgerError
from explainer.runner.redaction import passwords_in, scrubbed

log = logging.getLogger("explainer.runner")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Spells out control characters, so that text cannot forge a line or drive a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


class _Formatter(logging.Formatter):
    def __init__(self, passwords: Collection[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")
        self.passwords = passwords

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return one_line(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        lines = scrubbed(super().format(record), self.passwords).split("\n")
        return "\n    ".join(map(one_line, lines))


def start_logging(verbose: bool, *urls: str | None) -> None:
    """The passwords in `urls` never reach the log."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter({each for url in urls for each in passwords_in(url or "")}))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    log.setLevel(logging.DEBUG if verbose else logging.INFO)
    for library in ("alembic", "celery", "waitress"):
        logging.getLogger(library).setLevel(logging.WARNING)


class Nag:
    """Logs a lasting trouble once a minute rather than on every try."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def __call__(self, message: str, *values: object, trace: bool = False) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + 60
            log.warning(message, *values, exc_info=trace)

    def about(self, message: str, error: Exception) -> None:
        """Logs the error, with a traceback unless the database is merely unavailable."""
        self(message, error, trace=not isinstance(error, LedgerError))
