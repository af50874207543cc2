"""A sample of posts, indexed to give the faceted model of any term."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from types import MappingProxyType

import numpy as np
import polars as pl

from facetwatch.arrays import Bools, Ints, starts_run
from facetwatch.facets.context import Context, find_context
from facetwatch.facets.corpus import Corpus, Phrase, holds, phrase_of, phrases_of
from facetwatch.facets.indicators import find_indicators
from facetwatch.facets.keyterms import key_terms
from facetwatch.facets.wordlists import FILLER, is_listed
from facetwatch.records import FacetModel, Indicator, SimilarTerm

MOST_SIMILAR = 6
# How near a model must be. Distances run from 0 to 1.41, and a key term has less to recommend it than a keyword.
KEYWORD_DISTANCE = 1.38
KEY_TERM_DISTANCE = 1.3
CATEGORY_DISTANCE = 1.25
KEY_TERMS = 80
KEY_TERM_POSTS = 2_000
MOST_BACKGROUND_POSTS = 5_000


class FacetIndex:
    """Built from the columns `id` and `text`. The words of `ignore`, a product's names, are never indicators."""

    def __init__(self, posts: pl.DataFrame, *, ignore: Sequence[str] = ()) -> None:
        self._ids, self._texts = posts["id"].cast(pl.String), posts["text"]
        self._corpus = corpus = Corpus(posts["text"])
        self._telling = ~(corpus.words_in(map(phrase_of, ignore)) | is_listed(corpus.keys, FILLER))
        self._contexts: dict[frozenset[Phrase], Context] = {}

    def model(
        self,
        term: str,
        *,
        variants: Sequence[str] = (),
        categories: Mapping[str, Sequence[str]] = MappingProxyType({}),
        among: Sequence[str] = (),
    ) -> FacetModel:
        """What the sentences that hold the term say. Similar terms come from `among`, then from the key terms."""
        phrases = phrases_of([term, *variants])
        context = self._context(phrases)
        return FacetModel(
            term=term,
            posts=context.posts,
            indicators=find_indicators(self._corpus, self._ids, context, self._find(phrases)),
            similar=self._similar(phrases, context, among),
            categories=self._categories(phrases, context, categories),
        )

    def indicators(
        self, term: str, *, variants: Sequence[str] = (), background: pl.DataFrame | None = None
    ) -> list[Indicator]:
        """The facets of an incident, from an index of its posts. `background` posts tell what is usual talk.

        All of such a post is about the incident, so its other sentences count too: "It began after the update."
        """
        corpus, phrases = self._corpus, phrases_of([term, *variants])
        term_at = self._find(phrases)
        sentences = np.flatnonzero(np.isin(corpus.post, corpus.post[corpus.sentence[term_at]]))
        usual = None if background is None else Corpus(background["text"].tail(MOST_BACKGROUND_POSTS))
        context = find_context(corpus, sentences, self._allowed(phrases), usual)
        return find_indicators(corpus, self._ids, context, term_at)

    def _find(self, phrases: frozenset[Phrase]) -> Ints:
        return np.sort(np.concatenate([np.zeros(0, np.int64), *map(self._corpus.find, phrases)]))

    def _allowed(self, phrases: frozenset[Phrase]) -> Bools:
        return self._telling & ~self._corpus.words_in(phrases)

    def _context(self, phrases: frozenset[Phrase]) -> Context:
        sentences = self._corpus.sentence[self._find(phrases)]
        return find_context(self._corpus, sentences[starts_run(sentences)], self._allowed(phrases))

    def _context_of(self, *terms: str) -> Context:
        """Remembered, since every model is compared with the same keywords and categories."""
        phrases = phrases_of(terms)
        if phrases not in self._contexts:
            self._contexts[phrases] = self._context(phrases)
        return self._contexts[phrases]

    def _similar(self, phrases: frozenset[Phrase], context: Context, among: Sequence[str]) -> list[SimilarTerm]:
        def near(terms: Sequence[str], limit: float) -> list[SimilarTerm]:
            found = sorted((context.distance(self._context_of(term)), term) for term in terms)
            return [SimilarTerm(term, round(distance, 3)) for distance, term in found if distance <= limit]

        def stands_apart(other: SimilarTerm) -> bool:
            """A key term that is mostly said along with the term, as "hours" is with "battery", is a facet of it."""
            sentences = self._context_of(other.term).sentences
            return bool(np.isin(sentences, context.sentences).mean() < 0.2)

        taken = {key for phrase in phrases for key in phrase}
        similar: list[SimilarTerm] = []
        for other in chain(
            near(among, KEYWORD_DISTANCE), filter(stands_apart, near(self._key_terms, KEY_TERM_DISTANCE))
        ):
            if taken.isdisjoint(phrase_of(other.term)):
                similar.append(other)
                taken.update(phrase_of(other.term))
            if len(similar) == MOST_SIMILAR:
                break
        return sorted(similar, key=lambda other: other.distance)

    def _categories(
        self, phrases: frozenset[Phrase], context: Context, categories: Mapping[str, Sequence[str]]
    ) -> list[str]:
        """The categories that list the term or a part of it, or else the nearest, if it is near."""
        listed = [
            label
            for label, terms in categories.items()
            if any(holds(phrase, member) for phrase in phrases for member in phrases_of([label, *terms]))
        ]
        distances = [(context.distance(self._context_of(label, *terms)), label) for label, terms in categories.items()]
        return listed or [label for distance, label in sorted(distances)[:1] if distance <= CATEGORY_DISTANCE]

    @cached_property
    def _key_terms(self) -> list[str]:
        """The terms that are most often a key term of a post, the product's names aside."""
        sample = self._texts.gather_every(len(self._texts) // KEY_TERM_POSTS + 1)
        times = Counter(term for terms in key_terms(sample, 3) for term in terms)
        common = [term for term, posts in times.most_common(KEY_TERMS) if posts > 1]
        return [term for term in common if (self._corpus.words_in([phrase_of(term)]) & self._telling).any()]
