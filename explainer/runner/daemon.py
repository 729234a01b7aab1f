"""`cron-explainer run`: one process with the planner, an executor and the web server."""

import os
import secrets
import signal
import time
from contextlib import ExitStack
from pathlib import Path
from queue import Empty, SimpleQueue

from msgspec import Struct

from explainer.runner.alerts.sender import MAX_CONCURRENT_NOTICES, NoticeSender
from explainer.runner.background import BackgroundThread, RunExecutor
from explainer.runner.config.folders import AppFolder, app_folders, crash_report
from explainer.runner.config.rollout import suspend_absent_apps
from explainer.runner.config.watcher import ConfigWatcher
from explainer.runner.control import Cron
from explainer.runner.delivery.pool import RequestPool
from explainer.runner.delivery.sender import RunSender
from explainer.runner.errors import RunnerError, require_cluster_extra
from explainer.runner.ledger import (
    history,
    jobs,
    notices,
    open_ledger,
    queue,
    runs,
    settings,
    sqlite_file,
)
from explainer.runner.ledger.database import Database
from explainer.runner.ledger.nodes import Heartbeat
from explainer.runner.ledger.sqlite import lock_for_runner
from explainer.runner.logs import ThrottledWarning, log
from explainer.runner.planning.instants import build_timetable_or_empty
from explainer.runner.planning.planner import Planner
from explainer.runner.web import create_app
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.server import listen, own_address, serve

PRUNE_EVERY = 60


class RunOptions(Struct, frozen=True, kw_only=True):
    apps: tuple[Path, ...]
    env: str
    host: str
    port: int
    prefix: str
    data: Path
    threads: int
    database: str | None
    broker: str | None
    reveal: bool


def run(options: RunOptions) -> None:
    """Start the job runner and its web server, and block until SIGTERM or Ctrl-C.

    Invalid options and configs raise an error before any job is changed.
    """
    stopping = _StopSignal()
    folders = app_folders(options.apps)
    watcher = ConfigWatcher(folders, options.env, cluster=bool(options.broker))
    location = options.database or options.data
    if options.broker and sqlite_file(location):
        raise RunnerError(
            "--broker needs a ledger that workers can share: --database postgresql://"
        )
    with ExitStack() as stack:
        if file := sqlite_file(location):
            stack.enter_context(lock_for_runner(file))
        listener = stack.enter_context(listen(options.host, options.port))
        address = own_address(listener)
        database = open_ledger(location)
        stack.callback(database.close)
        # Alerts that are unsent at shutdown stay in the ledger, so there is no need to wait.
        notifier = RequestPool(NoticeSender(database), MAX_CONCURRENT_NOTICES, stop_timeout=1)
        executor = _executor(database, options, address, notifier)
        token = _load_or_create_token(database, options.data / "token")
        if not database.shared:
            _recover_after_restart(database, list(folders))
        watcher.start(database)
        for folder in folders.values():
            _run_init(folder, database, options.reveal)
        _trigger_reboot_jobs(database, list(folders))

        planner = Planner(database, executor, notifier)
        context = RunnerContext(
            database=database,
            folders=folders,
            refusals=watcher.refusals,
            token=token,
            port=listener.getsockname()[1],
            development=options.env == "development",
            reveal=options.reveal,
            sends_runs=not options.broker,
            wake=executor.wake,
            health=lambda: planner.health() | executor.health(),
        )
        application = create_app(context)
        heartbeat = Heartbeat(database, "planner")
        heartbeat.beat()
        stack.callback(heartbeat.stop)
        for part in (notifier, executor, planner):
            part.start()
            stack.callback(part.stop)
        # The server is never stopped: a run that is finishing may be calling one of its services.
        serve(application, listener, options.threads, options.prefix)
        log.info("Running on %s; the token is in %s", address, options.data.absolute() / "token")
        _run_housekeeping(database, watcher, heartbeat, stopping)
        log.info("Stopping; running deliveries will finish first")


class _StopSignal:
    def __init__(self) -> None:
        # Unlike setting an Event, putting in this queue is safe inside a signal handler.
        self._signals: SimpleQueue[int] = SimpleQueue()
        signal.signal(signal.SIGINT, self._receive)
        signal.signal(signal.SIGTERM, self._receive)

    def _receive(self, number: int, _: object) -> None:
        if number == signal.SIGINT:
            signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C does not wait.
        self._signals.put(number)

    def wait(self, seconds: float) -> bool:
        try:
            return bool(self._signals.get(timeout=seconds))
        except Empty:
            return False


def _executor(
    database: Database, options: RunOptions, address: str, notifier: BackgroundThread
) -> RunExecutor:
    """Return the thread that gets the jobs' requests sent: by workers if there is a broker.

    Without one, this process sends them. `address` is its own base URL, for jobs with a relative
    URL, and `notifier` is the thread to wake for alerts.
    """
    if options.broker:
        with require_cluster_extra("A broker"):
            from explainer.runner.delivery.cluster import BrokerDispatcher

        return BrokerDispatcher(database, options.broker)
    return RequestPool(RunSender(database, address, notifier.wake), options.threads)


def _load_or_create_token(database: Database, file: Path) -> str:
    """Return the token for the dashboard and the API, and write it to `file`.

    A single runner reads the token from that file; delete the file to rotate it. A cluster shares
    one token through the database.
    """
    try:
        kept = file.read_text().strip() if file.exists() else ""
        token = kept or secrets.token_urlsafe(32)
        with database.write() as ledger:
            if database.shared:
                token = settings.get_or_create(ledger, "token", token)
            else:
                settings.overwrite(ledger, "token", token)
        if token != kept:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = file.with_name(f".{file.name}.{os.getpid()}")
            draft.touch(mode=0o600)
            draft.write_text(f"{token}\n")
            draft.replace(file)
        elif file.stat().st_mode & 0o077:
            file.chmod(0o600)
    except OSError as error:
        raise RunnerError(f"Cannot keep the token in {file}: {error.strerror}") from None
    return token


def _recover_after_restart(database: Database, apps: list[str]) -> None:
    """Queue again the runs and alerts that the previous runner process left unfinished.

    It also stores the machine's time zone, and disables the jobs of config files whose app is not
    in `apps`. Use it only for a single runner on SQLite.
    """
    with database.write() as ledger:
        settings.overwrite(ledger, "default_zone", settings.machine_zone())
        notices.make_all_due(ledger)
        if interrupted := queue.reclaim(ledger, float("inf")):
            log.warning("Repeating %d run(s) that the last runner left unfinished", interrupted)
    suspend_absent_apps(database, apps)


def _run_init(folder: AppFolder, database: Database, reveal: bool) -> None:
    """Call `init(cron)` in the app's `_init.py`, if it has one.

    A failure is only logged, with likely credentials masked unless `reveal` is set.
    """
    if not folder.init_file.is_file():
        return
    try:
        if init := getattr(folder.module(folder.init_file), "init", None):
            init(Cron(database, folder.name))
    except (Exception, SystemExit):
        report = crash_report(database, folder.name, reveal=reveal)
        log.error("%s failed; the jobs run without it: %s", folder.init_file, report)


def _trigger_reboot_jobs(database: Database, apps: list[str]) -> None:
    with database.write() as ledger:
        for stored in jobs.lock_without_next_instant(ledger):
            ours = stored.job.app in apps or not database.shared
            if ours and build_timetable_or_empty(stored.job).runs_at_start:
                runs.record_trigger(ledger, stored.id, stored.job, by_hand=False)


def _run_housekeeping(
    database: Database, watcher: ConfigWatcher, heartbeat: Heartbeat, stopping: _StopSignal
) -> None:
    """Until the runner stops: send heartbeats, reload changed configs and prune the history."""
    warn, prune_at, pruned_up_to = ThrottledWarning(), time.monotonic() + 5, 0
    while not stopping.wait(1):
        try:
            heartbeat.beat()
            watcher.poll()
            if time.monotonic() > prune_at:
                prune_at = time.monotonic() + PRUNE_EVERY
                newest = history.newest_run(database)
                if newest - pruned_up_to >= 1000:
                    history.prune(database)
                    pruned_up_to = newest
        except Exception as error:  # The jobs go on even if housekeeping fails.
            warn.log_error("Cannot load configs or prune history just now: %s", error)
