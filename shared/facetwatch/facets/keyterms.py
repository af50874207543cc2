"""The key terms of documents: candidates, a first estimate of each, and FacetRank among the likeliest."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from facetwatch.arrays import Floats, Ints, pack
from facetwatch.facets.candidates import Candidates, find_candidates
from facetwatch.facets.corpus import Corpus, Phrase, holds
from facetwatch.facets.rank import facet_rank, positive_pmi
from facetwatch.text import Kind

# With the paper's 0.85 the walk drifts to general words, which keep company with everything.
DAMPING = 0.15
SHORT_TEXT_WORDS = 400  # Below about this many content words, grammar says more than repetition does.
TITLE_TOKENS = 20
SPARE_TERMS = 25  # Ranked beyond those asked for.


def key_terms(texts: pl.Series | str | Sequence[str], top: int) -> list[list[str]]:
    """Up to `top` terms for each text, best first, in lower case. A text's terms depend on that text alone.

    >>> key_terms(["Battery life is poor, and the charger gets hot. I expected better battery life."], 2)
    [['battery life', 'charger']]
    """
    texts = [texts] if isinstance(texts, str) else texts
    corpus = Corpus(texts)
    uses = find_candidates(corpus.tokens)
    sentence = corpus.sentence[uses.start]
    _, first, term = np.unique(pack(uses.key, corpus.post[sentence]), return_index=True, return_inverse=True)
    text = corpus.post[sentence[first]]
    promise = _promise(corpus, uses, term, first)

    nodes = np.lexsort((-promise, text))
    nodes = nodes[np.arange(len(nodes)) - np.searchsorted(text[nodes], text[nodes]) < top + SPARE_TERMS]
    held = csr_array((np.ones(len(term), bool), (sentence, term)), shape=(len(corpus), len(first)))[:, nodes]
    edges = _edges(held.astype(float), np.bincount(corpus.post)[text[nodes]])
    ranks = facet_rank(edges, promise[nodes], text[nodes], DAMPING)

    best = first[nodes[np.lexsort((-ranks, text[nodes]))]]
    bounds = np.searchsorted(text[nodes], np.arange(len(texts) + 1))
    return [list(islice(_names(corpus, uses, best[start:end]), top)) for start, end in pairwise(bounds)]


def _promise(corpus: Corpus, uses: Candidates, term: Ints, first: Ints) -> Floats:
    """How likely each term is to be a key term, from how often, how and how early its text uses it."""
    text_of_token = corpus.post[corpus.sentence]
    text = text_of_token[uses.start[first]]
    shortness = SHORT_TEXT_WORDS / np.bincount(text_of_token, corpus.tokens.kind == Kind.CONTENT)[text]
    count, whole = np.bincount(term), np.bincount(term, uses.whole)
    position = uses.start[first] - np.searchsorted(text_of_token, text)

    # A short text's subject is a phrase that it states once. A long one repeats a word, inside many phrases.
    frequency = (whole + (count - whole) / (1 + shortness)) * (1 + shortness * (uses.words[first] > 1))
    noun_share = (np.bincount(term, uses.as_noun) + 0.5) / (count + 1)
    acronym_share = np.bincount(term, uses.acronym) / count
    title_bonus = np.where(position < TITLE_TOKENS, 1.5, 1)
    promise: Floats = frequency * title_bonus * (noun_share * np.exp(acronym_share) / (position + TITLE_TOKENS)) ** 0.3
    return promise


def _edges(held: csr_array, sentences_in_text: Ints) -> csr_array:
    """PMI between the terms of each text, times the sentences that they share."""
    together = (held.T @ held).tocoo()
    count = together.diagonal()
    # A sentence more than there is, or PMI would be zero throughout a text of one sentence.
    pmi = positive_pmi(together.data, count[together.row], count[together.col], sentences_in_text[together.row] + 1)
    weights = pmi * together.data * (together.row != together.col)
    return csr_array((weights, (together.row, together.col)), shape=together.shape)


def _names(corpus: Corpus, uses: Candidates, best: Ints) -> Iterator[str]:
    """The terms as first written, leaving out any that is part of a better one."""
    named: list[Phrase] = []
    for start, words in zip(uses.start[best].tolist(), uses.words[best].tolist(), strict=True):
        phrase = tuple(corpus.tokens.key[start : start + words].tolist())
        if not any(holds(better, phrase) for better in named):
            named.append(phrase)
            written = corpus.tokens.written(start, words)
            if written not in corpus.texts[int(corpus.sentence[start])]:  # It has a hyphen, or is in a hashtag.
                in_place = corpus.written_in_place(start, words)
                written = in_place[0] if in_place else written
            yield written.lower()
