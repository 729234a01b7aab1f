import pytest

from explainer import explain
from tests.diagnose.warnings.asking import AMSTERDAM, NEW_YORK, warnings


@pytest.mark.parametrize(
    ("dialect", "expression", "timezone", "codes", "fix"),
    [
        ("unix", "30 2 * * *", AMSTERDAM, {"run-moved"}, "30 3 * * *"),
        ("unix", "30 01 * * *", NEW_YORK, set(), None),
        ("unix", "@daily", "America/Santiago", {"run-moved"}, "0 1 * * *"),
        ("unix", "30 23 * * *", "America/Santiago", set(), None),
        ("unix", "0 */2 * * *", NEW_YORK, {"run-skipped"}, None),
        ("kubernetes", "0 2,14 * * *", AMSTERDAM, {"run-skipped", "run-twice"}, "0 3,14 * * *"),
        ("kubernetes", "0 2,3 * * *", AMSTERDAM, {"run-skipped", "run-twice"}, None),
        ("quartz", "0 0 * * * ?", AMSTERDAM, {"run-once"}, None),
        ("systemd", "2:30 America/New_York", "UTC", {"run-skipped"}, f"*-*-* 03:30:00 {NEW_YORK}"),
    ],
)
def test_a_run_that_a_clock_change_touches(dialect, expression, timezone, codes, fix):
    found = warnings(expression, dialect, timezone)
    assert {code: warning.fix for code, warning in found.items()} == dict.fromkeys(codes, fix)
    assert not fix or not warnings(fix, dialect, timezone)


@pytest.mark.parametrize("after", ["0003-01-01T00:00:00Z", "9997-12-20T00:00:00Z"])
def test_the_ends_of_time_bring_no_warning(after):
    assert warnings("0 9 * * *", "kubernetes", AMSTERDAM, after) == {}


def test_a_drift_for_the_viewer_is_no_warning():
    assert warnings("30 2 * * *", view_timezone=AMSTERDAM) == {}


@pytest.mark.parametrize(("expression", "effect"), [("30 1 * * *", "once"), ("0 * * * *", "twice")])
def test_a_harmless_change_gets_a_note_only_among_the_listed_runs(expression, effect):
    def effects(after):
        notes = explain(expression, timezone=NEW_YORK, after=after).clock_changes
        return [note.effect for note in notes]

    assert effects("2027-06-01") == []
    assert effects("2027-11-06 22:00") == [effect]


@pytest.mark.parametrize(
    "line", ["0 9 * * 1-5", "@daily", "@hourly /opt/poll", "0 1 * * 0", "*/5 * * * *"]
)
def test_an_everyday_line_gets_its_sentence_and_its_runs_alone(line):
    found = explain(line, timezone=NEW_YORK, after="2027-06-01")
    assert len(found.runs) == 10
    assert (found.warnings, found.clock_changes, found.other_readings) == ([], [], [])
    assert found.aside is None
