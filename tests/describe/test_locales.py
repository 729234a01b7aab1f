import re
import subprocess
import sys
from html import unescape

import pytest

from explainer import ScheduleError, explain, parse
from explainer.describe import available_tags, get_translator, is_full
from explainer.dialects import DIALECTS
from tools.messages import source_messages

EVENING = parse("30 18 * * *")


@pytest.mark.parametrize(
    ("tag", "catalog", "locale"),
    [
        ("pt-BR", "pt", "pt-BR"),
        ("pt_pt", "pt", "pt-PT"),
        ("zh", "zh_Hans", "zh-Hans"),
        ("zh-CN", "zh_Hans", "zh-Hans-CN"),
        ("zh-TW", "zh_Hant", "zh-Hant-TW"),
        ("zh-Hant", "zh_Hant", "zh-Hant"),
        ("nl-BE", "nl", "nl-BE"),
        ("nl-JP", "nl", "nl"),
        ("es-419", "es", "es-419"),
        ("de-DE-u-hc-h12", "de", "de-DE"),
    ],
)
def test_a_regional_tag_takes_its_languages_catalog(tag, catalog, locale):
    assert (get_translator(tag).catalog, get_translator(tag).tag) == (catalog, locale)


def test_a_region_brings_its_clock_and_dates():
    assert EVENING.describe("en-GB") == "At 18:30 every day"
    assert parse("0 0 5 3 *").describe("en-GB") == "At midnight on 5 March"
    assert parse("0 0 5 3 *").describe("en-GB", clock="24") == "At 00:00 on 5 March"


def test_a_clock_can_be_forced():
    assert EVENING.describe("en", clock="24") == "At 18:30 every day"
    for tag in available_tags():
        assert re.search("18[:.]30", EVENING.describe(tag, clock="24"))
        assert re.search("(?<!1)6[:.]30", EVENING.describe(tag, clock="12"))


@pytest.mark.parametrize(
    ("tag", "expression", "said"),
    [
        ("es", "0 1 * * *", "a la 1:00"),
        ("es", "0 13 * * *", "a las 13:00"),
        ("es-MX", "0 13 * * *", "a la 1:00"),
        ("es", "0 1,13 * * *", "a la 1:00 y a las 13:00"),
        ("pt", "*/15 1-5 * * *", "da 01:00 às 05:45"),
        ("tr", "0 9,13,17 * * *", "09:00'da, 13:00'te ve 17:00'de"),
        ("tr", "40 9 * * *", "09:40'ta"),
        ("ru", "0 9 1,15 * *", "1-го и 15-го числа"),
        ("ar", "0 9 1,15 * *", "اليومين 1 و15"),
        ("hi", "0 9 * * *", "सुबह 9:00 बजे"),
        ("ja", "0 9 */2 * 5", "（金曜日の場合のみ）"),
        ("uk", "0 11 * * *", "об 11:00"),
        ("fr", "0 9 1 1 *", "1er janvier"),
        ("fr-CA", "5 0 9 * * ?", "09 h 00 min 05 s"),
        ("he", "0 8,20 * * *", "8:00 ו־20:00"),
        ("ko", "5,20 * * * *", "5분 및 20분"),
        ("pl", "*/2 * * * *", "co 2 minuty"),
        ("pl", "0 9 * * 1-5", "od poniedziałku do piątku"),
    ],
)
def test_wording_that_depends_on_the_values(tag, expression, said):
    assert said in parse(expression).describe(tag).lower()


def test_a_duration_has_no_space_in_a_script_without_them():
    assert (get_translator("zh-TW").duration(420), get_translator("de").duration(420)) == (
        "7分鐘",
        "7 Minuten",
    )


def test_expressions_and_zones_keep_their_order_in_right_to_left_text():
    note = explain("30 2 * * *", timezone="Europe/Amsterdam", locale="he").clock_changes[0]
    assert "\u2066Europe/Amsterdam\u2069" in note.message
    with pytest.raises(ScheduleError, match="\u206699\u2069"):
        explain("5-99 * * * *", locale="ar")


def test_only_the_language_in_use_is_loaded():
    script = """
import sys
sys.addaudithook(lambda event, arguments: event == "open" and print(arguments[0]))
import explainer
explainer.explain("@daily", locale="pl")
"""
    opened = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert re.findall(r"\w+\.po\b", opened.stdout) == ["pl.po"]


PAGE_STATES = ["30 2 * * *", "0 25 * * *", "0 0 12 ? * 2", "0 9 * * * a\n0 9 * * 1 b", "H H * * *"]


def page_text(client, tag):
    asked = {"locale": tag, "timezone": "Europe/Amsterdam", "view_timezone": "Asia/Kolkata"}
    pages = [
        client.post("/", data=asked | {"expression": text}, follow_redirects=True).text
        for text in PAGE_STATES
    ]
    markup = re.sub(r"(?s)<(code|pre|textarea|datalist)\b.*?</\1>", "", "".join(pages))
    labels = re.findall(r'\b(?:aria-label|title|placeholder|alt)="([^"]*)"', markup)
    return {unescape(text).strip() for text in [*re.split(r"<[^>]*>", markup), *labels]}


def test_no_english_is_left_in_another_languages_page(client):
    prose = {
        text for text in page_text(client, "en") if len(re.findall(r"\b[a-z]{2,}\b", text)) > 1
    }
    labels = {entry.id for entry in source_messages() if not entry.pluralizable}
    prose -= {dialect.title for dialect in DIALECTS.values()}
    prose -= {"YYYY-MM-DD hh:mm"}  # the notation of ISO 8601, in any language
    assert len(prose) > 20
    for tag in filter(is_full, available_tags()[1:]):
        assert page_text(client, tag) & prose == set(), tag
    # A single word can be the same in Dutch, but not in another script.
    assert {text for text in page_text(client, "ru") & labels if text.istitle()} == set()
