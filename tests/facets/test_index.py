import random
from datetime import UTC, datetime

import msgspec
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facetwatch.demo import PRODUCT, generate_posts
from facetwatch.facets import FacetIndex, feature_map
from facetwatch.facets.quotes import LONGEST_QUOTE_CHARS
from facetwatch.records import FacetModel, Quote


def frame(texts):
    return pl.DataFrame({"id": map(str, range(len(texts))), "text": texts}, {"id": pl.String, "text": pl.String})


def facets(texts, term, **options):
    return [indicator.term for indicator in FacetIndex(frame(texts), **options).model(term).indicators]


@pytest.fixture(scope="module")
def feed():
    posts = pl.DataFrame(generate_posts(datetime(2026, 3, 12, 15, tzinfo=UTC)))
    return posts.filter(~pl.col("text").str.starts_with("RT "))


@pytest.fixture(scope="module")
def index(feed):
    return FacetIndex(feed, ignore=PRODUCT.names)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("battery", {"battery life", "battery saver"}),
        ("screen", {"green line"}),
        ("charging", {"wireless charging", "fast charging"}),
        ("fingerprint", {"fingerprint reader", "unlock"}),
    ],
)
def test_indicators_are_the_facets_that_people_wrote(index, term, expected):
    indicators = index.model(term).indicators
    assert expected <= {indicator.term for indicator in indicators}
    weights = [indicator.weight for indicator in indicators]
    assert weights == sorted(weights, reverse=True)


def test_a_term_may_be_typed_in_any_inflection_and_is_echoed_as_typed(index):
    model = index.model(" #Batteries ")
    assert model == msgspec.structs.replace(index.model("battery"), term=" #Batteries ")


def test_a_variant_adds_its_posts_and_one_that_extends_the_term_stays_a_facet(index):
    assert index.model("screen", variants=["display"]).posts > index.model("screen").posts
    assert index.model("battery", variants=["battery life"]) == index.model("battery")


@pytest.mark.parametrize("term", ["", "  ", "?!", "zeppelin", "battery zeppelin", "battery " * 2000])
def test_a_term_that_nobody_wrote_has_an_empty_model(index, term):
    assert index.model(term) == FacetModel(term=term, posts=0, indicators=[], similar=[], categories=[])


def test_a_term_may_hold_stop_words_and_marks_but_not_span_sentences():
    index = FacetIndex(frame(["Blue screen of death again", "The A/C is broken", "A blue\nscreen of my own"]))
    assert [index.model(term).posts for term in ("blue screen of death", "a/c", "blue screen")] == [1, 1, 1]


def test_no_posts_and_one_post():
    assert FacetIndex(frame([])).model("hinge", among=["lid"], categories={"Case": ["lid"]}).indicators == []
    assert FacetIndex(frame([])).indicators("hinge", background=frame([])) == []
    (indicator,) = FacetIndex(frame(["Hello. The hinge snapped!"])).model("hinge").indicators
    assert (indicator.term, indicator.sentences) == ("snapped", [Quote("0", "The hinge snapped!")])


def test_product_names_filler_and_bits_of_hashtags_are_no_facets():
    texts = ["Really great Acme hinge #BadDesign", "I think my Acme has a hinge that squeaks"]
    assert facets(texts, "hinge", ignore=["acme"]) == ["squeaks"]


def test_a_facet_keeps_its_negation_and_its_particle():
    assert facets(["Wifi is not working", "wifi doesn't work", "The wifi? no, wifi not working"], "wifi") == [
        "not working"
    ]
    assert facets(["The site lets nobody log in.", "On this site I log in, or try"], "site") == ["log in"]


def test_a_sentence_that_runs_on_is_quoted_around_the_facet():
    text = "and so " * 200 + "the hinge snapped " + "and so " * 200
    (indicator,) = FacetIndex(frame([text])).model("hinge").indicators
    quote = indicator.sentences[0].text
    assert "hinge snapped" in quote
    assert f" {quote} " in text
    assert len(quote) <= LONGEST_QUOTE_CHARS


@pytest.mark.parametrize("posts", [5, 15, 70, 2000])
@pytest.mark.parametrize("with_background", [False, True])
def test_an_incident_is_explained_though_nearly_all_its_posts_hold_the_term(feed, posts, with_background):
    fault = feed.filter(pl.col("text").str.contains("(?i)green line"))
    names_it = pl.col("text").str.contains("(?i)screen")
    parts = [(fault.filter(names_it), posts), (fault.filter(~names_it), posts // 5)]
    own = pl.concat(part.sample(size, with_replacement=True, seed=0) for part, size in parts)
    background = feed.head(2000) if with_background else None
    indicators = FacetIndex(own, ignore=PRODUCT.names).indicators("screen", background=background)
    assert indicators[0].term == "green line"


def test_the_background_removes_what_is_always_said():
    own = FacetIndex(frame([f"My order is late, and the parcel {fate}" for fate in ("leaks", "is leaking", "leaked")]))
    usual = frame([f"My order is late, number {i}" for i in range(100)])
    assert [indicator.term for indicator in own.indicators("parcel", background=usual)] == ["parcel leaks"]


@pytest.fixture(scope="module")
def airline():
    rng = random.Random(0)
    topics = {
        ("bag", "suitcase", "luggage"): ["lost", "damaged", "carousel", "tag", "overweight"],
        ("seat", "chair"): ["recline", "legroom", "aisle", "cushion"],
        ("meal", "snack"): ["cold", "vegan", "stale", "salty"],
    }
    texts = [
        f"The {rng.choice(terms)} was {' and '.join(rng.sample(said, 2))}"
        for terms, said in topics.items()
        for _ in range(200)
    ]
    return FacetIndex(frame(texts))


def test_similar_terms_share_a_context_without_sharing_a_sentence(airline):
    assert {other.term for other in airline.model("bag", among=["suitcase", "seat", "bags"]).similar} == {
        "suitcase",
        "luggage",
    }


def test_a_term_takes_the_category_that_lists_it_or_is_near_or_none(airline):
    categories = {"Baggage": ["bags"], "Cabin": ["seat"]}
    found = [airline.model(term, categories=categories).categories for term in ("bag", "luggage", "chair", "meal")]
    assert found == [["Baggage"], ["Baggage"], ["Cabin"], []]


def test_the_feature_map_links_each_pair_once_and_only_its_own_features(airline):
    models = [airline.model(term, categories={"Baggage": ["bag"]}) for term in ("bag", "luggage", "meal", "bags")]
    found = msgspec.json.decode(msgspec.json.encode(feature_map(models)))
    assert [feature["term"] for feature in found["features"]] == ["bag", "luggage", "meal"]
    assert [(link["source"], link["target"]) for link in found["links"]] == [("bag", "luggage")]
    assert found["categories"] == [{"label": "Baggage", "features": ["bag", "luggage"]}]
    assert found["features"][0]["facets"][0]["sentences"][0].keys() == {"id", "text"}


PIECES = [
    *["hinge"] * 4,
    "Hinges",
    "lid",
    "cracked",
    "loose",
    "not",
    "in",
    "the",
    "3.5",
    "İşık",
    "电池",
    "#LidGate",
    "a-b",
]
PIECES += [".", "!", ",", "\n", "-", "🙁", "@shop", "https://example.com/a.b"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map(" ".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=12), st.just("hinge") | TEXTS)
def test_whatever_is_posted_only_what_was_written_is_quoted_and_only_once(texts, term):
    index = FacetIndex(frame(texts))
    model = index.model(term, among=["lid"], categories={"Case": ["lid"]})
    for indicators in (model.indicators, index.indicators(term, background=frame(texts[:2]))):
        quotes = [quote for indicator in indicators for quote in indicator.sentences]
        assert all(quote.text in texts[int(quote.id)] for quote in quotes)
        assert len({quote.text for quote in quotes}) == len(quotes)
        assert len({indicator.term for indicator in indicators}) == len(indicators)
        for indicator in indicators:
            assert any(indicator.term in text.lower() for text in texts)
            assert 1 <= len(indicator.sentences) <= indicator.posts <= model.posts
            assert indicator.weight > 0
