import asyncio
import threading
from datetime import UTC, datetime
from importlib.util import find_spec

import pytest

from explainer.runner import Cron
from explainer.runner.alerts.sender import NoticeSender
from explainer.runner.config.files import read_config
from explainer.runner.config.folders import AppFolder
from explainer.runner.config.rollout import ConfigRollout
from explainer.runner.delivery.client import HttpClient
from explainer.runner.delivery.sender import RunSender
from explainer.runner.ledger import open_ledger, queue
from explainer.runner.ledger.move import TABLES
from explainer.runner.planning.planner import plan
from tests.runner.processes import Nodes, write_app
from tests.runner.receiver import Receiver
from tests.runner.servers import HOW_TO_INSTALL, Postgres, Redis


def started(server):
    if not (server.programs() and find_spec("psycopg") and find_spec("celery")):
        pytest.skip(f"{server.__name__} or the cluster extra is missing; {HOW_TO_INSTALL}")
    return server()


@pytest.fixture(scope="session")
def postgres():
    with started(Postgres) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with started(Redis) as server:
        yield server


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def nodes(tmp_path):
    with Nodes(tmp_path) as group:
        yield group


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """An empty ledger's place, on each database in turn, in a form that `--database` takes."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/data/ledger.db"
    return request.getfixturevalue("postgres").new_database()


class Bench:
    """The real ledger, planner and courier, stepped by hand under a clock that the test sets."""

    START = datetime(2027, 3, 1, 12, tzinfo=UTC).timestamp()

    def __init__(self, location, folder):
        self.folder = folder
        self.database = open_ledger(location)
        self.time = self.running_since = self.START
        self.database.now = lambda: self.time
        self.cron = Cron(self.database, folder.name)
        self.rollout = ConfigRollout(self.database)
        self.run_sender = RunSender(self.database)
        self.notice_sender = NoticeSender(self.database)
        # Playwright keeps a loop running on the main thread.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._client = self._wait(HttpClient().__aenter__())

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def close(self):
        self._wait(self._client.__aexit__())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self.cron.close()

    def drain(self, work=None):
        """Sends all that is ready, one at a time."""
        work = work or self.run_sender
        self.release_retries()
        while ready := work.ready():
            for task in work.exchange([], [ready[0][0]]).values():
                work.exchange([(task, self._wait(work.attempt(task, self._client)))], [])

    def release_retries(self):
        with self.database.write(durable=False) as ledger:
            queue.release_due_retries(ledger)

    def claim(self, leased=False):
        self.release_retries()
        with self.database.write() as ledger:
            return queue.claim(ledger, [run_id for run_id, _ in queue.ready(ledger)], leased=leased)

    def configure(self, *jobs, node=None, **settings):
        write_app(self.folder, jobs, **{"timezone": "UTC", **settings})
        config = read_config(AppFolder(self.folder), "production", {}, cluster=True)
        (node or self.rollout).offer(config)

    def plan_at(self, seconds, after_downtime=False):
        self.time = self.START + seconds
        if after_downtime:
            self.running_since = self.time
        plan(self.database, self.running_since)

    def run_at(self, seconds, after_downtime=False):
        self.plan_at(seconds, after_downtime)
        self.drain()
        self.drain(self.notice_sender)

    def rows(self, key=None):
        """The history, oldest first: seconds from the start (or a range), and what became of it."""

        def offset(moment):
            return int(moment.timestamp() - self.START)

        return [
            (
                (offset(run.scheduled_for), offset(run.until))
                if run.until
                else offset(run.scheduled_for),
                run.reason or run.state,
            )
            for run in sorted(self.cron.history(key), key=lambda run: run.scheduled_for)
        ]


@pytest.fixture
def bench_at(tmp_path):
    benches = []

    def make(location):
        benches.append(Bench(location, tmp_path / "shop"))
        return benches[-1]

    yield make
    for each in benches:
        each.close()


@pytest.fixture(scope="session")
def reused_database(postgres):
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def bench(request, bench_at, tmp_path):
    """On each database in turn. Emptying one is much quicker than making one."""
    if request.param == "sqlite":
        return bench_at(tmp_path / "data")
    bench = bench_at(request.getfixturevalue("reused_database"))
    with bench.database.write() as ledger:
        for table in TABLES:
            ledger.run(f"DELETE FROM {table}")
    return bench


@pytest.fixture
def sqlite_bench(bench_at, tmp_path):
    """For rules about the file, or in which the database plays no part."""
    return bench_at(tmp_path / "data")
