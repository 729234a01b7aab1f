from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from explainer import explain, parse
from explainer.describe import get_translator
from explainer.diagnose.repairs.accepted_mistakes import silent_readings
from explainer.diagnose.warnings.registry import defect_warnings
from explainer.dialects import DIALECTS
from explainer.engine.zones import changes_between, zone_named
from tests.diagnose.warnings.asking import defect_rows, refusal, warnings
from tests.diagnose.warnings.robfig import Robfig
from tests.recordings import as_recorded, rows

VERSIONS = {"quartz": "2.5.2", "spring": "7.0.9", "kubernetes": "3.0.1", "systemd": "252"}


def defects(*question):
    found = warnings(*question)
    return {code: found[code].message for code in found if code.startswith("defect-")}


def runs_of(expression, dialect, row):
    after = datetime.fromisoformat(row["after"])
    return as_recorded(parse(expression, dialect).next_runs(after, row["timezone"]), row)


@pytest.mark.parametrize("dialect", VERSIONS)
def test_each_recorded_defect_shows_the_rules_runs_and_names_the_version(dialect):
    recorded = [row for row in defect_rows(dialect) if "rule_runs" in row]
    assert recorded
    for row in recorded:
        expression = " ".join(row["expression"].split())
        assert runs_of(expression, dialect, row) == row["rule_runs"], row
        told = defects(expression, dialect, row["timezone"], row["after"])
        assert VERSIONS[dialect] in " ".join(told.values()), row


@pytest.mark.parametrize(
    ("dialect", "expression", "timezone", "codes"),
    [
        ("quartz", "0 0 9,17 15W * ?", "UTC", {"nearest-weekday"}),
        ("quartz", "0 0 9 15W * ?", "UTC", set()),
        ("spring", "0 0 9,17 15W * *", "UTC", set()),
        ("spring", "0 0 9 L-28 * *", "UTC", {"last-day-offset"}),
        ("spring", "0 0 9 L-27 * *", "UTC", set()),
        ("spring", "0 0 0 * * *", "America/Havana", {"repeated-midnight"}),
        ("spring", "0 0 * * * *", "America/Havana", set()),
        ("spring", "0 0 0,12 * * *", "Africa/Cairo", {"day-lost"}),
        ("spring", "0 0 1 * * *", "Australia/Lord_Howe", {"stuck-at-change"}),
        ("spring", "0 0 9 * * *", "Australia/Lord_Howe", set()),
        ("kubernetes", "0 9 * * 5", "Africa/Cairo", {"day-lost"}),
        ("kubernetes", "0 9 * * 2", "Africa/Cairo", set()),
        ("kubernetes", "0 9 * * *", "Africa/Cairo", set()),
        ("kubernetes", "0 9 * * 6", "America/Santiago", {"extra-day"}),
        ("kubernetes", "0 9 * * 0", "America/Santiago", set()),
        ("kubernetes", "0 9 * * *", "Australia/Lord_Howe", {"runs-near-change"}),
        ("kubernetes", "0 9 * * 3", "Australia/Lord_Howe", set()),
        ("kubernetes", "0 9 * * *", "Pacific/Chatham", set()),
        ("systemd", "0/2:00", "Africa/Cairo", {"stuck-at-change"}),
        ("systemd", "1,12:50", "Europe/Dublin", {"day-lost"}),
        ("systemd", "1,12:50", "Europe/London", set()),
        ("systemd", "*-*-1/7", "UTC", {"new-year"}),
        ("systemd", "*-*-1/2", "UTC", set()),
        ("unix", "0 0 * * mon-sun", "UTC", {"range-end"}),
        ("unix", "0 0 * * fri-mon", "UTC", set()),
    ],
)
def test_a_defect_is_told_only_where_it_can_hit(dialect, expression, timezone, codes):
    assert set(defects(expression, dialect, timezone)) == {f"defect-{code}" for code in codes}


@pytest.mark.parametrize("dialect", [*VERSIONS, "unix"])
def test_few_of_the_rows_on_which_an_engine_was_right_get_a_defect(dialect):
    sound = [row for row in rows(dialect) if "runs" in row][::3]
    told = [r for r in sound if defects(r["expression"], dialect, r["timezone"], r["after"])]
    assert len(told) < 0.07 * len(sound)


def test_wherever_robfigs_search_goes_wrong_there_is_a_warning():
    random = Random(1)
    zones = ["Australia/Lord_Howe", "Pacific/Chatham", "Antarctica/Troll", "Europe/Amsterdam"]
    zones += ["Africa/Cairo", "Asia/Beirut", "America/Santiago", "America/Nuuk"]
    year = datetime(2025, 1, 1, tzinfo=UTC), datetime(2025, 12, 31, tzinfo=UTC)
    gone_wrong = 0
    for _ in range(600):
        zone = zone_named(random.choice(zones))
        change = random.choice(list(changes_between(zone, *year)))
        after = change.at - timedelta(minutes=random.randrange(random.choice([200, 3000])))
        minute = random.choice(["0", "30", "50", "*/20"])
        hour = random.choice(["*", "*/2", "1-4", "9", "23", *"01234"])
        expression = f"{minute} {hour} {random.choice(['* * *', '*/2 * *', '* * 0', '* * 5,6'])}"
        answer = explain(expression, "kubernetes", zone.key, after=after, count=4)
        engine = Robfig(parse(expression, "kubernetes").parsed.timing, zone)
        if engine.runs(after, 4) != [run.utc for run in answer.runs]:
            gone_wrong += 1
            codes = [warning.code for warning in answer.warnings]
            assert any(code.startswith("defect-") for code in codes), (expression, zone, after)
    assert gone_wrong > 20


def test_the_model_of_robfigs_search_gives_the_recorded_answers():
    for row in defect_rows("kubernetes"):
        timing = parse(row["expression"], "kubernetes").parsed.timing
        after = datetime.fromisoformat(row["after"])
        runs = Robfig(timing, zone_named(row["timezone"])).runs(after, len(row["runs"]))
        assert as_recorded(runs, row) == row["runs"], row


def assert_told_what_the_engine_does(row, dialect, engine_name, engine_runs):
    message = refusal(row["expression"], dialect).message
    readings = silent_readings(row["expression"], DIALECTS[dialect])
    (parsed,) = (parsed for engine, parsed in readings if engine.startswith(engine_name))
    assert engine_name in message
    if parsed is None:
        assert not engine_runs, row
        assert "never runs it" in message
    else:
        runs = runs_of(parsed.expression, dialect, row)
        assert runs[: len(engine_runs)] == engine_runs != [], row
        assert f"“{parsed.expression}”" in message


@pytest.mark.parametrize("dialect", ["quartz", "spring"])
def test_swallowed_text_is_refused_with_what_the_engine_did(dialect):
    swallowed = [row for row in defect_rows(dialect) if row.get("rule_valid") is False]
    assert swallowed
    for row in swallowed:
        assert_told_what_the_engine_does(row, dialect, dialect.title(), row["runs"])


def test_text_on_which_debian_and_cronie_differ_is_refused_or_warned_of():
    for row in defect_rows("debian-versus-cronie"):
        debian, cronie = row["debian"].get("runs"), row["cronie"].get("runs")
        if "~" in row["expression"]:
            assert "random value" in refusal(row["expression"], "unix").message
        elif cronie is not None and debian is not None:
            told = defects(row["expression"], "unix", row["timezone"], row["after"])
            assert "cronie 1.7.2" in " ".join(told.values()), row
            continue
        elif cronie:
            assert_told_what_the_engine_does(row, "unix", "cronie", cronie)
        if debian:
            assert_told_what_the_engine_does(row, "unix", "Debian", debian)


@pytest.mark.parametrize("dialect", ["unix", "quartz", "spring", "celery", "apscheduler", "bullmq"])
def test_text_that_the_engine_refused_is_not_said_to_be_swallowed(dialect):
    for row in rows(dialect):
        if row.get("valid") is False:
            assert not list(silent_readings(row["expression"], DIALECTS[dialect])), row


@pytest.mark.parametrize(
    ("dialect", "at_least"),
    [("busybox", 17), ("celery", 4), ("apscheduler", 2), ("bullmq", 2), ("laravel", 2)],
)
def test_what_a_framework_is_said_to_make_of_refused_text_is_what_it_did(dialect, at_least):
    told = 0
    for row in defect_rows(dialect):
        if row.get("rule_valid") is False and row["bug"] != "weekday-7":
            for _, parsed in silent_readings(row["expression"], DIALECTS[dialect]):
                assert (runs_of(parsed.expression, dialect, row) if parsed else []) == row["runs"]
                told += 1
    assert told >= at_least


def test_a_converter_can_ask_for_a_lines_defects():
    parsed = parse("0 0 9,17 15W * ?", "quartz").parsed
    after = datetime(2027, 1, 1, tzinfo=UTC)
    (found,) = defect_warnings(parsed, zone_named("UTC"), after, get_translator())
    assert found == warnings(parsed.expression, "quartz")["defect-nearest-weekday"]
