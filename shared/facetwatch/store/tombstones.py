"""Posts that were deleted at their source. They leave samples and examples, and change no counter."""

from uuid import uuid4

import numpy as np
import polars as pl
from redis.client import Pipeline

from facetwatch.arrays import hash_texts
from facetwatch.store.keyspace import Keyspace

MOST_TOMBSTONES = 100_000


class Tombstones:
    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys
        self._key, self._version_key = keys.key("deleted"), keys.key("deleted-version")
        self._read: tuple[bytes | None, pl.Series] = None, pl.Series(dtype=pl.UInt64)

    def add(self, step: Pipeline, ids: list[str]) -> None:
        if ids:
            step.rpush(self._key, *(rank.tobytes() for rank in hash_texts(ids).astype("<u8")))
            step.ltrim(self._key, -MOST_TOMBSTONES, -1)
            step.set(self._version_key, uuid4().bytes)

    def version(self) -> bytes | None:
        """Changes with every delete."""
        version: bytes | None = self._keys.read(lambda redis: redis.get(self._version_key))
        return version

    def ranks(self) -> pl.Series:
        """The hashes of the deleted ids."""
        if (version := self.version()) != self._read[0]:
            packed = b"".join(self._keys.read(lambda redis: redis.lrange(self._key, 0, -1)))
            self._read = version, pl.Series(np.frombuffer(packed, "<u8"))
        return self._read[1]

    def remove_from(self, sample: pl.DataFrame) -> pl.DataFrame:
        deleted = self.ranks()
        return sample.filter(~pl.col("rank").is_in(deleted.implode())) if len(deleted) else sample

    def among(self, ids: list[str]) -> set[str]:
        return set(pl.Series(ids, dtype=pl.String).filter(np.isin(hash_texts(ids), self.ranks().to_numpy())))
