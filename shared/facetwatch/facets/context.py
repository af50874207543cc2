"""A term's context: the words that share its sentences, each weighted by how much it says about the term."""

from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Bools, Floats, Ints, starts_run
from facetwatch.facets.corpus import Corpus
from facetwatch.facets.rank import positive_pmi

MOST_ENTITIES = 100
# PMI is zero for every word when all sentences hold the term. So any sample is taken to come with this many sentences
# about other things, which leaves a large one as it was and ranks the words of a small one by frequency.
UNSEEN_SENTENCES = 200


@dataclass(frozen=True)
class Baseline:
    """How common each word is in talk at large."""

    sentences: int
    sentences_with: Floats

    def plus(self, corpus: Corpus, other: Corpus) -> "Baseline":
        """This baseline for the words of `corpus`, with the sentences of `other` counted in."""
        _, ours, theirs = np.intersect1d(corpus.keys, other.keys, assume_unique=True, return_indices=True)
        more = np.bincount(ours, other.sentences_with[theirs], len(corpus.keys))
        return Baseline(self.sentences + len(other), self.sentences_with + more)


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
            return 2**0.5
        lengths = np.linalg.norm(self.weights) * np.linalg.norm(other.weights)
        return float(np.sqrt(max(2 - 2 * (self.weights[ours] @ other.weights[theirs]) / lengths, 0)))


def find_context(corpus: Corpus, sentences: Ints, allowed: Bools, baseline: Baseline) -> Context:
    """The weightiest of the allowed words in these sentences, which must be in order."""
    posts = int(starts_run(corpus.post[sentences]).sum())
    counts = np.bincount(corpus.matrix[sentences].indices, minlength=len(allowed))
    words = np.flatnonzero(allowed & (counts >= least_support(posts)))
    together = counts[words].astype(float)
    pmi = positive_pmi(together, len(sentences), baseline.sentences_with[words], baseline.sentences + UNSEEN_SENTENCES)
    # Raw PMI favours the rarest words, so it is shrunk: by half for a word in two sentences and 5% of the rest.
    weights = pmi * together / (together + 2 + 0.05 * len(sentences))
    best = np.argsort(-weights, kind="stable")[: min(MOST_ENTITIES, np.count_nonzero(pmi > 0.5))]
    return Context(sentences, posts, words[best], weights[best])


def least_support(posts: int) -> int:
    """In how many of a term's posts a word must be, to be more than one person's turn of phrase."""
    return 1 if posts < 5 else 2 if posts < 150 else 3
