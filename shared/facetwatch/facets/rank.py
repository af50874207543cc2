"""The paper's two equations: pointwise mutual information, and PageRank over it."""

import numpy as np
from scipy.sparse import csr_array

from facetwatch.arrays import Floats, Ints

DAMPING = 0.85
TOLERANCE = 0.001


def positive_pmi(together: Floats, first: Floats | float, second: Floats, sentences: Ints | float) -> Floats:
    """How much oftener than by chance two terms share a sentence, in bits, from counts. Never below zero.

    >>> positive_pmi(np.array([4.0, 1, 0]), 10, np.array([10.0, 50, 5]), 100)
    array([2., 0., 0.])
    """
    return np.log2(np.maximum(together * sentences / np.maximum(first * second, 1), 1))


def facet_rank(edges: csr_array, restart: Floats, graph: Ints, damping: float = DAMPING) -> Floats:
    """Weighted PageRank on many undirected graphs at once. `graph` says which each node is in; its ranks average 1.

    A walker follows an edge in proportion to its weight, or starts again at a node in proportion to `restart`. It
    stays put on a node with no edges. With equal restarts this is the paper's Eq. 2.

    >>> star = csr_array(np.array([[0.0, 1, 1], [1, 0, 0], [1, 0, 0]]))
    >>> facet_rank(star, np.ones(3), np.zeros(3, int)).round(2)
    array([1.46, 0.77, 0.77])
    """
    restart = restart * np.bincount(graph)[graph] / np.bincount(graph, restart)[graph]
    strength = edges.sum(axis=1)
    alone = strength == 0
    rank, change = restart, np.inf
    while change > TOLERANCE:
        walked = edges @ (rank / (strength + alone)) + rank * alone
        rank, before = (1 - damping) * restart + damping * walked, rank
        change = np.abs(rank - before).max(initial=0)
    return rank
