from datetime import UTC, datetime

import polars as pl
import pytest

from facetwatch.config import Product
from facetwatch.config.learning import LearningSettings
from facetwatch.documents import Documents
from facetwatch.errors import FacetwatchError
from facetwatch.keywords import Learner, changes, first_model
from facetwatch.keywords.encoder import load_encoder
from facetwatch.keywords.languages import in_english
from facetwatch.text import tokenize
from tests.keywords.phone_feed import FEATURES, PIPIT, about, chatter, feed
from tests.keywords.reading import keyword, names, tag, tag_one

NOW = datetime(2025, 3, 3, tzinfo=UTC)
FOREIGN = [
    "la pantalla de mi Pipit no funciona con el cargador",
    "a bateria do meu Pipit não dura nada, muito ruim",
    "der Akku von meinem Pipit ist nicht gut und das Display auch",
    "l'écran de mon Pipit est cassé et je ne suis pas content",
    "harga Pipit ini murah dan layar yang bagus",
    "экран моего Pipit сломался",
    "Pipit の 電池 が 切れた",
]


def test_the_features_are_learned_with_no_seed_and_nothing_else_is(model):
    assert names(model) == set(FEATURES)


def test_unseen_posts_of_the_same_feed_are_tagged_rightly(model):
    assert tag(model, *(post for feature in FEATURES for post in about(feature, 5, seed=9)))["feature_related"].all()
    assert not tag(model, *chatter(50, seed=9))["feature_related"].any()


def test_learning_is_repeatable(learn, model):
    assert learn().id == model.id


def test_keywords_survive_a_relearn_on_other_posts(learn, model):
    assert changes(model, learn(feed(seed=1), previous=model, seed=1), NOW) == []


def test_keywords_survive_a_quiet_spell(learn, model):
    assert names(learn(pl.Series(chatter(20)), previous=model)) == names(model)


@pytest.mark.parametrize("coined", ["zentrivo", "quibblet", "snorfel"])
def test_a_coined_name_is_learned_from_its_contexts(learn, model, coined):
    relearned = learn(feed(*about(coined, 25)), previous=model)
    assert [(change.term, change.change) for change in changes(model, relearned, NOW)] == [(coined, "added")]
    assert tag_one(relearned, f"{coined} is broken on my Pipit")["features"] == [coined]


def test_a_coined_name_that_is_used_as_a_company_is_not_learned(learn):
    posts = [post.replace("Pipit", "Zentrivo") for post in chatter(40, seed=3)]
    assert "zentrivo" not in names(learn(feed(*posts)))


def test_a_bot_that_repeats_a_feature_word_makes_no_keyword(learn):
    songs = [f"Now playing on Sunny radio: track {n} by The Larks. Listen on your Pipit #radio" for n in range(80)]
    model = learn(feed(*songs))
    assert names(model) == set(FEATURES)
    assert not tag(model, *songs)["feature_related"].any()


def test_a_template_is_one_voice_however_often_it_is_posted(learn):
    posts = [f"Pipit {n} restored by our history sync tool in {n} seconds" for n in range(40)]
    assert names(learn(feed(*posts))) == set(FEATURES)


def test_a_vague_word_is_no_keyword_but_a_phrase_with_it_is(learn):
    assert names(learn(feed(*about("feature", 15), *about("zoom function", 15)))) == {*FEATURES, "zoom function"}


def test_staff_are_a_feature_of_a_service_and_not_of_a_gadget(learn):
    wordings = ["the {} let us down", "really good {} this time", "I was unhappy with the {}", "no fault with the {}"]
    wordings += ["excellent {}", "the {} could be better", "we loved the {}", "poor {} for the money"]
    staff = [wording.format("staff") for wording in wordings]
    hotel = [wording.format(part) for wording in wordings for part in ("breakfast", "lobby", "location", "towels")]
    assert "staff" in names(learn(pl.Series(staff + hotel), Product(name="Hotel Pipit")))
    assert "staff" not in names(learn(feed(*staff)))


def test_variants_merge_under_one_name(learn):
    model = learn(feed(*about("batteries", 3), *about("battrey", 3), *about("key board", 4), *about("#camera", 3)))
    assert names(model) == set(FEATURES)
    posts = tag(model, *(f"the {word} on my Pipit broke" for word in ["batteries", "battrey", "key board", "#Camera"]))
    assert posts["features"].to_list() == [["battery"], ["battery"], ["keyboard"], ["camera"]]
    assert keyword(model, "battery").posts == 18


def test_other_languages_are_recognised():
    assert not in_english(tokenize(FOREIGN)).any()
    assert in_english(tokenize(feed())).all()


def test_other_languages_do_not_pollute_the_keywords(learn):
    model = learn(feed(*(f"{post} {n}" for post in FOREIGN for n in range(30))))
    assert names(model) == set(FEATURES)
    assert len(tag(model, *FOREIGN)) == len(FOREIGN)


@pytest.mark.parametrize("texts", [[], [""], ["Pipit"], ["🙂", "https://example.com"], FOREIGN, ["battery " * 5000]])
def test_a_sample_with_nothing_to_learn_keeps_the_seeds(learn, texts):
    assert names(learn(pl.Series(texts, dtype=pl.String), Product(name="Pipit", seeds=("hinge",)))) == {"hinge"}


def test_a_keyword_says_which_document_names_it(learn):
    model = learn(documents=Documents(specs=("Battery: 4,000 mAh.",), about=("Reviewers praised its camera.",)))
    assert [keyword(model, term).origin for term in ("battery", "camera", "screen")] == ["spec", "about", "posts"]


def test_the_first_model_needs_no_posts():
    documents = Documents(specs=("The Pipit was announced in Oslo. It has a touchscreen and Bluetooth.",))
    model = first_model(Product(name="Pipit", seeds=("hinge",)), documents, LearningSettings())
    assert names(model) == {"hinge", "touchscreen", "bluetooth"}
    assert tag(model, "my touchscreen is dead", "off to Oslo")["feature_related"].to_list() == [True, False]


def test_a_higher_recall_weight_raises_every_score(learn, model):
    assert (tag(learn(recall_weight=2), *feed())["score"] > tag(model, *feed())["score"]).all()


def test_terms_and_posts_can_be_judged_alone(encoder):
    learner = Learner(encoder, LearningSettings())
    feature, fault = learner.judge_terms(["touchpad", "crashing", "birthday", "Pipit"], PIPIT)
    assert (feature > 0.5).tolist() == [True, False, False, False]
    assert (fault > 0.5).tolist() == [False, True, False, False]
    for answer in learner.judge_posts(["the hinge snapped", "happy birthday Sam"], PIPIT):
        assert (answer > 0.5).tolist() == [True, False]


def test_a_folder_without_the_encoder_says_what_it_must_hold(tmp_path):
    with pytest.raises(FacetwatchError, match=r"must hold .*tokenizer\.json"):
        load_encoder(tmp_path)
