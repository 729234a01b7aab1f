import pytest

from explainer.runner.delivery.attempt import build_request
from tests.runner.processes import job
from tests.runner.web.conftest import TOKEN


@pytest.mark.parametrize(
    ("path", "secret", "status"),
    [
        ("/services/jobs/test", "hush-app", 200),
        ("/apps/shop/services/jobs/test", "hush-app", 200),
        ("/services/jobs/test", "hush-own", 200),
        ("/services/jobs/test.netuno", "hush-own", 200),
        ("/services/jobs/other", "hush-own", 403),
        ("/services/jobs/test", "hush-foreign", 403),
        ("/services/jobs/test", TOKEN, 403),
        ("/services/jobs/test", "", 403),
        ("/services/jobs/test", "wröng", 403),
        ("/services/jobs/_private", "hush-app", 404),
        ("/services/jobs/../jobs/test", "hush-app", 404),
        ("/services/jobs/a%00", "hush-app", 404),
        ("/apps/blog/services/jobs/test", "hush-app", 404),
    ],
)
def test_a_service_needs_its_apps_secret_or_its_own_jobs(serve, path, secret, status):
    client = serve()
    assert client.post(path, json={"secret": secret}).status_code == status
    assert client.get(path, query_string={"secret": secret}).status_code == status


def test_with_two_apps_a_service_has_only_its_long_path(serve, tmp_path):
    client = serve(others=[tmp_path / "blog"])
    assert client.get("/services/jobs/test?secret=hush-app").status_code == 404
    assert client.get("/apps/shop/services/jobs/test?secret=hush-app").status_code == 200


@pytest.mark.parametrize(
    ("development", "address", "headers", "status"),
    [
        (True, "127.0.0.1", {}, 200),
        (True, "::1", {"Sec-Fetch-Site": "none"}, 200),
        (False, "127.0.0.1", {}, 403),
        (True, "192.0.2.1", {}, 403),
        (True, "127.0.0.1", {"Sec-Fetch-Site": "same-site"}, 403),
        (True, "127.0.0.1", {"Origin": "http://localhost:3000"}, 403),
        (True, "127.0.0.1", {"Origin": "null"}, 403),
        (True, "127.0.0.1", {"Referer": "https://other.example/"}, 403),
        (True, "127.0.0.1", {"Host": "rebound.example"}, 403),
        (True, "127.0.0.1", {"X-Forwarded-For": "192.0.2.1"}, 403),
    ],
)
def test_the_check_is_waived_only_for_a_developer(serve, development, address, headers, status):
    reply = serve(development).get(
        "/services/jobs/test", headers=headers, environ_overrides={"REMOTE_ADDR": address}
    )
    assert reply.status_code == status


@pytest.mark.parametrize(
    ("result", "kind", "text"),
    [("<b>", "text/plain", "<b>"), ([1], "application/json", "[1]"), (None, "text/plain", "")],
)
def test_a_service_returns_text_json_or_nothing(serve, result, kind, text):
    reply = serve().post("/services/jobs/test", json={"secret": "hush-app", "say": result})
    assert (reply.status_code, reply.mimetype, reply.text) == (200, kind, text)


@pytest.mark.parametrize("body", ['{"secret": "hush-app", "say": "hi"}', "secret=hush-app&say=hi"])
def test_a_service_takes_what_curl_sends(serve, body):
    form = "application/x-www-form-urlencoded"
    assert serve().post("/services/jobs/test", data=body, content_type=form).text == "hi"


def test_an_edited_service_is_picked_up(serve, bench):
    client = serve()
    for answer in ("one", "three"):
        file = bench.folder / "server/services/jobs/test.py"
        file.write_text(f"def run(params): return {answer!r}")
        assert client.get("/services/jobs/test?secret=hush-app").text == answer


def test_a_failing_service_is_logged_without_its_secret(serve, caplog):
    reply = serve().post("/services/jobs/other", json={"secret": "hush-app", "note": "hush now"})
    assert reply.status_code == 500
    assert "{'secret': '***', 'note': '***'}, 'cannot reach db://***@db'" in caplog.text
    assert "(at other.py:2)" in caplog.text
    assert "hush" not in caplog.text + reply.text


@pytest.mark.parametrize("method", ["POST", "GET"])
def test_a_signed_call_opens_only_what_was_signed(serve, bench, method):
    client, url = serve(), "/services/jobs/test.netuno?note=é b"
    signed = job("a", url, params={"say": "hi ✓"}, method=method)
    bench.configure(signed, secret="whsec_a2V5", base_url="http://localhost/apps/shop")
    bench.cron.trigger("a")
    sent = build_request(bench.claim()[0], None)

    def call(url=sent.url, body=sent.body):
        return client.open(url, method=method, data=body, headers=sent.headers)

    assert call().text == "hi ✓"
    assert call(url=sent.url.replace("/test", "/other")).status_code == 403
    assert call(url=f"{sent.url}&more=1").status_code == 403
    assert call(body=b'{"say": "forged"}').status_code == 403
    bench.time += 301
    assert call().status_code == 403
