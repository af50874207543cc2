"""Cues: the tokens of a post, and those beside a mention, hashed into a table of weights."""

import zlib
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facetwatch.arrays import Bools, Floats, Ints
from facetwatch.text import Tokens, tokenize

SLOTS = 1 << 20
FEATURE, COMPLAINT, SENSE = COLUMNS = range(3)  # Of a table. The first two weigh a post, and the last a mention.
_STEP = 1 / 10  # Weights are whole steps, so that one fits in a byte.
_MASKED, _EDGE = 1, 2  # Stand-in keys.

Table = NDArray[np.int8]


@dataclass(frozen=True)
class Surroundings:
    """The key of each token and of its neighbours. The product's names and blocked terms all look alike."""

    tokens: Tokens
    lengths: Ints  # Of the posts.
    key: Ints
    following: Ints

    @classmethod
    def of(cls, tokens: Tokens, masked: Bools) -> Self:
        key = np.where(masked, _MASKED, tokens.key.view(np.int64))
        lengths = np.bincount(tokens.post, minlength=tokens.posts)
        following = np.roll(key, -1)
        following[np.cumsum(lengths[lengths > 0]) - 1] = _EDGE
        return cls(tokens, lengths, key, following)

    def of_posts(self) -> "Cues":
        """Every token, alone and with the next. Long posts hold more cues, not stronger ones."""
        return _wording(self.tokens.post, self.lengths, self.key, self.following)

    def of_sentences(self, posts: Bools) -> tuple["Cues", Ints]:
        """The same cues with a row for each sentence of these posts, and the post of each."""
        at = np.flatnonzero(posts.take(self.tokens.post))
        ends = np.isin(self.key[at], _sentence_ends()) | (self.following[at] == _EDGE)
        row = np.cumsum(ends) - ends
        following = np.where(ends, _EDGE, self.following[at])
        return _wording(row, np.bincount(row), self.key[at], following), self.tokens.post[at[ends]]

    def of_mentions(self, start: Ints, length: Ints) -> "Cues":
        """The tokens on either side: beside any term ("to … for"), and beside this one ("screen for")."""
        before, after = self._beside(start, length)
        pairs = self.of_pairs(start, length)
        return Cues(pairs.row, [_slot(0, before), _slot(1, after), *pairs.slots], pairs.scale)

    def of_pairs(self, start: Ints, length: Ints) -> "Cues":
        """Each mention with the token before it, and with the token after it."""
        before, after = self._beside(start, length)
        slots = [_slot(before, self.key[start]), _slot(~self.key[start + length - 1], after)]
        return Cues(np.arange(len(start)), slots, np.ones(len(start)))

    def _beside(self, start: Ints, length: Ints) -> tuple[Ints, Ints]:
        first = self.following[start - 1] == _EDGE
        return np.where(first, _EDGE, self.key[start - 1]), self.following[start + length - 1]


@dataclass(frozen=True)
class Cues:
    """A sparse matrix with a row for each post or mention, and a column for each slot."""

    row: Ints
    slots: list[Ints]  # Each is parallel to `row`.
    scale: Floats  # For each row.

    def weigh(self, table: Table, column: int) -> Floats:
        weights = sum((table[column].take(slots) for slots in self.slots), np.zeros(len(self.row), np.int16))
        return np.bincount(self.row, weights, len(self.scale)) * self.scale * _STEP


def _wording(row: Ints, lengths: Ints, key: Ints, following: Ints) -> Cues:
    return Cues(row, [key & (SLOTS - 1), _slot(key, following)], (lengths + 2.0) ** -0.5)


@cache
def _sentence_ends() -> Ints:
    return tokenize([". ! ? \n"]).key.view(np.int64)


def _slot(first: Ints | int, second: Ints) -> Ints:
    return (first * 0x9E377 + second * 3) & (SLOTS - 1)


def add_weights(table: Table, column: int, weights: Floats) -> None:
    table[column] = np.clip(table[column] + np.rint(weights / _STEP), -127, 127)


def pack_table(table: Table) -> bytes:
    return zlib.compress(table.tobytes(), 3)


def unpack_table(packed: bytes) -> Table:
    return np.frombuffer(zlib.decompress(packed), np.int8).reshape(len(COLUMNS), SLOTS)
