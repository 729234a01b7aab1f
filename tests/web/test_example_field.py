"""`examples/schedule-field.html`, served from another origin than the API's."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[2] / "examples" / "schedule-field.html"


@pytest.fixture
def other_site(server, tmp_path):
    page = EXAMPLE.read_text("utf-8").replace("http://127.0.0.1:8000", server)
    (tmp_path / "index.html").write_text(page, "utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,)).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_the_field_explains_and_refuses_as_the_user_types(new_page, other_site, server):
    page = new_page(timezone_id="Asia/Tokyo")
    page.goto(other_site)
    field, meaning = page.get_by_label("Schedule"), page.get_by_role("status")
    expect(meaning).to_have_text("At 9:00 AM, Monday through Friday (UTC)", timeout=20_000)
    field.press("End")
    page.keyboard.type(" foo")
    expect(meaning).to_contain_text("Wrong number of fields")
    expect(field).to_have_attribute("aria-invalid", "true")
    field.fill("*/5 * * * *")
    expect(meaning).to_have_text("Every 5 minutes")
    expect(field).to_have_attribute("aria-invalid", "false")

    # Many products add such headers to every request, which makes the browser ask first.
    ask = "url => fetch(url, {headers: {Authorization: 'x', 'X-Trace': '1'}}).then(r => r.status)"
    assert page.evaluate(ask, f"{server}/api/explain?expression=@daily") == 200
