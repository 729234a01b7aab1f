import re

from tests.runner.processes import FAR_OFF

URL = "http://127.0.0.1:9/hook"


def test_an_edit_keeps_what_the_form_hides(bench, visit, receiver):
    url = f"{receiver.url}/?key=hush"
    bench.cron.schedule("a", FAR_OFF, url, {"t": ["hush"]}, secret="hush", headers={"X": "hush"})
    path = "/edit?app=shop&key=a"
    for page in (path, "/", "/job?app=shop&key=a"):
        assert "hush" not in visit(page)
    form = {"config": "@daily", "url": f"{receiver.url}/?key=***", "secret": "***"}
    assert "still has a hidden part" in visit(path, form | {"url": form["url"] + "&b=1"})
    assert "still has a hidden part" in visit(path, form | {"params": '{"other": "***"}'})
    assert "`params`: not valid JSON at line 1" in visit(path, form | {"params": "{"})
    visit(path, form | {"params": '{"t": ["***"], "n": 1}', "headers": '{"X": "***"}'})
    bench.run_at(86_400)
    (request,) = receiver.requests
    assert (request.path, request.headers["X"]) == ("/?key=hush", "hush")
    assert request.body == {"job": "a", "app": "shop", "t": ["hush"], "n": 1, "secret": "hush"}


def test_the_form_switches_the_apps_alerts_off_and_on(bench, visit):
    bench.configure(alert_url=URL)
    path, form = "/edit?app=shop&key=a", {"key": "a", "config": FAR_OFF, "url": URL}
    visit("/edit", form | {"alert_url": "false"})
    assert bench.cron.job("a").alert_url is None
    assert 'name="alert_url" value="false"' in visit(path)
    visit(path, form | {"alert_url": ""})
    assert bench.cron.job("a").alert_url


def test_an_edit_keeps_an_empty_param_with_a_credentials_name(bench, visit):
    bench.cron.schedule("a", FAR_OFF, URL, {"auth": None})
    path = "/edit?app=shop&key=a"
    shown = re.search(r'name="params".*?>(.*?)<', visit(path), re.DOTALL)[1]
    visit(path, {"config": FAR_OFF, "url": URL, "params": shown.replace("{", '{"n": 1,')})
    assert bench.cron.job("a").params == {"n": 1, "auth": None}
