"""Every run and every refusal that the real schedulers gave."""

from datetime import datetime

import pytest

from explainer import ScheduleError, explain, parse
from tests.recordings import RECORDED_DIALECTS, as_recorded, rows


def by_parse(row, dialect):
    schedule = parse(row["expression"], dialect, row.get("seed"))
    after = datetime.fromisoformat(row.get("after", "2027-01-01T00:00:00Z"))
    return schedule.next_runs(after, row.get("timezone", "UTC"))


def by_explain(row, dialect):
    options = {name: row.get(name) for name in ("timezone", "after", "seed")}
    return [run.utc for run in explain(row["expression"], dialect, **options).runs]


def disagrees(row, dialect, runs_of):
    try:
        return as_recorded(runs_of(row, dialect), row) != row.get("runs")
    except ScheduleError as error:
        if error.code == "not-supported":
            return "%" not in row["expression"]
        return "runs" in row or str(error) == error.code


@pytest.mark.parametrize("runs_of", [by_parse, by_explain])
@pytest.mark.parametrize("dialect", RECORDED_DIALECTS)
def test_every_recorded_row_matches(dialect, runs_of):
    assert [row for row in rows(dialect) if disagrees(row, dialect, runs_of)] == []


@pytest.mark.parametrize("row", rows("textbook"), ids=lambda row: row["expression"])
def test_a_textbook_example_needs_no_dialect(row):
    assert explain(row["expression"]).dialect == row["dialect"]
    assert not disagrees(row, None, by_explain)


@pytest.mark.parametrize(
    ("expression", "dialect", "times"),
    [
        ("15,45 2 * * *", "node-schedule", ["03:15:00", "03:45:00"]),
        ("15,45 2 * * * 30", "croniter", ["03:00:30"]),
    ],
)
def test_runs_moved_out_of_a_gap_are_found_backward_too(expression, dialect, times):
    runs = parse(expression, dialect).previous_runs("2027-03-28T12:00", "Europe/Berlin", len(times))
    assert [f"{run:%T}" for run in reversed(runs)] == times
