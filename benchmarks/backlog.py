"""The runner while it catches up on a million runs: `python -m benchmarks.backlog`.

Name `sqlite` or `postgres` to use only that database.
"""

import json
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import psutil

from benchmarks.runner_rig import cpu_seconds, start_rig
from explainer.runner import Cron
from explainer.runner.ledger import open_ledger
from tests.runner.processes import EVERY_SECOND, Nodes, job, write_app
from tests.runner.servers import Postgres, eventually

JOBS, MISSED_HOURS, USUAL_JOBS, SECONDS = 10_000, 100, 1000, 30


def measure(jobs, location, servers, missed_hours=0):
    """Returns the CPU milliseconds a run, and how many runs a top-priority job lost."""
    with TemporaryDirectory() as folder, Nodes(Path(folder)) as nodes:
        url = start_rig(nodes, "receive", 0).logged(r"http\S+")[0]
        where = location or f"sqlite:///{folder}/ledger.db"
        app = write_app(nodes.folder / "shop", [each | {"url": url} for each in jobs])
        nodes.run(app, "--database", where).stop()
        with closing(open_ledger(where)) as database:
            with database.write() as ledger:
                ledger.run("UPDATE jobs SET next_at = next_at - ?", missed_hours * 3600)
            runner, cron = nodes.run(app, "--database", where), Cron(database)
            cron.schedule("top", EVERY_SECOND, url, priority=100)
            overdue = "SELECT 1 FROM jobs WHERE next_at < ? LIMIT 1"
            eventually(lambda: not database.value(overdue, int(time.time()) - 60), timeout=600)

            def cpu_so_far():
                family = [each for root in servers for each in (root, *root.children())]
                return cpu_seconds([*runner.family(), *family])

            time.sleep(1.9 - time.time() % 1)
            count_arrivals(url)
            before = cpu_so_far()
            time.sleep(SECONDS)
            cpu, sent = cpu_so_far() - before, count_arrivals(url)
            top = cron.history("top")
        return 1000 * cpu / sent, f"{sum(run.state == 'skipped' for run in top)} of {len(top)}"


def count_arrivals(url):
    with urlopen(url) as reply:
        return len(json.load(reply))


def compare(title, new_location=lambda: None, servers=()):
    usual_jobs = [job(f"j{n}", "", "0/3 * * * * ?") for n in range(USUAL_JOBS)]
    usual, _ = measure(usual_jobs, new_location(), servers)
    print(f"{title}\n  no backlog      CPU {usual:.2f} ms a run", flush=True)
    for overlap in ("skip", "allow"):
        hourly = [
            job(f"j{n}", "", f"{n % 60} {n // 60 % 60} * * * ?", misfire="all", overlap=overlap)
            for n in range(JOBS)
        ]
        cpu, lost = measure(hourly, new_location(), servers, MISSED_HOURS)
        figures = f"CPU {cpu:.2f} ms a run ({cpu / usual:.2f}x), the top job lost {lost} runs"
        print(f"  overlap: {overlap:5}  {figures}", flush=True)


if __name__ == "__main__":
    if "postgres" not in sys.argv:
        compare("SQLite")
    if "sqlite" not in sys.argv:
        with Postgres() as postgres:
            server = psutil.Process(postgres.process.pid)
            compare("PostgreSQL, its own CPU included", postgres.new_database, [server])
