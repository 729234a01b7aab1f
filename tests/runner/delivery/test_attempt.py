import base64
import socket
import time

import pytest
from standardwebhooks import Webhook

from explainer.runner.delivery.attempt import backoff
from explainer.runner.ledger.move import TABLES
from tests.runner.processes import job
from tests.runner.servers import free_port


@pytest.fixture
def send(sqlite_bench):
    """Runs one job once, and gives its row of the history."""
    bench = sqlite_bench

    def send(url, app=None, **options):
        bench.time = time.time()
        bench.configure(job("sync", url, **options), **(app or {}))
        bench.cron.trigger("sync")
        bench.drain()
        return bench.cron.history(limit=1)[0]

    return send


def test_the_body_is_the_params_with_secret_job_and_app(send, receiver):
    params = {"type": "klant ✓", "ids": [1, 2**70], "app": "overwritten"}
    run = send(f"{receiver.url}/services/jobs/sync", {"secret": "shared"}, params=params)
    (request,) = receiver.requests
    assert request.body == params | {"secret": "shared", "job": "sync", "app": "shop"}
    assert request.headers["Content-Type"] == "application/json; charset=utf-8"
    assert request.headers["Cron-Scheduled-For"] == f"{run.scheduled_for:%Y-%m-%dT%H:%M:%SZ}"
    assert (request.id, request.headers["Cron-Attempt"]) == (run.id, "1")


@pytest.mark.parametrize(
    ("secret", "key"),
    [("change-me", b"change-me"), ("whsec_" + base64.b64encode(b"k" * 24).decode(), b"k" * 24)],
)
def test_the_standard_webhooks_library_accepts_the_signature(send, receiver, secret, key):
    send(receiver.url, params={"secret": secret})
    (request,) = receiver.requests
    assert Webhook(key).verify(request.raw, dict(request.headers))["job"] == "sync"


@pytest.mark.parametrize(
    ("url", "own", "sent"),
    [
        ("{}/services/jobs/sync", None, "shared"),
        ("/anything", None, "shared"),
        ("services/jobs/sync", "own", "own"),
        ("{}/hook", "own", "own"),
        ("{}/hook", None, None),
        ("{}/hook?next=/services/jobs/sync", None, None),
        ("{}/other/services/jobs/sync", None, None),
        ("{}/services/jobs-old/sync", None, None),
        ("{}/services/jobs/../../hook", None, None),
        ("{}/services/jobs/%2e%2e/%2E%2E/hook", None, None),
    ],
)
def test_the_shared_secret_goes_only_to_services(send, receiver, url, own, sent):
    app = {"secret": "shared", "base_url": receiver.url}
    send(url.format(receiver.url), app, params={"secret": own})
    (request,) = receiver.requests
    assert request.body.get("secret") == sent
    assert ("webhook-signature" in request.headers) == bool(sent)


@pytest.mark.parametrize("written", ["${SHOP_SECRET}", {"env": "SHOP_SECRET"}])
def test_only_the_name_of_a_secrets_variable_is_stored(
    send, sqlite_bench, receiver, monkeypatch, written
):
    url = f"{receiver.url}/services/jobs/a"
    assert "SHOP_SECRET is not set" in send(url, {"secret": written}).reason
    monkeypatch.setenv("SHOP_SECRET", "from-the-environment")
    send(url, {"secret": written})
    assert [request.body["secret"] for request in receiver.requests] == ["from-the-environment"]
    stored = repr([sqlite_bench.database.rows(f"SELECT * FROM {table}") for table in TABLES])
    assert "SHOP_SECRET" in stored
    assert "from-the-environment" not in stored


def test_a_redirect_is_a_failure(send, receiver):
    run = send(f"{receiver.url}/?status=307")
    assert (run.state, run.reason) == ("failed", "HTTP 307; redirects are not followed")
    assert len(receiver.requests) == 1


@pytest.mark.parametrize("query", ["hold=1", "endless=head", "endless=body"])
def test_a_hung_or_trickling_reply_meets_the_deadline(send, receiver, query):
    run = send(f"{receiver.url}/?{query}", timeout=0.3)
    assert (run.state, run.reason) == ("failed", "timeout: no complete answer in 0.3 s")


def test_a_reply_without_end_is_cut_off(send, receiver):
    assert send(f"{receiver.url}/?endless=flood").state == "succeeded"


def test_early_hints_are_not_the_answer(send, receiver):
    assert [send(f"{receiver.url}/?hints=1&status={n}").http_status for n in (201, 500)] == [
        201,
        500,
    ]


def test_a_name_look_up_meets_the_deadline_too(send, receiver, monkeypatch):
    url, look_up = receiver.url.replace("127.0.0.1", "localhost"), socket.getaddrinfo

    def hung(host, *arguments, **options):
        if host == "localhost":
            receiver.release.wait()
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", hung)
    assert "timeout" in send(url, timeout=0.2).reason
    receiver.release.set()
    assert send(url).state == "succeeded"
    assert len(receiver.requests) == 1, "the request that timed out was sent after all"


def test_a_dead_address_leaves_time_for_the_next(send, receiver, monkeypatch):
    look_up = socket.getaddrinfo
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full:
        port = full.getsockname()[1]

        def both(host, *arguments, **options):
            if host != "localhost":
                return look_up(host, *arguments, **options)
            ports = port, receiver.server_port
            return [look_up("127.0.0.1", each, type=socket.SOCK_STREAM)[0] for each in ports]

        monkeypatch.setattr(socket, "getaddrinfo", both)
        with socket.create_connection(("127.0.0.1", port)):
            assert send(f"http://localhost:{port}/", timeout=20).state == "succeeded"


def test_a_refused_connection_is_a_failure_that_says_so(send):
    assert "refused" in send(f"http://127.0.0.1:{free_port()}/").reason


def test_a_kept_connection_that_the_server_dropped_costs_no_run(send, receiver):
    assert [send(f"{receiver.url}/?drop=1").state for _ in range(3)] == ["succeeded"] * 3
    assert len(receiver.requests) == 3


@pytest.mark.parametrize("method", ["POST", "PUT"])
def test_a_server_that_dies_at_work_is_not_asked_again(send, receiver, method):
    send(receiver.url)
    assert "connection failed" in send(f"{receiver.url}/?sleep=0.6&die=1", method=method).reason
    assert "connection failed" in send(f"{receiver.url}/?die=1", method=method).reason
    assert len(receiver.requests) == 3


def test_a_kept_connection_that_closes_at_once_is_tried_once_more(send, receiver, monkeypatch):
    monkeypatch.setattr("explainer.runner.delivery.client.ROUND_TRIP_SECONDS", 30)
    send(receiver.url)
    send(f"{receiver.url}/?die=1")
    first, dropped, repeated = receiver.requests
    assert first.port == dropped.port != repeated.port
    assert dropped.id == repeated.id


@pytest.mark.parametrize("line", ["hush-hush", "Content-Length: 1, 2"])
def test_a_malformed_reply_is_not_quoted_in_the_log(send, receiver, caplog, line):
    run = send(f"{receiver.url}/?line={line}&token=hush", params={"secret": "hush-hush"})
    assert run.failure.code == "bad-reply"
    assert "hush" not in caplog.text
    assert "internal" not in caplog.text


def test_a_urls_login_and_odd_characters_are_encoded(send, receiver):
    send(receiver.url.replace("//", "//me:p%40ss@") + "/süß x?q=a%20b é#part")
    (request,) = receiver.requests
    assert request.path == "/s%C3%BC%C3%9F%20x?q=a%20b%20%C3%A9"
    assert request.headers["Authorization"] == "Basic " + base64.b64encode(b"me:p@ss").decode()


@pytest.mark.parametrize("method", ["put", "PATCH", "DELETE"])
def test_another_method_sends_the_same_body(send, receiver, method):
    assert send(receiver.url, method=method, params={"id": 1}).state == "succeeded"
    (request,) = receiver.requests
    assert (request.method, request.body["id"]) == (method.upper(), 1)


@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_a_get_has_its_params_but_never_its_secret_in_the_query(send, receiver, method):
    params = {"q": "a b&c", "ids": [1], "secret": "own"}
    assert send(f"{receiver.url}/x?page=2", method=method, params=params).state == "succeeded"
    (request,) = receiver.requests
    assert (request.method, request.raw) == (method, b"")
    assert request.path == "/x?page=2&q=a+b%26c&ids=%5B1%5D"
    Webhook(b"own").verify(b"", dict(request.headers), json_parse=False)


def test_headers_come_from_the_app_the_job_and_the_environment(send, receiver, monkeypatch):
    app = {"headers": {"X-Team": "ops", "authorization": "replaced"}}
    own = {"Authorization": "Bearer ${API_TOKEN}", "X-Key": {"env": "API_TOKEN"}}
    assert "API_TOKEN is not set" in send(receiver.url, app, headers=own).reason
    monkeypatch.setenv("API_TOKEN", "a\r\nX-Forged: 1")
    assert send(receiver.url, app, headers=own).failure.code == "bad-setting"
    monkeypatch.setenv("API_TOKEN", "abc\n")
    send(receiver.url, app, headers=own)
    (request,) = receiver.requests
    assert request.headers.get_all("Authorization") == ["Bearer abc"]
    assert (request.headers["X-Team"], request.headers["X-Key"]) == ("ops", "abc")


def test_a_failed_run_keeps_the_start_of_the_reply_without_credentials(send, receiver, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "hush-token")
    url = receiver.url.replace("//", "//me:hush-pw@") + "/hush0Path9Token?status=500&key=hush-key"
    params = {"secret": 'hush "é"', "dsn": "postgres://u:hush-db@db", "pad": list(range(300))}
    run = send(url + "&echo-all=1", params=params, headers={"X-Auth": "Bearer ${API_TOKEN}"})
    assert run.reply.startswith("/***?status=***&key=***")
    assert "hush" not in run.reply
    run = send(url, params=params)
    assert run.reply.startswith('{"job":"sync","dsn":"***","pad":[0,')
    assert len(run.reply) == 500
    assert send(receiver.url).reply is None
    not_sent = send(f"{receiver.url}/?status=500", {"secret": "shop"})
    assert not_sent.reply == '{"job":"sync","app":"***"}'


@pytest.mark.parametrize(
    ("failures", "retry_after", "seconds"),
    [
        (0, None, 2),
        (3, "soon", 16),
        (0, "120", 120),
        (50, None, 3600),
        (0, "9" * 5000, 3600),
        (0, "Thu, 01 Jan 1970 00:05:00 GMT", 200),
        (0, "Thursday, 01-Jan-70 00:05:00 GMT", 200),
        (0, "Thu Jan  1 00:05:00 1970", 200),
        (0, "Thu, 01 Jan 1970 00:00:00 GMT", 2),
        (0, "Thu, 99 Jan 99999 00:00:00 GMT", 2),
    ],
    ids=range(10),
)
def test_backoff_heeds_retry_after_up_to_an_hour(failures, retry_after, seconds):
    assert backoff(failures, retry_after, now=100) == seconds


KEY = "whsec_" + base64.b64encode(b"a signing key of 24 bytes").decode()


@pytest.mark.parametrize("method", ["POST", "GET"])
@pytest.mark.parametrize("given", ["app", "job", "params", "environment"])
def test_a_signing_key_is_never_sent(send, receiver, monkeypatch, method, given):
    monkeypatch.setenv("SIGNING_KEY", KEY)
    own = {"job": {"secret": KEY}, "params": {"params": {"secret": KEY}}}.get(given, {})
    app = {"secret": "${SIGNING_KEY}" if given == "environment" else KEY}
    send(f"{receiver.url}/services/jobs/a", app, method=method, **own)
    (request,) = receiver.requests
    assert "whsec" not in f"{request.path} {request.headers} {request.raw}"
    Webhook(KEY).verify(request.raw, dict(request.headers), json_parse=False)


def test_a_generated_secret_is_sent(send, receiver):
    send(f"{receiver.url}/services/jobs/a")
    (request,) = receiver.requests
    Webhook(request.body["secret"]).verify(request.raw, dict(request.headers))


def test_a_get_to_a_relative_url_has_the_secret_under_any_base_url(send, receiver):
    send("/services/jobs/a", {"secret": "s", "base_url": f"{receiver.url}/apps/shop"}, method="GET")
    assert receiver.requests[0].headers["Cron-Secret"] == "s"


def test_a_reply_does_not_show_the_decoded_login_of_a_basic_header(send, receiver, monkeypatch):
    monkeypatch.setenv("LOGIN", base64.b64encode("Sync:pä:ss word".encode()).decode())
    headers = {"Authorization": "Basic ${LOGIN}"}
    # The receiver echoes the body, which here holds the user and the password as names.
    run = send(f"{receiver.url}/?status=401", params={"PÄ:SS WORD": 1}, headers=headers)
    assert run.reply == '{"job":"***","***":1,"app":"shop"}'
