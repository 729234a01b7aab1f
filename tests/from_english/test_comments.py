"""What a comment plainly states, and the many that state nothing for sure."""

import pytest

from explainer import parse
from explainer.engine.timing import same_wall_times
from explainer.from_english.comments import find_statements


@pytest.mark.parametrize(
    ("comment", "expression", "zone", "said"),
    [
        ("Run the backup every day at 11am UTC", "0 11 * * *", "UTC", "times phase days dates"),
        ("# Runs at 10:00 every Monday.", "0 10 * * 1", None, "times phase days dates"),
        ("every day at 5:30 AM IST", "30 5 * * *", "Asia/Kolkata", "times phase days dates"),
        ("Daily backup at 3am (Berlin time)", "0 3 * * *", "Europe/Berlin", "times phase"),
        ("// every 6 hours, sync the data", "0 */6 * * *", None, "times"),
        ("Sync data every 15 minutes from S3", "*/15 * * * *", None, "times"),
        ("Run once an hour", "0 * * * *", None, "times"),
        ("Run the backup on Sundays", "0 0 * * 0", None, "days dates"),
        ("weekly", "0 0 * * 0", None, "days"),
    ],
)
def test_a_plain_statement_and_how_much_it_says(comment, expression, zone, said):
    (statement,) = find_statements(comment)
    assert same_wall_times(statement.timing, parse(expression).parsed.timing)
    assert zone in statement.timezones if zone else not statement.timezones
    parts = ("times", "phase", "days", "dates")
    assert [part for part in parts if getattr(statement, f"has_{part}")] == said.split()


@pytest.mark.parametrize(
    "comment",
    [
        "Clean up weekly reports",
        "Post the Friday digest",
        "log every second request",
        "was: every day at 3am",
        "e.g. every day at 3am",
        "Token expires every 12 hours",
        "Delete logs older than 7 days every night",
        "Build at 2am, deploy at 3am",
        "Report for the last day at 3am",
        "every 30 minutes from 9am to 5pm",
        "twice daily",
        "every day at 6",
        "minute hour day month weekday",
        "0 3 * * * every day at 3am",
        "",
    ],
)
def test_in_doubt_there_is_none(comment):
    assert find_statements(comment) == []
