"""The terms worth asking a person about."""

import numpy as np

from facetwatch.arrays import Bools
from facetwatch.keywords.beliefs import Beliefs
from facetwatch.keywords.odds import probability
from facetwatch.keywords.vocabulary import Vocabulary

MOST_DOUBTS = 60


def find_doubts(vocabulary: Vocabulary, beliefs: Beliefs, candidates: Bools) -> list[str]:
    """Terms by how many posts an answer is expected to move: those that no other term settles, times the doubt."""
    chance = (beliefs.terms + probability(vocabulary.priors)) / 2
    not_this = np.log1p(-beliefs.terms.clip(max=0.999))[beliefs.mention_row]
    no_other = np.exp(np.bincount(beliefs.mention_post, not_this)[beliefs.mention_post] - not_this)
    moved = np.bincount(beliefs.mention_row, no_other, len(chance)) * beliefs.terms * (1 - beliefs.terms) * chance
    rows = np.flatnonzero(candidates & ~vocabulary.given & (beliefs.terms > 0.05))
    return [vocabulary.name(row) for row in rows[np.argsort(-moved[rows], kind="stable")][:MOST_DOUBTS]]
