"""GitHub Actions. Where its documentation is silent about DST, we apply Unix cron's rules."""

from collections.abc import Iterator, Sequence

from explainer.dialects import unix
from explainer.engine.timing import MINUTE
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Style


def _workflow(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    yield "on:\n  schedule:"
    for line in lines:
        yield f'    - cron: "{line}"'
        if zone:
            yield f'      timezone: "{zone}"'


def _tested_workflow(lines: Sequence[str], zone: str | None, test: str) -> Iterator[str]:
    yield from _workflow(lines, zone)
    yield "jobs:\n  my-job:\n    runs-on: ubuntu-latest\n    steps:"
    yield "      - id: day\n        run: |"
    yield f"          if {test}; then"
    yield '            echo "due=true" >> "$GITHUB_OUTPUT"\n          fi'
    yield "      - if: steps.day.outputs.due == 'true'\n        run: /path/to/command"


DIALECT = Dialect(
    name="github",
    title="GitHub Actions",
    group="ci",
    basis="documented",
    engine="GitHub Actions' documentation",
    fields=unix.DIALECT.fields,
    day_rule="plain-star",
    clock_rule=unix.DIALECT.clock_rule,
    follows_clock="leading-star",
    shortest_interval=5 * MINUTE,
    zone_setting="timezone",
    utc_by_default=True,
    style=Style(steps="star-and-start", range_steps=False),
    undocumented=frozenset(
        {"skipped", "once", "twice", "weekday-7", "step-out-of-range", "starred-day"}
    ),
    assumed_like=unix.DIALECT,
    snippet=_workflow,
    tested_snippet=_tested_workflow,
)
