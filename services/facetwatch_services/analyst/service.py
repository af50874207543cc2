"""Wait for the lease, and do rounds for as long as it is held."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from facetwatch.errors import OutageError
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import load_encoder
from facetwatch.store import Store
from facetwatch.store.lease import LEASE_S, Lease
from facetwatch_services.alertmanager import Alertmanager
from facetwatch_services.analyst.rounds import Rounds
from facetwatch_services.kafka import connect
from facetwatch_services.lifecycle import keep_running
from facetwatch_services.live_config import LiveConfig
from facetwatch_services.metrics import Health
from facetwatch_services.store_metrics import register_store_metrics

TICK_S = 1

log = logging.getLogger(__name__)


class AnalystService:
    def __init__(self, config: LiveConfig) -> None:
        settings = config.current()
        self.health = Health("analyst")
        self._config = config
        self._learner = Learner(load_encoder(settings.learning.encoder_folder), settings.learning)
        self._alertmanager = Alertmanager(settings)
        self._metrics = register_store_metrics(settings)

    def run(self, stop: threading.Event) -> None:
        with closing(self._alertmanager):
            keep_running("analyst", lambda: self._work(stop), stop, self.health)

    def _work(self, stop: threading.Event) -> None:
        settings = self._config.current()
        with closing(Store.connect(settings.redis)) as store, connect(settings.kafka) as kafka:
            kafka.ensure_topics()
            if not self._wait_for(lease := Lease(store.keys), stop):
                return
            with _renewed(lease), kafka.producer() as producer:
                rounds = Rounds(settings, store, lease, self._learner, kafka, producer, self._alertmanager)
                while not stop.is_set():
                    self._metrics.settings = settings = self._config.current()
                    rounds.turn(settings)
                    self.health.beat()
                    stop.wait(TICK_S)

    def _wait_for(self, lease: Lease, stop: threading.Event) -> bool:
        if not (held := lease.acquire()):
            log.info("Another analyst holds the lease. Standing by.")
        while not held and not stop.wait(TICK_S):
            self.health.beat()
            held = lease.acquire()
        if held:
            log.info("This analyst holds the lease.")
        return held


@contextmanager
def _renewed(lease: Lease) -> Iterator[None]:
    """From a thread, since one learning may outlast the lease. If it is lost, the next fenced write says so."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_S / 5):
            with suppress(OutageError):
                lease.renew()

    (renewer := threading.Thread(target=renew, name="lease", daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        lease.release()
