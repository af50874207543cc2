"""The model that taggers apply: keywords, the strength of each term, and weights on the words around them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
import polars as pl
from xxhash import xxh3_64_hexdigest

from facetwatch.arrays import Bools, Floats, Ints, Keys, distinct, pack, unpack
from facetwatch.errors import FacetwatchError
from facetwatch.keywords.cues import COMPLAINT, FEATURE, Cues, Table, unpack_table
from facetwatch.keywords.lookup import KeyIndex, Phrases, outside
from facetwatch.keywords.odds import log_odds, probability
from facetwatch.records import Keyword
from facetwatch.text import Terms, Tokens

HEADER = b"facetwatch-model-1\n"
NO_TERM = -4.0  # The log-odds of a post in which no term has any strength.


@dataclass(frozen=True, kw_only=True)
class Model:
    """A post's log-odds of being about a feature are its strongest term's strength plus the weights of its cues."""

    keywords: list[Keyword]  # Most mentioned first.
    masks: list[str]  # The product's names and the blocked terms. They count for nothing.
    word_keys: bytes = field(default=b"", repr=False)  # Words that are not keywords but may still name a feature,
    word_strengths: bytes = field(default=b"", repr=False)  # as 64-bit keys and 16-bit floats.
    cue_table: bytes = field(repr=False)
    feature_bias: float = 0.0
    complaint_bias: float = 0.0
    known_keys: bytes = field(default=b"", repr=False)
    doubts: list[str] = field(default_factory=list)  # Terms whose yes or no would change most tags, best first.

    @cached_property
    def id(self) -> str:
        return xxh3_64_hexdigest(self.to_bytes())

    def to_bytes(self) -> bytes:
        return HEADER + msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        fix = "Run one version of Facetwatch for all services."
        if not data.startswith(HEADER):
            raise FacetwatchError(f"A stored model is in a format that this version cannot read. {fix}")
        try:
            return msgspec.msgpack.decode(data[len(HEADER) :], type=cls)
        except msgspec.DecodeError as error:
            raise FacetwatchError(f"A stored model is damaged ({error}). {fix}") from error

    def tag(self, terms: Terms) -> pl.DataFrame:
        """A row for each post: `feature_related`, `score`, `features` and `complaint`."""
        tokens = terms.tokens
        covered = self._masks.cover(tokens)
        cues = Cues.of(tokens, covered > 0)
        post, keyword = self._mentions(tokens, covered)
        odds = self._strongest(tokens, covered, post, keyword) + cues.weigh(self._table, FEATURE) + self.feature_bias
        related = odds > 0
        reason = related[post]
        return pl.DataFrame(
            {
                "feature_related": related,
                "score": probability(odds),
                "features": self._name_lists(post[reason], keyword[reason], tokens.posts),
                "complaint": cues.weigh(self._table, COMPLAINT) + self.complaint_bias > 0,
            }
        )

    def knows(self, keys: Keys) -> Bools:
        """Which terms the learning behind this model saw often enough to judge."""
        return np.isin(keys, np.frombuffer(self.known_keys, "<u8"))

    def mentions(self, tokens: Tokens) -> tuple[Ints, Ints]:
        """Each post and keyword that go together, once, in order of post. The keyword may be in another sense."""
        return self._mentions(tokens, self._masks.cover(tokens))

    def parts(self, tokens: Tokens) -> tuple[Floats, Cues]:
        """What the weights are fitted on: each post's strongest term, and the cues."""
        covered = self._masks.cover(tokens)
        return self._strongest(tokens, covered, *self._mentions(tokens, covered)), Cues.of(tokens, covered > 0)

    def _mentions(self, tokens: Tokens, covered: Ints) -> tuple[Ints, Ints]:
        variants, owner = self._variants
        start, length, variant = variants.find(tokens)
        free = outside(covered, start, length)
        post, keyword = unpack(distinct(pack(tokens.post[start[free]].astype(np.uint64), owner[variant[free]])))
        return post.astype(np.int64), keyword

    def _strongest(self, tokens: Tokens, covered: Ints, post: Ints, keyword: Ints) -> Floats:
        strongest = np.full(tokens.posts, NO_TERM)
        np.maximum.at(strongest, post, self._keyword_strengths[keyword])
        at, word = self._words.find(tokens.key)
        free = covered[at] == 0
        strengths = np.frombuffer(self.word_strengths, "<f2")[word[free]].astype(np.float64)
        np.maximum.at(strongest, tokens.post[at[free]], strengths)
        return strongest

    def _name_lists(self, post: Ints, keyword: Ints, posts: int) -> pl.Series:
        names = pl.Series([keyword.term for keyword in self.keywords], dtype=pl.String)
        named = pl.DataFrame({"post": post, "names": names.gather(keyword)}).set_sorted("post")
        lists = named.group_by("post", maintain_order=True).agg("names")
        row = np.zeros(posts, np.int64)
        row[lists["post"].to_numpy()] = np.arange(1, len(lists) + 1)
        return pl.concat([pl.Series([[]], dtype=pl.List(pl.String)), lists["names"]], rechunk=True).gather(row)

    @cached_property
    def _variants(self) -> tuple[Phrases, Ints]:
        variants = [keyword.variants for keyword in self.keywords]
        owner = np.repeat(np.arange(len(variants)), np.array([len(own) for own in variants], np.int64))
        return Phrases([variant for own in variants for variant in own]), owner

    @cached_property
    def _masks(self) -> Phrases:
        return Phrases(self.masks)

    @cached_property
    def _words(self) -> KeyIndex:
        return KeyIndex(np.frombuffer(self.word_keys, "<u8"))

    @cached_property
    def _table(self) -> Table:
        return unpack_table(self.cue_table)

    @cached_property
    def _keyword_strengths(self) -> Floats:
        return log_odds([keyword.probability for keyword in self.keywords])
