"""Finding a few known keys or phrases among the many of a batch."""

from collections.abc import Sequence

import numpy as np

from facetwatch.arrays import Ints, Keys, join_keys, ranges
from facetwatch.text import Tokens, term_key, tokenize

_SIEVE_MASK = (1 << 18) - 1


class KeyIndex:
    """An exact lookup. A sieve on the keys' low bits rejects most misses, and places most hits."""

    def __init__(self, keys: Keys) -> None:
        self._order = np.argsort(keys, kind="stable")
        self._sorted = keys[self._order]
        slots, first = np.unique(self._sorted.view(np.int64) & _SIEVE_MASK, return_index=True)
        self._sieve, self._first = np.zeros(_SIEVE_MASK + 1, bool), np.zeros(_SIEVE_MASK + 1, np.int32)
        self._sieve[slots], self._first[slots] = True, first

    def find(self, keys: Keys) -> tuple[Ints, Ints]:
        """Which of these keys are in the index, and the place of each among the keys that it was built from."""
        slots = keys.view(np.int64) & _SIEVE_MASK
        at = np.flatnonzero(self._sieve.take(slots))
        place, wanted = self._first.take(slots[at]), keys[at]
        other = np.flatnonzero(self._sorted[place] != wanted)
        place[other] = np.searchsorted(self._sorted, wanted[other]).clip(max=len(self._sorted) - 1)
        same = self._sorted[place] == wanted
        return at[same], self._order[place[same]]

    def places(self, keys: Keys) -> Ints:
        """The place of each key, or -1."""
        places = np.full(len(keys), -1)
        at, places_found = self.find(keys)
        places[at] = places_found
        return places


class Phrases:
    """Terms of any length, matched in any inflection."""

    def __init__(self, terms: Sequence[str]) -> None:
        keyed = [term_key(term) for term in terms]
        self._whole = KeyIndex(np.array([key for key, _ in keyed], np.uint64))
        tokens = tokenize(terms)
        word = np.flatnonzero(tokens.is_word)
        self._first_words = KeyIndex(tokens.key[word[np.unique(tokens.post[word], return_index=True)[1]]])
        self._longest = max((words for _, words in keyed), default=0)

    def find(self, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
        """For each match: its first token, its length in words, and which of the terms it is."""
        start, _ = self._first_words.find(tokens.key)
        key = tokens.key[start]
        found = [np.empty((3, 0), np.int64)]
        for words in range(1, self._longest + 1):
            at, term = self._whole.find(key)
            found.append(np.stack([start[at], np.full(len(at), words), term]))
            goes_on = tokens.joins_next[start + words - 1]
            start = start[goes_on]
            key = join_keys(key[goes_on], tokens.key[start + words])
        start, length, term = np.hstack(found)
        return start, length, term

    def cover(self, tokens: Tokens) -> Ints:
        """For each token, the length of the longest match that it is part of, or 0."""
        start, length, _ = self.find(tokens)
        covered = np.zeros(len(tokens.key), np.int64)
        np.maximum.at(covered, ranges(start, length), np.repeat(length, length))
        return covered


def outside(covered: Ints, start: Ints, length: Ints) -> Ints:
    """Which runs of words are not swallowed by a cover: "apple pay" outlives the name "apple"."""
    return np.flatnonzero(np.minimum(covered[start], covered[start + length - 1]) < length)


def keys_of(terms: Sequence[str]) -> Keys:
    return np.array([term_key(term)[0] for term in terms], np.uint64)
