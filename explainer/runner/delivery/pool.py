"""Sends what the ledger has ready, with as many requests under way as that needs.

One event loop holds all the requests, so one that hangs costs only a socket. The ledger is used
from a second thread, so a slow database delays no request that is under way.
"""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from heapq import merge
from itertools import islice
from typing import Generic, Protocol, TypeVar

from explainer.runner.background import Executor
from explainer.runner.delivery.client import Client
from explainer.runner.delivery.lane import STEP_SECONDS, Lane

Task = TypeVar("Task")
Result = TypeVar("Result")
LEDGER_RETRY_SECONDS = 0.5
REFILL_SECONDS = 0.25
"""The ledger lists only the front of a long queue, so an emptied lane asks again this often."""


class Work(Protocol[Task, Result]):
    def ready(self) -> list[tuple[int, str]]:
        """The id and the server of each task that can start, the most urgent first."""

    def exchange(self, done: list[tuple[Task, Result]], ids: list[int]) -> dict[int, Task]:
        """Records results and claims tasks in one commit, skipping any that another node has."""

    async def attempt(self, task: Task, client: Client) -> Result:
        """It must not raise."""


class Pool(Executor, Generic[Task, Result]):
    def __init__(self, work: Work[Task, Result], cap: int, stop_timeout: float | None = None):
        super().__init__("requests", stop_timeout)
        self._work, self._cap = work, cap
        self._loop = asyncio.new_event_loop()
        # Names are looked up on these threads, and one that hangs must not hold up the others.
        self._loop.set_default_executor(ThreadPoolExecutor(cap, "look-up"))
        self._ledger_thread = ThreadPoolExecutor(1, "ledger")
        self._changed = asyncio.Event()
        self._lanes: dict[str, Lane] = {}
        self._sending: set[asyncio.Task[None]] = set()
        self._done: list[tuple[Task, Result]] = []
        self._should_look = self._has_emptied_lane = False
        self._looked_at = self._short_of_room_at = float("-inf")
        self._last_idle = time.monotonic(), time.process_time()

    def wake(self) -> None:
        self._should_look = True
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
        async with Client() as client:
            while self._sending or self._done or not self._stopping:
                self._changed.clear()
                try:
                    if not await self._step(client):
                        await self._rest()
                except Exception as error:  # Results wait here until the ledger takes them.
                    self._nag.about("Cannot use the ledger, and will try again: %s", error)
                    if self._stopping and not self._sending:
                        return
                    await asyncio.sleep(LEDGER_RETRY_SECONDS)
                    self._should_look = True

    async def _rest(self) -> None:
        """Waits for a wake, a finished request, or the time when a full lane may have room."""
        if not self._has_waiting():
            await self._changed.wait()
            self._last_idle = time.monotonic(), time.process_time()
        elif len(self._sending) < self._cap:
            timer = self._loop.call_later(STEP_SECONDS, self._changed.set)
            await self._changed.wait()
            timer.cancel()
        else:
            await self._changed.wait()

    async def _step(self, client: Client) -> bool:
        """Records results and starts ready tasks; returns whether there was anything to do."""
        in_thread, work = self._loop.run_in_executor, self._work
        if self._has_emptied_lane and time.monotonic() - self._looked_at > REFILL_SECONDS:
            self._should_look = True
        if self._should_look and not self._stopping:
            self._should_look = self._has_emptied_lane = False
            self._line_up(await in_thread(self._ledger_thread, work.ready))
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
            self._should_look = True  # A task may have been waiting for one that is now done.
        return True

    def _has_waiting(self) -> bool:
        return any(lane.waiting for lane in self._lanes.values())

    def _line_up(self, ready: list[tuple[int, str]]) -> None:
        now, old = time.monotonic(), self._lanes
        self._looked_at = now
        for lane in old.values():
            lane.waiting.clear()
        self._lanes = {server: lane for server, lane in old.items() if lane.under_way}
        for rank, (task_id, server) in enumerate(ready):
            if server not in self._lanes:
                self._lanes[server] = Lane(now)
            self._lanes[server].waiting.append((rank, task_id))

    def _pick(self) -> dict[int, Lane]:
        """The most urgent tasks for which both their lane and the pool have room."""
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

    async def _send(self, task: Task, client: Client, lane: Lane, ticket: object) -> None:
        try:
            result = await self._work.attempt(task, client)
            self._done.append((task, result))
        finally:
            lane.end(ticket, time.monotonic())
            self._sending.discard(asyncio.current_task())
            self._changed.set()
