"""Vercel's cron jobs."""

import json
from collections.abc import Iterator, Sequence

from explainer.dialects import unix
from explainer.syntax import fields
from explainer.syntax.dialect import Dialect
from explainer.syntax.grammar import Style
from explainer.syntax.parts import Field


def _vercel_json(lines: Sequence[str], zone: str | None) -> Iterator[str]:
    crons = [{"path": "/api/my-job", "schedule": line} for line in lines]
    yield json.dumps({"crons": crons}, indent=2)


DIALECT = Dialect(
    name="vercel",
    title="Vercel",
    group="cloud",
    basis="documented",
    engine="Vercel's documentation",
    fields=(
        *fields.BEFORE_WEEKDAY[:3],
        fields.MONTH_BY_NUMBER,
        fields.define(Field("day-of-week", 0, 6)),
    ),
    day_rule="one-field",
    zone_place="none",
    utc_by_default=True,
    style=Style(longest_expression=256),
    snippet=_vercel_json,
    undocumented=frozenset({"step-out-of-range"}),
    assumed_like=unix.DIALECT,
)
