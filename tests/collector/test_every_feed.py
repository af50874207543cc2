"""What all three collectors promise."""

import pytest
from prometheus_client import REGISTRY

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.records import read_records
from facetwatch_services import kafka
from tests.collector.conftest import until

pytestmark = pytest.mark.parametrize("rig", ["bluesky", "mastodon", "x"], indirect=True)


def test_matching_posts_reach_real_kafka(rig, kafka_settings):
    rig.config["kafka"] = kafka_settings

    def produced():
        return REGISTRY.get_sample_value("facetwatch_collector_posts_total", {"feed": rig.name}) or 0

    before, values = produced(), []
    with rig.running():
        first = rig.feed.post(1, "My Pixel died\u2028mail jo@example.com")
        rig.feed.post(2, "Lovely weather")
        rig.feed.post(3, "I make pixel art")
        last = rig.feed.post(4, "#GalaxyS8 too")
        until(lambda: produced() == before + 2)
    with kafka.connect(kafka_settings) as cluster, cluster.consumer() as consumer:
        until(lambda: values.extend(v for part in consumer.poll(10, 0.2) for v in part.values) or len(values) >= 2)
    posts = read_records(values, InputSettings(), str).posts.sort("id")
    assert posts.select("id", "text").rows() == [(first, "My Pixel died\u2028mail [email]"), (last, "#GalaxyS8 too")]
    assert not any(column.has_nulls() for column in posts.select("created_at", "author", "link"))


def test_a_drop_or_a_restart_loses_and_repeats_nothing(rig, topic):
    with rig.running():
        ids = [rig.feed.post(1, "pixel")]
        until(topic.ids)
        rig.feed.refusals += [(503, {})] * 2
        rig.feed.drop()
        ids += [rig.feed.post(key, "pixel") for key in range(2, 150)]
        until(lambda: len(topic.ids()) >= len(ids))
    ids.append(rig.feed.post(150, "pixel"))
    with rig.running():
        ids.append(rig.feed.post(151, "pixel"))
        until(lambda: ids[-1] in topic.ids())
    assert sorted(topic.ids()) == sorted(ids)


def test_posts_wait_out_a_kafka_outage(rig, topic):
    with rig.running() as collector:
        topic.down = True
        ids = [rig.feed.post(1, "pixel")]
        until(lambda: topic.failures and not collector.health.ready)
        ids.append(rig.feed.post(2, "pixel"))
        topic.down = False
        until(lambda: topic.ids() == ids and collector.health.ready)


def test_the_cursor_never_passes_what_kafka_has_not_acknowledged(rig, topic):
    with rig.running():
        ids = [rig.feed.post(1, "pixel")]
        until(topic.ids)
        topic.down = True
        ids.append(rig.feed.post(2, "pixel"))
        until(lambda: topic.failures)
    topic.down = False
    with rig.running():
        until(lambda: topic.ids() == ids)


def test_back_off(rig, topic):
    rig.feed.refusals += [(503, {}), (500, {}), (429, {"Retry-After": "0"}), (429, {})]
    with rig.running():
        expected = [5, 10, 60, 120] if rig.name == "x" else [1, 2, 30, 60]
        assert rig.pauses == list(zip(["server"] * 2 + ["rate_limit"] * 2, expected, strict=True))


def test_a_refusal_stops_the_collector_and_names_the_setting(rig, topic):
    rig.feed.refusals.append((404, {}))
    with pytest.raises(FacetwatchError, match=rf"answered 404.*collect\.{rig.name}\."):
        rig.run_until_it_fails()
