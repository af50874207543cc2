"""Whether a burst is about a feature or a fault. "Crashes" is; a meme, a giveaway or the share price is not."""

from collections.abc import Sequence

import polars as pl

from facetwatch.config import Product
from facetwatch.keywords import Learner
from facetwatch.trends.topic import Companion

JUDGED_POSTS = 20


def matters(learner: Learner, product: Product, terms: Sequence[Companion], posts: pl.DataFrame) -> bool:
    words = [word for term in terms if term.share >= 0.5 for word in {term.name, *term.name.split()}]
    feature, fault = learner.judge_terms(sorted(words), product)
    about_features = learner.judge_posts(posts["text"].head(JUDGED_POSTS), product).mean()
    complaints = posts["complaint"].to_numpy().mean()
    return bool((fault.max() >= 0.5 and complaints >= 0.5) or about_features >= (0.35 if feature.max() >= 0.5 else 0.6))
