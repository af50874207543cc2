"""Everything that is kept for one product, as of one reading."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import polars as pl

from facetwatch.counts.counting import pair_key
from facetwatch.counts.tally import Tally, Total
from facetwatch.errors import FacetwatchError
from facetwatch.minutes import HOUR, LAST_MINUTE, hour_start, to_minute, to_time
from facetwatch.text import find_terms, term_key, tokenize


@dataclass(frozen=True)
class Count:
    posts: int
    error_bound: int  # The true count is at most this much higher.
    counted_posts: int
    start: datetime | None  # The range that was counted: the one asked for, widened to whole buckets.
    end: datetime | None


@dataclass(frozen=True)
class Window:
    """Pairs and the sample are large, and are fetched only when asked for."""

    terms: Tally
    closed_until: int  # Counts before this minute are by the hour.
    load_pairs: Callable[[], Tally]
    load_sample: Callable[[], pl.DataFrame]

    @cached_property
    def sample(self) -> pl.DataFrame:
        """Columns as in `SAMPLE_SCHEMA`, lowest rank first, without deleted posts."""
        return self.load_sample()

    @property
    def span(self) -> tuple[int, int] | None:
        """The minutes that hold posts: the first, and the one after the last."""
        minutes = self.terms.minutes_of(Total.POSTS)
        if not len(minutes):
            return None
        return int(minutes[0]), int(minutes[-1]) + (HOUR if minutes[-1] < self.closed_until else 1)

    def newest(self, posts: int, until: int = LAST_MINUTE) -> pl.DataFrame:
        """An even sample of the newest hours, lowest rank first."""
        even = self.sample.filter("uniform", pl.col("minute") < until)
        return even if len(even) <= posts else even.top_k(posts, by=["minute", "rank"]).sort("rank")

    def count(
        self, term: str, other: str | None = None, start: datetime | None = None, end: datetime | None = None
    ) -> Count:
        """How many counted posts held the term, or both words, from the start up to the end."""
        tally = self.terms if other is None else self.load_pairs()
        key = _term(term) if other is None else _pair(term, other)
        hourly_until = self.closed_until if other is None else LAST_MINUTE
        first = 0 if start is None else max(to_minute(start), 0)
        last = LAST_MINUTE if end is None else min(to_minute(end), LAST_MINUTE)
        if first >= last:
            raise FacetwatchError("The time range is empty: its start must come before its end.")
        first = hour_start(first) if first < hourly_until else first
        last = hour_start(last + HOUR - 1) if last < hourly_until else last
        return Count(
            posts=int(tally.count(key, first, last)),
            error_bound=int(tally.count(Total.PRUNED, first, last)),
            counted_posts=int(self.terms.count(Total.COUNTED, first, last)),
            start=start and to_time(first),
            end=end and to_time(last),
        )


def _term(term: str) -> int:
    key, _ = term_key(term)
    if key not in find_terms(tokenize([term])).key:
        raise FacetwatchError(
            f"{term!r} is not counted. A term is one word, or two in a row, with no stop word such as 'the' or 'not'."
        )
    return key


def _pair(first: str, second: str) -> int:
    keys = {_term(word) for word in (first, second) if term_key(word)[1] == 1}
    if len(keys) < 2:
        raise FacetwatchError("A pair is two different single words. Count a phrase as one term, in quotes.")
    return pair_key(*keys)
