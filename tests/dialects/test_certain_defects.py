"""Where an engine always breaks its own rule, the runs listed are the engine's, or none are."""

import json

import pytest

from explainer import ScheduleError
from tests.dialects.test_recorded import by_parse
from tests.recordings import FOLDER, as_recorded

SHOWN = {
    "airflow": {"equal-ends-mean-all"},
    "busybox": {"weekday-7"},
    "cloudflare": {
        "backwards-range-starts-one-early",
        "backwards-range-with-step",
        "star-in-list-is-lowest-value",
    },
    "croniter": {"equal-ends-mean-all"},
    "node-schedule": {"weekday-step-adds-sunday"},
    "fugit": {"star-in-weekday-list", "month-dropped"},
    "laravel": {"sun-in-range", "step-after-names", "step-wraps", "weekday-7-with-step"},
}
MALFORMED = {
    "field-boundaries-ignored",
    "malformed-but-accepted",
    "name-in-wrong-field",
    "out-of-range-matches-all",
    "parse-error-still-runs",
    "read-as-a-date",
    "too-few-fields-accepted",
    "w-in-short-month",
}


def defects(dialect, kinds):
    lines = (FOLDER / "defects" / f"{dialect}.jsonl").read_text().splitlines()
    return [row for row in map(json.loads, lines) if row["bug"] in kinds]


@pytest.mark.parametrize("dialect", SHOWN)
def test_the_runs_are_the_engines(dialect):
    rows = defects(dialect, SHOWN[dialect])
    assert {row["bug"] for row in rows} == SHOWN[dialect]
    for row in rows:
        assert as_recorded(by_parse(row, dialect), row) == row["runs"], row["expression"]


@pytest.mark.parametrize(
    "dialect",
    [
        "apscheduler",
        "bullmq",
        "busybox",
        "celery",
        "fugit",
        "laravel",
        "nestjs",
        "node-schedule",
        "rust-cron",
    ],
)
def test_malformed_text_that_an_engine_takes_is_refused(dialect):
    rows = defects(dialect, MALFORMED)
    assert rows
    for row in rows:
        with pytest.raises(ScheduleError):
            by_parse(row, dialect)
