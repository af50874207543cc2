"""Number distinct strings 0, 1, 2... as they first appear, over any number of batches."""

import numpy as np
import polars as pl

from facetwatch.arrays import Ints

_SLOT_BITS = 20


class Numbering:
    """Strings are known by 64-bit hashes. An array answers for most, and only the rest are looked up one by one.

    >>> numbering = Numbering()
    >>> numbering.number(pl.Series(["b", "a", "b"]))[0].tolist()
    [0, 1, 0]
    >>> numbers, new = numbering.number(pl.Series(["a", "c"]))
    >>> numbers.tolist(), new.to_list()
    ([1, 2], ['c'])
    """

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._hashes = np.empty(0, np.uint64)  # By number.
        self._latest = np.zeros(1 << _SLOT_BITS, np.int32)  # By a hash's first bits: the last number seen with them.

    def number(self, strings: pl.Series) -> tuple[Ints, pl.Series]:
        """Each string's number, and the strings that are new, in the order of their numbers."""
        hashes, known = strings.hash().to_numpy(), len(self._hashes)
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._latest.take(slots).astype(np.int64)
        missed = np.flatnonzero(self._hashes.take(numbers) != hashes) if known else np.arange(len(hashes))
        if not len(missed):
            return numbers, strings.clear()
        first = missed[pl.Series(hashes[missed]).arg_unique().to_numpy()]
        found = np.array([self._numbers.setdefault(each, len(self._numbers)) for each in hashes[first].tolist()])
        order = np.argsort(hashes[first])
        numbers[missed] = found[order[np.searchsorted(hashes[first], hashes[missed], sorter=order)]]
        self._latest[slots[first]] = found
        new = first[found >= known]
        self._hashes = np.append(self._hashes, hashes[new])
        return numbers, strings.gather(new)
