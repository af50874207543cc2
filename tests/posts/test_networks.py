"""The records here are written from each network's documentation."""

import json
from datetime import UTC, datetime

import pytest

WHEN = datetime(2024, 3, 13, 10, tzinfo=UTC)
WHEN_US = int(WHEN.timestamp()) * 10**6


def seen(batch):
    assert batch.rejected == []
    return batch.posts.select("id", "text", "author", "repost", "deleted").rows()


def test_twitter(records):
    tweet = {"id": 1.0, "id_str": "1", "created_at": "Wed Mar 13 10:00:00 +0000 2024", "user": {"screen_name": "ana"}}
    original = {"id_str": "0", "text": "cut…", "extended_tweet": {"full_text": "whole &amp; &amp;lt;"}}
    batch = records(
        tweet | {"full_text": "plain", "lang": "en"},
        tweet | {"id_str": "2", "text": "RT @ben: cut…", "retweeted_status": original},
        {"limit": {"track": 5}},
        {"delete": {"status": {"id_str": "1"}, "timestamp_ms": str(WHEN_US // 1000)}},
        fields=["lang", "user.screen_name"],
    )
    assert seen(batch) == [
        ("1", "plain", "ana", False, False),
        ("2", "whole & &lt;", "ana", True, False),
        ("1", "", None, False, True),
    ]
    assert set(batch.posts["created_at"]) == {WHEN}
    assert batch.posts.select("link", "fields").row(0) == (
        "https://x.com/ana/status/1",
        '{"lang":"en","user.screen_name":"ana"}',
    )


def test_an_accounts_own_download(file):
    tweets = [{"tweet": {"id_str": str(number), "full_text": "a"}} for number in range(2)]
    assert file("tweets.js", "window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2)).posts["id"].to_list() == [
        *"01"
    ]


@pytest.mark.parametrize(
    ("note", "references"), [("note_tweet", "referenced_tweets"), ("note_post", "referenced_posts")]
)
def test_x(records, note, references):
    original = {"id": "0", "text": "cut…", note: {"text": "whole"}}
    retweet = {"id": "1", "text": "RT @b: cut…", "author_id": "7", references: [{"type": "retweeted", "id": "0"}]}
    quote = {"id": "2", "text": "own", "author_id": "8", references: [{"type": "quoted", "id": "0"}]}
    includes = {"users": [{"id": "7", "username": "ana"}], "tweets": [original]}
    flattened = retweet | {"author": {"username": "ana"}, references: [{"type": "retweeted"} | original]}
    batch = records(
        {"data": [retweet, quote], "includes": includes, "meta": {}},
        {"data": retweet, "includes": includes, "matching_rules": []},
        flattened,
        {"errors": [{"title": "operational-disconnect"}]},
        {"meta": {"result_count": 0}},
    )
    repost = ("1", "whole", "ana", True, False)
    assert seen(batch) == [repost, ("2", "own", "x_8", False, False), repost, repost]
    assert batch.posts["record"].to_list() == [0, 0, 1, 2]


def test_one_bad_post_does_not_cost_its_page(records):
    batch = records({"data": [{"text": "no id"}, {"id": "2", "text": "fine"}], "includes": {}})
    assert (batch.posts["id"].to_list(), len(batch.rejected)) == (["2"], 1)


def test_another_api_with_a_data_envelope(records):
    batch = records({"data": [{"id": 1, "message": "hi", "from": {"name": "ana"}}], "meta": {}}, {"data": "x"})
    assert batch.posts.select("text", "author").rows() == [("hi", "ana")]
    assert len(batch.rejected) == 1


def test_bluesky(records):
    def event(operation, collection="app.bsky.feed.post", **commit):
        commit |= {"operation": operation, "collection": collection, "rkey": "k"}
        return {"did": "did:plc:a", "time_us": WHEN_US, "kind": "commit", "commit": commit}

    link = {"index": {"byteStart": 9, "byteEnd": 26}, "features": [{"uri": "https://example.com/battery"}]}
    record = {"text": "é &amp; example.com/ba... ok", "facets": [link], "createdAt": "1999-01-01T00:00:00Z"}
    uri = "at://did:plc:a/app.bsky.feed.post/k"
    batch = records(
        event("create", record=record),
        event("create", record={"text": ""}),
        event("create", "app.bsky.feed.like", record={}),
        event("delete", "app.bsky.graph.follow"),
        {"did": "did:plc:a", "time_us": WHEN_US, "kind": "identity", "identity": {}},
        event("delete"),
        {"post": {"uri": uri, "cid": "c", "record": {"text": "found"}, "indexedAt": WHEN.isoformat()}},
    )
    assert seen(batch) == [
        (uri, "é &amp; https://example.com/battery ok", "did:plc:a", False, False),
        (uri, "", None, False, True),
        (uri, "found", "did:plc:a", False, False),
    ]
    assert set(batch.posts["created_at"]) == {WHEN}


def test_mastodon(records):
    link = '<a href="x"><span class="invisible">https://</span><span>example.com/a</span></a>'
    status = {
        "uri": "u:1",
        "content": f"<p>one &lt;b&gt;<br />two</p><p>{link}</p>",
        "account": {"acct": "a@b.example"},
    }
    status["visibility"] = "public"
    boost = status | {"uri": "u:2", "content": "", "account": {"acct": "ben"}, "reblog": status}
    batch = records(
        status | {"spoiler_text": "warning"},
        {"stream": ["public"], "event": "update", "payload": json.dumps(boost)},
        {"stream": ["public"], "event": "delete", "payload": "1"},
        status | {"content": ""},
    )
    text = "one <b>\ntwo\nhttps://example.com/a"
    assert seen(batch) == [
        ("u:1", f"warning\n{text}", "@a@b.example", False, False),
        ("u:2", text, "@ben", True, False),
    ]


def test_flat_columns_that_share_a_networks_names_are_plain(records):
    batch = records({"content": "hi", "account": "ana", "uri": "u"}, {"id_str": "1", "text": "a", "author": "ben"})
    assert batch.posts.select("text", "author").rows() == [("hi", None), ("a", "ben")]


def test_a_broken_record_names_its_network(records):
    (rejection,) = records({"did": "d", "time_us": 1, "commit": {"collection": "app.bsky.feed.post"}}).rejected
    assert rejection.reason == "looks like a record from Bluesky, but it lacks 'operation'"
