"""The model that taggers apply."""

from dataclasses import dataclass, field
from functools import cached_property

import msgspec
import numpy as np
import polars as pl
from xxhash import xxh3_64_hexdigest

from facetwatch.arrays import Bools, Keys
from facetwatch.records import Keyword
from facetwatch.text import Terms, term_key


@dataclass(frozen=True)
class Model:
    keywords: list[Keyword]
    doubts: list[str] = field(default_factory=list)
    known: list[int] = field(default_factory=list)

    @cached_property
    def id(self) -> str:
        return xxh3_64_hexdigest(self.to_bytes())

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        return msgspec.msgpack.decode(data, type=cls)

    def knows(self, keys: Keys) -> Bools:
        return np.isin(keys, np.array(self.known, np.uint64))

    def tag(self, terms: Terms) -> pl.DataFrame:
        names = {term_key(v)[0]: k.term for k in self.keywords for v in k.variants}
        at = np.isin(terms.key, np.fromiter(names, np.uint64))
        found = pl.DataFrame({"post": terms.post[at], "key": terms.key[at]}).group_by("post")
        name = pl.col("key").replace_strict(names, default=None, return_dtype=pl.String)
        bad = np.array([term_key(w)[0] for w in ("broken", "worst", "crash", "dead", "hate", "bad")], np.uint64)
        return (
            pl.DataFrame({"post": np.arange(terms.tokens.posts)})
            .join(found.agg(features=name.unique().sort()), on="post", how="left", maintain_order="left")
            .select(
                feature_related=pl.col("features").is_not_null(),
                score=pl.col("features").is_not_null().cast(pl.Float64),
                features=pl.col("features").fill_null([]),
                complaint=np.bincount(terms.post[np.isin(terms.key, bad)], minlength=terms.tokens.posts) > 0,
            )
        )
