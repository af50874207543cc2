"""Algorithm 1 on ten posts, small enough to work by hand.

The seed is in 2 posts of 10, so with P(R) = 0.5 it starts at F = 2 × 0.2 / (0.2 + 0.5) = 0.571.

    term      in posts   beside a keyword   F if added
    drains    2          2                  2 × 0.4 / (0.4 + 0.5) = 0.889
    screen    3          0                  2 × 0.2 / (0.5 + 0.5) = 0.4
"""

import numpy as np
import polars as pl
import pytest

from facetwatch.config import Product
from facetwatch.config.learning import LearningSettings, PaperSettings
from facetwatch.documents import Documents
from facetwatch.errors import FacetwatchError
from facetwatch.keywords.paper import sample_keywords
from facetwatch.text import find_terms, tokenize
from tests.keywords.reading import names, tag

POSTS = ["Pipit battery drains"] * 2 + ["Pipit screen"] * 3 + ["Pipit"] * 5
SEEDED = Product(name="Pipit", seeds=("battery",))


def sample(posts=POSTS, product=SEEDED, specs=(), min_share=0.001, rounds=1000, seed=0, **paper):
    paper = PaperSettings(feature_share=0.5, **paper)
    settings = LearningSettings(min_share=min_share, rounds=rounds, paper=paper)
    return sample_keywords(
        find_terms(tokenize(posts)), product, Documents(specs), settings, np.random.default_rng(seed)
    )


@pytest.mark.parametrize("seed", range(5))
def test_only_a_term_beside_the_keywords_is_credited_so_a_real_feature_is_missed(seed):
    assert sample(seed=seed) == ["drains"]


def test_a_term_must_gain_more_than_the_first_threshold():
    assert (sample(min_gain=0.31), sample(min_gain=0.32)) == (["drains"], [])


def test_a_term_must_be_commoner_than_the_second_threshold():
    assert (sample(min_share=0.19), sample(min_share=0.2)) == (["drains"], [])


def test_the_secondary_pools_hold_only_the_terms_of_the_documents():
    assert sample(pools="S", specs=("A large screen.",)) == []
    assert sample(pools="S", specs=("It drains slowly.",)) == ["drains"]


def test_a_round_accepts_at_most_one_term():
    assert len(sample(["battery drains overnight quickly"] * 2 + ["Pipit"] * 8, rounds=1)) == 1


def test_it_needs_a_seed():
    with pytest.raises(FacetwatchError, match="--seed"):
        sample(product=Product(name="Pipit"))


def test_its_model_tags_by_keywords_alone(learn):
    model = learn(pl.Series(POSTS), SEEDED, method="paper")
    assert names(model) == {"battery", "drains"}
    posts = tag(model, "assault and battery", "the drains are blocked", "my Pipit screen is cracked")
    assert posts["feature_related"].to_list() == [True, True, False]
