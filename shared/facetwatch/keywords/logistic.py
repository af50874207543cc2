"""Logistic regression on probabilities instead of labels."""

from typing import Any

import numpy as np

from facetwatch.arrays import Floats
from facetwatch.keywords.odds import probability

_MOST_STEPS = 60


def fit_logistic(inputs: Any, targets: Floats, offset: Floats, freedom: float) -> tuple[Floats, float]:
    """Weights and a bias that bring `offset + inputs @ weights + bias` towards the targets.

    `inputs` is a dense or sparse matrix. `freedom` is the variance of the prior on each weight. The bias has a prior
    too, so that a handful of posts changes little.
    """
    from scipy.optimize import minimize

    spread = np.append(np.full(inputs.shape[1], freedom**0.5), 0.3)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * spread
        odds = offset + inputs @ weights[:-1].astype(inputs.dtype) + weights[-1]
        error = probability(odds) - targets
        slope = np.append(error.astype(inputs.dtype) @ inputs, error.sum()) * spread + scaled
        return float((np.logaddexp(0, odds) - targets * odds).sum() + scaled @ scaled / 2), slope

    options: Any = {"maxiter": _MOST_STEPS, "maxcor": 5, "ftol": 1e-5}
    weights = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B", options=options).x * spread
    return weights[:-1], float(weights[-1])
