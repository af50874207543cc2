"""The sampled posts behind the counters, searchable by term."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from facetwatch.arrays import Bools, Ints, Keys, starts_run
from facetwatch.counts.counting import terms_by_post
from facetwatch.text import find_terms, tokenize


class Evidence:
    """Posts are in time order, and are referred to by their rows."""

    def __init__(self, sample: pl.DataFrame, watch: Sequence[str] = ()) -> None:
        self.posts = sample.sort("minute", "created_at", "rank")
        self.minutes: Ints = self.posts["minute"].to_numpy()
        self.authors: Keys = self.posts["author"].to_numpy()
        self._key, self._row = terms_by_post(find_terms(tokenize(self.posts["text"])), watch)

    def holding(self, keys: Iterable[int], start: int, end: int) -> Ints:
        """The posts between these minutes that hold any of the terms."""
        found = [np.empty(0, np.int64)]
        for key in keys:
            rows = self._row[slice(*np.searchsorted(self._key, np.array([key, key + 1], np.uint64)))]
            found.append(rows[slice(*np.searchsorted(rows, np.searchsorted(self.minutes, [start, end])))])
        rows = np.sort(np.concatenate(found))
        return rows[starts_run(rows)]

    def one_each(self, rows: Ints) -> Ints:
        """Each author's first post. Partitions cannot see each other's floods, so this is where people are counted."""
        return rows[np.sort(np.unique(self.authors[rows], return_index=True)[1])]

    def common_terms(self, rows: Ints, least_share: float) -> tuple[Keys, Ints]:
        """The terms in at least this share of the posts, and how many posts hold each."""
        chosen: Bools = np.zeros(len(self.posts), bool)
        chosen[rows] = True
        keys, counts = np.unique(self._key[chosen[self._row]], return_counts=True)
        common = counts >= max(2, least_share * len(rows))
        return keys[common], counts[common]

    def names(self, rows: Ints, keys: Iterable[int]) -> dict[int, str]:
        return find_terms(tokenize(self.posts["text"].gather(rows))).names(keys)
