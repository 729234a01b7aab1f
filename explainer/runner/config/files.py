"""Reads an app's `config/_<env>.json`."""

import errno
import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from explainer.runner.config import messages
from explainer.runner.config.credentials import check_environment
from explainer.runner.config.definitions import (
    AppSettings,
    JobDefinition,
    ResolvedJob,
    RunnerApp,
    SharedSettings,
    resolve,
)
from explainer.runner.config.folders import AppFolder
from explainer.runner.config.reading import read_app_settings, read_definition, suggest_setting
from explainer.runner.config.urls import is_relative, parse_service_path
from explainer.runner.errors import ConfigError, error_context
from explainer.runner.logs import log

MAX_BYTES = 32_000_000


class AppConfig(Struct, frozen=True):
    app: str
    settings: AppSettings
    jobs: list[JobDefinition]
    digest: str
    """A hash of the `cron` section that ignores whitespace and the order of keys."""
    has_jobs_list: bool


def read_config(
    folder: AppFolder, env: str, neighbours: Mapping[str, AppFolder], *, cluster: bool = False
) -> AppConfig:
    """Read and validate an app's config. A ConfigError names the file, the job and the cause.

    `env` picks the file, `config/_<env>.json`. `neighbours` holds all of the runner's apps, since a
    job may call another app's service. `cluster` says that separate workers send the requests.
    """
    file = folder.config_file(env)
    with error_context(file=str(file)):
        section = _cron_section(file)
        settings = read_app_settings(section)
        _warn_of_unknown(file, settings)
        if settings.enabled is not False:
            check_environment(settings, sends_runs=not cluster)
        app = RunnerApp(folder.name, settings, generated_secret="", default_zone="UTC")
        jobs = []
        for number, written in enumerate(section.get("jobs") or [], 1):
            name = written.get("name") if isinstance(written, dict) else None
            with error_context(
                job=f"{number} {name[:200]!r}" if isinstance(name, str) else str(number)
            ):
                definition = read_definition(written)
                job = resolve(definition, app)
                check_service(job, None if cluster else folder, neighbours)
                if job.enabled:
                    check_environment(definition, sends_runs=not cluster)
            _warn_of_unknown(file, definition)
            jobs.append(definition)
        digest = hashlib.sha256(json.dumps(section, sort_keys=True).encode()).hexdigest()
    has_jobs_list = section.get("jobs") is not None
    shown_file = str(file).encode(errors="replace").decode()
    return AppConfig(folder.name, replace(settings, file=shown_file), jobs, digest, has_jobs_list)


def _cron_section(file: Path) -> dict[str, Any]:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ConfigError(messages.TOO_LONG, setting=file.name, limit=f"{MAX_BYTES:,}")
        content = file.read_bytes()
    except FileNotFoundError:
        others = sorted(other.name for other in file.parent.glob("_*.json"))
        cause = messages.OTHER_FILES if others else messages.NO_FILE
        raise ConfigError(cause, files=others) from None
    except OSError as error:
        raise ConfigError(messages.UNREADABLE, code=errno.errorcode.get(error.errno or 0)) from None
    document = read_json(content)
    section = document.get("cron", {}) if isinstance(document, dict) else None
    if not isinstance(section, dict):
        raise ConfigError(messages.WRONG_SHAPE, example='{"cron": {"jobs": [...]}}')
    if not isinstance(section.get("jobs"), list | None):
        raise ConfigError(messages.NOT_A_LIST, setting="jobs")
    if section.get("jobs") is None:
        _refuse_stray_jobs(document, "")
    return section


def read_json(content: bytes | str) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_refuse_repeated_keys)
    except ConfigError:
        raise
    except UnicodeError:
        raise ConfigError(messages.NOT_UNICODE) from None
    except json.JSONDecodeError as error:
        raise ConfigError(messages.NOT_JSON, line=error.lineno, column=error.colno) from None
    except ValueError:  # A number with thousands of digits.
        raise ConfigError(messages.NOT_AN_OBJECT, setting="cron") from None


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object's dict, and raise ConfigError if `cron`, `jobs` or `config` repeats.

    JSON keeps the last of a repeated key, so a missing `}, {` would silently drop a job.
    """
    found = dict(pairs)
    if len(found) < len(pairs):
        counts = Counter(name for name, _ in pairs)
        for name in ("cron", "jobs", "config"):
            if counts[name] > 1:
                raise ConfigError(messages.REPEATED_KEY, setting=name)
    return found


def _refuse_stray_jobs(value: Any, path: str) -> None:
    """Raise ConfigError if a list of jobs is nested in `value`, where it would be ignored.

    That happens after a misspelt key or a misplaced brace. `path` is the dotted path of `value` in
    the config file, for the message.
    """
    if isinstance(value, dict):
        for name, inner in value.items():
            _refuse_stray_jobs(inner, f"{path}.{name}")
    elif isinstance(value, list) and any(
        isinstance(job, dict) and {"name", "config", "url"} <= job.keys() for job in value
    ):
        place = path.removeprefix(".cron.").lstrip(".").removesuffix(".jobs")
        raise ConfigError(messages.STRAY_JOBS, name=repr(place[:200]))


def _warn_of_unknown(file: Path, options: SharedSettings) -> None:
    for name in options.ignored:
        hint = f"; did you mean {meant!r}?" if (meant := suggest_setting(name)) else ""
        log.warning("%s: ignoring the unknown setting '%s'%s", file, name, hint)


def check_service(
    job: ResolvedJob, folder: AppFolder | None, neighbours: Mapping[str, AppFolder | None]
) -> None:
    """Raise ConfigError if an enabled job's relative URL leads to no service (a Python file).

    `folder` is that of the job's app, and `neighbours` has every app's folder by name. In a cluster
    `folder` is None and any relative URL is refused, since workers host no services.
    """
    if not (job.enabled and is_relative(job.url)):
        return
    if not folder:
        raise ConfigError(messages.NEEDS_BASE_URL)
    app, service = parse_service_path(job.url) or (None, "")
    owner = neighbours.get(app) if app else folder
    if not (owner and owner.service_file(service)):
        file = f"server/services/jobs/{service or '<name>'}.py"
        raise ConfigError(messages.NO_SERVICE, file=file)
