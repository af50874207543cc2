"""Look into a topic from outside, or take it away, with a client of our own."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient

PATIENCE_S = 60


class Topics:
    def __init__(self, address: str) -> None:
        self._connection: dict[str, Any] = {"bootstrap.servers": address, "log_level": 3}
        self._config = {**self._connection, "group.id": "onlooker", "enable.auto.commit": False}

    def ends(self, topic: str) -> dict[int, int]:
        with closing(Consumer(self._config)) as consumer:
            numbers = consumer.list_topics(topic, PATIENCE_S).topics[topic].partitions
            return {n: consumer.get_watermark_offsets(TopicPartition(topic, n), PATIENCE_S)[1] for n in numbers}

    def size(self, topic: str) -> int:
        return sum(self.ends(topic).values())

    def drop_records(self, topic: str) -> None:
        """As retention would."""
        admin, ends = AdminClient(self._connection), [TopicPartition(topic, *end) for end in self.ends(topic).items()]
        for done in admin.delete_records(ends).values():
            done.result(PATIENCE_S)

    def delete(self, topic: str) -> None:
        admin = AdminClient(self._connection)
        admin.delete_topics([topic])[topic].result(PATIENCE_S)

    def values(self, topic: str) -> Iterator[bytes]:
        """Every record, each partition's in order."""
        unread = {number: end for number, end in self.ends(topic).items() if end}
        with closing(Consumer(self._config)) as consumer:
            consumer.assign([TopicPartition(topic, number, OFFSET_BEGINNING) for number in unread])
            while unread:
                if (message := consumer.poll(PATIENCE_S)) is None or message.error():
                    raise KafkaException(f"{topic} stopped short of its end")
                yield message.value() or b""
                if message.offset() == unread.get(number := message.partition() or 0, 0) - 1:
                    del unread[number]
