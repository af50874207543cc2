"""A connection to the cluster: its topics and offsets, and the producers and consumers made from it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from kafka import IsolationLevel, KafkaAdminClient, OffsetSpec, TopicPartition, errors

from facetwatch.config.kafka import KafkaSettings, Topic
from facetwatch.errors import FacetwatchError, OutageError
from facetwatch_services.kafka import kafka_python
from facetwatch_services.kafka.clients import MAX_RECORD_BYTES, TIMEOUT_S, Closing, Consumer, Producer, StartAt
from facetwatch_services.kafka.connection import check_connection, connection_config
from facetwatch_services.kafka.faults import explained

T = TypeVar("T")

DAY_MS = 86_400_000


@dataclass(frozen=True, slots=True)
class Extent:
    """A partition holds the offsets from `first` up to, but not including, `end`. An open transaction is beyond it."""

    first: int
    end: int
    committed: int | None


class Kafka(Closing):
    """Safe to share between threads. Each producer and consumer belongs to one thread, which closes it."""

    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self._producer_class, self._consumer_class = _client_classes(settings)
        check_connection(settings)
        with explained(settings):
            self._admin = KafkaAdminClient(**connection_config(settings))

    def ensure_topics(self) -> None:
        """Create the topics that are missing. Those that exist stay as their owner made them."""
        wanted = {self.settings.topic(role): self._layout(role) for role in get_args(Topic)}

        def create_missing() -> None:
            existing = set(self._admin.list_topics())
            if missing := {topic: layout for topic, layout in wanted.items() if topic not in existing}:
                for result in self._admin.create_topics(missing, raise_errors=False)["topics"]:
                    if result["error_code"] not in (0, errors.TopicAlreadyExistsError.errno):
                        raise errors.for_code(result["error_code"])(result["name"], result["error_message"])
                self._admin.wait_for_topics(missing)

        self._ask(create_missing)

    def producer(self) -> Producer:
        return self._producer_class(self.settings)

    def consumer(self, start_at: StartAt | None = None, topic_id: str | None = None) -> Consumer:
        """Join the taggers' group.

        After each rebalance, poll() calls `start_at` with all the partitions that this member now holds, and reads
        each from the offset it gets back. The default is the group's committed offset, or else the first record.
        It gives records only of the topic with this id, which by default is the present one.
        """
        topic_id = topic_id or self.topic_id()

        def check_topic() -> None:
            if self.topic_id() != topic_id:
                raise OutageError(f"{self.settings.topic('posts')} was deleted and created again.")

        return self._consumer_class(self.settings, start_at or self._committed_offsets, check_topic)

    def extents(self) -> dict[int, Extent]:
        """What each partition of the posts topic holds, and how far the taggers have committed."""
        group = self.settings.group
        committed = self._ask(lambda: self._admin.list_group_offsets(group)[group])
        firsts = self._offsets(self.settings.topic("posts"), OffsetSpec.EARLIEST)
        ends = self._offsets(self.settings.topic("posts"), OffsetSpec.LATEST)
        return {
            key.partition: Extent(first, ends[key], committed[key].offset if key in committed else None)
            for key, first in sorted(firsts.items())
        }

    def topic_id(self) -> str:
        """The identity of the posts topic. It changes when the topic is created again, and its offsets start over."""
        return str(self._ask(lambda: self._describe(self.settings.topic("posts")))["topic_id"])

    def read_all(self, topic: str) -> dict[bytes, bytes]:
        """The latest value of each key in a compacted topic, in the order of their last writes."""
        return kafka_python.read_latest(self.settings, self._offsets(topic, OffsetSpec.LATEST))

    def close(self) -> None:
        self._admin.close()

    def _layout(self, role: Topic) -> dict[str, Any]:
        if role == "posts":  # The broker's own size limit stays, so whatever a post becomes fits the other topics.
            return {"num_partitions": self.settings.partitions}
        configs = {"max.message.bytes": str(MAX_RECORD_BYTES)}
        if role in ("tagged", "rejected"):
            return {"num_partitions": self.settings.partitions, "configs": configs}
        # Kafka never compacts the newest segment, so by default read_all() would wade through a week of models.
        compacted = {"cleanup.policy": "compact", "segment.bytes": str(64 << 20), "segment.ms": str(DAY_MS)}
        return {"num_partitions": 1, "configs": configs | compacted}

    def _committed_offsets(self, partitions: list[int]) -> dict[int, int]:
        return {partition: max(extent.first, extent.committed or 0) for partition, extent in self.extents().items()}

    def _describe(self, topic: str) -> dict[str, Any]:
        description: dict[str, Any] = self._admin.describe_topics([topic])[0]
        if description["error_code"]:
            raise errors.for_code(description["error_code"])(topic)
        return description

    def _offsets(self, topic: str, spec: OffsetSpec) -> dict[TopicPartition, int]:
        def list_offsets() -> dict[TopicPartition, int]:
            partitions = self._describe(topic)["partitions"]
            specs = {TopicPartition(topic, partition["partition_index"]): spec for partition in partitions}
            found = self._admin.list_partition_offsets(specs, IsolationLevel.READ_COMMITTED)
            return {key: each.offset for key, each in found.items()}

        return self._ask(list_offsets)

    def _ask(self, request: Callable[[], T]) -> T:
        """Ride out an election or one broker's restart, which the admin client does not do by itself."""
        deadline = time.monotonic() + TIMEOUT_S / 2  # A request that has timed out is not tried again.
        with explained(self.settings):
            while True:
                try:
                    return request()
                except errors.RetriableError:
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.1)


def connect(settings: KafkaSettings) -> Kafka:
    """Reach the cluster and log in, or raise an error that names the setting to check."""
    return Kafka(settings)


def _client_classes(settings: KafkaSettings) -> tuple[Callable[..., Producer], Callable[..., Consumer]]:
    if settings.client == "kafka-python":
        return kafka_python.PythonProducer, kafka_python.PythonConsumer
    try:
        from facetwatch_services.kafka import confluent
    except ModuleNotFoundError as error:
        raise FacetwatchError(
            'kafka.client = "confluent" needs the `fast` extra. In the checkout, run: pip install ".[fast]"'
        ) from error
    return confluent.ConfluentProducer, confluent.ConfluentConsumer
