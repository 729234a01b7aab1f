"""Ask for advice as a user of the library does."""

import json
from pathlib import Path

import pytest

from explainer import ScheduleError, explain, parse

NEW_YEAR = "2027-01-01T00:00:00Z"
AMSTERDAM, NEW_YORK = "Europe/Amsterdam", "America/New_York"


def warnings(expression, dialect=None, timezone=None, after=NEW_YEAR, **options):
    """By code; of several with one code, the first."""
    found = explain(expression, dialect, timezone, after=after, **options).warnings
    return {warning.code: warning for warning in reversed(found)}


def refusal(expression, dialect=None):
    with pytest.raises(ScheduleError) as caught:
        parse(expression, dialect)
    return caught.value


def defect_rows(name):
    path = Path(__file__).parents[2] / "recorded/defects" / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()]
