"""Putting a model together from its keywords, before any weights are fitted to a feed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from facetwatch.arrays import Floats, Keys
from facetwatch.config import Product
from facetwatch.keywords.beliefs import unread_strength
from facetwatch.keywords.cues import COMPLAINT, FEATURE, SENSE, pack_table
from facetwatch.keywords.judges import English
from facetwatch.keywords.model import Model
from facetwatch.keywords.wishes import apply_wishes, masked_terms
from facetwatch.records import Keyword

WEAKEST_WORD = -3.0


def assemble(learned: Sequence[Keyword], product: Product, english: English) -> Model:
    """The keywords as the user wishes them, on top of general English."""
    model = Model(
        keywords=apply_wishes(learned, product),
        masks=masked_terms(product),
        cue_table=pack_table(english.cue_table),
        feature_bias=float(english.biases[FEATURE]),
        complaint_bias=float(english.biases[COMPLAINT]),
    )
    return with_words(model, english, [], np.empty(0, np.uint64), np.empty(0))


def with_words(
    model: Model, english: English, words: list[str], keys: Keys, strengths: Floats, service: float = 0
) -> Model:
    """The model with these strengths for these words, and for all others what their priors suggest."""
    others = ~np.isin(english.keys, keys)
    words, keys = [*words, *english.words[others].tolist()], np.append(keys, english.keys[others])
    strengths = np.append(strengths, unread_strength(english.prior(english.keys[others], service)))
    kept = [row for row in np.flatnonzero(strengths > WEAKEST_WORD).tolist() if " " not in words[row]]
    return replace(
        model,
        words=[words[row] for row in kept],
        word_keys=keys[kept].astype("<u8").tobytes(),
        word_strengths=strengths[kept].astype("<f2").tobytes(),
    )


def keywords_alone(terms: Sequence[str], product: Product, english: English) -> Model:
    """A model that tags a post exactly when it holds a keyword, as the paper does."""
    learned = [Keyword(term=term, variants=[term], probability=1.0, posts=0, origin="posts") for term in terms]
    table = english.cue_table.copy()
    table[[FEATURE, SENSE]] = 0
    return Model(
        keywords=apply_wishes(learned, product),
        masks=masked_terms(product),
        cue_table=pack_table(table),
        complaint_bias=float(english.biases[COMPLAINT]),
    )
