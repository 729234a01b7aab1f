"""Lists the schedulers by name. A scheduler's module is imported when it is first needed."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Literal, get_args

from explainer.syntax import Dialect

# These are tried, in this order, on an expression that names no scheduler.
_Detected = Literal[
    "unix", "quartz", "eventbridge", "spring", "kubernetes", "github", "cloud-scheduler",
    "jenkins", "systemd", "runner",
]  # fmt: skip
# These are used only if the caller names them, or the text around the expression points to them.
_NamedOnly = Literal[
    "busybox", "cloudflare", "vercel", "azure-functions", "celery", "apscheduler", "airflow",
    "node-cron", "nestjs", "bullmq", "fugit", "laravel", "hangfire", "pg-cron",
]  # fmt: skip
# The same, but these are also left out when we guess the dialect of a value in an unknown file.
_NeverGuessed = Literal[
    "robfig", "robfig-v1", "croniter", "node-schedule", "croner", "oban", "rust-cron", "snowflake",
]  # fmt: skip
DialectName = Literal[_Detected, _NamedOnly, _NeverGuessed]

# The other names that people type. They stand here so that looking one up imports no module.
NICKNAMES = {
    "unix": ("cron", "crontab", "linux", "posix", "vixie", "vixie-cron", "cronie", "unix-cron"),
    "quartz": ("quartz.net", "quartz-scheduler"),
    "eventbridge": ("aws", "cloudwatch", "aws-eventbridge", "amazon", "lambda"),
    "spring": ("spring-boot", "springboot"),
    "kubernetes": ("k8s", "kube", "openshift"),
    "github": ("github-actions", "gha", "gh", "actions"),
    "cloud-scheduler": ("gcp", "google", "gcloud", "google-cloud-scheduler"),
    "systemd": ("oncalendar", "systemd-timer"),
    "busybox": ("alpine", "openwrt"),
    "cloudflare": ("wrangler", "workers", "cloudflare-workers"),
    "azure-functions": ("azure", "ncrontab"),
    "celery": ("beat", "celery-beat"),
    "node-cron": ("node", "nodejs", "nodecron"),
    "nestjs": ("nest",),
    "bullmq": ("bull", "cron-parser"),
    "fugit": ("ruby", "rails", "sidekiq", "sidekiq-cron", "good-job", "solid-queue", "rufus"),
    "laravel": ("php", "symfony"),
    "hangfire": ("cronos", "dotnet"),
    "pg-cron": ("postgres", "postgresql", "supabase", "pgcron"),
    "robfig": ("go", "golang", "robfig-cron", "robfig-v3"),
    "robfig-v1": ("cloudnative-pg", "cloudnativepg", "cnpg"),
    "oban": ("elixir",),
    "rust-cron": ("rust",),
}
_BY_NICKNAME = {nickname: name for name, some in NICKNAMES.items() for nickname in some}


def canonical_name(typed: str) -> str:
    """Return the official name for what a user typed: `K8s` gives `kubernetes`.

    An unknown name is returned unchanged.
    """
    name = "-".join(typed.lower().replace("_", " ").replace("/", " ").split())
    name = _BY_NICKNAME.get(name, name)
    return name if name in DIALECTS else typed


class Registry(Mapping[str, Dialect]):
    """Maps names to dialects, and imports each dialect's module on first use."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._dialects: dict[str, Dialect | None] = dict.fromkeys(names)

    def __getitem__(self, name: str) -> Dialect:
        if (dialect := self._dialects[name]) is None:
            module = import_module(f"{__package__}.{name.replace('-', '_')}")
            dialect = self._dialects[name] = module.DIALECT
        return dialect

    def __contains__(self, name: object) -> bool:
        return name in self._dialects

    def __iter__(self) -> Iterator[str]:
        return iter(self._dialects)

    def __len__(self) -> int:
        return len(self._dialects)

    def add(self, dialect: Dialect) -> None:
        self._dialects[dialect.name] = dialect

    def remove(self, name: str) -> None:
        del self._dialects[name]


DIALECTS = Registry(get_args(DialectName))
GUESSABLE = Registry(get_args(_Detected) + get_args(_NamedOnly))
DETECTED = Registry(get_args(_Detected))
