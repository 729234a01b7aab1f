"""The planner's thread. Instants are whole seconds, so it looks at the ledger on each second."""

import time

from explainer.runner.background import Background
from explainer.runner.errors import LedgerError
from explainer.runner.ledger import Database, runs
from explainer.runner.logs import Nag, log
from explainer.runner.planning.planner import CLOCK_CORRECTION, plan, return_from_the_future

STARVED_AFTER = 3.0
STALLED_AFTER = 5.0


class Ticker(Background):
    def __init__(
        self, database: Database, executor: Background, notifier: Background, advice: str
    ) -> None:
        """`executor` sends runs and `notifier` alerts. `advice` is logged when runs must wait."""
        super().__init__("planner")
        self._database, self._executor, self._notifier = database, executor, notifier
        self._advice, self._nag_starved = advice, Nag()
        self._last_now = float("inf")
        self._progress_at = time.monotonic()
        self._trouble: Exception | None = None

    def health(self) -> dict[str, bool]:
        """A tick waits for nothing but the database, so a stall counts against that too."""
        stalled = time.monotonic() - self._progress_at > STALLED_AFTER
        return {
            "planner": self.is_alive() and not stalled and not self._trouble,
            "database": not stalled and not isinstance(self._trouble, LedgerError),
        }

    def run(self) -> None:
        running_since = self._database.now()
        while not self._stopping:
            began = self._database.now()
            try:
                self._tick(running_since)
            except Exception as error:  # Whatever went wrong, the next tick starts afresh.
                self._nag.about("Cannot plan, and will try again: %s", error)
                self._trouble = error
            else:
                if self._trouble:
                    log.info("Planning again")
                self._trouble, self._progress_at = None, time.monotonic()
            self._woken.wait(min(max(int(began) + 1.0005 - self._database.now(), 0), 1))

    def _tick(self, running_since: float) -> None:
        database = self._database
        database.check_still_there()
        outlook, now = runs.outlook(database), database.now()
        if now < self._last_now - CLOCK_CORRECTION:
            return_from_the_future(database)
        self._last_now = now
        ready = outlook.ready_since is not None
        if outlook.next_instant is not None and outlook.next_instant <= now:
            ready |= plan(database, running_since) > 0
        if outlook.first_lease_end is not None and outlook.first_lease_end < now:
            with database.write(durable=False) as ledger:
                if lost := runs.reclaim(ledger, now):
                    log.warning("Handing out again %d run(s) whose worker is gone", lost)
            ready = True
        if ready:
            self._executor.wake()
        if outlook.first_notice_due is not None and outlook.first_notice_due <= now:
            self._notifier.wake()
        if (waited := now - max(outlook.ready_since or now, running_since)) > STARVED_AFTER:
            self._nag_starved("A run has been waiting for %d s: %s", waited, self._advice)
