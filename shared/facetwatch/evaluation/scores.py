"""Precision, recall, F1 and the Matthews correlation."""

import math
from typing import Self

import numpy as np
from msgspec import Struct

from facetwatch.arrays import Bools

RESAMPLES = 2000


class Scores(Struct, frozen=True, kw_only=True):
    """A ratio with nothing to divide by is 0.

    >>> scores = Scores.of(np.array([True, True, False, False]), np.array([True, False, False, False]))
    >>> scores.precision, scores.recall, round(scores.f1, 2), round(scores.mcc, 2)
    (0.5, 1.0, 0.67, 0.58)
    """

    precision: float
    recall: float
    f1: float
    mcc: float
    true_yes: int
    false_yes: int
    false_no: int
    true_no: int

    @classmethod
    def of(cls, tags: Bools, labels: Bools) -> Self:
        true_no, false_no, false_yes, true_yes = np.bincount(2 * tags + labels, minlength=4).tolist()
        tagged, labelled = true_yes + false_yes, true_yes + false_no
        spread = math.sqrt(tagged * labelled * (len(tags) - tagged) * (len(tags) - labelled))
        return cls(
            precision=true_yes / max(tagged, 1),
            recall=true_yes / max(labelled, 1),
            f1=2 * true_yes / max(tagged + labelled, 1),
            mcc=(true_yes * true_no - false_yes * false_no) / max(spread, 1),
            true_yes=true_yes,
            false_yes=false_yes,
            false_no=false_no,
            true_no=true_no,
        )

    def f1_interval(self, rng: np.random.Generator) -> tuple[float, float]:
        """The middle 95% of F1 when the labelled posts are drawn again, with replacement."""
        counts = np.array([self.true_yes, self.false_yes + self.false_no, self.true_no])
        hits, errors, _ = rng.multinomial(counts.sum(), counts / counts.sum(), RESAMPLES).T
        low, high = np.quantile(2 * hits / np.maximum(2 * hits + errors, 1), [0.025, 0.975])
        return float(low), float(high)
