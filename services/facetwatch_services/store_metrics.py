"""Metrics of the whole deployment, read from Redis and Kafka, so that they are right with any number of taggers."""

import threading
import time
from collections.abc import Callable, Iterator

import polars as pl
from prometheus_client import REGISTRY, CollectorRegistry, Metric
from prometheus_client.registry import Collector

from facetwatch.config import Settings
from facetwatch.counts.tally import Total
from facetwatch.errors import FacetwatchError
from facetwatch.minutes import HOUR, MINUTE_MS
from facetwatch.store import Store
from facetwatch_services.chatter import chatter
from facetwatch_services.kafka import Kafka, connect

REFRESH_S = 5
TOP_FEATURES = 30
TRENDING_FEATURES = 10
MOST_INCIDENTS = 20

MEANINGS = {
    "page_info": "Always 1. Its label is the address of the page, for dashboards to link to.",
    "server_up": "1 if the server answered the last reading.",
    "lag_records": "Records in a partition of the posts topic that are not yet counted.",
    "stored_posts_total": "Posts that all taggers together have committed.",
    "stored_rejects_total": "Unreadable records that all taggers together have committed.",
    "clock_timestamp_seconds": "The feed's event time, as the analyst last saw it.",
    "redis_used_bytes": "Memory that Redis uses, for all its clients.",
    "redis_limit_bytes": "Redis's maxmemory, if it has one.",
    "hour_posts": "Posts in the last hour of event time: all, the counted, and those counted as each tag.",
    "keywords": "Features in the current model.",
    "model_learned_timestamp_seconds": "When the model was learned.",
    "model_checked_timestamp_seconds": "When the analyst last learned the model or found too little new to relearn it.",
    "feature_posts": "Counted posts about the feature in the last hour of event time.",
    "feature_expected_posts": "What feature_posts would be at the feature's share of the day before that hour.",
    "feature_surprise": "-log10 of the chance of so many posts at that share: 3 is one in a thousand.",
    "feature_complaint_ratio": "The share of complaints among the last hour's posts about the feature.",
    "open_incidents": "Incidents that have not resolved.",
    "incident_posts": "Posts observed in an open incident.",
}

Sample = tuple[str, dict[str, str], float]


class StoreMetrics(Collector):
    """Serves its last reading, so that a scrape never waits for a server that is down."""

    def __init__(self, settings: Settings, store: Store | None = None) -> None:
        self.settings = settings  # Assign new settings when the products change.
        self._store = store
        self._kafka: Kafka | None = None
        self._samples: dict[str, list[Sample]] = {"redis": [], "kafka": []}
        self._features: dict[str, tuple[object, pl.DataFrame]] = {}

    def collect(self) -> list[Metric]:
        families: dict[str, Metric] = {}
        page: Sample = ("page_info", {"url": self.settings.web.url}, 1)
        for name, labels, value in [page, *self._samples["redis"], *self._samples["kafka"]]:
            family, kind = name.removesuffix("_total"), "counter" if name.endswith("_total") else "gauge"
            metric = families.setdefault(name, Metric(f"facetwatch_{family}", MEANINGS[name], kind))
            metric.add_sample(f"facetwatch_{name}", labels, value)
        return list(families.values())

    def refresh(self) -> None:
        self._read("redis", self._read_redis)
        self._read("kafka", self._read_lag)

    def _read(self, server: str, read: Callable[[], Iterator[Sample]]) -> None:
        try:
            self._samples[server] = [*read(), ("server_up", {"server": server}, 1)]
        except FacetwatchError:  # The services log the cause.
            self._samples[server] = [("server_up", {"server": server}, 0)]

    def _connected_store(self) -> Store:
        self._store = self._store or Store.connect(self.settings.redis)
        return self._store

    def _read_lag(self) -> Iterator[Sample]:
        self._kafka = self._kafka or connect(self.settings.kafka)
        try:
            extents, topic_id = self._kafka.extents(), self._kafka.topic_id()
        except FacetwatchError:
            self._kafka.close()
            self._kafka = None
            raise
        try:
            progress = self._connected_store().partitions.progress()
        except FacetwatchError:  # Kafka is up all the same, and its committed offsets are nearly as good.
            counted = {partition: extent.committed or 0 for partition, extent in extents.items()}
        else:
            counted = {partition: each.offset for partition, each in progress.items() if each.topic_id == topic_id}
        for partition, extent in extents.items():
            lag = extent.end - max(extent.first, counted.get(partition, 0))
            yield "lag_records", {"partition": str(partition)}, max(lag, 0)

    def _read_redis(self) -> Iterator[Sample]:
        store = self._connected_store()
        progress = store.partitions.progress().values()
        yield "stored_posts_total", {}, sum(each.posts for each in progress)
        yield "stored_rejects_total", {}, sum(each.rejected for each in progress)
        memory = store.keys.read(lambda redis: redis.info("memory"))
        yield "redis_used_bytes", {}, memory["used_memory"]
        if memory.get("maxmemory"):
            yield "redis_limit_bytes", {}, memory["maxmemory"]
        if (clock_ms := store.clock_ms()) is not None:
            yield "clock_timestamp_seconds", {}, clock_ms / 1000
        for product in self.settings.products:
            samples = [*_findings(store, product.name)]
            if clock_ms is not None:
                samples += self._last_hour(store, product.name, clock_ms // MINUTE_MS)
            yield from ((name, {"product": product.name} | labels, value) for name, labels, value in samples)

    def _last_hour(self, store: Store, product: str, clock: int) -> Iterator[Sample]:
        window, model = store.window(product), store.findings(product).model()
        for total in (Total.POSTS, Total.COUNTED, Total.FEATURE_RELATED, Total.COMPLAINTS):
            yield "hour_posts", {"kind": total.name.lower()}, int(window.terms.count(total, clock - HOUR, clock))
        if model is None:
            return
        version = (model.id, clock, int(window.terms.count(Total.COUNTED, 0, clock)))
        if product not in self._features or self._features[product][0] != version:
            self._features[product] = version, _capped(chatter(window, model, clock))
        for row in self._features[product][1].iter_rows(named=True):
            for column in ("posts", "expected_posts", "surprise", "complaint_ratio"):
                if row[column] is not None:
                    yield f"feature_{column}", {"feature": row["feature"]}, row[column]


def _capped(features: pl.DataFrame) -> pl.DataFrame:
    """The model's most mentioned features, which change slowly, and the few others that are rising most."""
    rising = features.slice(TOP_FEATURES).filter(pl.col("surprise") >= 2).top_k(TRENDING_FEATURES, by="surprise")
    return pl.concat([features.head(TOP_FEATURES), rising])


def _findings(store: Store, product: str) -> Iterator[Sample]:
    findings = store.findings(product)
    checkpoint, model = findings.checkpoint(), findings.model()
    yield "keywords", {}, len(model.keywords) if model else 0
    if checkpoint.learned_ms:
        yield "model_learned_timestamp_seconds", {}, checkpoint.learned_ms / 1000
    yield "model_checked_timestamp_seconds", {}, max(checkpoint.learned_ms or 0, checkpoint.checked_ms or 0) / 1000
    incidents = [incident for incident in findings.incidents() if not incident.resolved_at]
    for severity in ("info", "warning", "critical"):
        yield "open_incidents", {"severity": severity}, sum(each.severity == severity for each in incidents)
    for each in incidents[-MOST_INCIDENTS:]:
        yield "incident_posts", {"feature": each.feature, "incident": each.id, "severity": each.severity}, each.observed


def register_store_metrics(
    settings: Settings, store: Store | None = None, registry: CollectorRegistry = REGISTRY
) -> StoreMetrics:
    """Add these metrics to the process's /metrics, and keep them fresh for as long as it lives. Call it once.

    It needs only the settings, returns at once, and connects and reconnects by itself. Given a `store` that stays
    open, it shares that store's copy of the counters instead of keeping a second one.
    """
    metrics = StoreMetrics(settings, store)
    registry.register(metrics)

    def keep_fresh() -> None:
        try:
            while True:
                metrics.refresh()
                time.sleep(REFRESH_S)
        finally:
            registry.unregister(metrics)  # After a bug, no metrics raise an alert where frozen ones would not.

    threading.Thread(target=keep_fresh, name="store-metrics", daemon=True).start()
    return metrics
