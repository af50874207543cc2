"""The key terms of documents."""

from collections.abc import Sequence

import numpy as np

from facetwatch.facets.corpus import Corpus
from facetwatch.facets.filler import filler_keys
from facetwatch.facets.naming import name_word


def key_terms(texts: Sequence[str], top: int) -> list[list[str]]:
    """Each text's commonest words, named by the phrases they stand in."""
    return [_key_terms(Corpus([text]), top) for text in texts]


def _key_terms(corpus: Corpus, top: int) -> list[str]:
    words = np.argsort(-corpus.sentences_with, kind="stable")
    words = words[~np.isin(corpus.keys[words], filler_keys())][:top]
    names = (name_word(corpus, np.flatnonzero(corpus.word == word)) for word in words)
    return list(dict.fromkeys(name.text for name in names if name))
