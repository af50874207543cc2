"""The analyst's work while it holds the lease: learn, detect, publish, alert, explain and tidy."""

import math
import time

from facetwatch.config import Product, Settings
from facetwatch.engine.analyst import Analyst
from facetwatch.engine.schedule import Schedule
from facetwatch.keywords import Learner
from facetwatch.minutes import now_ms
from facetwatch.store import Store
from facetwatch.store.lease import Lease
from facetwatch_services.alertmanager import Alertmanager
from facetwatch_services.analyst.archive import Archive
from facetwatch_services.analyst.feed_clock import FeedClock
from facetwatch_services.kafka import Kafka, Producer

# A round follows each minute of event time. While posts come in, one also follows this much of the wall clock.
ROUND_EVERY_S = 5
NEW_SHARE, NEW_POSTS = 0.1, 100


class Rounds:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        lease: Lease,
        learner: Learner,
        kafka: Kafka,
        producer: Producer,
        alertmanager: Alertmanager,
    ) -> None:
        self._settings, self._store, self._lease, self._alertmanager = settings, store, lease, alertmanager
        self._analyst = Analyst(settings, store, lease, learner)
        self._clock = FeedClock(store, kafka)
        self._archive = Archive(store, lease, kafka, producer)
        self._archive.restore(settings.products)
        self._round_minute: int | None = None
        self._round_posts, self._round_at = 0, -math.inf
        self._purged: bytes | None = None

    def turn(self, settings: Settings) -> None:
        if settings is not self._settings:
            self._analyst.configure(settings)
            self._settings, self._round_minute = settings, None
        clock = self._analyst.set_clock(self._clock.read_ms())
        waited = self._clock.posts != self._round_posts and time.monotonic() - self._round_at > ROUND_EVERY_S
        if clock is not None and (clock != self._round_minute or waited):
            for product in settings.products:
                self._round(product, clock)
            self._purge_deleted()
            self._round_minute, self._round_posts, self._round_at = clock, self._clock.posts, time.monotonic()
        for product in settings.products:
            self._tell(product)

    def _round(self, product: Product, clock: int) -> None:
        window = self._store.window(product.name)
        schedule = Schedule(self._settings.learning.every_minutes, NEW_SHARE, NEW_POSTS)
        relearned = self._analyst.learn_if_due(product, window, schedule, clock, now_ms())
        opened = self._analyst.detect(product, window, clock)
        self._tell(product)
        if relearned or opened:
            self._analyst.build_facets(product, window)
        self._analyst.compact(product, clock)

    def _tell(self, product: Product) -> None:
        """The topic first: an incident that is there is never raised again, whatever Redis loses."""
        self._archive.publish(product)
        findings = self._store.findings(product.name)
        owed = [incident for incident in findings.unsent("alerts") if incident.resolved_at]
        still_open = [incident for incident in findings.incidents() if not incident.resolved_at]
        if done := self._alertmanager.deliver([*still_open, *owed]):
            with self._lease.fenced() as step:
                findings.mark_sent(step, "alerts", done)

    def _purge_deleted(self) -> None:
        if (version := self._store.tombstones.version()) != self._purged:
            for product in self._settings.products:
                self._analyst.purge_deleted(product)
            self._purged = version
