"""The form that adds and edits jobs, in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from explainer.runner.ledger import jobs
from tests.runner.processes import FAR_OFF
from tests.runner.web.conftest import sign_in

URL, EDIT = "http://127.0.0.1:9/hook", "/edit?app=shop&key=a"
PRIVATE = {
    "url": f"{URL}?key=hush",
    "params": {"accounts": [{"id": 1, "token": "hush-1"}, {"id": 2, "token": "hush-2"}]},
    "headers": {"Authorization": "Token hush"},
    "secret": " hush ",
    "alert_url": f"{URL}/hush",
}


def stored(bench):
    return jobs.by_key(bench.database, "shop", "a").definition


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def submit_twice(page, button):
    """Sends the button's form once in the background, as the first click of a double click does."""
    post = "b => fetch(b.form.action, {method: 'POST', body: new FormData(b.form)}).then(r => r.ok)"
    assert button.evaluate(post)
    with page.expect_navigation() as second:
        button.click()
    assert second.value.ok


@pytest.mark.parametrize("path", [EDIT, f"{EDIT}&reveal=1"])
def test_an_edit_changes_only_what_was_edited(bench, dashboard, path):
    odd = {"dialect": "Spring", "timeout": 0.25, "ping_url": False, "enabled": False, "retries": 0}
    settings = {"key": "a", "config": "0 0 9 * * 1-5", **PRIVATE, **odd}
    bench.cron.schedule(**settings, priority=7)
    wanted = stored(bench)
    bench.cron.schedule(**settings)
    page = dashboard(path)
    assert ("hush" in page.content()) == ("reveal" in path)
    page.get_by_label("priority").fill("7")
    with page.expect_navigation():
        page.get_by_label("priority").press("Enter")
    assert stored(bench) == wanted


def test_a_hidden_value_is_replaced_whole_or_revealed(bench, dashboard):
    bench.cron.schedule("a", FAR_OFF, **PRIVATE)
    before, page = stored(bench), dashboard(EDIT)
    assert Axe().run(page).violations_count == 0
    for name, text in (
        ("params", '{"accounts": [{"id": 2, "token": "***"}, {"id": 3, "token": "new"}]}'),
        ("secret", "***2"),
        ("headers", '{"Authorization": "Token ***"}'),
    ):
        dashboard(EDIT).get_by_label(name).fill(text)
        press(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text(f"`{name}` still has a hidden part")
    page.get_by_label("retries").fill("2")
    page.locator("[name=remove-alert_url]").check()
    press(page, "Reveal values")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("`headers` still has a hidden part")
    assert stored(bench) == before

    params = page.get_by_label("params")
    params.fill(params.input_value().replace("hush-1", "new"))
    page.get_by_label("headers").fill('{"X": "whole"}')
    press(page, "Save")
    after = stored(bench)
    assert [each["token"] for each in after.params["accounts"]] == ["new", "hush-2"]
    assert (after.headers, after.retries, after.alert_url) == ({"X": "whole"}, 2, None)
    assert (after.url, after.secret) == (before.url, before.secret)


def test_an_older_form_does_not_undo_a_newer_edit(bench, dashboard):
    bench.cron.schedule("a", FAR_OFF, URL, secret="old", retries=1)
    page = dashboard(EDIT)
    page.get_by_label("retries").fill("2")
    bench.cron.schedule("a", "@daily", URL, secret="new", retries=3)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed or removed")
    expect(page.locator("#saved-retries")).to_contain_text("3")
    assert stored(bench).retries == 3
    bench.cron.remove("a")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed or removed")
    bench.configure(retries=5)  # Loading the config is no conflict.
    press(page, "Save")
    saved = stored(bench)
    assert (saved.config, saved.secret, saved.retries) == ("@daily", "new", 2)
    assert bench.cron.job("a")


def test_a_double_click_reports_no_failure(bench, dashboard):
    page = dashboard("/edit")
    for label, text in (("Job name", "a"), ("URL", URL), ("Cron expression", FAR_OFF)):
        page.get_by_label(label, exact=True).fill(text)
    submit_twice(page, page.get_by_role("button", name="Save"))
    dashboard(EDIT).get_by_label("secret").fill("hush")
    submit_twice(page, page.get_by_role("button", name="Save"))
    assert stored(bench).secret == "hush"
    page.get_by_text("Remove", exact=True).click()
    submit_twice(page, page.get_by_role("button", name="Yes, remove this job"))
    assert bench.cron.schedules() == []


def test_an_expired_sign_in_keeps_what_was_typed(bench, dashboard):
    bench.cron.schedule("a", FAR_OFF, **PRIVATE)
    page = dashboard(EDIT)
    page.get_by_label("params").fill('{\n"typed": "é"}')
    bench.time += 31 * 86_400
    press(page, "Save")
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("not this runner's token")
    sign_in(page)
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    assert stored(bench).params == PRIVATE["params"]
    press(page, "Save")
    assert (stored(bench).params, stored(bench).secret) == ({"typed": "é"}, " hush ")


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ({"url": "127.0.0.1:9000/hook"}, "a server or a path"),
        ({"url": "backend/hook"}, "a server or a path"),
        ({"secret": "${UNSET_VARIABLE}"}, "UNSET_VARIABLE is not set"),
        ({"headers": '{"X": "${UNSET_VARIABLE}"}'}, "UNSET_VARIABLE is not set"),
        ({"ping_url": "${UNSET_VARIABLE}"}, "UNSET_VARIABLE is not set"),
        ({"params": "{"}, "`params`: not valid JSON at line 1"),
        ({"url": ""}, "`url` is missing"),
    ],
)
def test_the_form_refuses_what_cannot_work(bench, visit, typed, refusal):
    bench.configure(base_url=URL)
    assert refusal in visit("/edit", {"key": "a", "config": FAR_OFF, "url": URL} | typed)
    assert bench.cron.schedules() == []


def test_the_form_switches_the_apps_alerts_off_and_on(bench, dashboard):
    bench.configure(alert_url=URL)
    bench.cron.schedule("a", FAR_OFF, URL)
    for shown, typed, has_alerts in (("", "false", False), ("false", "", True)):
        page = dashboard(EDIT)
        expect(page.get_by_label("alert_url")).to_have_value(shown)
        page.get_by_label("alert_url").fill(typed)
        press(page, "Save")
        assert bool(bench.cron.job("a").alert_url) == has_alerts
