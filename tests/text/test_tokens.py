import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facetwatch.text import find_terms, mentions, term_key, tokenize
from facetwatch.text import tokens as tokens_module
from facetwatch.text.sentences import split_sentences

AWKWARD = st.text(
    st.sampled_from("aB é#@'-.,5\n\u200d\u0301🙂中\ufdd0[]:/ﬁİ\x00") | st.characters(codec="utf-8"), max_size=40
)


def names(text):
    terms = find_terms(tokenize([text]))
    return set(terms.names(terms.key).values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://t.co/battery and www.example.com/screen", {"see"}),
        ("@support battery", {"battery"}),
        ("#BatteryLife", {"battery", "life", "battery life"}),
        ("battery, life", {"battery", "life"}),
        ("battery of life", {"battery", "life"}),
        ("battery🔥life", {"battery", "life"}),
        ("battery @someone life", {"battery", "life"}),
        ("call [phone] or [email]", {"call"}),
        ("iOS 5", {"ios", "ios 5"}),
        ("батарея села", {"батарея", "села", "батарея села"}),
        ("Pipit电池差", {"pipit", "电", "池", "差", "pipit 电", "电池", "池差"}),
        ("battery\n\nOn 3 May, Shop <[email]> wrote:\n\n> Try the login.\n>\n> Shop\nscreen", {"battery", "screen"}),
        ("battery\n\nOn 3 May, Shop <\n[email]> wrote:\n> Try the login.", {"battery"}),
        ("On 3 May, Shop wrote:\n> Try the login.\n\nbattery", {"battery"}),
        ("battery\n-----Original Message-----\nTry the login.", {"battery"}),
        ("FW:\nFrom: Jo\nSent: \nbattery", {"fw", "jo", "sent", "battery"}),
        ("battery\n> error", {"battery", "error"}),
        ("", set()),
    ],
)
def test_terms_are_words_and_the_phrases_that_were_written(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        ("battery", "Batteries", "bat\u00adtery", "BATTERY's", "ｂａｔｔｅｒｙ"),
        ("crash", "crashes", "crashing"),
        ("wifi", "Wi-Fi", "#WiFi"),
    ],
)
def test_spellings_of_one_word_share_a_key(spellings):
    assert len({term_key(spelling) for spelling in spellings}) == 1


def test_a_stem_is_named_by_its_commonest_spelling():
    terms = find_terms(tokenize(["Batteries", "batteries", "battery"]))
    assert list(terms.names(terms.key).values()) == ["batteries"]


def test_no_phrase_spans_two_posts():
    assert len(find_terms(tokenize(["battery", "life"])).key) == 2


def test_a_mention_may_hold_stop_words():
    texts = ["it is on fire", "on the fire", "fire"]
    assert mentions(tokenize(texts), ["on fire"]).tolist() == [True, False, False]


def test_stored_keys_never_change():
    """Redis holds these. A change of stemmer or hash needs a new store format."""
    assert [term_key(term)[0] for term in ("batteries", "battery life", "iOS 5")] == [
        177541571805,
        115876710682,
        9427344090,
    ]


def test_forgetting_the_stock_changes_nothing(monkeypatch):
    before = tokenize(["green line", "my #GreenLine"]).key
    monkeypatch.setattr(tokens_module, "MOST_CHUNKS", 0)
    assert tokenize(["green line", "my #GreenLine"]).key.tolist() == before.tolist()


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(AWKWARD, max_size=4))
def test_a_batch_is_its_posts_one_by_one(texts):
    together = tokenize(texts)
    for number, text in enumerate(texts):
        assert together.key[together.post == number].tolist() == tokenize([text]).key.tolist()
    terms = find_terms(together)
    assert set(terms.names(terms.key)) == set(np.unique(terms.key).tolist())
    assert all(sentence in texts[post] for post, sentence in split_sentences(texts).rows())


def test_an_interrupted_batch_does_not_spoil_the_next(monkeypatch):
    def interrupt(piece):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("facetwatch.text.tokens.split_piece", interrupt)
        tokenize(["quillwort"])
    assert tokenize(["sneezewort quillwort"]).written(0, 2) == "sneezewort quillwort"


def test_a_phrase_is_found_in_a_hashtag_however_it_is_written():
    assert mentions(tokenize(["#DataLoss", "#dataloss", "data", "loss"]), ["data loss"]).tolist() == [1, 1, 0, 0]
