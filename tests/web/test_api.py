import pytest
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from explainer.diagnose.warnings.registry import CODES
from explainer.dialects import DIALECTS
from explainer.web import create_app
from explainer.web.endpoints import ENDPOINTS

QUESTION = {
    "expression": "30 2 * * *",
    "timezone": "Europe/Amsterdam",
    "view_timezone": "Asia/Kolkata",
    "after": "2027-03-27T12:00:00Z",
    "count": 1,
}


def problem(response, status=422):
    assert (response.status_code, response.content_type) == (status, "application/problem+json")
    assert response.json["status"] == status
    return response.json


def test_a_query_a_form_and_json_get_the_same_answer(client):
    answer = client.get("/api/explain", query_string=QUESTION).json
    assert answer["description"] == "At 2:30 AM every day (Europe/Amsterdam)"
    assert answer["runs"] == [
        {
            "utc": "2027-03-28T01:00:00Z",
            "local": "2027-03-28T03:00:00+02:00",
            "view": "2027-03-28T06:30:00+05:30",
            "dst": "moved",
        }
    ]
    assert (answer["warnings"][0]["code"], answer["warnings"][0]["fix"]) == (
        "run-moved",
        "30 3 * * *",
    )
    assert client.post("/api/explain", json=QUESTION).json == answer
    assert client.post("/api/explain", data=QUESTION).json == answer


def test_a_blank_argument_counts_as_not_given(client):
    answer = client.get(
        "/api/explain?expression=@daily&dialect=&timezone=&after=&count=&locale="
    ).json
    assert (answer["dialect"], answer["timezone"], len(answer["runs"])) == ("unix", "UTC", 10)


def test_an_unescaped_plus_in_a_moment_is_read_as_one(client):
    answer = client.get("/api/explain?expression=@hourly&after=2027-01-01T05:00:00+05:30").json
    assert answer["runs"][0]["utc"] == "2027-01-01T00:00:00Z"


@pytest.mark.parametrize(
    ("header", "locale"),
    [("xx, nl;q=0.8, en;q=0.5", "nl"), ("xx", "en"), ("nl;q=0", "en"), (";;", "en")],
)
def test_the_language_comes_from_accept_language(client, header, locale):
    response = client.get("/api/explain?expression=@daily", headers={"Accept-Language": header})
    assert response.json["locale"] == locale


def test_a_refusal_gives_field_span_and_fix(client):
    found = problem(client.post("/api/explain", json={"expression": "- cron: '0 24 * * *'"}))
    assert (found["code"], found["field"]) == ("out-of-range", "hour")
    assert (found["span"], found["fix"]) == ([11, 13], "0 0 * * *")


def test_a_refusal_is_in_the_users_language(client):
    asked = {"expression": "0 25 * * *"}
    english, dutch = (
        problem(client.post("/api/explain", json=asked | {"locale": tag})) for tag in ("en", "nl")
    )
    assert "25" in dutch["detail"] != english["detail"]


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"expression": None}, "expression"),
        ({"count": 1001}, "count"),
        ({"count": -1}, "count"),
        ({"count": "many"}, "count"),
        ({"count": 10**40}, "count"),
        ({"after": "some day"}, "after"),
        ({"after": "0001-01-01T00:00:00+14:00"}, "after"),
        ({"after": "9999-12-31T23:59:59Z"}, "after"),
        ({"timezone": "../../etc/passwd"}, "timezone"),
        ({"locale": ["nl"]}, "locale"),
        ({"locale": "../x"}, "locale"),
        ({"clock": "13"}, "clock"),
    ],
)
def test_a_bad_argument_is_named(client, arguments, field):
    assert problem(client.post("/api/explain", json=QUESTION | arguments))["field"] == field


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("tz", "timezone"),
        ("timeZone", "timezone"),
        ("view-timezone", "view_timezone"),
        ("lang", "locale"),
        ("expr", "expression"),
        ("xyzzy", None),
    ],
)
def test_an_unknown_argument_is_refused_with_the_nearest_name(client, name, nearest):
    asked = QUESTION | {name: "Asia/Tokyo"}
    for response in (
        client.get("/api/explain", query_string=asked),
        client.post("/api/explain", json=asked),
        client.post("/api/explain", data=asked),
    ):
        found = problem(response)
        assert (found["code"], found["field"]) == ("unknown-argument", name)
        assert found.get("suggestion") == nearest


def test_a_cache_buster_is_harmless_and_the_page_ignores_tracking(client):
    assert client.get("/api/explain?expression=@daily&_=1700000000").status_code == 200
    assert client.get("/?expression=@daily&utm_source=mail").status_code == 200


def test_an_ambiguous_zone_lists_its_choices(client):
    found = problem(client.get("/api/explain?expression=@daily&timezone=IST"))
    assert "Asia/Kolkata" in found["choices"]


@pytest.mark.parametrize("endpoint", ENDPOINTS, ids=lambda endpoint: endpoint.name)
def test_the_documents_examples_get_an_answer_alone_and_together(client, endpoint):
    document = client.get("/api/openapi.json").json
    for method, operation in document["paths"][endpoint.path].items():
        if method == "get":
            example = {each["name"]: each["example"] for each in operation["parameters"]}
            responses = [client.get(endpoint.path, query_string=example)]
        else:
            body = operation["requestBody"]["content"]["application/json"]
            schema = document["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]
            whole = {name: each["examples"][0] for name, each in schema["properties"].items()}
            responses = [client.post(endpoint.path, json=each) for each in (body["example"], whole)]
        assert all(response.status_code == 200 and response.json for response in responses)


def test_the_document_lists_the_registries(client):
    schemas = client.get("/api/openapi.json").json["components"]["schemas"]
    assert schemas["Advice"]["properties"]["code"]["enum"] == list(CODES)
    assert ", ".join(DIALECTS) in schemas["ConvertArguments"]["properties"]["to"]["description"]


def test_locales_say_whether_they_are_full(client):
    assert {"tag": "nl", "name": "Nederlands", "direction": "ltr", "full": True} in client.get(
        "/api/locales"
    ).json


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b'{"expression": "\\ud800"}', b'{"a":' + b"[" * 100_000],
    ids=range(6),
)
def test_a_body_that_is_no_json_object_is_refused(client, body):
    response = client.post("/api/explain", data=body, content_type="application/json")
    assert problem(response)["code"] == "bad-request"


def test_every_api_error_is_a_problem(client):
    assert problem(client.get("/api/nothing"), 404)["code"] == "not-found"
    assert problem(client.put("/api/explain"), 405)["code"] == "method-not-allowed"
    too_large = client.post("/api/explain", json={"expression": "*" * (2 << 20)})
    assert problem(too_large, 413)["code"] == "request-too-large"


def test_convert_compose_and_check(client):
    converted = client.post("/api/convert", json={"expression": "0 9 * * 1-5", "to": "eventbridge"})
    assert converted.json["expressions"] == ["cron(0 9 ? * MON-FRI *)"]
    composed = client.post("/api/compose", json={"text": "every weekday at 9:30am"})
    assert composed.json["description"] == "At 9:30 AM, Monday through Friday"
    checked = client.post(
        "/api/check", data="0 9 * * * a\n0 25 * * * b\n", content_type="text/plain"
    )
    assert [found["status"] for found in checked.json["schedules"]] == ["ok", "error"]
    problem(client.post("/api/convert", json={"expression": "*/5 * * * * ?", "to": "unix"}))
    problem(client.post("/api/compose", json={"text": "every blue moon"}))


def test_why_and_compare(client):
    asked = {"expression": "0 9 * * 1-5", "at": "2027-01-03 09:00"}
    verdict = client.get("/api/why", query_string=asked).json
    assert (verdict["fires"], verdict["reasons"][0]["code"]) == (False, "day-of-week")
    asked = {"first": "0 9 * * 1-5", "second": "cron(0 9 ? * 2-6 *)"}
    assert client.post("/api/compare", json=asked).json["same"] is True
    assert problem(client.post("/api/compare", json={"first": "@daily"}))["field"] == "second"


def test_a_forced_clock_reaches_compose_and_check(client):
    composed = client.post("/api/compose", json={"text": "daily at 6pm", "clock": "24"}).json
    checked = client.post("/api/check", json={"expression": "0 18 * * * a", "clock": 24}).json
    assert composed["description"] == checked["schedules"][0]["description"] == "At 18:00 every day"


def test_dialects_say_whether_they_were_measured(client):
    basis = {dialect["name"]: dialect["basis"] for dialect in client.get("/api/dialects").json}
    assert list(basis) == list(DIALECTS)
    assert (basis["quartz"], basis["eventbridge"]) == ("measured", "documented")


def test_another_sites_page_may_call_the_api(client):
    asked = "authorization,content-type,x-trace"
    preflight = client.options("/api/explain", headers={"Access-Control-Request-Headers": asked})
    assert preflight.headers["Access-Control-Allow-Headers"] == asked
    for response in (preflight, client.get("/api/explain"), client.get("/api/nothing")):
        assert response.headers["Access-Control-Allow-Origin"] == "*"


def test_a_login_in_before_request_guards_every_route():
    app = create_app()

    @app.before_request
    def refuse():
        raise Unauthorized(www_authenticate=WWWAuthenticate("basic"))

    client = app.test_client()
    replies = [client.get(rule.rule) for rule in app.url_map.iter_rules()]
    replies.append(client.post("/", data={"expression": "@daily"}, headers={"HX-Request": "true"}))
    for reply in replies:
        assert (reply.status_code, reply.www_authenticate.type) == (401, "basic")
    assert problem(client.post("/api/explain"), 401)["code"] == "unauthorized"


def test_a_crash_is_a_problem_that_tells_nothing_of_its_cause():
    app = create_app()
    app.add_url_rule("/api/crash", "crash", lambda: {}["private"])
    reply = app.test_client().get("/api/crash")
    assert problem(reply, 500)["code"] == "internal-server-error"
    assert "private" not in reply.text


def test_it_works_under_a_path_prefix():
    client = create_app(prefix="/cron").test_client()
    assert client.get("/cron/api/openapi.json").json["servers"] == [{"url": "/cron"}]
    assert '"/cron/static/' in client.get("/cron/").text
    assert client.get("/cron/api/nothing").content_type == "application/problem+json"


@pytest.mark.parametrize(("behind_proxy", "root"), [(True, "/cron"), (False, "/")])
def test_forwarded_headers_count_only_behind_a_proxy(behind_proxy, root):
    client = create_app(behind_proxy=behind_proxy).test_client()
    document = client.get("/api/openapi.json", headers={"X-Forwarded-Prefix": "/cron"}).json
    assert document["servers"] == [{"url": root}]
