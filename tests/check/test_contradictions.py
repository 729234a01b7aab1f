"""A comment is held against its schedule only where no time zone reconciles the two."""

import pytest

from explainer import check_text


def disagrees(comment, expression):
    text = f"on:\n  schedule:\n    # {comment}\n    - cron: '{expression}'\n"
    (finding,) = check_text(text, "a.yml", after="2027-01-01T00:00:00Z").schedules
    assert finding.status == "ok"
    return "comment-disagrees" in [warning.code for warning in finding.warnings]


@pytest.mark.parametrize(
    ("comment", "expression"),
    [
        ("Every day at 11am UTC", "11 0 * * *"),
        ("every day at 11am", "11 0 * * *"),
        ("every day at 11am UTC", "0 14 * * *"),
        ("every day at midnight", "0 * * * *"),
        ("daily", "0 * * * *"),
        ("Runs every hour", "0 0 * * *"),
        ("every 5 minutes", "5 * * * *"),
        ("every 15 minutes", "*/30 * * * *"),
        ("every Monday at 9am", "0 9 * * 4"),
        ("every Monday at 9am UTC", "0 9 * * 0"),
        ("weekly", "0 0 * * *"),
        ("every day at 3am", "0 3 * * 1"),
        ("monthly", "0 0 * * 1"),
        ("daily at 6 AM PST", "0 6 * * *"),
        ("09:00 JST", "0 9 * * *"),
        ("9am IST", "0 9 * * *"),
        ("14:00 UTC (6 AM PST)", "0 6 * * *"),
        ("at 7:15 and 19:15", "15 7,13,19 * * *"),
        ("at 7:15 and 19:30", "15,30 7,19 * * *"),
        ("twice a day at 7:15 and 19:15", "15 7-19 * * *"),
    ],
)
def test_a_plain_contradiction_is_a_warning(comment, expression):
    assert disagrees(comment, expression)


@pytest.mark.parametrize(
    ("comment", "expression"),
    [
        ("Every day at 11am UTC", "0 11 * * *"),
        ("every day at 9am", "30 3 * * *"),
        ("every day at 9am Berlin time", "0 7 * * *"),
        ("every Monday at 8am", "0 23 * * 0"),
        ("on the 1st of every month at 9am", "0 9 1 * *"),
        ("on the 1st of every month", "0 9 1 * *"),
        ("every weekday at 6am", "0 22 * * 0-4"),
        ("daily at 9am", "0 9 * * 1-5"),
        ("daily", "17 4 * * *"),
        ("hourly", "17 9-17 * * 1-5"),
        ("every 6 hours", "5 1,7,13,19 * * *"),
        ("every 7 minutes", "*/7 * * * *"),
        ("weekly", "0 0 * * 3"),
        ("monthly", "0 0 15 * *"),
        ("at 6am and 6pm", "0 6 * * *"),
        ("6 AM PST", "0 14 * * *"),
        ("6 AM PST", "0 13 * * *"),
        ("8pm CST", "0 12 * * *"),
        ("14:00 UTC (6 AM PST)", "0 14 * * *"),
        ("Every Monday at 6pm PST", "0 2 * * 2"),
        ("at 7:15 and 19:15", "15 5,17 * * *"),
        ("at 7:15 and 19:30", "30 19 * * *"),
        ("was every day at 11am", "11 0 * * *"),
        ("Send the weekly report", "0 0 * * *"),
    ],
)
def test_anything_else_is_not(comment, expression):
    assert not disagrees(comment, expression)
