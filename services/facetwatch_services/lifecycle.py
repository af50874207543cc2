"""How a service stops when asked, and how it outlives an outage."""

import logging
import signal
import threading
from collections.abc import Callable

from facetwatch.errors import OutageError
from facetwatch_services.metrics import OUTAGES, Health

log = logging.getLogger(__name__)

FIRST_PAUSE_S = 0.25
LONGEST_PAUSE_S = 5.0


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
