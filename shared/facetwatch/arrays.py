"""Terms travel as arrays of hashed keys. These are the types, and the few operations that numpy lacks."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Keys = NDArray[np.uint64]

KEY_BITS = 38  # Leaves 26 bits of a 64-bit integer for a minute or a row, so that one sort orders both.
ROW_BITS = np.uint64(64 - KEY_BITS)
ROW_MASK = np.uint64((1 << (64 - KEY_BITS)) - 1)


def join_keys(first: Keys, second: Keys) -> Keys:
    """The key of two things in order."""
    return scramble(first * np.uint64(0x9E3779B97F4A7C15) + second) >> np.uint64(64 - KEY_BITS)


def scramble(values: Keys) -> Keys:
    """Spread every bit of each value over all 64."""
    values = (values ^ (values >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    values ^= values >> np.uint64(32)
    values *= np.uint64(0xD6E8FEB86659FD93)
    return values


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, end to end."""
    offsets: Ints = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    offsets += np.arange(len(offsets))
    return offsets


def pack(key: Keys, row: Ints) -> Keys:
    """A key and a small number in one integer that sorts by the key first."""
    packed: Keys = (key << ROW_BITS) | row.astype(np.uint64)
    return packed


def unpack(packed: Keys) -> tuple[Keys, Ints]:
    return packed >> ROW_BITS, (packed & ROW_MASK).astype(np.int64)


def starts_run(ordered: Keys | Ints) -> Bools:
    """Whether each value differs from the one before."""
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def distinct(values: Keys) -> Keys:
    """Like `np.unique`, which hashes and is several times slower on keys."""
    ordered = np.sort(values)
    return ordered[starts_run(ordered)]


def places(ordered: Keys | Ints) -> Ints:
    """Each value's place among its equals: 0, 1, 2..."""
    first = np.flatnonzero(starts_run(ordered))
    return np.arange(len(ordered)) - np.repeat(first, np.diff(first, append=len(ordered)))


def locate(ordered: Keys, values: Keys) -> Ints:
    """As `np.searchsorted`, in half the time when there are many values."""
    return pl.Series(ordered).search_sorted(pl.Series(values), side="left").to_numpy().astype(np.int64)


def hash_texts(texts: pl.Series | list[str]) -> Keys:
    """Hashes that are the same in every process and every release."""
    encoded = pl.Series(texts, dtype=pl.String).cast(pl.Binary).to_list()
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(texts))
