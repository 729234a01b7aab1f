"""Slips, other languages, and telling words from a mistyped expression."""

import pytest

from explainer import ScheduleError, compose
from explainer.from_english.tokens import looks_like_words


@pytest.mark.parametrize(
    ("text", "fix"),
    [("every mondey", "every monday"), ("dialy at 9", "daily at 9"), ("evry huor", None)],
)
def test_a_slip_gets_the_nearest_word_and_a_fix_if_that_is_all(text, fix):
    with pytest.raises(ScheduleError) as refusal:
        compose(text)
    assert "Did you mean" in str(refusal.value)
    assert refusal.value.fix == fix


@pytest.mark.parametrize("text", ["elke maandag om 9 uur", "tous les jours à 9h", "каждый день"])
def test_another_language_is_told_that_words_are_english(text):
    assert looks_like_words(text)
    with pytest.raises(ScheduleError, match="English only"):
        compose(text)


@pytest.mark.parametrize("text", ["every blue moon", "mon-fri 8am", "9am", "Monday", "1 may"])
def test_a_phrase_looks_like_words(text):
    assert looks_like_words(text)


@pytest.mark.parametrize(
    "text", ["0 25 * * MON", "0 9 1 JAN MON 7", "@dialy", "rate(5 weeks)", "0 0 12 ? 1 L", "", "7"]
)
def test_a_mistyped_expression_does_not(text):
    assert not looks_like_words(text)
