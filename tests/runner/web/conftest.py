import threading
from html import unescape

import pytest
from werkzeug.serving import make_server
from werkzeug.test import Client

from explainer.runner.config.folders import app_folders
from explainer.runner.config.watcher import ConfigWatcher
from explainer.runner.web import create_app
from explainer.runner.web.context import RunnerContext
from tests.runner.processes import job, write_app

TOKEN = "the-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
SERVICES = {
    "server/services/jobs/test.py": "def run(params): return params.get('say')",
    "server/services/jobs/other.py": "def run(params):\n"
    "    raise ValueError(params, 'cannot reach db://u:hush@db', 'Bearer hush', 'sk_9hush7Q2x')",
    "server/services/jobs/_private.py": "def run(params): return 'private'",
}


def client_of(bench, development=False, **context):
    fixed = {"database": bench.database, "token": TOKEN, "port": 8000, "wake": lambda: None}
    return Client(create_app(RunnerContext(**fixed, development=development, **context)))


@pytest.fixture
def bench(sqlite_bench):
    return sqlite_bench


@pytest.fixture
def serve(bench):
    write_app(bench.folder, files=SERVICES)
    bench.configure(
        job("mine", "/services/jobs/test", params={"secret": "hush-own"}),
        job("foreign", "http://127.0.0.1:9/services/jobs/test", params={"secret": "hush-foreign"}),
        secret="hush-app",
        base_url="http://127.0.0.1:8000",
    )

    def serve(development=False, others=()):
        folders = app_folders([bench.folder, *others])
        return client_of(bench, development, folders=folders, health=lambda: {"planner": True})

    return serve


@pytest.fixture
def watcher(bench):
    watcher = ConfigWatcher(app_folders([write_app(bench.folder)]), "production", cluster=False)
    watcher.start(bench.database)
    return watcher


@pytest.fixture
def visit(bench, watcher):
    client = client_of(bench, folders={}, health=dict, refusals=watcher.refusals)

    def visit(path, form=None, language="en"):
        headers = BEARER | {"Accept-Language": language}
        method = "GET" if form is None else "POST"
        return unescape(client.open(path, method=method, data=form, headers=headers).text)

    return visit


def sign_in(page, token=TOKEN):
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()


@pytest.fixture
def dashboard(bench, watcher, page):
    """Opens a path of the bench's dashboard in the browser, signed in."""
    app = client_of(bench, folders={}, health=dict, refusals=watcher.refusals).application
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def open_path(path):
        if page.goto(f"http://127.0.0.1:{server.port}{path}").status == 401:
            with page.expect_navigation():
                sign_in(page)
        return page

    yield open_path
    page.close()
    server.shutdown()
