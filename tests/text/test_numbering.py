from random import Random

import polars as pl

from facetwatch.text import numbering


def test_strings_that_share_a_slot_keep_their_own_numbers(monkeypatch):
    monkeypatch.setattr(numbering, "_SLOT_BITS", 3)
    rng, ours, plain = Random(0), numbering.Numbering(), {}
    for size in (0, 1, 50, 0, 500, 500):
        batch, known = [str(rng.randrange(300)) for _ in range(size)], len(plain)
        numbers, new = ours.number(pl.Series(batch, dtype=pl.String))
        assert numbers.tolist() == [plain.setdefault(each, len(plain)) for each in batch]
        assert new.to_list() == list(plain)[known:]
