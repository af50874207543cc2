"""Poll, tag, and commit in the order that keeps the counters exact through any crash."""

import logging
import math
import threading
import time
from contextlib import closing

import polars as pl

from facetwatch.config import Settings
from facetwatch.engine.lines import tagged_lines
from facetwatch.engine.tagger import Tagger, Work
from facetwatch.minutes import now_ms
from facetwatch.store import Store
from facetwatch.store.compaction import merge_backlog
from facetwatch.store.keyspace import ConflictError
from facetwatch_services import metrics
from facetwatch_services.kafka import Consumer, Kafka, Producer, Records, connect
from facetwatch_services.lifecycle import keep_running
from facetwatch_services.live_config import LiveConfig
from facetwatch_services.publishing import publish_rejections
from facetwatch_services.tagger.arrivals import Arrivals
from facetwatch_services.tagger.starts import Start, choose_start

BATCH_RECORDS = 20_000
POLL_S = 0.5
UPKEEP_EVERY_S = 2
WARN_EVERY_S = 60

log = logging.getLogger(__name__)


class TaggerService:
    def __init__(self, config: LiveConfig) -> None:
        self.health = metrics.Health("tagger")
        self._config = config

    def run(self, stop: threading.Event) -> None:
        keep_running("tagger", lambda: self._work(stop), stop, self.health)

    def _work(self, stop: threading.Event) -> None:
        settings = self._config.current()
        with closing(Store.connect(settings.redis)) as store:
            store.keys.check_writable()  # While Redis is full, each try would produce the same batch again.
            with connect(settings.kafka) as kafka, kafka.producer() as producer:
                kafka.ensure_topics()
                member = Member(settings, store, kafka, producer)
                with kafka.consumer(member.start_at) as consumer:
                    while not stop.is_set():
                        member.turn(consumer, self._config.current())
                        self.health.beat()


class Member:
    """One stay in the consumer group. After an outage a new one starts from what Redis holds."""

    def __init__(self, settings: Settings, store: Store, kafka: Kafka, producer: Producer) -> None:
        self._settings, self._store, self._kafka, self._producer = settings, store, kafka, producer
        self._topic_id = kafka.topic_id()
        # Posts without ids are named for their place, and a topic that is created again repeats its offsets.
        self._topic = f"{settings.kafka.topic('posts')} ({self._topic_id[:8]})"
        self._tagger = Tagger(settings, store, self._topic_id)
        self._starts: dict[int, Start] = {}
        self._upkeep_at = self._warned_at = -math.inf

    def start_at(self, partitions: list[int]) -> dict[int, int]:
        # Kafka first: its offsets trail those in Redis, so only lost counts can put them ahead.
        extents, stored = self._kafka.extents(), self._tagger.resume(partitions)
        self._starts = {
            number: choose_start(f"{self._topic} partition {number}", progress, extents[number], self._topic_id)
            for number, progress in stored.items()
        }
        log.info("Tagging %s, partitions %s.", self._topic, partitions)
        return {number: start.count_from for number, start in self._starts.items()}

    def turn(self, consumer: Consumer, settings: Settings) -> None:
        if settings is not self._settings:
            self._tagger.configure(settings)
            self._settings = settings
        try:
            if polled := consumer.poll(BATCH_RECORDS, POLL_S):
                with metrics.BATCH_SECONDS.time():
                    self._take(polled, consumer)
            if time.monotonic() - self._upkeep_at > UPKEEP_EVERY_S:
                self._upkeep()
        except ConflictError:
            metrics.COMMIT_CONFLICTS.inc()
            for number, offset in self.start_at(list(self._starts)).items():
                consumer.seek(number, offset)

    def _take(self, polled: list[Records], consumer: Consumer) -> None:
        arrivals = Arrivals.read(polled, self._starts, self._topic, self._settings.input, now_ms())
        work = self._tagger.tag(arrivals.posts, arrivals.reach)
        # 1. Produce, and wait for the acknowledgements. A crash from here on may produce a record twice, under one key.
        self._produce(arrivals, work)
        self._producer.flush()
        # 2. Count and advance the offsets in one Redis step, unless another tagger has got there first.
        self._tagger.commit(work, now_ms())
        # 3. Tell Kafka. Its offsets show the lag, and mark what a rebuild of Redis must not produce again.
        reached = {number: reach.next_offset for number, reach in arrivals.reach.items()}
        if ahead := {number: at for number, at in reached.items() if at > self._starts[number].produce_from}:
            consumer.commit(ahead)
        metrics.RECORDS_READ.inc(len(arrivals.unproduced))

    def _produce(self, arrivals: Arrivals, work: Work) -> None:
        topic = self._settings.kafka.topic
        tagged = work.tagged.filter(arrivals.unproduced[work.tagged["record"].to_numpy()])
        keys = tagged.select(pl.concat_str("product", "id", separator=":", ignore_nulls=True)).to_series()
        self._producer.send(topic("tagged"), *(part.cast(pl.Binary).to_list() for part in (keys, tagged_lines(tagged))))
        for product, posts in tagged["product"].value_counts().iter_rows():
            metrics.POSTS_TAGGED.labels(product or "").inc(posts)

        rejected = [rejection for rejection in arrivals.rejected if arrivals.unproduced[rejection.index]]
        publish_rejections(self._producer, topic("rejected"), rejected)
        metrics.RECORDS_REJECTED.inc(len(rejected))
        if len(rejected) > len(tagged) and time.monotonic() - self._warned_at > WARN_EVERY_S:
            self._warned_at, first = time.monotonic(), rejected[0]
            log.warning("Most of a batch went to %s. At %s: %s", topic("rejected"), first.where, first.reason)

    def _upkeep(self) -> None:
        self._upkeep_at = time.monotonic()
        self._tagger.check_partitions()  # An idle partition has no commit to find out that Redis was emptied.
        for product in self._settings.products:
            merge_backlog(self._store.segments(product.name))
