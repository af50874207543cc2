"""Chooses representative sentences: ones that say something, and do not say what another already has."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from facetwatch.arrays import Ints
from facetwatch.facets.corpus import Corpus
from facetwatch.facets.naming import Name
from facetwatch.facets.units import Units
from facetwatch.text import Kind

QUOTES_PER_INDICATOR = 3
LONGEST_QUOTE_CHARS = 300
_IDEAL_TOKENS = 14
_MOST_TRIED = 60


def choose_quotes(corpus: Corpus, units: Units, names: list[Name], term_at: Ints) -> list[list[int]]:
    """The uses of each name to quote. Names take turns, so that the first cannot take every sentence."""
    cluster = dict(zip(units.sentences.tolist(), units.cluster.tolist(), strict=True))
    queues = [_best_first(corpus, name.start, term_at, cluster) for name in names]
    chosen: list[list[int]] = [[] for _ in names]
    said: dict[int, set[int]] = {}
    for _ in range(QUOTES_PER_INDICATOR):
        for name, queue, quoted in zip(names, queues, chosen, strict=True):
            for use in queue:
                words = corpus.content_keys(corpus.sentence[use])
                news = words - {*name.phrase, int(corpus.tokens.key[term_at[0]])}
                is_copy = any(len(words & other) > 0.6 * len(words | other) for other in said.values())
                adds_little = any(len(news & said[other]) >= 0.4 * len(news) for other in quoted)
                if not (is_copy or adds_little or corpus.post_of(use) in map(corpus.post_of, quoted)):
                    said[use] = words
                    quoted.append(use)
                    break
    return chosen


def quotation(corpus: Corpus, use: int) -> str:
    """The sentence of this token or, if it runs on, the stretch around the token."""
    sentence: str = corpus.texts[int(corpus.sentence[use])]
    if len(sentence) <= LONGEST_QUOTE_CHARS:
        return sentence
    written = corpus.written_in_place(use, 1)
    start = max((written.start() if written else 0) - LONGEST_QUOTE_CHARS // 2, 0)
    end = start + LONGEST_QUOTE_CHARS
    pieces = sentence[start:end].split(" ")
    return " ".join(pieces[start > 0 : len(pieces) - (end < len(sentence))]).strip() or sentence[start:end]


def _best_first(corpus: Corpus, uses: Ints, term_at: Ints, cluster: dict[int, int]) -> Iterator[int]:
    """A good quote is of middling length, has the indicator near the term, and is words, not links and handles."""
    sentences = corpus.sentence[uses]
    first, end = corpus.first_token[sentences], corpus.first_token[sentences + 1]
    after = np.searchsorted(term_at, uses).clip(max=len(term_at) - 1)
    gap = np.minimum(np.abs(term_at[after] - uses), np.abs(term_at[after - 1] - uses))
    cost = np.abs(np.log((end - first) / _IDEAL_TOKENS)) + 0.3 * np.log1p(gap)
    tried = np.argsort(cost, kind="stable")[:_MOST_TRIED]
    ahead_in_cluster: Counter[int] = Counter()
    for i in tried.tolist():
        kind = corpus.tokens.kind[first[i] : end[i]]
        cost[i] += 2 * np.count_nonzero(kind > Kind.STOP) / len(kind) + (Kind.LINK in kind)
        if (group := cluster.get(sentences[i])) is not None:
            cost[i] += 0.1 * ahead_in_cluster[group]
            ahead_in_cluster[group] += 1
    yield from (uses[tried[np.argsort(cost[tried], kind="stable")]].tolist())
