import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facetwatch.posts.limits import MAX_DEPTH, POSTS
from facetwatch.posts.records import write_records


def test_bad_records_cost_only_themselves(records):
    batch = records({"text": "a"}, b"{", None, b"", b"\xff\xfe", 7, {"title": "x"}, {"text": " "}, {"Body": "b"})
    assert batch.posts.select("record", "id", "text").rows() == [(0, "offset 0", "a"), (8, "offset 8", "b")]
    causes = ["not valid JSON", "not valid UTF-8", "not a post", "--text-column", "empty"]
    assert [rejection.index for rejection in batch.rejected] == [1, 4, 5, 6, 7]
    assert all(cause in rejection.reason for cause, rejection in zip(causes, batch.rejected, strict=True))


def test_ids_stay_exact_and_rounded_ones_are_replaced(records):
    ids = [1767851234567890123, 2**70, "007", 12.0, "12.0", 1.767851234567890e18, "1.76785E+18", None]
    assert records(*({"id": id_, "text": "a"} for id_ in ids)).posts["id"].to_list() == [
        *("1767851234567890123", str(2**70), "007", "12", "12", "offset 5", "offset 6", "offset 7")
    ]


def test_posts_of_one_record_get_ids_of_their_own(records):
    assert records({"reviews": [{"text": "a"}, {"text": "b"}]}).posts["id"].to_list() == ["offset 0", "offset 0#2"]


def test_what_common_writers_get_wrong_is_forgiven(records):
    batch = records(
        rb'{"text": "cut \ud83d, whole \ud83d\ude00, \\ud83d"}', b'{"text": "a\tb", "author": NaN},', b'\xef\xbb\xbf"c"'
    )
    assert batch.posts["text"].to_list() == ["cut \ufffd, whole 😀, \\ud83d", "a\tb", "c"]


def test_entities_are_decoded_once_and_links_are_spared(records):
    text = "&lt;3 &amp;amp; &#39;x&#x27; &nope; https://example.com/?a&copy=1"
    assert records({"text": text}).posts["text"].item() == "<3 &amp; 'x' &nope; https://example.com/?a&copy=1"


def test_authors_links_and_reposts(records):
    posts = records(
        {"text": "RT @ana: hello", "user": {"id": 5, "screen_name": "ben"}, "url": " https://example.com/1"},
        {"text": "RT if you agree", "author": "[deleted]", "url": "javascript:alert(1)"},
    ).posts
    assert posts.select("text", "author", "link", "repost").rows() == [
        ("RT @ana: hello", "ben", "https://example.com/1", True),
        ("RT if you agree", None, None, False),
    ]


def test_named_columns_and_fields(records):
    post = {"text": "no", "said": {"words": "yes"}, "Beta": True, "v": 2, "device": {"model": "A1"}, "none": None}
    posts = records(post, post, text_column="said.words", fields=["beta", "v", "device.model", "none", "gone"]).posts
    assert posts.select("text", "fields").rows() == [("yes", '{"beta":"true","v":"2","device.model":"A1"}')] * 2


def test_a_plain_delete(records):
    batch = records({"id": 5, "deleted": True}, {"id": None, "deleted": True})
    assert batch.posts.select("id", "text", "deleted").rows() == [("5", "", True)]
    assert "needs the id" in batch.rejected[0].reason


def test_contact_details_reach_no_part_of_a_batch(records):
    batch = records(
        {"id": "jo@example.com", "text": "jo&#64;example.com", "author": "jo@example.com", "note": "\njo@example.com"},
        {"text": "a", "phone": 4155550134, "order_id": 4155550199, "url": "https://a.example/?jo@example.com"},
        {"text": "a", "created_at": "jo@example.com"},
        {"jo@example.com": 1},
        rb'{"text": "jo\u0040example.com\n415 555 0134',
        '{"text": "jo@example.com"}'.encode("utf-16"),
        b"{" + b" " * 990 + b"jo@example.com",
        fields=["note", "phone", "order_id"],
    )
    everything = repr((batch.posts.rows(), batch.rejected))
    assert (len(batch.posts), len(batch.rejected)) == (2, 5)
    assert not [secret for secret in ("jo@", "example.com", "0134") if secret in everything]
    assert "4155550199" in everything


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b'{"text": "a", "x": ' + b"[" * MAX_DEPTH + b"]" * MAX_DEPTH + b"}", "nested more than"),
        (b"[" * 1_000_000, "nested more than"),
        (b"[" * 1_000, "nested more than"),
        ({"text": "a" * (POSTS.text_chars + 1)}, "longer than 100,000"),
        ({"text": "a", "id": "1" * 1_001}, "the id is longer"),
        (b" " * (POSTS.record_bytes + 1), "larger than 32 MiB"),
        (b'{"text": "a", "id": ' + b"1" * 5_000 + b"}", "number is too long"),
    ],
    ids=range(7),
)
def test_past_a_limit(records, value, cause):
    (rejection,) = records(value).rejected
    assert cause in rejection.reason
    assert len(rejection.record) <= 1_000


def test_one_record_gives_a_bounded_number_of_rejections(records):
    rejected = records([1] * 10_000).rejected
    assert (len(rejected), rejected[-1].reason) == (501, "9,500 more items of this record were rejected")


def test_just_within_the_limits(records):
    deep = b'{"text": "a", "x": ' + b"[" * (MAX_DEPTH - 1) + b"]" * (MAX_DEPTH - 1) + b"}"
    assert len(records(deep, {"text": "[" * POSTS.text_chars}, fields=["x"]).posts) == 2


def test_a_wrapped_post_keeps_what_its_envelope_says(records):
    wrapped = {"id": 1, "ts": 1710324000, "message": {"text": "a", "user": "ana"}}
    assert records(wrapped, wrapped).posts.select("id", "text", "author").rows() == [("1", "a", "ana")] * 2


KEYS = (
    "text id id_str created_at date time author url deleted facetwatch fields repost data includes users tweets type"
    " referenced_tweets author_id public_metrics delete status retweeted_status user screen_name did time_us commit"
    " collection operation rkey record uri cid facets content account acct reblog stream event payload a a.b"
)
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(), max_size=8)
    | st.sampled_from(["app.bsky.feed.post", "update", "delete", "retweeted", "2024-03-13", "&amp;amp;", "a@b.cd"])
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
)
RECORDS = st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=5)
SHAPES = st.sampled_from(
    [
        "text",
        "text facetwatch fields",
        "text id_str user",
        "did time_us commit",
        "content account uri visibility",
        "data",
        "delete",
    ]
).flatmap(lambda keys: st.fixed_dictionaries(dict.fromkeys(keys.split(), VALUES)))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.builds(dict.__or__, RECORDS, SHAPES) | SHAPES | VALUES | st.binary(max_size=20), max_size=5))
def test_any_record_is_survived_and_its_posts_round_trip(records, values):
    posts = records(*values, fields=["a", "a.b"]).posts
    written = write_records(posts)
    again = records(*written, text_column="other", time_format="%d", date_order="mdy", fields=["id"])
    assert again.posts.drop("record").rows() == posts.drop("record").rows()
    assert [json.loads(value)["id"] for value in written] == posts["id"].to_list()


def test_a_sites_markup_is_undone_and_an_authors_stays(records):
    texts = ['See <a href="https://a.example" rel="nofollow">this</a><br />R&amp;D', "I typed <a href> and <b>"]
    assert records(*({"text": text} for text in texts)).posts["text"].to_list() == ["See this\nR&D", texts[1]]


def test_a_placeholder_is_not_one_author(records):
    nobody = ["[deleted]", "Anonymous", " ANONYMOUS USER", "A Google user", "Amazon Customer", "(unknown)", "N/A", "-"]
    people = ["Nan", "anonymous_coward", "Guest4411", "Google"]
    posts = records(*({"text": "a", "author": name} for name in nobody + people)).posts
    assert posts["author"].to_list() == [None] * len(nobody) + people


def test_colour_codes_from_a_terminal_leave_no_trace(records):
    (text,) = records({"text": "\x1b[1;31mError\x1b[0m\x1b[K: mail \x1b[4mjo\x1b[0m@example.com [31m"}).posts["text"]
    assert text == "Error: mail [email] [31m"
