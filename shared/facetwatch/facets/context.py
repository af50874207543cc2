"""A term's context: the words that share its sentences, each weighted by how much it says about the term."""

import math
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Bools, Floats, Ints, starts_run
from facetwatch.facets.corpus import Corpus
from facetwatch.facets.rank import positive_pmi

MOST_ENTITIES = 100
LEAST_PMI = 1.0
# PMI fades to zero as a term comes to fill the sample, as it does an incident's posts. So other talk is scaled up until
# the term is at most this share of the whole. With no other talk at all, the term's words then rank by frequency.
MOST_SHARE = 0.05


@dataclass(frozen=True)
class Context:
    sentences: Ints
    posts: int
    entities: Ints  # Words, weightiest first.
    weights: Floats

    def distance(self, other: "Context") -> float:
        """Euclidean distance between the weights, each scaled to length 1: from 0 (alike) to √2 (nothing shared).

        The paper sums over shared terms only, which would make unrelated terms identical. One shared word is chance.
        """
        _, ours, theirs = np.intersect1d(self.entities, other.entities, assume_unique=True, return_indices=True)
        if len(ours) < 2:
            return math.sqrt(2)
        lengths = np.linalg.norm(self.weights) * np.linalg.norm(other.weights)
        cosine = float(self.weights[ours] @ other.weights[theirs] / lengths)
        return math.sqrt(max(2 - 2 * cosine, 0))


def find_context(corpus: Corpus, sentences: Ints, allowed: Bools, background: Corpus | None = None) -> Context:
    """The weightiest of the allowed words in these sentences, which must be in order."""
    posts = int(starts_run(corpus.post[sentences]).sum())
    counts = np.bincount(corpus.matrix[sentences].indices, minlength=len(allowed))
    words = np.flatnonzero(allowed & (counts >= least_support(posts)))
    together = counts[words].astype(float)

    others, elsewhere = 0, np.zeros(len(words))
    if posts < corpus.posts / 2:  # Otherwise the sample is about the term, and its other posts say the same things.
        others, elsewhere = len(corpus) - len(sentences), corpus.sentences_with[words] - together
    if background is not None:
        others, elsewhere = others + len(background), elsewhere + background.sentences_with_keys(corpus.keys[words])
    total = max(len(sentences) + others, len(sentences) / MOST_SHARE)
    anywhere = together + elsewhere * (total - len(sentences)) / max(others, 1)
    pmi = positive_pmi(together, len(sentences), anywhere, total)
    # Raw PMI favours the rarest words, so it is shrunk: by half for a word in two sentences and 5% of the rest.
    weights = pmi * together / (together + 2 + 0.05 * len(sentences))
    best = np.argsort(-weights, kind="stable")
    best = best[pmi[best] >= LEAST_PMI][:MOST_ENTITIES]
    return Context(sentences, posts, words[best], weights[best])


def least_support(posts: int) -> int:
    """In how many of a term's posts a word must be, to be more than one person's turn of phrase."""
    return 1 if posts < 5 else 2 if posts < 50 else 3 if posts < 400 else 5
