"""What a producer and a consumer promise, whichever library is behind them, and the tuning that both share."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

TIMEOUT_S = 10  # A broker that is silent for this long is in an outage.
CHECK_EVERY_S = 3
CLOSE_S = 3
MAX_RECORD_BYTES = 5 << 20
PRODUCE_BATCH_BYTES = 960 << 10  # Within the 1 MB that a topic takes by default.
LINGER_MS = 1000  # Long, so that a batch leaves in one piece when flush() cuts it short.
# The broker answers a fetch when it has this much or has waited this long: big batches under load, prompt ones without.
FETCH_MIN_BYTES = 1 << 20
FETCH_WAIT_MS = 100
FETCH_PARTITION_BYTES = 4 << 20

StartAt = Callable[[list[int]], dict[int, int]]


@dataclass(frozen=True, slots=True)
class Records:
    """One partition's records in order, as parallel lists. A record with no value has an empty one.

    Transaction markers and aborted records take up offsets too, so a partition may move on with no records at all.
    """

    partition: int
    offsets: list[int]
    timestamps_ms: list[int]
    values: list[bytes]
    next_offset: int


class Closing(ABC):
    @abstractmethod
    def close(self) -> None:
        """Let go of connections and threads. Safe during an outage, and when already closed."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Producer(Closing):
    """Closing drops whatever has not been flushed."""

    @abstractmethod
    def send(self, topic: str, keys: Sequence[bytes], values: Sequence[bytes]) -> None:
        """Queue records, stamped with the present time. A key's partition is its CRC-32 modulo their number."""

    @abstractmethod
    def flush(self) -> None:
        """Return once all in-sync replicas hold everything sent, or raise."""


class Consumer(Closing):
    """A member of the taggers' group, on the posts topic. It commits nothing by itself."""

    def __init__(self, start_at: StartAt, check_topic: Callable[[], None]) -> None:
        self._start_at = start_at
        self._check_topic = check_topic
        self._checked_at = time.monotonic()
        self._start_error: Exception | None = None

    def poll(self, max_records: int, timeout_s: float) -> list[Records]:
        """The records that have arrived, waiting up to `timeout_s` for the first.

        A partition that has been read to its end is reported at least once with that end as its `next_offset`.
        """
        try:
            fetched = self._fetch(max_records, timeout_s)
        finally:
            if self._start_error:
                raise self._start_error
        # Both libraries read on at their old offsets in a topic that was created again. And both retry a lost broker
        # for ever, which from here would look like a quiet feed.
        if fetched or time.monotonic() - self._checked_at > CHECK_EVERY_S:
            self._check_topic()
            self._checked_at = time.monotonic()
        return fetched

    def _choose_starts(self, partitions: list[int]) -> dict[int, int]:
        """Ask the caller from within a library's callback, where an exception would be lost or wrapped."""
        try:
            starts = self._start_at(sorted(partitions))
            return {partition: starts[partition] for partition in partitions}
        except Exception as error:
            self._start_error = error
            return {}

    @abstractmethod
    def _fetch(self, max_records: int, timeout_s: float) -> list[Records]: ...

    @abstractmethod
    def seek(self, partition: int, offset: int) -> None:
        """Make `offset` the partition's next record. Does nothing if the partition has gone to another member."""

    @abstractmethod
    def commit(self, next_offsets: dict[int, int]) -> None:
        """Tell the group how far the work has come, by the time of close() at the latest.

        Having lost the group is not an error: the partition's next owner commits a later offset.
        """
