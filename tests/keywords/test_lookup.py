import numpy as np
import pytest

from facetwatch.keywords.lookup import KeyIndex


@pytest.mark.parametrize("size", [0, 1, 10, 1000])
def test_an_index_finds_the_first_place_of_each_key_though_their_low_bits_clash(size):
    rng = np.random.default_rng(size)
    keys, asked = ((rng.integers(40, size=n) << 30 | rng.integers(20, size=n)).astype(np.uint64) for n in (size, 2000))
    listed = keys.tolist()
    assert KeyIndex(keys).places(asked).tolist() == [listed.index(k) if k in listed else -1 for k in asked.tolist()]
