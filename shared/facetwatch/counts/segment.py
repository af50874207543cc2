"""A segment is the counters and the sample for some posts: one batch at first, and more as segments are merged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from facetwatch.counts import sample
from facetwatch.counts.tally import Tally, Total

# A closed hour keeps this many of its commonest terms and pairs.
CLOSED_TERMS, CLOSED_PAIRS = 20_000, 50_000
# An open bucket is exact, short of these far higher limits.
OPEN_TERMS, OPEN_PAIRS = 100_000, 2_000_000


@dataclass(frozen=True)
class Segment:
    terms: Tally
    pairs: Tally
    sample: pl.DataFrame
    closed: bool = False  # Counted by the hour and pruned, rather than by the minute.

    @classmethod
    def sum(cls, segments: Sequence[Self]) -> Self:
        return cls(
            Tally.sum([segment.terms for segment in segments]),
            Tally.sum([segment.pairs for segment in segments]),
            sample.concat([segment.sample for segment in segments]),
        )

    @property
    def span(self) -> tuple[int, int] | None:
        """The first and last minute with a post."""
        minutes = self.terms.minutes_of(Total.POSTS)
        return (int(minutes[0]), int(minutes[-1])) if len(minutes) else None

    def between(self, start: int, end: int) -> Self:
        """Both must be whole hours, which is how pairs are counted."""
        if (span := self.span) and start <= span[0] and span[1] < end:
            return self
        if not span or span[1] < start or end <= span[0]:
            return self.sum([])
        posts = self.sample.filter(pl.col("minute").is_between(start, end, closed="left"))
        return type(self)(self.terms.between(start, end), self.pairs.between(start, end), posts, self.closed)

    def bounded(self) -> Self:
        posts = sample.choose(self.sample, sample.OPEN_QUOTA)
        return type(self)(self.terms.pruned(OPEN_TERMS), self.pairs.pruned(OPEN_PAIRS), posts)

    def close(self) -> Self:
        posts = sample.choose(self.sample, sample.CLOSED_QUOTA)
        return type(self)(self.terms.by_hour().pruned(CLOSED_TERMS), self.pairs.pruned(CLOSED_PAIRS), posts, True)
