"""Our own job runner, which accepts Quartz's syntax."""

import json
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from explainer.dialects import quartz
from explainer.engine.timing import ClockRule
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Style
from explainer.syntax.writer import named_jobs


def _runner_config(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    in_zone = {"timezone": zone} if zone else {}
    jobs = [
        {"name": name, "config": line, **in_zone, "url": "https://example.com/my-job"}
        for name, line in named_jobs(lines)
    ]
    yield json.dumps({"cron": {"jobs": jobs}}, indent=2)


DIALECT = Dialect(
    name="runner",
    title="Cron Explainer runner",
    group="system",
    basis="own",
    engine="cron-explainer run",
    fields=quartz.DIALECT.fields,
    optional=("year",),
    syntax=replace(quartz.DIALECT.syntax, step_cap="cycle"),
    clock_rule=ClockRule("move", "first"),
    follows_clock="every-hour",
    zone_setting="timezone",
    runs_overlap=False,
    usual_keys=r">config ",
    style=Style(steps="start"),
    snippet=_runner_config,
)


def default_dialect(config: str) -> str:
    """Name the dialect for a job's cron expression `config`, when the job does not name one.

    It is `runner` if the number of fields shows that there are seconds, and otherwise `unix`.
    """
    return DIALECT.name if len(config.split()) in DIALECT.layouts else "unix"
