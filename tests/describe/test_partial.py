"""A partial language describes a schedule, and leaves every other message wholly English."""

import pytest

from explainer import ScheduleError, explain, parse
from explainer.describe import available_tags, get_translator, is_full, negotiate
from explainer.describe.clock_changes import mark_label

ASKED = {
    "timezone": "Europe/Amsterdam",
    "view_timezone": "Asia/Kolkata",
    "after": "2027-01-01T00:00Z",
}


def test_twenty_languages_are_full_and_the_others_partial():
    assert (len(available_tags()), sum(map(is_full, available_tags()))) == (46, 20)


def test_the_sentence_the_field_lines_and_the_marks_are_translated():
    explanation = explain("0 9 * * 1-5", locale="fi")
    assert explanation.description == "Maanantaista perjantaihin klo 9.00"
    assert explanation.fields[-1].description == "Maanantaista perjantaihin"
    assert mark_label("first-pass", get_translator("fi")) == "toistuva tunti, ensimmäinen kerta"


@pytest.mark.parametrize("tag", ["fi", "fa"])
@pytest.mark.parametrize(
    "expression",
    ["30 2 * * *", "*/7 * 31 * 1", "0 9 */2 * 1", "0 0 12 ? * 2", "* 9 1-7 * 1"],
)
def test_warnings_and_notes_are_wholly_english(tag, expression):
    ours, english = (explain(expression, locale=locale, **ASKED) for locale in (tag, "en"))
    assert english.warnings or english.clock_changes
    assert [w.message for w in ours.warnings] == [w.message for w in english.warnings]
    assert ours.clock_changes == english.clock_changes


@pytest.mark.parametrize("expression", ["0 25 * * *", "0 9 * *", "@dayly", "0 0 * * 5#3"])
def test_errors_are_wholly_english(expression):
    def message(locale):
        with pytest.raises(ScheduleError) as caught:
            explain(expression, "unix", locale=locale)
        return caught.value.message

    assert message("fa") == message("en")


def test_each_part_knows_its_language_and_direction():
    words = get_translator("fa-IR")
    assert (words.tag, words.direction) == ("en", "ltr")
    assert (words.for_descriptions.tag, words.for_descriptions.direction) == ("fa-IR", "rtl")


@pytest.mark.parametrize(
    ("header", "sentence"),
    [
        ("no", "Hver mandag kl. 09:00"),
        ("no-NO,en;q=0.5", "Hver mandag kl. 09:00"),
        ("nn-NO", "Kvar måndag kl. 09:00"),
        ("sr", "Понедељком у 09:00"),
        ("sr-Cyrl-ME", "Понедељком у 09:00"),
        ("sr-Latn-RS", "Ponedeljkom u 09:00"),
        ("sr-ME", "Ponedeljkom u 09:00"),
        ("xx,fa-IR;q=0.8", "هر دوشنبه، ساعت 9:00"),
    ],
)
def test_a_browsers_header_finds_the_language_and_script(header, sentence):
    assert parse("0 9 * * 1").describe(negotiate(header)) == sentence
