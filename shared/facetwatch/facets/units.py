"""Faceted units and their clusters: which word each sentence is about, and which sentences say the same."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from facetwatch.arrays import Bools, Floats, Ints, ranges
from facetwatch.facets.context import Context
from facetwatch.facets.corpus import Corpus
from facetwatch.facets.rank import facet_rank, positive_pmi

MOST_UNITS = 600  # Clustering compares every pair, so a common term's sentences are sampled.
ENTITIES_PER_UNIT = 15
CONCEPTS_PER_CLUSTER = 2
CLUSTER_DISTANCE = 0.5


@dataclass(frozen=True)
class Units:
    sentences: Ints
    ranks: Floats  # Sentences by the context's entities. Each row has length 1.
    cluster: Ints

    def concepts(self) -> Ints:
        """The entities that some cluster is about: of those that lead its units, the two that lead most."""
        leads = np.zeros((len(self.cluster), self.ranks.shape[1]))
        np.add.at(leads, (self.cluster, self.ranks.argmax(axis=1)), 1)
        best = np.argsort(-leads, axis=1, kind="stable")[:, :CONCEPTS_PER_CLUSTER]
        return np.unique(best[np.take_along_axis(leads, best, axis=1) > 0])


def find_units(corpus: Corpus, context: Context) -> Units:
    """A sentence's entity set is the entities it holds. Ranked among themselves, they are its faceted unit."""
    everywhere = corpus.matrix[:, context.entities]
    together = (everywhere.T @ everywhere).toarray()
    alone = together.diagonal()
    relatedness = positive_pmi(together, alone[:, None], alone, len(corpus)) * (together > 1)
    np.fill_diagonal(relatedness, 0)
    # Rare words have the highest PMI with each other, and would lead every unit that holds a few of them.
    relatedness *= np.outer(context.weights, context.weights)

    sentences = context.sentences[np.diff(everywhere.indptr)[context.sentences] > 0]
    sentences = sentences[np.linspace(0, len(sentences) - 1, min(len(sentences), MOST_UNITS)).astype(int)]
    held = everywhere[sentences].toarray() > 0
    ranks = _rank_within_rows(held & (held.cumsum(axis=1) <= ENTITIES_PER_UNIT), relatedness, context.weights)
    ranks /= np.linalg.norm(ranks, axis=1, keepdims=True)
    return Units(sentences, ranks, single_link_clusters(ranks, CLUSTER_DISTANCE))


def single_link_clusters(unit_vectors: Floats, distance: float) -> Ints:
    """Merging the nearest clusters until none are within `distance` joins just what chains of such steps connect."""
    vectors = csr_array(unit_vectors)
    near = vectors @ vectors.T >= 1 - distance**2 / 2
    return connected_components(near.astype(np.int8), directed=False)[1].astype(np.int64)


def _rank_within_rows(entity_sets: Bools, relatedness: Floats, weights: Floats) -> Floats:
    unit, entity = np.nonzero(entity_sets)
    size = entity_sets.sum(axis=1)
    source = np.repeat(np.arange(len(unit)), size[unit])
    target = ranges((np.cumsum(size) - size)[unit], size[unit])
    edges = csr_array((relatedness[entity[source], entity[target]], (source, target)), shape=(len(unit), len(unit)))
    ranks = np.zeros(entity_sets.shape)
    ranks[unit, entity] = facet_rank(edges, weights[entity], unit)
    return ranks
