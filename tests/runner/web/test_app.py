import re

import pytest

from tests.runner.processes import job
from tests.runner.web.conftest import BEARER, TOKEN

URL = "http://127.0.0.1:9/hook"


def test_a_browser_gets_a_page_for_an_error_and_a_program_gets_json(serve):
    client, browser = serve(), {"Accept": "text/html,*/*"}
    missing = client.get("/no/such/page", headers=browser)
    assert (missing.status_code, missing.mimetype) == (404, "text/html")
    assert 'href="../../static/dashboard.css"' in missing.text
    assert client.get("/pause", headers=browser).mimetype == "text/html"
    assert client.get("/no/such/page").json["status"] == 404
    assert client.get("/api/nothing", headers=browser).json["status"] == 404


@pytest.mark.parametrize(
    ("headers", "root"), [({}, "./"), ({"X-Forwarded-Prefix": "/ops/cron"}, "/ops/cron/")]
)
def test_every_link_stays_under_a_proxys_prefix(serve, headers, root):
    client = serve()
    text = client.get("/", headers=BEARER | headers).text
    links = re.findall(r'(?:href|action)="(?!data:)(.*?)"', text)
    assert len(links) > 5
    assert all(link.startswith(root) for link in links)
    signed_in = client.post("/sign-in", data={"token": TOKEN}, headers=headers)
    assert signed_in.headers["Location"] == root


def test_the_dashboard_pages_through_many_jobs(serve, bench):
    bench.configure(*(job(f"j{n:03}", URL) for n in range(120)))
    client = serve()
    pages = [client.get(f"/?search=/j&page={n}", headers=BEARER).text for n in (1, 3, 99)]
    assert [text.count("<article") for text in pages] == [50, 20, 20]
    assert client.get("/?search=J11", headers=BEARER).text.count("<article") == 10
