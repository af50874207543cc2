"""The terms of a product's documents: the paper's technical and general sources."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from facetwatch.arrays import Bools, Keys, distinct
from facetwatch.documents import Documents
from facetwatch.records import Origin
from facetwatch.text import find_terms, tokenize


@dataclass(frozen=True)
class Sources:
    specs: Keys
    about: Keys

    def in_specs(self, keys: Keys) -> Bools:
        return np.isin(keys, self.specs)

    def in_about(self, keys: Keys) -> Bools:
        return np.isin(keys, self.about)

    def origin(self, key: int | np.uint64) -> Origin:
        return "spec" if key in self.specs else "about" if key in self.about else "posts"


@lru_cache(maxsize=16)
def sources_of(documents: Documents) -> Sources:
    return Sources(*(distinct(find_terms(tokenize(texts)).key) for texts in (documents.specs, documents.about)))
