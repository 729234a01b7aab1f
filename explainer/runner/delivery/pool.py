"""Sends the ledger's ready tasks concurrently, with a limit for each server and one in total.

All requests share one event loop, so a hung request costs only a socket. Database calls run on a
second thread, so a slow database delays no request that has started.
"""

import asyncio
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from heapq import merge
from itertools import islice
from typing import Generic, Protocol, TypeVar

from explainer.runner.background import RunExecutor
from explainer.runner.delivery.client import HttpClient

Task = TypeVar("Task")
Result = TypeVar("Result")
LEDGER_RETRY_SECONDS = 0.5
REFILL_SECONDS = 0.25
"""The ledger lists only the front of a long queue, so an emptied lane asks again this often."""
WIDTH_STEP = 4
STEP_SECONDS = 0.005
QUICK_SERVER_WIDTH = 12
"""With this many at once, several results share one commit, which saves much CPU."""
MAX_WIDTH = 64
SLOW_SECONDS = 0.25
SURELY_SLOW_SECONDS = 2.0


class ServerLane:
    """The tasks that wait for one server, and the limit on concurrent requests to it.

    A quick server needs few connections, and an overloaded one gains nothing from more. So the
    limit grows past `QUICK_SERVER_WIDTH` only while the server answers nothing. A request that
    hangs stops counting against the limit. Times are `time.monotonic()` values.
    """

    def __init__(self, now: float) -> None:
        self.waiting: deque[tuple[int, int]] = deque()
        """Each ready task's rank by urgency across all lanes, and its id."""
        self.in_flight: dict[object, float] = {}
        self._width = WIDTH_STEP
        self._answered_at = self._changed_at = now
        self._slow_before = float("-inf")

    def room(self, now: float) -> int:
        """Return how many more requests may start now."""
        is_silent = now - self._answered_at > SLOW_SECONDS
        patience = SLOW_SECONDS if is_silent else SURELY_SLOW_SECONDS
        self._slow_before = max(self._slow_before, now - patience)
        counted = sum(started > self._slow_before for started in self.in_flight.values())
        if counted >= self._width and now - self._changed_at >= STEP_SECONDS:
            self._width, self._changed_at = min(self._width + WIDTH_STEP, MAX_WIDTH), now
        return max(self._width - counted, 0)

    def start(self, task: object, now: float) -> None:
        self.in_flight[task] = self._changed_at = now

    def end(self, task: object, now: float) -> None:
        self._answered_at = self._changed_at = now
        if self._width < QUICK_SERVER_WIDTH:
            self._width += 1
        # A request that started well before this one is slow itself, not queued at the server.
        self._slow_before = max(self._slow_before, self.in_flight.pop(task) - SLOW_SECONDS)


class PoolWork(Protocol[Task, Result]):
    """Where a pool gets its tasks, and how it sends them and records the results."""

    def ready(self) -> list[tuple[int, str]]:
        """Return the id and server of tasks that can start, most urgent first."""

    def exchange(self, done: list[tuple[Task, Result]], ids: list[int]) -> dict[int, Task]:
        """Record the results in `done` and reserve the tasks `ids`, in one transaction.

        Returns the reserved tasks by id, leaving out any that another process took first.
        """

    async def attempt(self, task: Task, client: HttpClient) -> Result:
        """Send one task. This must not raise."""


class RequestPool(RunExecutor, Generic[Task, Result]):
    def __init__(self, work: PoolWork[Task, Result], cap: int, stop_timeout: float | None = None):
        super().__init__("requests", stop_timeout)
        self._work, self._cap = work, cap
        self._loop = asyncio.new_event_loop()
        # These threads resolve host names. With one for each request, a hung look-up blocks none.
        self._loop.set_default_executor(ThreadPoolExecutor(cap, "look-up"))
        self._ledger_thread = ThreadPoolExecutor(1, "ledger")
        self._changed = asyncio.Event()
        self._lanes: dict[str, ServerLane] = {}
        self._sending: set[asyncio.Task[None]] = set()
        self._done: list[tuple[Task, Result]] = []
        self._should_query = self._has_emptied_lane = False
        self._queried_at = self._short_of_room_at = float("-inf")
        self._last_idle = time.monotonic(), time.process_time()

    def wake(self) -> None:
        self._should_query = True
        with suppress(RuntimeError):  # The pool has stopped.
            self._loop.call_soon_threadsafe(self._changed.set)

    def health(self) -> dict[str, bool]:
        return {"threads": self.is_alive()}

    def why_runs_wait(self) -> str:
        now, (idle_at, cpu_when_idle) = time.monotonic(), self._last_idle
        has_spare_cpu = time.process_time() - cpu_when_idle < (now - idle_at) / 2
        if now - self._short_of_room_at < 2 and has_spare_cpu:
            return f"all {self._cap} thread(s) are waiting for replies; raise --threads"
        return "there is a backlog, which goes out as fast as the runner and its servers can go"

    def run(self) -> None:
        with closing(self._loop), self._ledger_thread:
            self._loop.run_until_complete(self._send_until_stopped())

    async def _send_until_stopped(self) -> None:
        async with HttpClient() as client:
            while self._sending or self._done or not self._stopping:
                self._changed.clear()
                try:
                    if not await self._step(client):
                        await self._wait_for_work()
                except Exception as error:  # Results wait here until the ledger takes them.
                    self._warn.log_error("Cannot use the ledger, and will try again: %s", error)
                    if self._stopping and not self._sending:
                        return
                    await asyncio.sleep(LEDGER_RETRY_SECONDS)
                    self._should_query = True

    async def _wait_for_work(self) -> None:
        """Wait for a call of `wake`, a finished request, or the time to retry a busy server."""
        if not self._has_waiting():
            await self._changed.wait()
            self._last_idle = time.monotonic(), time.process_time()
        elif len(self._sending) < self._cap:
            timer = self._loop.call_later(STEP_SECONDS, self._changed.set)
            await self._changed.wait()
            timer.cancel()
        else:
            await self._changed.wait()

    async def _step(self, client: HttpClient) -> bool:
        """Records results and starts ready tasks; returns whether there was anything to do."""
        in_thread, work = self._loop.run_in_executor, self._work
        if self._has_emptied_lane and time.monotonic() - self._queried_at > REFILL_SECONDS:
            self._should_query = True
        if self._should_query and not self._stopping:
            self._should_query = self._has_emptied_lane = False
            self._fill_lanes(await in_thread(self._ledger_thread, work.ready))
        picked, done = {} if self._stopping else self._pick(), self._done[:]
        if not (picked or done):
            return False
        claimed = await in_thread(self._ledger_thread, work.exchange, done, list(picked))
        del self._done[: len(done)]
        for task_id, lane in picked.items():
            if task_id in claimed:
                ticket = object()
                lane.start(ticket, time.monotonic())
                sending = self._loop.create_task(self._send(claimed[task_id], client, lane, ticket))
                self._sending.add(sending)
        if done and not self._has_waiting():
            self._should_query = True  # A task may have been waiting for one that is now done.
        return True

    def _has_waiting(self) -> bool:
        return any(lane.waiting for lane in self._lanes.values())

    def _fill_lanes(self, ready: list[tuple[int, str]]) -> None:
        now, old = time.monotonic(), self._lanes
        self._queried_at = now
        for lane in old.values():
            lane.waiting.clear()
        self._lanes = {server: lane for server, lane in old.items() if lane.in_flight}
        for rank, (task_id, server) in enumerate(ready):
            if server not in self._lanes:
                self._lanes[server] = ServerLane(now)
            self._lanes[server].waiting.append((rank, task_id))

    def _pick(self) -> dict[int, ServerLane]:
        """Dequeue the most urgent tasks that fit both the pool's limit and their server's limit.

        Returns each task's id with the queue of its server.
        """
        now, free = time.monotonic(), self._cap - len(self._sending)
        offers = [
            [(rank, task_id, lane) for rank, task_id in islice(lane.waiting, lane.room(now))]
            for lane in self._lanes.values()
            if free and lane.waiting
        ]
        picked = {task_id: lane for _, task_id, lane in islice(merge(*offers), free)}
        for lane in picked.values():
            lane.waiting.popleft()
            self._has_emptied_lane |= not lane.waiting
        if len(picked) == free:
            self._short_of_room_at = now
        return picked

    async def _send(self, task: Task, client: HttpClient, lane: ServerLane, ticket: object) -> None:
        try:
            result = await self._work.attempt(task, client)
            self._done.append((task, result))
        finally:
            lane.end(ticket, time.monotonic())
            self._sending.discard(asyncio.current_task())
            self._changed.set()
