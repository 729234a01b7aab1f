"""Typing, history, remembered choices, copying, and what must stay out of addresses."""

import re

import pytest
from playwright.sync_api import expect

from explainer import explain

PASSWORD = "hunter2"


def test_typing_keeps_the_caret_and_the_focus(screen):
    user = screen().go(expression="0 9 * * *")
    user.box.focus()
    user.box.evaluate("box => box.setSelectionRange(2, 2)")
    user.page.keyboard.type("1")
    user.says("At 7:00 PM every day")
    user.page.keyboard.type("0,")
    user.says("At 9:00 AM and 10:00 AM every day")
    user.holds("0 10,9 * * *")
    expect(user.box).to_be_focused()


def test_a_late_reply_never_overwrites_a_newer_one(screen):
    user = screen().go()
    held = []
    user.page.route(user.server + "/", lambda route: held.append(route), times=1)
    with user.page.expect_request(user.server + "/"):
        user.box.fill("0 1 * * *")
    with user.page.expect_event("requestfailed"):
        user.box.fill("0 2 * * *")
    user.says("At 2:00 AM every day")
    held[0].continue_()
    user.says("At 2:00 AM every day")


@pytest.mark.parametrize("fail", [lambda r: r.abort(), lambda r: r.fulfill(status=502, body="!")])
def test_a_failed_request_says_so_until_one_succeeds(screen, fail):
    user = screen().go()
    user.page.route(user.server + "/", fail, times=1)
    user.box.fill("0 1 * * *")
    expect(user.page.get_by_role("alert")).to_contain_text("The request failed")
    user.box.press("Enter")
    user.says("At 1:00 AM every day")
    expect(user.page.get_by_role("alert")).to_have_count(0)


def test_the_url_holds_the_state_and_back_works(screen):
    user = screen().go()
    user.box.fill("0 1 * * *")
    user.says("At 1:00 AM every day")
    user.box.fill("- cron: '0 2 * * *'")
    user.page.get_by_label("Scheduler's time zone").fill("new york")
    expect(user.page).to_have_url(re.compile("dialect=github&timezone=America/New_York"))
    friend = screen(timezone_id="Asia/Tokyo")
    friend.page.goto(user.page.url)
    expect(friend.page.locator("#next-runs th")).to_have_text(["America/New_York", "Asia/Tokyo"])
    friend.holds("0 2 * * *")
    while "0+2" in user.page.url:
        user.page.go_back()
        user.settle()
    user.holds("0 1 * * *")
    user.says("At 1:00 AM every day")


def test_choices_are_remembered(screen):
    user = screen().go()
    user.box.fill("0 13 * * * report")
    user.page.get_by_label("Your time zone").fill("Kolkata")
    user.page.get_by_label("Clock", exact=True).select_option("24")
    user.says("At 13:00 every day (UTC)")
    user.page.get_by_label("Language").select_option(label="Nederlands")
    expect(user.page.locator("html")).to_have_attribute("lang", "nl")
    user.holds("0 13 * * * report")
    user.go(expression="0 9 * * *")
    user.says(explain("0 9 * * *", locale="nl", clock="24", view_timezone="+05:30").description)
    expect(user.page.locator("[name=view_timezone]")).to_have_value("Asia/Kolkata")
    expect(user.page.locator("[name=clock]")).to_have_value("24")


def test_copy_buttons(screen):
    user = screen(permissions=["clipboard-read", "clipboard-write"]).go(expression="0 9 * * 1-5")
    user.page.get_by_label("Convert to").select_option("eventbridge")
    expect(user.page.locator("#snippet")).to_contain_text("cron(0 9 ? * MON-FRI *)")
    copied = {}
    for what in ("expression", "link", "curl command", "converted expression", "snippet"):
        button = user.page.get_by_role("button", name=f"Copy the {what}")
        button.click()
        expect(button).to_have_attribute("data-done", "Copied")
        copied[what] = user.page.evaluate("navigator.clipboard.readText()")
    assert copied["expression"] == "0 9 * * 1-5"
    assert copied["link"] == user.page.url
    assert copied["converted expression"] == "cron(0 9 ? * MON-FRI *)"
    assert copied["snippet"] == user.page.locator("#snippet").text_content()
    reply = user.page.request.get(copied["curl command"].split("'")[1]).json()
    assert reply["description"] == "At 9:00 AM, Monday through Friday"


@pytest.mark.parametrize("scripted", [True, False])
def test_a_pasted_command_reaches_no_address(screen, scripted):
    user = screen(java_script_enabled=scripted).go()
    for schedule, said in [
        ("0 3 * * *", "At 3:00 AM every day"),
        ("0 25 * * *", "out of range"),
        ("0 3 * * * a\n0 4 * * *", "2 schedules"),
        ("", "."),
    ]:
        user.box.fill(f"{schedule} mysqldump -p{PASSWORD} shop")
        with user.page.expect_response(lambda response: response.status == 200):
            user.press("Explain")
        expect(user.headline).to_contain_text(said)
        links = user.page.locator("a").evaluate_all("links => links.map(a => a.href)")
        shown = [user.page.url, user.page.title(), *user.page.locator("#curl").all_text_contents()]
        assert PASSWORD not in " ".join(links + shown + user.addresses)
        if schedule == "0 3 * * *" and scripted:
            expect(user.page).to_have_url(re.compile(r"expression=0\+3\+\*\+\*\+\*"))


@pytest.mark.parametrize(
    ("expression", "button", "sentence"),
    [
        ("0 0 12 ? * 2", "Read this text as Spring", "At noon every Tuesday"),
        ("* 9 * * *", "Use 0 9 * * *", "At 9:00 AM every day"),
    ],
)
def test_a_click_still_counts_when_an_option_changes_before_its_reply(
    screen, expression, button, sentence
):
    user = screen().go(expression=expression)
    held = []
    user.page.route(user.server + "/", lambda route: held.append(route), times=1)
    with user.page.expect_request(user.server + "/"):
        user.press(button)
    user.set("timezone", "Europe/Berlin")
    user.says(f"{sentence} (Europe/Berlin)")
    expect(user.page.locator("#next-runs th").first).to_have_text("Europe/Berlin")
