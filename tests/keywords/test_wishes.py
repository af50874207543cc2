"""Pins, blocks, merges, renames and categories win over what is learned, in every learning."""

from datetime import UTC, datetime

import pytest

from facetwatch.config import Product
from facetwatch.keywords import changes
from tests.keywords.phone_feed import about, feed
from tests.keywords.reading import keyword, names, tag_one

WISHES = Product(
    name="Pipit",
    pin=("lanyard", "Pipit Pay"),
    block=("charger",),
    merge={"wireless": ("wifi", "bluetooth")},
    rename={"screen": "Display"},
    categories={"Hardware": ("battery", "Display"), "Radios": ("wifi",)},
)


@pytest.fixture(scope="module", params=["first learning", "relearning"])
def wished(request, learn, model):
    first = learn(feed(*about("chargr", 3)), WISHES, previous=model)
    return first if request.param == "first learning" else learn(feed(seed=1), WISHES, previous=first)


def test_a_pin_is_a_keyword_though_no_post_holds_it(wished):
    assert (keyword(wished, "lanyard").origin, keyword(wished, "lanyard").posts) == ("pin", 0)
    assert tag_one(wished, "the lanyard on my Pipit snapped")["features"] == ["lanyard"]


def test_a_pin_tags_whatever_the_words_around_it(wished):
    tagged = tag_one(wished, "RT to win a free #lanyard in our giveaway! Shares are up 3% https://example.com")
    assert (tagged["feature_related"], tagged["score"], tagged["features"]) == (True, 1, ["lanyard"])


def test_a_pin_may_hold_the_name_of_the_product(wished):
    assert tag_one(wished, "Pipit Pay is not working")["features"] == ["Pipit Pay"]


def test_a_blocked_term_tags_nothing_in_any_spelling(wished):
    assert not {"charger", "chargr"} & names(wished)
    assert not tag_one(wished, "my Pipit chargers stopped working")["feature_related"]


def test_merged_terms_are_one_feature(wished):
    assert not {"wifi", "bluetooth"} & names(wished)
    assert tag_one(wished, "wifi and bluetooth both drop out on my Pipit")["features"] == ["wireless"]
    assert keyword(wished, "wireless").posts == 24


def test_a_renamed_feature_is_tagged_by_its_new_name(wished):
    assert tag_one(wished, "my Pipit screen flickers")["features"] == ["Display"]


def test_a_category_takes_a_feature_by_any_of_its_names(wished):
    categories = {keyword.term: keyword.category for keyword in wished.keywords if keyword.category}
    assert categories == {"battery": "Hardware", "Display": "Hardware", "wireless": "Radios"}


def test_each_change_gives_its_reason(model, wished):
    reasons = {change.term: change.reason for change in changes(model, wished, datetime(2025, 3, 3, tzinfo=UTC))}
    assert reasons["lanyard"] == "It is pinned."
    assert reasons["charger"] == "It is blocked, or is a name of the product."
    assert reasons["wifi"] == "It is now listed under “wireless”."
    assert reasons["Display"] == "It was called “screen”."


def test_withdrawn_wishes_leave_no_trace(learn, model, wished):
    assert names(learn(previous=wished)) == names(model)


def test_no_question_is_asked_about_a_settled_term(wished):
    assert not {"lanyard", "charger", "wifi", "pipit"} & set(wished.doubts)
