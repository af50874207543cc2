"""Evidence is kept as log-odds, in which Bayes' rule is a sum."""

import numpy as np
from numpy.typing import ArrayLike

from facetwatch.arrays import Floats


def probability(log_odds: ArrayLike) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * np.asarray(log_odds, np.float64))


def log_odds(probability: ArrayLike) -> Floats:
    bounded = np.clip(np.asarray(probability, np.float64), 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))
