"""The model that taggers apply: keywords, the strength of each term, and weights on the words around them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
import polars as pl
from xxhash import xxh3_64_hexdigest

from facetwatch.arrays import Bools, Floats, Ints, Keys, distinct, pack, ranges, unpack
from facetwatch.errors import FacetwatchError
from facetwatch.keywords.cues import COMPLAINT, FEATURE, SENSE, Cues, Surroundings, Table, unpack_table
from facetwatch.keywords.lookup import KeyIndex, Phrases, outside
from facetwatch.keywords.odds import log_odds, probability
from facetwatch.records import Keyword
from facetwatch.text import Terms, Tokens

HEADER = b"facetwatch-model-2\n"
NO_TERM = -4.0  # The log-odds of a post in which no term has any strength.
MOST_STRENGTH = 2.0  # Short of a pin, the words around it must be able to show another sense.
LIKELY = -1.0  # In a tagged post, a keyword's mention is named as a feature from these log-odds up.
LETTER_TOKENS, PLAIN_COMPLAINT = 25, 0.5


@dataclass(frozen=True)
class Mentions:
    """Parallel arrays with a row for each mention of a keyword or a lesser word."""

    post: Ints
    start: Ints
    length: Ints
    term: Ints  # A place among the keywords, and past their end, among the lesser words.
    strength: Floats


@dataclass(frozen=True, kw_only=True)
class Model:
    """A mention's log-odds are its term's strength plus the weights of the tokens beside it.

    A post's log-odds of being about a feature are those of its best mention plus the weights of all its tokens.
    """

    keywords: list[Keyword]  # Most mentioned first.
    masks: list[str]  # The product's names and the blocked terms. They count for nothing.
    words: list[str] = field(default_factory=list, repr=False)  # Lesser words: not keywords, but maybe features.
    word_keys: bytes = field(default=b"", repr=False)  # 64-bit
    word_strengths: bytes = field(default=b"", repr=False)  # 16-bit floats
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
        posts = terms.tokens.posts
        mentions, surroundings = self.read(terms.tokens)
        cues = surroundings.of_posts()
        sense = mentions.strength + surroundings.of_mentions(mentions.start, mentions.length).weigh(self.table, SENSE)
        sense[self._certain[mentions.term]] = np.inf
        best = best_of_each(posts, mentions.post, sense)
        odds = best + cues.weigh(self.table, FEATURE) + self.feature_bias
        odds = np.where(best > NO_TERM, odds, odds.clip(max=LIKELY))  # A tag needs a reason.
        return pl.DataFrame(
            {
                "feature_related": odds > 0,
                "score": probability(odds),
                "features": self._name_lists(*self._reasons(mentions, sense, best, odds > 0), posts),
                "complaint": self._complaints(cues, surroundings),
            }
        )

    def knows(self, keys: Keys) -> Bools:
        """Which terms the learning behind this model saw often enough to judge."""
        return np.isin(keys, np.frombuffer(self.known_keys, "<u8"))

    def mentions(self, tokens: Tokens) -> tuple[Ints, Ints]:
        """Each post and keyword that go together, once, in order of post. The keyword may be in another sense."""
        start, _, keyword = self._find_keywords(tokens, self._masks.cover(tokens))
        return _once(tokens.post[start], keyword)

    def read(self, tokens: Tokens) -> tuple[Mentions, Surroundings]:
        """What the weights apply to, and are fitted on."""
        covered = self._masks.cover(tokens)
        start, length, keyword = self._find_keywords(tokens, covered)
        taken = covered > 0
        surroundings = Surroundings.of(tokens, taken)
        taken[ranges(start, length)] = True
        at, word = self._words.find(tokens.key)
        at, word = at[~taken[at]], word[~taken[at]]
        start, term = np.append(start, at), np.append(keyword, len(self.keywords) + word)
        length = np.append(length, np.ones_like(at))
        return Mentions(tokens.post[start], start, length, term, self._strengths[term]), surroundings

    def _complaints(self, cues: Cues, surroundings: Surroundings) -> Bools:
        """A letter's courtesies outweigh its one line about a fault, so a plain complaint in any sentence counts."""
        complaint = cues.weigh(self.table, COMPLAINT) + self.complaint_bias > 0
        sentences, post = surroundings.of_sentences(~complaint & (surroundings.lengths > LETTER_TOKENS))
        complaint[post[sentences.weigh(self.table, COMPLAINT) + self.complaint_bias > PLAIN_COMPLAINT]] = True
        return complaint

    def _find_keywords(self, tokens: Tokens, covered: Ints) -> tuple[Ints, Ints, Ints]:
        variants, owner = self._variants
        start, length, variant = variants.find(tokens)
        free = outside(covered, start, length)
        return start[free], length[free], owner[variant[free]]

    def _reasons(self, mentions: Mentions, sense: Floats, best: Floats, related: Bools) -> tuple[Ints, Ints]:
        """Each tagged post with its likely keywords, or failing those, with its best mention."""
        post = mentions.post
        likely = (mentions.term < len(self.keywords)) & (sense > LIKELY)
        explained = np.zeros(len(best), bool)
        explained[post[likely]] = True
        reason = related[post] & np.where(explained[post], likely, sense == best[post])
        return _once(post[reason], mentions.term[reason])

    def _name_lists(self, post: Ints, term: Ints, posts: int) -> pl.Series:
        named = pl.DataFrame({"post": post, "names": self._names.gather(term)}).set_sorted("post")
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
    def table(self) -> Table:
        return unpack_table(self.cue_table)

    @cached_property
    def _names(self) -> pl.Series:
        return pl.Series([*(keyword.term for keyword in self.keywords), *self.words], dtype=pl.String)

    @cached_property
    def _certain(self) -> Bools:
        """The terms that tag a post whatever the words around them: the pins."""
        return np.array([*(keyword.probability == 1 for keyword in self.keywords), *[False] * len(self.words)], bool)

    @cached_property
    def _strengths(self) -> Floats:
        keywords = log_odds([keyword.probability for keyword in self.keywords])
        return np.append(keywords, np.frombuffer(self.word_strengths, "<f2")).clip(max=MOST_STRENGTH)


def best_of_each(posts: int, post: Ints, odds: Floats) -> Floats:
    best = np.full(posts, NO_TERM)
    np.maximum.at(best, post, odds)
    return best


def _once(post: Ints, term: Ints) -> tuple[Ints, Ints]:
    posts, terms = unpack(distinct(pack(post.astype(np.uint64), term)))
    return posts.astype(np.int64), terms
