from itertools import zip_longest

import pytest

from explainer import ScheduleError
from explainer.dialects import DIALECTS
from explainer.usecases.explain import Question, answer
from tests.diagnose.warnings.asking import NEW_YEAR, defect_rows
from tests.recordings import RECORDED_DIALECTS, as_recorded, rows

# Each file of defects, with its dialect and, where it has several, the keys of the engines' runs.
FILES = {
    **{name: (name, ()) for name in ("quartz", "spring", "kubernetes", "systemd", "celery")},
    **{name: (name, ()) for name in ("apscheduler", "airflow", "nestjs", "bullmq", "fugit")},
    **{name: (name, ()) for name in ("laravel", "azure-functions", "croniter")},
    **{name: (name, ()) for name in ("node-schedule", "robfig", "robfig-v1", "rust-cron")},
    "debian-versus-cronie": ("unix", ("debian", "cronie")),
    "bullmq-6-versus-5": ("bullmq", ("5", "6")),
    "nestjs-cron-4.4.2-versus-4.4.0": ("nestjs", ("4.4.0", "4.4.2")),
}


def ask(expression, dialect, timezone, after=NEW_YEAR, seed=None):
    asked = answer(Question(expression, dialect, timezone, after=after, seed=seed))
    return asked, asked.case.doubtful_runs()


@pytest.mark.parametrize("file", FILES)
def test_a_run_is_marked_at_or_before_the_first_that_the_engine_has_otherwise(file):
    dialect, versions = FILES[file]
    differing = 0
    for row in defect_rows(file):
        try:
            asked, marks = ask(row["expression"], dialect, row["timezone"], row["after"])
        except ScheduleError:
            continue
        listed = as_recorded(asked.case.runs, row)
        for engine in [row[version] for version in versions] or [row]:
            pairs = enumerate(zip_longest(listed, engine.get("runs", listed)))
            first = next((at for at, (ours, theirs) in pairs if ours != theirs), None)
            if first is not None:
                differing += 1
                assert any(marks[: first + 1]) or not listed, row
                assert any("defect" in each.code for each in asked.explanation.warnings), row
    assert differing


@pytest.mark.parametrize("dialect", RECORDED_DIALECTS)
def test_few_runs_that_the_engine_got_right_are_marked(dialect):
    sound = [row for row in rows(dialect) if row.get("runs")][::5]
    marks = []
    for row in sound:
        try:
            marks += ask(
                row["expression"], dialect, row["timezone"], row["after"], row.get("seed")
            )[1]
        except ScheduleError:
            continue
    assert len(marks) > 100
    assert sum(marks) < 0.05 * len(marks)


@pytest.mark.parametrize("dialect", [name for name in DIALECTS if 5 in DIALECTS[name].layouts])
@pytest.mark.parametrize("after", ["2027-03-27T12:00:00Z", "2027-10-30T12:00:00Z"])
def test_a_plain_schedule_has_no_doubtful_run_across_a_clock_change(dialect, after):
    for expression in ("0 9 * * *", "*/15 * * * *", "0 9-17 * * 1-5", "0 0 1 * *"):
        assert not any(ask(expression, dialect, "Europe/Amsterdam", after)[1]), expression


def test_only_the_run_that_a_pinned_version_doubles_is_marked():
    _, marks = ask("0 2 * * *", "nestjs", "America/New_York", "2027-11-05T12:00:00Z")
    assert marks == [False, True] + [False] * 8


@pytest.mark.parametrize(
    ("expression", "timezone", "after", "doubted"),
    [
        ("0 0 $ * *", "Europe/Paris", "2027-08-01", ["2027-10-31"]),  # missed
        ("30 23 $ * *", "Europe/Paris", "2030-01-01", ["2030-03-31"]),  # also runs on the 30th
        ("0 0 $ * *", "America/New_York", "2026-08-01", ["2026-11-30"]),  # also runs on the 1st
        ("0 12 $ * *", "Europe/Paris", "2027-08-01", []),
        ("0 0 $ * *", "Europe/Paris", "2028-01-01", []),
        ("0 0 $ 1-9 *", "Europe/Paris", "2027-08-01", []),
        ("0 0 31 * *", "Europe/Paris", "2027-08-01", []),
    ],
)
def test_a_last_day_found_by_adding_24_hours_is_in_doubt(expression, timezone, after, doubted):
    asked, marks = ask(expression, "pg-cron", timezone, after)
    runs = zip(asked.case.runs, marks, strict=True)
    assert [f"{run:%Y-%m-%d}" for run, is_marked in runs if is_marked] == doubted
    codes = [each.code for each in asked.explanation.warnings]
    assert ("defect-runs-near-change" in codes) == bool(doubted)
