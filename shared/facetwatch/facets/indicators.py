"""From a term's context to its facets: the words its sentences are about, named and quoted."""

import numpy as np
import polars as pl

from facetwatch.arrays import Ints, ranges
from facetwatch.facets.context import Context, least_support
from facetwatch.facets.corpus import Corpus
from facetwatch.facets.naming import Name, name_word
from facetwatch.facets.quotes import choose_quotes
from facetwatch.facets.units import find_units
from facetwatch.records import Indicator, Quote

MOST_INDICATORS = 12


def find_indicators(corpus: Corpus, ids: pl.Series, context: Context, term_at: Ints) -> list[Indicator]:
    """Best first. Each has a sentence of its own, so a term with few posts has few indicators."""
    if not len(context.entities):
        return []
    units = find_units(corpus, context)
    named = _name_concepts(corpus, context, units.concepts())
    quotes = choose_quotes(corpus, units, [name.start for name, _ in named], term_at)
    return [
        Indicator(
            term=name.text,
            weight=round(weight, 3),
            posts=_posts(corpus, name.start),
            sentences=[Quote(ids[int(corpus.post[sentence])], corpus.texts[sentence]) for sentence in sentences],
        )
        for (name, weight), sentences in zip(named, quotes, strict=True)
        if sentences
    ]


def _name_concepts(corpus: Corpus, context: Context, concepts: Ints) -> list[tuple[Name, float]]:
    first = corpus.first_token[context.sentences]
    tokens = ranges(first, corpus.first_token[context.sentences + 1] - first)
    words = corpus.word[tokens]
    named: list[tuple[Name, float]] = []
    for concept in concepts.tolist():
        word = context.entities[concept]
        if any(int(corpus.keys[word]) in name.phrase for name, _ in named):
            continue
        name = name_word(corpus, tokens[words == word])
        if name and _posts(corpus, name.start) >= least_support(context.posts):
            named.append((name, float(context.weights[concept])))
        if len(named) == MOST_INDICATORS:
            break
    return named


def _posts(corpus: Corpus, tokens: Ints) -> int:
    return len(np.unique(corpus.post[corpus.sentence[tokens]]))
