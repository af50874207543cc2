"""The way in to everything that Redis holds."""

from functools import cache
from typing import Self

from redis import Redis
from redis.client import Pipeline

from facetwatch.config.redis import RedisSettings
from facetwatch.counts.window import Window
from facetwatch.store.connection import connect
from facetwatch.store.findings import Findings
from facetwatch.store.keyspace import Keyspace
from facetwatch.store.partitions import Partitions
from facetwatch.store.segments import Segments
from facetwatch.store.tombstones import Tombstones


class Store:
    """Safe to share between threads. Every call may raise OutageError."""

    def __init__(self, redis: Redis, prefix: str = "facetwatch") -> None:
        self.keys = keys = Keyspace(redis, prefix)
        self.partitions = Partitions(keys)
        self.tombstones = tombstones = Tombstones(keys)
        # One of each for a product name, since they remember what they have fetched.
        self.segments = cache(lambda product: Segments(keys, product, tombstones))
        self.findings = cache(lambda product: Findings(keys, product, tombstones))
        keys.check_format()

    @classmethod
    def connect(cls, settings: RedisSettings) -> Self:
        return cls(connect(settings), settings.key_prefix)

    @classmethod
    def in_memory(cls) -> Self:
        """For replaying files. A service never uses a store that forgets."""
        from fakeredis import FakeRedis, FakeServer

        return cls(FakeRedis(server=FakeServer()))

    def window(self, product: str) -> Window:
        return self.segments(product).window()

    def clock_ms(self) -> int | None:
        """The feed's event time, as the analyst last saw it."""
        stored = self.keys.read(lambda redis: redis.get(self.keys.key("clock")))
        return None if stored is None else int(stored)

    def save_clock(self, step: Pipeline, clock_ms: int) -> None:
        step.set(self.keys.key("clock"), clock_ms)

    def close(self) -> None:
        self.keys.redis.close()
