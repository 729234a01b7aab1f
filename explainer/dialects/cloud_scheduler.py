"""Google Cloud Scheduler."""

from collections.abc import Iterator, Sequence

from explainer.dialects import unix
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Syntax
from explainer.syntax.writer import named_jobs


def _gcloud(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    for name, line in named_jobs(lines):
        yield f"gcloud scheduler jobs create http {name} \\"
        yield f'  --schedule="{line}" \\'
        if zone:
            yield f'  --time-zone="{zone}" \\'
        yield "  --location=us-central1 \\\n  --uri=https://example.com/my-job"


DIALECT = Dialect(
    name="cloud-scheduler",
    title="Cloud Scheduler",
    group="cloud",
    basis="documented",
    engine="Google Cloud Scheduler's documentation",
    fields=unix.DIALECT.fields,
    syntax=Syntax(step_cap="top", caps_range_steps=True),
    day_rule="plain-star",
    zone_setting="--time-zone",
    utc_by_default=True,
    zone_key="timeZone",
    usual_keys=r">schedule time[_-]zone$",
    undocumented=frozenset({"skipped", "twice", "starred-day"}),
    assumed_like=unix.DIALECT,
    snippet=_gcloud,
)
