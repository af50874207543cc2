"""A term's usual share of the counted posts, and how surprising another share would be.

Shares take no notice of the time of day, or of launch-day volume.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln

from facetwatch.arrays import Floats, Ints
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import DAY

BASELINE_MINUTES, BASELINE_POSTS = 7 * DAY, 1000
# Topics drift, so however long the baseline, it is trusted only as if the term had been seen this often.
MOST_TRUSTED_MENTIONS = 40
UNSEEN_MENTIONS = 0.5
ROUTINE_DAYS, ROUTINE_MENTIONS_A_DAY = 5, 3  # More days than the longest incident touches.


@dataclass(frozen=True)
class Baseline:
    mentions: Floats
    posts: Floats

    @property
    def share(self) -> Floats:
        return (self.mentions + UNSEEN_MENTIONS) / (self.posts + 1)

    def surprise(self, mentions: ArrayLike, posts: ArrayLike) -> Floats:
        """-log10 of the beta-binomial chance of so many mentions or more among so many posts; 0 at the usual level.

        >>> Baseline(np.array(50.0), np.array(5000.0)).surprise([0, 3, 8], 20).round(1).tolist()
        [0.0, 3.0, 10.6]
        """
        k = np.asarray(mentions, float)
        n = np.maximum(posts, k)
        a = np.minimum(self.mentions + UNSEEN_MENTIONS, MOST_TRUSTED_MENTIONS)
        b = a * (1 - self.share) / self.share
        log_point = betaln(k + a, n - k + b) - betaln(a, b) - betaln(k + 1, n - k + 1) - np.log1p(n)
        # Past the mode each term of the tail shrinks by about this ratio, so it sums like a geometric series.
        ratio = (n - k) * (k + a) / ((k + 1) * np.maximum(n - k - 1 + b, 1e-9))
        log_tail = log_point - np.log1p(-np.minimum(ratio, 0.99))
        return np.where(k > n * self.share, np.maximum(-log_tail / np.log(10), 0), 0)


def baseline_start(terms: Tally, minute: ArrayLike) -> Ints:
    """A week before that minute, or on a slow feed as far back as it takes to hold enough posts."""
    return terms.reach_back(Total.COUNTED, BASELINE_POSTS, minute).clip(max=np.asarray(minute) - BASELINE_MINUTES)


def baseline_before(terms: Tally, key: ArrayLike, minute: ArrayLike) -> Baseline:
    """Mentions that pruning may have hidden are taken to have been there."""
    start = baseline_start(terms, minute)
    posts = terms.count(Total.COUNTED, start, minute)
    mentions = np.maximum(terms.count(key, start, minute), terms.count(Total.PRUNED, start, minute))
    return Baseline(np.minimum(mentions, posts).astype(float), posts.astype(float))


def watch_baseline(terms: Tally, key: ArrayLike, minute: ArrayLike, posts: ArrayLike) -> Baseline:
    """Unless most days hold the term, as if it had been missing from a thousand times so many posts.

    An earlier incident must not make a fire usual.
    """
    ends = np.asarray(minute)[..., None] - np.arange(0, BASELINE_MINUTES, DAY)
    daily = terms.count(np.asarray(key, np.uint64)[..., None], ends - DAY, ends)
    rare, usual = (daily >= ROUTINE_MENTIONS_A_DAY).sum(axis=-1) < ROUTINE_DAYS, baseline_before(terms, key, minute)
    return Baseline(usual.mentions * ~rare, np.maximum(usual.posts, rare * 1000.0 * np.asarray(posts)))
