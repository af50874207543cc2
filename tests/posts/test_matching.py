import polars as pl
import pytest

from facetwatch.config import Product
from facetwatch.posts.matching import about, matches


@pytest.mark.parametrize(
    ("name", "named", "not_named"),
    [
        ("Galaxy S8", ["#GalaxyS8", "my galaxy\xa0s8."], ["Galaxy S80", "https://a.example/galaxy-s8"]),
        ("Pipit", ["Pipits", "pipit3", "新しいPipitは", "Pipit™"], ["pipiting", "unpipit"]),
        ("Pipit's", ["Pipit’s", "pipits"], ["Pipit"]),
        ("Pipit’s", ["Pipit's"], []),
        ("Café", ["CAFÉ", "cafe\u0301"], ["cafeteria"]),
        ("Cafe\u0301", ["café"], []),
        ("C++ (beta)", ["c++ (beta)"], ["ccc beta"]),
    ],
)
def test_a_name_is_found_however_it_is_typed(name, named, not_named):
    texts = pl.Series([*named, *not_named])
    assert texts.filter(matches(texts, Product(name=name))).to_list() == named


def test_a_lone_product_takes_all_but_what_it_excludes():
    texts, product = pl.Series(["Pipit", "Lunch", "Pipit eggs"]), Product(name="Pipit", exclude=("egg",))
    assert about(texts, product, shared_feed=False).to_list() == [True, True, False]
    assert about(texts, product, shared_feed=True).to_list() == [True, False, False]
