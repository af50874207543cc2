"""Poll, tag, and commit in the order that keeps the counters exact through any crash."""

import logging
import math
import time
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from facetwatch.config import Settings
from facetwatch.engine.lines import tagged_lines
from facetwatch.engine.tagger import Tagger, Work
from facetwatch.minutes import now_ms
from facetwatch.store import Store
from facetwatch.store.compaction import merge_backlog
from facetwatch.store.keyspace import ConflictError
from facetwatch_services import metrics
from facetwatch_services.kafka import Consumer, Kafka, Producer, Records
from facetwatch_services.publishing import publish_rejections
from facetwatch_services.tagger.arrivals import Arrivals
from facetwatch_services.tagger.starts import choose_start

BATCH_RECORDS = 10_000  # Past this, fresh memory for a batch's arrays costs more than the fixed work that it spreads.
POLL_S = 0.5
UPKEEP_EVERY_S = 2
WARN_EVERY_S = 60

log = logging.getLogger(__name__)


class Member:
    """One stay in the consumer group. After an outage a new one starts from what Redis holds."""

    def __init__(
        self, settings: Settings, store: Store, kafka: Kafka, producer: Producer, produced: Mapping[str, dict[int, int]]
    ) -> None:
        self.at_work = False  # Until it has counted a batch, or has found that it has none to count.
        self._settings, self._store, self._kafka, self._producer = settings, store, kafka, producer
        self.topic_id = kafka.topic_id()
        # Posts without ids are named for their place, and a topic that is created again repeats its offsets.
        self._topic = f"{settings.kafka.topic('posts')} ({self.topic_id[:8]})"
        self._tagger = Tagger(settings, store, self.topic_id)
        # Each step's next offset in each partition that we hold.
        self._produced = produced[self.topic_id]
        self._counted: dict[int, int | None] = {}
        self._committed: dict[int, int] = {}
        self._upkeep_at = self._warned_at = -math.inf

    def start_at(self, partitions: list[int]) -> dict[int, int]:
        # Kafka first: its offsets trail those in Redis, so only lost counts can put them ahead.
        extents, stored = self._kafka.extents(), self._tagger.resume(partitions)
        if any(progress.offset > extents[number].end for number, progress in stored.items()):
            # The last owner may have counted newer records meanwhile. Only a later look shows that Kafka lost some.
            ends = self._kafka.extents()
            extents = {number: replace(extent, end=ends[number].end) for number, extent in extents.items()}
        starts = {
            number: choose_start(f"{self._topic} partition {number}", progress, extents[number], self.topic_id)
            for number, progress in stored.items()
        }
        self._counted = {number: start.counted for number, start in starts.items()}
        self._committed = {number: start.committed for number, start in starts.items()}
        for number, start in starts.items():
            produced = self._produced.get(number, 0)
            self._produced[number] = max(start.committed, produced if produced <= extents[number].end else 0)
        self.at_work |= all(start.offset == extents[number].end for number, start in starts.items())
        log.info("Tagging %s, partitions %s.", self._topic, partitions)
        return {number: start.offset for number, start in starts.items()}

    def turn(self, consumer: Consumer, settings: Settings) -> None:
        if settings is not self._settings:
            self._tagger.configure(settings)
            self._settings = settings
        try:
            polled = consumer.poll(BATCH_RECORDS, POLL_S)
            if moved := [each for each in polled if each.offsets or each.next_offset != self._counted[each.partition]]:
                with metrics.BATCH_SECONDS.time():
                    self._take(moved, consumer)
            if time.monotonic() - self._upkeep_at > UPKEEP_EVERY_S:
                self._upkeep(consumer)
        except ConflictError:
            metrics.COMMIT_CONFLICTS.inc()
            for number, offset in self.start_at(list(self._counted)).items():
                consumer.seek(number, offset)

    def _take(self, polled: list[Records], consumer: Consumer) -> None:
        arrivals = Arrivals.read(polled, self._produced, self._topic, self._settings.input, now_ms())
        work = self._tagger.tag(arrivals.posts, arrivals.reach)
        reached = {records.partition: records.next_offset for records in polled}
        # 1. Produce, and wait for the acknowledgements. A crash from here on may produce a record twice, under one key.
        self._produce(arrivals, work)
        self._producer.flush()
        self._produced |= {number: max(at, self._produced[number]) for number, at in reached.items()}
        # 2. Count and advance the offsets in one Redis step, unless another tagger has got there first.
        self._tagger.commit(work, now_ms())
        self._counted |= reached
        # 3. Tell Kafka. Its offsets show the lag, and mark what a rebuild of Redis must not produce again.
        self._commit(consumer)
        metrics.RECORDS_READ.inc(len(arrivals.unproduced))
        self.at_work = True

    def _commit(self, consumer: Consumer) -> None:
        if ahead := {number: at for number, at in self._counted.items() if at and at > self._committed[number]}:
            consumer.commit(ahead)
            self._committed |= ahead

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

    def _upkeep(self, consumer: Consumer) -> None:
        self._upkeep_at = time.monotonic()
        self._tagger.check_partitions()  # An idle partition has no commit to find out that Redis was emptied.
        self._commit(consumer)  # For a last owner who died between steps 2 and 3.
        for product in self._settings.products:
            merge_backlog(self._store.segments(product.name))
