"""Terms: the content words of a post, and the two-word phrases that its author really wrote."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from facetwatch.arrays import Bools, Ints, Keys, distinct, join_keys, pack, starts_run, unpack
from facetwatch.text.tokens import Tokens, tokenize
from facetwatch.text.words import Kind

if TYPE_CHECKING:
    from scipy.sparse import csc_array


@dataclass(frozen=True)
class Terms:
    """Every occurrence of a term in a batch, as parallel arrays: words first, then phrases."""

    tokens: Tokens
    start: Ints
    words: Ints
    key: Keys

    @cached_property
    def post(self) -> Ints:
        return self.tokens.post[self.start]

    @cached_property
    def by_post(self) -> tuple[Keys, Ints]:
        """The key and the post of each term in each post, once, sorted by key."""
        return unpack(distinct(pack(self.key, self.post)))

    def matrix(self) -> "tuple[Keys, csc_array]":
        """The distinct keys in order, and a posts-by-terms matrix of ones."""
        from scipy.sparse import csc_array

        key, post = self.by_post
        first = np.flatnonzero(starts_run(key))
        shape = (self.tokens.posts, len(first))
        return key[first], csc_array((np.ones(len(post)), post, np.append(first, len(post))), shape=shape)

    def spellings(self, keys: Iterable[int]) -> dict[int, Counter[str]]:
        """How people wrote each of these terms, in lower case, and how often."""
        found: dict[int, Counter[str]] = {int(key): Counter() for key in keys}
        at = np.flatnonzero(np.isin(self.key, np.fromiter(found, np.uint64)))
        first, words = self.start[at], self.words[at]
        spelling = join_keys(*(self.tokens.form[i].astype(np.uint64) for i in (first, first + words - 1))) + (words > 1)
        _, example, count = np.unique(spelling, return_index=True, return_counts=True)
        for i, times in zip(at[example].tolist(), count.tolist(), strict=True):
            found[int(self.key[i])][self.tokens.written(self.start[i], self.words[i]).lower()] += times
        return found

    def names(self, keys: Iterable[int]) -> dict[int, str]:
        """The commonest spelling of each of these terms that occurs in the batch."""
        spellings = self.spellings(keys).items()
        return {key: min(seen, key=lambda name: (-seen[name], len(name), name)) for key, seen in spellings if seen}


def find_terms(tokens: Tokens) -> Terms:
    """A phrase is two content words, or a word and a number, with only a space between them.

    >>> terms = find_terms(tokenize(["Battery life on iOS 5, batteries"]))
    >>> sorted(terms.names(terms.key).values())
    ['battery', 'battery life', 'ios', 'ios 5', 'life']
    """
    word = np.flatnonzero(tokens.kind == Kind.CONTENT)
    phrase = word[tokens.joins_next[word]]
    phrase = phrase[tokens.kind[phrase + 1] <= Kind.NUMBER]
    return Terms(
        tokens,
        start=np.concatenate([word, phrase]),
        words=np.repeat([1, 2], [len(word), len(phrase)]),
        key=np.concatenate([tokens.key[word], join_keys(tokens.key[phrase], tokens.key[phrase + 1])]),
    )


@lru_cache(maxsize=1 << 14)
def term_key(term: str) -> tuple[int, int]:
    """The key of a term as someone typed it, and its length in words: 0 if it holds none.

    >>> term_key("#BatteryLife") == term_key("batteries life")
    True
    """
    tokens = tokenize([term])
    keys = tokens.key[tokens.is_word]
    key = keys[:1]
    for i in range(1, len(keys)):
        key = join_keys(key, keys[i : i + 1])
    return int(key.sum()), len(keys)


def mentions(tokens: Tokens, terms: Iterable[str]) -> Bools:
    """Which posts hold any of these terms, of any length, in any inflection, or run together as in "#dataloss"."""
    wanted = [term_key(spelling) for term in terms for spelling in (term, term.replace(" ", ""))]
    found = np.zeros(tokens.posts, bool)
    for length in {words for _, words in wanted} - {0}:
        start, key = tokens.runs(length)
        found[tokens.post[start[np.isin(key, np.array([k for k, _ in wanted], np.uint64))]]] = True
    return found
