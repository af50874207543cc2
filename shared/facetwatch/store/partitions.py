"""How far each partition has been counted, and the memory for copies that goes with it."""

from dataclasses import dataclass

import msgspec
import numpy as np
from redis.client import Pipeline

from facetwatch.counts.copies import FIELDS, MEMORY_POSTS, Traces
from facetwatch.store.keyspace import Keyspace

_TRACE = np.dtype(("<u8", len(FIELDS)))


class Progress(msgspec.Struct, frozen=True, kw_only=True):
    topic_id: str = ""
    offset: int = 0  # The next record to count.
    posts: int = 0
    rejected: int = 0
    latest_ms: int | None = None  # The latest believable event time.
    lag_ms: int = 0  # How long after its event time the last dated post arrived.
    committed_ms: int = 0  # By the wall clock.


@dataclass(frozen=True)
class Partition:
    progress: Progress
    traces: Traces
    stored: bytes | None  # What Redis must still hold for our next commit to apply.


class Partitions:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys

    def load(self, number: int) -> Partition:
        names = [self.progress_key(number), self._keys.key("traces", number)]
        stored, ring = self._keys.read(lambda redis: redis.mget(names))
        progress = Progress() if stored is None else msgspec.json.decode(stored, type=Progress)
        oldest_first = np.roll(np.frombuffer(ring or b"", _TRACE), -progress.posts, axis=0)
        return Partition(progress, np.ascontiguousarray(oldest_first.T), stored)

    def progress(self) -> dict[int, Progress]:
        numbers = sorted(map(int, self._keys.read(lambda redis: redis.smembers(self._keys.key("partitions")))))
        stored = self._keys.read(lambda redis: redis.mget(map(self.progress_key, numbers))) if numbers else []
        return {n: msgspec.json.decode(value, type=Progress) for n, value in zip(numbers, stored, strict=True) if value}

    def advance(self, step: Pipeline, number: int, before: Partition, progress: Progress, traces: Traces) -> Partition:
        """Queue the new progress, and write the new traces over the oldest in a ring."""
        stored, by_post = msgspec.json.encode(progress), traces.T[-MEMORY_POSTS:].astype("<u8")
        step.set(self.progress_key(number), stored)
        step.sadd(self._keys.key("partitions"), number)
        slot = (progress.posts - len(by_post)) % MEMORY_POSTS
        for at, part in zip((slot, 0), np.split(by_post, [MEMORY_POSTS - slot]), strict=True):
            if len(part):
                step.setrange(self._keys.key("traces", number), at * _TRACE.itemsize, part.tobytes())
        return Partition(progress, np.hstack([before.traces, traces])[:, -MEMORY_POSTS:], stored)

    def progress_key(self, number: int) -> str:
        return self._keys.key("progress", number)
