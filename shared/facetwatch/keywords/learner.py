"""Learning a model from a sample of posts."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from facetwatch.arrays import Floats
from facetwatch.config.learning import LearningSettings
from facetwatch.config.product import Product
from facetwatch.documents import Documents
from facetwatch.keywords.encoder import Encoder
from facetwatch.keywords.model import Model
from facetwatch.records import Keyword
from facetwatch.text import find_terms, tokenize

_FEATURES = ["battery", "screen", "camera", "keyboard", "wifi", "notification", "seat", "speaker", "luggage", "button"]
_FAULTS = ["crash", "broken", "glitch", "error", "dead"]


def first_model(product: Product, documents: Documents, settings: LearningSettings) -> Model:
    given = dict.fromkeys(product.pin + product.seeds)
    return Model([Keyword(term=t, variants=[t], probability=1.0, posts=0, origin="seed") for t in given])


class Learner:
    def __init__(self, encoder: Encoder, settings: LearningSettings) -> None:
        self.encoder, self.settings = encoder, settings

    def learn(
        self, texts: pl.Series, product: Product, documents: Documents, previous: Model | None, rng: np.random.Generator
    ) -> Model:
        terms = find_terms(tokenize(texts))
        keys, counts = np.unique(terms.by_post[0], return_counts=True)
        top = np.argsort(-counts, kind="stable")[:1000]
        names = terms.names(keys[top])
        named = [names[key] for key in keys[top].tolist()]
        chosen = {
            name: Keyword(term=name, variants=[name], probability=float(p), posts=int(n), origin="posts")
            for name, p, n in zip(named, self.judge_terms(named, product)[0], counts[top], strict=True)
            if p > 0.6 and " " not in name
        }
        given = first_model(product, documents, self.settings).keywords
        return Model([*chosen.values(), *(k for k in given if k.term not in chosen)], known=keys[counts > 2].tolist())

    def judge_terms(self, terms: list[str], product: Product) -> tuple[Floats, Floats]:
        """The probability that each term names a feature, and that it names a fault."""
        return self._closeness(terms, _FEATURES), self._closeness(terms, _FAULTS)

    def judge_posts(self, texts: pl.Series | Sequence[str], product: Product) -> Floats:
        """The probability that each post is about a feature."""
        return np.minimum(1.5 * self._closeness(list(texts), _FEATURES + _FAULTS), 1)

    def _closeness(self, texts: list[str], examples: list[str]) -> Floats:
        return (self.encoder.embed(texts) @ self.encoder.embed(examples).T).max(axis=1).clip(0, 1).astype(np.float64)
