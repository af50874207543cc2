"""Runs the encoder and the judges, within a budget, and remembers what they said."""

from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
import polars as pl

from facetwatch.arrays import Floats, Ints
from facetwatch.keywords.encoder import WORD_WIDTH, Encoder, Vectors, unit
from facetwatch.keywords.judges import PostJudge, TermJudge
from facetwatch.keywords.lookup import Phrases
from facetwatch.keywords.wording import Wording
from facetwatch.text import Terms, Tokens, find_terms, tokenize

FIRST_BUDGET_PIECES, LATER_BUDGET_PIECES = 70_000, 10_000  # A word piece costs about 0.1 ms.
MOST_POSTS = 6_000  # Remembered for each product, and used in one learning.
ENOUGH_POSTS = 3_000  # Short of this many, posts that have left the sample make up the number.
MOST_TERMS = 20_000


@dataclass(frozen=True)
class Reading:
    mentions: Vectors  # Log-odds for each token, NaN where the encoder did not read it.
    feature: float
    complaint: float
    gist: Vectors
    pieces: int


@dataclass(frozen=True)
class Readings:
    """The judges' log-odds for a set of posts."""

    terms: Terms
    mentions: Floats
    feature: Floats
    complaint: Floats
    gists: Vectors


class Reader:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._remembered: defaultdict[tuple[str, ...], OrderedDict[str, Reading]] = defaultdict(OrderedDict)
        self._place = lru_cache(MOST_TERMS)(self._place_term)

    def read_sample(self, texts: pl.Series, tokens: Tokens, order: Ints, names: tuple[str, ...]) -> Readings:
        """Readings of the posts in `order`: those remembered, and as many others as the budget allows."""
        remembered = self._remembered[names]
        budget = LATER_BUDGET_PIECES if len(remembered) >= ENOUGH_POSTS // 2 else FIRST_BUDGET_PIECES
        wording = Wording(tokens, Phrases(names).cover(tokens) > 0)
        order = order[:MOST_POSTS]
        used = set()
        for post, text in zip(order.tolist(), texts.gather(order), strict=True):
            if text not in remembered and budget > 0:
                remembered[text] = self._read(wording, post)
                budget -= remembered[text].pieces
            if text in remembered:
                remembered.move_to_end(text)
                used.add(text)
        while len(remembered) > MOST_POSTS:
            remembered.popitem(last=False)
        chosen = dict(islice(reversed(remembered.items()), max(len(used), ENOUGH_POSTS)))
        return _gather(tokenize(list(chosen)), list(chosen.values()))

    def read_all(self, texts: pl.Series | Sequence[str], names: tuple[str, ...]) -> Readings:
        tokens = tokenize(texts)
        wording = Wording(tokens, Phrases(names).cover(tokens) > 0)
        return _gather(tokens, [self._read(wording, post) for post in range(tokens.posts)])

    def place_terms(self, terms: Sequence[str]) -> Vectors:
        """Each term's place in the term judge's space."""
        return np.array([self._place(term) for term in terms], np.float32).reshape(-1, TermJudge.load().axes.shape[1])

    def _place_term(self, term: str) -> Vectors:
        return TermJudge.load().place(term_vectors([term], self._encoder))

    def _read(self, wording: Wording, post: int) -> Reading:
        words, places = wording.words(post)
        vectors = self._encoder.read(words)
        by_word, (feature, complaint) = PostJudge.load().judge(vectors)
        span, read = wording.span(post), len(vectors) - 2
        mentions = np.full(span.stop - span.start, np.nan, np.float32)
        mentions[places[:read]] = by_word[1:-1]
        pieces = 2 + sum(len(self._encoder.pieces(word)) for word in words[:read])
        return Reading(mentions, float(feature), float(complaint), unit(vectors.mean(axis=0)), pieces)


def term_vectors(terms: Sequence[str], encoder: Encoder) -> Vectors:
    return np.array([encoder.read(term.split()).mean(axis=0) for term in terms])


def _gather(tokens: Tokens, readings: list[Reading]) -> Readings:
    return Readings(
        find_terms(tokens),
        np.concatenate([np.empty(0), *(reading.mentions for reading in readings)]),
        np.array([reading.feature for reading in readings]),
        np.array([reading.complaint for reading in readings]),
        np.array([reading.gist for reading in readings], np.float32).reshape(-1, WORD_WIDTH),
    )
