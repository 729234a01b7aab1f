import re

import pytest

from explainer.web import create_app as create_explainer
from tests.runner.web.conftest import BEARER, TOKEN


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/"),
        ("GET", "/job?app=shop&key=mine"),
        ("POST", "/pause?app=shop&key=mine"),
        ("GET", "/edit"),
        ("POST", "/edit"),
        ("GET", "/preview?config=@daily"),
        ("GET", "/api/jobs"),
        ("GET", "/api/history"),
        ("OPTIONS", "/api/jobs"),
        ("DELETE", "/api/jobs/mine"),
    ],
)
def test_control_needs_the_token_and_is_closed_to_other_sites(serve, method, path):
    client, elsewhere = serve(development=True), {"Origin": "https://other.example"}
    for headers in ({}, {"Authorization": "Bearer wröng"}, elsewhere):
        reply = client.open(path, method=method, headers=headers)
        assert reply.status_code in (401, 403)
        assert "mine" not in reply.text
        assert "Access-Control-Allow-Origin" not in reply.headers
    if method != "GET":
        assert client.open(path, method=method, headers=BEARER | elsewhere).status_code == 403
    assert create_explainer().test_client().get("/api/jobs").status_code == 404


def test_a_signed_in_browser_cannot_be_made_to_press_a_button(serve, bench):
    client, pause = serve(), "/pause?app=shop&key=mine"
    cookie = client.post("/sign-in", data={"token": TOKEN}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Strict" in cookie
    form = {"form_key": re.search(r'name="form_key" value="(.+?)"', client.get("/").text)[1]}
    assert client.post(pause).status_code == 403
    assert client.post(pause, data=form, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert client.post("/api/jobs/mine/pause").status_code == 401
    assert bench.cron.job("mine").state == "scheduled"
    assert client.post(pause, data=form).status_code == 303
    assert bench.cron.job("mine").state == "paused"


def test_signing_out_revokes_a_copy_of_the_cookie(serve):
    client, other = serve(), serve()
    name, _, rest = (
        client.post("/sign-in", data={"token": TOKEN}).headers["Set-Cookie"].partition("=")
    )
    other.set_cookie(name, rest.partition(";")[0])
    form_key = re.search(r'name="form_key" value="(.+?)"', other.get("/").text)[1]
    client.post("/sign-out", data={"form_key": form_key})
    assert other.get("/").status_code == 401


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("job?app=shop&key=a b", "./job?app=shop&key=a+b"),
        ("?health=late&path=x", "./?health=late&path=x"),
        ("//other.example/", "./"),
        ("https://other.example/", "./"),
        ("sign-out", "./"),
    ],
)
def test_signing_in_returns_only_to_a_page_of_the_dashboard(serve, asked, reached):
    reply = serve().post("/pause", data={"token": TOKEN, "back": asked})
    assert reply.headers["Location"] == reached
