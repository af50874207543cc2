"""Texts as sentences, and sentences as rows of a matrix of words."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from facetwatch.arrays import Bools, Floats, Ints, Keys, distinct
from facetwatch.text import Kind, tokenize
from facetwatch.text.sentences import split_sentences

Phrase = tuple[int, ...]  # The keys of a term's tokens.


class Corpus:
    """A word here is a content word in all its inflections, known by its column in `matrix`."""

    def __init__(self, texts: pl.Series | Sequence[str]) -> None:
        sentences = split_sentences(texts)
        self.posts = len(texts)
        self.texts = sentences["text"]
        self.post: Ints = sentences["post"].to_numpy()  # Of each sentence.
        self.tokens = tokenize(self.texts)
        self.sentence = self.tokens.post  # Of each token.
        self.first_token = np.searchsorted(self.sentence, np.arange(len(self) + 1))

        content = np.flatnonzero(self.tokens.kind == Kind.CONTENT)
        key_of_form = np.zeros(len(self.tokens.forms), np.uint64)
        key_of_form[self.tokens.form[content]] = self.tokens.key[content]
        self.keys: Keys = distinct(key_of_form[key_of_form > 0])  # Of each word, in order.
        self.word = np.full(len(self.sentence), -1)  # Of each token, if it is a content word.
        self.word[content] = np.searchsorted(self.keys, key_of_form)[self.tokens.form[content]]

        cells = (self.sentence[content], self.word[content])
        self.matrix = csr_array((np.ones(len(content)), cells), shape=(len(self), len(self.keys)))
        self.matrix.data[:] = 1
        self.sentences_with: Floats = self.matrix.sum(axis=0)  # Of each word.

    def __len__(self) -> int:
        return len(self.texts)

    def find(self, phrase: Phrase) -> Ints:
        """The first token of each use of the phrase."""
        key = self.tokens.key
        start = np.flatnonzero(key[: max(len(key) - len(phrase) + 1, 0)] == phrase[0])
        for step in range(1, len(phrase)):
            start = start[(key[start + step] == phrase[step]) & (self.sentence[start + step] == self.sentence[start])]
        return start

    def sentences_with_keys(self, keys: Keys) -> Floats:
        """How many sentences hold each of these words, which may come from another corpus."""
        _, known, word = np.intersect1d(keys, self.keys, assume_unique=True, return_indices=True)
        return np.bincount(known, self.sentences_with[word], len(keys)).astype(float)

    def post_of(self, token: int) -> int:
        return int(self.post[self.sentence[token]])

    def content_keys(self, sentence: int) -> set[int]:
        start, end = self.matrix.indptr[sentence : sentence + 2]
        return set(self.keys[self.matrix.indices[start:end]].tolist())

    def written_in_place(self, start: int, words: int) -> re.Match[str] | None:
        """Where these tokens stand in their sentence as words of their own, which parts of a hashtag do not."""
        pattern = r"\W{1,3}?".join(map(re.escape, self.tokens.written(start, words).split()))
        return re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", self.texts[int(self.sentence[start])])

    def words_in(self, phrases: Iterable[Phrase]) -> Bools:
        """Which words are part of any of these phrases."""
        return np.isin(self.keys, np.array([key for phrase in phrases for key in phrase], np.uint64))


@lru_cache(maxsize=1 << 12)
def phrase_of(term: str) -> Phrase:
    """A term as someone typed it, from its first word to its last. Empty if it holds none."""
    tokens = tokenize([term])
    words = np.flatnonzero(tokens.is_word)
    return tuple(tokens.key[words[0] : words[-1] + 1].tolist()) if len(words) else ()


def holds(phrase: Phrase, part: Phrase) -> bool:
    return any(phrase[i : i + len(part)] == part for i in range(len(phrase) - len(part) + 1))


def phrases_of(terms: Iterable[str]) -> frozenset[Phrase]:
    """The fewest phrases that find all these terms: "battery" finds "battery life" too."""
    phrases = set(map(phrase_of, terms)) - {()}
    return frozenset(p for p in phrases if not any(holds(p, other) for other in phrases - {p}))
