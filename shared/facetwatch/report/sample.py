"""The sampled posts, tagged afresh so that a feature learned a minute ago has a history."""

from bisect import bisect_right
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from facetwatch.arrays import Bools, Ints, Keys, pack
from facetwatch.counts.tally import Tally, Total
from facetwatch.counts.window import Window
from facetwatch.keywords import Model
from facetwatch.keywords.lookup import Phrases
from facetwatch.minutes import HOUR, LAST_MINUTE, hour_start
from facetwatch.report.buckets import Span
from facetwatch.report.figures import Counts
from facetwatch.text import find_terms, tokenize

MOST_POSTS, MOST_BYTES = 50_000, 5_000_000
FIRST_KEY = len(Total)


class TaggedSample:
    """`posts` is newest first. Each has a `weight`: how many of its hour's counted posts it stands for.

    Posts that were kept as examples of something are no fair sample. They weigh nothing, and can still be read.
    """

    def __init__(
        self, window: Window, model: Model, start: int = 0, end: int = LAST_MINUTE, most: int = MOST_POSTS
    ) -> None:
        start, end = hour_start(start), hour_start(end + HOUR - 1)
        kept = window.sample.filter(Span(start, end).holds)
        posts = _weighed(_thinned(kept, most), window.terms).sort("minute", "created_at", "rank", descending=True)
        self.model = model
        self._tokens = tokenize(posts["text"])
        self.posts = posts.with_columns(model.tag(find_terms(self._tokens)))
        self.thinned = len(posts) < len(kept)
        self.complete = bool(
            (posts["weight"] == 1).all() and len(posts) >= window.terms.count(Total.COUNTED, start, end)
        )
        self._minute, self._weight = posts["minute"].to_numpy(), posts["weight"].to_numpy().astype(np.uint32)

    def holding(self, *terms: str) -> Bools:
        """Which posts hold any of the terms, in any sense."""
        held = np.zeros(len(self.posts), bool)
        held[self._tokens.post[Phrases(terms).find(self._tokens)[0]]] = True
        return held

    def tagged_with(self, feature: str) -> Bools:
        tagged = np.zeros(len(self.posts), bool)
        tagged[self._features.filter(features=feature)["row"].to_numpy()] = True
        return tagged

    @cached_property
    def feature_counts(self) -> Counts:
        """In the order of the model's keywords."""
        names = [keyword.term for keyword in self.model.keywords]
        tags = self._features.filter(pl.col("features").is_in(names))  # A tag's reason may be no keyword.
        number = tags["features"].replace_strict(names, range(len(names)), return_dtype=pl.UInt64)
        return self._counts(names, number.to_numpy().astype(np.uint64), tags["row"].to_numpy())

    def term_counts(self, *terms: str) -> Counts:
        rows = np.flatnonzero(self.holding(*terms))
        return self._counts([terms[0]], np.zeros(len(rows), np.uint64), rows)

    @cached_property
    def totals(self) -> Tally:
        flags = {Total.FEATURE_RELATED: "feature_related", Total.COMPLAINTS: "complaint"}
        members = {total: self.posts[flag].to_numpy() for total, flag in flags.items()}
        members[Total.COUNTED] = np.ones(len(self.posts), bool)
        return Tally.sum(
            [
                Tally(pack(np.array(total, np.uint64), self._minute[own]), self._weight[own])
                for total, own in members.items()
            ]
        )

    @cached_property
    def _features(self) -> pl.DataFrame:
        return self.posts.select("features").with_row_index("row").explode("features", empty_as_null=False)

    def _counts(self, names: list[str], number: Keys, rows: Ints) -> Counts:
        def tally(weight: NDArray[np.uint32] | Bools) -> Tally:
            worth = weight.astype(np.uint32)
            everyone = Tally(pack(np.array(Total.COUNTED, np.uint64), self._minute), worth)
            return Tally.sum([everyone, Tally(pack(number + np.uint64(FIRST_KEY), self._minute[rows]), worth[rows])])

        fair = self._weight > 0
        sampled = tally(fair)
        return Counts(
            names=names,
            keys=np.arange(len(names), dtype=np.uint64) + np.uint64(FIRST_KEY),
            posts=tally(self._weight),
            witnessed=sampled,
            sampled=sampled,
            sampled_complaints=tally(fair & self.posts["complaint"].to_numpy()),
        )


def _thinned(kept: pl.DataFrame, most: int) -> pl.DataFrame:
    """Busy hours give up posts first, and the newest two keep more than the rest. `kept` is lowest rank first."""
    most = min(most, len(kept) * MOST_BYTES // (int(kept["text"].str.len_bytes().sum()) + 1))
    if len(kept) <= most:
        return kept
    fair, hour = kept.filter("uniform"), pl.col("minute") // HOUR
    sizes = fair.group_by(hour).len()["len"].to_numpy()
    each = max(bisect_right(range(1, most), most, key=lambda limit: np.minimum(sizes, limit).sum()), 1)
    limit = pl.when(hour >= hour.max() - 1).then(max(each, most // 5)).otherwise(each)
    examples = kept.filter(~pl.col("uniform")).top_k(most // 5, by=["minute", "rank"])
    return pl.concat([fair.filter(pl.int_range(pl.len()).over(hour) < limit), examples])


def _weighed(posts: pl.DataFrame, terms: Tally) -> pl.DataFrame:
    """Weights are whole numbers that add up to each hour's count."""
    hour = posts["minute"].to_numpy() // HOUR * HOUR
    posts = posts.with_columns(hour=hour, counted=terms.count(Total.COUNTED, hour, hour + HOUR))
    peers, place = (each.over("hour", "uniform") for each in (pl.len(), pl.int_range(pl.len())))
    counted = pl.max_horizontal("counted", peers)  # The sample is read a moment after the counters.
    weight = counted // peers + (place < counted % peers)
    return posts.with_columns(weight=weight * pl.col("uniform")).drop("hour", "counted")
