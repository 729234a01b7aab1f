"""What the runner's benchmarks share: a quick receiver, the APScheduler baseline, and bursts."""

import asyncio
import json
import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from urllib.request import urlopen

from tests.runner.processes import job, write_app
from tests.runner.servers import eventually

SELF = [sys.executable, "-m", "benchmarks.runner_rig"]
arrivals: list[float] = []


class Sink(asyncio.Protocol):
    """Notes when each POST arrives; a GET takes the notes. It costs little of the shared CPU."""

    delay = 0.0

    def connection_made(self, transport):
        self.transport, self.buffer = transport, b""

    def data_received(self, data):
        self.buffer += data
        if self.buffer.startswith(b"GET"):
            self.answer(json.dumps(arrivals).encode())
            arrivals.clear()
        elif self.buffer.endswith(b"}"):
            arrivals.append(time.time())
            if self.delay:
                asyncio.get_running_loop().call_later(self.delay, self.answer)
            else:
                self.answer()

    def answer(self, body=b"Ok"):
        self.buffer = b""
        self.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))


async def receive(delay):
    Sink.delay = float(delay)
    server = await asyncio.get_running_loop().create_server(Sink, "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/services/jobs/a", flush=True)
    await server.serve_forever()


def post(url, name):
    pool.request("POST", url, json={"job": name, "app": "shop", "secret": "s"})


def run_apscheduler(url, count, seconds, threads):
    import urllib3
    from apscheduler.executors.pool import ThreadPoolExecutor
    from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
    from apscheduler.schedulers.background import BackgroundScheduler

    global pool
    pool = urllib3.PoolManager(maxsize=int(threads), retries=False)
    scheduler = BackgroundScheduler(
        jobstores={"default": SQLAlchemyJobStore(f"sqlite:///apscheduler-{count}.db")},
        executors={"default": ThreadPoolExecutor(int(threads))},
        job_defaults={"misfire_grace_time": None},
        timezone="UTC",
    )
    scheduler.start(paused=True)
    for number in range(int(count)):
        scheduler.add_job(post, "cron", args=(url, f"j{number}"), second=seconds)
    scheduler.resume()
    print("ready", flush=True)
    time.sleep(3600)


@dataclass
class Result:
    p50: float
    p99: float
    cpu: float

    def __str__(self):
        return f"p50 {self.p50:5.0f} ms  p99 {self.p99:5.0f} ms  CPU {self.cpu:.2f} ms a run"


def cpu_seconds(processes):
    total = 0.0
    for process in processes:
        if sys.platform == "linux":
            # The process's own CPU clock; psutil's reading moves in steps of 10 ms.
            with suppress(OSError):
                total += time.clock_gettime(~process.pid << 3 | 2)
        else:
            total += sum(process.cpu_times()[:2])
    return total


def start_rig(nodes, *arguments):
    """Starts the receiver or APScheduler in a process of its own."""
    return nodes.start(*arguments, command=SELF, env={"PYTHONPATH": sys.path[0]})


class Race:
    """Ours and APScheduler take turns, `turn` seconds each, so that both meet the same noise."""

    def __init__(self, nodes, count, turn, baseline_threads=3, reply_seconds=0):
        self.count, self.turn = count, turn
        self.url = start_rig(nodes, "receive", reply_seconds).logged(r"http\S+")[0]
        seconds = f"{turn}/{2 * turn}"
        self.baseline = start_rig(nodes, "apscheduler", self.url, count, seconds, baseline_threads)
        jobs = [job(f"j{n}", self.url, f"0/{2 * turn} * * * * ?") for n in range(count)]
        self.app = write_app(nodes.folder / "shop", jobs, secret="s")

    def run(self, our_processes, bursts=5):
        """The median burst of ours and of the baseline. `our_processes` lists those to charge."""
        eventually(lambda: "ready" in self.baseline.log, timeout=120)
        first = (int(time.time() + self.turn) // (2 * self.turn) + 1) * 2 * self.turn
        sides = (our_processes, []), (self.baseline.family, [])
        for number in range(6 * bursts):
            processes, results = sides[number % 2]
            if burst := self._burst(first + number * self.turn, processes):
                results.append(burst)
            if all(len(results) >= bursts for _, results in sides):
                break
        else:
            sys.exit("Too many bursts overran their turn; is the machine busy?")
        return [
            Result(*(median(figures) for figures in zip(*results, strict=True)))
            for _, results in sides
        ]

    def _burst(self, instant, processes):
        time.sleep(max(instant - 0.3 - time.time(), 0))
        self._take()
        before = cpu_seconds(processes())
        time.sleep(max(instant + self.turn - 0.6 - time.time(), 0))
        cpu = cpu_seconds(processes()) - before
        late = sorted(1000 * (arrived - instant) for arrived in self._take())
        if len(late) != self.count:
            return None  # A burst overran its turn, so the two sides are mixed.
        return late[len(late) // 2], late[len(late) * 99 // 100 - 1], 1000 * cpu / self.count

    def _take(self):
        with urlopen(self.url) as reply:
            return json.load(reply)


def report(title, ours, baseline):
    print(f"{title} (load average {os.getloadavg()[0]:.1f})")
    print(f"  ours         {ours}\n  APScheduler  {baseline}")
    print(f"  ratio        p99 {ours.p99 / baseline.p99:.2f}  CPU {ours.cpu / baseline.cpu:.2f}")


if __name__ == "__main__":
    if sys.argv[1] == "receive":
        asyncio.run(receive(sys.argv[2]))
    else:
        run_apscheduler(*sys.argv[2:])
