"""The analyst's round: learn, detect, explain, tidy. It keeps its place in Redis, so another can take over."""

import logging
from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from facetwatch.config import Product, Settings
from facetwatch.counts.tally import Total
from facetwatch.counts.window import Window
from facetwatch.documents import read_documents
from facetwatch.engine.faceting import facet_models, incident_facets
from facetwatch.engine.schedule import Schedule
from facetwatch.keywords import Learner, changes
from facetwatch.minutes import MINUTE_MS, to_time
from facetwatch.store import Store
from facetwatch.store.compaction import compact, purge_deleted
from facetwatch.store.lease import Lease
from facetwatch.trends.detector import detect, heard_until
from facetwatch.trends.relevance import Relevance

MOST_INCIDENTS = 1000

log = logging.getLogger(__name__)


class Analyst:
    """Every write raises ConflictError once the lease has gone to another."""

    def __init__(self, settings: Settings, store: Store, lease: Lease, learner: Learner) -> None:
        self._store = store
        self._lease = lease
        self._learner = learner
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self._documents = {product.name: read_documents(product) for product in settings.products}
        self._relevance = {product.name: Relevance(self._learner, product) for product in settings.products}
        self._settings, self._learner.settings = settings, settings.learning

    def set_clock(self, clock_ms: int | None) -> int | None:
        """Returns the minute before which all that has come is counted. It falls back while a late batch is read.

        The clock that is stored, and shown, never goes back.
        """
        if clock_ms is None:
            return None
        with self._lease.fenced() as step:
            self._store.save_clock(step, max(clock_ms, self._store.clock_ms() or 0))
        return clock_ms // MINUTE_MS

    def learn_if_due(self, product: Product, window: Window, schedule: Schedule, clock: int, now_ms: int) -> bool:
        """New pins, blocks or documents do not wait for the schedule. Returns whether it learned."""
        findings = self._store.findings(product.name)
        checkpoint = findings.checkpoint()
        clock = max(clock, checkpoint.learned_at or 0)
        changed = checkpoint.learned_at is not None and checkpoint.learned_with != self._fingerprint(product)
        if changed or schedule.due(checkpoint, window, clock):
            texts = window.newest(self._settings.learning.sample_posts, until=clock + 1)["text"]
            if len(texts):
                self.learn(product, texts, clock, int(window.terms.count(Total.COUNTED, 0, clock + 1)), now_ms)
                return True
        with self._lease.fenced() as step:
            findings.save_checkpoint(step, replace(checkpoint, checked_ms=now_ms))
        return False

    def learn(self, product: Product, texts: pl.Series, clock: int, counted_posts: int, now_ms: int) -> None:
        findings = self._store.findings(product.name)
        previous = findings.model()
        model = self._learner.learn(texts, product, self._documents[product.name], previous, np.random.default_rng(0))
        checkpoint = replace(
            findings.checkpoint(),
            learned_at=clock,
            learned_ms=now_ms,
            learned_from_posts=len(texts),
            counted_posts=counted_posts,
            learned_with=self._fingerprint(product),
        )
        with self._lease.fenced() as step:
            findings.save_model(step, model, changes(previous, model, to_time(clock)) if previous else [])
            findings.save_checkpoint(step, checkpoint)
        log.info(
            "%s: model %s has %d keywords, from %d posts.", product.name, model.id, len(model.keywords), len(texts)
        )

    def detect(self, product: Product, window: Window, clock: int) -> bool:
        """Examine the minutes that have ended since the last examined post. Returns whether an incident opened."""
        findings = self._store.findings(product.name)
        checkpoint, model, known = findings.checkpoint(), findings.model(), findings.incidents()
        start = checkpoint.detected_until or 0
        if start >= clock:
            return False
        keywords, relevance = model.keywords if model else [], self._relevance[product.name]
        current = detect(product, self._settings.incidents, window, keywords, relevance, known, start, clock)
        current = [replace(each, facets=incident_facets(each, window, product)) for each in current]
        opened = [incident for incident in current if incident.id not in {old.id for old in known}]
        with self._lease.fenced() as step:
            findings.save_incidents(step, [incident for incident in current if incident not in known])
            findings.forget(step, [old for old in known[:-MOST_INCIDENTS] if old.resolved_at])
            findings.save_checkpoint(step, replace(checkpoint, detected_until=heard_until(window.terms, start, clock)))
        for incident in opened:
            log.info(
                "%s: incident %s opened on %r (%s).", product.name, incident.id, incident.feature, incident.severity
            )
        return bool(opened)

    def build_facets(self, product: Product, window: Window, requested: Sequence[str] = ()) -> None:
        findings = self._store.findings(product.name)
        model = findings.model()
        keywords, posts = model.keywords if model else [], self._settings.learning.sample_posts
        models = facet_models(product, window, posts, keywords, findings.incidents(), requested)
        with self._lease.fenced() as step:
            findings.save_facets(step, models)

    def compact(self, product: Product, clock: int) -> None:
        compact(self._store.segments(product.name), clock, self._settings.retention_days)

    def purge_deleted(self, product: Product) -> None:
        purge_deleted(self._store.segments(product.name))
        with self._lease.fenced() as step:
            self._store.findings(product.name).purge_deleted(step)

    def _fingerprint(self, product: Product) -> str:
        given = product.model_dump_json(exclude={"specs", "about", "watch"}), self._documents[product.name]
        return xxh3_64_hexdigest(repr((given, self._settings.learning.model_dump_json())).encode())
