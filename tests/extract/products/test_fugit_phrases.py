"""The lines are fugit 1.5.2's own, but for 12am, which later versions correct to midnight."""

import pytest

from explainer.extract.products.fugit_phrases import phrase_to_cron


@pytest.mark.parametrize(
    ("phrase", "line"),
    [
        ("every second", "* * * * * *"),
        ("every 90 minutes", "*/90 * * * *"),
        ("every 2 hours at minute 5", "5 */2 * * *"),
        ("every 2 days", "0 0 */2 * *"),
        ("every week", "0 0 * * 0"),
        ("every day at 12am", "0 0 * * *"),
        ("Every day at 9AM and 5pm", "0 9,17 * * *"),
        ("at 5am every day", "0 5 * * *"),
        ("every monday to friday at 8am", "0 8 * * 1-5"),
        ("every monday and friday at noon", "0 12 * * 1,5"),
        ("every month on day 2 at 10:00", "0 10 2 * *"),
        ("every day at 5:30 pm in Asia/Tokyo", "30 17 * * * Asia/Tokyo"),
        ("every five minutes", None),
        ("every 5 mins", None),
        ("every day at 3:15am and 4:30pm", None),
    ],
)
def test_a_plain_phrase_gives_fugits_line(phrase, line):
    assert phrase_to_cron(phrase) == line
