"""The runner's promises, on real processes."""

import json
import re
import shutil
import sqlite3
import ssl
import sys
import time
from collections import Counter
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from explainer.runner import Cron
from tests.runner.processes import EVERY_SECOND, job, write_app
from tests.runner.receiver import Receiver
from tests.runner.servers import certificate, eventually

EXAMPLE = Path(__file__).parents[2] / "examples" / "hello"


def assert_each_instant_is_sent_or_skipped(cron, receiver, key):
    cron.pause(key)
    eventually(lambda: all(run.finished_at for run in cron.history(key)))
    skipped = [
        instant
        for run in cron.history(key)
        if run.state == "skipped"
        for instant in range(
            int(run.scheduled_for.timestamp()),
            int((run.until or run.scheduled_for).timestamp()) + 1,
        )
    ]
    covered = sorted([*skipped, *{request.instant for request in receiver.of(key)}])
    assert covered == list(range(covered[0], covered[-1] + 1))


def test_kill_9_loses_no_run_and_repeats_at_most_one_a_thread(nodes, receiver, location):
    jobs = [job(f"j{n}", f"{receiver.url}/?sleep=0.05", "@reboot") for n in range(45)]
    tick = job("tick", receiver.url, EVERY_SECOND)
    # On PostgreSQL a dead runner's claims last until their timeout is over.
    app = write_app(nodes.folder / "shop", [*jobs, tick], timeout=2)
    first = nodes.run(app, "--database", location, "--threads", 3)
    eventually(lambda: len(receiver.requests) >= 15)
    first.kill()
    write_app(app, [*(each | {"config": "0 0 30 2 *"} for each in jobs), tick], timeout=2)
    nodes.run(app, "--database", location)
    with Cron(location) as cron:
        eventually(lambda: len(receiver.of("tick")) > 1)
        assert_each_instant_is_sent_or_skipped(cron, receiver, "tick")
        eventually(lambda: all(run.finished_at for run in cron.history()))
    assert all(len({request.id for request in receiver.of(each["name"])}) == 1 for each in jobs)
    sent = Counter(request.id for request in receiver.requests)
    assert sent.total() - len(sent) <= 3


def test_a_slow_job_does_not_snowball_and_sigterm_lets_it_finish(nodes, receiver, location):
    slow = job("slow", f"{receiver.url}/services/jobs/a?hold=1", EVERY_SECOND)
    runner = nodes.run(write_app(nodes.folder / "shop", [slow]), "--database", location)
    runner.logged(r"skipped \(overlap\)")
    runner.process.terminate()
    runner.logged("Stopping")
    receiver.release.set()
    assert runner.process.wait(30) == 0
    with Cron(location) as cron:
        assert [run.state for run in cron.history() if run.attempts] == ["succeeded"]
        assert_each_instant_is_sent_or_skipped(cron, receiver, "slow")
    assert len(receiver.requests) == 1


def test_one_runner_from_first_start_to_restart(nodes, receiver):
    init = f"def init(cron):\n    cron.schedule('coded', '@daily', '{receiver.url}', {{'id': 1}})"
    jobs = [job("sync", f"{receiver.url}/services/jobs/a?status=500"), job("sync", receiver.url)]
    app = write_app(nodes.folder / "shop", jobs, {"server/core/_init.py": init}, secret="hush-hush")
    runner = nodes.run(app, env={"TZ": "Asia/Tokyo"})
    data = nodes.folder / "data"
    assert not any(path.stat().st_mode & 0o077 for path in [data, *data.iterdir()])
    second = nodes.start("run", app, "--port", 0)
    assert second.process.wait(30) == 1
    assert "Another runner is already using" in second.log

    with Cron(data, app="shop") as cron:
        assert {each.timezone for each in cron.schedules()} == {"Asia/Tokyo"}
        cron.pause("coded")
        cron.trigger("sync")
        cron.trigger("sync-2")
        runner.logged("shop/sync for .* failed: HTTP 500")
        eventually(lambda: len(receiver.of("sync")) == 2)
        eventually(lambda: all(run.finished_at for run in cron.history()))

        before = cron.schedules()
        write_app(app, [job("added", receiver.url), job("bad\nFORGED", receiver.url, "61 * * * *")])
        runner.logged(r"_production.json: job 2 'bad\\nFORGED'.*nothing was changed")
        assert cron.schedules() == before
        write_app(app, [job("added", receiver.url, EVERY_SECOND)])
        eventually(lambda: receiver.of("added"))

        assert runner.stop() == 0
        assert not cron.has_runner()
        assert nodes.run(app).token == runner.token
        assert cron.has_runner()
        states = {each.key: each.state for each in cron.schedules()}
        assert states == {"added": "scheduled", "coded": "paused"}
        assert "hush-hush" not in runner.log + repr(cron.history())
        assert runner.token not in runner.log


def test_a_bad_config_stops_the_start_before_anything_is_stored(nodes):
    good = write_app(nodes.folder / "good")
    bad = write_app(nodes.folder / "bad", [job("sync", "/services/jobs/absent")])
    runner = nodes.start("run", good, bad)
    assert runner.process.wait(30) == 1
    assert "job 1 'sync'" in runner.log
    assert not (nodes.folder / "data").exists()


def test_a_schedule_that_only_another_release_could_read_stops_nothing(nodes, receiver):
    with Cron(nodes.folder / "data", "shop") as cron:
        for key in ("kept", "mended", "removed", "paused"):
            cron.schedule(key, "0 9 * * *", receiver.url)
        with closing(sqlite3.connect(nodes.folder / "data" / "ledger.db")) as other, other:
            other.execute(
                """UPDATE jobs SET definition = replace(definition, '0 9 *', '0 99 *'),
                resolved = replace(resolved, '0 9 *', '0 99 *'), next_at = 1800"""
            )
        assert all([cron.remove("removed"), cron.pause("paused"), cron.resume("paused")])
        app = write_app(nodes.folder / "shop", [job("mended", receiver.url, EVERY_SECOND)])
        nodes.run(app).logged(r"shop/kept .*unreadable schedule")
        eventually(lambda: receiver.of("mended"))
        assert (cron.job("kept").state, "99" in cron.job("kept").description) == ("finished", True)


def test_a_starved_pool_is_reported_and_drops_nothing(nodes, receiver):
    jobs = [job(f"j{n}", f"{receiver.url}/?hold=1", "@reboot") for n in range(4)]
    runner = nodes.run(write_app(nodes.folder / "shop", jobs), "--threads", 3)
    runner.logged("3 thread.*raise --threads")
    assert len(receiver.requests) == 3
    assert 'cron_backlog_runs{state="pending"} 1.0' in runner.request("/metrics")[1]
    receiver.release.set()
    done = 'cron_runs_total{outcome="succeeded"} 4.0'
    eventually(lambda: done in runner.request("/metrics")[1])


def test_hung_urls_hold_up_no_other_job_and_a_crash_loses_no_alert(nodes, receiver):
    jobs = [job(f"j{n}", f"{receiver.url}/hung?hold=1", "@reboot", timeout=600) for n in range(80)]
    jobs.append(job("bad", f"{receiver.url}/?status=500", "@reboot", priority=0))
    alerts, pings = f"{receiver.url}/alert?hold=1", f"{receiver.url}/ping"
    app = write_app(nodes.folder / "shop", jobs, alert_url=alerts, ping_url=pings)
    runner = nodes.run(app)
    eventually(lambda: receiver.at("/alert") and receiver.at("/ping/fail"))
    eventually(lambda: len(receiver.at("/hung")) == 80)
    runner.kill()
    receiver.release.set()
    nodes.run(app)
    eventually(lambda: len(receiver.at("/alert")) == 2)
    assert len({(each.id, each.body["event"]) for each in receiver.at("/alert")}) == 1
    eventually(lambda: receiver.closed >= {request.port for request in receiver.requests})


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_is_verified(nodes):
    files, context = certificate(nodes.folder), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*files)
    with Receiver(context) as receiver:
        misnamed = receiver.url.replace("127.0.0.1", "localhost")
        jobs = [job("good", receiver.url, "@reboot"), job("bad", misnamed, "@reboot")]
        app = write_app(nodes.folder / "shop", jobs)
        runner = nodes.run(app, "-v", env={"SSL_CERT_FILE": str(files[0])})
        runner.logged("shop/good .* HTTP 200")
        runner.logged("shop/bad .* certificate verify failed")


def test_more_hung_calls_than_the_server_has_threads_hold_up_nothing(nodes):
    files = {"server/services/jobs/hung.py": "import time\ndef run(params): time.sleep(600)"}
    runner = nodes.run(write_app(nodes.folder / "shop", [], files, secret="s"), "--threads", "1")
    for number in range(80):
        with pytest.raises(OSError, match="timed out"):
            urlopen(f"http://{runner.address}/services/jobs/hung?secret=s&n={number}", timeout=0.03)
    eventually(lambda: runner.health()[0] == 200)


def test_a_hung_service_is_not_piled_upon_and_holds_up_nothing_else(nodes):
    files = {
        "server/services/jobs/hung.py": "import time\ndef run(params):\n"
        "    print('began', params['job']); time.sleep(600)",
        "server/services/jobs/quick.py": "def run(params): return 'Ok'",
    }
    jobs = [job(f"j{n}", "/services/jobs/hung", "@reboot", retries=1) for n in range(12)]
    app = write_app(nodes.folder / "shop", jobs, files, timeout=1, secret="s")
    runner = nodes.run(app)
    eventually(lambda: runner.log.count("attempt 2 failed") == 12)
    assert "attempt 2 failed: HTTP 503" in runner.log
    assert max(Counter(re.findall(r"began (j\d+)", runner.log)).values()) == 1
    assert runner.request("/services/jobs/quick?secret=s") == (200, "Ok")
    eventually(lambda: runner.health()[0] == 200)


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
def test_a_locked_database_and_a_full_disk_are_survived(nodes, receiver):
    tick = job("tick", receiver.url, EVERY_SECOND, misfire="all")
    runner = nodes.run(write_app(nodes.folder / "shop", [tick]))

    def recovers():
        since = time.time()
        eventually(lambda: any(request.instant > since for request in receiver.requests))
        eventually(lambda: runner.health()[0] == 200)

    recovers()
    other = sqlite3.connect(nodes.folder / "data" / "ledger.db", isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    eventually(lambda: runner.health()[1]["database"] == "failing")
    other.close()
    recovers()

    # No file can grow, or even be written: the log's too.
    process, unlimited = psutil.Process(runner.process.pid), psutil.RLIM_INFINITY
    process.rlimit(psutil.RLIMIT_FSIZE, (0, unlimited))
    eventually(lambda: runner.health()[0] == 503)
    process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
    recovers()

    with Cron(nodes.folder / "data") as cron:
        assert_each_instant_is_sent_or_skipped(cron, receiver, "tick")
    assert all(a.instant < b.instant for a, b in pairwise(receiver.requests))

    shutil.rmtree(nodes.folder / "data")
    eventually(lambda: runner.health()[1]["database"] == "failing")


def test_a_trickling_reply_times_out_and_is_retried_later(nodes, receiver):
    slow = job("slow", f"{receiver.url}/?endless=body", "@reboot", timeout=0.5, retries=1)
    runner = nodes.run(write_app(nodes.folder / "shop", [slow]))
    runner.logged("attempt 2 failed: timeout")
    with Cron(nodes.folder / "data") as cron:
        assert not cron.history()[0].triggered, "an @reboot run is not started by hand"
    first, second = receiver.requests
    assert (first.id, second.headers["Cron-Attempt"]) == (second.id, "2")
    assert second.arrived - first.arrived >= 2


def test_the_clock_jumps_a_day_ahead_and_back(nodes, receiver):
    ahead, day = nodes.folder / "ahead", 86400
    with_a_false_clock = (
        "import os, time; true_time = time.time;"
        f"time.time = lambda: true_time() + {day} * os.path.exists('ahead');"
        "import explainer.__main__"
    )
    app = write_app(nodes.folder / "shop", [job("tick", receiver.url, EVERY_SECOND)])
    nodes.run(app, command=[sys.executable, "-c", with_a_false_clock])
    ahead.touch()
    eventually(lambda: any(each.instant > each.arrived + day / 2 for each in receiver.requests))
    with Cron(nodes.folder / "data") as cron:
        assert sum(run.until is not None for run in cron.history()) == 1
    ahead.unlink()
    back = time.time()
    eventually(lambda: any(back < each.instant < back + day / 2 for each in receiver.requests))
    assert len({each.id for each in receiver.requests}) == len(receiver.requests)


def test_the_example_logs_a_line_and_answers_ok(nodes, location):
    app = shutil.copytree(EXAMPLE, nodes.folder / "hello")
    runner = nodes.run(app, "--env", "development", "--database", location)
    bearer = {"Authorization": f"Bearer {runner.token}"}
    assert runner.request("/api/jobs/test/trigger", {}, bearer)[0] == 200
    runner.logged("Hello from the test job")
    eventually(lambda: "succeeded" in runner.request("/api/history", headers=bearer)[1])
    assert runner.request("/services/jobs/test") == (200, "Ok")
    (listed,) = json.loads(runner.request("/api/jobs", headers=bearer)[1])
    assert "30 seconds" in listed["description"]


def test_a_refused_edit_shows_on_the_dashboard_until_it_is_mended(nodes, receiver):
    app = write_app(nodes.folder / "shop", [job("sync", receiver.url)])
    runner = nodes.run(app)
    signed_in = {"Authorization": f"Bearer {runner.token}"}
    write_app(app, [job("sync", receiver.url, "0 0 25 * * ?")])
    eventually(
        lambda: "out of range in the hour field" in runner.request("/", headers=signed_in)[1]
    )
    write_app(app, [job("sync", receiver.url)])
    eventually(lambda: "was refused" not in runner.request("/", headers=signed_in)[1])
