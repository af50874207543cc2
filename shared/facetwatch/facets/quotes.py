"""Chooses representative sentences: ones that say something, and do not say what another already has."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from facetwatch.arrays import Ints
from facetwatch.facets.corpus import Corpus
from facetwatch.facets.units import Units
from facetwatch.text import Kind

QUOTES_PER_INDICATOR = 3
_IDEAL_TOKENS = 16
_MOST_TRIED = 40
_MOST_OVERLAP = 0.6


def choose_quotes(corpus: Corpus, units: Units, uses: list[Ints], term_at: Ints) -> list[list[int]]:
    """Sentences for each indicator, given its uses. Indicators take turns, so that the first cannot take them all."""
    cluster = dict(zip(units.sentences.tolist(), units.cluster.tolist(), strict=True))
    queues = [_best_first(corpus, start, term_at, cluster) for start in uses]
    chosen: list[list[int]] = [[] for _ in uses]
    said: list[set[int]] = []
    for _ in range(QUOTES_PER_INDICATOR):
        for queue, quotes in zip(queues, chosen, strict=True):
            for sentence in queue:
                words = set(corpus.word[corpus.first_token[sentence] : corpus.first_token[sentence + 1]].tolist()) - {
                    -1
                }
                is_new = all(len(words & other) <= _MOST_OVERLAP * len(words | other) for other in said)
                if is_new and corpus.post[sentence] not in corpus.post[quotes]:
                    said.append(words)
                    quotes.append(sentence)
                    break
    return chosen


def _best_first(corpus: Corpus, start: Ints, term_at: Ints, cluster: dict[int, int]) -> Iterator[int]:
    """A good quote is of middling length, has the indicator near the term, and is words, not links and handles."""
    sentences = corpus.sentence[start]
    first, end = corpus.first_token[sentences], corpus.first_token[sentences + 1]
    after = np.searchsorted(term_at, start).clip(max=len(term_at) - 1)
    gap = np.minimum(np.abs(term_at[after] - start), np.abs(term_at[after - 1] - start))
    cost = np.abs(np.log((end - first) / _IDEAL_TOKENS)) + 0.3 * np.log1p(gap)
    seen: Counter[int] = Counter()
    costs: dict[int, float] = {}
    for i in np.argsort(cost, kind="stable")[:_MOST_TRIED].tolist():
        sentence, kind = int(sentences[i]), corpus.tokens.kind[first[i] : end[i]]
        clutter = 2 * np.count_nonzero(kind > Kind.STOP) / len(kind) + (Kind.LINK in kind)
        costs.setdefault(sentence, cost[i] + clutter + 0.1 * seen[cluster.get(sentence, -sentence - 1)])
        seen[cluster.get(sentence, -sentence - 1)] += 1
    return iter(sorted(costs, key=costs.__getitem__))
