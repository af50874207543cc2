"""From a term's context to its facets: the words its sentences are about, named and quoted."""

import numpy as np
import polars as pl

from facetwatch.arrays import Ints, ranges
from facetwatch.facets.context import Context, least_support
from facetwatch.facets.corpus import Corpus, holds
from facetwatch.facets.naming import Name, name_word
from facetwatch.facets.quotes import choose_quotes, quotation
from facetwatch.facets.units import find_units
from facetwatch.records import Indicator, Quote

MOST_INDICATORS = 12


def find_indicators(corpus: Corpus, ids: pl.Series, context: Context, term_at: Ints) -> list[Indicator]:
    """Best first. Each has a sentence of its own, so a term with few posts has few indicators."""
    if not len(context.entities):
        return []
    units = find_units(corpus, context)
    named = _name_concepts(corpus, context, units.concepts())
    quoted = choose_quotes(corpus, units, list(named.values()), term_at)
    return [
        Indicator(
            term=name.text,
            weight=round(float(context.weights[concept]), 3),
            posts=len(name.posts),
            sentences=[Quote(ids[corpus.post_of(use)], quotation(corpus, use)) for use in uses],
        )
        for (concept, name), uses in zip(named.items(), quoted, strict=True)
        if uses
    ]


def _name_concepts(corpus: Corpus, context: Context, concepts: Ints) -> dict[int, Name]:
    """A name for each of the weightiest concepts, but for those that repeat a weightier one."""
    first = corpus.first_token[context.sentences]
    tokens = ranges(first, corpus.first_token[context.sentences + 1] - first)
    words = corpus.word[tokens]
    named: dict[int, Name] = {}
    for concept in concepts.tolist():
        word = context.entities[concept]
        if any(int(corpus.keys[word]) in name.phrase for name in named.values()):
            continue
        name = name_word(corpus, tokens[words == word])
        if not name or len(name.posts) < least_support(context.posts):
            continue
        repeated = next((other for other in named if _repeats(name, named[other])), None)
        if repeated is None:
            named[concept] = name
        elif _sharpens(name, named[repeated]):
            named[repeated] = name
        if len(named) == MOST_INDICATORS:
            break
    return named


def _repeats(name: Name, other: Name) -> bool:
    """After "green line", neither "thin green line" nor a word from the very same posts is news."""
    shared = len(np.intersect1d(name.posts, other.posts, assume_unique=True))
    return holds(name.phrase, other.phrase) or shared > 0.75 * max(len(name.posts), len(other.posts), 4)


def _sharpens(name: Name, other: Name) -> bool:
    """A reader learns more from "portrait mode" than from "mode", if it covers much of the talk."""
    return len(other.phrase) == 1 and holds(name.phrase, other.phrase) and len(name.posts) >= 0.4 * len(other.posts)
