"""Date tests on the page: as the answer, in the builder, and in links."""

import html
import re

import pytest
from playwright.sync_api import expect

LAST_FRIDAY = "At 9:00 AM on the last Friday of the month"


def link_in(reply, pattern):
    return html.unescape(re.search(rf'href="({pattern}[^"]*)"', reply)[1])


@pytest.mark.parametrize(
    ("paste", "sentence", "first"),
    [
        (r"0 9 * * 5 [ $(date -d 7days +\%d) -le 7 ] && x hunter2", LAST_FRIDAY, "20270129"),
        (r"0 9 * * 2 expr `date +\%s` / 604800 \% 2 && x hunter2", "every 2 weeks", "20270112"),
        (r"0 9 * * 2 expr `date +\%W` \% 2 || x hunter2", "even-numbered weeks", "20270112"),
    ],
)
def test_the_link_and_the_calendar_keep_the_days_and_not_the_command(
    live, client, paste, sentence, first
):
    reply = live(expression=paste, after="2027-01-02")
    link, calendar = link_in(reply, r"/\?expression"), link_in(reply, r"/runs\.ics")
    assert "hunter2" not in link + calendar
    assert sentence in client.get(link).text
    assert re.search(r"DTSTART:(\d+)", client.get(calendar).text)[1] == first


@pytest.mark.parametrize("dialect", ["unix", "busybox", "kubernetes", "github"])
def test_words_that_need_a_test_are_answered_with_it(live, client, dialect):
    reply = live(expression="last friday at 9am", dialect=dialect)
    assert LAST_FRIDAY in reply
    assert 'id="workaround"' in reply
    assert LAST_FRIDAY in client.get(link_in(reply, r"/\?expression")).text


def test_a_new_time_for_words_keeps_their_test(screen):
    page = screen().go(expression="last friday at 9am", dialect="unix")
    page.tick("Hour", "10")
    page.says("At 9:00 AM and 10:00 AM on the last Friday of the month")


@pytest.mark.parametrize("is_scripted", [True, False])
def test_the_builder_offers_the_days_and_keeps_them_when_the_time_changes(screen, is_scripted):
    page = screen(java_script_enabled=is_scripted).go(expression="0 9 * * *")
    page.set("tested-days", "last-4")
    page.says(LAST_FRIDAY)
    page.set("hour-mode", "every")
    expect(page.headline).to_contain_text("on the last Friday of the month")
    expect(page.page.locator("[name=tested-days]")).to_have_value("last-4")
    page.set("tested-days", "fortnight-3")
    expect(page.headline).to_contain_text("every 2 weeks on Thursdays")
    page.set("tested-days", "")
    page.holds("0 * * * THU")


@pytest.mark.parametrize("dialect", ["github", "kubernetes", "systemd"])
def test_the_snippet_for_words_is_in_the_chosen_zone(screen, dialect):
    user = screen().go(dialect=dialect, timezone="America/Denver")
    user.paste("every other thursday at 8am")
    snippet = user.page.locator("#workaround").text_content()
    user.go().paste(snippet)
    user.says("At 8:00 AM every 2 weeks on Thursdays (America/Denver)")
