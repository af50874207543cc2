"""Counts by key and minute, as two sorted arrays. Tallies add up to the same thing in any order."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facetwatch.arrays import ROW_BITS, ROW_MASK, Bools, Ints, Keys, locate, pack, starts_run
from facetwatch.minutes import HOUR, LAST_MINUTE


class Total(IntEnum):
    """Keys set aside for totals, which are never pruned."""

    POSTS = 0
    COUNTED = 1
    FEATURE_RELATED = 2  # Among the counted, as are complaints.
    COMPLAINTS = 3
    PRUNED = 4  # The most that pruning took from any one key: the error bound.


@dataclass(frozen=True)
class Tally:
    """
    >>> tally = Tally.of(pack(np.array([7, 7, 7, 9], np.uint64), np.array([10, 10, 75, 10])))
    >>> tally.count([7, 9], 0, 60).tolist(), int(tally.count(7))
    ([2, 1], 3)
    """

    packed: Keys
    counts: NDArray[np.uint32]

    @classmethod
    def of(cls, packed: Keys) -> Self:
        """Count occurrences, each a key packed with its minute."""
        ordered = np.sort(packed)
        first = np.flatnonzero(starts_run(ordered))
        return cls(ordered.take(first), np.diff(first, append=len(ordered)).astype(np.uint32))

    @classmethod
    def sum(cls, tallies: Sequence[Self]) -> Self:
        if len(tallies) == 1:
            return tallies[0]
        packed = np.concatenate([np.empty(0, np.uint64), *(tally.packed for tally in tallies)])
        counts = np.concatenate([np.empty(0, np.uint32), *(tally.counts for tally in tallies)])
        order = np.argsort(packed, kind="stable")  # Timsort, which merges sorted runs quickly.
        return cls._add_repeats(packed.take(order), counts.take(order))

    @classmethod
    def _add_repeats(cls, packed: Keys, counts: NDArray[np.uint32]) -> Self:
        first = np.flatnonzero(starts_run(packed))
        return cls(packed.take(first), np.add.reduceat(counts, first, dtype=np.uint32))

    @cached_property
    def minutes(self) -> Ints:
        return (self.packed & ROW_MASK).view(np.int64)

    def count(self, key: ArrayLike, start: ArrayLike = 0, end: ArrayLike = LAST_MINUTE) -> Ints:
        """The count of each key from the start minute up to, but not including, the end. Arguments broadcast."""
        return self._before(key, end) - self._before(key, start)

    def count_back(self, entry: Ints, minutes: int | Ints) -> Ints:
        """For each of these entries, its key's count over so many minutes, up to and including its own."""
        start = self.packed.take(entry)
        start -= np.minimum((start & ROW_MASK).view(np.int64), minutes - 1).view(np.uint64)
        return self._running[1:].take(entry) - self._running.take(locate(self.packed, start))

    def reach_back(self, key: int, count: int, end: ArrayLike) -> Ints:
        """The latest minute from which the key reaches this count before the end, or else its first minute."""
        before = np.maximum(self._before(key, end) - count, self._before(key, 0))
        return self.minutes.take(np.searchsorted(self._running, before, "right") - 1, mode="clip")

    @property
    def first_term(self) -> int:
        """The entries before this one are totals."""
        return int(np.searchsorted(self.packed, np.uint64(len(Total)) << ROW_BITS))

    def _before(self, key: ArrayLike, minute: ArrayLike) -> Ints:
        place = pack(np.asarray(key, np.uint64), np.clip(np.asarray(minute), 0, LAST_MINUTE))
        return self._running[np.searchsorted(self.packed, place)]

    @cached_property
    def _running(self) -> Ints:
        running = np.zeros(len(self.counts) + 1, np.int64)
        np.cumsum(self.counts, out=running[1:])
        return running

    def minutes_of(self, key: int) -> Ints:
        """The minutes in which the key was counted, in order."""
        first, last = np.searchsorted(self.packed, pack(np.array([key, key + 1], np.uint64), np.zeros(2, np.int64)))
        return self.minutes[first:last]

    def between(self, start: int, end: int) -> Self:
        return self._where((self.minutes >= start) & (self.minutes < end))

    def by_hour(self) -> Self:
        """Move every count to the first minute of its hour."""
        return self._add_repeats(self.packed - (self.minutes % HOUR).view(np.uint64), self.counts)

    def pruned(self, most_keys: int) -> Self:
        """In each minute with too many keys, drop every count no higher than the first that does not fit."""
        if len(self.packed) <= most_keys:
            return self
        term_minutes = self.minutes[self.first_term :]
        ordered = np.sort(term_minutes.astype(np.int32))
        crowded = np.unique(ordered[most_keys:][ordered[most_keys:] == ordered[:-most_keys]])
        keep, cuts = np.ones(len(self.packed), bool), []
        for minute in crowded:
            at = self.first_term + np.flatnonzero(term_minutes == minute)
            cuts.append(np.sort(self.counts[at])[-most_keys - 1])
            keep[at] = self.counts[at] > cuts[-1]
        bounds = type(self)(pack(np.full(len(cuts), Total.PRUNED, np.uint64), crowded), np.array(cuts, np.uint32))
        return self.sum([self._where(keep), bounds]) if cuts else self

    def _where(self, keep: Bools) -> Self:
        return self if keep.all() else type(self)(self.packed[keep], self.counts[keep])

    def to_bytes(self) -> bytes:
        return b"".join([self.packed.astype("<u8", copy=False).data, self.counts.astype("<u4", copy=False).data])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        size = len(data) // 12
        return cls(np.frombuffer(data, "<u8", size), np.frombuffer(data, "<u4", size, offset=8 * size))
