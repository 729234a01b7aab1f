"""The settings of jobs and apps, and how a job inherits from its app."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from explainer import ScheduleError
from explainer.dialects import dialect_named
from explainer.dialects.runner import default_dialect
from explainer.runner.config.urls import gets_shared_secret, is_relative
from explainer.runner.errors import ConfigError
from explainer.syntax import parse_as

Overlap = Literal["skip", "allow", "queue"]
Misfire = Literal["once", "skip", "all"]
Method = Literal["POST", "GET", "PUT", "PATCH", "DELETE", "HEAD"]


class SecretVariable(Struct, frozen=True, forbid_unknown_fields=True):
    """A secret in an environment variable. Only the variable's name is stored."""

    env: Annotated[str, Meta(pattern=r"\A[A-Za-z_][A-Za-z0-9_]*\Z")]


Secret = str | SecretVariable


class SharedSettings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The settings that both an app and a job can have. None means inherited, or the default."""

    secret: Secret | None = None
    enabled: bool | None = None
    timezone: str | None = None
    dialect: str | None = None
    priority: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)] | None = None
    overlap: Overlap | None = None
    misfire: Misfire | None = None
    retries: Annotated[int, Meta(ge=0, le=100)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=86_400)] | None = None
    method: Method | None = None
    # These three may hold `${NAME}`, which is filled in from the environment at each request.
    headers: dict[str, str] | None = None
    alert_url: str | None = None
    ping_url: str | None = None
    ignored: tuple[str, ...] = ()
    """The names of any unknown settings, to warn about."""


class AppSettings(SharedSettings, frozen=True, kw_only=True):
    base_url: str | None = None
    revision: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    """In a cluster, a config never replaces one with a higher revision."""
    file: str | None = None
    """The config file that these came from."""
    absent: bool = False
    """True if the runner was started without the app's folder."""


class JobDefinition(SharedSettings, frozen=True, kw_only=True):
    """A job as its author wrote it, before it inherits anything from its app."""

    name: str
    config: str
    url: str
    params: dict[str, Any] | None = None


class RunnerApp(Struct, frozen=True):
    """An app's settings, with the secret and time zone that apply if it sets none."""

    name: str
    settings: AppSettings
    generated_secret: str
    default_zone: str

    @property
    def secret(self) -> Secret:
        return self.settings.secret or self.generated_secret


class ResolvedJob(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A job with its app's settings and the defaults filled in.

    `secret` is None if the job has none of its own and its URL is neither relative nor under
    `/services/jobs/`. The app's secret is not sent to such a URL.
    """

    app: str
    name: str
    config: str
    dialect: str
    timezone: str
    url: str
    params: dict[str, Any]
    secret: Secret | None
    enabled: bool
    priority: int
    overlap: Overlap
    misfire: Misfire
    retries: int
    timeout: float
    method: Method = "POST"
    headers: dict[str, str] = {}
    alert_url: str = ""
    ping_url: str = ""
    has_generated_secret: bool = False
    has_relative_url: bool = False
    """The URL was written as a relative one; `url` has any `base_url` in front."""

    @property
    def timing(self) -> tuple[str, str, str]:
        return self.config, self.dialect, self.timezone


def resolve(own: JobDefinition, app: RunnerApp) -> ResolvedJob:
    """Fill in the app's settings and the defaults. Raise ConfigError if the schedule is invalid."""
    job = inherit(own, app)
    try:
        parse_as(job.config, dialect_named(job.dialect), job.name)
    except ScheduleError as error:
        setting_at_fault = "dialect" if error.field == "dialect" else "config"
        raise ConfigError(error, setting=setting_at_fault) from None
    return job


def inherit(own: JobDefinition, app: RunnerApp) -> ResolvedJob:
    """Fill in the app's settings and the defaults, without checking the schedule."""
    shared = app.settings

    def setting(name: str, default: Any) -> Any:
        given = getattr(own, name), getattr(shared, name), default
        return next(value for value in given if value is not None)

    headers = [*(shared.headers or {}).items(), *(own.headers or {}).items()]
    secret = own.secret or (app.secret if gets_shared_secret(own.url) else None)
    return ResolvedJob(
        app=app.name,
        name=own.name,
        config=own.config,
        dialect=own.dialect or shared.dialect or default_dialect(own.config),
        timezone=own.timezone or shared.timezone or app.default_zone,
        url=(shared.base_url or "") + own.url if is_relative(own.url) else own.url,
        params=own.params or {},
        secret=secret,
        enabled=own.enabled is not False and shared.enabled is not False and not shared.absent,
        priority=setting("priority", 5),
        overlap=setting("overlap", "skip"),
        misfire=setting("misfire", "once"),
        retries=setting("retries", 0),
        timeout=setting("timeout", 30.0),
        method=setting("method", "POST"),
        # A job's header replaces the app's header of the same name, in any letter case.
        headers=dict({name.lower(): (name, value) for name, value in headers}.values()),
        alert_url=setting("alert_url", ""),
        ping_url=setting("ping_url", ""),
        has_generated_secret=secret == app.generated_secret,
        has_relative_url=is_relative(own.url),
    )
