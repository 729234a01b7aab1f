from tests.runner.web.conftest import BEARER

URL = "http://127.0.0.1:9/hook"


def test_the_api(serve):
    client = serve()

    def call(method, path, body=None):
        reply = client.open(f"/api/{path}", method=method, json=body, headers=BEARER)
        assert "hush" not in reply.text
        return reply.status_code, reply.json

    new = {"key": "a/b", "config": "@daily", "url": URL, "params": {"secret": "hush"}, "retries": 1}
    assert call("POST", "jobs", new)[1]["retries"] == 1
    assert [each["key"] for each in call("GET", "jobs")[1]] == ["a/b", "foreign", "mine"]
    assert call("POST", "jobs/a/b/pause")[1]["state"] == "paused"
    assert call("POST", "jobs/shop/a/b/resume")[1]["state"] == "scheduled"
    assert call("POST", "jobs/a/b/trigger")[0] == 200
    assert [run["state"] for run in call("GET", "history?key=a/b")[1]] == ["pending"]
    assert call("DELETE", "jobs/a/b")[0] == 204
    assert call("POST", "jobs/a/b/pause")[0] == call("GET", "jobs/%00")[0] == 404
    for bad in ({"config": "61 * * * *"}, {"key": 1}, {"self": 1}, {"app": " "}, {"params": 1}):
        assert call("POST", "jobs", new | bad)[0] == 422
    assert call("POST", "jobs", [new])[0] == 400
    assert call("GET", "history?limit=-1")[0] == 422


def test_a_variable_that_the_runner_lacks_is_refused(serve, monkeypatch):
    client = serve()

    def add(**settings):
        job = {"key": "new", "config": "@daily", "url": URL, **settings}
        return client.post("/api/jobs", json=job, headers=BEARER)

    for settings in (
        {"secret_env": "HOOK"},
        {"params": {"secret": "${HOOK}"}},
        {"headers": {"Authorization": "Bearer ${HOOK}"}},
        {"alert_url": "${HOOK}"},
    ):
        monkeypatch.delenv("HOOK", raising=False)
        assert "HOOK is not set" in add(**settings).json["detail"]
        assert add(**settings, enabled=False).status_code == 200
        monkeypatch.setenv("HOOK", URL)
        assert add(**settings).status_code == 200
