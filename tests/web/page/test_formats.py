import pytest

from explainer.describe import available_tags, get_translator
from explainer.web.page.formats import distance, weekday_order


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (0.2, "in 1 second"),
        (3600, "in 1 hour"),
        (5400, "in 90 minutes"),
        (3 * 3600 - 1, "in 3 hours"),
        (35 * 3600, "in 35 hours"),
        (-45 * 86400, "45 days ago"),
        (548 * 86400, "in 18 months"),
    ],
)
def test_a_distance_is_never_rounded_far(seconds, text):
    assert distance(seconds, get_translator()) == text


@pytest.mark.parametrize("tag", [*available_tags(), "en-GB", "en-CA", "nl-BE"])
def test_every_language_has_a_whole_week(tag):
    assert sorted(weekday_order(get_translator(tag))) == list(range(7))
