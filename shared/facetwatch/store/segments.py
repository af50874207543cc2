"""One product's segments in Redis: a hash for each part, with a field for each segment.

A segment's counts never change and its name is never used again, so a reader fetches each one once.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeVar, get_args
from uuid import uuid4

import polars as pl
from redis.client import Pipeline

from facetwatch.counts import sample
from facetwatch.counts.segment import Segment
from facetwatch.counts.tally import Tally
from facetwatch.counts.window import Window
from facetwatch.minutes import HOUR, LAST_MINUTE, hour_start
from facetwatch.store.keyspace import ConflictError, Keyspace
from facetwatch.store.tombstones import Tombstones

Part = Literal["terms", "pairs", "sample"]
Tier = Literal["open", "closed"]
T = TypeVar("T")


class Label(NamedTuple):
    """A segment's field name, which says enough to plan compaction without fetching it."""

    tier: str
    first_minute: int
    last_minute: int
    entries: int
    nonce: str

    def __str__(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def parse(cls, field: bytes) -> Self:
        tier, first, last, entries, nonce = field.decode().split(":")
        return cls(tier, int(first), int(last), int(entries), nonce)


class Segments:
    def __init__(self, keys: Keyspace, product: str, tombstones: Tombstones) -> None:
        self.keys = keys
        self.product = product
        self.tombstones = tombstones
        self._fetched: dict[Part, dict[Label, Any]] = {part: {} for part in get_args(Part)}

    def window(self) -> Window:
        terms = self._current("terms", Tally.from_bytes)
        closed = (hour_start(label.last_minute) + HOUR for label in terms if label.tier == "closed")
        return Window(Tally.sum(list(terms.values())), max(closed, default=0), self._pairs, self._sample)

    def _pairs(self) -> Tally:
        return Tally.sum(list(self._current("pairs", Tally.from_bytes).values()))

    def _sample(self) -> pl.DataFrame:
        samples = self.samples()
        posts = self.tombstones.remove_from(sample.concat(list(samples.values())))
        # Closed hours, which hold most of the posts, were cut to their quota as they closed.
        opened = (hour_start(label.first_minute) for label in samples if label.tier == "open")
        is_open = posts["minute"] >= min(opened, default=LAST_MINUTE)
        chosen = [posts.filter(~is_open), sample.choose(posts.filter(is_open), sample.OPEN_QUOTA)]
        return pl.concat(chosen).sort("rank", "minute")

    def samples(self) -> dict[Label, pl.DataFrame]:
        return self._current("sample", sample.from_bytes)

    def labels(self, tier: Tier | None = None) -> list[Label]:
        labels = map(Label.parse, self.keys.read(lambda redis: redis.hkeys(self.key("terms"))))
        return sorted(label for label in labels if tier in (None, label.tier))

    def fetch(self, labels: Sequence[Label]) -> list[Segment]:
        terms, pairs, samples = (self._fetch(part, labels) for part in get_args(Part))
        return [
            Segment(Tally.from_bytes(t), Tally.from_bytes(p), sample.from_bytes(s), label.tier == "closed")
            for label, t, p, s in zip(labels, terms, pairs, samples, strict=True)
        ]

    def add(self, step: Pipeline, segment: Segment) -> None:
        if span := segment.span:
            label = str(Label("closed" if segment.closed else "open", *span, len(segment.terms.packed), uuid4().hex))
            step.hset(self.key("terms"), label, segment.terms.to_bytes())
            step.hset(self.key("pairs"), label, segment.pairs.to_bytes())
            step.hset(self.key("sample"), label, sample.to_bytes(segment.sample))

    def remove(self, step: Pipeline, labels: Sequence[Label]) -> None:
        for part in get_args(Part):
            step.hdel(self.key(part), *map(str, labels))

    def key(self, name: str) -> str:
        return self.keys.key(name, self.product)

    def _current(self, part: Part, decode: Callable[[bytes], T]) -> dict[Label, T]:
        while True:
            labels, known = self.labels(), self._fetched[part]
            new = [label for label in labels if label not in known]
            try:
                known = known | dict(zip(new, map(decode, self._fetch(part, new)), strict=True))
            except ConflictError:
                if labels == self.labels():
                    raise
                continue  # Compacted while we read.
            self._fetched[part] = current = {label: known[label] for label in labels}
            return current

    def _fetch(self, part: Part, labels: Sequence[Label]) -> list[bytes]:
        if not labels:
            return []
        values: list[bytes] = self.keys.read(lambda redis: redis.hmget(self.key(part), list(map(str, labels))))
        if None in values:
            raise ConflictError(f"A segment is gone from {self.key(part)}. Redis must not evict: use noeviction.")
        return values
