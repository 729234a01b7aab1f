"""What the planner, the pools and the dispatcher share: each has a thread of its own."""

import threading
from abc import ABC, abstractmethod

from explainer.runner.logs import Nag


class Background(threading.Thread, ABC):
    """Its `run` loops until `_stopping` is set, and waits on `_woken` when there is no work."""

    def __init__(self, name: str, stop_timeout: float | None = None) -> None:
        super().__init__(name=name, daemon=True)
        self._stop_timeout = stop_timeout
        self._stopping, self._woken = False, threading.Event()
        self._nag = Nag()

    def wake(self) -> None:
        """There may be work. Any thread can call this."""
        self._woken.set()

    def begin_stopping(self) -> None:
        self._stopping = True
        self.wake()

    def stop(self) -> None:
        """Starts nothing more, and waits for the work under way."""
        self.begin_stopping()
        self.join(self._stop_timeout)

    @abstractmethod
    def health(self) -> dict[str, bool]:
        """Its entries in `/healthz`."""


class Executor(Background):
    """A thread that gets the ready runs sent, by itself or through workers."""

    @abstractmethod
    def why_runs_wait(self) -> str:
        """Return the cause, and any remedy, to log when a ready run has waited for seconds."""
