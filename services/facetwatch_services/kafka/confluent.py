"""Records through confluent-kafka (librdkafka), the `fast` extra."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import confluent_kafka
from confluent_kafka import KafkaError, KafkaException, TopicPartition
from kafka import errors

from facetwatch.config.kafka import KafkaSettings
from facetwatch_services.kafka import clients
from facetwatch_services.kafka.clients import TIMEOUT_S, Consumer, Producer, Records, StartAt
from facetwatch_services.kafka.faults import explain

# librdkafka logs every failed reconnection. The outage is reported once, by whoever catches it.
_library_log = logging.getLogger("librdkafka")
_library_log.addHandler(logging.NullHandler())
_library_log.propagate = False

DRAIN_S = 0.005  # Long enough for the rest of a fetch to follow its first record into the queue.


class ConfluentProducer(Producer):
    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._failures: list[KafkaError] = []
        failures = self._failures  # The callback must not hold self, or closing would wait for the garbage collector.
        with _explained(settings):
            self._producer = confluent_kafka.Producer(
                _connection_config(settings)
                | {
                    "acks": "all",
                    "enable.idempotence": True,
                    "partitioner": "consistent",
                    "batch.size": clients.PRODUCE_BATCH_BYTES,
                    "linger.ms": clients.LINGER_MS,
                    "message.max.bytes": clients.MAX_RECORD_BYTES,
                    "queue.buffering.max.messages": 0,  # The caller's flushes bound the queue.
                    "delivery.report.only.error": True,
                    "on_delivery": lambda error, _: failures.append(error),
                }
            )

    def send(self, topic: str, keys: Sequence[bytes], values: Sequence[bytes]) -> None:
        produce = self._producer.produce
        with _explained(self._settings):
            for key, value in zip(keys, values, strict=True):
                produce(topic, value, key)

    def flush(self) -> None:
        with _explained(self._settings):
            unconfirmed = self._producer.flush(TIMEOUT_S)
            if self._failures:
                first, self._failures[:] = self._failures[0], []
                raise KafkaException(first)
            if unconfirmed:
                raise KafkaException(KafkaError(KafkaError._TIMED_OUT, f"{unconfirmed} records unacknowledged"))

    def close(self) -> None:
        with suppress(RuntimeError, KafkaException):  # Already closed, or failed for good.
            self._producer.purge()
            self._producer.close()


class ConfluentConsumer(Consumer):
    def __init__(self, settings: KafkaSettings, start_at: StartAt, check_topic: Callable[[], None]) -> None:
        super().__init__(start_at, check_topic)
        self._settings = settings
        self._topic = settings.topic("posts")
        self._starts: dict[int, int] = {}
        self._rebalances = 0
        session_ms = int(settings.session_timeout_s * 1000)
        with _explained(settings):
            self._consumer = confluent_kafka.Consumer(
                _connection_config(settings)
                | {
                    "group.id": settings.group,
                    "session.timeout.ms": session_ms,
                    "heartbeat.interval.ms": min(1000, session_ms // 3),
                    "enable.auto.commit": False,
                    "enable.auto.offset.store": False,
                    "auto.offset.reset": "error",
                    "enable.partition.eof": True,
                    "fetch.min.bytes": clients.FETCH_MIN_BYTES,
                    "fetch.wait.max.ms": clients.FETCH_WAIT_MS,
                    "max.partition.fetch.bytes": clients.FETCH_PARTITION_BYTES,
                    "fetch.queue.backoff.ms": 20,  # By default a full queue stops fetching for a whole second.
                }
            )
            self._consumer.subscribe([self._topic], on_assign=self._on_assign, on_revoke=self._on_revoke)
        self._closing = threading.Thread(target=self._consumer.close, name="kafka-close", daemon=True)

    def _on_assign(self, consumer: confluent_kafka.Consumer, assigned: list[TopicPartition]) -> None:
        self._rebalances += 1
        self._starts = self._choose_starts([key.partition for key in assigned])
        consumer.assign(self._positions(self._starts))

    def _on_revoke(self, consumer: confluent_kafka.Consumer, revoked: list[TopicPartition]) -> None:
        self._rebalances += 1
        self._starts = {}

    def _fetch(self, max_records: int, timeout_s: float) -> list[Records]:
        with _explained(self._settings):
            # One call for the whole batch would wait out the timeout unless the batch filled.
            messages = self._consumer.consume(1, timeout_s)
            rebalances = self._rebalances
            if messages and max_records > 1:
                messages += self._consumer.consume(max_records - 1, DRAIN_S)
            batches = _by_partition(messages)
        if self._rebalances == rebalances:
            return batches
        # The batch may mix records from before a rebalance with those after it, so drop it and start over.
        for partition in self._starts.keys() & {records.partition for records in batches}:
            self.seek(partition, self._starts[partition])
        return []

    def seek(self, partition: int, offset: int) -> None:
        with _explained(self._settings):
            if any(key.partition == partition for key in self._consumer.assignment()):
                self._consumer.seek(TopicPartition(self._topic, partition, offset))

    def commit(self, next_offsets: dict[int, int]) -> None:
        if next_offsets:
            with _explained(self._settings):  # Waiting for the answer could take the whole session timeout.
                self._consumer.commit(offsets=self._positions(next_offsets), asynchronous=True)

    def close(self) -> None:
        # During an outage, close() may wait until Kafka is back, and takes no limit.
        if self._closing.ident is None:
            self._closing.start()
            self._closing.join(clients.CLOSE_S)

    def _positions(self, offsets: dict[int, int]) -> list[TopicPartition]:
        return [TopicPartition(self._topic, partition, offset) for partition, offset in offsets.items()]


def _by_partition(messages: list[Any]) -> list[Records]:
    groups: dict[int, list[Any]] = defaultdict(list)
    ends: dict[int, int] = {}
    for message in messages:
        group = groups[message.partition()]
        if not (error := message.error()):
            group.append(message)
        elif error.code() == KafkaError._PARTITION_EOF:
            ends[message.partition()] = message.offset()
        else:
            raise KafkaException(error)
    return [
        Records(
            partition,
            [message.offset() for message in group],
            [message.timestamp()[1] for message in group],
            [message.value() or b"" for message in group],
            max(ends.get(partition, 0), group[-1].offset() + 1 if group else 0),
        )
        for partition, group in groups.items()
    ]


def _connection_config(settings: KafkaSettings) -> dict[str, Any]:
    config = {
        "bootstrap.servers": settings.bootstrap_servers,
        "client.id": "facetwatch",
        "logger": _library_log,
        "socket.timeout.ms": TIMEOUT_S * 1000,
        "socket.nagle.disable": True,
        "reconnect.backoff.max.ms": 1000,
        "allow.auto.create.topics": False,
        "enable.metrics.push": False,
        "security.protocol": settings.security_protocol,
        "sasl.mechanism": settings.sasl_mechanism if settings.uses_sasl else None,
        "sasl.username": settings.username,
        "sasl.password": settings.password and settings.password.get_secret_value(),
        "ssl.ca.location": settings.ca_file and str(settings.ca_file),
        "ssl.certificate.location": settings.cert_file and str(settings.cert_file),
        "ssl.key.location": settings.key_file and str(settings.key_file),
    }
    return {key: value for key, value in config.items() if value is not None}


@contextmanager
def _explained(settings: KafkaSettings) -> Iterator[None]:
    """Both libraries use the protocol's error codes, so one table explains them. Negative codes are local."""
    try:
        yield
    except KafkaException as exception:
        error = exception.args[0]
        if error.code() == KafkaError._AUTO_OFFSET_RESET:
            kind = errors.OffsetOutOfRangeError
        else:
            kind = errors.for_code(error.code()) if error.code() > 0 else errors.KafkaError
        raise explain(kind(error.str()), settings) from exception
