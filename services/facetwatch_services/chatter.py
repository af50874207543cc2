"""Each feature's last hour beside the day before it, for the dashboards."""

import numpy as np
import polars as pl

from facetwatch.counts.tally import Total
from facetwatch.counts.window import Window
from facetwatch.keywords import Model
from facetwatch.minutes import DAY, HOUR
from facetwatch.text import find_terms, tokenize
from facetwatch.trends.shares import Baseline

MOST_POSTS = 5000  # Of each period. In a busier one, the figures are scaled up from this many.


def chatter(window: Window, model: Model, clock: int) -> pl.DataFrame:
    """`feature`, `posts`, `expected_posts`, `surprise` and `complaint_ratio`, in the model's order; null if unknown.

    Sampled posts are tagged afresh, so a feature that was learned a minute ago has its history.
    """
    hour, hour_posts = _by_feature(window, model, clock - HOUR, clock)
    day, day_posts = _by_feature(window, model, clock - HOUR - DAY, clock - HOUR)
    counted = int(window.terms.count(Total.COUNTED, clock - HOUR, clock))
    usual = Baseline(day["posts"].to_numpy().astype(float), np.full(len(day), float(day_posts)))
    return hour.select(
        "feature",
        posts=pl.col("posts") * counted / max(hour_posts, 1),
        expected_posts=pl.when(day_posts > 0).then(pl.Series(usual.share * counted)),
        surprise=pl.when(day_posts > 0).then(pl.Series(usual.surprise(hour["posts"].to_numpy(), hour_posts))),
        complaint_ratio="complaint_ratio",
    )


def _by_feature(window: Window, model: Model, start: int, end: int) -> tuple[pl.DataFrame, int]:
    texts = window.sample.filter("uniform", pl.col("minute").is_between(start, end, "left"))["text"].head(MOST_POSTS)
    mentions = model.tag(find_terms(tokenize(texts))).explode("features", empty_as_null=False)
    counts = mentions.group_by(feature="features").agg(posts=pl.len(), complaint_ratio=pl.col("complaint").mean())
    features = pl.DataFrame({"feature": [keyword.term for keyword in model.keywords]}, {"feature": pl.String})
    in_order = features.join(counts, on="feature", how="left", maintain_order="left")
    return in_order.with_columns(pl.col("posts").fill_null(0)), len(texts)
