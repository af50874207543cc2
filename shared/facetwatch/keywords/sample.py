"""The posts that one learning draws on, and which terms each holds."""

from functools import cached_property

import numpy as np
import polars as pl

from facetwatch.arrays import Ints, Keys, starts_run
from facetwatch.keywords.languages import in_english
from facetwatch.text import Terms, find_terms, tokenize

FEWEST_POSTS = 3  # However small the sample, a term in fewer posts is not judged.
MOST_KNOWN = 20_000


class Sample:
    def __init__(self, texts: pl.Series, min_share: float) -> None:
        self.texts = texts
        self.terms = find_terms(tokenize(texts))
        self.english = in_english(self.terms.tokens)
        self.fewest_posts = max(FEWEST_POSTS, int(min_share * self.english.sum()) + 1)
        key, post = self.terms.by_post
        self.index = PostIndex(key[self.english[post]], post[self.english[post]])

    @cached_property
    def common_keys(self) -> Keys:
        """The terms, in any language, that there were enough posts to judge."""
        everything = PostIndex(*self.terms.by_post)
        commonest = np.argsort(-everything.counts, kind="stable")[:MOST_KNOWN]
        return everything.keys[commonest[everything.counts[commonest] >= self.fewest_posts]]


class PostIndex:
    """From a term's key to the posts that hold it, in order."""

    def __init__(self, key: Keys, post: Ints) -> None:
        first = np.flatnonzero(starts_run(key))
        self._key, self._post = key, post
        self.keys, self.counts = key[first], np.diff(first, append=len(key))

    @classmethod
    def of(cls, terms: Terms) -> "PostIndex":
        return cls(*terms.by_post)

    def posts(self, key: int | np.uint64) -> Ints:
        wanted = np.uint64(key)
        return self._post[np.searchsorted(self._key, wanted) : np.searchsorted(self._key, wanted, "right")]

    def count(self, keys: Keys) -> Ints:
        return np.searchsorted(self._key, keys, "right") - np.searchsorted(self._key, keys)
