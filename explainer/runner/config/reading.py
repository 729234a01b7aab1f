"""Validates the settings of one job or app, whether from a file, the API, a form or code."""

import json
import re
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from explainer import ScheduleError
from explainer.dialects import canonical_name
from explainer.inputs import zone_from
from explainer.runner.config import messages
from explainer.runner.config.credentials import VARIABLE
from explainer.runner.config.definitions import AppSettings, JobDefinition, SharedSettings
from explainer.runner.config.urls import validate_absolute_url, validate_url
from explainer.runner.errors import ConfigError

MAX_NAME = 200
MAX_HEADER = 8000
MAX_PARAMS_BYTES = 1_000_000
MAX_PARAMS_DEPTH = 64
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_OUR_HEADERS = re.compile(
    "content-length|transfer-encoding|connection|upgrade|expect"
    "|webhook-(id|timestamp|signature)|cron-(attempt|scheduled-for|secret|signature)",
    re.IGNORECASE,
)
_Read = TypeVar("_Read", bound=SharedSettings)
# The settings that users may write; the structs' other fields are internal.
JOB_SETTINGS, APP_SETTINGS = (
    {*kind.__struct_fields__, "secret_env"} - {"ignored", "file", "absent"}
    for kind in (JobDefinition, AppSettings)
)


def read_definition(written: Any) -> JobDefinition:
    if not isinstance(written, dict):
        example = '{"name": ..., "config": ..., "url": ...}'
        raise ConfigError(messages.WRONG_SHAPE, example=example)
    fields = {name: value for name, value in written.items() if name != "description"}
    if isinstance(params := fields.get("params"), dict):
        fields["params"] = _validate_params(params)
        fields["secret"] = fields["params"].pop("secret", None) or fields.get("secret")
    definition = _read(fields, JobDefinition, JOB_SETTINGS)
    validate_name(definition.name)
    # Collapse whitespace, but keep line breaks: they separate schedules in Jenkins.
    config = "\n".join(" ".join(line.split()) for line in definition.config.strip().splitlines())
    return replace(definition, config=config, url=validate_url(definition.url))


def read_app_settings(written: dict[str, Any]) -> AppSettings:
    fields = {name: value for name, value in written.items() if name != "jobs"}
    settings = _read(fields, AppSettings, APP_SETTINGS)
    if not settings.base_url:
        return settings
    base_url = validate_absolute_url(settings.base_url, "base_url")
    if "?" in base_url or "#" in base_url:
        raise ConfigError(messages.HAS_QUERY, setting="base_url")
    return replace(settings, base_url=base_url.rstrip("/"))


def validate_name(name: str) -> str:
    if not name.strip():
        raise ConfigError(messages.MISSING, setting="name")
    if len(name) > MAX_NAME:
        raise ConfigError(messages.TOO_LONG, setting="name", limit=MAX_NAME)
    if not is_storable(name):
        raise ConfigError(messages.BAD_CHARACTER, setting="name")
    return name


def is_storable(text: str) -> bool:
    """False for text with a NUL or a lone surrogate, which a database cannot store."""
    return not _UNSTORABLE.search(text)


def suggest_setting(unknown: str) -> str | None:
    """Return the known setting that is closest to a misspelt one, if any is close."""
    known = sorted((JOB_SETTINGS | APP_SETTINGS) - {unknown})
    return next(iter(get_close_matches(unknown.lower(), known, 1)), None)


def _read(written: dict[str, Any], kind: type[_Read], known: set[str]) -> _Read:
    fields = {name: value for name, value in written.items() if name in known}
    fields["ignored"] = sorted(ascii(name[:80])[1:-1] for name in written.keys() - known)
    fields["secret"] = _normalize_secret(fields.get("secret"), fields.get("secret_env"))
    if isinstance(method := fields.get("method"), str):
        fields["method"] = method.strip().upper()
    if isinstance(dialect := fields.get("dialect"), str):
        fields["dialect"] = canonical_name(dialect)
    if isinstance(headers := fields.get("headers"), dict):
        fields["headers"] = {name: _validate_header(name, value) for name, value in headers.items()}
    for name in ("alert_url", "ping_url"):
        fields[name] = _validate_notice_url(fields.get(name), name)
    try:
        options = msgspec.convert(fields, kind, strict=False)
        msgspec.json.encode(options)
    except (msgspec.ValidationError, UnicodeError):
        raise _find_invalid_setting(fields, kind) from None
    try:
        return replace(options, timezone=options.timezone and zone_from(options.timezone).key)
    except ScheduleError as error:
        raise ConfigError(error, setting="timezone") from None


def _find_invalid_setting(fields: dict[str, Any], kind: type[SharedSettings]) -> ConfigError:
    """Return an error for the setting that msgspec refused, found by converting each one alone."""
    for field in msgspec.structs.fields(kind):
        if field.required and fields.get(field.name) is None:
            return ConfigError(messages.MISSING, setting=field.name)
        try:
            if field.name in fields:
                msgspec.json.encode(msgspec.convert(fields[field.name], field.type, strict=False))
        except msgspec.ValidationError:
            return _build_type_error(field.name, inspect.type_info(field.type))
        except UnicodeError:
            return ConfigError(messages.BAD_CHARACTER, setting=field.name)
    raise AssertionError("no setting is at fault")


def _build_type_error(setting: str, kind: inspect.Type) -> ConfigError:
    match kind:
        case inspect.UnionType(types=(first, *_)):
            return _build_type_error(setting, first)
        case inspect.BoolType():
            return ConfigError(messages.NOT_A_CHOICE, setting=setting, choices=["true", "false"])
        case inspect.LiteralType(values=values):
            return ConfigError(messages.NOT_A_CHOICE, setting=setting, choices=list(values))
        case inspect.IntType(ge=low, le=high):
            return ConfigError(messages.NOT_A_COUNT, setting=setting, low=low, high=high)
        case inspect.FloatType(le=high):
            return ConfigError(messages.NOT_SECONDS, setting=setting, high=high)
        case inspect.DictType():
            return ConfigError(messages.NOT_AN_OBJECT, setting=setting)
    return ConfigError(messages.NOT_TEXT, setting=setting)


def _normalize_secret(secret: Any, variable: Any) -> Any:
    """Return the secret to store, given a config's `secret` and its `secret_env` (`variable`).

    A variable, or a secret written `${NAME}`, gives `{"env": "NAME"}`. A number becomes text, and
    no secret gives None. Raises ConfigError if both are set.
    """
    if variable and secret:
        raise ConfigError(messages.TWO_SECRETS)
    if isinstance(secret, str) and (reference := VARIABLE.fullmatch(secret)):
        variable = reference[1]
    if variable:
        return {"env": variable}
    return str(secret) if type(secret) is int else secret or None


def _normalize_template(value: Any, setting: str) -> str:
    """Return the value as text, writing `{"env": "NAME"}` as `${NAME}`.

    Raises ConfigError, naming `setting`, for any other value that is not text or an integer.
    """
    if isinstance(value, dict) and value.keys() == {"env"}:
        if VARIABLE.fullmatch(reference := f"${{{value['env']}}}"):
            return reference
    elif type(value) in (str, int):
        return str(value).strip()
    raise ConfigError(messages.NOT_TEXT, setting=setting)


def _validate_header(name: Any, value: Any) -> str:
    # The error omits an invalid name, which may be a whole header line with its secret value.
    if not (isinstance(name, str) and _HEADER_NAME.fullmatch(name)):
        raise ConfigError(messages.BAD_CHARACTER, setting="headers")
    if _OUR_HEADERS.fullmatch(name):
        raise ConfigError(messages.BAD_HEADER, name=name)
    setting = f"headers.{name[:80]}"
    text = _normalize_template(value, setting)
    if len(name) + len(text) > MAX_HEADER:
        raise ConfigError(messages.TOO_LONG, setting=setting, limit=f"{MAX_HEADER:,}")
    if not text.isprintable():
        raise ConfigError(messages.BAD_CHARACTER, setting=setting)
    return text


def _validate_notice_url(value: Any, setting: str) -> str | None:
    """Validate and return the value of the `setting` `alert_url` or `ping_url`.

    None stays None, so the job inherits its app's URL. `false` gives empty text, which means no
    URL.
    """
    if value is None:
        return None
    url = "" if value is False or value == "false" else _normalize_template(value, setting)
    if url and not VARIABLE.match(url):
        validate_absolute_url(VARIABLE.sub("1", url), setting)
    return url


def _validate_params(params: dict[Any, Any]) -> dict[str, Any]:
    """Return a copy of the params as plain JSON data. Raise ConfigError past the size limits."""
    level: list[Any] = [params]
    try:
        text = json.dumps(params, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        raise ConfigError(messages.NOT_AN_OBJECT, setting="params") from None
    if len(text) > MAX_PARAMS_BYTES:
        raise ConfigError(messages.TOO_LONG, setting="params", limit=f"{MAX_PARAMS_BYTES:,}")
    for _ in range(MAX_PARAMS_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list | tuple)
        ]
        if not level:
            plain: dict[str, Any] = json.loads(text)
            return plain
    raise ConfigError(messages.TOO_DEEP, setting="params", limit=MAX_PARAMS_DEPTH)
