"""Cues: every token and every pair of neighbouring tokens, hashed into a table of weights."""

import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facetwatch.arrays import Bools, Floats, Ints
from facetwatch.text import Tokens

SLOTS = 1 << 20
FEATURE, COMPLAINT = 0, 1  # The two columns of a table.
_STEP = 1 / 10  # Weights are whole steps, so that one fits in a byte.
_MASKED, _POST_END = 1, 2  # Stand-in keys.

Table = NDArray[np.int8]


@dataclass(frozen=True)
class Cues:
    post: Ints
    single: Ints  # The slot of each token,
    pair: Ints  # and of it with the next.
    scale: Floats  # For each post. Long posts hold more cues, not stronger ones.

    @classmethod
    def of(cls, tokens: Tokens, masked: Bools) -> Self:
        """Masked tokens (the product's names and blocked terms) all look alike."""
        key = np.where(masked, _MASKED, tokens.key.view(np.int64))
        lengths = np.bincount(tokens.post, minlength=tokens.posts)
        following = np.roll(key, -1)
        following[np.cumsum(lengths[lengths > 0]) - 1] = _POST_END
        pair = key * 0x9E377 + following * 3
        return cls(tokens.post, key & (SLOTS - 1), pair & (SLOTS - 1), (lengths + 2).astype(np.float64) ** -0.5)

    def weigh(self, table: Table, column: int) -> Floats:
        weights = table[column].take(self.single).astype(np.float64) + table[column].take(self.pair)
        return np.bincount(self.post, weights, len(self.scale)) * self.scale * _STEP


def to_steps(weights: Floats) -> Table:
    return np.clip(np.rint(weights / _STEP), -127, 127).astype(np.int8)


def pack_table(table: Table) -> bytes:
    return zlib.compress(table.tobytes(), 3)


def unpack_table(packed: bytes) -> Table:
    return np.frombuffer(zlib.decompress(packed), np.int8).reshape(2, SLOTS)
