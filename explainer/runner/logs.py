"""Sets up the log, with one line for each event and no passwords."""

import logging
import re
import time
from collections.abc import Collection

from explainer.runner.errors import LedgerError
from explainer.runner.redaction import find_url_passwords, replace_secrets

log = logging.getLogger("explainer.runner")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """Escape control characters, so that text cannot forge a log line or drive a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


class _LogFormatter(logging.Formatter):
    def __init__(self, passwords: Collection[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")
        self.passwords = passwords

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return escape_controls(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        lines = replace_secrets(super().format(record), self.passwords).split("\n")
        return "\n    ".join(map(escape_controls, lines))


def start_logging(verbose: bool, *urls: str | None) -> None:
    """Log to stderr, masking the passwords that `urls` contain."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        _LogFormatter({each for url in urls for each in find_url_passwords(url or "")})
    )
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    log.setLevel(logging.DEBUG if verbose else logging.INFO)
    for library in ("alembic", "celery", "waitress"):
        logging.getLogger(library).setLevel(logging.WARNING)


class ThrottledWarning:
    """Logs a warning at most once a minute, for an error that recurs on every try."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def __call__(self, message: str, *values: object, trace: bool = False) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + 60
            log.warning(message, *values, exc_info=trace)

    def log_error(self, message: str, error: Exception) -> None:
        """Logs the error, with a traceback unless the database is merely unavailable."""
        self(message, error, trace=not isinstance(error, LedgerError))
