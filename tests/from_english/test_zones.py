"""The time zone that a phrase names."""

import pytest

from explainer import compose


@pytest.mark.parametrize(
    ("words", "zone"),
    [
        ("UTC", "UTC"),
        ("Berlin time", "Europe/Berlin"),
        ("(America/New_York)", "America/New_York"),
        ("in Tokyo", "Asia/Tokyo"),
        ("GMT-5", "UTC-05:00"),
        ("+05:30", "UTC+05:30"),
        ("Pacific Standard Time", "America/Los_Angeles"),
    ],
)
def test_a_zone_is_kept_and_named_in_a_note(words, zone):
    composition = compose(f"at 9am {words} on mondays")
    assert (composition.expressions, composition.timezone) == (["0 9 * * MON"], zone)
    assert zone in composition.notes[-1]
