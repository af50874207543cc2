"""Each feature's last hour beside the day before it, for the dashboards. The page counts in the same way."""

import numpy as np
import polars as pl

from facetwatch.counts.tally import Total
from facetwatch.counts.window import Window
from facetwatch.keywords import Model
from facetwatch.minutes import DAY, HOUR
from facetwatch.report.sample import TaggedSample

MOST_POSTS = 15_000  # In a busier day, the figures are scaled up from about this many.


def chatter(window: Window, model: Model, clock: int) -> pl.DataFrame:
    """`feature`, `posts`, `expected_posts`, `surprise` and `complaint_ratio`, in the model's order; null if unknown."""
    counts = TaggedSample(window, model, clock - HOUR - DAY, clock, MOST_POSTS).feature_counts
    hour, before = [clock - HOUR, clock], np.full((len(counts.names), 1), clock - HOUR)
    usual, sampled = counts.usual(counts.posts, before, DAY), counts.between(counts.sampled, hour)
    surprise = counts.usual(counts.sampled, before, DAY).surprise(sampled, counts.sampled.count(Total.COUNTED, *hour))
    columns = {
        "posts": counts.between(counts.posts, hour),
        "expected_posts": np.where(usual.posts > 0, usual.share * counts.posts.count(Total.COUNTED, *hour), np.nan),
        "surprise": np.where(usual.posts > 0, surprise, np.nan),
        "complaint_ratio": counts.between(counts.sampled_complaints, hour) / np.where(sampled > 0, sampled, np.nan),
    }
    figures = pl.DataFrame({name: values.ravel() for name, values in columns.items()}, nan_to_null=True)
    return figures.insert_column(0, pl.Series("feature", counts.names, pl.String))
