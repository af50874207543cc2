"""What a burst's posts mean: whether they matter, what to call them, and whether others say the same."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from facetwatch.config import Product
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import Vectors
from facetwatch.text.sentences import passage
from facetwatch.trends.topic import Companion

JUDGED_POSTS = 20
# The share of posts that must read as feature talk. It is less if they name a feature, and less if they complain.
LEAST_TALK, BACKING = 0.6, 0.1


class Relevance:
    def __init__(self, learner: Learner, product: Product) -> None:
        # A burst that does not matter is asked about again in each minute that it lasts.
        self._judge_post = lru_cache(2000)(lambda text: np.ravel(learner.judge_posts([text], product)))
        self._judge_word = lru_cache(2000)(lambda word: np.ravel(learner.judge_terms([word], product)))
        self._embed = lru_cache(2000)(lambda text: learner.encoder.embed([text])[0])

    def matters(self, terms: Sequence[Companion], posts: pl.DataFrame) -> bool:
        """Whether it is about a feature or a fault. "Crashes" is; a meme, a giveaway or the share price is not."""
        names = [term.name for term in terms if term.share >= 0.5]
        names_feature, names_fault = np.max([self._judge_term(name) for name in names], axis=0) >= 0.5
        complaining = self.complaint_share(names[:1], posts) >= 0.5
        if complaining and names_fault:
            return True
        talk = np.mean([self._judge_post(text)[0] for text in _passages(posts, names[:1])])
        return bool(talk >= LEAST_TALK - BACKING * sum([complaining, names_feature]))

    def complaint_share(self, terms: Sequence[str], posts: pl.DataFrame) -> float:
        """The posts were tagged by a model that had not met this fault, so the encoder reads some of them too."""
        read = np.mean([self._judge_post(text)[1] > 0.5 for text in _passages(posts, terms)])
        return float(max(read, posts["complaint"].to_numpy().mean()))

    def most_telling(self, names: Sequence[str]) -> str:
        """The first that names a feature or a fault, or else the one that comes nearest: "sign", not "morning"."""
        return max(names, key=lambda name: min(float(self._judge_term(name).max()), 0.5))

    def gist(self, terms: Sequence[str], posts: pl.DataFrame) -> Vectors:
        """What the posts say of these terms, on average."""
        return np.asarray(np.mean([self._embed(text) for text in _passages(posts, terms)], axis=0))

    def _judge_term(self, name: str) -> Vectors:
        return np.asarray(np.max([self._judge_word(word) for word in {name, *name.split()}], axis=0))


def _passages(posts: pl.DataFrame, terms: Sequence[str]) -> list[str]:
    return [passage(text, terms) for text in posts["text"].gather_every(len(posts) // JUDGED_POSTS + 1)]
