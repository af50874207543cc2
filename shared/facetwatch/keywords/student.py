"""Teaching cheap weights on words to say what the judges said, so that taggers need no encoder."""

import numpy as np

from facetwatch.arrays import Floats
from facetwatch.keywords.cues import SLOTS, Cues, Table, to_steps
from facetwatch.keywords.logistic import fit_logistic


def fit_cues(cues: Cues, targets: Floats, offset: Floats, freedom: float) -> tuple[Floats, float]:
    """A weight for every slot, and a bias, to add to the log-odds in `offset`."""
    from scipy.sparse import csr_array

    slots, column = np.unique(np.concatenate([cues.single, cues.pair]), return_inverse=True)
    post = np.tile(cues.post, 2)
    matrix = csr_array((cues.scale[post], (post, column)), shape=(len(targets), len(slots)))
    weights = np.zeros(SLOTS)
    weights[slots], bias = fit_logistic(matrix, targets, offset, freedom)
    return weights, bias


def adapt(table: Table, column: int, cues: Cues, targets: Floats, offset: Floats, freedom: float) -> float:
    """Move one column of the table towards the targets, and return the change in its bias."""
    change, bias = fit_cues(cues, targets, offset + cues.weigh(table, column), freedom)
    table[column] = np.clip(table[column].astype(np.int16) + to_steps(change), -127, 127)
    return bias
