"""How a service stops when asked, and how it outlives an outage."""

import logging
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from facetwatch.config.service import MetricsSettings
from facetwatch.errors import OutageError
from facetwatch_services.metrics import OUTAGES, Health, serve_metrics

log = logging.getLogger(__name__)

FIRST_PAUSE_S = 0.25
LONGEST_PAUSE_S = 5.0


class Service(Protocol):
    health: Health

    def run(self, stop: threading.Event) -> None: ...


def run_services(services: Sequence[Service], metrics: MetricsSettings, stop: threading.Event) -> None:
    """Run each in a thread until `stop`. If one fails, the others finish their batch, and its error is raised."""
    with serve_metrics(metrics, [service.health for service in services]), ThreadPoolExecutor(len(services)) as threads:
        running = [threads.submit(service.run, stop) for service in services]
        for each in running:
            each.add_done_callback(lambda _: stop.set())
        while not stop.wait(1):  # Only this thread handles signals, and one sent to another thread does not wake it.
            pass
    for each in running:
        each.result()


def stop_on_signals() -> threading.Event:
    """An event that SIGTERM or SIGINT sets, so that the batch in hand can finish. A second signal ends the process."""
    stop = threading.Event()

    def ask_to_stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        # The interrupted thread may be holding the event's lock, inside wait().
        threading.Thread(target=stop.set).start()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, ask_to_stop)
    return stop


def keep_running(name: str, work: Callable[[], None], stop: threading.Event, health: Health) -> None:
    """Call `work`, which connects and loops until `stop`, and call it again after each outage.

    The outage is over when `work` next calls `health.beat()`. Any other error is raised.
    """
    pause_s = 0.0
    while not stop.is_set():
        try:
            work()
            break
        except OutageError as error:
            if health.ready or not pause_s:
                log.warning("The %s is waiting: %s", name, error)
                OUTAGES.labels(name).inc()
                pause_s = FIRST_PAUSE_S
            else:
                pause_s = min(2 * pause_s, LONGEST_PAUSE_S)
            health.waiting()
            stop.wait(pause_s)
