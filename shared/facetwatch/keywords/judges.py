"""The shipped judges: what the encoder's vectors say about a post, about its words, and about a term on its own.

`python -m training` fits them to the examples in `training/`.
"""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facetwatch.arrays import Bools, Floats, Keys
from facetwatch.keywords.cues import Table
from facetwatch.keywords.encoder import Vectors, unit
from facetwatch.keywords.lookup import KeyIndex

WEIGHTS_FOLDER = Path(__file__).parent / "weights"
SURE = 4.0  # The log-odds of a term that is known to name a feature.
SURE_OF_SERVICE = 2.5  # Less, since a service's features are everyday words.


class _Shipped:
    """A dataclass of arrays, kept in a file named after the class."""

    @classmethod
    @cache
    def load(cls) -> Self:
        with np.load(cls.path()) as stored:
            return cls(**{name: _widened(array) for name, array in stored.items()})

    def save(self: Any) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez_compressed(self.path(), **{name: _narrowed(array) for name, array in arrays.items()})

    @classmethod
    def path(cls) -> Path:
        return WEIGHTS_FOLDER / f"{cls.__name__.lower()}.npz"


def _narrowed(array: Any) -> Any:
    return array.astype(np.float16) if array.dtype.kind == "f" else array


def _widened(array: Any) -> Any:
    return array.astype(np.float32) if array.dtype.kind == "f" else array


@dataclass(frozen=True)
class PostJudge(_Shipped):
    """One hidden layer over each word's vector, read word by word for mentions, and pooled for the whole post."""

    hidden: Vectors
    hidden_bias: Vectors
    mention: Vectors
    mention_bias: Vectors
    post: Vectors
    post_bias: Vectors

    def judge(self, words: Vectors) -> tuple[Vectors, Vectors]:
        """Log-odds that each row mentions a feature, and that the post is about a feature and is a complaint."""
        hidden = np.maximum(words @ self.hidden + self.hidden_bias, 0)
        pooled = np.concatenate([hidden.max(axis=0), hidden.mean(axis=0)])
        return hidden @ self.mention + self.mention_bias, pooled @ self.post + self.post_bias


@dataclass(frozen=True)
class TermJudge(_Shipped):
    """Kernel regression on example terms: it remembers the examples, and judges other terms by the nearest."""

    centre: Vectors
    axes: Vectors
    examples: Table
    weights: Vectors
    usual: Vectors  # The answers for a term that is like no example.

    def place(self, vectors: Vectors) -> Vectors:
        """Unit vectors in the space in which terms are compared."""
        return unit((vectors - self.centre) @ self.axes)

    def judge(self, places: Vectors) -> Floats:
        """Log-odds that each term names a feature, a fault, and a feature of a service, in three columns."""
        share = likeness(places, self._examples) @ self.weights + self.usual
        return np.clip((2 * share.astype(np.float64) - 1) * SURE, -SURE, SURE)

    @cached_property
    def _examples(self) -> Vectors:
        return unit(self.examples.astype(np.float32))


def suited(general: Floats, of_service: Floats, service: float) -> Floats:
    """Priors for a product that is this far a service, from 0 to 1. "Staff" is a hotel's feature, not a phone's."""
    return np.asarray(general + service * (of_service.clip(max=SURE_OF_SERVICE) - general).clip(min=0))


def likeness(some: Vectors, others: Vectors) -> Vectors:
    return np.asarray(np.exp(2 * (some @ others.T - 1)), np.float32)


@dataclass(frozen=True)
class English(_Shipped):
    """What the judges make of English at large. It needs no encoder, and is where each feed's weights start."""

    words: NDArray[np.str_]  # Common ones,
    keys: Keys  # and their stems.
    priors: Vectors  # Log-odds that each names a feature, and a feature of a service.
    cue_table: Table
    biases: Vectors

    def has(self, keys: Keys) -> Bools:
        return self._index.places(keys) >= 0

    def prior(self, keys: Keys, service: float = 0) -> Floats:
        general, of_service = self.priors.astype(np.float64).T
        return np.append(suited(general, of_service, service), -SURE)[self._index.places(keys)]

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)
