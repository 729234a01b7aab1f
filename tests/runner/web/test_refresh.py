"""The pages that keep themselves up to date, in a real browser."""

import re

from playwright.sync_api import expect

from explainer.runner.failures import AttemptFailure
from explainer.runner.ledger.runs import AttemptResult
from tests.runner.processes import job
from tests.runner.web.conftest import sign_in

URL = "http://127.0.0.1:9/hook"
FAILED = AttemptResult(500, AttemptFailure("status", "500"))


def finish(bench, key, outcome):
    bench.cron.trigger(key)
    bench.run_sender.exchange([(bench.claim()[0], outcome)], [])


def test_the_list_updates_and_leaves_the_reader_in_place(bench, dashboard):
    for number in range(20):
        bench.cron.schedule(f"j{number:02}", "@daily", URL)
    page = dashboard("/")
    page.get_by_role("searchbox").fill("half typed")
    card = page.get_by_role("article").filter(has_text="j10")
    card.get_by_text("Remove", exact=True).click()
    card.evaluate("card => card.scrollIntoView({block: 'center'})")
    focused = card.get_by_role("button", name="Pause")
    focused.focus()
    place = focused.bounding_box()
    for key, outcome, first in (("j19", FAILED, "j19"), ("j19", AttemptResult(200), "j00")):
        finish(bench, key, outcome)
        expect(page.get_by_role("article").first).to_contain_text(first)
        expect(focused).to_be_focused()
        assert abs(focused.bounding_box()["y"] - place["y"]) <= 1
    top = page.evaluate("scrollY")
    finish(bench, "j10", FAILED)
    expect(page.get_by_role("article").first).to_contain_text("j10")
    expect(focused).to_be_focused()
    assert abs(page.evaluate("scrollY") - top) < 300
    expect(card.get_by_role("button", name="Yes, remove this job")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_value("half typed")


def test_a_jobs_page_follows_a_run_an_outage_and_a_new_sign_in(bench, dashboard):
    bench.configure(job("a/é b", URL))
    bench.cron.trigger("a/é b")
    (claim,) = bench.claim()
    page = dashboard("/job?app=shop&key=a%2F%C3%A9+b")
    row = page.get_by_role("row").nth(1)
    expect(row).to_contain_text(re.compile("Started by hand.*Running", re.DOTALL))
    page.context.set_offline(True)
    expect(page.get_by_text("may be out of date")).to_be_visible()
    page.context.set_offline(False)
    bench.run_sender.exchange([(claim, FAILED)], [])
    expect(row).to_contain_text("The server answered HTTP 500.")
    expect(page.get_by_text("may be out of date")).to_be_hidden()
    bench.time += 31 * 86_400
    sign_in(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("shop/a/é b")


def test_alerts_that_cannot_be_delivered_are_shown_and_can_be_tested(bench, dashboard, receiver):
    hook = "/services/T0HUSH123/hush"
    receiver.statuses[hook], receiver.bodies[hook] = 404, f"no_service at {hook}"
    bench.configure(job("a", URL), alert_url=receiver.url + hook)
    page = dashboard("/")
    finish(bench, "a", FAILED)
    bench.drain(bench.notice_sender)
    banner = page.locator(".card", has_text="Alerts cannot be delivered.")
    expect(banner).to_contain_text(re.compile(r"HTTP 404.*no_service at \*\*\*", re.DOTALL))
    assert "hush" not in page.content().lower()
    page.get_by_role("button", name="Send a test alert").click()
    expect(page.get_by_role("status")).to_contain_text("was not delivered")
    receiver.statuses.clear()
    dashboard("/job?app=shop&key=a")
    banner.get_by_role("button", name="Send a test alert").click()
    expect(page.get_by_role("status")).to_contain_text("The test alert was delivered.")
    expect(banner).to_have_count(0)
    assert [each.body["event"] for each in receiver.requests] == ["failing", "test", "test"]
