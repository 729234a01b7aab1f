"""Sends runs from Celery workers.

A broker message only tells the workers that runs are ready. Every worker gets every message, and
then claims runs from the ledger. So a lost message costs a second, and a busy worker delays no
other.
"""

import secrets
import signal
import ssl
import time
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from celery import Celery, signals
from kombu.common import Broadcast

from explainer.runner.background import RunExecutor
from explainer.runner.delivery.pool import RequestPool
from explainer.runner.delivery.sender import RunSender
from explainer.runner.errors import LedgerError, RunnerError
from explainer.runner.ledger import Database, nodes, open_ledger, settings
from explainer.runner.logs import log
from explainer.runner.redaction import mask_passwords

TASK = "cron-explainer.deliver"
SILENT_SECONDS = 5.0
_SCHEMES = ("redis://", "rediss://", "redis+socket://", "amqp://", "amqps://")


def _add_tls_verification(broker: str) -> str:
    """Add certificate checks to a `rediss://` URL, unless it has its own options for them.

    Kombu accepts any certificate by default. The checks go in the URL because an `ssl_` option
    there replaces the whole `broker_use_ssl` setting.
    """
    if not broker.startswith("rediss://"):
        return broker
    address, _, query = broker.partition("?")
    given = dict(parse_qsl(query))
    is_off = given.get("ssl_cert_reqs", "").lower() in ("none", "cert_none")
    defaults = {"ssl_cert_reqs": "required", "ssl_check_hostname": str(not is_off)}
    return f"{address}?{urlencode(defaults | given)}"


def _celery(broker: str, database: Database) -> Celery:
    if not broker.startswith(_SCHEMES):
        raise RunnerError("The broker URL must start with redis:// or rediss://")
    if not database.shared:
        raise RunnerError(
            "A broker needs a ledger that workers can share: --database postgresql://"
        )
    with database.write() as ledger:
        # Two ledgers may use one broker.
        queue = settings.get_or_create(ledger, "queue", f"cron-explainer-{secrets.token_hex(4)}")
    app = Celery("cron-explainer", set_as_current=False)
    if broker.startswith("amqps://"):
        app.conf.broker_use_ssl = {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": None}
    url = _add_tls_verification(broker)
    app.conf.update(
        broker_read_url=url,  # Unlike broker_url, these outrank CELERY_BROKER_URL.
        broker_write_url=url,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "ack_emulation": False,  # Redis need not track messages, as the ledger has the runs.
            "socket_connect_timeout": 3,
            "socket_keepalive": True,
        },
        task_default_queue=queue,
        task_queues=[Broadcast(f"{queue}-ready", alias=queue)],
        task_ignore_result=True,
        task_protocol=1,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
    )
    try:
        app.connection_for_write().release()
    except (TypeError, ValueError, KeyError):
        raise RunnerError(
            "The broker URL is not valid; percent-encode special characters in its password"
        ) from None
    return app


class BrokerDispatcher(RunExecutor):
    """Tells the workers when runs are ready, on a thread so that a dead broker blocks nothing."""

    def __init__(self, database: Database, broker: str) -> None:
        super().__init__("dispatcher", stop_timeout=5)
        self._database = database
        self._broker = mask_passwords(broker)
        self._app = _celery(broker, database)
        self._answered_at = self._worker_seen_at = float("-inf")

    def health(self) -> dict[str, bool]:
        recently = time.monotonic() - SILENT_SECONDS
        return {"broker": self._answered_at > recently, "workers": self._worker_seen_at > recently}

    def why_runs_wait(self) -> str:
        if not self.health()["workers"]:
            return "no worker is up, or the broker does not reach it"
        return "the workers are busy with a backlog; start more if their servers can take more"

    def run(self) -> None:
        timeouts = self._app.conf.broker_transport_options | {"socket_timeout": 3, "max_retries": 0}
        while not self._stopping:
            try:
                with self._app.connection_for_write(transport_options=timeouts) as connection:
                    self._dispatch(connection)
            except Exception as error:  # Each transport has its own errors.
                self._answered_at = float("-inf")
                self._warn(
                    "Cannot reach the broker %s, and will try again: %s", self._broker, error
                )
                time.sleep(0.5)

    def _dispatch(self, connection: Any) -> None:
        conf = self._app.conf
        producer = self._app.amqp.Producer(
            connection, conf.task_queues[0].exchange, conf.task_default_queue
        )
        # A message each second, even with nothing ready, shows that broker and workers are there.
        while not self._stopping:
            self._woken.clear()
            producer.publish({"task": TASK, "id": secrets.token_hex(8)}, serializer="json")
            self._answered_at = time.monotonic()
            with suppress(LedgerError):
                alive = nodes.any_alive(self._database, "worker")
                self._worker_seen_at = time.monotonic() if alive else float("-inf")
            self._woken.wait(1 if self.health()["workers"] else 0.2)


def run_worker(database_url: str, broker: str, cap: int) -> int:
    """Run a Celery worker until it is told to stop, and return its exit status.

    It sends the jobs' requests, at most `cap` at once. `broker` is the message broker's URL.
    """
    database = open_ledger(database_url)
    app = _celery(broker, database)
    pool = RequestPool(RunSender(database), cap)
    heartbeat = nodes.Heartbeat(database, "worker")

    @app.task(name=TASK, shared=False)
    def deliver() -> None:
        pool.wake()
        # A worker counts as alive only while messages reach it.
        if pool.is_alive():
            heartbeat.beat()

    @signals.worker_shutting_down.connect
    def begin_stopping(**_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C does not wait.
        pool.begin_stopping()

    @signals.setup_logging.connect
    def keep_our_logging(**_: object) -> None:
        """Celery leaves logging alone if this signal has a receiver."""

    @signals.worker_ready.connect
    def announce(**_: object) -> None:
        places = database.location, mask_passwords(broker)
        log.info("Worker ready: up to %d requests at once, %s, %s", cap, *places)

    worker = app.Worker(
        concurrency=1,
        pool_cls="solo",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    pool.start()
    try:
        worker.start()
    finally:
        heartbeat.stop()
        pool.stop()
    return int(worker.exitcode or 0)
