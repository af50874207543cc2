"""What is particular to one feed."""

import logging
import time

import pytest

from facetwatch.errors import FacetwatchError
from facetwatch_services.collector import mastodon
from tests.collector.conftest import until


def feeds(*names):
    return pytest.mark.parametrize("rig", names, indirect=True)


@feeds("bluesky", "mastodon")
def test_only_deletes_of_posts_we_took_are_forwarded(rig, topic):
    with rig.running():
        taken = rig.feed.post(1, "pixel")
        rig.feed.post(11, "pixel")
        rig.feed.post(2, "weather")
        until(lambda: len(topic.ids()) == 2)
    with rig.running():
        rig.feed.delete(2)
        rig.feed.delete(1)
        brief = rig.feed.post(30, "pixel")
        rig.feed.delete(30)
        until(lambda: brief in topic.ids(deleted=True))
    assert topic.ids(deleted=True) == [taken, brief]


@feeds("bluesky")
def test_a_deleted_account_takes_the_remembered_posts_along(rig, topic):
    rig.config["collect"]["remembered_posts"] = 3
    with rig.running():
        ids = []
        for key, did in enumerate(["did:plc:a", "did:plc:a", "did:plc:ab", "did:plc:a"]):
            ids.append(rig.feed.post(key, "pixel", did))
            until(lambda: topic.ids() == ids)
        rig.feed.account("did:plc:ab", active=True)
        rig.feed.account("did:plc:a", active=False, status="deleted")
        until(lambda: topic.ids(deleted=True))
    assert topic.ids(deleted=True) == [ids[1], ids[3]]


@feeds("bluesky")
def test_nonsense_from_the_feed_costs_no_post_and_no_connection(rig, topic, caplog):
    with rig.running():
        rig.feed.events += ["{", b"\xff", "[]", '{"did": [], "time_us": "x", "commit": 1, "account": {"status": []}}']
        post = rig.feed.post(1, "pixel")
        until(lambda: topic.ids() == [post])
        assert rig.pauses == []
    assert "not valid JSON" in caplog.text


@feeds("bluesky", "x")
def test_a_stall_is_noticed(rig, topic):
    rig.config["collect"]["stall_s"] = 0.5
    with rig.running():
        ids = [rig.feed.post(1, "pixel")]
        until(topic.ids)
        rig.feed.stall()
        ids.append(rig.feed.post(2, "pixel"))
        until(lambda: topic.ids() == ids)
        assert rig.pauses[0] == ("network", 0.25 if rig.name == "x" else 1)


@feeds("mastodon", "x")
def test_a_bad_token_stops_the_collector_and_is_not_shown(rig, topic, caplog):
    caplog.set_level(logging.INFO)
    rig.set(token="wrong-secret")
    with pytest.raises(FacetwatchError, match=r"answered 401.*token") as refusal:
        rig.run_until_it_fails()
    assert "wrong-secret" not in str(refusal.value) + caplog.text


@feeds("mastodon", "x")
def test_a_missing_token_names_its_variable(rig):
    rig.set(token=None)
    with pytest.raises(FacetwatchError, match=f"FACETWATCH_COLLECT__{rig.name.upper()}__TOKEN"):
        rig.run_until_it_fails()


@feeds("mastodon")
def test_hashtags_are_followed_and_filled_each_from_its_own_place(rig, topic):
    rig.set(hashtags=["#One", "two"])
    rig.feed.post(1, "pixel, from before the first start", tag="one")
    with rig.running():
        until(lambda: len(rig.feed.queries("/api/v1/timelines/tag/two")) == 2)
        rig.feed.post(2, "pixel", tag="other")
        rig.feed.post(3, "pixel", tag="one", visibility="private")
        ids = [rig.feed.post(9, "pixel", tag="one")]
        until(topic.ids)
    ids.append(rig.feed.post(5, "pixel", tag="two"))
    rig.feed.timeline_refusals.append((429, {"X-RateLimit-Reset": "2020-01-01T00:00:00.000Z"}))
    with rig.running():
        until(lambda: len(topic.ids()) > 1)
    assert topic.ids() == ids
    assert rig.feed.queries("/api/v1/timelines/tag/one")[-1]["min_id"] == "9"


@feeds("mastodon")
def test_a_refused_subscription_is_not_mistaken_for_a_quiet_feed(rig, topic):
    with pytest.raises(FacetwatchError, match="scopes"), rig.running() as collector:
        rig.feed.events.append(("error", {"error": "Access token does not have the required scopes", "status": 401}))
        until(lambda: not collector.health.ready)


@feeds("mastodon")
def test_the_token_is_not_sent_to_a_streaming_server_without_tls(rig, topic, monkeypatch):
    monkeypatch.setattr(mastodon, "is_private_channel", lambda url: url.startswith("wss:"))
    with pytest.raises(FacetwatchError, match="without TLS"):
        rig.run_until_it_fails()
    assert rig.feed.queries("/api/v1/streaming") == []


@feeds("mastodon")
def test_a_server_that_answers_no_ping_has_stalled(rig, topic):
    rig.config["collect"]["stall_s"] = 0.3
    with rig.running():
        time.sleep(0.8)
        assert rig.pauses == []  # Quiet is no stall.
        rig.feed.stall()
        post = rig.feed.post(1, "pixel")
        until(lambda: topic.ids() == [post])


@feeds("x")
def test_rules_follow_the_config_and_leave_others_alone(rig, topic, caplog):
    rig.feed.rules = [{"id": "1", "value": "old", "tag": "facetwatch"}, {"id": "2", "value": "theirs", "tag": "other"}]
    rig.set(operators="lang:en")
    for _ in range(2):
        with rig.running():
            assert [rule["value"] for rule in rig.feed.rules] == [
                "theirs",
                '"Pixel" -"pixel art" -is:retweet lang:en',
                '("Galaxy S8" OR #GalaxyS8) -is:retweet lang:en',
            ]
    assert "1 other stream rules" in caplog.text


@feeds("x")
def test_a_rule_that_x_refuses_stops_the_collector(rig, topic):
    rig.set(operators="nosuch:thing")
    with pytest.raises(FacetwatchError, match=r"refused a stream rule.*nosuch"):
        rig.run_until_it_fails()


@feeds("x")
def test_the_daily_cap_counts_every_post_and_outlives_a_restart(rig, topic):
    rig.set(daily_posts=3)
    with rig.running() as collector:
        ids = [rig.feed.post(key, "pixel" if key else "weather") for key in range(10)]
        until(lambda: rig.pauses and not collector.health.ready)
    with rig.running(connects=False):
        until(lambda: len(rig.pauses) == 2)
    assert topic.ids() == ids[1:3]
    assert [cause for cause, _ in rig.pauses] == ["daily_cap"] * 2
    assert len(rig.feed.queries("/2/tweets/search/stream")) == 1


@feeds("x")
def test_filling_a_gap_stays_within_the_cap(rig, topic):
    rig.set(daily_posts=125)
    with rig.running():
        rig.feed.post(0, "pixel")
        until(topic.ids)
    for key in range(1, 300):
        rig.feed.post(key, "pixel")
    with rig.running(connects=False):
        until(lambda: rig.pauses and rig.pauses[-1][0] == "daily_cap")
    assert len(topic.ids()) == 125


@feeds("x")
def test_a_plan_without_search_still_streams(rig, topic, caplog):
    rig.feed.search_status = 403
    with rig.running():
        rig.feed.drop()
        until(lambda: "may have been missed" in caplog.text)
        post = rig.feed.post(1, "pixel")
        until(lambda: topic.ids() == [post])


@feeds("x")
def test_an_edit_replaces_the_earlier_version(rig, topic):
    with rig.running():
        rig.feed.post(1, "pixel, with my address")
        until(topic.ids)
        rig.feed.post(2, "pixel", replaces=[1])
        until(lambda: (topic.ids(), topic.ids(deleted=True)) == (["1", "2"], ["1"]))
