"""Records through kafka-python, the default client."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any
from zlib import crc32

from kafka import ConsumerRebalanceListener, KafkaConsumer, KafkaProducer, OffsetAndMetadata, TopicPartition, errors

from facetwatch.config.kafka import KafkaSettings
from facetwatch_services.kafka import clients
from facetwatch_services.kafka.clients import TIMEOUT_S, Consumer, Producer, Records, StartAt
from facetwatch_services.kafka.connection import connection_config
from facetwatch_services.kafka.faults import explained

_LOST_GROUP = (
    errors.CommitFailedError,
    errors.IllegalGenerationError,
    errors.RebalanceInProgressError,
    errors.UnknownMemberIdError,
)


class PythonProducer(Producer):
    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._unconfirmed: list[Any] = []
        with explained(settings):
            self._producer = KafkaProducer(
                **connection_config(settings),
                acks="all",
                enable_idempotence=True,
                allow_auto_create_topics=False,
                batch_size=clients.PRODUCE_BATCH_BYTES,
                linger_ms=clients.LINGER_MS,
                max_request_size=clients.MAX_RECORD_BYTES,
                max_block_ms=TIMEOUT_S * 1000,
                metrics_enabled=False,
            )

    def send(self, topic: str, keys: Sequence[bytes], values: Sequence[bytes]) -> None:
        with explained(self._settings):
            # The library's own partitioner hashes in pure Python, which costs as much as the rest of a send.
            partitions = len(self._producer.partitions_for(topic))
            send, now_ms = self._producer.send, int(time.time() * 1000)
            self._unconfirmed += [
                send(topic, value, key, None, crc32(key) % partitions, now_ms)
                for key, value in zip(keys, values, strict=True)
            ]

    def flush(self) -> None:
        with explained(self._settings):
            self._producer.flush(TIMEOUT_S)
            unconfirmed, self._unconfirmed = self._unconfirmed, []
            for future in unconfirmed:
                if not future.succeeded():
                    future.get(TIMEOUT_S)

    def close(self) -> None:
        try:
            self._producer.close(timeout=0)
        except errors.KafkaTimeoutError:
            # With records pending, close() gives up before it stops the thread, which would deliver them late.
            self._producer._sender.force_close()


class PythonConsumer(Consumer):
    def __init__(self, settings: KafkaSettings, start_at: StartAt, check_topic: Callable[[], None]) -> None:
        super().__init__(start_at, check_topic)
        self._settings = settings
        self._topic = settings.topic("posts")
        self._reported: dict[TopicPartition, int] = {}
        session_ms = int(settings.session_timeout_s * 1000)
        with explained(settings), ExitStack() as on_failure:
            self._consumer = _open_consumer(
                settings,
                group_id=settings.group,
                session_timeout_ms=session_ms,
                heartbeat_interval_ms=min(1000, session_ms // 3),
                auto_offset_reset="none",
                fetch_min_bytes=clients.FETCH_MIN_BYTES,
            )
            on_failure.enter_context(self)
            self._consumer.subscribe([self._topic], listener=_OnAssignment(self._start))
            # A leader that has not yet heard of the topic would give every member nothing, and then rebalance again.
            # This is the one call that waits for the topic's metadata with a time limit.
            self._consumer.beginning_offsets([TopicPartition(self._topic, 0)], TIMEOUT_S * 1000)
            on_failure.pop_all()

    def _start(self, partitions: list[int]) -> None:
        for partition, offset in self._choose_starts(partitions).items():
            self.seek(partition, offset)

    def _fetch(self, max_records: int, timeout_s: float) -> list[Records]:
        with explained(self._settings):
            fetched = self._consumer.poll(timeout_s * 1000, max_records)
            if self._start_error:
                return []
            before, self._reported = (
                self._reported,
                {
                    key: fetched[key][-1].offset + 1 if key in fetched else self._consumer.position(key, 0)
                    for key in self._consumer.assignment()
                },
            )
        return [
            Records(
                key.partition,
                [record.offset for record in fetched.get(key, ())],
                [record.timestamp for record in fetched.get(key, ())],
                [record.value or b"" for record in fetched.get(key, ())],
                next_offset,
            )
            for key, next_offset in self._reported.items()
            if next_offset not in (None, before.get(key))
        ]

    def seek(self, partition: int, offset: int) -> None:
        if (key := TopicPartition(self._topic, partition)) in self._consumer.assignment():
            self._consumer.seek(key, offset)
            self._reported.pop(key, None)

    def commit(self, next_offsets: dict[int, int]) -> None:
        offsets = {TopicPartition(self._topic, key): OffsetAndMetadata(at, "", -1) for key, at in next_offsets.items()}
        with explained(self._settings), suppress(*_LOST_GROUP):
            self._consumer.commit(offsets, timeout_ms=TIMEOUT_S * 1000)

    def close(self) -> None:
        self._consumer.close(autocommit=False, timeout_ms=clients.CLOSE_S * 1000)


class _OnAssignment(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, start: Callable[[list[int]], None]) -> None:
        self._start = start

    def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._start([key.partition for key in assigned])

    def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        """Nothing to hand over: each batch was committed before the poll that gave up its partition."""


def read_latest(settings: KafkaSettings, ends: dict[TopicPartition, int]) -> dict[bytes, bytes]:
    """The last value of each key, reading these partitions at least as far as their `ends`."""
    latest: dict[bytes, bytes] = {}
    if not any(ends.values()):
        return latest
    with explained(settings), closing(_open_consumer(settings, auto_offset_reset="earliest")) as consumer:
        consumer.assign(list(ends))
        heard_at = time.monotonic()
        while any((consumer.position(key, TIMEOUT_S * 1000) or 0) < end for key, end in ends.items()):
            for records in consumer.poll(clients.FETCH_WAIT_MS).values():
                heard_at = time.monotonic()
                for record in records:
                    latest.pop(record.key, None)
                    if record.value is not None:
                        latest[record.key] = record.value
            if time.monotonic() - heard_at > TIMEOUT_S:
                raise errors.KafkaTimeoutError("a compacted topic stopped short of its end")
    return latest


def _open_consumer(settings: KafkaSettings, **config: Any) -> KafkaConsumer:
    return KafkaConsumer(
        **connection_config(settings),
        **config,
        enable_auto_commit=False,
        allow_auto_create_topics=False,
        isolation_level="read_committed",
        fetch_max_wait_ms=clients.FETCH_WAIT_MS,
        max_partition_fetch_bytes=clients.FETCH_PARTITION_BYTES,
        metrics_enabled=False,
    )
