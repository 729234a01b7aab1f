"""pg_cron 1.6's departures from Unix cron, by `src/entry.c` and runs of version 1.6.7."""

import pytest

from explainer import ScheduleError, explain, parse


@pytest.mark.parametrize("alias", ["@yearly", "@annually"])
def test_the_yearly_aliases_never_run(alias):
    answer = explain(alias, dialect="pg-cron")
    assert answer.runs == []
    assert ("defect-dead-alias", "0 0 1 1 *") in [(each.code, each.fix) for each in answer.warnings]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("0 22-2 * * *", "0 22,23,0-2 * * *"),
        ("0 12-2 * * *", "0 12-15,0-2 * * *"),
        ("0 0 25-5 * *", "0 0 25-31,1-5 * *"),
        ("0 0 * 11-2 *", "0 0 * 11,12,1,2 *"),
    ],
)
def test_a_backwards_range_fills_the_bytes_of_its_ends(written, read):
    assert parse(written, "pg-cron") == parse(read, "pg-cron")
    assert "defect-backwards-range" in [
        w.code for w in explain(written, dialect="pg-cron").warnings
    ]


@pytest.mark.parametrize("text", ["0 0 * * 6-0", "0 22-2/2 * * *", "0 0 * 5-2 *"])
def test_within_one_byte_or_with_a_step_it_matches_nothing(text):
    assert explain(text, dialect="pg-cron").runs == []


@pytest.mark.parametrize("text", ["*/60 * * * *", "0 */24 * * *", "0 0 * * */8", "0-59/60 * * * *"])
def test_a_step_above_the_fields_maximum_is_refused(text):
    with pytest.raises(ScheduleError) as refusal:
        parse(text, "pg-cron")
    assert refusal.value.code == "step-too-large"


def test_a_sixth_field_is_said_to_be_ignored():
    with pytest.raises(ScheduleError, match="silently reads it as"):
        explain("*/5 * * * * *", dialect="pg-cron")
