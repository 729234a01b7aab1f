"""The planner's thread. Instants are whole seconds, so it looks at the ledger on each second."""

import threading
import time
from collections.abc import Callable
from typing import Protocol

from explainer.runner.errors import LedgerError
from explainer.runner.ledger import Database, runs
from explainer.runner.logs import Nag, log
from explainer.runner.planning.planner import CLOCK_CORRECTION, plan, return_from_the_future

STARVED_AFTER = 3.0
STALLED_AFTER = 5.0


class Executor(Protocol):
    """Who delivers the runs that are ready: a pool in this process, or Celery workers."""

    advice: str
    """What to do when runs have to wait."""

    def start(self) -> None: ...

    def wake(self) -> None:
        """Some runs may be ready."""

    def stop(self) -> None:
        """Returns when this process's running deliveries have finished."""

    def health(self) -> dict[str, bool]: ...


class Ticker:
    def __init__(
        self, database: Database, executor: Executor, on_notice: Callable[[], None]
    ) -> None:
        self._on_notice = on_notice
        self._database = database
        self._executor = executor
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="planner", daemon=True)
        self._running_since = 0.0
        self._last_now = float("inf")
        self._progress_at = time.monotonic()
        self._trouble: Exception | None = None
        self._nag_trouble, self._nag_starved = Nag(), Nag()

    def start(self) -> None:
        self._running_since = self._database.now()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def health(self) -> dict[str, bool]:
        """A tick waits for nothing but the database, so a stall counts against that too."""
        stalled = time.monotonic() - self._progress_at > STALLED_AFTER
        return {
            "planner": self._thread.is_alive() and not stalled and not self._trouble,
            "database": not stalled and not isinstance(self._trouble, LedgerError),
        }

    def _run(self) -> None:
        wait = 0.0
        while not self._stopping.wait(wait):
            began = self._database.now()
            try:
                self._tick()
            except Exception as error:  # Whatever went wrong, the next tick starts afresh.
                trace = not isinstance(error, LedgerError)
                self._nag_trouble("Cannot plan, and will try again: %s", error, trace=trace)
                self._trouble = error
            else:
                if self._trouble:
                    log.info("Planning again")
                self._trouble, self._progress_at = None, time.monotonic()
            wait = min(max(int(began) + 1.0005 - self._database.now(), 0), 1)

    def _tick(self) -> None:
        database = self._database
        database.check_still_there()
        outlook, now = runs.outlook(database), database.now()
        if now < self._last_now - CLOCK_CORRECTION:
            return_from_the_future(database)
        self._last_now = now
        ready = outlook.ready_since is not None
        if outlook.next_instant is not None and outlook.next_instant <= now:
            ready |= plan(database, self._running_since) > 0
        if outlook.first_lease_end is not None and outlook.first_lease_end < now:
            with database.write(durable=False) as ledger:
                if lost := runs.reclaim(ledger, now):
                    log.warning("Handing out again %d run(s) whose worker is gone", lost)
            ready = True
        if ready:
            self._executor.wake()
        if outlook.first_notice_due is not None and outlook.first_notice_due <= now:
            self._on_notice()
        self._report_waiting(outlook, now)

    def _report_waiting(self, outlook: runs.Outlook, now: float) -> None:
        if outlook.ready_since is not None:
            waited = now - max(outlook.ready_since, self._running_since)
            if waited > STARVED_AFTER:
                advice = self._executor.advice
                self._nag_starved("A run has been waiting for %d s: %s", waited, advice)
