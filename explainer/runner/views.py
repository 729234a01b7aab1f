"""The records of jobs and runs that Python, the API, the command line and the dashboard show."""

from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from explainer import ScheduleError, parse
from explainer.describe import get_translator
from explainer.diagnose.repairs.refusals import explain_refusal
from explainer.runner import redaction
from explainer.runner.config.credentials import VARIABLE, secret_values
from explainer.runner.config.definitions import Method, Misfire, Overlap, ResolvedJob, RunnerApp
from explainer.runner.config.urls import is_relative, parse_service_path
from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger.history import RunState
from explainer.runner.ledger.jobs import JobSource
from explainer.runner.ledger.overview import JobDetails, JobHealth, LateCause
from explainer.runner.ledger.runs import webhook_id
from explainer.runner.planning.instants import build_timetable

JobState = Literal["scheduled", "paused", "disabled", "finished"]
DisabledBy = Literal["job", "app", "folder"]
Show = Literal["names", "values", "all"]
"""How much of a job's URL and params to show: `names` masks all text, `values` only credentials."""
_MAY_HOLD_CREDENTIALS = ("url", "params", "headers", "alert_url", "ping_url")


class _SubscriptableView(Struct, frozen=True):
    def __getitem__(self, name: str) -> Any:
        """Allow `job["key"]` as well as `job.key`."""
        if name not in self.__struct_fields__:
            raise KeyError(name)
        return getattr(self, name)


class JobView(_SubscriptableView, frozen=True, kw_only=True):
    app: str
    key: str
    name: str
    config: str
    dialect: str
    timezone: str
    description: str
    method: Method
    url: str
    params: dict[str, Any]
    headers: dict[str, str]
    alert_url: str | None
    ping_url: str | None
    previous_fire_time: datetime | None
    next_fire_time: datetime | None
    priority: int
    state: JobState
    disabled_by: DisabledBy | None
    health: JobHealth
    failures_in_a_row: int
    last_failure: AttemptFailure | None
    retry_failure: AttemptFailure | None
    late_cause: LateCause | None
    last_success: datetime | None
    next_attempt_at: datetime | None
    lateness: float | None
    source: JobSource
    defined_in: str | None
    ignored_settings: tuple[str, ...]
    overlap: Overlap
    misfire: Misfire
    retries: int
    timeout: float


class RunView(_SubscriptableView, frozen=True, kw_only=True):
    id: str
    """The request's `webhook-id`."""
    app: str
    key: str
    scheduled_for: datetime
    state: RunState
    reason: str | None
    failure: AttemptFailure | None
    http_status: int | None
    reply: str | None
    attempts: int
    next_attempt_at: datetime | None
    lateness: float | None
    triggered: bool
    started_at: datetime | None
    finished_at: datetime | None
    until: datetime | None
    """In a summary of skipped instants, the last of them."""
    instants: int | None
    """How many instants the row stands for; None in a summary of too many to count."""


def _moment(timestamp: float | None) -> datetime | None:
    return None if timestamp is None else datetime.fromtimestamp(timestamp, UTC)


def _failure(cause: str | None, value: str | None) -> AttemptFailure | None:
    return AttemptFailure(cause, value or "") if cause else None


def _rounded(seconds: float | None) -> float | None:
    return seconds and round(max(seconds, 0), 3)


def job_view(details: JobDetails, app: RunnerApp, locale: str, show: Show) -> JobView:
    stored, standing, job = details.stored, details.standing, details.stored.job
    state: JobState = "disabled" if not job.enabled else "paused" if stored.paused else "scheduled"
    try:
        description = parse(job.config, dialect=job.dialect, seed=job.name).describe(locale=locale)
        if stored.active and stored.next_at is None and not build_timetable(job).runs_at_start:
            state = "finished"
    except ScheduleError as error:
        description, state = str(explain_refusal(error, get_translator(locale))), "finished"
    return JobView(
        **_shown_settings(job, app, show),
        key=stored.key,
        description=description,
        previous_fire_time=_moment(stored.previous_at),
        next_fire_time=_moment(stored.next_at if stored.active else None),
        state=state,
        disabled_by=None if job.enabled else _disabled_by(details, app),
        health=details.health,
        failures_in_a_row=standing.failures,
        last_failure=_failure(standing.cause, standing.cause_value),
        retry_failure=details.retry_failure,
        late_cause=details.late_cause,
        last_success=_moment(standing.succeeded_at),
        next_attempt_at=_moment(details.next_attempt_at),
        lateness=_rounded(details.lateness),
        source=stored.source,
        defined_in=app.settings.file if stored.source == "config" else None,
        ignored_settings=(*stored.definition.ignored, *app.settings.ignored),
    )


def _disabled_by(details: JobDetails, app: RunnerApp) -> DisabledBy:
    if details.stored.definition.enabled is False:
        return "job"
    return "folder" if app.settings.absent else "app"


def _shown_settings(job: ResolvedJob, app: RunnerApp, show: Show) -> dict[str, Any]:
    shown = asdict(job) | {"alert_url": job.alert_url or None, "ping_url": job.ping_url or None}
    del shown["secret"], shown["enabled"], shown["has_generated_secret"], shown["has_relative_url"]
    if show == "all":
        return shown
    secrets = secret_values(job.secret, app.secret)
    shown |= {name: mask_setting(name, shown[name], secrets) for name in _MAY_HOLD_CREDENTIALS}
    if show == "values":
        shown["url"] = redaction.mask_url_credentials(job.url, secrets)
        shown["params"] = redaction.mask_param_credentials(job.params, secrets)
    return shown


def mask_setting(setting: str, value: Any, secrets: set[str]) -> Any:
    """Return the value of the job setting named `setting`, with possible credentials masked.

    `secrets` are known strings to mask in a `url`. A header, alert URL or ping URL that is only
    `${NAME}` stays as it is, as do settings that hold no credentials.
    """
    match setting if value else None:
        case "url":
            is_own_service = is_relative(value) and bool(parse_service_path(value))
            return redaction.mask_url(value, secrets, keep_path=is_own_service)
        case "params":
            return redaction.mask_params(value)
        case "headers":
            return {k: v if VARIABLE.fullmatch(v) else redaction.HIDDEN for k, v in value.items()}
        case "alert_url" | "ping_url" if not VARIABLE.fullmatch(value):
            return redaction.mask_webhook_url(value)
    return value


def run_view(run: dict[str, Any]) -> RunView:
    as_stored = ("app", "key", "state", "reason", "http_status", "reply", "attempts")
    awaits_retry = run["state"] == "pending" and run["failures"] > 0
    return RunView(
        **{name: run[name] for name in as_stored},
        id=webhook_id(run["uid"], run["scheduled_at"], run["nonce"]),
        scheduled_for=datetime.fromtimestamp(run["scheduled_at"], UTC),
        failure=_failure(run["cause"], run["cause_value"]),
        next_attempt_at=_moment(run["due_at"] if awaits_retry else None),
        lateness=_rounded(run["lateness"]),
        triggered=run["nonce"] > 0,
        started_at=_moment(run["started_at"]),
        finished_at=_moment(run["finished_at"]),
        until=_moment(run["until_at"]),
        instants=run["instants"] if run["until_at"] else 1,
    )
