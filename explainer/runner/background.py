"""Base classes for the runner's threads: the planner, the request pools and the dispatcher."""

import threading
from abc import ABC, abstractmethod

from explainer.runner.logs import ThrottledWarning


class BackgroundThread(threading.Thread, ABC):
    """A thread whose `run` loops until `_stopping` is set, and waits on `_woken` while idle."""

    def __init__(self, name: str, stop_timeout: float | None = None) -> None:
        super().__init__(name=name, daemon=True)
        self._stop_timeout = stop_timeout
        self._stopping, self._woken = False, threading.Event()
        self._warn = ThrottledWarning()

    def wake(self) -> None:
        """Tell the thread that there may be work. Safe to call from any thread."""
        self._woken.set()

    def begin_stopping(self) -> None:
        self._stopping = True
        self.wake()

    def stop(self) -> None:
        """Stop taking new work, and wait for the current work to finish."""
        self.begin_stopping()
        self.join(self._stop_timeout)

    @abstractmethod
    def health(self) -> dict[str, bool]:
        """Return this thread's entries for `/healthz`: True for each part that works."""


class RunExecutor(BackgroundThread):
    """A thread that gets the ready runs sent, by itself or through workers."""

    @abstractmethod
    def why_runs_wait(self) -> str:
        """Return the cause, and any remedy, to log when a ready run has waited for seconds."""
