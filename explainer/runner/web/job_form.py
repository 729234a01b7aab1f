"""The fields of the form that adds or edits a job, and what a submitted form changes.

Only the fields that the user changed are applied, so all others keep their stored value exactly.
A value with hidden parts is never edited as masked text: its field starts empty, and replaces the
value whole.
"""

import hmac
import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from explainer.describe.translator import message
from explainer.runner.config import messages
from explainer.runner.config.definitions import JobDefinition
from explainer.runner.config.files import read_json
from explainer.runner.config.reading import read_definition
from explainer.runner.config.urls import lacks_prefix
from explainer.runner.errors import ConfigError, error_context
from explainer.runner.ledger.database import json_text
from explainer.runner.ledger.jobs import StoredJob
from explainer.runner.redaction import HIDDEN
from explainer.runner.views import mask_setting

_OBJECTS = ("params", "headers")
_FIELDS = (
    *("config", "dialect", "timezone", "url", "secret", "alert_url", "ping_url"),
    *("retries", "timeout", "priority", "method", "overlap", "misfire", *_OBJECTS),
)
_STILL_HIDDEN = message(
    "config error", "`{setting}` still has a hidden part (***); type it in full"
)


class JobForm:
    """The job editor's fields: a stored job (None for a new one) with the `posted` edits on top.

    Values that may hold credentials, such as any of `secrets`, are masked unless `reveal` is set.
    """

    def __init__(
        self, stored: StoredJob | None, posted: Mapping[str, str], secrets: set[str], reveal: bool
    ) -> None:
        self._written: dict[str, Any] = msgspec.to_builtins(stored.definition) if stored else {}
        self._concealed = _conceal_values(self._written, secrets)
        # The masked text of each value that the reader may not see. A secret is never revealed.
        self.masked = {
            name: text for name, text in self._concealed.items() if name == "secret" or not reveal
        }
        self._initial = {
            name: "" if name in self.masked else _format_value(name, self._written.get(name))
            for name in _FIELDS
        }
        # The page sends these back, which shows what the user changed, even in an outdated form.
        self.digests = {name: _digest(text) for name, text in self._initial.items()}
        opened = {name: posted.get(f"was-{name}", self.digests[name]) for name in _FIELDS}
        typed = {name: _tidy(posted[name]) for name in _FIELDS if name in posted}
        self.changes = {
            name: text
            for name, text in typed.items()
            if _digest(text) != opened[name] or f"remove-{name}" in posted
        }
        self.texts = self._initial | self.changes
        # What is stored now, for the fields that both this user and someone else have changed.
        self.overwritten = {
            name: self._initial[name] for name in self.changes if opened[name] != self.digests[name]
        }

    def build_definition(self, name: str) -> JobDefinition:
        """Return the job with the changes applied, or raise ConfigError."""
        fields = self._written | {"name": name}
        for setting, text in self.changes.items():
            if (
                HIDDEN in text
                and setting in self._concealed
                and HIDDEN not in self._initial[setting]
            ):
                raise ConfigError(_STILL_HIDDEN, setting=setting)
            if setting == "url" and lacks_prefix(text):
                raise ConfigError(messages.HOST_OR_PATH)
            with error_context(file=f"`{setting}`"):
                fields[setting] = read_json(text) if text and setting in _OBJECTS else text or None
        return read_definition(fields)


def compute_version(stored: StoredJob | None, key: str) -> str:
    """Return a hash of a job's settings, to detect that someone else edited it; "" for no job.

    It is an HMAC with `key`, so that it reveals nothing about the job's secret.
    """
    if not stored:
        return ""
    # Loading a config writes the dialect into the app's other jobs, which is no edit.
    settings = replace(stored.definition, dialect=stored.job.dialect)
    state = json_text([stored.id, stored.removed, settings])
    return hmac.new(key.encode(), state.encode(), "sha256").hexdigest()


def _conceal_values(written: dict[str, Any], secrets: set[str]) -> dict[str, str]:
    """Return the masked text of each setting that has something to hide."""
    masked = {
        name: json.dumps(shown, ensure_ascii=False) if name in _OBJECTS else shown
        for name, value in written.items()
        if HIDDEN in str(shown := mask_setting(name, value, secrets)) and shown != value
    }
    return masked | ({"secret": HIDDEN} if isinstance(written.get("secret"), str) else {})


def _format_value(name: str, value: Any) -> str:
    if value is None:
        return ""
    if name in _OBJECTS:
        return json.dumps(value, ensure_ascii=False, indent=2)
    if name == "secret":
        return f"${{{value['env']}}}"
    if name in ("alert_url", "ping_url"):
        return str(value) or "false"  # An empty field would say that the app's URL applies.
    return str(value)


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _digest(text: str) -> str:
    return sha256(_tidy(text).encode()).hexdigest()[:32]
