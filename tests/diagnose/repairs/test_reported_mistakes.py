"""Mistakes from public reports get their cause, and a fix where it is plain."""

import pytest

from explainer import ScheduleError, explain


@pytest.mark.parametrize(
    ("text", "dialect", "cause", "fix"),
    [
        ("cron(0 45 6,18 * ? *)", None, "start with seconds", "cron(45 6,18 * * ? *)"),
        ("cron(0 15 10 ? * MON)", None, "start with seconds", "cron(15 10 ? * MON *)"),
        ("5,7,*,*,1", None, "not commas", "5 7 * * 1"),
        ("cron(0, 6,18, *, *, ?, *)", None, "not commas", "cron(0 6,18 * * ? *)"),
        ("0 1 7 13 19 * * ? *", None, "use commas", "0 1,7,13,19 * * ? *"),
        ("0 20 40 * * * *", "unix", "use commas", "0,20,40 * * * *"),
        ("0 9 * * MON WED", None, "use commas", "0 9 * * MON,WED"),
        ("0 9 17 * * 1-5", "unix", "“9 17 * * 1-5” or “0 9,17 * * 1-5”", None),
        ("0 0 L * *", None, "include Quartz, EventBridge", None),
        ("0 9 * * 01", "fugit", "leading zero", "0 9 * * 1"),
        ("005 4 * * *", "fugit", "leading zero", "5 4 * * *"),
    ],
)
def test_a_refusal_names_its_cause(text, dialect, cause, fix):
    with pytest.raises(ScheduleError) as refusal:
        explain(text, dialect)
    assert cause in str(refusal.value)
    assert refusal.value.fix == fix


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("- cron: '10 4 * * 7'", "10 4 * * 0"),
        ("- cron: '10 4 * * 5-7'", "10 4 * * 0,5,6"),
        ("0, 9, *, *, *", "0 9 * * *"),
    ],
)
def test_a_mistake_that_may_pass_gets_one_warning_with_its_fix(text, fix):
    assert [warning.fix for warning in explain(text).warnings] == [fix]


@pytest.mark.parametrize(
    ("phrase", "line"),
    [("every 30m", "*/30 * * * *"), ("every 2h", "0 */2 * * *"), ("every 2d", "0 0 */2 * *")],
)
def test_fugit_takes_short_units(phrase, line):
    assert explain(f'tidy:\n  cron: "{phrase}"\n  class: Tidy').expression == line


def test_fugits_capital_m_is_not_taken_for_minutes():
    with pytest.raises(ScheduleError, match="not checked"):
        explain('tidy:\n  cron: "every 2M"\n  class: Tidy')
