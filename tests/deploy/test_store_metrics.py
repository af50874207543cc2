"""The store's metrics, against figures worked out by hand."""

import json

import polars as pl
import pytest
from prometheus_client import CollectorRegistry

from facetwatch.config import Product, Settings
from facetwatch.config.kafka import KafkaSettings
from facetwatch.config.redis import RedisSettings
from facetwatch.documents import read_documents
from facetwatch.engine.tagger import Reach, Tagger
from facetwatch.keywords import first_model
from facetwatch.minutes import MINUTE_MS, to_time
from facetwatch.posts.records import read_records
from facetwatch.store import Store
from facetwatch_services.kafka import connect
from facetwatch_services.store_metrics import TOP_FEATURES, TRENDING_FEATURES, StoreMetrics
from scripts.servers import free_port

NOW = 29_000_000  # In minutes.


def fill(settings, earlier, last_hour, topic_id=""):
    """Count these texts, each by another author, three hours and ten minutes ago."""
    store, product = Store.connect(settings.redis), settings.product()
    dated = [(text, NOW - 180) for text in earlier] + [(text, NOW - 10) for text in last_hour]
    values = [json.dumps({"text": text, "created_at": to_time(at).isoformat()}).encode() for text, at in dated]
    posts = read_records(values, settings.input, str).posts
    tagger = Tagger(settings, store, topic_id)
    tagger.resume([0])
    arrivals = posts.with_columns(partition=0, arrived_ms=pl.lit(NOW * MINUTE_MS, pl.Int64))
    tagger.commit(tagger.tag(arrivals, {0: Reach(len(posts) + 2, rejected=2)}), NOW * MINUTE_MS)
    with store.keys.atomically({}) as step:
        store.findings(product.name).save_model(step, first_model(product, read_documents(product), settings.learning))
        store.save_clock(step, NOW * MINUTE_MS)


def read(settings):
    registry, metrics = CollectorRegistry(), StoreMetrics(settings)
    registry.register(metrics)
    metrics.refresh()
    return registry


def no_kafka():
    return KafkaSettings(bootstrap_servers=f"127.0.0.1:{free_port()}")


def test_a_feature_is_measured_against_its_usual_share_even_with_kafka_down(redis_settings):
    product = Product(name='The "A" phone', pin=("battery", "camera"))
    settings = Settings(products=(product,), redis=redis_settings, kafka=no_kafka())
    fill(settings, ["battery died"] * 10 + ["great camera"] * 90, ["battery died"] * 15 + ["great camera"] * 5)
    registry = read(settings)

    def of(metric, feature):
        return registry.get_sample_value(f"facetwatch_feature_{metric}", {"product": product.name, "feature": feature})

    assert (of("posts", "battery"), of("posts", "camera")) == (15, 5)
    assert of("expected_posts", "battery") == pytest.approx(2, abs=0.1)
    assert of("surprise", "battery") > 6
    assert of("surprise", "camera") == 0
    assert (of("complaint_ratio", "battery"), of("complaint_ratio", "camera")) == (1, 0)
    assert registry.get_sample_value("facetwatch_hour_posts", {"product": product.name, "kind": "counted"}) == 20
    assert registry.get_sample_value("facetwatch_stored_posts_total") == 120
    assert registry.get_sample_value("facetwatch_stored_rejects_total") == 2
    assert registry.get_sample_value("facetwatch_server_up", {"server": "kafka"}) == 0


def test_feature_series_are_capped(redis_settings):
    features = [f"{first}{second}port" for first in "bcdfghjklm" for second in ("ar", "el", "in", "om", "ul", "yx")]
    settings = Settings(products=(Product(name="phone", pin=tuple(features)),), redis=redis_settings, kafka=no_kafka())
    fill(settings, ["hello there"] * 2000, [f"{feature} broke" for feature in features] * 10)
    (family,) = (metric for metric in read(settings).collect() if metric.name == "facetwatch_feature_posts")
    assert len(family.samples) == TOP_FEATURES + TRENDING_FEATURES


def test_lag_is_what_redis_has_not_counted_of_this_very_topic(kafka_settings, redis_settings):
    settings = Settings(products=(Product(name="phone"),), redis=redis_settings, kafka=kafka_settings)
    with connect(kafka_settings) as kafka, kafka.producer() as producer:
        kafka.ensure_topics()
        producer.send(kafka_settings.topic("posts"), [b"a"] * 10, [b"{}"] * 10)  # Partition 0.
        producer.flush()
        for topic_id, lag in [("an earlier topic", 10), (kafka.topic_id(), 7)]:
            fill(settings, [], ["hello"], topic_id)
            assert read(settings).get_sample_value("facetwatch_lag_records", {"partition": "0"}) == lag

    no_redis = settings.model_copy(update={"redis": RedisSettings(url=f"redis://127.0.0.1:{free_port()}")})
    assert read(no_redis).get_sample_value("facetwatch_server_up", {"server": "redis"}) == 0
    assert read(no_redis).get_sample_value("facetwatch_server_up", {"server": "kafka"}) == 1
