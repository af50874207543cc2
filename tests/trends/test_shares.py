import numpy as np
import pytest
from scipy.stats import betabinom

from facetwatch.arrays import pack
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import DAY
from facetwatch.trends.bursts import find_bursts
from facetwatch.trends.shares import MOST_TRUSTED_MENTIONS, UNSEEN_MENTIONS, Baseline


@pytest.mark.parametrize(
    ("usual", "usual_posts", "mentions", "posts"),
    [(0, 5000, 5, 20), (50, 5000, 8, 20), (3, 200, 6, 6), (900, 50_000, 60, 700), (10, 10**6, 9, 10**4)],
)
def test_surprise_is_the_beta_binomial_tail(usual, usual_posts, mentions, posts):
    baseline = Baseline(np.array(float(usual)), np.array(float(usual_posts)))
    a = min(usual + UNSEEN_MENTIONS, MOST_TRUSTED_MENTIONS)
    tail = betabinom.pmf(np.arange(mentions, posts + 1), posts, a, a * (1 - baseline.share) / baseline.share).sum()
    assert baseline.surprise(mentions, posts) == pytest.approx(-np.log10(tail), abs=0.05)


@pytest.mark.parametrize(("posts_per_minute", "days", "per_year"), [(0.005, 1000, 4), (0.2, 30, 240), (5, 30, 240)])
def test_a_steady_feed_has_no_more_chance_alarms_than_were_asked_for(posts_per_minute, days, per_year):
    """A generated feed, with a daily rhythm and twelve Zipf-distributed terms in a post."""
    rng = np.random.default_rng(0)
    minutes = np.arange(days * DAY)
    minute = np.repeat(minutes, rng.poisson(posts_per_minute * (1 + 0.8 * np.sin(minutes / DAY * 2 * np.pi))))
    words = np.sort(rng.zipf(1.1, (len(minute), 12)) % 100_000 + len(Total), axis=1)
    post, place = np.nonzero(np.diff(words, prepend=-1))
    counted = pack(np.full(len(minute), Total.COUNTED, np.uint64), minute)
    terms = Tally.of(np.append(counted, pack(words[post, place].astype(np.uint64), minute[post])))
    bursts = find_bursts(terms, 0, days * DAY, IncidentSettings(chance_alarms_per_year=per_year))
    assert len({(burst.key, burst.end // DAY) for burst in bursts}) <= per_year * days / 365
