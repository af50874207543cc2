"""The kinds of post in Tables 1, 2, 4 and 8 of Lim and Tucker. No post here is in the feed that was learned from."""

from random import Random

import pytest

from facetwatch.errors import FacetwatchError
from facetwatch.keywords import Model
from tests.keywords.phone_feed import feed
from tests.keywords.reading import tag, tag_one


@pytest.mark.parametrize(
    "text",
    [
        "doctors ought to screen for this disease much earlier",
        "the man was charged with assault and battery",
        "our keynote speaker tonight is a retired judge",
    ],
)
def test_a_feature_word_in_another_sense_is_not_tagged(model, text):
    post = tag_one(model, text)
    assert (post["feature_related"], post["features"]) == (False, [])


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("the jury is about to come back in and of course my Pipit battery is dying", "battery"),
        ("halfway through my cousin's wedding speech the Pipit screen went black", "screen"),
        ("at the airport with my dad and the wifi on my Pipit will not connect", "wifi"),
    ],
)
def test_a_feature_among_misleading_words_is_tagged(model, text, feature):
    post = tag_one(model, text)
    assert (post["feature_related"], post["features"]) == (True, [feature])


@pytest.mark.parametrize(
    "text",
    [
        "Pipit",
        "@maria yes I have a Pipit too, it's brilliant!!",
        "brand new Pipit going free, Pipit is pretty great",
        "a meadow pipit landed on the fence while I ate lunch",
        "farewell to the founder, I never liked the Pipit anyway",
    ],
)
def test_a_bare_product_name_is_not_tagged(model, text):
    assert not tag_one(model, text)["feature_related"]


def test_every_feature_of_a_post_is_named_once(model):
    post = tag_one(model, "New Pipit: great camera, sharp screen, and the camera opens from the lock screen")
    assert sorted(post["features"]) == ["camera", "screen"]


def test_a_keyword_in_another_sense_is_not_named_beside_a_feature(model):
    assert tag_one(model, "my Pipit battery died during the keynote speaker")["features"] == ["battery"]


def test_a_feature_that_is_no_keyword_still_tags_a_post_and_is_its_reason(model):
    post = tag_one(model, "both microphones on my Pipit crackle")
    assert (post["feature_related"], post["features"]) == (True, ["microphone"])


def test_a_post_has_features_exactly_when_it_is_tagged(model):
    rng = Random(0)
    words = [word for post in feed() for word in post.split()] + ["hinge", "quality", "stopped", "working"] * 50
    posts = tag(model, *(" ".join(rng.choices(words, k=rng.randrange(12))) for _ in range(2000)))
    assert 100 < posts["feature_related"].sum() < 1900
    assert (posts["feature_related"] == (posts["features"].list.len() > 0)).all()
    assert (posts["feature_related"] == (posts["score"] > 0.5)).all()


LETTER = (
    "Hello, I hope you had a lovely weekend. We love our Pipits. {} Thank you so much for your help. Best wishes, Jo"
)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("my Pipit keeps freezing and nobody answers my emails", True),
        ("worst phone I have ever owned", True),
        ("the camera doesn't work", True),
        ("my Pipit just caught fire", True),
        (LETTER.format("The camera keeps failing."), True),
        (LETTER.format("Which case would you suggest?"), False),
        ("the camera works beautifully, thank you", False),
        ("picked up a Pipit this morning", False),
    ],
)
def test_complaints_are_told_from_other_posts(model, text, complaint):
    assert tag_one(model, text)["complaint"] == complaint


def test_a_post_is_tagged_alike_whatever_shares_its_batch(model):
    texts = ["", *feed(seed=5).head(40), "🙂", "", "battery"]
    assert tag(model, *texts).to_dicts() == [tag_one(model, text) for text in texts]


def test_an_empty_batch_gives_no_rows(model):
    assert tag(model).is_empty()


def test_a_stored_model_tags_alike(model):
    restored = Model.from_bytes(model.to_bytes())
    assert restored.id == model.id
    assert tag(restored, *feed(seed=5)).equals(tag(model, *feed(seed=5)))


def test_a_damaged_or_foreign_model_is_refused(model):
    with pytest.raises(FacetwatchError, match="damaged"):
        Model.from_bytes(model.to_bytes()[:200])
    with pytest.raises(FacetwatchError, match="format"):
        Model.from_bytes(b"facetwatch-model-0\n")
