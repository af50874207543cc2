from collections import Counter

import numpy as np
import pytest

from facetwatch.arrays import pack
from facetwatch.counts.tally import Tally, Total


def draw(seed, size=3000):
    rng = np.random.default_rng(seed)
    return (rng.zipf(1.3, size) % 500 + len(Total)).astype(np.uint64), rng.integers(0, 180, size)


@pytest.mark.parametrize("seed", range(5))
def test_parts_add_up_to_the_whole_in_any_order(seed):
    key, minute = draw(seed)
    parts = [Tally.from_bytes(Tally.of(part).to_bytes()) for part in np.array_split(pack(key, minute), 7)]
    whole = Tally.sum(parts)
    assert whole.to_bytes() == Tally.sum(parts[::-1]).to_bytes() == Tally.of(pack(key, minute)).to_bytes()
    for term, count in Counter(key[(minute >= 30) & (minute < 95)].tolist()).items():
        assert whole.count(term, 30, 95) == count


@pytest.mark.parametrize("seed", range(5))
def test_pruning_again_and_again_stays_within_its_bound(seed):
    draws = [draw(seed), draw(seed + 100)]
    exact = Tally.sum([Tally.of(pack(*each)) for each in draws])
    pruned = Tally.sum([Tally.of(pack(*each)).by_hour().pruned(40) for each in draws]).pruned(40)
    keys = np.arange(len(Total), 600)
    for hour in (0, 60, 120):
        missing = exact.count(keys, hour, hour + 60) - pruned.count(keys, hour, hour + 60)
        assert missing.min() == 0 < missing.max() <= pruned.count(Total.PRUNED, hour, hour + 60)
        assert np.count_nonzero(pruned.count(keys, hour, hour + 60)) <= 40


def test_totals_are_never_pruned():
    key = np.array([Total.POSTS, *np.repeat([10, 11, 12], 5)], np.uint64)
    assert Tally.of(pack(key, np.zeros(len(key), np.int64))).pruned(1).count(Total.POSTS) == 1


def test_counting_back_from_an_entry_is_a_count_of_its_key():
    tally = Tally.of(pack(*draw(0)))
    key, until = tally.packed >> np.uint64(26), tally.minutes + 1
    for minutes in (1, 10, 1000):
        assert (tally.count_back(np.arange(len(key)), minutes) == tally.count(key, until - minutes, until)).all()


def test_an_empty_tally_counts_nothing():
    assert Tally.sum([]).by_hour().pruned(1).count(7) == 0
