"""Whether a burst is about a feature or a fault. "Crashes" is; a meme, a giveaway or the share price is not."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
import polars as pl

from facetwatch.config import Product
from facetwatch.keywords import Learner
from facetwatch.trends.topic import Companion

JUDGED_POSTS = 20
# The share of posts that must read as feature talk. Less will do when they name a feature or complain.
LEAST_TALK, LEAST_BACKED_TALK = 0.6, 0.4


class Relevance:
    def __init__(self, learner: Learner, product: Product) -> None:
        # A burst that does not matter is asked about again in each minute that it lasts.
        self._judge_post = lru_cache(2000)(lambda text: float(learner.judge_posts([text], product)[0]))
        self._judge_word = lru_cache(2000)(lambda word: np.ravel(learner.judge_terms([word], product)))

    def matters(self, terms: Sequence[Companion], posts: pl.DataFrame) -> bool:
        words = {word for term in terms if term.share >= 0.5 for word in (term.name, *term.name.split())}
        names_feature, names_fault = np.max([self._judge_word(word) for word in words], axis=0) >= 0.5
        complaining = posts["complaint"].to_numpy().mean() >= 0.5
        if complaining and names_fault:
            return True
        texts = posts["text"].gather_every(len(posts) // JUDGED_POSTS + 1)
        most_doubt = len(texts) * (1 - (LEAST_BACKED_TALK if complaining or names_feature else LEAST_TALK))
        # The encoder is slow, so stop reading once the answer is no.
        return all(doubt <= most_doubt for doubt in accumulate(1 - self._judge_post(text) for text in texts))
