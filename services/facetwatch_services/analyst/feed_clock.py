"""The feed's event time, from what Kafka holds and how far the taggers have counted."""

from facetwatch.minutes import now_ms
from facetwatch.store import Store
from facetwatch.store.partitions import Progress
from facetwatch.trends.clock import Reading, read_clock
from facetwatch_services.kafka import Extent, Kafka


class FeedClock:
    def __init__(self, store: Store, kafka: Kafka) -> None:
        self._store = store
        self._kafka = kafka
        self._previous_ms: int | None = None
        self.posts = 0

    def read_ms(self) -> int | None:
        """The lower of this reading and the last, since a producer reaches its partitions at different moments."""
        extents, topic_id, stored = self._kafka.extents(), self._kafka.topic_id(), self._store.partitions.progress()
        self.posts = sum(progress.posts for progress in stored.values())
        readings = [_reading(stored.get(number, Progress()), extent, topic_id) for number, extent in extents.items()]
        previous_ms, self._previous_ms = self._previous_ms, read_clock(readings)
        return None if previous_ms is None or self._previous_ms is None else min(previous_ms, self._previous_ms)


def _reading(progress: Progress, extent: Extent, topic_id: str) -> Reading:
    counted = max(extent.first, progress.offset if progress.topic_id == topic_id else 0)
    return Reading(progress.latest_ms, max(now_ms() - progress.committed_ms, 0), backlog=counted < extent.end)
