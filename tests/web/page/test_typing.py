"""When the page asks and what it draws, while the user types."""

import re

import pytest
from playwright.sync_api import expect

# Delays each reply, and records the requests and every headline that was drawn.
SPY = """(latency) => {
  const seen = (window.seen = { sent: [], open: 0, mostOpen: 0, headlines: [] });
  const send = window.fetch;
  window.fetch = async (url, request) => {
    seen.sent.push(request.body.get("expression"));
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    await new Promise((resolve) => setTimeout(resolve, latency));
    return send(url, request).finally(() => seen.open--);
  };
  form.addEventListener("drawn", () => seen.headlines.push(headline.textContent));
}"""


def spied_on(screen, expression="", latency=0):
    user = screen().go(expression=expression)
    user.page.evaluate(SPY, latency)
    user.box.press("End")
    return user


def held_requests(user):
    held = []
    user.page.route(user.server + "/", lambda route: held.append(route))
    return held


def test_a_keystroke_is_sent_at_once_and_later_ones_wait_for_its_reply(screen):
    user = spied_on(screen, "0 9 * * ")
    held = held_requests(user)
    with user.page.expect_request(user.server + "/"):
        user.page.keyboard.type("1-5")
    assert user.page.evaluate("seen.sent") == ["0 9 * * 1"]
    with user.page.expect_request(user.server + "/"):
        held[0].continue_()
    assert user.page.evaluate("seen.sent") == ["0 9 * * 1", "0 9 * * 1-5"]
    expect(user.headline).to_contain_text("Monday")
    expect(user.headline).not_to_contain_text("Friday")
    user.holds("0 9 * * 1-5")
    held[1].continue_()
    expect(user.headline).to_contain_text("Friday")


@pytest.mark.parametrize("latency", [0, 200])
def test_a_half_typed_line_never_shows_an_error(screen, latency):
    user = spied_on(screen, latency=latency)
    user.page.keyboard.type("30 8 * * 1-5", delay=60)
    user.settle()
    seen = user.page.evaluate("seen")
    assert seen["mostOpen"] == 1
    assert all(headline.startswith("At 8:30 AM") for headline in seen["headlines"])
    assert "Friday" in seen["headlines"][-1]
    user.holds("30 8 * * 1-5")


def test_an_error_shows_once_typing_pauses(screen):
    user = spied_on(screen, "0 9 * * 1")
    user.page.keyboard.type("9")
    expect(user.headline).to_contain_text("out of range")
    expect(user.box).to_have_attribute("aria-invalid", "true")
    assert user.page.evaluate("seen.sent") == ["0 9 * * 19"]


def test_a_slow_reply_does_not_undo_typing_in_another_field(screen):
    user = spied_on(screen, "0 9 * * ", latency=200)
    user.page.keyboard.type("1")
    user.page.locator("#count").press_sequentially("3")
    user.page.locator("#timezone").press_sequentially("Asia/Tokyo", delay=40)
    user.settle()
    expect(user.runs).to_have_count(3)
    expect(user.page.locator("#next-runs th").first).to_have_text("Asia/Tokyo")


def test_static_files_have_versioned_urls_and_are_kept(client):
    urls = re.findall(r'(?:href|src)="(/static/[^"]+)"', client.get("/").text)
    assert len(urls) > 10
    for url in urls:
        with client.get(url) as reply:
            assert reply.cache_control.immutable
            assert reply.cache_control.max_age == 365 * 24 * 3600
    with client.get("/static/v-older/page/live.js") as reply:
        assert (reply.status_code, reply.cache_control.no_cache) == (200, True)
